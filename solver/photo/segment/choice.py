"""Which of many overlapping shapes to believe."""

from math import log

import numpy as np

from solver.arrays import Floats
from solver.geometry import as_complex
from solver.photo.segment.raster import bounds, nearest, paint
from solver.photo.segment.shapes import Shape
from solver.photo.trace import contains
from solver.work import Progress, Work

_PENCIL = 4  # times as long as wide, which no piece is


def usual_area(shapes: list[Shape]) -> float:
    """The area on which the most plausible shapes agree; 0 if there are none."""
    good = [s for s in shapes if s.flaws < 1.1 and 17 < s.spindliness < 90 and not s.framed]
    if not good:
        return 0
    sizes = np.log([shape.area for shape in good])
    weights = np.array([shape.area**0.8 * (1.1 - shape.flaws) ** 1.5 * shape.exposure for shape in good])
    # A ruler or a phone is large and crisp, but has no hollows.
    weights *= np.clip([shape.hollows / 5 for shape in good], 0.2, 1) ** 2
    trials = np.arange(sizes.min(), sizes.max() + 0.1, 0.1)
    best = trials[(np.exp(-(((trials[:, None] - sizes) / 0.4) ** 2)) @ weights).argmax()]
    near = np.abs(sizes - best) < 0.6
    return float(np.exp(np.average(sizes[near], weights=weights[near] + 1e-9)))


def merits(shapes: list[Shape], usual: float, worth: Floats) -> Floats:
    """How much each shape deserves belief. `worth` is 1 for a pixel of print and negative for surface."""
    if not shapes:
        return np.zeros(0)
    points = as_complex(np.array([shape.outline for shape in shapes]))
    # Green's theorem: the sum over a region is that of the running row sums round its outline.
    rises = (np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)).imag / 2
    held = (nearest(np.cumsum(worth, axis=1), points - 0.5) * rises).sum(axis=1)
    areas, slack, flaws, spindliness, sharpness, exposure = np.array(
        [(s.area, s.slack, s.flaws, s.spindliness, s.sharpness, s.exposure) for s in shapes]
    ).T
    content = np.log(np.clip(held - slack, 0.05 * areas, 1.2 * areas) / usual)
    excess = np.maximum(np.log(areas / usual) - 0.35, 0)
    faults = 6 * excess + flaws + 1.5 * (1 - exposure) + np.maximum(spindliness - 45, 0) / 60
    scores: Floats = 2 * np.minimum(content, 0.3) + 0.8 * np.log1p(np.minimum(sharpness, 7)) - faults
    return scores


def choose(shapes: list[Shape], usual: float, worth: Floats) -> Work[list[Shape]]:
    """The best shapes of about the usual area that do not overlap, best first."""
    fit = [s for s in shapes if 0.3 < s.area / usual < 3.5 and s.flaws < 1.6 and s.spindliness < 110]
    fit = [s for s in fit if s.slenderness < _PENCIL]
    taken = np.zeros(worth.shape, bool)
    chosen = []
    for rank, index in enumerate(np.argsort(-merits(fit, usual, worth))):
        if rank % 100 == 0:
            yield Progress(rank / len(fit))
        shape = fit[index]
        if taken[int(shape.centre[1]), int(shape.centre[0])]:
            continue
        left, top, right, bottom = bounds(shape.outline, worth.shape[::-1])
        inside = paint([shape.outline - (left, top)], (right - left, bottom - top))
        window = taken[top:bottom, left:right]
        if np.count_nonzero(window & inside) < 0.15 * min(shape.area, usual):
            window |= inside
            chosen.append(shape)
    return chosen


def select(shapes: list[Shape], usual: float, worth: Floats) -> Work[list[Shape]]:
    """Choose among the shapes that are like the photo's best: no creases, crumbs or table edges."""
    chosen = yield from choose(shapes, usual, worth)
    if not chosen:
        return []
    flaws, spindliness, hollows, sharpness, exposure = np.median(
        [
            (s.flaws, s.spindliness, s.hollows, s.sharpness, s.exposure)
            for s in chosen[: len(chosen) // 2 + 1]
        ],
        axis=0,
    ).tolist()
    spread = max(0.2, 1.5 * float(np.median([abs(log(s.area / usual)) for s in chosen])))

    def ordinary(shape: Shape) -> bool:
        size = log(shape.area / usual)
        signs = (
            (shape.flaws - flaws) / 0.7,
            log(shape.spindliness / spindliness) / 0.9,
            log((sharpness + 1) / (shape.sharpness + 1)) / 2.2,
            (exposure - shape.exposure) / 0.55,
            0.0 if shape.framed else max(-size, size / 2) / spread / 5,
            (20 - shape.spindliness) / 4 if spindliness > 24 else 0.0,
            0.0 if shape.is_cut(usual) else 2 - 5 * shape.hollows / (hollows + 0.1),
        )
        typical = abs(size) < 0.25 and shape.hollows > 5 and shape.spindliness < 1.5 * spindliness
        return sum(sign**2 for sign in signs if sign > 0) < (2 if typical else 1)

    if all(map(ordinary, chosen)):
        return chosen
    kept = yield from choose(list(filter(ordinary, shapes)), usual, worth)
    for whole in chosen:
        if not ordinary(whole) and whole.area < 1.5 * usual:
            # A poor outline of one piece is better than good ones of its halves.
            halves = [s for s in kept if s.area < 0.7 * usual and contains(whole.outline, s.centre)]
            if len(halves) > 1:
                kept = [shape for shape in kept if shape not in halves] + [whole]
    return kept
