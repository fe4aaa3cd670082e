"""Matches: proposals that survive being pressed together, and how each stands against its rivals."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.photo.freeform.contact import STRIDE, Contact, Pairs, depths, feel, press, stack
from solver.photo.freeform.evidence import Judge
from solver.work import Progress, Work

BATCH = 300
DEEPEST = 0.09  # an overlap that pressing may still undo
SECTOR = 8  # outline points in the stretch that rivals contend for
KEPT = 4  # matches for each sector


class Claims(NamedTuple):
    """The sectors of outline that joins would cover. All arrays are (claims,)."""

    joins: Ints
    sectors: Ints
    mate_points: Ints  # what the join would lay against the sector

    def of(self, joins: Ints, count: int) -> "Claims":
        """The claims of some of `count` joins, which are numbered anew in the order given."""
        numbers = np.full(count, -1)
        numbers[joins] = np.arange(len(joins))
        kept = numbers[self.joins] >= 0
        return Claims(numbers[self.joins[kept]], self.sectors[kept], self.mate_points[kept])


class Matches(NamedTuple):
    """Pressed pairs, best first."""

    pairs: Pairs
    scores: Floats
    claims: Claims


def match(judge: Judge, proposals: Pairs, kept: int = KEPT) -> Work[Matches]:
    """Press and weigh proposals, and keep those that are among the best somewhere."""
    pressed, scores, claims = [], [], []
    count = 0
    for first in range(0, max(len(proposals.pieces), 1), BATCH):
        pairs = proposals.take(slice(first, first + BATCH))
        pairs = pairs.take(depths(judge.shapes, pairs) < DEEPEST + 2 * judge.noise)
        contact, pairs = press(judge.shapes, pairs, judge.noise)
        pressed.append(pairs)
        scores.append(judge.scores(contact, len(pairs.pieces)))
        contact = contact.take(scores[-1][contact.rows] > 0)
        claims.append(claims_of(judge, contact, contact.rows + count))
        count += len(pairs.pieces)
        yield Progress(first / max(len(proposals.pieces), 1), "Trying pieces together")
    matches = Matches(stack(pressed), np.concatenate(scores), stack(claims))
    order = np.argsort(-matches.scores)[: np.count_nonzero(matches.scores > 0)]
    order = order[matches.pairs.take(order).firsts()]
    yield Progress(1, "Trying pieces together")
    matches = _select(matches, order)
    joins, sectors, _ = matches.claims
    order = np.lexsort([joins, sectors])
    ranks = np.arange(len(order)) - np.searchsorted(sectors[order], sectors[order])
    return _select(matches, np.unique(joins[order[ranks < kept]]))


def claims_of(judge: Judge, contact: Contact, joins: Ints) -> Claims:
    """The sectors, on both sides, that a contact nearly covers. `joins` gives the join of each point."""
    touching = contact.touching(judge.noise)
    ends = np.stack([contact.points[touching], contact.mate_points[touching]])
    joins, sectors = np.tile(joins[touching], 2), ends.ravel() // SECTOR
    keys = joins.astype(np.int64) * len(judge.shapes.points) + sectors
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    firsts = firsts[counts >= SECTOR // STRIDE]
    return Claims(joins[firsts], sectors[firsts], ends[::-1].ravel()[firsts])


def rivals(claims: Claims, scores: Floats, groups: Ints, places: Complexes) -> Floats:
    """For each join, the best score of another that wants some of the same outline.

    Two claims on a sector are the same join, and no rivals, if their mate points agree: `groups` and
    `places` say where those lie.
    """
    order = np.argsort(claims.sectors - np.tanh(scores / 100)[claims.joins] / 2)  # by sector, best first
    joins, sectors = claims.joins[order], claims.sectors[order]
    leaders = np.searchsorted(sectors, sectors)
    groups, places = groups[order], places[order]
    differs: Bools = (groups != groups[leaders]) | (np.abs(places - places[leaders]) > 0.25)
    runners_up = np.zeros(len(order))
    np.maximum.at(runners_up, leaders[differs], scores[joins[differs]])
    best = np.zeros(len(scores))
    np.maximum.at(best, joins, np.where(differs, scores[joins[leaders]], runners_up[leaders]))
    return best


def match_rivals(judge: Judge, matches: Matches) -> Floats:
    """The score of each match's best rival, with all pieces loose."""
    points = matches.claims.mate_points
    return rivals(matches.claims, matches.scores, judge.shapes.owners[points], judge.shapes.points[points])


def pair_rivals(judge: Judge, matches: Matches, pairs: Pairs) -> Floats:
    """The score of the best match that contends with each of some other pairs."""
    contact = feel(judge.shapes, pairs)
    own = claims_of(judge, contact, contact.rows)
    claims = stack([matches.claims, own._replace(joins=own.joins + len(matches.scores))])
    scores = np.append(matches.scores, np.zeros(len(pairs.pieces)))
    return match_rivals(judge, Matches(pairs, scores, claims))[len(matches.scores) :]


def _select(matches: Matches, rows: Ints) -> Matches:
    return Matches(
        matches.pairs.take(rows), matches.scores[rows], matches.claims.of(rows, len(matches.scores))
    )
