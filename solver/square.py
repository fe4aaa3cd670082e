"""Square pieces: how their sides are numbered, and where joined pieces lie on a grid.

A *direction* is 0 up, 1 right, 2 down or 3 left. Side 4 * piece + direction faces that way until its piece
is turned. *Turns* are clockwise quarter turns. A *join* is a pair of sides that meet. A *cell* is (row,
column) in arrays and column + i * row in arithmetic, where a turn is a product with i.
"""

from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from solver.arrays import Complexes, Ints
from solver.graph import posed_components, ranked

Join: TypeAlias = tuple[int, int]
Numbers = TypeVar("Numbers", int, Ints)

UP, RIGHT, DOWN, LEFT = DIRECTIONS = range(4)
OUTWARD = (-1j, 1 + 0j, 1j, -1 + 0j)  # the step to the next cell in each direction
SPINS = (1 + 0j, 1j, -1 + 0j, -1j)  # the factor for each number of turns


def side_of(piece: Numbers, direction: Any, turns: Any = 0) -> Numbers:
    """The side that faces in a direction once its piece has been given `turns`."""
    side: Numbers = 4 * piece + (direction - turns & 3)
    return side


def sides_of(pieces: Ints) -> Ints:
    """The four sides of each piece, in one row."""
    return side_of(pieces[:, None], np.arange(4)).ravel()


def piece_of(side: Numbers) -> Numbers:
    return side >> 2


def direction_of(side: Numbers, turns: Any = 0) -> Numbers:
    """The way that a side faces once its piece has been given `turns`."""
    direction: Numbers = side + turns & 3
    return direction


def following(side: Numbers, steps: Any = 1) -> Numbers:
    """The side of the same piece that lies `steps` further clockwise."""
    later: Numbers = side & ~3 | side + steps & 3
    return later


def opposite(direction: Numbers) -> Numbers:
    return direction ^ 2


def turns_to_meet(side: Numbers, mate: Numbers) -> Numbers:
    """The turns that the mate's piece needs to face `side`, whose own piece is not turned."""
    return side - mate + 2 & 3


def mates_of(joins: Ints, sides: int) -> Ints:
    """For each side, the side that it is joined to, or -1."""
    mates = np.full(sides, -1, np.int32)
    mates[joins[:, 0]], mates[joins[:, 1]] = joins[:, 1], joins[:, 0]
    return mates


def upright_joins(cells: Ints) -> Ints:
    """The joins, (joins, 2), of pieces that lie unturned in `cells`: those across, then those down."""
    rows, columns = cells.T
    grid = np.full((rows.max() + 2, columns.max() + 2), -1, np.intp)
    grid[rows, columns] = np.arange(len(cells))
    joins = []
    for direction, beyond in [(RIGHT, grid[rows, columns + 1]), (DOWN, grid[rows + 1, columns])]:
        pieces = np.flatnonzero(beyond >= 0)
        joins.append(np.stack([side_of(pieces, direction), side_of(beyond[pieces], opposite(direction))], 1))
    return np.concatenate(joins)


class Layout(NamedTuple):
    """Where each piece lies. Each group has a grid of its own, which starts at row 0 and column 0."""

    cells: Ints  # (pieces, 2), row and column
    turns: Ints  # (pieces,)
    groups: Ints  # (pieces,), 0 is the largest

    def contacts(self) -> tuple[Ints, Ints]:
        """The pairs of sides that touch, (pairs, 2), and the pieces that share a cell with another."""
        rows, columns = self.cells.astype(np.int64).T
        pairs = []
        for major, minor, direction in [(rows, columns, RIGHT), (columns, rows, DOWN)]:
            keys = (self.groups * (major.max(initial=0) + 1) + major) * (minor.max(initial=0) + 2) + minor
            order = np.argsort(keys)
            gaps = np.diff(keys[order])
            before = np.flatnonzero(gaps == 1)
            ends = [(order[before], direction), (order[before + 1], opposite(direction))]
            pairs.append(np.stack([side_of(pieces, way, self.turns[pieces]) for pieces, way in ends], 1))
        stacked = np.flatnonzero(gaps == 0)
        return np.concatenate(pairs), order[np.concatenate([stacked, stacked + 1])]


