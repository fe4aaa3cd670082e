"""Proposals: pairs of stretches that turn alike, found at every offset round the outlines.

A stretch is a fixed length of outline. One complex dot product of two gives both how far they differ and the
rotation that lays one on the other. Stretches are sorted by edge index, so that each meets only those that
enclose about the opposite area.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import areas
from solver.photo.freeform.contact import NO_PAIRS, Pairs
from solver.photo.freeform.outlines import STEP, Outlines
from solver.photo.rows import slices, stacked, taken
from solver.work import Pausing

_SAMPLES = 12  # points that describe a stretch
# In steps: between those points, for stretches of 1.3, 0.9 and 0.4 piece widths; between the stretches that
# are sought, which overlap; and between those on offer, which ICP can close.
_SPACINGS = ((6, 14, 2), (4, 10, 2), (2, 6, 1))
_INDEX_TOLERANCE = 0.025  # area over length by which mates may differ
_MOST_COMPARED = 6000  # for one stretch, which keeps the time linear in the number of pieces
_SAME_STRETCH = 8  # steps within which two offsets tell the same story
_SOUGHT_AT_ONCE, _DESCRIBED_AT_ONCE = 96, 5000


class Proposals(NamedTuple):
    """Poses worth a closer look, and the work that finding them took."""

    pairs: Pairs
    compared: Floats  # (points,) stretches that the index left for those round each point
    possible: int  # stretches that there were


class Stretches(NamedTuple):
    """Equally long parts of outlines."""

    middles: Ints  # (stretches,) outline points
    centres: Complexes  # (stretches,)
    curves: Complexes  # (stretches, samples) about the centre
    areas: Floats  # (stretches,) between curve and chord


def propose(outlines: Outlines, free: Bools, groups: Ints, depth: int) -> Pausing[Proposals]:
    """For stretches of free points, the poses that lay them on the `depth` likest in other groups."""
    yield
    found, compared, possible = [NO_PAIRS], np.zeros(len(free)), 0
    for spacing, sought_stride, offered_stride in _SPACINGS:
        sought = yield from _indexed(outlines, free, sought_stride, spacing)
        offered = yield from _indexed(outlines, free, offered_stride, -spacing)
        tolerance, bands = _INDEX_TOLERANCE * spacing * _SAMPLES * STEP, np.zeros(len(free))
        for part in slices(len(sought.areas), _SOUGHT_AT_ONCE):
            yield
            batch = taken(sought, np.r_[part])
            low, high = np.searchsorted(offered.areas, batch.areas[[0, -1]] + [-tolerance, tolerance])
            if high - low > _MOST_COMPARED:
                low = max(low, np.searchsorted(offered.areas, np.median(batch.areas)) - _MOST_COMPARED // 2)
                high = min(high, low + _MOST_COMPARED)
            bands[batch.middles] = high - low
            if high > low:
                found.append(likest(outlines, groups, batch, taken(offered, np.arange(low, high)), depth))
        compared += bands[np.maximum.accumulate(np.arange(len(free)) * (bands > 0))]
        possible += len(offered.areas)
    pairs = stacked(found)
    return Proposals(pairs.take(pairs.firsts()), compared, possible)


def stretches(outlines: Outlines, free: Bools, middles: Ints, spacing: float) -> Stretches:
    """The wholly free stretches round some points. A negative spacing reads them as a mate would run."""
    steps, parts = np.divmod((np.arange(_SAMPLES) - (_SAMPLES - 1) / 2) * spacing, 1)
    samples = outlines.along(middles[:, None], steps.astype(np.intp))
    usable = free[samples].all(axis=1)
    samples = samples[usable]
    curves = outlines.points[samples] + outlines.normals[samples] * (1j * STEP * parts).astype(np.complex64)
    centres = curves.mean(axis=1)
    return Stretches(middles[usable], centres, curves - centres[:, None], areas(curves))


def likest(outlines: Outlines, groups: Ints, sought: Stretches, offered: Stretches, depth: int) -> Pairs:
    """Each sought stretch laid on the `depth` likest in other groups, as far as there are any."""
    products = sought.curves.conj() @ offered.curves.T
    # Half the squared distance at the best rotation, less a constant for each row.
    misfits = (np.abs(offered.curves) ** 2).sum(axis=1) / 2 - np.abs(products)
    pieces, mates = outlines.owners[sought.middles], outlines.owners[offered.middles]
    misfits[groups[pieces][:, None] == groups[mates]] = np.inf
    rows, beside = np.arange(len(misfits)), np.argsort(offered.middles)
    places, reach, chosen = np.argsort(beside), np.arange(-_SAME_STRETCH, _SAME_STRETCH + 1), []
    for _ in range(depth):  # non-maximum suppression
        best = misfits.argmin(axis=1)
        chosen.append(np.stack([rows, best])[:, np.isfinite(misfits[rows, best])])
        near = beside[(places[best][:, None] + reach).clip(0, len(beside) - 1)]
        same = np.abs(offered.middles[near] - offered.middles[best][:, None]) <= _SAME_STRETCH
        misfits[rows[:, None], np.where(same, near, best[:, None])] = np.inf
    rows, columns = np.concatenate(chosen, axis=1)
    rotations = np.exp(1j * np.angle(products[rows, columns]))
    shifts = offered.centres[columns] - rotations * sought.centres[rows]
    return Pairs(pieces[rows], mates[columns], rotations, shifts)


def _indexed(outlines: Outlines, free: Bools, stride: int, spacing: int) -> Pausing[Stretches]:
    middles, parts = np.flatnonzero(free)[::stride], []
    for some in np.array_split(middles, len(middles) // _DESCRIBED_AT_ONCE + 1):
        yield
        parts.append(stretches(outlines, free, some, spacing))
    together = stacked(parts)
    return taken(together, np.argsort(together.areas))
