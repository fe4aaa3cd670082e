"""Which pieces meet which. Every tiling is a grid of cells, some of whose crossings are split.

Where four cells meet, a split draws the crossing out into a side between two diagonal neighbours. With no
splits the cells are squares, with one at every crossing hexagons, and with splits at random irregular.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from solver.arrays import Bools, Complexes, Ints
from solver.make.rng import Rng

TILINGS = ("squares", "hexagons", "irregular")
MOST_SIDES = 7

_MARGIN = 2  # absent cells all round, so that every vertex of a piece has all of its cells
_WHOLE, _FALLING, _RISING = range(3)  # a falling split joins the cells at the top left and bottom right
# For each corner of a cell, clockwise from the top left, and each split: the halves of the crossing it has.
_HALVES = np.array(
    [[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)], [(0, 0), (0, 1), (0, 0)], [(0, 0), (0, 0), (1, 0)]]
)
_RANDOM_SPLITS = np.array([_WHOLE, _FALLING, _RISING, _FALLING, _RISING])
_HEXAGON_WIDTH = math.sqrt(2 / math.sqrt(3))  # for an area of 1
_SCATTER = 0.3  # how far the middle of an irregular cell strays from the grid
# A die's ribbons differ in width, each of its lines wanders, and each crossing is a little off.
_RIBBON, _WANDER, _SHIFT = 0.07, 0.075, 0.035


class Mesh(NamedTuple):
    """Pieces as half-edges: their sides, piece after piece, each piece's in clockwise order."""

    points: Complexes  # (vertices,)
    piece: Ints  # (sides,)
    start: Ints  # (sides,), the vertex at which each side starts

    def following(self) -> Ints:
        """The next side of the same piece."""
        following = np.arange(1, len(self.piece) + 1)
        firsts = np.flatnonzero(np.diff(self.piece, prepend=-1))
        following[np.append(firsts[1:], len(following)) - 1] = firsts
        return following

    def chords(self) -> Complexes:
        """Each side, from its first corner to its last."""
        return np.asarray(self.points[self.start[self.following()]] - self.points[self.start])

    def twins(self) -> Ints:
        """The neighbour's side that runs the other way, or -1 on the border."""
        start, end = self.start.astype(np.int64), self.start[self.following()].astype(np.int64)
        keys = np.minimum(start, end) * len(self.points) + np.maximum(start, end)
        order = np.argsort(keys, kind="stable")
        pairs = np.flatnonzero(np.diff(keys[order]) == 0)
        twins = np.full(len(keys), -1, np.intp)
        twins[order[pairs]], twins[order[pairs + 1]] = order[pairs + 1], order[pairs]
        return twins


def cell_size(tiling: str) -> complex:
    """The steps between columns and between rows. Every cell has an area of 1."""
    return complex(_HEXAGON_WIDTH, 1 / _HEXAGON_WIDTH) if tiling == "hexagons" else 1 + 1j


def cell_centres(tiling: str, rows: Ints, columns: Ints) -> Complexes:
    size = cell_size(tiling)
    return np.asarray((columns + (tiling == "hexagons") * (rows % 2) / 2) * size.real + 1j * rows * size.imag)


def lattice(tiling: str, cells: Ints, rng: Rng, bordered: bool, die_cut: bool) -> Mesh:
    """The pieces in these cells, (pieces, 2) as row and column from 0.

    If they are to be `bordered`, the two pieces at each step of the outline meet, and fill the step.
    If not, the empty cells beside them follow as pieces too, to hold the holes open while the mesh relaxes.
    """
    rows, columns = (cells + _MARGIN).T
    present = np.zeros(cells.max(axis=0) + 2 * _MARGIN + 1, bool)
    present[rows, columns] = True
    splits = _splits(tiling, present, rng, bordered)
    rings = _rings(splits)
    centres = cell_centres(tiling, *np.indices(present.shape) - _MARGIN)
    if tiling == "irregular":
        rings = _with_triangles(rings, splits, present, rng)
        centres += _SCATTER * _noise(rng, present.shape)
    # A vertex lies amid the cells that meet at it.
    corners = _distinct(rings)
    vertices, around = rings[corners], np.broadcast_to(centres[..., None], rings.shape)[corners]
    points = total_by(vertices, around, 2 * splits.size) / np.maximum(
        np.bincount(vertices, minlength=2 * splits.size), 1
    )
    if die_cut and tiling == "squares":
        points += _wander(rng, splits.shape).ravel().repeat(2)
    if not bordered:
        beside = sliding_window_view(np.pad(present, 1), (3, 3)).any(axis=(2, 3)) & ~present
        rows, columns = np.hstack([(rows, columns), np.nonzero(beside)])
    rings, corners = rings[rows, columns], corners[rows, columns]
    used, start = np.unique(rings[corners], return_inverse=True)
    return Mesh(points[used], np.nonzero(corners)[0], start)


