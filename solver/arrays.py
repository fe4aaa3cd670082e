"""Array types, and the look-ups that numpy lacks.

Points are (x, y) with y down, as in pygame and Pillow, and a positive angle turns clockwise on screen.
Image arrays and grid cells are (row, column).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]


def expand_ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges from each start end to end. Returns each element's range and the element."""
    owners = np.repeat(np.arange(len(counts)), counts.astype(np.intp, copy=False))
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts, dtype=np.intp) + counts)[owners]


class Buckets:
    """Items filed under keys from 0 to `limit` - 1, to be looked up many keys at a time."""

    def __init__(self, items: Ints, keys: Ints, limit: int = 0) -> None:
        self.items = items[np.argsort(keys, kind="stable")]
        self.counts = np.bincount(keys, minlength=limit)
        self.starts = np.cumsum(self.counts) - self.counts

    def look_up(self, keys: Ints) -> tuple[Ints, Ints]:
        """For every item under any of the keys: which of `keys` found it, and the item."""
        finders, places = expand_ranges(self.starts.take(keys), self.counts.take(keys))
        return finders, self.items.take(places)
