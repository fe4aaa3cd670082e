"""Finding the loose pieces in a photo, with no settings.

`search` tries each `background` in turn. On a reduced copy, two `passes` measure `features`, trace
`candidates`, part those that are `touching`, and `select` among them. Last, `refine` moves each outline onto
the edge of its piece's top face. A `verdict` says whether they are pieces at all, and `faults` what is wrong
with the photo. The tuned numbers are in `parameters`. `built` finds what is joined already.
"""

import io
from dataclasses import replace
from itertools import count
from math import exp

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Floats
from solver.geometry import area, as_complex, centroid, resample, smooth
from solver.photo.model import Built, Found, Piece
from solver.photo.segment.built import search_with_built
from solver.photo.segment.built.edges import true_borders
from solver.photo.segment.built.survey import Survey
from solver.photo.segment.faults import faults_of, faults_without_pieces
from solver.photo.segment.joined import halve
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import bounds, reduce
from solver.photo.segment.refine import Refiner
from solver.photo.segment.search import quick_look, search, search_at
from solver.work import Pausing, Progress, T, Work, blocking, relay

_SEARCH_SHARE = 0.65  # of the time; the rest goes to refining
_SEARCH_PAUSES, _PIECE_PAUSES = 80, 4  # about half of those in a search, and in refining a piece


def extracting_pieces(image: Image.Image, photo: int = 0, place: Floats | None = None) -> Work[Found]:
    """The pieces and built parts in an upright RGB photo; none in an ordinary picture.

    Given the outline `place`, just the pieces within it.
    """
    results, survey = yield from _estimated(_searched(image, place), 0, _SEARCH_SHARE, _SEARCH_PAUSES)
    pauses = _PIECE_PAUSES * sum(len(seen.pieces) for seen in results) + _SEARCH_PAUSES * (
        bool(survey) or not results
    )
    return (yield from _estimated(_found(image, photo, results, survey), _SEARCH_SHARE, 1, pauses))


def extracting_piece_at(image: Image.Image, photo: int, point: tuple[float, float]) -> Work[Piece | None]:
    """The piece that a player points at, taking their word that it is one, if any whole outline shows."""
    if seen := (yield from _estimated(search_at(image, complex(*point)), 0, _SEARCH_SHARE, _SEARCH_PAUSES)):
        pauses = _PIECE_PAUSES * len(seen.pieces)
        return (yield from _estimated(_lift([seen], photo), _SEARCH_SHARE, 1, pauses)).pieces[0]
    return None


def splitting_piece(piece: Piece, stroke: Floats) -> Work[list[Piece]]:
    """The two pieces that were found as one, parted near a stroke of (points, 2); none if it misses."""
    picture = piece.picture
    outline, line = ((points - piece.origin) * piece.scale for points in (piece.outline, stroke))
    work = halve(picture, outline, as_complex(resample(line, p.STROKE_POINTS, closed=False)))
    halves = yield from _estimated(work, 0, 1, _PIECE_PAUSES)
    if not halves or min(map(area, halves.outlines)) < p.SMALLEST_PART * area(outline):
        return []
    parts = [resample(smooth(part, p.POLISH_BLUR), len(outline)) for part in halves.outlines]
    return [replace(piece, outline=part / piece.scale + piece.origin) for part in parts]


def detecting_pieces(image: Image.Image) -> Work[bool]:
    """A quick guess at whether a picture shows three or more loose pieces."""
    return _estimated(quick_look(image), 0, 1, _SEARCH_PAUSES / 2)


extract_pieces = blocking(extracting_pieces)
extract_piece_at = blocking(extracting_piece_at)
split_piece = blocking(splitting_piece)
detect_pieces = blocking(detecting_pieces)
find_pieces, piece_at, looks_like_pieces = extracting_pieces, extracting_piece_at, detecting_pieces


def _estimated(stage: Pausing[T], start: float, end: float, pauses: float) -> Work[T]:
    """Run a stage of unknown length, nearing the fraction `end` with each pause."""
    fractions = (end - (end - start) * exp(-done / pauses) for done in count())
    return relay(stage, lambda _: Progress(next(fractions), "Finding pieces"))


def _searched(image: Image.Image, place: Floats | None) -> Pausing[tuple[list[Segmentation], Survey | None]]:
    return (
        (yield from search_with_built(image)) if place is None else ((yield from search(image, place)), None)
    )


def _found(
    image: Image.Image, photo: int, results: list[Segmentation], survey: Survey | None
) -> Pausing[Found]:
    built = (yield from _lift_built(survey, photo)) if survey else []
    if not results:
        return Found([], [], [] if built else (yield from faults_without_pieces(image)), built)
    faults = yield from faults_of(results)
    return replace((yield from _lift(results, photo)), faults=faults, built=built)


def _lift_built(survey: Survey, photo: int) -> Pausing[list[Built]]:
    side = survey.side * survey.source.step
    shrink = int(side // p.LONGEST_SIDE) + 1
    image, built = (yield from reduce(survey.source.image, shrink)), []
    for outline, *holes in (yield from true_borders(survey, image, shrink)):
        yield
        box = bounds(outline, image.size, 2 + side / shrink / p.CROP_MARGIN)
        crop, origin = _packed(image.crop(box)), (box[0] * shrink, box[1] * shrink)
        built.append(
            Built(photo, outline * shrink, crop, origin, 1 / shrink, holes=tuple(h * shrink for h in holes))
        )
    return sorted(built, key=lambda part: -area(part.outline))


def _lift(results: list[Segmentation], photo: int) -> Pausing[Found]:
    """Refine the rough outlines of the whole pieces, and give each a picture of its own."""
    pieces, cut_off = [], []
    for seen in results:
        step, (x, y) = seen.source.step, seen.source.origin
        whole = [region.outline * step for region in seen.pieces if not region.is_cut(seen.usual)]
        cut = [region.outline * step for region in seen.pieces if region.is_cut(seen.usual)]
        cut_off += [np.add(outline, (x, y)) for outline in cut]
        shrink = int(seen.side // p.LONGEST_SIDE) + 1
        image = yield from reduce(seen.source.image, shrink)
        yield
        refiner = Refiner(seen, image, shrink, [outline / shrink for outline in whole + cut])
        for outline in (yield from refiner.refine(len(whole)))[: seen.wanted]:
            yield
            box = bounds(outline, image.size, 2 + seen.side / shrink / p.CROP_MARGIN)
            origin = x + box[0] * shrink, y + box[1] * shrink
            pieces.append(
                Piece(photo, outline * shrink + (x, y), _packed(image.crop(box)), origin, 1 / shrink)
            )
    return Found(_in_reading_order(pieces, results[0].side), cut_off)


def _packed(crop: Image.Image) -> bytes:
    """A JPEG of the pixels alone. Only a large piece can spare half of its colour's detail."""
    data, halved = io.BytesIO(), min(crop.size) > p.FULL_COLOUR_CROP
    crop.save(data, "JPEG", quality=p.CROP_QUALITY, subsampling=2 * halved, comment=b"")
    return data.getvalue()


def _in_reading_order(pieces: list[Piece], side: float) -> list[Piece]:
    """Row by row, a row being the pieces that are about level with the highest one left."""
    x, y = np.reshape([centroid(piece.outline) for piece in pieces], (-1, 2)).T
    rows = np.zeros(len(pieces))
    top = -np.inf
    for index in np.argsort(y):
        top = rows[index] = y[index] if y[index] > top + side else top
    return [pieces[index] for index in np.lexsort((x, rows))]
