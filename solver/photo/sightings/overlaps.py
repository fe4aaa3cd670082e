"""Photos that show one part of the table: a homography lays the pieces of one on those of the other.

This tells blank pieces from their twins, and finds the views that were traced badly or cut off.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import areas, as_complex, fit_homography, project, resample
from solver.photo.sightings.shapes import USUAL_MISFIT, Alike, Shapes, photo_maps
from solver.work import Pausing

_POINTS, _PROBES = 128, slice(None, None, 4)
_ANCHORS = np.array([0.5, 0.5j, -0.5, -0.5j])  # whitened points by which a pair ties two photos
# Lengths are in piece widths.
_SLACK, _DRIFT = 0.08, 0.12  # by which one pair's map may miss another pair: at all, and for each width away
_IN_PLACE = 0.05  # by which the fitted homography may miss a pair that has not moved
_MOST_SEEDS, _REFITS = 40, 3
_FEWEST = 3  # pieces that agree; two may by chance, where pieces lie in neat rows
_NEAR, _SAME_PLACE = 0.9, 0.15  # between centres: of a piece and any part of it; of two whole views
_ON_OUTLINE = 0.05
_MOSTLY, _PARTLY = 0.7, 0.4  # shares of an outline that lie on its other view: if whole, and if cut off


class Traces(NamedTuple):
    """Every outline: first those of the whole pieces, then those that are cut off."""

    photos: Ints  # (traces,)
    outlines: Complexes  # (traces, points) photo points
    whole: int

    @classmethod
    def of(cls, photos: list[int], outlines: list[Floats], whole: int) -> Pausing["Traces"]:
        points = np.zeros((len(outlines), _POINTS), np.complex64)
        for index, outline in enumerate(outlines):
            points[index] = as_complex(resample(outline, _POINTS))
            yield
        return cls(np.array(photos), points, whole)


def in_same_place(traces: Traces, shapes: Shapes, found: Alike, proven: Bools) -> Pausing[Ints]:
    """The (pairs, 2) of traces that lie in one place on the table. `proven` rows need no others' support."""
    first, second = found.pairs.T
    maps, points = photo_maps(shapes, found), project(shapes.frames[first, None], _ANCHORS)
    targets, widths = project(maps[:, None], points), np.linalg.det(shapes.frames[second]) ** 0.5
    photos, owners = np.unique(shapes.photos[found.pairs], axis=0, return_inverse=True)
    pairs: list[Ints] = [np.zeros((0, 2), np.intp)]
    for index, (ours, theirs) in enumerate(photos.tolist()):
        rows = np.flatnonzero(owners.ravel() == index)
        rows = rows[np.lexsort((found.misfits[rows], ~proven[rows]))]
        yield
        width = float(np.median(widths[rows]))
        homography, agree = _consensus(maps[rows], points[rows], targets[rows], width)
        vouched = proven[rows[agree]].any()
        if vouched or agree.sum() > 1 or found.misfits[rows[0]] < USUAL_MISFIT:
            same, missed = yield from _laid_over(traces, ours, theirs, homography, width)
            support = agree.sum() + (same.max(axis=1) >= traces.whole).sum()
            if (vouched or support >= _FEWEST) and missed <= support:
                pairs.append(same)
    return np.concatenate(pairs)


def _consensus(maps: Floats, points: Complexes, targets: Complexes, width: float) -> tuple[Floats, Bools]:
    """The homography that most pairs agree on, and which do. As in RANSAC, but one pair makes a seed."""
    seeds = slice(_MOST_SEEDS)
    misses = np.abs(project(maps[seeds, None, None], points) - targets).max(axis=2)
    near = misses < _SLACK * width + _DRIFT * np.abs(targets[seeds, None, 0] - targets[:, 0])
    seed = near.sum(axis=1).argmax()
    homography, agree = maps[seed], near[seed]
    for refit in reversed(range(_REFITS)):
        if agree.sum() < 2:
            return maps[seed], np.arange(len(maps)) == seed
        homography = fit_homography(points[agree].ravel(), targets[agree].ravel())
        misses = np.abs(project(homography, points) - targets).max(axis=1)
        # A stray pair spoils the first fits, so these keep the better half at least.
        agree = misses <= max(_IN_PLACE * width, np.median(misses[agree]) * bool(refit))
    return homography, agree


def _laid_over(
    traces: Traces, photo: int, other: int, homography: Floats, width: float
) -> Pausing[tuple[Ints, int]]:
    """The (pairs, 2) of traces that coincide, and how many whole pieces land on a different one."""
    ours, theirs = (np.flatnonzero(traces.photos == each) for each in (photo, other))
    moved, fixed = project(homography, traces.outlines[ours]) / width, traces.outlines[theirs] / width
    centres, same, missed = fixed.mean(axis=1), [], 0
    for trace, outline in zip(ours.tolist(), moved, strict=True):
        shifts = centres - outline.mean()
        nearest = np.abs(shifts).argmin()
        whole, shift = np.array([trace, theirs[nearest]]) < traces.whole, shifts[nearest]
        if abs(shift) > _NEAR or not whole.any():
            continue
        share = _share_on(outline, fixed[nearest])
        if whole.all() and abs(shift) < _SAME_PLACE:  # a lens bends what a homography keeps straight
            share = max(share, _share_on(outline + shift, fixed[nearest]))
        if share > (_MOSTLY if whole.all() else _PARTLY):
            same.append((trace, theirs[nearest]))
        else:
            missed += int(whole.all())
        yield
    return np.array(same, np.intp).reshape(-1, 2), missed


def _share_on(first: Complexes, second: Complexes) -> float:
    """How much of the smaller outline runs along the larger."""
    smaller, larger = sorted((first, second), key=lambda outline: abs(areas(outline)))
    return float(np.mean(np.abs(smaller[_PROBES, None] - larger).min(axis=1) < _ON_OUTLINE))
