"""On which background, and at what size, to look for built parts."""

from collections.abc import Iterable
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools
from solver.geometry import as_points
from solver.photo.segment.background import Background, Backgrounds
from solver.photo.segment.built.backing import backing, on_cells, rim_of
from solver.photo.segment.built.borders import find_borders
from solver.photo.segment.built.ground import Ground, colour_masks
from solver.photo.segment.built.holes import find_holes
from solver.photo.segment.built.knobs import SPREAD
from solver.photo.segment.built.parts import Part, detached, find_parts
from solver.photo.segment.candidates import cover
from solver.photo.segment.features import Features, measure_features
from solver.photo.segment.passes import Reduction, Segmentation
from solver.photo.segment.raster import dilate, erode, opening, paint, reduce, resize
from solver.photo.segment.search import reduced
from solver.work import Pausing

_SIDE = 56  # pixels along a piece, at which its knobs are plain and its texture is not
_MOST_PIXELS = 2.5e6
_LEAST_SIDE = 22  # pixels; smaller knobs are only bumps
_NEIGHBOUR = 3  # sides along a border to the next knob
_LEAST_VOTE, _CLEAR_VOTE = 0.9, 3.5
_CONVINCING, _SAME, _HOLE_VOTE = 5, 0.8, 3
_ON_TABLE = 0.25
_SAMPLED, _PALE, _FAINT, _EVEN, _PAIR = 30, 0.05, 0.45, 0.9, 2.6


class Survey(NamedTuple):
    """What was found on one background."""

    source: Reduction
    side: float  # in the pixels of its small copy
    background: Background
    features: Features
    mask: Bools  # what lies on the table
    parts: list[Part]


def vote(masks: Iterable[Bools]) -> Pausing[tuple[float, float]]:
    """The most that knobs in a row agree on a piece's side in any of the masks, and that side in pixels."""
    best = 0.0, 0.0
    for mask in masks:
        yield
        mask = opening(~opening(~mask, 1), 1)
        borders = yield from find_borders(mask, _LEAST_SIDE, max(min(mask.shape), _LEAST_SIDE + 1))
        knobs = borders.knobs.take(~borders.framed[borders.knobs.place])
        knobs = knobs.take(np.argsort(knobs.place))
        loops, sizes, weights = borders.loops[knobs.place], np.log(knobs.side), np.zeros(len(knobs.fit))
        for skip in (1, 2):
            first, second = np.s_[:-skip], np.s_[skip:]
            agree = (loops[first] == loops[second]) & (abs(sizes[first] - sizes[second]) < np.log(SPREAD))
            agree &= knobs.place[second] - knobs.place[first] < _NEIGHBOUR * knobs.side[first]
            agree &= ((knobs.outward[first] / knobs.outward[second]) ** 4).real > 0.5
            for ours, theirs in ((first, second), (second, first)):
                weights[ours] = np.maximum(
                    weights[ours], agree * np.sqrt(knobs.fit[ours] * knobs.fit[theirs])
                )
        if weights.any():
            trials = np.unique(sizes)
            near = (np.abs(trials[:, None] - sizes) < 0.3) * weights
            mode = near[(near.sum(axis=1) * np.exp(trials / 2)).argmax()]
            best = max(best, (float(mode.sum()), float(np.exp(np.average(sizes, weights=mode)))))
    return best


def _chinks(image: Image.Image, background: Background, palest: float) -> Pausing[Bools]:
    """The pixels that are far more like the table than print of this contrast."""
    squares = np.zeros(image.size[::-1], np.float32)
    for band, table in zip(image.split(), background.colour, strict=True):
        yield
        squares += np.square(np.asarray(band) - resize(table, band.size))
    return np.asarray(squares < (_FAINT * palest) ** 2)


