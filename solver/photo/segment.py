"""Finding the loose pieces in a photo, with no settings.

The surface is modelled first, then pieces are outlined roughly on a reduced copy, and last each outline is
moved onto the edge of its piece's top face. The steps are in `solver.photo.finding`.
"""

import numpy as np
from PIL import Image

from solver.arrays import Floats
from solver.photo.finding.raster import bounds, reduce
from solver.photo.finding.refine import refine
from solver.photo.finding.ribbons import Unroller
from solver.photo.finding.search import Sighting, first_sight, point_out, search
from solver.photo.model import Found, Piece
from solver.photo.trace import centroid
from solver.work import Progress, T, Work, portion

_LONGEST_SIDE = 260  # pixels along a piece beyond which detail only costs memory
_GRAZE = 0.35  # the share of a piece's side that may lie on the frame


def find_pieces(image: Image.Image, photo: int = 0) -> Work[Found]:
    """The pieces in an upright RGB photo; none if it is an ordinary picture."""
    return (yield from _labelled(_find(image, photo)))


def piece_at(image: Image.Image, photo: int, point: tuple[float, float]) -> Work[Piece | None]:
    """The piece that a player points at, taking their word that one is there, if any outline shows."""
    sighting = yield from _labelled(portion(point_out(image, point), 0, 0.8))
    if sighting is None:
        return None
    return (yield from _labelled(portion(_lift(image, photo, sighting, sighting.outlines()), 0.8, 1)))[0]


def looks_like_pieces(image: Image.Image) -> Work[bool]:
    """A quick guess at whether a picture shows loose pieces."""
    return (yield from _labelled(first_sight(image)))


def _find(image: Image.Image, photo: int) -> Work[Found]:
    sightings = yield from portion(search(image), 0, 0.55)
    pieces: list[Piece] = []
    cut_off: list[Floats] = []
    for number, sighting in enumerate(sightings):
        whole: list[Floats] = []
        for shape, outline in zip(sighting.shapes, sighting.outlines(), strict=True):
            (whole if shape.framed * sighting.step < _GRAZE * sighting.side else cut_off).append(outline)
        start = 1 if number else 0.55
        pieces += yield from portion(_lift(image, photo, sighting, whole), start, 1)
    return Found(_in_reading_order(pieces, sightings[0].side) if pieces else [], cut_off)


def _lift(image: Image.Image, photo: int, sighting: Sighting, outlines: list[Floats]) -> Work[list[Piece]]:
    """Refine rough outlines, and give each a picture of its own."""
    shrink = int(sighting.side // _LONGEST_SIDE) + 1
    side = sighting.side / shrink
    source = yield from portion(reduce(image, shrink), 0, 0.1)
    rough = [outline / shrink for outline in outlines]
    unroller = Unroller(source, sighting.surface, rough, side, sighting.worth, shrink / sighting.step)
    pieces = []
    for outline in (yield from portion(refine(unroller, len(rough)), 0.1, 1)):
        yield Progress(1)
        box = bounds(outline, source.size, 2 + side / 25)
        pieces.append(
            Piece(photo, outline * shrink, source.crop(box), (box[0] * shrink, box[1] * shrink), 1 / shrink)
        )
    return pieces


def _in_reading_order(pieces: list[Piece], side: float) -> list[Piece]:
    """Row by row, a row being the pieces that are about level with the highest one left."""
    x, y = np.array([centroid(piece.outline) for piece in pieces]).T
    rows = np.zeros(len(pieces))
    top = -np.inf
    for index in np.argsort(y):
        top = rows[index] = y[index] if y[index] > top + side else top
    return [pieces[index] for index in np.lexsort((x, rows))]


def _labelled(work: Work[T]) -> Work[T]:
    """Name the job for the player, and keep its progress from stepping back."""
    done = 0.0
    while True:
        try:
            done = max(done, next(work).fraction)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield Progress(done, "Finding pieces")