def total_by(groups: Ints, values: Complexes, count: int) -> Complexes:
    """The sum of the values in each of `count` groups."""
    totals = np.zeros(count, complex)
    np.add.at(totals, groups, values)
    return totals


def _splits(tiling: str, present: Bools, rng: Rng, bordered: bool) -> Ints:
    """How each crossing is split, (rows + 1, columns + 1)."""
    around = sliding_window_view(np.pad(present, 1), (2, 2))
    meeting = around.sum(axis=(2, 3))
    splits = np.full(meeting.shape, _WHOLE)
    if tiling == "hexagons":
        splits[::2], splits[1::2] = _FALLING, _RISING
        return splits
    if tiling == "irregular":
        splits = _RANDOM_SPLITS[rng.below(len(_RANDOM_SPLITS), splits.size).reshape(splits.shape)]
    if bordered:
        steps = np.where(around[..., 0, 0] & around[..., 1, 1], _FALLING, _RISING)
        splits = np.select([meeting == 4, meeting == 3], [splits, steps], _WHOLE)
    # A cell with too many sides loses the split at its innermost corner.
    for row, column in np.argwhere(_distinct(_rings(splits)).sum(axis=2) > MOST_SIDES).tolist():
        down, across = divmod(int(meeting[row : row + 2, column : column + 2].argmax()), 2)
        splits[row + down, column + across] = _WHOLE
    return splits


def _rings(splits: Ints) -> Ints:
    """Each cell's vertices, (rows, columns, 8): two at each corner, which may be one and the same."""
    crossings = 2 * np.arange(splits.size).reshape(splits.shape)
    low, high = slice(None, -1), slice(1, None)
    corners = zip(_HALVES, [(low, low), (low, high), (high, high), (high, low)], strict=True)
    return np.concatenate([crossings[at][..., None] + halves[splits[at]] for halves, at in corners], axis=2)


def _distinct(rings: Ints) -> Bools:
    return np.asarray(rings != np.roll(rings, 1, axis=-1))


def _with_triangles(rings: Ints, splits: Ints, present: Bools, rng: Rng) -> Ints:
    """Shrink to a point one side of some four-sided cells, which lie apart and away from the border."""
    sides = _distinct(rings).sum(axis=2)
    inner = sliding_window_view(np.pad(present, 1), (3, 3)).all(axis=(2, 3))
    roomy = sliding_window_view(splits == _WHOLE, (2, 2)).sum(axis=(2, 3)) >= 2  # a split takes a corner off
    rows, columns = 2 * np.argwhere((inner & roomy & (sides == 4))[::2, ::2]).T
    way = rng.below(4, len(rows)).astype(np.intp)
    can_spare = sides[rows + np.array([-1, 0, 1, 0])[way], columns + np.array([0, 1, 0, -1])[way]] > 4
    merged = np.arange(rings.max() + 1)
    merged[rings[rows, columns, 2 * way + 1][can_spare]] = rings[rows, columns, (2 * way + 2) % 8][can_spare]
    return merged[rings]


def _wander(rng: Rng, shape: tuple[int, ...]) -> Complexes:
    """How far a die moves each crossing off the grid."""
    rows, columns = shape
    ribbons = _noise(rng, (1, columns)).real + 1j * _noise(rng, (rows, 1)).real
    drift = _noise(rng, (rows + 1, columns + 1))
    lines = (drift[1:, 1:] + drift[:-1, 1:]).real + 1j * (drift[1:, 1:] + drift[1:, :-1]).imag
    return np.asarray(_RIBBON * ribbons + _WANDER * lines / 2 + _SHIFT * _noise(rng, shape))


def _noise(rng: Rng, shape: tuple[int, ...]) -> Complexes:
    """Points spread evenly over the square from -1 - i to 1 + i."""
    return (rng.below(2001, 2 * math.prod(shape)) / 1000 - 1).view(complex).reshape(shape)