def survey_beside(seen: Segmentation, free: Bools) -> Pausing[Survey | None]:
    """The parts on the same background as some loose pieces, and of their size."""
    ground = Ground(seen.source.small, seen.usual**0.5, free)
    borders = yield from ground.cleaned(next(colour_masks(seen.features)))
    if borders.knobs.fit.sum() < _LEAST_VOTE or not (
        yield from find_parts(ground, borders, np.zeros_like(borders.mask))
    ):
        return None
    borders = yield from ground.improved(borders, seen.features)
    some = cover(seen.pieces[:: len(seen.pieces) // _SAMPLED + 1], seen.features)
    palest = np.quantile(np.append(seen.features.contrast[erode(some, ground.pixels(0.12))], 0), _PALE)
    chinks = yield from _chinks(ground.image, seen.background, palest)
    borders = yield from detached(ground, borders, chinks)
    parts = yield from find_parts(ground, borders, chinks)
    if all(part.pieces < _PAIR for part in parts):
        return None
    return Survey(seen.source, ground.side, seen.background, seen.features, borders.mask, parts)


def survey_anew(
    image: Image.Image, side: float = 0, known: Background | None = None
) -> Pausing[Survey | None]:
    """The parts on any background but a `known` one. Unless it is given, their knobs tell a piece's side."""
    if not (coarse := (yield from reduced(image, p.COARSE_PIXELS))):
        return None
    backgrounds = Backgrounds(coarse.small)
    first = known or (yield from backgrounds.next())
    if not first:
        return None
    backgrounds.rule_out(dilate(first.bare, 1))
    distinct = [first]
    for other in ((yield from backing(first.cells, rim_of(first.cells))), (yield from backgrounds.next())):
        if other and all(_differ(other.bare, each.bare) for each in distinct):
            distinct.append(other)
    distinct = distinct[bool(known) :]
    fine = (yield from reduced(image, p.FINE_PIXELS)) or coarse
    holes = yield from find_holes(fine.small)
    lines = [hole.line * fine.step for hole in holes]
    if holes:
        seed = on_cells(
            paint([as_points(line / coarse.step) for line in lines[:1]], coarse.small.size), first.cells
        )
        seeded = yield from backing(first.cells, erode(seed, 1) if erode(seed, 1).any() else seed)
        distinct += [seeded] if seeded and all(_differ(seeded.bare, each.bare) for each in distinct) else []
    if not side:
        weight, side = yield from _side([coarse, fine][: 1 + (fine.step < coarse.step)], distinct)
        hole_side = float(np.median([hole.side for hole in holes] or 0)) * fine.step
        if holes and (_HOLE_VOTE * holes[0].fit > weight or side / SPREAD < hole_side < side * SPREAD):
            side = hole_side
    if not side:
        return None
    step = max(round(side / _SIDE), int((image.width * image.height / _MOST_PIXELS) ** 0.5 + 0.7), 1)
    source = Reduction(image, (yield from reduce(image, step)), step)
    ground, best, most = Ground(source.small, side / step), None, 0.0
    for background in distinct:
        features = yield from measure_features(source.small, background)
        borders = yield from ground.improved(
            (yield from ground.cleaned(next(colour_masks(features)))), features
        )
        borders = yield from ground.pierced(borders, [line / step for line in lines])
        sample = features.contrast[::3, ::3][erode(borders.mask & (features.strength > p.PRINT), 2)[::3, ::3]]
        pale, bold = np.quantile(np.append(sample, 0), [0.3, 0.7])
        chinks = yield from _chinks(source.small, background, pale * (pale > _EVEN * bold))
        borders = yield from detached(ground, borders, chinks)
        parts = yield from find_parts(ground, borders, chinks)
        if known:
            cell = step * known.bare.shape[1] / image.width
            inside = [paint([as_points(part.lines[0] * cell)], known.bare.shape[::-1]) for part in parts]
            parts = [
                part
                for part, cells in zip(parts, inside, strict=True)
                if known.bare[cells].mean() < _ON_TABLE and part.pieces > _PAIR
            ]
        worth = sum(part.worth for part in parts)
        if worth > most:
            best, most = Survey(source, ground.side, background, features, borders.mask, parts), worth
        if most > _CONVINCING:
            break
    return best


def _differ(ours: Bools, theirs: Bools) -> bool:
    return bool(np.count_nonzero(ours & theirs) < _SAME * np.count_nonzero(ours | theirs))


def _side(sources: list[Reduction], backgrounds: list[Background]) -> Pausing[tuple[float, float]]:
    """The strongest vote on any background, its side in the photo's pixels; 0 if no knobs show."""
    best = _LEAST_VOTE, 0.0
    for source, background in product(sources, backgrounds):
        features = yield from measure_features(source.small, background)
        weight, side = yield from vote(islice(colour_masks(features), 2))
        best = max(best, (weight, side * source.step))
        if weight > _CLEAR_VOTE:
            break
    return best
