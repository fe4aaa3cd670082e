"""The edge index: all sides sorted by the sum of their teeth, then by the teeth themselves.

Sides with the same profile are of one *kind*. The search sees only kinds, so it serves coloured edges too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver.arrays import Bools, Ints, expand_ranges
from solver.square import DIRECTIONS, following
from solver.work import InputError, Pausing, finish

MAX_TEETH = 32
MAX_PIECES = 4_000_000
UNKNOWN = 9  # a tooth that cannot be read; not 2, which would hide teeth numbered 0 to 2 by mistake
FLAT = 0  # the kind that joins nothing

_CHUNK = 1 << 13  # sides encoded at once: few enough to stay in the cache
_SIDES_PER_PAUSE = 16 * _CHUNK
_COLOUR_LIMIT = 2**62  # twice a colour must fit in a key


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

    def fitting_count(self) -> int:
        """How many ordered pairs of sides fit."""
        counts = self.counts.astype(np.int64)
        return int(counts[1:] @ counts[self.mates[1:]])

    def crowding(self) -> float:
        """How many candidates a toothed side has, on average."""
        return self.fitting_count() / max(self.toothed, 1)

    def is_closed_by(self, joins: Ints) -> bool:
        """Whether these joins leave no toothed side open."""
        return 2 * len(joins) == self.toothed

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

    def corners(self) -> list[int]:
        """The flat sides that follow a flat side: turned up, they make a top left corner."""
        flat = np.flatnonzero(self.kinds == FLAT)
        corners: list[int] = flat[self.kinds[following(flat, -1)] == FLAT].tolist()
        return corners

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
        return self.kinds[following(np.arange(len(self.kinds)), np.array(DIRECTIONS)[:, None])]

    def twins(self) -> Ints:
        """The pieces that look like an earlier piece, or like themselves turned."""
        copies = self.lookalikes() != np.arange(len(self.kinds))
        return np.flatnonzero(copies.reshape(-1, 4).any(axis=1))

    def fitting_pairs(self, sides_each: int = 4) -> Ints:
        """Every pair of sides of different pieces that fit, (pairs, 2), in both directions, sorted."""
        wanted = self.mates[self.kinds]
        sides, places = expand_ranges(self.starts[wanted], np.where(wanted == FLAT, 0, self.counts[wanted]))
        pairs = np.stack([sides, self.order[places]], axis=1)
        # A stable sort made `order`, so each side's candidates are already in order.
        apart: Ints = pairs[sides // sides_each != pairs[:, 1] // sides_each]
        return apart


def matching_sides(profiles: ArrayLike) -> Ints:
    """Every pair of sides of different pieces that fit, (pairs, 2), each pair once."""
    pairs = finish(index_teeth(as_profiles(profiles))).fitting_pairs()
    once: Ints = pairs[pairs[:, 0] < pairs[:, 1]]
    return once


def as_profiles(profiles: ArrayLike, allow_unknown: bool = False) -> Ints:
    """The pieces as an int8 array (pieces, 4, teeth), or an InputError that says what is wrong."""
    array = _as_pieces(profiles, "Profiles", ("pieces", "4", "teeth"))
    if not _within(array, range(-1, 2)):
        if array.dtype.kind not in "iu" or not _within(array[array != UNKNOWN], range(-1, 2)):
            raise InputError(f"Profiles must be integers from -1 to 1, or {UNKNOWN} for an unknown tooth.")
        if not allow_unknown:
            raise InputError("These pieces have unknown teeth: they can be solved, but nothing else.")
    if not 1 <= array.shape[2] <= MAX_TEETH:
        raise InputError(f"A side has from 1 to {MAX_TEETH} teeth, not {array.shape[2]}.")
    return array.astype(np.int8, copy=False)


def _as_pieces(pieces: ArrayLike, name: str, axes: tuple[str, ...]) -> Ints:
    wanted = f"{name} must have the shape ({', '.join(axes)})"
    try:
        array = np.asarray(pieces)
    except ValueError:
        raise InputError(f"{wanted}, but their rows differ in length.") from None
    if array.ndim != len(axes) or array.shape[1] != 4:
        raise InputError(f"{wanted}, not {array.shape}.")
    if len(array) > MAX_PIECES:
        raise InputError(f"A puzzle has at most {MAX_PIECES:,} pieces, not {len(array):,}.")
    return array


def _within(array: Ints, values: range) -> bool:
    return array.dtype.kind in "iu" and all(int(end(initial=0)) in values for end in (array.min, array.max))


def index_teeth(profiles: Ints) -> Pausing[Index]:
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
        if start % _SIDES_PER_PAUSE == 0:
            yield
    return _index_keys(keys, own_mate)


def index_colours(colours: ArrayLike) -> Index:
    """Index pieces, (pieces, 4), whose sides fit when their colours are equal. 0 is the border."""
    sides = _as_pieces(colours, "Colours", ("pieces", "4")).ravel()
    if not _within(sides, range(_COLOUR_LIMIT)):
        raise InputError(f"Colours must be integers from 0 to {_COLOUR_LIMIT - 1:,}.")
    return _index_keys(2 * sides.astype(np.int64), np.ones(len(sides), np.bool_))


def _index_keys(keys: Ints, own_mate: Bools) -> Index:
    """Keys that differ only in their last bit are mates, and 0 is flat."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits < 64:
        keys = keys << bits | np.arange(len(keys))  # sorting values is much faster than argsort
        keys.sort()
        order = (keys & ((1 << bits) - 1)).astype(np.int32)
        keys >>= bits
    else:
        order = np.argsort(keys, kind="stable").astype(np.int32)
        keys = keys[order]
    # A profile and its mate take two kinds, 2n and 2n + 1, whether or not any side has them.
    odd = (keys & 1).astype(np.int32)
    keys >>= 1
    new_pair = np.diff(keys, prepend=0) != 0
    sorted_kinds = 2 * np.cumsum(new_pair, dtype=np.int32) + odd
    kinds = np.empty(len(keys), np.int32)
    kinds[order] = sorted_kinds
    mates = np.arange(int(sorted_kinds.max(initial=0) | 1) + 1, dtype=np.int32) ^ 1
    alone = np.append(kinds[own_mate], FLAT)
    mates[alone], mates[alone + 1] = alone, alone + 1
    starts = np.zeros(len(mates) + 1, np.int32)
    np.cumsum(np.bincount(sorted_kinds, minlength=len(mates)), out=starts[1:])
    return Index(kinds, mates, order, starts)
