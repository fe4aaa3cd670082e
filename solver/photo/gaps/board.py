"""The built parts with what has been added to them, and the moves that would add more.

A *move* puts one certain group of loose pieces, or one piece, on a part's grid. Its *gain* is the log odds by
which all that it touches there, and the box, speak for it.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats, Ints, expand_ranges
from solver.photo.gaps.boxed import Boxed
from solver.photo.gaps.parts import Part
from solver.photo.gaps.seams import MISFIT, SPOILT, Seams
from solver.photo.gaps.spots import APART, WAYS, Spots, cell_keys
from solver.photo.grid.match import look_up
from solver.photo.ranking import ranks_within
from solver.photo.rows import stacked, taken
from solver.square import OUTWARD, SPINS, direction_of, opposite, piece_of, side_of
from solver.work import Pausing

NONE = -1  # in place of a side
_OVERLAP = -8  # log odds for a piece on a built cell or beyond the border; the grid may be misread there
_TRIED, _TRIED_GROUP = 25, 6  # the most promising moves that are weighed: of a piece or a gap, and of a group
_SMALL_GROUP = 4  # pieces; up to this a group is tried as often as one piece
_LEAST_VOTE = 0.5  # what any shortlisted seam adds to a move's promise


class Moves(NamedTuple):
    spots: Spots  # of all the moves' pieces
    owners: Ints  # (spots,) the move of each
    hosts: Ints  # (spots, 4) the side that each meets in each direction, or NONE
    gains: Floats  # (moves,)
    by_box: Floats  # (moves,) the box's part of those; it judges a group as a whole
    seams: Floats  # (moves,) how many each makes
    shortfalls: Floats  # (moves,) their mean


class Board:
    def __init__(self, parts: list[Part], seams: Seams, boxed: Boxed) -> None:
        self._parts, self._seams, self._boxed, views = parts, seams, boxed, seams.views
        self._layout, self._sizes = views.layout, np.bincount(views.layout.groups)
        self._cells = views.layout.cells @ np.array([1j, 1])
        built = [APART * number + tile for number, part in enumerate(parts) for tile in part.tiles]
        self._filled = np.sort(cell_keys(np.array(built)))
        self._placed = np.zeros((len(self._sizes), len(parts)), bool)  # each group on each part
        self._used = np.arange(len(seams.sides.flat)) >= seams.loose  # sides that cannot be brought to a gap
        self._used[seams.joined] = True
        # The sides that are open on the board, the cell that each faces, and its direction from there.
        self._hosts, self._ways = views.open_sides, opposite(direction_of(views.open_sides))
        tiles = np.array([APART * part + cell for part, cell in views.tiles])
        self._faced = tiles[piece_of(self._hosts - seams.loose)] - np.take(OUTWARD, self._ways)

    def moves(self) -> Pausing[Moves | None]:
        """The promising moves, weighed; None if there are none."""
        spots, owners = self._spread((yield from self._promising()))
        slots, sides = side_of(cell_keys(self._faced), self._ways), spots.sides
        order = np.argsort(slots)
        at = look_up(slots[order], side_of(cell_keys(spots.cells)[:, None], WAYS))
        hosts: Ints = np.append(self._hosts[order], NONE)[at]
        meeting = at >= 0
        fits = np.zeros((*at.shape, 2))
        fits[meeting] = yield from self._seams.fits(np.column_stack([sides[meeting], hosts[meeting]]))
        fits[meeting & self._used[sides]] = MISFIT, SPOILT
        (supports, shortfalls), (room, ends) = fits.sum(axis=1).T, self._room(spots)
        barred = np.isin(cell_keys(spots.cells), self._filled) | (ends & (room < 0)).any(axis=1)
        if not len(kept := np.flatnonzero(~barred)):
            return None
        flat, outer = self._seams.sides.flat[sides], ends & (room == 0)
        misread = np.where(flat, (room > 0) & ~meeting, outer).sum(axis=1)
        gains = np.bincount(owners, np.where(barred, _OVERLAP, supports + MISFIT * misread))
        # A group's flat sides lie in a row wherever it goes, so each border speaks for it once.
        rarity = np.log(self._seams.loose / max(self._seams.sides.flat[: self._seams.loose].sum(), 1))
        gains += rarity * sum(np.bincount(owners, own) > 0 for own in (flat & outer).T)
        by_box: Floats = np.maximum.reduceat(self._boxed.of(spots), np.unique(owners, return_index=True)[1])
        counts = np.bincount(owners, meeting.sum(axis=1)).astype(float)
        shortfalls = np.bincount(owners, shortfalls) / counts.clip(1)
        return Moves(
            taken(spots, kept), owners[kept], hosts[kept], gains + by_box, by_box, counts, shortfalls
        )

    def make(self, moves: Moves, rows: Ints) -> None:
        """Add some of the moves' spots to the board. A group that joins two parts grows only the first."""
        spots = taken(moves.spots, rows)
        groups = self._layout.groups[spots.pieces]
        new = ~self._placed[groups].any(axis=1)
        self._placed[groups, spots.parts] = True
        first = new & (self._placed.argmax(axis=1)[groups] == spots.parts)
        self._used[spots.sides[moves.hosts[rows] != NONE]] = True
        self._filled = np.union1d(self._filled, cell_keys(spots.cells))
        spot, way = np.nonzero(first[:, None] & ~(self._used | self._seams.sides.flat)[spots.sides])
        faced = np.append(self._faced, spots.cells[spot] + np.take(OUTWARD, way))
        empty = look_up(self._filled, cell_keys(faced)) < 0
        self._faced, self._ways = faced[empty], np.append(self._ways, opposite(way))[empty]
        self._hosts = np.append(self._hosts, spots.sides[spot, way])[empty]

    def _promising(self) -> Pausing[Spots]:
        """What shortlisted seams or the box propose: for each move its group, and its origin's spot."""
        numbers = np.full(len(self._used), NONE)
        numbers[self._hosts] = np.arange(len(self._hosts))
        pairs = np.vstack([self._seams.listed, self._seams.listed[:, ::-1]])
        pairs = pairs[(numbers[pairs[:, 1]] != NONE) & ~self._used[pairs[:, 0]]]
        guests, at = pairs[:, 0], numbers[pairs[:, 1]]
        fitting = Spots(piece_of(guests), self._faced[at], direction_of(self._ways[at] - guests))
        pieces, cells, turns = stacked([fitting, self._boxed.spots])
        votes = np.append((yield from self._seams.fits(pairs))[:, 0], self._boxed.gains).clip(0) + _LEAST_VOTE
        turns = direction_of(turns - self._layout.turns[pieces])
        origins = Spots(
            self._layout.groups[pieces], cells - self._cells[pieces] * np.take(SPINS, turns), turns
        )
        _, first, which = np.unique(origins.keys, return_index=True, return_inverse=True)
        origins, cells = taken(origins, first), cells[first]
        groups, placed = origins.pieces, self._placed[origins.pieces, origins.parts]
        promise = np.where(placed, -np.inf, np.bincount(which, votes))
        ranks = ranks_within(groups * len(self._parts) + origins.parts, promise)
        often = np.minimum(ranks, ranks_within(cell_keys(cells), promise)) < _TRIED
        tried = np.where(self._sizes[groups] <= _SMALL_GROUP, often, ranks < _TRIED_GROUP)
        yield
        return taken(origins, np.flatnonzero(tried & ~placed))

    def _spread(self, origins: Spots) -> tuple[Spots, Ints]:
        """The spots of the groups' pieces, and the move of each."""
        starts = np.cumsum(self._sizes) - self._sizes
        owners, at = expand_ranges(starts[origins.pieces], self._sizes[origins.pieces])
        pieces, turns = np.argsort(self._layout.groups, kind="stable")[at], origins.turns[owners]
        cells = origins.cells[owners] + self._cells[pieces] * np.take(SPINS, turns)
        return Spots(pieces, cells, direction_of(turns + self._layout.turns[pieces])), owners

    def _room(self, spots: Spots) -> tuple[Floats, Bools]:
        """(spots, 4): how many cells are known to lie beyond each, and whether the puzzle ends there."""
        room, ends = np.zeros(spots.sides.shape), np.zeros(spots.sides.shape, bool)
        for number, part in enumerate(self._parts):
            own = spots.parts == number
            room[own], ends[own] = part.room(spots.cells[own] - APART * number), part.bordered
        return room, ends
