"""The ways in which groups could be joined, weighed again only where the groups have changed."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.freeform.contact import Pairs, stack, sums
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.matches import SECTOR, Claims, Matches, claims_of, rivals
from solver.work import Progress, Work

HEEDED = 8  # pieces round each end of a match that a first trial looks at
BATCH = 100


class Ranking(NamedTuple):
    """Joins of two groups, each given by a pair of their pieces. All arrays are (joins,)."""

    anchors: Pairs
    rows: Ints  # of the matches
    scores: Floats
    leads: Floats  # over the best rival
    priorities: Floats  # the same, once doubts are counted


class Options:
    """The joins that some matches imply, as a layout grows."""

    def __init__(self, layout: Layout, matches: Matches) -> None:
        self._layout, self._matches = layout, matches
        self._scores = np.full(len(matches.scores), np.nan)
        self._doubts = np.zeros(len(matches.scores))
        self._claims = matches.claims
        self._seen: Ints = np.zeros((len(layout.groups), HEEDED), np.intp)

    def rank(self) -> Work[Ranking]:
        """Weigh every join that is still open, and find its best rival."""
        layout, pairs = self._layout, self._matches.pairs
        around = yield from _surroundings(layout)
        changed = (around != self._seen).any(axis=1)
        self._seen = around
        self._scores[changed[pairs.pieces] | changed[pairs.mates]] = np.nan
        rows = self._open_rows()
        stale = rows[np.isnan(self._scores[rows])]
        fresh = ~np.isnan(self._scores[self._claims.joins])
        claims = [Claims(*(column[fresh] for column in self._claims))]
        for first in range(0, len(stale), BATCH):
            yield Progress(0, "Putting pieces together")
            batch = stale[first : first + BATCH]
            anchors = layout.smaller_first(pairs.take(batch))
            trial = layout.attempt(anchors, around[anchors.pieces], around[anchors.mates])
            self._scores[batch], self._doubts[batch] = trial.scores, trial.doubts
            contact = trial.contact.take(trial.scores[trial.joins[trial.contact.rows]] > 0)
            claims.append(claims_of(layout.judge, contact, batch[trial.joins[contact.rows]]))
        self._claims = stack(claims)
        yield Progress(0, "Putting pieces together")
        scores, claimed = self._scores[rows], self._claims.of(rows, len(self._scores))
        groups = layout.groups[layout.judge.shapes.owners[claimed.mate_points]]
        places = layout.places(claimed.mate_points)
        leads = priorities = scores - rivals(claimed, scores, groups, places)
        if self._doubts.any():
            yield Progress(0, "Putting pieces together")
            doubted = scores - self._doubts[rows]
            priorities = doubted - rivals(claimed, doubted, groups, places)
        return Ranking(pairs.take(rows), rows, scores, leads, priorities)

    def correct(self, row: int, score: float) -> None:
        """Note what a match's join scored when all the pieces of both groups were heeded."""
        self._scores[row] = score

    def _open_rows(self) -> Ints:
        """The matches between free stretches of different groups, one for each pose of those groups."""
        layout, (pairs, scores, claims) = self._layout, self._matches
        covered = ~layout.free[np.minimum(claims.sectors * SECTOR + SECTOR // 2, len(layout.free) - 1)]
        mostly_free = sums(claims.joins, covered - 0.25, len(scores)) < 0
        rows = np.flatnonzero(mostly_free & (layout.groups[pairs.pieces] != layout.groups[pairs.mates]))
        return rows[layout.motions(pairs.take(rows)).firsts()]


def _surroundings(layout: Layout) -> Work[Ints]:
    """The nearest pieces of each piece's group, itself included: (pieces, HEEDED), filled up with -1."""
    around = np.full((len(layout.groups), HEEDED), -1)
    around[:, 0] = np.arange(len(around))
    for group in np.flatnonzero(np.bincount(layout.groups) > 1):
        members = np.flatnonzero(layout.groups == group)
        for some in np.array_split(members, len(members) // BATCH + 1):
            apart = np.abs(layout.shifts[some, None] - layout.shifts[members])
            around[some, : len(members)] = np.sort(members[np.argsort(apart, axis=1)[:, :HEEDED]])
            yield Progress(0, "Putting pieces together")
    return around