def lay_out(pieces: int, joins: Ints | None = None) -> Layout:
    """Place pieces so that `joins`, (joins, 2), meet, all at once. With none, each piece lies loose.

    Where joins contradict each other, some are not honoured and pieces may share a cell.
    """
    sides, mates = np.empty((2, 0), np.intp) if joins is None else joins.T
    spins = np.array(SPINS, np.complex64)[turns_to_meet(sides, mates)]  # small integers are exact
    shifts = np.array(OUTWARD, np.complex64)[direction_of(sides)]
    labels, spins, cells = posed_components(pieces, piece_of(sides), piece_of(mates), spins, shifts)
    return _layout(cells, (spins.imag + 2 * (spins.real < 0)).astype(np.intp), labels)


class Groups:
    """A layout that changes one merge at a time. The smaller group moves or, in a tie, the mate's."""

    def __init__(self, layout: Layout) -> None:
        self.group: list[int] = layout.groups.tolist()
        self.cell: list[complex] = (layout.cells[:, 1] + 1j * layout.cells[:, 0]).tolist()
        self.turns: list[int] = layout.turns.tolist()
        self.members: list[dict[complex, int]] = [{} for _ in range(max(self.group, default=0) + 1)]
        for piece, (group, cell) in enumerate(zip(self.group, self.cell, strict=True)):
            self.members[group][cell] = piece
        self._merges: list[tuple[int, int, int]] = []

    def layout(self) -> Layout:
        return _layout(np.array(self.cell), np.array(self.turns, np.intp), np.array(self.group, np.intp))

    def group_of(self, side: int) -> int:
        return self.group[side >> 2]

    def size(self, side: int) -> int:
        """The number of pieces in the side's group."""
        return len(self.members[self.group[side >> 2]])

    def motion(self, side: int, mate: int) -> tuple[int, int, int, complex]:
        """The group that stays, the one that moves, and its turns and shift, for these sides to meet."""
        if self.size(side) < self.size(mate):
            side, mate = mate, side
        piece, other = side >> 2, mate >> 2
        direction = side + self.turns[piece] & 3
        turns = direction + 2 - mate - self.turns[other] & 3
        shift = self.cell[piece] + OUTWARD[direction] - self.cell[other] * SPINS[turns]
        return self.group[piece], self.group[other], turns, shift

    def touching(self, side: int, mate: int) -> list[Join]:
        """The pairs (staying side, moving side) that a merge would bring together; none if pieces overlap."""
        stays, moves, turns, shift = self.motion(side, mate)
        there = self.members[stays]
        moved = {cell * SPINS[turns] + shift: piece for cell, piece in self.members[moves].items()}
        if stays == moves or not there.keys().isdisjoint(moved):
            return []
        return [
            (side_of(other, opposite(way), self.turns[other]), side_of(piece, way, self.turns[piece] + turns))
            for cell, piece in moved.items()
            for way in DIRECTIONS
            if (other := there.get(cell + OUTWARD[way])) is not None
        ]

    def merge(self, side: int, mate: int) -> tuple[int, int]:
        """Bring two sides together. Returns the group that stayed and the one that moved into it."""
        stays, moves, turns, shift = self.motion(side, mate)
        for cell, piece in self.members[moves].items():  # which is kept as it was, for `undo`
            self.cell[piece] = cell = cell * SPINS[turns] + shift
            self.members[stays][cell] = piece
            self.turns[piece] += turns
            self.group[piece] = stays
        self._merges.append((stays, moves, turns))
        return stays, moves

    def undo(self) -> tuple[int, int]:
        """Take back the latest merge, and return what it returned."""
        stays, moves, turns = self._merges.pop()
        for cell, piece in self.members[moves].items():
            del self.members[stays][self.cell[piece]]
            self.cell[piece] = cell
            self.turns[piece] -= turns
            self.group[piece] = moves
        return stays, moves


def _layout(cells: Complexes, turns: Ints, labels: Ints) -> Layout:
    groups = ranked(labels)
    from_zero = np.empty((len(cells), 2), np.intp)
    for axis, values in enumerate([cells.imag, cells.real]):
        least = np.full(groups.max(initial=0) + 1, np.inf, values.dtype)
        np.minimum.at(least, groups, values)
        from_zero[:, axis] = values - least[groups]
    return Layout(from_zero, turns & 3, groups)
