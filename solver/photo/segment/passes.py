"""Rough outlines of the pieces on one background, in two passes."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Floats
from solver.geometry import as_complex, encloses
from solver.photo.segment.background import Background
from solver.photo.segment.candidates import (
    Region,
    blurred_masks,
    cover,
    gather_scraps,
    is_piece,
    learn_print,
    learnt_masks,
    measure,
    regions_in,
    threshold_masks,
    within,
)
from solver.photo.segment.features import Features, measure_features
from solver.photo.segment.joined import halve
from solver.photo.segment.raster import erode, paint
from solver.photo.segment.select import neatest, select, suppress_overlaps, usual_area
from solver.photo.segment.touching import separate, single_area
from solver.work import Pausing


class Reduction(NamedTuple):
    """A photo or a part of one, and a copy that is `step` times smaller."""

    image: Image.Image
    small: Image.Image
    step: int
    origin: tuple[int, int] = (0, 0)  # of that part
    place: Floats | None = None  # an outline, in that part's pixels, round the only place to look

    def allowed(self, size: tuple[int, ...]) -> Bools:
        """The place to look, on a grid of (width, height) that covers the image."""
        if self.place is None:
            return np.ones(size[::-1], bool)
        return paint([self.place * size / self.image.size], size)

    def admitted(self, regions: list[Region]) -> list[Region]:
        """The regions whose middles lie in the place to look."""
        if self.place is None:
            return regions
        return [region for region in regions if encloses(as_complex(self.place), region.centre * self.step)]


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
    doubtful: bool = False  # whether many regions had to be left out as clutter

    @property
    def side(self) -> float:
        """The root of a usual piece's area, in photo pixels."""
        return float(self.usual**0.5 * self.source.step)


def coarse_pass(
    source: Reduction, background: Background, quick: bool = False, largest: float = np.inf
) -> Pausing[Segmentation]:
    """The pieces that thresholds alone find, if a usual one has no more area than `largest`."""
    features = yield from measure_features(source.small, background)
    regions = source.admitted((yield from regions_in(threshold_masks(features, quick), features)))
    sigmas, offset = p.COARSE_WORTH
    worth = np.clip(features.strength / sigmas - offset, 0, 1)
    return (yield from choose(Segmentation(source, background, features, regions, 0, worth, []), largest))


def choose(coarse: Segmentation, largest: float) -> Pausing[Segmentation]:
    """Choose among a coarse pass's regions by the size that those below `largest` vote for."""
    usual = usual_area([region for region in coarse.candidates if region.area < largest])
    chosen = yield from select(coarse.candidates, usual, coarse.worth)
    usual = yield from single_area(chosen, usual, coarse.worth - p.COARSE_WORTH[1], coarse.features.edge)
    return coarse._replace(usual=usual, pieces=chosen)


def fine_pass(coarse: Segmentation) -> Pausing[Segmentation]:
    """Improve on a coarse pass, by learning the pieces' colours and parting those that touch."""
    if not coarse.pieces:
        return coarse
    seen = yield from _improve(coarse)
    # Among very few regions a joined pair may have set the usual size, so only its form betrays it.
    for region in [r for each in (seen, coarse) if len(each.pieces) < p.SEVERAL for r in each.pieces]:
        if region.framed or region.concavity < p.LONE_PAIR[0] or region.elongation < p.LONE_PAIR[1]:
            continue
        halves, usual = (yield from _halves(seen, region)), region.area / 2
        gain = sum(half.concavity for half in halves) - region.concavity
        if gain > p.SEAM_CONCAVITY and all(is_piece(half, usual) for half in halves):
            seen = yield from _improve(coarse._replace(usual=usual))
            others = [r for r in seen.pieces if not region.holds(r.centre)]
            return seen._replace(pieces=halves + others)
    return seen


def _improve(coarse: Segmentation) -> Pausing[Segmentation]:
    features, usual = coarse.features, coarse.usual
    known = yield from neatest(coarse.pieces, coarse.candidates, usual)
    odds, camouflaged = yield from learn_print(features, known, usual**0.5)
    per_unit, offset, floor = p.FINE_WORTH
    worth = np.clip(odds / per_unit + offset, floor, 1)
    yield
    learnt = coarse.source.admitted((yield from regions_in(learnt_masks(features, odds), features)))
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
        regions += coarse.source.admitted((yield from measure(parts, features)))
        single = usual_area([region for region in regions if region.area < p.SINGLE_AREA[1] * usual])
        usual = float(np.clip(single, p.MOST_SHRINKING * usual, usual))
    chosen = yield from select(regions, usual, worth)
    regions += yield from regions_in(blurred_masks(features, known), features)
    chosen = yield from neatest(chosen, regions, usual)
    chosen = yield from _without_pairs(coarse, chosen, usual)
    whole = [region for region in chosen if region.area > p.SCRAP_AREA[0] * usual or region.framed]
    hidden = coarse.source.admitted((yield from gather_scraps(features, whole, usual)))
    chosen = [r for r in chosen if r in whole or not any(piece.holds(r.centre) for piece in hidden)]
    yield
    worth *= 1 if camouflaged else p.WORTH_TRUST
    worth[erode(cover(hidden, features), 2)] = p.SCRAP_WORTH
    return coarse._replace(candidates=regions + hidden, usual=usual, worth=worth, pieces=chosen + hidden)


def _without_pairs(seen: Segmentation, regions: list[Region], usual: float) -> Pausing[list[Region]]:
    """Regions, with those that are joined pieces taken apart."""
    regions = list(regions)
    large = [region for region in regions if region.area > p.JOINED_AREA * usual and not region.framed]
    for region in islice(large, p.MOST_JOINED):  # which grows, as a half may be a pair again
        halves = yield from _halves(seen, region)
        if halves and min(half.area for half in halves) > p.HALF_AREA * usual:
            regions.remove(region)
            regions += halves
            large += [half for half in halves if half.area > p.JOINED_AREA * usual]
    return regions


def _halves(seen: Segmentation, region: Region) -> Pausing[list[Region]]:
    """The two parts of a region that has a seam across it, or none."""
    step = seen.source.step
    halves = yield from halve(seen.source.image, region.outline * step)
    if not (halves and halves.seamed):
        return []
    parts = yield from measure([outline / step for outline in halves.outlines], seen.features)
    return parts if len(parts) == 2 else []
