"""Arc consistency: rule out pairs by looking at the grid points at their ends.

Walk round a grid point from piece to piece. In a finished puzzle the walk either closes after four
pieces (a *loop*) or runs from a flat side to a flat side through at most three. A join that lies on
no such walk, at either of its ends, is false. That leaves little to search when outlines are ragged.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Buckets, Ints, expand_ranges
from solver.square import following
from solver.teeth.index import FLAT, Index
from solver.work import Pausing

_MOST_PATHS = 20_000_000  # of two pairs; more take longer to list than to search without
_MOST_LOOPS = 2_000_000  # beyond one for each piece; memory sets this
_PATHS_PER_PAUSE = 100_000


class Walks(NamedTuple):
    """Pairs that fit, in both directions, and the walks round grid points as rows of pair numbers."""

    pairs: Ints  # (pairs, 2), sorted
    reverse: Ints  # (pairs,), the same pair in the other direction
    straights: Ints  # (walks, 1), two pieces along a border
    notches: Ints  # (walks, 2), three pieces round an inside corner
    loops: Ints  # (walks, 4)


def find_walks(index: Index) -> Pausing[Walks | None]:
    """Every walk that the teeth allow, or None if there are too many to list."""
    sides = len(index.kinds)
    if index.crowding() ** 2 * sides > _MOST_PATHS:
        return None
    pairs = index.fitting_pairs()
    yield
    # A side stands for the corner at its clockwise end, and a pair leads from one corner to the next.
    tails, mates = pairs.T
    heads = following(mates, -1)
    begins, ends = index.kinds[following(tails)] == FLAT, index.kinds[heads] == FLAT
    reverse = np.argsort(mates.astype(np.int64) * sides + tails)
    yield
    openers, closers = np.flatnonzero(begins & ~ends), np.flatnonzero(ends & ~begins)
    notches = np.stack(_extended(openers, heads, Buckets(closers, tails[closers], sides)), axis=1)
    straights = np.flatnonzero(begins & ends)[:, None]
    loops = yield from _loops(np.flatnonzero(~begins & ~ends), tails, heads, sides)
    return None if loops is None else Walks(pairs, reverse, straights, notches, loops)


def arc_consistent_pairs(walks: Walks, sides: int) -> Pausing[Ints]:
    """The pairs, in both directions, that may be joins if every toothed side has a mate."""
    pairs, reverse = walks.pairs, walks.reverse
    live: Bools = np.ones(len(pairs), np.bool_)
    remaining = [walks.straights, walks.notches, walks.loops]
    while True:
        supported = np.zeros(len(pairs), np.bool_)
        for rows in remaining:
            supported[rows] = True
        numbers = np.flatnonzero(live & supported & supported[reverse])
        first, second = pairs[numbers].T
        # A side with one pair left takes that mate away from all the others.
        only = np.bincount(first, minlength=sides)[first] == 1
        claimed = np.zeros(sides, np.bool_)
        claimed[second[only]] = True
        kept = np.zeros(len(pairs), np.bool_)
        kept[numbers[only | ~claimed[second]]] = True
        kept &= kept[reverse]
        if np.array_equal(kept, live):
            possible: Ints = pairs[live]
            return possible
        live = kept
        remaining = [rows[live[rows].all(axis=1)] for rows in remaining]
        yield


def _extended(pairs: Ints, corners: Ints, onward: Buckets) -> tuple[Ints, Ints]:
    """Each of these pairs beside each one that carries on from its corner."""
    finders, found = onward.look_up(corners[pairs])
    return pairs[finders], found


def _loops(inner: Ints, tails: Ints, heads: Ints, sides: int) -> Pausing[Ints | None]:
    """Match two steps forward from each loop's lowest corner with two steps back from it."""
    leaving, arriving = Buckets(inner, tails[inner], sides), Buckets(inner, heads[inner], sides)
    paths = int(leaving.counts[heads[inner]].sum(dtype=np.int64))
    batch = max(1, sides * _PATHS_PER_PAUSE // max(paths, 1))
    found, total = [], 0
    for low in range(0, sides, batch):
        yield
        corners = np.arange(low, min(low + batch, sides))
        first, fourth = leaving.look_up(corners)[1], arriving.look_up(corners)[1]
        first, second = _extended(first[heads[first] > tails[first]], heads, leaving)
        fourth, third = _extended(fourth[tails[fourth] > heads[fourth]], tails, arriving)
        higher = np.flatnonzero(tails[third] > heads[fourth])
        back = heads[fourth[higher]].astype(np.int64) * sides + tails[third[higher]]
        order = np.argsort(back, kind="stable")
        back, forward = back[order], tails[first].astype(np.int64) * sides + heads[second]
        starts = np.searchsorted(back, forward)
        counts = np.searchsorted(back, forward, side="right") - starts
        total += int(counts.sum(dtype=np.int64))
        if total > _MOST_LOOPS + sides // 4:
            return None
        owners, places = expand_ranges(starts, counts)
        places = higher[order[places]]
        found.append(np.stack([first[owners], second[owners], third[places], fourth[places]], axis=1))
    return np.concatenate(found)
