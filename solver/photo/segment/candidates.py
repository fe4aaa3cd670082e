"""Regions that may be pieces: each way of proposing them from the features, and their measures.

No one threshold suits both pale print and deep shadow, so many masks are traced, and `select` chooses.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import log

import numpy as np

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Complexes, Floats
from solver.geometry import areas, as_complex, as_points, bends, encloses, unit
from solver.photo.segment.features import Features, print_odds
from solver.photo.segment.raster import (
    blur,
    dilate,
    erode,
    fill_holes,
    nearest,
    opening,
    resample_all,
    smooth_all,
    stamp,
)
from solver.photo.trace import trace
from solver.work import Pausing

_BATCH = 64  # outlines measured between pauses


@dataclass(frozen=True, eq=False)
class Region:
    """A rough outline, in the pixels of the features, and its measures."""

    outline: Floats  # (POINTS, 2)
    centre: complex  # the mean of those points
    area: float
    slack: float  # the part of that area which is blur outside the edge
    flaws: float  # about 0.4 for a smooth outline that follows an edge all the way; past 1 seldom a piece
    compactness: float  # perimeter squared over area: 16 for a square, 25 to 50 for most pieces
    elongation: float  # length over width: under 2 for most pieces
    concavity: float  # radians by which the outline turns inward: 0 if convex, 8 to 13 for most pieces
    kinks: float  # radians by which its notches and spikes are sharper than a die cuts
    sharpness: float  # the usual sigmas of edge along it
    exposure: float  # the share of it that has bare background outside
    framed: float  # the length that lies on the photo's frame
    traced: Floats | None = None  # the whole of a long outline, whose notches its points step over

    def is_cut(self, usual: float) -> bool:
        """Whether the frame does more than graze it, given the usual area of a piece."""
        return bool(self.framed >= p.GRAZE * usual**0.5)

    @cached_property
    def stamp(self) -> tuple[tuple[slice, slice], Bools]:
        """The window round it, and its mask within that."""
        line = self.outline if self.traced is None else self.traced
        return stamp(line, (line.max(axis=0) + 1 - p.FRAME).astype(int).tolist())

    @property
    def knobbed(self) -> bool:
        """Whether it has the several knobs and sockets of a piece, which little else in a room has."""
        return (
            self.concavity > p.PLAINLY_KNOBBED and self.compactness < p.SPINDLY and self.exposure > p.AFLOAT
        )

    def holds(self, point: complex) -> bool:
        return encloses(as_complex(self.outline), point)


def is_piece(region: Region, usual: float) -> bool:
    """Whether a region is solid, of the usual size, and as indented as it takes to interlock."""
    return (
        region.concavity > p.LEAST_CONCAVITY
        and region.flaws < p.MOST_FLAWS
        and region.exposure > p.LEAST_EXPOSURE
        and abs(log(region.area / usual)) < p.SIZE_RANGE
        and (region.compactness < p.SOLID[0] + p.SOLID[1] * region.concavity or region.knobbed)
    )


def within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] < value < limits[1]


def cover(regions: list[Region], features: Features) -> Bools:
    """The pixels that regions hold."""
    covered = np.zeros(features.colour.shape, bool)
    for window, inside in (region.stamp for region in regions):
        covered[window] |= inside
    return covered


def threshold_masks(features: Features, quick: bool) -> Iterator[Bools]:
    """Masks that need no knowledge of the pieces."""
    for colour, edge, reach in p.THRESHOLDS[: p.QUICK_THRESHOLDS if quick else None]:
        yield (mask := _fenced(features.colour > colour, features.edge > edge, reach))
    # A piece that fills much of its photo may be grey, which counts as shadow.
    unlike = (features.contrast[::4, ::4] > p.SCRAP_CONTRAST) & ~mask[::4, ::4]
    if unlike.mean() > p.LARGEST_HOLE:
        dark = features.contrast > p.HALF_DARK * np.median(features.contrast[::4, ::4][unlike])
        for edge, reach in p.GREY_FENCES:
            yield _fenced(dark | (features.colour > p.PRINT), features.edge > edge, reach)
    if mask.mean() > p.FLOODED:
        yield opening(features.colour > p.FAINT, p.LINE_RADIUS)
    if features.texture is not None:
        yield erode(features.texture > p.FAINT, 1)


def learnt_masks(features: Features, odds: Floats) -> Iterator[Bools]:
    """Masks of the colours that the first pieces teach."""
    yield _fenced(odds > 0, features.edge > p.EDGE, 1)
    yield odds > p.LEARNT_ODDS


def blurred_masks(features: Features, pieces: list[Region]) -> Iterator[Bools]:
    """Blur and JPEG spread a strong colour, whose edge then lies well on the way to full strength."""
    if np.median([piece.flaws for piece in pieces]) > p.RAGGED:
        bold = features.contrast > p.BOLD * np.median(features.contrast[cover(pieces, features)])
        yield _fenced(bold, features.edge > p.STRONG_EDGE, 1)


def _fenced(coloured: Bools, edges: Bools, reach: int) -> Bools:
    """Coloured pixels, and those that edges fence in, across gaps of twice `reach`."""
    filled = fill_holes(dilate(coloured | edges, reach), p.LARGEST_HOLE * coloured.size)
    return coloured | erode(filled, reach + 1)


def learn_print(features: Features, pieces: list[Region], side: float) -> Pausing[tuple[Floats, bool]]:
    """The log odds that each pixel is print, going by what is inside and round the pieces found so far.

    Also whether some print has the colours of a grainy background, so that texture had to be counted too.
    """
    yield
    taken = cover(pieces, features)
    depth = max(2, round(side / p.CORE_DEPTH))
    core = erode(taken, depth)
    ring = dilate(taken, 2 * depth) & ~taken & (features.colour < p.SURE)
    yield
    codes = features.codes
    odds = print_odds(codes[core], codes[ring], codes[taken & ~core]).take(codes)
    odds[features.colour > 2 * p.SURE] = p.MOST_ODDS
    yield
    if features.texture is None or _share(features.colour < p.BARE, core) < p.CAMOUFLAGED:
        return blur(odds), False
    gain, evens, low, high = p.TEXTURE_ODDS
    return blur(odds + np.clip(gain * (features.texture - evens), low, high), 2), True


def gather_scraps(features: Features, pieces: list[Region], usual: float) -> Pausing[list[Region]]:
    """Pieces of which only scraps show, such as white ones on white. Their outlines are partly a guess."""
    side = usual**0.5
    taken = cover(pieces, features)
    core = erode(taken, round(side / p.CORE_DEPTH))
    # Unless some print is seen to have the background's colour, scraps are more likely crumbs.
    if side < p.SCRAP_SIDE or _share(features.colour < p.SCRAP_BARE, core) < p.HIDDEN:
        return []
    yield
    free = ~dilate(taken, round(side * p.SCRAP_MARGIN))
    marks = (features.colour > p.MARK) | (features.contrast > p.SCRAP_CONTRAST) & (features.edge > p.MARK)
    scraps = opening(marks, 1) & free
    vivid = scraps & (features.colour > p.SURE)
    gathered = []
    for reach in (round(side * sides) for sides in p.SCRAP_REACHES):
        if np.count_nonzero(vivid & free) < p.SCRAP_VIVID[0] * usual:
            break
        yield
        swollen = dilate(np.pad(scraps & free, reach + 1), reach)
        yield
        closed = erode(swollen, reach)[reach + 1 : -reach - 1, reach + 1 : -reach - 1]
        for region in (yield from regions_in([closed & free], features)):
            plump = within(region.area / usual, p.SCRAP_AREA) and region.compactness < p.PLUMP
            if plump and region.exposure > p.SCRAP_EXPOSURE and not region.framed:
                yield
                inside = cover([region], features)
                if within(np.count_nonzero(vivid & inside) / region.area, p.SCRAP_VIVID):
                    gathered.append(region)
                    free &= ~inside
    return gathered


def _share(marked: Bools, among: Bools) -> float:
    return float(marked[among].mean()) if among.any() else 1


def regions_in(masks: Iterable[Bools], features: Features) -> Pausing[list[Region]]:
    """The regions of masks, without their whiskers and holes."""
    regions, met = [], _Met()
    yield
    for mask in masks:
        opened = opening(mask, 1)
        yield
        regions += yield from measure(met.sift(trace(opened, p.SHORTEST_BORDER)), features)
        yield
    return regions


class _Met:
    """A piece that stands out well is much the same in every mask, and need be measured only once."""

    def __init__(self) -> None:
        self._middles, self._lengths = np.zeros(0, complex), np.zeros(0)

    def sift(self, outlines: list[Floats]) -> list[Floats]:
        """The outlines that differ from all those before."""
        apart, longer, shortest = p.SAME_OUTLINE
        lengths = np.array([len(line) for line in outlines])
        middles = as_complex(np.reshape([np.ones(len(line)) @ line for line in outlines], (-1, 2))) / lengths
        near = np.abs(middles[:, None] - self._middles) < apart * self._lengths
        new = ~(near & (np.abs(lengths[:, None] - self._lengths) < longer * self._lengths)).any(axis=1)
        # A few pieces cost little, and those that touch need every chance to be parted.
        if np.count_nonzero(single := lengths > shortest) >= p.SPECKS:
            single &= new & (lengths < p.CROWD[0] * np.median(lengths[single]))
            self._middles = np.append(self._middles, middles[single])
            self._lengths = np.append(self._lengths, lengths[single])
        return list(compress(outlines, new))


def measure(outlines: list[Floats], features: Features) -> Pausing[list[Region]]:
    """Traced outlines as regions, without holes and specks."""
    lines = [line for line in map(as_complex, outlines) if areas(line) > p.SMALLEST_REGION]
    regions = []
    for start in range(0, len(lines), _BATCH):
        yield
        regions += _measure_batch(lines[start : start + _BATCH], features)
    return regions


def _measure_batch(outlines: list[Complexes], features: Features) -> list[Region]:
    """Arrays here are (points, outlines)."""
    points = resample_all(outlines, p.POINTS, smoothed=True)
    sizes = np.maximum(areas(np.ascontiguousarray(points.T)), 1)
    x, y, (height, width) = points.real, points.imag, features.edge.shape
    framed = np.minimum(np.minimum(x, y), np.minimum(width - x, height - y)) < p.FRAME
    steps = np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)
    lengths = np.abs(steps).sum(axis=0) / 2
    outward = -1j * unit(steps)

    depths = np.arange(-1, 4, dtype=np.float32)  # pixels inside the outline at which its edge may lie
    edges = nearest(features.edge, points - outward * depths[:, None, None])
    edge = edges[:-1].max(axis=0)
    slack = depths[edges[:, ::3].argmax(axis=0)].mean(axis=0) * lengths
    sharpness = np.expm1(np.log1p(edge.clip(0)).mean(axis=0))
    blind = (np.clip(1 - edge / (p.BLIND[0] * sharpness + p.BLIND[1]), 0, 1) * ~framed).mean(axis=0)

    aside = outward * (p.ASIDE[0] + np.sqrt(sizes) / p.ASIDE[1])
    inner = np.median(nearest(features.contrast, points[::3] - aside[::3]), axis=0)
    faint = nearest(features.contrast, points + aside) < p.FAINT_OUTSIDE * inner
    exposure = ((nearest(features.colour, points + aside) < p.PRINT) | faint | framed).mean(axis=0)

    rounded = smooth_all(steps, p.JITTER)
    turning = np.angle(rounded * np.roll(rounded, 1, axis=0).conj())
    curvature = smooth_all(turning, p.CURVE)
    concavity = -np.minimum(curvature, 0).sum(axis=0)
    notches = np.maximum(-bends(points, p.NOTCH[0]) - p.NOTCH[1], 0)
    kinks = (notches + p.SPIKE_WEIGHT * np.maximum(bends(points, p.SPIKE[0]) - p.SPIKE[1], 0)).sum(axis=0)
    base, per_flaw, low, high = p.BLIND_FLAWS
    flaws = np.abs(turning - curvature).sum(axis=0) / p.WOBBLE_PER_FLAW
    flaws += blind * np.clip(base + float(np.quantile(sharpness, 0.75)) / per_flaw, low, high)

    spokes = (points - points.mean(axis=0)) ** 2
    lean = np.abs(spokes.sum(axis=0)) / np.abs(spokes).sum(axis=0)
    form = lengths**2 / sizes, np.sqrt((1 + lean) / (1.001 - lean)), concavity, kinks
    rows = np.stack([sizes, slack, flaws, *form, sharpness, exposure, framed.mean(axis=0) * lengths], axis=1)
    lines, centres = as_points(points.T), points.mean(axis=0).tolist()
    return [
        replace(Region(line, centre, *row), traced=as_points(whole))
        if len(whole) > p.LONG_OUTLINE
        else Region(line, centre, *row)
        for line, centre, row, whole in zip(lines, centres, rows.tolist(), outlines, strict=True)
    ]
