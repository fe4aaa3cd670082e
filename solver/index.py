"""The edge index: all sides sorted by the sum of their teeth, then by the teeth themselves.

A side is numbered 4 * piece + (0 top, 1 right, 2 bottom, 3 left). Sides with the same teeth are of
one *kind*. Everything after this module works on kinds, so it serves coloured edges as well.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver.arrays import Bools, Ints
from solver.work import InputError, Progress, Work, finish

MAX_TEETH = 32
MAX_PIECES = 4_000_000
FLAT = 0  # the kind that joins nothing

_CHUNK = 1 << 13  # sides encoded at once: few enough to stay in the cache


class Index(NamedTuple):
    kinds: Ints  # (sides,)
    mates: Ints  # (kinds,), the kind that fits each kind
    order: Ints  # (sides,), the sides sorted by kind
    starts: Ints  # (kinds + 1,), where each kind begins in `order`

    @property
    def pieces(self) -> int:
        return len(self.kinds) // 4

    @property
    def toothed(self) -> int:
        """How many sides are not flat."""
        return len(self.kinds) - int(self.starts[1])

    @property
    def counts(self) -> Ints:
        """How many sides there are of each kind."""
        counts: Ints = np.diff(self.starts)
        return counts

    def balanced(self) -> bool:
        """Whether every toothed side could have a mate of its own."""
        counts = self.counts[1:]
        own_mate = self.mates[1:] == np.arange(1, len(self.mates))
        return bool((counts == self.counts[self.mates[1:]]).all() and not (counts[own_mate] % 2).any())

    def lone_pairs(self) -> Ints:
        """The pairs of sides, (pairs, 2), that fit each other and nothing else."""
        counts, kinds = self.counts, np.arange(len(self.mates), dtype=self.mates.dtype)
        lone: Bools = (self.mates > kinds) & (counts == 1) & (counts[self.mates] == 1)
        lone |= (self.mates == kinds) & (counts == 2) & (kinds != FLAT)
        first = self.starts[:-1][lone]  # a kind and its mate are neighbours in `order`
        return np.stack([self.order[first], self.order[first + 1]], axis=1)

    def lookalikes(self) -> Ints:
        """For each side, the lowest side from which a piece's four kinds read the same."""
        readings = self.readings()
        order = np.lexsort(readings)
        new = np.diff(readings[:, order], prepend=-1).any(axis=0)
        lowest = np.empty(len(order), np.intp)
        lowest[order] = order[new][np.cumsum(new) - 1]
        return lowest

    def readings(self) -> Ints:
        """(4, sides): each side's kind, then the kinds that follow it clockwise round its piece."""
        return np.stack([np.roll(self.kinds.reshape(-1, 4), -turn, axis=1).ravel() for turn in range(4)])

    def twins(self) -> Ints:
        """The pieces that look like an earlier piece, or like themselves turned."""
        twins: Ints = np.flatnonzero(
            (self.lookalikes() != np.arange(len(self.kinds))).reshape(-1, 4).any(axis=1)
        )
        return twins

    def fitting_pairs(self) -> Ints:
        """Every pair of sides of different pieces that fit, (pairs, 2), in both directions, sorted."""
        wanted = self.mates[self.kinds]
        sides, places = spread(self.starts[wanted], np.where(wanted == FLAT, 0, self.counts[wanted]))
        pairs = np.stack([sides, self.order[places]], axis=1)
        pairs = pairs[pairs[:, 0] // 4 != pairs[:, 1] // 4]
        ordered: Ints = pairs[
            np.argsort(pairs[:, 0].astype(np.int64) * len(wanted) + pairs[:, 1], kind="stable")
        ]
        return ordered


def matching_sides(profiles: ArrayLike) -> Ints:
    """Every pair of sides of different pieces that fit, (pairs, 2), each pair once."""
    pairs = finish(index_teeth(as_profiles(profiles))).fitting_pairs()
    once: Ints = pairs[pairs[:, 0] < pairs[:, 1]]
    return once


def as_profiles(profiles: ArrayLike) -> Ints:
    """The pieces as an int8 array (pieces, 4, teeth), or an InputError that says what is wrong."""
    try:
        array = np.asarray(profiles)
    except ValueError:
        raise InputError("Every piece needs four sides, all with the same number of teeth.") from None
    if array.ndim != 3 or array.shape[1] != 4:
        raise InputError(f"Profiles must have the shape (pieces, 4, teeth), not {array.shape}.")
    if not 1 <= array.shape[2] <= MAX_TEETH:
        raise InputError(f"A side has from 1 to {MAX_TEETH} teeth, not {array.shape[2]}.")
    if len(array) > MAX_PIECES:
        raise InputError(f"A puzzle has at most {MAX_PIECES:,} pieces, not {len(array):,}.")
    if array.dtype.kind not in "iu" or array.min(initial=0) < -1 or array.max(initial=0) > 1:
        raise InputError("Each tooth must be one of the integers -1, 0 and 1.")
    return array.astype(np.int8, copy=False)


def index_teeth(profiles: Ints) -> Work[Index]:
    """Index pieces whose sides fit when one is the other reversed and negated."""
    teeth = profiles.shape[2]
    sides = profiles.reshape(-1, teeth)
    # The teeth as one number in base 3, read from either end. Below 2**53, so floats are exact.
    powers = np.array([3**tooth for tooth in range(teeth)], np.float64)
    weights = np.stack([np.ones(teeth), powers, -powers[::-1]])
    keys = np.empty(len(sides), np.int64)
    own_mate = np.empty(len(sides), np.bool_)
    for start in range(0, len(sides), _CHUNK):
        part = slice(start, start + _CHUNK)
        edge_index, own, mate = (weights @ sides[part].astype(np.float64).T).astype(np.int64)
        # Mates have opposite edge indices, so they get the same key but for its last bit.
        shared = np.abs(edge_index) * 3**teeth + np.maximum(own, mate) + 3**teeth // 2 + 1
        keys[part] = (2 * shared + (own < mate)) * (own != 0)
        own_mate[part] = own == mate
        if start % (16 * _CHUNK) == 0:
            yield Progress(start / len(sides), "Indexing the sides")
    return _index_keys(keys, own_mate)


def index_colours(colours: Ints) -> Index:
    """Index pieces, (pieces, 4), whose sides fit when their colours are equal. 0 is the border."""
    return _index_keys(2 * colours.ravel().astype(np.int64), np.ones(colours.size, np.bool_))


def spread(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges from each start end to end. Returns each element's range and the element."""
    owners = np.repeat(np.arange(len(counts)), counts.astype(np.intp, copy=False))
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts, dtype=np.intp) + counts)[owners]


