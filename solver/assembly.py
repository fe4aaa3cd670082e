"""Rigid groups that can be tried against each other, merged, and taken apart again."""

import numpy as np

from solver.arrays import Ints
from solver.index import FLAT, Index
from solver.layout import Layout, contacts, lay_out, mates_of

Join = tuple[int, int]

_SPINS = (1 + 0j, 1j, -1 + 0j, -1j)
_OUTWARD = (-1j, 1 + 0j, 1j, -1 + 0j)


def assemble(index: Index, joins: Ints) -> tuple[Layout, Ints] | None:
    """The groups that these joins make and all the joins within them, or None if anything clashes.

    Two flat sides may touch here, since these joins leave no choice about it.
    """
    layout = lay_out(index.pieces, joins)
    touching, stacked = contacts(layout)
    first, second = index.kinds[touching.T]
    if len(stacked) or (index.mates[first] != second).any():
        return None
    if (mates_of(touching, len(index.kinds))[joins[:, 0]] != joins[:, 1]).any():
        return None
    return layout, touching if first.all() else touching[first != FLAT]


class Assembly:
    """Pieces in groups. A place is column + i * row, in the frame of the piece's group."""

    def __init__(self, index: Index, layout: Layout, joins: Ints) -> None:
        mates = mates_of(joins, len(index.kinds))
        open_sides = np.flatnonzero((mates < 0) & (index.kinds != FLAT))
        groups = int(layout.groups.max()) + 1
        self.mate: list[int] = mates.tolist()  # -1 for a side with none
        self.group: list[int] = layout.groups.tolist()
        self.open_count: list[int] = np.bincount(layout.groups[open_sides >> 2], minlength=groups).tolist()
        self.members: list[dict[complex, int]] = [{} for _ in range(groups)]
        self._kinds: list[int] = index.kinds.tolist()
        self._wants: list[int] = np.where(index.kinds == FLAT, -1, index.mates[index.kinds]).tolist()
        self._place: list[complex] = (layout.cells[:, 1] + 1j * layout.cells[:, 0]).tolist()
        self._turn: list[int] = layout.turns.tolist()
        self._merges: list[tuple[int, int, int, list[Join]]] = []
        for piece, (group, place) in enumerate(zip(self.group, self._place, strict=True)):
            self.members[group][place] = piece

    def fit(self, side: int, mate: int) -> list[Join] | None:
        """All the joins that bringing two open sides together would make, or None if anything clashes."""
        if self.mate[side] >= 0 or self.mate[mate] >= 0:
            return None
        stays, moves, turn, shift = self._motion(side, mate)
        if stays == moves:
            return None
        there, spin, joins = self.members[stays], _SPINS[turn], []
        kinds, turns = self._kinds, self._turn
        for place, piece in self.members[moves].items():
            place = place * spin + shift
            if place in there:
                return None
            for own in range(4 * piece, 4 * piece + 4):
                if self.mate[own] >= 0:
                    continue
                direction = (own + turns[piece] + turn) & 3
                ahead = place + _OUTWARD[direction]
                if ahead in there:
                    met = 4 * there[ahead] + ((direction + 2 - turns[there[ahead]]) & 3)
                    if self._wants[own] != kinds[met]:
                        return None
                    joins.append((own, met))
                    continue
                # The sides round an empty cell must agree on whether a piece belongs there.
                for onward in (direction - 1, direction, direction - 3):
                    other = there.get(ahead + _OUTWARD[onward])
                    if other is not None:
                        met = 4 * other + ((onward + 2 - turns[other]) & 3)
                        if (kinds[met] == FLAT) != (kinds[own] == FLAT):
                            return None
        return joins

    def merge(self, joins: list[Join]) -> list[int]:
        """Make the joins that `fit` returned. Returns the pieces that moved."""
        stays, moves, turn, shift = self._motion(*joins[0])
        for place, piece in self.members[moves].items():
            self._place[piece] = place = place * _SPINS[turn] + shift
            self.members[stays][place] = piece
            self._turn[piece] += turn
            self.group[piece] = stays
        for side, mate in joins:
            self.mate[side], self.mate[mate] = mate, side
        self.open_count[stays] += self.open_count[moves] - 2 * len(joins)
        self._merges.append((stays, moves, turn, joins))
        return list(self.members[moves].values())

    def undo(self) -> None:
        """Take back the latest merge."""
        stays, moves, turn, joins = self._merges.pop()
        for place, piece in self.members[moves].items():
            del self.members[stays][self._place[piece]]
            self._place[piece] = place
            self._turn[piece] -= turn
            self.group[piece] = moves
        for side, mate in joins:
            self.mate[side] = self.mate[mate] = -1
        self.open_count[stays] -= self.open_count[moves] - 2 * len(joins)

    def size(self, side: int) -> int:
        """The number of pieces in the side's group."""
        return len(self.members[self.group[side >> 2]])

    def openings(self, side: int) -> int:
        """The number of toothed sides with no mate in the side's group."""
        return self.open_count[self.group[side >> 2]]

    def open_sides(self) -> list[int]:
        return [side for side, mate in enumerate(self.mate) if mate < 0 and self._kinds[side] != FLAT]

    def faces_open_ground(self, side: int) -> bool:
        """Whether no other piece of its group touches the cell that a side faces."""
        middle, outward = self.seam(side)
        there = self.members[self.group[side >> 2]]
        return sum(middle + outward / 2 + step in there for step in _OUTWARD) == 1

    def seam(self, side: int) -> tuple[complex, complex]:
        """The middle of a side in its group's frame, and the direction in which it faces."""
        outward = _OUTWARD[(side + self._turn[side >> 2]) & 3]
        return self._place[side >> 2] + outward / 2, outward

    def joins(self) -> Ints:
        mates = np.array(self.mate)
        first = np.flatnonzero(mates > np.arange(len(mates)))
        return np.stack([first, mates[first]], axis=1)

    def _motion(self, side: int, mate: int) -> tuple[int, int, int, complex]:
        """The larger group, the smaller, and the turn and shift that bring the smaller to the larger."""
        if self.size(side) < self.size(mate):
            side, mate = mate, side
        direction = (side + self._turn[side >> 2]) & 3
        turn = (direction + 2 - mate - self._turn[mate >> 2]) & 3
        shift = self._place[side >> 2] + _OUTWARD[direction] - self._place[mate >> 2] * _SPINS[turn]
        return self.group[side >> 2], self.group[mate >> 2], turn, shift
