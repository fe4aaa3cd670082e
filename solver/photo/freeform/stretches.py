"""Proposals: pairs of stretches that turn alike, found at every offset round the outlines.

A stretch is a fixed length of outline with its turning angles integrated into a curve. One complex dot
product of two such curves gives both how far they differ and the rotation that lays one on the other.
Stretches are sorted by edge index, so that each meets only those that enclose about the opposite area.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.photo.freeform.contact import Pairs, stack
from solver.photo.freeform.shapes import STEP, Shapes
from solver.work import Progress, Work, portion

SAMPLES = 12  # points that describe a stretch
SPACINGS = (6, 4, 2)  # steps between them: stretches of 1.3, 0.9 and 0.4 sizes
INDEX_TOLERANCE = 0.025  # area over length by which mates may differ
MOST_COMPARED = 6000  # for one stretch, which keeps the time linear in the number of pieces
BATCH = 96


class Proposals(NamedTuple):
    """Poses worth a closer look, and the work that finding them took."""

    pairs: Pairs
    compared: Floats  # (points,) stretches that the index left for those round each point
    possible: int  # stretches that there were


class Stretches(NamedTuple):
    """Equally long parts of outlines."""

    middles: Ints  # (stretches,) outline points
    centres: Complexes  # (stretches,)
    curves: Complexes  # (stretches, SAMPLES) about the centre
    areas: Floats  # (stretches,) between curve and chord

    def take(self, rows: Ints | slice) -> "Stretches":
        """Some of the stretches."""
        return Stretches(self.middles[rows], self.centres[rows], self.curves[rows], self.areas[rows])


def propose(shapes: Shapes, free: Bools, groups: Ints, depth: int) -> Work[Proposals]:
    """For stretches of free points, the poses that lay them on the `depth` likest in other groups."""
    nothing = np.zeros(0, np.intp)
    found = [Pairs(nothing, nothing, np.zeros(0, complex), np.zeros(0, complex))]
    compared, possible = np.zeros(len(free)), 0
    for number, spacing in enumerate(SPACINGS):
        done = number / len(SPACINGS)
        sought = yield from portion(_indexed(shapes, free, 2 * spacing + 2, spacing), done, done)
        offered = yield from portion(_indexed(shapes, free, 1 + spacing // 4, -spacing), done, done)
        tolerance = INDEX_TOLERANCE * spacing * SAMPLES * STEP
        bands = np.zeros(len(free))
        for first in range(0, len(sought.areas), BATCH):
            batch = sought.take(slice(first, first + BATCH))
            low, high = np.searchsorted(offered.areas, batch.areas[[0, -1]] + [-tolerance, tolerance])
            if high - low > MOST_COMPARED:
                low = max(low, np.searchsorted(offered.areas, np.median(batch.areas)) - MOST_COMPARED // 2)
                high = min(high, low + MOST_COMPARED)
            bands[batch.middles] = high - low
            if high > low:
                found.append(_likest(shapes, groups, batch, offered.take(slice(low, high)), depth))
            yield Progress((number + first / len(sought.areas)) / len(SPACINGS), "Comparing outlines")
        compared += bands[np.maximum.accumulate(np.arange(len(free)) * (bands > 0))]
        possible += len(offered.areas)
    pairs = stack(found)
    return Proposals(pairs.take(pairs.firsts()), compared, possible)


def describe(shapes: Shapes, free: Bools, middles: Ints, spacing: float) -> Stretches:
    """The wholly free stretches round some points. A negative spacing reads them as a mate would run."""
    steps, parts = np.divmod((np.arange(SAMPLES) - (SAMPLES - 1) / 2) * spacing, 1)
    samples = shapes.along(middles[:, None], steps.astype(np.intp))
    usable = free[samples].all(axis=1)
    samples = samples[usable]
    curves = shapes.points[samples] + shapes.normals[samples] * (1j * STEP * parts).astype(np.complex64)
    centres = curves.mean(axis=1)
    curves = curves - centres[:, None]
    areas = (curves.conj() * np.roll(curves, -1, axis=1)).imag.sum(axis=1) / 2
    return Stretches(middles[usable], centres, curves, areas)


def compare(ours: Complexes, theirs: Complexes) -> tuple[Floats, Complexes]:
    """Every one of some curves against every one of others, each at its best rotation.

    Returns half their squared distances, less a constant for each row, and numbers whose angles are the
    rotations.
    """
    products = ours.conj() @ theirs.T
    return (np.abs(theirs) ** 2).sum(axis=1) / 2 - np.abs(products), products


def _indexed(shapes: Shapes, free: Bools, stride: int, spacing: int) -> Work[Stretches]:
    middles = np.flatnonzero(free)[::stride]
    parts = []
    for some in np.array_split(middles, len(middles) // 5000 + 1):
        parts.append(describe(shapes, free, some, spacing))
        yield Progress(0, "Comparing outlines")
    stretches = stack(parts)
    return stretches.take(np.argsort(stretches.areas))


def _likest(shapes: Shapes, groups: Ints, sought: Stretches, offered: Stretches, depth: int) -> Pairs:
    misfits, products = compare(sought.curves, offered.curves)
    mates = shapes.owners[offered.middles]
    misfits[groups[shapes.owners[sought.middles]][:, None] == groups[mates]] = np.inf
    rows = np.arange(len(misfits))
    # Neighbouring offsets tell the same story, so a choice rules out those beside it.
    beside = np.argsort(offered.middles)
    places = np.argsort(beside)
    chosen = []
    for _ in range(depth):
        best = misfits.argmin(axis=1)
        chosen.append(np.stack([rows, best])[:, np.isfinite(misfits[rows, best])])
        near = beside[(places[best][:, None] + np.arange(-5, 6)).clip(0, len(beside) - 1)]
        same = np.abs(offered.middles[near] - offered.middles[best][:, None]) <= 8
        misfits[rows[:, None], np.where(same, near, best[:, None])] = np.inf
    rows, columns = np.concatenate(chosen, axis=1)
    turns = np.exp(1j * np.angle(products[rows, columns]))
    shifts = offered.centres[columns] - turns * sought.centres[rows]
    return Pairs(shapes.owners[sought.middles[rows]], mates[columns], turns, shifts)
