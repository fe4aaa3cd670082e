"""`refine` for borders of any length: they are cut into overlapping stretches, each as long as a piece's."""

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Complexes, Floats
from solver.geometry import Box, as_points, unit
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.patches import Patches
from solver.photo.segment.raster import resample_all
from solver.photo.segment.refine import ARCS, SWEEPS, Refiner, polish, twicing
from solver.work import Pausing

_ROUND = 5.5  # sides round a piece
_OVERLAP = 16  # points at each end of a stretch, where its path is not to be trusted
_LONGEST_LOOP = 40  # points


def refine_borders(
    seen: Segmentation, image: Image.Image, shrink: int, lines: list[Complexes]
) -> Pausing[list[Floats]]:
    """The top face's edge near rough borders. All are in the pixels of `image`, as for a `Refiner`."""
    side, refiner = seen.side / shrink, Refiner(seen, image, shrink, [])
    inside = Box(0j, complex(*image.size)).grown(-1.5 * seen.source.step / shrink)
    for sweep in (SWEEPS[0], SWEEPS[1], *SWEEPS[1:]):
        points = min(sweep.points, int(6 * side)) // ARCS * ARCS
        bases, outward, stretches, start = [], [], [], 0
        for line in lines:
            yield
            count = round(np.abs(line - np.roll(line, 1)).sum() / (_ROUND * side) * points)
            rounded, base = (each[:, 0] for each in twicing(resample_all([line], count), p.BASE_BLUR))
            bases.append(base)
            outward.append(-1j * unit(np.roll(rounded, -1) - np.roll(rounded, 1)))
            places = np.arange(0, count, points - 2 * _OVERLAP) + np.arange(points)[:, None] - _OVERLAP
            stretches.append(start + places % count)
            start += count
        every, ways, places = np.concatenate(bases), np.concatenate(outward), np.hstack(stretches)
        shifts, free = np.zeros(len(every), np.float32), inside.holds(every)
        places = places[:, free[places].any(axis=0)]
        for batch in np.array_split(places, places.shape[1] // p.FRINGE_BATCH + 1, axis=1):
            numbers, patches = list(range(batch.shape[1])), Patches(image, 0)
            found, _ = yield from refiner.look(numbers, every[batch], ways[batch], sweep, patches)
            shifts[batch[_OVERLAP:-_OVERLAP]] = found[_OVERLAP:-_OVERLAP]
        moved = every + shifts * free * sweep.pixels(side) * ways
        moved = moved.real.clip(0, image.width) + 1j * moved.imag.clip(0, image.height)
        lines = []
        for path in np.split(moved, np.cumsum([len(base) for base in bases])[:-1]):
            lines.append((yield from _without_loops(path)))
    return [as_points(polish([line])[:, 0]).astype(float) for line in lines]


def _without_loops(path: Complexes) -> Pausing[Complexes]:
    """Small loops form where a corner has moved inward. Two steps cross if each straddles the other."""
    steps, kept = np.roll(path, -1) - path, np.ones(len(path), bool)
    for span in range(2, min(_LONGEST_LOOP, len(path) // 4)):
        if span % 8 == 0:
            yield
        apart, later = np.roll(path, -span) - path, np.roll(steps, -span)
        crosses = (steps.conj() * apart).imag * (steps.conj() * (apart + later)).imag < 0
        crosses &= (later.conj() * apart).imag * (later.conj() * (apart - steps)).imag < 0
        kept[(np.flatnonzero(crosses)[:, None] + np.arange(1, span + 1)) % len(path)] = False
    return path[kept]
