"""Pieces in the cells of built parts. The grids lie far apart on one plane, so a cell names its part."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Ints
from solver.square import DIRECTIONS, side_of

APART = 2**13  # cells from one part's grid to the next; it also exceeds the most pieces
WAYS = np.array(DIRECTIONS)


class Spots(NamedTuple):
    pieces: Ints
    cells: Complexes
    turns: Ints

    @property
    def sides(self) -> Ints:
        """(spots, 4): the side that faces each way."""
        return side_of(self.pieces[:, None], WAYS, self.turns[:, None])

    @property
    def keys(self) -> Ints:
        return side_of(cell_keys(self.cells) * APART + self.pieces, self.turns)

    @property
    def parts(self) -> Ints:
        return np.rint(self.cells.real / APART).astype(np.intp)


NO_SPOTS = Spots(np.zeros(0, np.intp), np.zeros(0, complex), np.zeros(0, np.intp))


def cell_keys(cells: Complexes) -> Ints:
    """A positive number for each cell."""
    keys: Ints = (cells.real.astype(np.int64) + APART) * APART + cells.imag.astype(np.int64)
    return keys
