"""Where to look for pieces: on which surface, in which part of the photo, and at what size."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from solver.arrays import Bools
from solver.photo.segment.choice import merits
from solver.photo.segment.likeness import TINY, is_piece, shows_pieces, shows_specks
from solver.photo.segment.raster import bounds, dilate, paint, reduce
from solver.photo.segment.shapes import Shape
from solver.photo.segment.surface import Surface, Surfaces
from solver.photo.segment.survey import Survey, glance, study
from solver.photo.trace import area, contains, trace
from solver.work import Progress, Work, portion

_SHORTEST = 24  # pixels across a reduced photo
_QUICK_PIXELS = 2.5e5
_GLANCE_PIXELS = 4e5
_STUDY_PIXELS = 1.8e6
_STUDY_SIDE = 64  # pixels along a piece at which rough outlines are best
_SURFACES = 3
_MOST_STRAYS = 24  # places beside the main surface that get a look of their own


@dataclass(frozen=True, eq=False)
class Sighting:
    """Pieces on one surface, surveyed in a copy of `image` that is `step` times smaller."""

    image: Image.Image  # the photo, or a part of it
    surface: Surface
    step: int
    survey: Survey
    origin: tuple[int, int] = (0, 0)  # of that part
    only: int | None = None  # if given, the pieces after so many are there just to learn from

    @property
    def side(self) -> float:
        """The root of a usual piece's area, in photo pixels."""
        return float(self.survey.usual**0.5 * self.step)


def search(image: Image.Image) -> Work[list[Sighting]]:
    """The pieces on the surface that has most, and then any that lie beside it, as on the table by a mat."""
    step = _step(image, _GLANCE_PIXELS)
    small = yield from portion(reduce(image, step), 0, 0.05)
    if min(small.size) < _SHORTEST:
        return []
    surfaces = Surfaces(small)
    tried: list[Surface] = []
    for attempt in range(_SURFACES + 1):
        surface = (
            (yield from portion(surfaces.next(), 0.05, 0.15)) if attempt < _SURFACES else surfaces.patterned()
        )
        if surface is None:
            continue
        first = Sighting(image, surface, step, (yield from portion(glance(small, surface), 0.15, 0.4)))
        if first.survey.pieces and (first.survey.usual > TINY**2 or shows_specks(first.survey)):
            main = yield from portion(_look_closer(first, small), 0.4, 0.95)
            yield Progress(0.95)
            if shows_pieces(main.survey):
                taken = dilate(main.surface.bare | _on_cells(main, main.survey.pieces), 1)
                surfaces.rule_out(taken)
                if other := (yield from portion(surfaces.next(), 0.95, 0.95)):
                    tried.append(other)
                sightings = [main]
                for other in tried:
                    sightings += yield from portion(_strays(main, small, other, taken), 0.95, 1)
                return sightings
        tried.append(surface)
    return []


def first_sight(image: Image.Image, zoomed: bool = False) -> Work[bool]:
    """Whether a quick look shows several pieces."""
    step = _step(image, _QUICK_PIXELS)
    small = yield from portion(reduce(image, step), 0, 0.2)
    if min(small.size) < _SHORTEST:
        return False
    surfaces = Surfaces(small)
    for _ in range(2):
        surface = yield from portion(surfaces.next(), 0.2, 0.5)
        if surface is None or surface.bare.mean() < 0.12:
            continue
        survey = yield from portion(glance(small, surface, levels=3), 0.5, 1)
        if step > 1 and not zoomed and shows_specks(survey):
            centres = np.array([shape.centre for shape in survey.pieces])
            crowded = centres[np.median(np.abs(centres - centres[:, None]).sum(axis=2), axis=0).argmin()]
            part = image.crop(bounds(crowded[None] * step, image.size, 6 * survey.usual**0.5 * step))
            return (yield from portion(first_sight(part, zoomed=True), 1, 1))
        if len(survey.pieces) > 2 and shows_pieces(survey):
            return True
    return False


def point_out(image: Image.Image, point: tuple[float, float]) -> Work[Sighting | None]:
    """The likeliest shape round a point, however unlike a piece."""
    step = _step(image, _GLANCE_PIXELS)
    small = yield from portion(reduce(image, step), 0, 0.1)
    if min(small.size) < _SHORTEST or not (0 <= point[0] < image.width and 0 <= point[1] < image.height):
        return None
    reaches = [max(image.size) / 4, max(image.size)]
    if surface := (yield from portion(Surfaces(small).next(), 0.1, 0.2)):
        survey = yield from portion(glance(small, surface), 0.2, 0.5)
        if shows_pieces(survey) or shows_specks(survey):
            reaches = [sides * survey.usual**0.5 * step for sides in (3, 1.7)]
    for reach in reaches:
        if sighting := (yield from portion(_look_round(image, point, reach), 0.5, 1)):
            return sighting
    return None


