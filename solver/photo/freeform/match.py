"""Matches: proposals that survive ICP, and how each stands against its rivals."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.photo.freeform.contact import STRIDE, Contact, Pairs, depths, find_contact, register
from solver.photo.freeform.score import Scorer
from solver.photo.ranking import ranks_within
from solver.photo.rows import slices, stacked, taken
from solver.work import Pausing

SECTOR = 8  # outline points in the stretch that rivals contend for
_DEEPEST = 0.09  # an overlap, beyond twice the noise, that ICP may still undo
_SAME_PLACE = 0.25  # two matches that lay points this close on a sector are one
_BATCH = 300


class Claims(NamedTuple):
    """The sectors of outline that joins would cover. All arrays are (claims,)."""

    joins: Ints
    sectors: Ints
    mate_points: Ints  # what the join would lay against the sector

    def of(self, joins: Ints, count: int) -> "Claims":
        """The claims of some of `count` joins, which are numbered anew in the order given."""
        numbers = np.full(count, -1)
        numbers[joins] = np.arange(len(joins))
        return taken(self._replace(joins=numbers[self.joins]), np.flatnonzero(numbers[self.joins] >= 0))


class Matches(NamedTuple):
    """Registered pairs, best first."""

    pairs: Pairs
    scores: Floats
    claims: Claims

    def take(self, rows: Ints) -> "Matches":
        return Matches(self.pairs.take(rows), self.scores[rows], self.claims.of(rows, len(self.scores)))


def match(scorer: Scorer, proposals: Pairs, kept: int) -> Pausing[Matches]:
    """Register and score proposals, and keep those that are among the `kept` best for some sector."""
    registered, scores, claims, count = [], [], [], 0
    for part in slices(max(len(proposals.pieces), 1), _BATCH):
        yield
        pairs = proposals.take(part)
        pairs = pairs.take(depths(scorer.outlines, pairs) < _DEEPEST + 2 * scorer.noise)
        contact, pairs = register(scorer.outlines, pairs, scorer.noise)
        registered.append(pairs)
        scores.append(scorer.scores(contact, len(pairs.pieces)))
        contact = contact.take(scores[-1][contact.rows] > 0)
        claims.append(claims_of(scorer, contact, contact.rows + count))
        count += len(pairs.pieces)
    matches = Matches(stacked(registered), np.concatenate(scores), stacked(claims))
    order = np.argsort(-matches.scores)[: np.count_nonzero(matches.scores > 0)]
    yield
    matches = matches.take(order[matches.pairs.take(order).firsts()])
    yield
    joins, sectors, _ = matches.claims
    return matches.take(np.unique(joins[ranks_within(sectors, matches.scores[joins]) < kept]))


def claims_of(scorer: Scorer, contact: Contact, joins: Ints) -> Claims:
    """The sectors, on both sides, that a contact nearly covers. `joins` gives the join of each point."""
    touching = contact.touching(scorer.noise)
    ends = np.stack([contact.points[touching], contact.mate_points[touching]])
    claims = Claims(np.tile(joins[touching], 2), ends.ravel() // SECTOR, ends[::-1].ravel())
    keys = claims.joins.astype(np.int64) * len(scorer.outlines.points) + claims.sectors
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    return taken(claims, firsts[counts >= SECTOR // STRIDE])


def rivals(claims: Claims, scores: Floats, groups: Ints, places: Complexes) -> Floats:
    """For each join, the best score of another that wants some of the same outline.

    Two claims on a sector are the same join, and no rivals, if their mate points agree: `groups` and
    `places` say where those lie.
    """
    ranks = np.argsort(np.argsort(-scores))
    order = np.argsort(claims.sectors.astype(np.int64) * len(scores) + ranks[claims.joins])
    joins, sectors, groups, places = claims.joins[order], claims.sectors[order], groups[order], places[order]
    leaders = np.searchsorted(sectors, sectors)
    differs: Bools = (groups != groups[leaders]) | (np.abs(places - places[leaders]) > _SAME_PLACE)
    runners_up, best = np.zeros(len(order)), np.zeros(len(scores))
    np.maximum.at(runners_up, leaders[differs], scores[joins[differs]])
    np.maximum.at(best, joins, np.where(differs, scores[joins[leaders]], runners_up[leaders]))
    return best


def match_rivals(scorer: Scorer, matches: Matches) -> Floats:
    """The score of each match's best rival, with all pieces loose."""
    points = matches.claims.mate_points
    return rivals(
        matches.claims, matches.scores, scorer.outlines.owners[points], scorer.outlines.points[points]
    )


def pair_rivals(scorer: Scorer, matches: Matches, pairs: Pairs) -> Floats:
    """The score of the best match that contends with each of some other pairs."""
    contact = find_contact(scorer.outlines, pairs)
    claims = stacked([matches.claims, claims_of(scorer, contact, contact.rows + len(matches.scores))])
    scores = np.append(matches.scores, np.zeros(len(pairs.pieces)))
    return match_rivals(scorer, Matches(pairs, scores, claims))[len(matches.scores) :]
