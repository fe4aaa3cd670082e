"""Finding the loose pieces in a photo, with no settings.

The surface is modelled first, then pieces are outlined roughly on a reduced copy, and last each outline is
moved onto the edge of its piece's top face. The steps are in `solver.photo.segment`.
"""

import numpy as np
from PIL import Image

from solver.arrays import Floats
from solver.photo.model import Found, Piece
from solver.photo.segment.raster import bounds, reduce
from solver.photo.segment.refine import refine
from solver.photo.segment.ribbons import Unroller
from solver.photo.segment.search import Sighting, first_sight, point_out, search
from solver.photo.trace import centroid
from solver.work import Progress, T, Work, portion, relay

_LONGEST_SIDE = 260  # pixels along a piece beyond which detail only costs memory


def find_pieces(image: Image.Image, photo: int = 0) -> Work[Found]:
    """The pieces in an upright RGB photo; none if it is an ordinary picture."""
    return _labelled(_find(image, photo))


def piece_at(image: Image.Image, photo: int, point: tuple[float, float]) -> Work[Piece | None]:
    """The piece that a player points at, taking their word that it is one, if any whole outline shows."""
    return _labelled(_pick(image, photo, point))


def looks_like_pieces(image: Image.Image) -> Work[bool]:
    """A quick guess at whether a picture shows three or more loose pieces."""
    return _labelled(first_sight(image))


def _find(image: Image.Image, photo: int) -> Work[Found]:
    sightings = yield from portion(search(image), 0, 0.65)
    if not sightings:
        return Found([], [])
    found = yield from portion(_lift(sightings[0], photo), 0.65, 1)
    pieces = found.pieces
    for stray in sightings[1:]:
        pieces += (yield from portion(_lift(stray, photo), 1, 1)).pieces
    return Found(_in_reading_order(pieces, sightings[0].side) if pieces else [], found.cut_off)


def _pick(image: Image.Image, photo: int, point: tuple[float, float]) -> Work[Piece | None]:
    sighting = yield from portion(point_out(image, point), 0, 0.8)
    return (yield from portion(_lift(sighting, photo), 0.8, 1)).pieces[0] if sighting else None


def _lift(sighting: Sighting, photo: int) -> Work[Found]:
    """Refine the rough outlines of the whole pieces, and give each a picture of its own."""
    survey, step = sighting.survey, sighting.step
    whole: list[Floats] = []
    cut_off: list[Floats] = []
    for shape in survey.pieces:
        (cut_off if shape.is_cut(survey.usual) else whole).append(shape.outline * step)
    shrink = int(sighting.side // _LONGEST_SIDE) + 1
    side = sighting.side / shrink
    source = yield from portion(reduce(sighting.image, shrink), 0, 0.1)
    rough: list[Floats] = [outline / shrink for outline in whole + cut_off]
    yield Progress(0.1)
    unroller = Unroller(source, sighting.surface, rough, side, survey.worth, shrink / step)
    outlines = yield from portion(refine(unroller, len(whole)), 0.1, 1)
    x, y = sighting.origin
    pieces = []
    for outline in outlines[: sighting.only]:
        yield Progress(1)
        box = bounds(outline, source.size, 2 + side / 25)
        origin = x + box[0] * shrink, y + box[1] * shrink
        pieces.append(Piece(photo, outline * shrink + (x, y), source.crop(box), origin, 1 / shrink))
    return Found(pieces, cut_off)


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

    def label(progress: Progress) -> Progress:
        nonlocal done
        done = max(done, progress.fraction)
        return Progress(done, "Finding pieces")

    return relay(work, label)
