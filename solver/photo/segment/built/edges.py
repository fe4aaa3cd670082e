"""`refine` for borders of any length: they are cut into overlapping stretches, each as long as a piece's."""

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Complexes, Floats, expand_ranges
from solver.geometry import Box, as_points, bends, unit
from solver.photo.segment.background import Background
from solver.photo.segment.built.borders import FRAME
from solver.photo.segment.built.survey import Survey
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.patches import Patches
from solver.photo.segment.raster import dilate, erode, resample_all, resize
from solver.photo.segment.refine import ARCS, SWEEPS, Refiner, polish, twicing
from solver.work import Pausing

_ROUND = 5.5  # sides round a piece
_OVERLAP = 16  # points at each end of a stretch, where its path is not to be trusted
_CLEAR, _ELSEWHERE = 0.125, 8  # sides from a part that its shadow reaches; cells from the table
_WORTH = 0.5, -0.15  # of a pixel inside the rough borders, and outside
_LONGEST_LOOP, _SHARP = 40, 1.0  # points; radians at one of them, as in every such loop


def true_borders(survey: Survey, image: Image.Image, shrink: int) -> Pausing[list[list[Floats]]]:
    """Each part's outline and holes on its top face, in a copy of the photo `shrink` times smaller."""
    yield
    cells, table = survey.background.cells, survey.background.bare
    bare = resize(erode(~survey.mask, round(_CLEAR * survey.side))[::2, ::2], table.shape[::-1]) > 0.9
    bare &= table | ~dilate(table, _ELSEWHERE)  # loose pieces are not table, but another backing is
    background = Background(cells, bare, relit=True) if bare.any() else survey.background
    worth = np.where(survey.mask, np.float32(_WORTH[0]), np.float32(_WORTH[1]))
    seen = Segmentation(survey.source, background, survey.features, [], survey.side**2, worth, [])
    rough = [line * survey.source.step / shrink for part in survey.parts for line in part.lines]
    lines = iter((yield from _refined(seen, image, shrink, rough)))
    return [[next(lines) for _ in part.lines] for part in survey.parts]


def _refined(
    seen: Segmentation, image: Image.Image, shrink: int, lines: list[Complexes]
) -> Pausing[list[Floats]]:
    side, refiner = seen.side / shrink, Refiner(seen, image, shrink, [])
    inside = Box(0j, complex(*image.size)).grown(-FRAME * seen.source.step / shrink)
    for sweep in [each for each in SWEEPS for _ in range(1 + bool(each.repeats))]:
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
            yield
            lines.append(_without_loops(path))
    polished = []
    for line in lines:
        yield
        polished.append(as_points(polish([line])[:, 0]).astype(float))
    return polished


def _without_loops(path: Complexes) -> Complexes:
    """Small loops form where a corner has moved inward. Two steps cross if each straddles the other."""
    steps, spans = np.roll(path, -1) - path, np.arange(2, min(_LONGEST_LOOP, len(path) // 4))
    sharp = np.flatnonzero(np.abs(bends(path, 1)) > _SHARP)
    firsts = np.unique((sharp[:, None] + 1 - spans) % len(path))[:, None]
    lasts = (firsts + spans) % len(path)
    apart, ours, theirs = path[lasts] - path[firsts], steps[firsts], steps[lasts]
    crosses = (ours.conj() * apart).imag * (ours.conj() * (apart + theirs)).imag < 0
    crosses &= (theirs.conj() * apart).imag * (theirs.conj() * (apart - ours)).imag < 0
    rows, columns = np.nonzero(crosses)
    return np.delete(path, expand_ranges(firsts[rows, 0] + 1, spans[columns])[1] % len(path))
