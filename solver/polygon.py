"""Pieces with any number of sides, and where they lie once joined.

Arrays have a column for each side of the piece with the most. A piece with fewer repeats its first corner in
the rest, which makes them flat sides of no length. Side `columns * piece + n` runs from corner n to the next.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Buckets, Complexes, Floats, Ints
from solver.geometry import Pose, areas, unit
from solver.graph import posed_components, ranked

MAX_POLYGONS, MAX_SIDES = 100_000, 16
_SLACK = 0.01  # of a piece's width: corners nearer than this coincide, so files may round them
_ROUNDING = 1e-5
_AT_ONCE = 2000  # pieces whose sides are all compared with each other
_NEIGHBOURING = np.array([down * 1j + across for down in (-1, 0, 1) for across in (-1, 0, 1)])


class Polygons(NamedTuple):
    """All that the solver is told. Each piece is in a frame of its own."""

    corners: Complexes  # (pieces, columns), clockwise
    profiles: Ints  # (pieces, columns, teeth)
    bends: Floats  # (pieces, columns), the degrees through which a flat side curves; only drawing needs them

    @property
    def columns(self) -> int:
        return int(self.corners.shape[1])

    @property
    def chords(self) -> Complexes:
        """Each side, from its first corner to its last."""
        return np.asarray(np.roll(self.corners, -1, axis=1) - self.corners)

    @property
    def side_counts(self) -> Ints:
        return np.asarray(np.count_nonzero(self.chords, axis=1))

    @property
    def slack(self) -> float:
        return float(_SLACK * areas(self.corners).mean() ** 0.5)

    def meeting(self, sides: Ints, mates: Ints) -> Pose:
        """The poses that lay each mate along its side, in the frame of the side's piece."""
        chords = self.chords.ravel()
        middles = self.corners.ravel() + chords / 2
        rotation = unit(-chords[sides] * chords[mates].conj())
        return Pose(rotation, middles[sides] - rotation * middles[mates])


class Placement(NamedTuple):
    """Where each piece lies: a corner z goes to `poses.apply(z)`. Each group has a frame of its own."""

    poses: Pose
    groups: Ints  # (pieces,), 0 is the largest

    def corners(self, pieces: Polygons) -> Complexes:
        return np.asarray(self.poses.rotation[:, None] * pieces.corners + self.poses.shift[:, None])


def place(pieces: Polygons, joins: Ints) -> Placement:
    """Place pieces so that `joins`, (joins, 2), meet. Where they contradict each other, some do not."""
    first, second = joins.T // pieces.columns
    labels, rotations, shifts = posed_components(
        len(pieces.corners), first, second, *pieces.meeting(*joins.T)
    )
    return Placement(Pose(rotations, shifts), ranked(labels))


def malformed(pieces: Polygons) -> Bools:
    """Which pieces are not simple clockwise polygons whose spare columns come last and are flat."""
    real, corners = pieces.chords != 0, pieces.corners
    toothed = pieces.profiles.any(axis=2)
    wrong = (real[:, 1:] > real[:, :-1]).any(axis=1) | (toothed & (~real | (pieces.bends != 0))).any(axis=1)
    wrong |= ~(np.abs(pieces.bends) < 360).all(axis=1) | ~(areas(corners) > 0) | (pieces.columns > MAX_SIDES)
    if pieces.columns <= MAX_SIDES:
        apart = np.abs(np.arange(pieces.columns)[:, None] - np.arange(pieces.columns))
        strangers = (
            (apart > 1) & (apart < real.sum(axis=1)[:, None, None] - 1) & real[:, None] & real[..., None]
        )
        for first in range(0, len(corners), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            wrong[part] |= (_crossings(corners[part], corners[part]) & strangers[part]).any(axis=(1, 2))
    return np.asarray(wrong)


def preceding(chords: Complexes) -> Complexes:
    """For each side, the one before it on its piece."""
    before = np.roll(chords, 1, axis=1)
    before[:, 0] = chords[np.arange(len(chords)), np.count_nonzero(chords, axis=1) - 1]
    return before


def centroids(corners: Complexes) -> Complexes:
    """The centre of each piece's area."""
    onward = np.roll(corners, -1, axis=-1)
    cross = (corners.conj() * onward).imag
    return np.asarray((cross * (corners + onward)).sum(axis=-1) / (3 * cross.sum(axis=-1)))


def _inset(corners: Complexes, distance: float) -> Complexes:
    """Pieces with each side moved inward, so that those that only touch lie apart."""
    ways = unit(np.roll(corners, -1, axis=1) - corners)
    before = preceding(ways)
    moved = corners + 1j * distance * (ways + before) / np.maximum(1 + (ways * before.conj()).real, 0.1)
    return np.where(ways == 0, moved[:, :1], moved)


def overlap(first: Complexes, second: Complexes, slack: float) -> Bools:
    """Whether each of (pairs, columns) pieces crosses, holds or lies within the other."""
    # Unequal insets keep the sides of a piece that lies right on another from coinciding.
    first, second = _inset(first, slack), _inset(second, 2 * slack)
    within = _holds(first, second[:, 0]) | _holds(second, first[:, 0])
    return np.asarray(within | _crossings(first, second).any(axis=(1, 2)))


def near_pairs(corners: Complexes, groups: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """Each chosen piece with every other of its group whose bounding circle meets its own."""
    centres = corners.mean(axis=1)
    radii = np.abs(corners - centres[:, None]).max(axis=1)
    limit = 4 * len(corners) + 1

    def keys(cells: Complexes, group: Ints) -> Ints:
        column, row = np.floor(cells.real).astype(np.int64), np.floor(cells.imag).astype(np.int64)
        return np.asarray((column + 7919 * row + 104_729 * group.astype(np.int64)) % limit).astype(np.intp)

    cells = centres / (2 * radii.max())
    buckets = Buckets(np.arange(len(corners)), keys(cells, groups), limit)
    finders, others = buckets.look_up(keys(cells[chosen, None] + _NEIGHBOURING, groups[chosen, None]).ravel())
    own = chosen[finders // len(_NEIGHBOURING)]
    near = np.abs(centres[own] - centres[others]) < radii[own] + radii[others]
    near &= (own != others) & (groups[own] == groups[others])
    return own[near], others[near]


def _crossings(first: Complexes, second: Complexes) -> Bools:
    """(pairs, side of the first, side of the second): whether they cross."""
    return _straddles(first, second) & _straddles(second, first).swapaxes(1, 2)


def _straddles(lines: Complexes, outlines: Complexes) -> Bools:
    """(pairs, line, side): whether a side has its ends on either hand of a line."""
    ways = (np.roll(lines, -1, axis=1) - lines).conj()
    offsets = (ways[:, :, None] * (outlines[:, None] - lines[:, :, None])).imag
    # Ends that lie on the line but for rounding do not count.
    return np.asarray(
        offsets * np.roll(offsets, -1, axis=2) < -((_ROUNDING * np.abs(ways[:, :, None]) ** 2) ** 2)
    )


def _holds(outlines: Complexes, points: Complexes) -> Bools:
    """By the winding number."""
    spokes = outlines - points[:, None]
    return np.asarray(np.angle(np.roll(spokes, -1, axis=1) * spokes.conj()).sum(axis=1) > np.pi)
