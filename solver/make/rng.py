"""Seeded random numbers that are the same on every platform and numpy version, as share codes need."""

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Ints


class Rng:
    """A stream of numbers: the SplitMix64 hash of a counter. Each purpose has a stream of its own."""

    def __init__(self, seed: int, purpose: str) -> None:
        self._key = np.zeros(1, np.uint64)
        for byte in f"{purpose} {seed}".encode():
            self._key = _mix(self._key + np.uint64(byte + 1))
        self._drawn = 0

    def hash(self, numbers: Ints, limit: int) -> Ints:
        """A number below `limit` for each of `numbers`, always the same one."""
        mixed = _mix(numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + self._key)
        return (mixed % np.uint64(limit)).astype(np.int64)

    def below(self, limit: int, count: int) -> Ints:
        """The next `count` numbers, from 0 to `limit` - 1."""
        self._drawn += count
        return self.hash(np.arange(self._drawn - count, self._drawn), limit)

    def permutation(self, count: int) -> Ints:
        # Each key ends in its own position, so there are no ties for sorts to break differently.
        keys = np.sort(self.below(2**62 // max(count, 1), count) * count + np.arange(count))
        return (keys % max(count, 1)).astype(np.intp)


def _mix(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