def _index_keys(keys: Ints, own_mate: Bools) -> Index:
    """Keys that differ only in their last bit are mates, and 0 is flat."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits < 64:
        keys = keys << bits | np.arange(len(keys))  # sorting values is much faster than argsort
        keys.sort()
        order = (keys & ((1 << bits) - 1)).astype(np.int32)
        keys >>= bits
    else:
        order = np.argsort(keys).astype(np.int32)
        keys = keys[order]
    # Each shape takes two kinds, 2n and 2n + 1, whether or not any side has them.
    odd = (keys & 1).astype(np.int32)
    keys >>= 1
    new_shape = np.diff(keys, prepend=0) != 0
    sorted_kinds = 2 * np.cumsum(new_shape, dtype=np.int32) + odd
    kinds = np.empty(len(keys), np.int32)
    kinds[order] = sorted_kinds
    mates = np.arange(int(sorted_kinds.max(initial=0) | 1) + 1, dtype=np.int32) ^ 1
    alone = np.append(kinds[own_mate], FLAT)
    mates[alone], mates[alone + 1] = alone, alone + 1
    starts = np.zeros(len(mates) + 1, np.int32)
    np.cumsum(np.bincount(sorted_kinds, minlength=len(mates)), out=starts[1:])
    return Index(kinds, mates, order, starts)
