"""Rough outlines of the pieces on one background, in two passes, and whether they are a puzzle."""

from math import log
from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Floats
from solver.photo.segment.background import Background
from solver.photo.segment.candidates import (
    Region,
    blurred_masks,
    cover,
    gather_scraps,
    learn_print,
    learnt_masks,
    measure,
    regions_in,
    threshold_masks,
    within,
)
from solver.photo.segment.features import Features, measure_features
from solver.photo.segment.raster import bounds, erode, label
from solver.photo.segment.select import neatest, select, suppress_overlaps, usual_area
from solver.photo.segment.touching import separate, single_area
from solver.work import Pausing


class Reduction(NamedTuple):
    """A photo or a part of one, and a copy that is `step` times smaller."""

    image: Image.Image
    small: Image.Image
    step: int
    origin: tuple[int, int] = (0, 0)  # of that part


class Segmentation(NamedTuple):
    """Lengths are in the pixels of the small copy."""

    source: Reduction
    background: Background
    features: Features
    candidates: list[Region]
    usual: float  # the area of a piece; 0 if nothing looks like one
    worth: Floats  # (height, width) the gain in taking a pixel into a piece; negative for background
    pieces: list[Region]
    wanted: int | None = None  # if given, the pieces after so many are there just to learn from

    @property
    def side(self) -> float:
        """The root of a usual piece's area, in photo pixels."""
        return float(self.usual**0.5 * self.source.step)


def coarse_pass(source: Reduction, background: Background, quick: bool = False) -> Pausing[Segmentation]:
    """The pieces that thresholds alone find."""
    features = yield from measure_features(source.small, background)
    regions = yield from regions_in(threshold_masks(features, quick), features)
    usual = usual_area(regions)
    sigmas, offset = p.COARSE_WORTH
    worth = np.clip(features.strength / sigmas - offset, 0, 1)
    chosen = yield from select(regions, usual, worth)
    usual = yield from single_area(chosen, usual, worth - offset, features.edge)
    return Segmentation(source, background, features, regions, usual, worth, chosen)


def fine_pass(coarse: Segmentation) -> Pausing[Segmentation]:
    """Improve on a coarse pass, by learning the pieces' colours and parting those that touch."""
    if not coarse.pieces:
        return coarse
    features, usual = coarse.features, coarse.usual
    known = yield from neatest(coarse.pieces, coarse.candidates, usual)
    odds, camouflaged = yield from learn_print(features, known, usual**0.5)
    per_unit, offset, floor = p.FINE_WORTH
    worth = np.clip(odds / per_unit + offset, floor, 1)
    yield
    learnt = yield from regions_in(learnt_masks(features, odds), features)
    regions = coarse.candidates + learnt
    crowds = [region for region in learnt if region.area >= p.CROWD[0] * usual]
    crowds += [region for region in coarse.candidates if within(region.area / usual, p.CROWD)]
    if crowds:
        singles = [r for r in regions if r.flaws < p.SINGLE_FLAWS and r.exposure > p.SINGLE_EXPOSURE]
        singles = [r for r in singles if within(r.area / usual, p.SINGLE_AREA)]
        taken = cover((yield from suppress_overlaps(singles, usual, worth)), features)
        # A rare print colour may have been learnt as shadow; it is no gap between pieces for all that.
        odds[(features.colour > p.PRINT) & (odds < 0)] = 0
        parts = []
        for crowd in crowds:
            parts += yield from separate(crowd, odds, features.edge, taken, usual, p.ANY_CONTACT)
        regions += yield from measure(parts, features)
        single = usual_area([region for region in regions if region.area < p.SINGLE_AREA[1] * usual])
        usual = float(np.clip(single, p.MOST_SHRINKING * usual, usual))
    chosen = yield from select(regions, usual, worth)
    regions += yield from regions_in(blurred_masks(features, known), features)
    chosen = yield from neatest(chosen, regions, usual)
    whole = [region for region in chosen if region.area > p.SCRAP_AREA[0] * usual or region.framed]
    hidden = yield from gather_scraps(features, whole, usual)
    chosen = [r for r in chosen if r in whole or not any(piece.holds(r.centre) for piece in hidden)]
    yield
    worth *= 1 if camouflaged else p.WORTH_TRUST
    worth[erode(cover(hidden, features), 2)] = p.SCRAP_WORTH
    return coarse._replace(candidates=regions + hidden, usual=usual, worth=worth, pieces=chosen + hidden)


def is_piece(region: Region, usual: float) -> bool:
    """Whether a region is solid, of the usual size, and as indented as it takes to interlock."""
    return (
        region.concavity > p.LEAST_CONCAVITY
        and region.compactness < p.SOLID[0] + p.SOLID[1] * region.concavity
        and region.flaws < p.MOST_FLAWS
        and region.exposure > p.LEAST_EXPOSURE
        and abs(log(region.area / usual)) < p.SIZE_RANGE
    )


def shows_pieces(seen: Segmentation) -> bool:
    """Whether the regions are pieces, and not clouds, letters, coins or windows."""
    whole = [region for region in seen.pieces if not region.is_cut(seen.usual)] or seen.pieces
    pieces = [region for region in whole if is_piece(region, seen.usual)]
    if 2 * len(pieces) <= len(whole) or seen.usual < p.SMALLEST**2:
        return False
    concavity, sharpness = np.median([(r.concavity, r.sharpness) for r in pieces], axis=0).tolist()
    if len(pieces) >= p.SEVERAL and _size_deviation(seen) < p.ALIKE:
        return concavity > p.CONCAVITY_ALIKE and _explained(seen) > p.EXPLAINED_ALIKE
    least = p.CONCAVITY_CRISP if sharpness > p.CRISP else p.CONCAVITY_ALONE
    return concavity > least and _explained(seen) > p.EXPLAINED_ALONE


def shows_specks(seen: Segmentation) -> bool:
    """Whether the regions are many like things that are too small to judge."""
    many = seen.usual < p.TINY**2 and len(seen.pieces) >= p.SPECKS
    return many and _size_deviation(seen) < p.SPECKS_ALIKE and _explained(seen) > p.SPECKS_EXPLAINED


def _size_deviation(seen: Segmentation) -> float:
    sizes = np.log([region.area for region in seen.pieces])
    return float(np.median(np.abs(sizes - np.median(sizes))))


def _explained(seen: Segmentation) -> float:
    """The share of what stands out from the background that is pieces, ignoring clutter round several."""
    marked = near = seen.features.strength > p.MARK
    if len(seen.pieces) >= p.SEVERAL:
        left, top, right, bottom = bounds(np.vstack([r.outline for r in seen.pieces]), marked.shape[::-1])
        near = marked[top:bottom, left:right]
    elif all(region.concavity > p.CONCAVITY_ALONE for region in seen.pieces):
        # What reaches in from the frame is the table's edge, a hand or a cut piece.
        marked &= label(np.pad(marked, 1, constant_values=True))[1:-1, 1:-1] > 1
    return np.count_nonzero(marked & cover(seen.pieces, seen.features)) / (np.count_nonzero(near) + 1)
