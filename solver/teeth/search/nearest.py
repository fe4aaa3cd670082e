"""The joins that the teeth alone make all but certain, though they are worn or partly unknown."""

import math
from itertools import combinations

import numpy as np

from solver.arrays import Bools, Floats, Ints, expand_ranges
from solver.square import mates_of, piece_of
from solver.teeth.seams import MATE_LOST, NATS, NO_FIT, Seams
from solver.work import Pausing

_BLOCKS = 4
_FULLEST_BUCKET = 12  # sides that share a key with more than this are left to the scan
_SCANS = 3  # each may unseat a false pair, whose sides' true mates need the next
_NEAREST = 6  # candidates that a scan keeps for a side
_PAIRS_PER_PAUSE = 150_000
_MOST_SCANNED = 4000  # if more sides are in doubt, the teeth are too few to tell
_ROUNDS = 16
_SETTLED = 1e-3  # the doubt below which a side needs no scan
_FALSE_JOINS = 0.01  # expected among all that are returned


def sure_joins(seams: Seams) -> Pausing[Ints]:
    """Look up near mates, weigh them against each other, and scan all sides for those left in doubt."""
    sides = np.flatnonzero(~seams.flat & ~seams.blank)
    pairs = yield from _look_up(seams, sides)
    unscanned = np.zeros(seams.sides, np.bool_)
    unscanned[sides] = True
    for scans_left in range(_SCANS, -1, -1):
        keys = np.unique(pairs.min(axis=0).astype(np.int64) * seams.sides + pairs.max(axis=0))
        pairs = np.stack(np.divmod(keys, seams.sides)).astype(np.intp)
        doubts = yield from _doubts(seams, pairs)
        doubtful = unscanned.copy()
        doubtful[pairs[:, doubts < _SETTLED]] = False
        if not scans_left or not doubtful.any():
            break
        if doubtful.sum() > _MOST_SCANNED:
            break
        unscanned &= ~doubtful
        pairs = np.hstack([pairs, *(yield from _scan(seams, np.flatnonzero(doubtful), sides))])
    doubts += _swap_odds(seams, pairs, doubts < 0.5)
    order = np.argsort(doubts, kind="stable")
    joins: Ints = pairs.T[order[np.cumsum(doubts[order]) < _FALSE_JOINS]]
    return joins


def _look_up(seams: Seams, sides: Ints) -> Pausing[Ints]:
    """Multi-index hashing: mates that differ in a few teeth still agree in whole blocks. Gives (2, pairs)."""
    cuts = [1 << seams.teeth * block // _BLOCKS for block in range(_BLOCKS + 1)]
    blocks = np.diff(np.array(cuts, np.int64)).tolist()  # as masks
    in_key = min(_BLOCKS, max(1, math.ceil(_BLOCKS * math.log(len(sides) / 2 + 1, 3) / seams.teeth)))
    found = []
    for chosen in combinations(blocks, in_key):
        own, wanted = (
            (words[0, sides] & sum(chosen)).astype(np.int64) << 31 ^ words[1, sides] & sum(chosen)
            for words in (seams.own, seams.wanted)
        )
        order, asking = np.argsort(own), np.argsort(wanted)  # sorted questions are answered faster
        own, wanted = own[order], wanted[asking]
        starts = np.searchsorted(own, wanted)
        counts = np.searchsorted(own, wanted, side="right") - starts
        yield
        finders, places = expand_ranges(starts, np.where(counts > _FULLEST_BUCKET, 0, counts))
        found.append(_likely(seams, sides[asking[finders]], sides[order[places]], math.log(seams.sides)))
        yield
    return np.hstack(found)


def _scan(seams: Seams, doubtful: Ints, sides: Ints) -> Pausing[list[Ints]]:
    """The nearest of all `sides` to each doubtful one."""
    found, batch = [], max(1, _PAIRS_PER_PAUSE // len(sides))
    for start in range(0, len(doubtful), batch):
        asking = doubtful[start : start + batch]
        evidence = seams.evidence(asking[:, None], sides[None])
        nearest = np.empty((_NEAREST, len(asking)), np.intp)
        for places in nearest:  # several times faster than argpartition
            evidence[np.arange(len(asking)), evidence.argmax(axis=1, out=places)] = NO_FIT
        found.append(_likely(seams, np.tile(asking, _NEAREST), sides[nearest.ravel()], -math.inf))
        yield
    return found


def _likely(seams: Seams, sides: Ints, others: Ints, least: float) -> Ints:
    """The pairs, (2, pairs), from different pieces, that fit with more evidence than `least` nats."""
    kept = (seams.evidence(sides, others) > max(least / NATS, NO_FIT)) & (piece_of(sides) != piece_of(others))
    return np.stack([sides[kept], others[kept]])


def _doubts(seams: Seams, pairs: Ints) -> Pausing[Floats]:
    """Each pair's probability of being false, by belief propagation: a side has at most one mate.

    A side's claim on a pair is the pair's weight over that of everything else that the side could do.
    """
    weights = np.exp(NATS * seams.evidence(*pairs).astype(np.float64)) / seams.sides
    floor = (MATE_LOST + seams.blank.mean() + np.exp(seams.border_odds))[pairs]  # its ways to have no pair
    rest = np.sqrt(weights) + floor  # for each end of each pair
    for number in range(_ROUNDS):
        offers = weights / rest[::-1]
        others = np.bincount(pairs.ravel(), offers.ravel(), seams.sides)[pairs] - offers
        rest = np.maximum(others, 0) + floor
        if pairs.size * (number + 1) // _PAIRS_PER_PAUSE > pairs.size * number // _PAIRS_PER_PAUSE:
            yield
    doubts: Floats = 1 / (1 + weights / rest.prod(axis=0))
    return doubts


def _swap_odds(seams: Seams, pairs: Ints, believed: Bools) -> Floats:
    """For each pair, the odds that it should swap mates with another, which belief propagation overlooks."""
    mates = mates_of(pairs.T[believed], seams.sides)
    rivals = pairs[:, ~believed & (mates[pairs] >= 0).all(axis=0)]
    left = mates[rivals]
    gain = seams.evidence(*rivals) + seams.evidence(*left) - seams.evidence(rivals, left).sum(axis=0)
    odds = np.bincount(rivals.ravel(), np.tile(np.exp(NATS * gain), 2), seams.sides)
    likelier: Floats = odds[pairs].max(axis=0)
    return likelier
