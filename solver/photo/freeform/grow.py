"""Growing groups in rounds, the joins that most clearly beat their rivals first.

A match between two pieces implies a pose for their whole groups. That pose is weighed along every seam
that it would close, so a join that closes loops outscores a single seam, and one that overlaps is dropped.
"""

import numpy as np

from solver.photo.freeform.layout import Layout
from solver.photo.freeform.matches import Matches, match
from solver.photo.freeform.options import Options, Ranking
from solver.photo.freeform.stretches import propose
from solver.work import Progress, Work, portion

MOST_ROUNDS = 80
DEPTH = 4  # of a fresh search among the outline that is still free
KEPT = 6


def grow(layout: Layout, matches: Matches, least: float) -> Work[None]:
    """Join groups for as long as some join scores `least`."""
    options = Options(layout, matches)
    searched = np.inf
    for _ in range(MOST_ROUNDS):
        groups = len(np.unique(layout.groups))
        if groups == 1:
            return
        done = 1 - groups / len(layout.groups)
        ranking = yield from portion(options.rank(), done, done)
        if (yield from portion(_join_clearest(layout, ranking, least), done, done)):
            continue
        # With less free outline left to compete, weaker matches come to the top.
        if layout.free.sum() > 0.8 * min(searched, len(layout.free)):
            return
        searched = layout.free.sum()
        proposals = yield from portion(
            propose(layout.judge.shapes, layout.free, layout.groups, DEPTH), done, done
        )
        options = Options(
            layout, (yield from portion(match(layout.judge, proposals.pairs, KEPT), done, done))
        )


def _join_clearest(layout: Layout, ranking: Ranking, least: float) -> Work[bool]:
    """Make the joins that lead their rivals by most. Returns whether there were any to try."""
    leads = ranking.scores - ranking.rivals
    rows = np.flatnonzero((leads > 0) & (ranking.scores >= least))
    if not len(rows):
        return False
    rows = rows[leads[rows] >= min(0.5 * np.quantile(leads[rows], 0.8), least)]
    before = layout.groups.copy()
    for row in rows[np.argsort(-leads[rows])].tolist():
        anchor = layout.smaller_first(ranking.anchors.take(slice(row, row + 1)))
        ends = np.append(anchor.pieces, anchor.mates)
        if layout.groups[ends[0]] == layout.groups[ends[1]]:
            continue
        # The ranking looked only at the pieces close by, and either group may have grown since.
        trial = layout.attempt_whole(anchor)
        if trial.scores[0] >= max(least, ranking.rivals[row], 0.75 * ranking.scores[row]):
            layout.join(trial.pairs)
        elif np.isin(before, before[ends]).sum() == np.isin(layout.groups, layout.groups[ends]).sum():
            layout.doubt(anchor, int(ranking.scores[row] - max(trial.scores[0], 0)) + 1)
        yield Progress(0, "Putting pieces together")
    yield from layout.refit()
    return True
