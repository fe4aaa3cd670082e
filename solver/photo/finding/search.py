"""Where to look for pieces: on which surface, and at what size."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats
from solver.photo.finding.likeness import likeness
from solver.photo.finding.raster import dilate, label, paint, reduce
from solver.photo.finding.shapes import Shape
from solver.photo.finding.surface import Surface, Surfaces
from solver.photo.finding.survey import Survey, glance, study
from solver.photo.trace import contains
from solver.work import Progress, Work, portion

_SHORTEST = 32  # pixels along a photo
_GLANCE_PIXELS = 4e5
_STUDY_PIXELS = 2.5e6
_STUDY_SIDE = 64  # pixels along a piece at which rough outlines are best
_SURFACES = 3
DEBUG = {}


@dataclass(frozen=True, eq=False)
class Sighting:
    """Pieces on one surface, seen in a copy of the photo that is `step` times smaller."""

    surface: Surface
    step: int
    side: float  # the root of a usual piece's area, in photo pixels
    shapes: list[Shape]
    worth: Floats

    def outlines(self) -> list[Floats]:
        """Rough outlines in photo points."""
        return [shape.outline * self.step for shape in self.shapes]


def search(image: Image.Image) -> Work[list[Sighting]]:
    """The pieces on each surface that has any."""
    if min(image.size) < _SHORTEST:
        return []
    step = _step(image, _GLANCE_PIXELS)
    small = yield from portion(reduce(image, step), 0, 0.1)
    found: list[Sighting] = []
    surfaces = Surfaces(small)
    for _ in range(_SURFACES):
        if (surface := (yield from surfaces.next())) is None:
            break
        sighting, survey = yield from portion(_sight(image, small, step, surface), 0.1, 1)
        DEBUG.update(survey=survey, step=sighting.step, surface=sighting.surface)
        if likeness(survey) > 0:
            return [sighting]
    return found


def first_sight(image: Image.Image) -> Work[bool]:
    yield Progress(0)
    return bool((yield from search(image)))


def point_out(image: Image.Image, point: tuple[float, float]) -> Work[Sighting | None]:
    yield Progress(0)
    return None


def _step(image: Image.Image, pixels: float) -> int:
    return max(1, round(float(image.width * image.height / pixels) ** 0.5))


def _sight(
    image: Image.Image, small: Image.Image, step: int, surface: Surface
) -> Work[tuple[Sighting, Survey]]:
    survey = yield from portion(glance(small, surface), 0, 0.35)
    if survey.pieces:
        side = survey.usual**0.5 * step
        finer = max(round(side / _STUDY_SIDE), _step(image, _STUDY_PIXELS))
        suspects = [s.outline for s in survey.candidates if s.flaws < 1 and 0.3 < s.area / survey.usual < 2]
        cleared = surface.without(_on_cells(suspects, small.size, surface))
        if side / step < 0.7 * _STUDY_SIDE and finer < step:
            step, surface = finer, cleared
            small = yield from portion(reduce(image, step), 0.35, 0.4)
            survey = yield from portion(glance(small, surface), 0.4, 0.7)
        elif np.abs(cleared.colour - surface.colour).max() > 12:
            surface = cleared
            survey = yield from portion(glance(small, surface), 0.35, 0.7)
    if survey.pieces:
        survey = yield from portion(study(survey), 0.7, 1)
    return Sighting(surface, step, survey.usual**0.5 * step, survey.pieces, survey.worth), survey


def _on_cells(outlines: list[Floats], size: tuple[int, int], surface: Surface) -> Bools:
    """The surface's cells that outlines cover, in an image of some size."""
    grid = surface.bare.shape[::-1]
    return paint([outline * grid / size for outline in outlines], grid)
