"""The built parts with what has been added to them, and the moves that would add more.

A *move* puts one certain group of loose pieces, or one piece, on a part's grid. Its *gain* is the log odds by
which all that it touches there speaks for it. Grids lie far apart on one plane, so a cell names its part too.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.photo.gaps.parts import Part
from solver.photo.gaps.seams import MISFIT, Seams
from solver.photo.grid.match import look_up
from solver.photo.ranking import ranks_within
from solver.photo.rows import stacked, taken
from solver.square import DIRECTIONS, OUTWARD, SPINS, direction_of, opposite, piece_of, side_of
from solver.work import Pausing

APART = 2**13  # cells from one part's grid to the next
NONE = -1  # in place of a side
_OVERLAP = -8  # log odds for a piece on a built cell or beyond the border; the grid may be miscounted
_TRIED, _TRIED_GROUP = 25, 6  # the most promising moves that are weighed for a piece or a gap; for a group
_SMALL_GROUP = 4  # pieces
_LEAST_VOTE = 0.5  # what any shortlisted seam adds to a move's promise
_WAYS = np.array(DIRECTIONS)


class Spots(NamedTuple):
    """Pieces in cells."""

    pieces: Ints
    cells: Complexes
    turns: Ints

    @property
    def sides(self) -> Ints:
        """(spots, 4): the side that faces each way."""
        return side_of(self.pieces[:, None], _WAYS, self.turns[:, None])

    @property
    def keys(self) -> Ints:
        return side_of(cell_keys(self.cells) * APART + self.pieces, self.turns)


class Moves(NamedTuple):
    spots: Spots  # of all the moves' pieces
    moves: Ints  # (spots,) to which each belongs
    hosts: Ints  # (spots, 4) the side that each meets in each direction, or NONE
    fits: Floats  # (spots, 4) those seams' support
    gains: Floats  # (moves,)


def cell_keys(cells: Complexes) -> Ints:
    keys: Ints = cells.real.astype(np.int64) * APART + cells.imag.astype(np.int64)
    return keys


def parts_of(cells: Complexes) -> Ints:
    return np.rint(cells.real / APART).astype(np.intp)


class Board:
    def __init__(
        self, parts: list[Part], seams: Seams, boxed: Spots, on_box: Floats, off_box: Floats
    ) -> None:
        """`on_box` are the box's log odds for `boxed`; `off_box`, (pieces, parts), for other spots."""
        self._parts, self._seams, order = parts, seams, np.argsort(boxed.keys)
        self._boxed, self._on_box, self._off_box = taken(boxed, order), on_box[order], off_box
        layout = seams.layout
        self._cells, self._members = (
            layout.cells @ np.array([1j, 1]),
            np.argsort(layout.groups, kind="stable"),
        )
        self._sizes = np.bincount(layout.groups)
        self._filled = np.sort(
            cell_keys(np.array([APART * n + tile for n, part in enumerate(parts) for tile in part.tiles]))
        )
        self._placed = np.zeros((len(self._sizes), len(parts)), bool)
        self._used = np.isin(np.arange(len(seams.sides.flat)), seams.joined)
        self._used[seams.open] = True  # as guests
        # For each side that is open on the board: the cell that it faces, and its direction from there.
        self._hosts, self._ways = seams.open, opposite(direction_of(seams.open))
        tiles = np.array([APART * part + cell for part, cell in seams.tiles])
        self._faced = tiles[piece_of(seams.open) - seams.count] - np.take(OUTWARD, self._ways)

    def moves(self) -> Pausing[Moves]:
        """The promising moves, weighed."""
        seams = self._seams
        spots, moves = self._spread((yield from self._promising()))
        sides, parts, count = spots.sides, parts_of(spots.cells), len(np.unique(moves))
        slots = side_of(cell_keys(self._faced), self._ways)
        order = np.argsort(slots)
        at = look_up(slots[order], side_of(cell_keys(spots.cells)[:, None], _WAYS))
        hosts, fits = np.append(self._hosts[order], NONE)[at], np.zeros(at.shape)
        meeting = hosts != NONE
        fits[meeting] = yield from seams.supports(np.column_stack([sides[meeting], hosts[meeting]]))
        fits[meeting & self._used[sides]] = MISFIT
        room, ends = np.zeros(at.shape), np.zeros(at.shape, bool)
        for number, part in enumerate(self._parts):
            own = parts == number
            room[own], ends[own] = part.room(spots.cells[own] - APART * number), part.bordered
        flat, outer = seams.sides.flat[sides], ends & (room == 0)
        barred = (look_up(self._filled, cell_keys(spots.cells)) >= 0) | (ends & (room < 0)).any(axis=1)
        misread = np.where(flat, (room > 0) & ~meeting, outer).sum(axis=1)
        gains = np.bincount(
            moves, np.where(barred, _OVERLAP, fits.sum(axis=1) + MISFIT * misread), count
        ).astype(float)
        # A group's flat sides lie in a row wherever it goes, so each border speaks for it once.
        rarity = -np.log(max(seams.sides.flat[: side_of(seams.count, 0)].mean(), 1 / side_of(seams.count, 0)))
        gains += rarity * sum(np.bincount(moves, own, count) > 0 for own in (flat & outer).T)
        at = look_up(self._boxed.keys, spots.keys)
        by_box = np.where(at < 0, self._off_box[spots.pieces, parts], np.append(self._on_box, 0)[at])
        gains += np.bincount(moves, by_box, count) / np.bincount(moves, minlength=count)
        kept = np.flatnonzero(~barred)
        return Moves(taken(spots, kept), moves[kept], hosts[kept], fits[kept], gains)

    def make(self, moves: Moves, rows: Ints) -> None:
        """Add some of the moves' spots to the board. A group that joins two parts grows only the first."""
        spots, hosts, groups = taken(moves.spots, rows), moves.hosts[rows], self._seams.layout.groups
        first = np.zeros(len(rows), bool)
        for number in range(len(self._parts)):
            own = parts_of(spots.cells) == number
            first[own] = ~self._placed[groups[spots.pieces[own]]].any(axis=1)
            self._placed[groups[spots.pieces[own]], number] = True
        self._used[spots.sides[hosts != NONE]] = True
        self._filled = np.union1d(self._filled, cell_keys(spots.cells))
        spot, way = np.nonzero(first[:, None] & ~(self._used | self._seams.sides.flat)[spots.sides])
        faced = np.append(self._faced, spots.cells[spot] + np.take(OUTWARD, way))
        empty = look_up(self._filled, cell_keys(faced)) < 0
        self._faced, self._ways = faced[empty], np.append(self._ways, opposite(way))[empty]
        self._hosts = np.append(self._hosts, spots.sides[spot, way])[empty]

    def _promising(self) -> Pausing[Spots]:
        """For each move that is worth weighing, the spot of its group's origin."""
        seams, layout = self._seams, self._seams.layout
        numbers = np.full(len(self._used), NONE)
        numbers[self._hosts] = np.arange(len(self._hosts))
        pairs = np.vstack([seams.listed, seams.listed[:, ::-1]])
        pairs = pairs[(numbers[pairs[:, 1]] != NONE) & ~self._used[pairs[:, 0]]]
        guests, at = pairs[:, 0], numbers[pairs[:, 1]]
        fitting = Spots(piece_of(guests), self._faced[at], direction_of(self._ways[at] - guests))
        pieces, cells, turns = stacked([fitting, self._boxed])
        votes = np.append((yield from seams.supports(pairs)), self._on_box).clip(0) + _LEAST_VOTE
        turns = direction_of(turns - layout.turns[pieces])
        origins = Spots(layout.groups[pieces], cells - self._cells[pieces] * np.take(SPINS, turns), turns)
        _, first, which = np.unique(origins.keys, return_index=True, return_inverse=True)
        origins, cells = taken(origins, first), cells[first]
        groups, parts = origins.pieces, parts_of(cells)
        promise = np.where(self._placed[groups, parts], -np.inf, np.bincount(which, votes))
        ranks = ranks_within(groups * len(self._parts) + parts, promise)
        small = self._sizes[groups] <= _SMALL_GROUP
        tried = (ranks < _TRIED_GROUP) | small & (
            np.minimum(ranks, ranks_within(cell_keys(cells), promise)) < _TRIED
        )
        return taken(origins, np.flatnonzero(tried & np.isfinite(promise)))

    def _spread(self, origins: Spots) -> tuple[Spots, Ints]:
        """The spots of the groups' pieces, and the move of each."""
        sizes = self._sizes[origins.pieces]
        moves = np.repeat(np.arange(len(sizes)), sizes)
        within = np.arange(len(moves)) - (np.cumsum(sizes) - sizes)[moves]
        groups, cells, turns = taken(origins, moves)
        pieces = self._members[(np.cumsum(self._sizes) - self._sizes)[groups] + within]
        cells = cells + self._cells[pieces] * np.take(SPINS, turns)
        return Spots(pieces, cells, direction_of(turns + self._seams.layout.turns[pieces])), moves
