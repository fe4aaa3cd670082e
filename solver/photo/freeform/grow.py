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

MOST_ROUNDS = 150
CLEAR_LEAD = 3.0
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
        if (yield from portion(_join_clearest(layout, options, ranking, least), done, done)):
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


def _join_clearest(layout: Layout, options: Options, ranking: Ranking, least: float) -> Work[bool]:
    """Make the joins that lead their rivals by most. Returns whether there were any to try."""
    rows = np.flatnonzero((ranking.priorities > 0) & (ranking.scores >= least))
    if not len(rows):
        return False
    rows = rows[np.argsort(-ranking.priorities[rows])]
    # Close calls wait, as the joins before them may close a loop that decides them.
    bar = min(0.75 * ranking.priorities[rows[len(rows) // 20]], CLEAR_LEAD)
    for row in rows[ranking.priorities[rows] >= bar].tolist():
        anchor = layout.smaller_first(ranking.anchors.take(slice(row, row + 1)))
        if layout.groups[anchor.pieces] == layout.groups[anchor.mates]:
            continue
        # The ranking looked only at the pieces close by, and either group may have grown since.
        trial = layout.attempt_whole(anchor)
        score = float(trial.scores[0])
        loss = ranking.scores[row] - score
        if score >= least and loss < 0.5 * ranking.priorities[row] + 0.01:
            layout.join(trial.pairs, ranking.leads[row] - max(loss, 0))
        else:
            options.correct(ranking.rows[row], score)
        yield Progress(0, "Putting pieces together")
    yield from layout.refit()
    return True
