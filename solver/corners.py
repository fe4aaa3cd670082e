"""Rule out joins by looking at the grid points at their ends.

Walk round a grid point from piece to piece. In a finished puzzle the walk either closes after four
pieces (a *loop*) or runs from a flat side to a flat side through at most three. A join that lies on
no such walk, at either of its ends, is false. That leaves little to search when outlines are ragged.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Ints
from solver.index import FLAT, Index, spread
from solver.work import Progress, Work

_MOST_PATHS = 20_000_000
_MOST_LOOPS = 2_000_000
_PATHS_AT_ONCE = 100_000


class Walks(NamedTuple):
    """Pairs that fit, in both directions, and the walks round grid points as rows of pair numbers."""

    pairs: Ints  # (pairs, 2), sorted
    reverse: Ints  # (pairs,), the same pair in the other direction
    straights: Ints  # (walks, 1), two pieces along a border
    notches: Ints  # (walks, 2), three pieces round an inside corner
    loops: Ints  # (walks, 4)


def crowding(index: Index) -> float:
    """How many sides fit a toothed side, on average."""
    counts = index.counts.astype(np.float64)
    return float(counts[1:] @ counts[index.mates[1:]] / max(counts[1:].sum(), 1))


def find_walks(index: Index) -> Work[Walks | None]:
    """Every walk that the teeth allow, or None if there are too many to list."""
    sides = len(index.kinds)
    if crowding(index) ** 2 * sides > _MOST_PATHS:
        return None
    pairs = index.fitting_pairs()
    yield Progress(0, "Looking for loops")
    # A side stands for the corner at its clockwise end, and a pair leads from one corner to the next.
    tails, mates = pairs.T
    heads = mates & ~3 | (mates - 1) & 3
    begins, ends = index.kinds[tails & ~3 | (tails + 1) & 3] == FLAT, index.kinds[heads] == FLAT
    reverse = np.argsort(mates.astype(np.int64) * sides + tails)
    yield Progress(0, "Looking for loops")
    openers, closers = np.flatnonzero(begins & ~ends), np.flatnonzero(ends & ~begins)
    notches = np.stack(_Arcs(closers, tails, sides).after(openers, heads), axis=1)
    loops = yield from _loops(np.flatnonzero(~begins & ~ends), tails, heads, sides)
    return (
        None
        if loops is None
        else Walks(pairs, reverse, np.flatnonzero(begins & ends)[:, None], notches, loops)
    )


def possible_pairs(walks: Walks, sides: int) -> Work[Ints]:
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
        yield Progress(0, "Ruling out joins")


class _Arcs:
    """Some of the pairs, grouped by the corner at one of their ends."""

    def __init__(self, numbers: Ints, corners: Ints, sides: int) -> None:
        self.numbers = numbers[np.argsort(corners[numbers], kind="stable")]
        self.counts = np.bincount(corners[numbers], minlength=sides)
        self.starts = np.cumsum(self.counts) - self.counts

    def after(self, numbers: Ints, corners: Ints) -> tuple[Ints, Ints]:
        """Each of these pairs beside each of ours that carries on from its corner."""
        owners, places = spread(self.starts[corners[numbers]], self.counts[corners[numbers]])
        return numbers[owners], self.numbers[places]

    def between(self, low: int, high: int) -> Ints:
        return self.numbers[self.starts[low] : self.starts[high - 1] + self.counts[high - 1]]


def _loops(inner: Ints, tails: Ints, heads: Ints, sides: int) -> Work[Ints | None]:
    """Match two steps forward from each loop's lowest corner with two steps back from it."""
    leaving, arriving = _Arcs(inner, tails, sides), _Arcs(inner, heads, sides)
    paths = int(leaving.counts[heads[inner]].sum(dtype=np.int64))
    batch = max(1, sides * _PATHS_AT_ONCE // max(paths, 1))
    found, total = [], 0
    for low in range(0, sides, batch):
        yield Progress(low / sides, "Looking for loops")
        high = min(low + batch, sides)
        first, fourth = leaving.between(low, high), arriving.between(low, high)
        first, second = leaving.after(first[heads[first] > tails[first]], heads)
        fourth, third = arriving.after(fourth[tails[fourth] > heads[fourth]], tails)
        higher = np.flatnonzero(tails[third] > heads[fourth])
        back = heads[fourth[higher]].astype(np.int64) * sides + tails[third[higher]]
        order = np.argsort(back, kind="stable")
        back, forward = back[order], tails[first].astype(np.int64) * sides + heads[second]
        starts = np.searchsorted(back, forward)
        counts = np.searchsorted(back, forward, side="right") - starts
        total += int(counts.sum(dtype=np.int64))
        if total > _MOST_LOOPS + sides // 4:
            return None
        owners, places = spread(starts, counts)
        places = higher[order[places]]
        found.append(np.stack([first[owners], second[owners], third[places], fourth[places]], axis=1))
    return np.concatenate(found)