def _step(image: Image.Image, pixels: float) -> int:
    return max(1, round(float(image.width * image.height / pixels) ** 0.5))


def _look_closer(first: Sighting, small: Image.Image) -> Work[Sighting]:
    """Survey again if the pieces were small or had tinted the surface's colour, and then study them."""
    survey, step = first.survey, first.step
    suspects = [s for s in survey.candidates if s.flaws < 1 and 0.3 < s.area / survey.usual < 2]
    surface = first.surface.without(_on_cells(first, suspects))
    finer = max(round(first.side / _STUDY_SIDE), _step(first.image, _STUDY_PIXELS))
    if first.side / step < 0.7 * _STUDY_SIDE and finer < step:
        step = finer
        small = yield from portion(reduce(first.image, step), 0, 0.1)
    if step != first.step or np.abs(surface.colour - first.surface.colour).max() > 12:
        survey = yield from portion(glance(small, surface), 0.1, 0.6)
    if survey.pieces:
        survey = yield from portion(study(survey), 0.6, 1)
    return Sighting(first.image, surface, step, survey)


def _look_round(image: Image.Image, point: tuple[float, float], reach: float) -> Work[Sighting | None]:
    """The best shape that holds a point, judged by the surface within reach of it."""
    box = bounds(np.array([point]), image.size, reach)
    part = image.crop(box)
    step = _step(part, _QUICK_PIXELS)
    small = yield from portion(reduce(part, step), 0, 0.1)
    if min(small.size) < _SHORTEST:
        return None
    spot = (point[0] - box[0]) / step, (point[1] - box[1]) / step
    surfaces = Surfaces(small)
    for _ in range(2):
        if not (surface := (yield from portion(surfaces.next(), 0.1, 0.3))):
            break
        survey = yield from portion(glance(small, surface), 0.3, 0.7)
        if survey.pieces:
            survey = yield from portion(study(survey), 0.7, 1)
        least = (reach / step / 9) ** 2
        held = [s for s in survey.candidates if s.area > least and not s.framed and contains(s.outline, spot)]
        if held:
            usual = max(survey.usual, min(shape.area for shape in held))
            known = [shape for shape in held if shape in survey.pieces]
            best = known[0] if known else held[merits(held, usual, survey.worth.clip(0, 0.25) * 4).argmax()]
            others = [
                s
                for s in survey.pieces
                if not s.framed and not contains(best.outline, s.centre) and s not in held
            ]
            return Sighting(
                part, surface, step, replace(survey, usual=best.area, pieces=[best, *others]), box[:2], 1
            )
    return None


def _strays(main: Sighting, small: Image.Image, surface: Surface, taken: Bools) -> Work[list[Sighting]]:
    """The pieces on another surface, if any shows as a hole in it. Their cells are added to `taken`."""
    cell = main.image.width / taken.shape[1]
    holes = [
        line.mean(axis=0)
        for line in trace(surface.bare, 8)
        if 0.6 < -area(line) * (cell / main.side) ** 2 < 3
    ]

    def claim(sighting: Sighting, shape: Shape) -> bool:
        inside = paint([(shape.outline * sighting.step + sighting.origin) / cell], taken.shape[::-1])
        new = np.count_nonzero(inside & taken) < 0.3 * np.count_nonzero(inside)
        if not (new and is_piece(shape, (main.side / sighting.step) ** 2)):
            return False
        taken[inside] = True
        return True

    found = []
    for x, y in [hole for hole in holes if not taken[int(hole[1]), int(hole[0])]][:_MOST_STRAYS]:
        yield Progress(0)
        sighting = yield from _look_round(main.image, (x * cell, y * cell), 1.7 * main.side)
        if sighting and claim(sighting, sighting.survey.pieces[0]):
            found.append(sighting)
    # Pieces that touch each other or the surface's edge leave no hole of their own.
    if found and (survey := (yield from glance(small, surface))).pieces:
        rest = yield from _look_closer(
            Sighting(main.image, surface, _step(main.image, _GLANCE_PIXELS), survey), small
        )
        missed = [shape for shape in rest.survey.pieces if not shape.framed and claim(rest, shape)]
        found.append(replace(rest, survey=replace(rest.survey, pieces=missed)))
    return found


def _on_cells(sighting: Sighting, shapes: list[Shape]) -> Bools:
    """The surface's cells that shapes cover."""
    grid = sighting.surface.bare.shape[::-1]
    scale = np.array(grid) * sighting.step / sighting.image.size
    return paint([shape.outline * scale for shape in shapes], grid)
