"""Growing groups in waves, the joins that most clearly beat their rivals first.

A match between two pieces implies a pose for their whole groups. That pose is weighed along every seam
that it would close, so a join that closes loops outscores a single seam, and one that overlaps is dropped.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.freeform.contact import sums
from solver.photo.freeform.groups import PosedGroups
from solver.photo.freeform.match import SECTOR, Matches, claims_of, match, rivals
from solver.photo.freeform.propose import propose
from solver.photo.rows import slices, stacked, taken
from solver.work import Pausing

_MOST_WAVES = 150
_CLEAR_LEAD = 3.0  # a score; a join that leads by this never waits
_FRONT, _CLOSE_BEHIND = (
    20,
    0.75,
)  # others wait unless they have this share of the lead of the best one in so many
_ROUNDING = 0.01  # by which two trials of one join differ in score
_NEW_SEARCH = 0.8  # the share of the free outline that may be left since the last search
_DEPTH, _KEPT = 4, 6  # of such a search: proposals for each stretch, and matches for each sector
_MOST_COVERED = 0.25  # the share of an open match's sectors that may have a neighbour already
_HEEDED = 8  # pieces round each end of a match that a first trial looks at
_BATCH = 100


class Ranking(NamedTuple):
    """Joins of two groups, each given by a match of two of their pieces. All arrays are (joins,)."""

    rows: Ints  # of the matches
    scores: Floats
    leads: Floats  # over the best rival
    priorities: Floats  # the same, once doubts are counted


def grow(posed: PosedGroups, matches: Matches, least: float) -> Pausing[None]:
    """Join groups for as long as some join scores `least`."""
    joins, searched = OpenJoins(posed, matches), len(posed.free)
    for _ in range(_MOST_WAVES):
        if not np.ptp(posed.groups):
            return
        if (yield from joins.make_clearest(least)):
            yield from posed.refit()
        elif posed.free.sum() > _NEW_SEARCH * searched:
            return
        else:  # with less free outline left to compete, weaker matches come to the top
            searched = int(posed.free.sum())
            proposals = yield from propose(posed.outlines, posed.free, posed.groups, _DEPTH)
            joins = OpenJoins(posed, (yield from match(posed.scorer, proposals.pairs, _KEPT)))


class OpenJoins:
    """The joins that some matches imply, weighed again only where the groups have changed."""

    def __init__(self, posed: PosedGroups, matches: Matches) -> None:
        self._posed, self._matches, self._claims = posed, matches, matches.claims
        self._scores, self._doubts = np.full(len(matches.scores), np.nan), np.zeros(len(matches.scores))
        self._seen: Ints = np.zeros((len(posed.groups), _HEEDED), np.intp)

    def rank(self) -> Pausing[Ranking]:
        """Weigh every join that is still open, and find its best rival."""
        yield
        posed, pairs = self._posed, self._matches.pairs
        around = yield from _surroundings(posed)
        changed, self._seen = (around != self._seen).any(axis=1), around
        self._scores[changed[pairs.pieces] | changed[pairs.mates]] = np.nan
        rows = self._open_rows()
        stale = rows[np.isnan(self._scores[rows])]
        claims = [taken(self._claims, np.flatnonzero(~np.isnan(self._scores[self._claims.joins])))]
        for part in slices(len(stale), _BATCH):
            yield
            anchors = posed.smaller_first(pairs.take(stale[part]))
            trial = posed.attempt(anchors, around[anchors.pieces], around[anchors.mates])
            self._scores[stale[part]], self._doubts[stale[part]] = trial.scores, trial.doubts
            contact = trial.contact.take(trial.scores[trial.joins[trial.contact.rows]] > 0)
            claims.append(claims_of(posed.scorer, contact, stale[part][trial.joins[contact.rows]]))
        self._claims = stacked(claims)
        yield
        scores, claimed = self._scores[rows], self._claims.of(rows, len(self._scores))
        groups, places = (
            posed.groups[posed.outlines.owners[claimed.mate_points]],
            posed.places(claimed.mate_points),
        )
        leads = priorities = scores - rivals(claimed, scores, groups, places)
        if self._doubts.any():
            yield
            doubted = scores - self._doubts[rows]
            priorities = doubted - rivals(claimed, doubted, groups, places)
        return Ranking(rows, scores, leads, priorities)

    def make_clearest(self, least: float) -> Pausing[bool]:
        """Make the joins that lead their rivals by most. Returns whether there were any to try."""
        posed, ranking = self._posed, (yield from self.rank())
        order = np.flatnonzero((ranking.priorities > 0) & (ranking.scores >= least))
        if not len(order):
            return False
        order = order[np.argsort(-ranking.priorities[order])]
        # Close calls wait, as the joins before them may close a loop that decides them.
        bar = min(_CLOSE_BEHIND * ranking.priorities[order[len(order) // _FRONT]], _CLEAR_LEAD)
        for row, expected, lead, priority in zip(
            *taken(ranking, order[ranking.priorities[order] >= bar]), strict=True
        ):
            anchor = posed.smaller_first(self._matches.pairs.take(slice(row, row + 1)))
            movers, stayers = (np.flatnonzero(posed.groups == posed.groups[end]) for end in anchor[:2])
            if movers[0] == stayers[0]:
                continue
            # The ranking looked only at the pieces close by, and either group may have grown since.
            trial = posed.attempt(anchor, movers[None], stayers[None])
            self._scores[row] = score = trial.scores[0]
            if score >= least and expected - score < priority / 2 + _ROUNDING:
                posed.join(trial.pairs, lead - max(expected - score, 0))
            yield
        return True

    def _open_rows(self) -> Ints:
        """The matches between free stretches of different groups, one for each pose of those groups."""
        posed, (pairs, scores, claims) = self._posed, self._matches
        covered = ~posed.free[np.minimum(claims.sectors * SECTOR + SECTOR // 2, len(posed.free) - 1)]
        mostly_free = sums(claims.joins, covered - _MOST_COVERED, len(scores)) < 0
        rows = np.flatnonzero(mostly_free & (posed.groups[pairs.pieces] != posed.groups[pairs.mates]))
        return rows[posed.motions(pairs.take(rows)).firsts()]


def _surroundings(posed: PosedGroups) -> Pausing[Ints]:
    """The nearest pieces of each piece's group, itself included: (pieces, heeded), filled up with -1."""
    around = np.full((len(posed.groups), _HEEDED), -1)
    around[:, 0] = np.arange(len(around))
    for group in np.flatnonzero(np.bincount(posed.groups) > 1):
        members = np.flatnonzero(posed.groups == group)
        for part in slices(len(members), _BATCH):
            apart = np.abs(posed.poses.shift[members[part], None] - posed.poses.shift[members])
            around[members[part], : len(members)] = np.sort(members[np.argsort(apart, axis=1)[:, :_HEEDED]])
        yield
    return around
