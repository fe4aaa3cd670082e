"""Regions that may be pieces: how good each looks, and which of the overlapping ones to believe."""

from dataclasses import dataclass

import numpy as np

from solver.arrays import Complexes, Floats
from solver.photo.finding.evidence import Evidence
from solver.photo.finding.raster import bounds, paint
from solver.photo.trace import area, resample, smooth
from solver.work import Progress, Work

_POINTS = 192
_BATCH = 50


@dataclass(frozen=True, eq=False)
class Shape:
    """A rough outline, in the pixels of the evidence, and its measures."""

    outline: Floats  # (_POINTS, 2)
    area: float
    flaws: float  # about 0.4 for a smooth outline that follows an edge all the way; past 1 seldom a piece
    spindliness: float  # perimeter squared over area: 16 for a square, 25 to 50 for most pieces
    sharpness: float  # the usual edge evidence along it
    exposure: float  # the share of it that has bare surface outside
    framed: float  # the length that lies on the photo's frame


def judge(outlines: list[Floats], evidence: Evidence) -> Work[list[Shape]]:
    """Measure traced outlines against the evidence."""
    shapes = []
    for start in range(0, len(outlines), _BATCH):
        yield Progress(start / len(outlines))
        shapes += _measure(outlines[start : start + _BATCH], evidence)
    return shapes


def usual_area(shapes: list[Shape]) -> float:
    """The area on which the most plausible shapes agree; 0 if there are none."""
    good = [s for s in shapes if s.flaws < 1.1 and 17 < s.spindliness < 90 and not s.framed]
    if not good:
        return 0
    sizes = np.log([shape.area for shape in good])
    weights = np.array([shape.area**0.8 * (1.1 - shape.flaws) * shape.exposure for shape in good])
    trials = np.arange(sizes.min(), sizes.max() + 0.1, 0.1)
    best = trials[(np.exp(-(((trials[:, None] - sizes) / 0.4) ** 2)) @ weights).argmax()]
    near = np.abs(sizes - best) < 0.6
    return float(np.exp(np.average(sizes[near], weights=weights[near] + 1e-9)))


def merits(shapes: list[Shape], usual: float, worth: Floats) -> Floats:
    """How much each shape deserves belief. `worth` is 1 for a pixel of print and negative for surface."""
    if not shapes:
        return np.zeros(0)
    points = np.array([shape.outline for shape in shapes]) @ np.array([1, 1j])
    # Green's theorem: the sum over a region is that of the running row sums round its outline.
    rises = (np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)).imag / 2
    held = (_at(np.cumsum(worth, axis=1), points - 0.5) * rises).sum(axis=1)
    areas, flaws, spindliness = np.array([(s.area, s.flaws, s.spindliness) for s in shapes]).T
    content = np.log(np.clip(held, 0.05 * areas, 1.2 * areas) / usual)
    excess = np.maximum(np.log(areas / usual) - 0.4, 0)
    scores: Floats = 2 * np.minimum(content, 0.4) - 6 * excess - flaws - np.maximum(spindliness - 45, 0) / 60
    return scores


def choose(shapes: list[Shape], usual: float, worth: Floats) -> Work[list[Shape]]:
    """The best shapes of about the usual area that do not overlap, best first."""
    fit = [s for s in shapes if 0.3 < s.area / usual < 3.5 and s.flaws < 1.6 and s.spindliness < 110]
    taken = np.zeros(worth.shape, bool)
    chosen = []
    for rank, index in enumerate(np.argsort(-merits(fit, usual, worth))):
        if rank % 100 == 0:
            yield Progress(rank / len(fit))
        shape = fit[index]
        x, y = shape.outline.mean(axis=0).astype(int)
        if taken[y, x]:
            continue
        left, top, right, bottom = bounds(shape.outline, worth.shape[::-1])
        inside = paint([shape.outline - (left, top)], (right - left, bottom - top))
        window = taken[top:bottom, left:right]
        if np.count_nonzero(window & inside) < 0.15 * min(shape.area, usual):
            window |= inside
            chosen.append(shape)
    return chosen


def weed(shapes: list[Shape], usual: float) -> list[Shape]:
    """Drop what is much less like a piece than the photo's best shapes are: creases, crumbs, table edges."""
    if not shapes:
        return []
    best = shapes[: len(shapes) // 2 + 1]
    flaws, spindliness, sharpness, exposure = np.median(
        [(s.flaws, s.spindliness, s.sharpness, s.exposure) for s in best], axis=0
    )
    spread = max(0.2, 1.5 * float(np.median([abs(np.log(s.area / usual)) for s in shapes])))

    def oddness(shape: Shape) -> float:
        size = np.log(shape.area / usual)
        signs = (
            (shape.flaws - flaws) / 0.6,
            np.log(shape.spindliness / spindliness) / 0.9,
            np.log((sharpness + 1) / (shape.sharpness + 1)) / 2.2,
            (exposure - shape.exposure) / 0.55,
            0.0 if shape.framed else max(-size, size / 2) / spread / 5,
            (22 - shape.spindliness) / 6 if spindliness > 24 else 0.0,
        )
        return float(np.linalg.norm(np.maximum(signs, 0)))

    return [shape for shape in shapes if oddness(shape) < 1]


def _measure(outlines: list[Floats], evidence: Evidence) -> list[Shape]:
    height, width = evidence.crest.shape
    areas = np.array([area(line) for line in outlines])
    even = np.stack([resample(smooth(line, 1.0), _POINTS) for line in outlines], axis=1)
    framed = np.minimum(even, (width, height) - even).min(axis=2) < 0.6
    points = even @ np.array([1, 1j])
    steps = np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)
    lengths = np.abs(steps).sum(axis=0) / 2
    outward = -1j * np.exp(1j * np.angle(steps))
    crest = _at(evidence.crest, points[..., None] + outward[..., None] * np.arange(-2, 2)).max(axis=2)
    sharpness = np.median(crest, axis=0).clip(0)
    blind = (np.clip(1 - crest / (0.1 * sharpness + 2), 0, 1) * ~framed).mean(axis=0)
    outside = _at(evidence.colour, points + outward * (2 + np.sqrt(areas) / 16))
    exposure = ((outside < 4.5) | framed).mean(axis=0)
    rounded = smooth(steps.real, 1.0) + 1j * smooth(steps.imag, 1.0)
    turns = np.angle(rounded * np.roll(rounded, 1, axis=0).conj())
    wobble = np.abs(turns - smooth(turns, 2.5)).sum(axis=0)
    # Grain hides edges, so their absence says less there.
    flaws = wobble / 40 + blind * np.clip(0.3 + float(np.quantile(sharpness, 0.75)) / 8, 0.4, 2)
    rows = np.stack([areas, flaws, lengths**2 / areas, sharpness, exposure, framed.mean(axis=0) * lengths], 1)
    return [Shape(even[:, index], *row) for index, row in enumerate(rows.tolist())]


def _at(plane: Floats, points: Complexes) -> Floats:
    """The pixels under points, or the nearest ones."""
    height, width = plane.shape
    return plane[points.imag.astype(np.intp).clip(0, height - 1), points.real.astype(np.intp).clip(0, width - 1)]
