"""What a viewer has seen joined so far, and the steps that change it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Ints
from solver.index import FLAT, Index
from solver.steps import Match, Retreat


class Arrival(NamedTuple):
    """The search put `mate`'s piece against `side`."""

    side: int
    mate: int
    options: int = 1
    spot: tuple[int, int] = (0, 0)  # its cell and pose


class Stage:
    """The growing group as shown. A player's group arrives whole, unless a retreat has broken it up."""

    def __init__(self, index: Index, teeth: Ints, groups: Ints, joined_sides: list[int]) -> None:
        self.pieces: set[int] = set()
        self._arrivals: list[Arrival] = []
        self.wasted = 0  # arrivals that were taken back
        self.compared = 0  # sides compared since the last match shown
        self.brought: list[list[int]] = []  # the pieces that came with each arrival
        self._toothed = index.kinds != FLAT
        self._edge_indices = teeth.reshape(-1, teeth.shape[2]) @ np.ones(teeth.shape[2], np.int8)
        self._candidates: dict[int, Ints] = {}
        self._sides: list[int] = self._toothed.reshape(-1, 4).sum(axis=1).tolist()
        joined = np.bincount(np.array(joined_sides, np.intp) >> 2, minlength=index.pieces)
        self._free_sides: list[int] = (self._sides - joined).tolist()
        self._possible = sum(self._free_sides)
        self._groups = groups
        self._in_group: list[bool] = (joined > 0).tolist()

    def enter(self, piece: int) -> list[int]:
        """Put a piece on the stage with all that is joined to it, and return those pieces."""
        pieces = (
            np.flatnonzero(self._groups == self._groups[piece]).tolist() if self._in_group[piece] else [piece]
        )
        self.pieces.update(pieces)
        self._possible -= sum(map(self._free_sides.__getitem__, pieces))
        return pieces

    def show(self, arrival: Arrival) -> Iterator[Match]:
        """The match that brings the piece on, unless it is there already."""
        if arrival.mate >> 2 in self.pieces:
            return
        edge_index = int(self._edge_indices[arrival.side])
        if edge_index not in self._candidates:
            self._candidates[edge_index] = np.flatnonzero((self._edge_indices == -edge_index) & self._toothed)
        counts = max(self.compared, 1), self._possible
        self.compared = 0
        self._arrivals.append(arrival)
        self.brought.append(self.enter(arrival.mate >> 2))
        yield Match(
            arrival.side, edge_index, self._candidates[edge_index], *counts, arrival.mate, arrival.options
        )

    def take_back(self, doubted: set[int], stands: Callable[[Arrival], bool]) -> Iterator[Retreat]:
        """Undo the doubted pieces' arrivals that no longer stand, and all that hang on those."""
        start, left = len(self._arrivals), doubted & self.pieces
        while left and start:
            start -= 1
            left.difference_update(self.brought[start])
        recent = list(zip(self._arrivals[start:], self.brought[start:], strict=True))
        del self._arrivals[start:], self.brought[start:]
        lifted: list[int] = []
        for arrival, pieces in recent:
            if arrival.side >> 2 in self.pieces and stands(arrival):
                self._arrivals.append(arrival)
                self.brought.append(pieces)
            else:
                self.pieces.difference_update(pieces)
                self.wasted += 1
                lifted += pieces
        for piece in lifted:
            self._in_group[piece] = False
            self._free_sides[piece] = self._sides[piece]
            self._possible += self._sides[piece]
        if lifted:
            yield Retreat(tuple(lifted))
