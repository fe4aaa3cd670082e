"""Pressing pieces together, and finding where they touch.

A pose is a pair of complex numbers: a point z goes to turn * z + shift.
"""

from typing import Any, NamedTuple, TypeVar

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import as_complex
from solver.photo.freeform.shapes import Shapes
from solver.photo.poses import unit

STRIDE = 2  # every second outline point feels for the mate
NEAR = 0.14  # points further from the mate than this say nothing
CAPTURE = 0.04  # the gap that pressing starts by closing
PRESSES = 4
SAME_POSE = 0.12  # in sizes and radians

Table = TypeVar("Table", bound=tuple[Any, ...])


class Pairs(NamedTuple):
    """Pieces, each posed in the frame of a mate. All arrays are (pairs,)."""

    pieces: Ints
    mates: Ints
    turns: Complexes
    shifts: Complexes

    def take(self, rows: Ints | Bools | slice) -> "Pairs":
        """Some of the pairs."""
        return Pairs(self.pieces[rows], self.mates[rows], self.turns[rows], self.shifts[rows])

    def swapped(self, where: Bools | bool = True) -> "Pairs":
        """The same pairs, with piece and mate changing places where asked."""
        back = Pairs(self.mates, self.pieces, self.turns.conj(), -self.shifts * self.turns.conj())
        return Pairs(*(np.where(where, new, old) for new, old in zip(back, self, strict=True)))

    def firsts(self) -> Ints:
        """The rows that do not nearly repeat an earlier row."""
        pairs = self.swapped(self.pieces > self.mates)
        pose = np.stack([np.angle(pairs.turns), pairs.shifts.real, pairs.shifts.imag]) / SAME_POSE
        keys = np.vstack([np.rint(pose).astype(np.intp), pairs.pieces, pairs.mates])
        order = np.lexsort(keys)
        return np.sort(order[np.diff(keys[:, order], axis=1, prepend=-1).any(axis=0)])


class Contact(NamedTuple):
    """The points of pieces that come near their mates. All arrays are (points,)."""

    rows: Ints  # the pair
    points: Ints
    mate_points: Ints
    gaps: Floats  # negative where the pieces overlap
    facing: Floats  # 1 where the outlines face each other squarely, -1 where they lie the same way

    def take(self, rows: Ints | Bools) -> "Contact":
        """Some of the points."""
        return Contact._make(np.asarray(column)[rows] for column in self)

    def touching(self, noise: float) -> Bools:
        """Which points are part of a seam."""
        return (np.abs(self.gaps) < 3 * noise + 0.004) & (self.facing > 0.7)


class Bodies(NamedTuple):
    """Pairs whose pieces move as one. All arrays are (pairs,)."""

    numbers: Ints
    turns: Complexes  # the pose of the mate in the body's frame
    shifts: Complexes


def stack(tables: list[Table]) -> Table:
    """Named tuples of arrays as one, row after row."""
    return type(tables[0])(*(np.concatenate(column) for column in zip(*tables, strict=True)))


def depths(shapes: Shapes, pairs: Pairs) -> Floats:
    """Roughly how deep each piece reaches into its mate, from a few of its points."""
    points, rows = shapes.spread(pairs.pieces, 10)
    distances = shapes.distances[shapes.cells(pairs.mates[rows], _carry(shapes, pairs, points, rows))]
    return -np.minimum.reduceat(distances, np.searchsorted(rows, np.arange(len(pairs.pieces))))


def feel(shapes: Shapes, pairs: Pairs, stride: int = STRIDE) -> Contact:
    """Where the pairs come near each other as they lie."""
    points, rows = shapes.spread(pairs.pieces, stride)
    near = shapes.distances[shapes.cells(pairs.mates[rows], _carry(shapes, pairs, points, rows))] < NEAR
    return _contact(shapes, pairs, points[near], rows[near])


def press(shapes: Shapes, pairs: Pairs, noise: float, bodies: Bodies | None = None) -> tuple[Contact, Pairs]:
    """Close the gaps by iterated closest points, moving each pair by itself or each body as one."""
    widths = np.geomspace(max(CAPTURE, 3 * noise), 3 * noise, PRESSES).tolist()
    return _close(shapes, pairs, feel(shapes, pairs), widths, bodies, damping=0.1)


