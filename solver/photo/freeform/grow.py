"""Growing groups in rounds, the joins that most clearly beat their rivals first.

A match between two pieces implies a pose for their whole groups. That pose is weighed along every seam
that it would close, so a join that closes loops outscores a single seam, and one that overlaps is dropped.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.freeform.contact import Pairs, stack
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.matches import SECTOR, Matches, claims_of, match, rivals
from solver.photo.freeform.stretches import propose
from solver.work import Progress, Work, portion

HEEDED = 8  # pieces round each end of a match that a first trial looks at
BATCH = 100
MOST_ROUNDS = 60
DEPTH = 5  # of a fresh search among the outline that is still free


class Options(NamedTuple):
    """Ways to join two groups. All arrays are (options,)."""

    anchors: Pairs
    scores: Floats
    rivals: Floats


def grow(layout: Layout, matches: Matches, least: float) -> Work[Options]:
    """Join groups while some join scores `least`, and return the options that are left."""
    count = len(layout.groups)
    searched = remaining = len(np.unique(layout.groups))
    for _ in range(MOST_ROUNDS):
        done = 1 - remaining / count
        options = yield from portion(weigh_options(layout, matches), done, done)
        busy = yield from portion(_join_clearest(layout, options, least), done, done)
        remaining = len(np.unique(layout.groups))
        if remaining == 1 or (not busy and remaining == searched):
            break
        if not busy or remaining < searched / 3:
            searched = remaining
            matches = yield from portion(search(layout), done, done)
    return options


def search(layout: Layout) -> Work[Matches]:
    """Match the free outline afresh. With less of it left, weaker matches come to the top."""
    proposals = yield from propose(layout.judge.shapes, layout.free, layout.groups, DEPTH)
    return (yield from match(layout.judge, proposals.pairs, kept=8))


def weigh_options(layout: Layout, matches: Matches) -> Work[Options]:
    """Try the join of groups that each open match implies."""
    joins, sectors, _ = matches.claims
    covered = ~layout.free[np.minimum(sectors * SECTOR + SECTOR // 2, len(layout.free) - 1)]
    is_open = np.bincount(joins, covered - 0.25, len(matches.scores)) < 0
    anchors = matches.pairs.take(is_open)
    anchors = _smaller_first(
        layout, anchors.take(layout.groups[anchors.pieces] != layout.groups[anchors.mates])
    )
    anchors = anchors.take(layout.motions(anchors).firsts())
    around = _surroundings(layout)
    scores, claims = [], []
    for first in range(0, max(len(anchors.pieces), 1), BATCH):
        batch = anchors.take(slice(first, first + BATCH))
        trial = layout.attempt(batch, around[batch.pieces], around[batch.mates])
        scores.append(trial.scores)
        claims.append(claims_of(layout.judge, trial.contact, trial.joins[trial.contact.rows] + first))
        yield Progress(0, "Putting pieces together")
    score, claimed = np.concatenate(scores), stack(claims)
    groups = layout.groups[layout.judge.shapes.owners[claimed.mate_points]]
    return Options(anchors, score, rivals(claimed, score, groups, layout.places(claimed.mate_points)))


def _join_clearest(layout: Layout, options: Options, least: float) -> Work[bool]:
    leads = options.scores - options.rivals
    rows = np.flatnonzero((leads > 0) & (options.scores >= least))
    if not len(rows):
        return False
    rows = rows[leads[rows] >= 0.5 * np.quantile(leads[rows], 0.8)]
    joined = False
    for row in rows[np.argsort(-leads[rows])].tolist():
        anchor = _smaller_first(layout, options.anchors.take(slice(row, row + 1)))
        if layout.groups[anchor.pieces] == layout.groups[anchor.mates]:
            continue
        # Either group may have grown since the option was weighed.
        trial = layout.attempt_whole(anchor)
        if trial.scores[0] >= max(least, options.rivals[row], 0.75 * options.scores[row]):
            layout.join(trial.pairs)
            joined = True
        elif not joined:
            layout.doubt(anchor, int(options.scores[row]) + 1)
        yield Progress(0, "Putting pieces together")
    yield from layout.refit()
    return True


def _smaller_first(layout: Layout, anchors: Pairs) -> Pairs:
    sizes = np.bincount(layout.groups)[layout.groups]
    return anchors.swapped(sizes[anchors.pieces] > sizes[anchors.mates])


def _surroundings(layout: Layout) -> Ints:
    """The nearest pieces of each piece's group, itself included: (pieces, HEEDED), filled up with -1."""
    around = np.full((len(layout.groups), HEEDED), -1)
    around[:, 0] = np.arange(len(around))
    for group in np.flatnonzero(np.bincount(layout.groups) > 1):
        members = np.flatnonzero(layout.groups == group)
        apart = np.abs(layout.shifts[members, None] - layout.shifts[members])
        around[members, : len(members)] = members[np.argsort(apart, axis=1)[:, :HEEDED]]
    return around