def ease(shapes: Shapes, pairs: Pairs, contact: Contact, noise: float) -> tuple[Contact, Floats]:
    """Let each pair settle a little by itself. Returns the contact and how far each seam moved."""
    eased, moved = _close(shapes, pairs, contact, [0.01 + 4 * noise, 3 * noise], None, damping=1)
    before, after = (_carry(shapes, poses, contact.points, contact.rows) for poses in (pairs, moved))
    count = len(pairs.pieces)
    squares = sums(contact.rows, np.abs(after - before) ** 2, count)
    return eased, np.sqrt(squares / np.bincount(contact.rows, minlength=count).clip(1))


def sums(sets: Ints, values: Floats, count: int) -> Floats:
    """The total of the values in each of `count` sets."""
    return np.bincount(sets, values, count).astype(float, copy=False)


def _close(
    shapes: Shapes, pairs: Pairs, contact: Contact, widths: list[float], bodies: Bodies | None, damping: float
) -> tuple[Contact, Pairs]:
    """One step for each width, beyond which a gap pulls little."""
    alone = np.arange(len(pairs.pieces))
    numbers, turns, shifts = bodies or (alone, np.ones(len(alone), complex), np.zeros(len(alone), complex))
    count = int(numbers.max(initial=-1)) + 1
    points, rows = contact.points, contact.rows
    body, turn = numbers[rows], turns.astype(np.complex64)[rows]
    places = turn * shapes.points[contact.mate_points] + shifts[rows]
    centres = sums(body, places.real, count) + 1j * sums(body, places.imag, count)
    pivots = ((centres / np.bincount(body, minlength=count).clip(1))[numbers] - shifts) * turns.conj()
    pivot = pivots.astype(np.complex64)[rows]
    for width in widths:
        normals = shapes.normals[contact.mate_points]
        torques = ((shapes.points[contact.mate_points] - pivot).conj() * normals).imag
        normals = normals * turn
        weights = (2 * contact.facing - 1).clip(0) / (1 + (contact.gaps / width) ** 2) ** 2
        motions = [normals.real, normals.imag, 3 * torques]
        step = _regress(motions, -contact.gaps, weights, body, count, damping)[numbers]
        spin, slide = np.exp(3j * step[:, 2]), as_complex(step) * turns.conj()
        pairs = pairs._replace(
            turns=spin * pairs.turns, shifts=spin * (pairs.shifts - pivots) + pivots + slide
        )
        contact = _contact(shapes, pairs, points, rows)
    return contact, pairs


def _regress(
    columns: list[Floats], targets: Floats, weights: Floats, sets: Ints, count: int, damping: float
) -> Floats:
    """Solve many small weighted problems at once, damped so that a straight seam does not slide.

    Row i belongs to problem `sets[i]`. Returns (count, columns).
    """
    size = len(columns)
    normal = np.zeros((count, size, size + 1))
    for row, column in enumerate(columns):
        weighted = weights * column
        for other, values in enumerate([*columns[row:], targets], row):
            normal[:, row, other] = sums(sets, weighted * values, count)
        normal[:, row:, row] = normal[:, row, row:size]
    return np.linalg.solve(normal[..., :size] + damping * np.eye(size), normal[..., size:])[..., 0]


def _carry(shapes: Shapes, pairs: Pairs, points: Ints, rows: Ints) -> Complexes:
    turns, shifts = pairs.turns.astype(np.complex64), pairs.shifts.astype(np.complex64)
    return shapes.points[points] * turns[rows] + shifts[rows]


def _contact(shapes: Shapes, pairs: Pairs, points: Ints, rows: Ints) -> Contact:
    mate_points, gaps = shapes.locate(pairs.mates[rows], _carry(shapes, pairs, points, rows))
    normals = shapes.normals[points] * unit(pairs.turns).astype(np.complex64)[rows]
    return Contact(rows, points, mate_points, gaps, -(normals * shapes.normals[mate_points].conj()).real)
