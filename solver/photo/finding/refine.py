"""From rough outlines to the edge of each piece's top face, to a fraction of a pixel.

A band along each outline is unrolled into a ribbon, and the likeliest smooth path along it is the edge.
Colour counts as well as contrast, by a table learnt from all the ribbons of the photo: that is what tells
shadows and side walls from print.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from solver.arrays import Floats
from solver.photo.finding.fringe import Fringe
from solver.photo.finding.palette import colour_codes
from solver.photo.finding.raster import bounds, planes, sample
from solver.photo.finding.surface import Surface
from solver.photo.trace import area, normals, resample, smooth
from solver.work import Progress, Work, portion

_BATCH = 64
_POINTS = 512
_LEAD = 16  # points by which a path starts early, so that it closes on itself


@dataclass(frozen=True)
class _Pass:
    """One look along every outline."""

    step: float  # across the ribbon, as a share of a piece's side
    inward: int  # steps
    outward: int
    points: int
    colour: float = 0  # the weights of the three cues
    profile: float = 0
    contrast: float = 0
    pull: float = 0  # how much the path would rather stay where it is
    rounding: float = 1.2  # blur of the outline that the ribbon follows, in points
    repeats: int = 0  # further looks at outlines that moved far


_PASSES = (
    _Pass(1 / 80, 10, 7, 208, colour=0.5, contrast=2.0, pull=0.004, repeats=3),
    _Pass(1 / 90, 9, 13, 256, profile=0.5, contrast=1.5, pull=0.004),
    _Pass(1 / 150, 6, 9, 352, profile=0.4, contrast=2.5, pull=0.01),
    _Pass(1 / 220, 4, 4, 512, contrast=4.0, pull=0.12),
)


def refine(image: Image.Image, surface: Surface, outlines: list[Floats], side: float) -> Work[list[Floats]]:
    """Move outlines, in the image's pixels, onto the edges of pieces whose area is about `side` squared."""
    refined = []
    for start in range(0, len(outlines), size := -(-len(outlines) // (len(outlines) // _BATCH + 1)) or 1):
        batch = outlines[start : start + size]
        for number, plan in enumerate(_PASSES):
            done = (start + len(batch) * number / len(_PASSES)) / len(outlines)
            batch = yield from portion(_follow(image, surface, batch, side, plan), done, done)
        refined += [resample(smooth(line, 0.8), min(_POINTS, int(6 * side))) for line in batch]
    return refined


def _follow(image: Image.Image, surface: Surface, outlines: list[Floats], side: float, plan: _Pass) -> Work[list[Floats]]:
    step = max(plan.step * side, 0.5)
    offsets = (np.arange(-plan.inward, plan.outward, dtype=np.float32) + 0.5) * np.float32(step)
    between = (offsets[1:] + offsets[:-1]) / 2
    points = min(plan.points, int(5 * side))
    outlines = list(outlines)
    restless = np.arange(len(outlines))
    fringe = None
    for _ in range(1 + plan.repeats):
        bases, outwards, ribbons = [], [], []
        for index in restless:
            yield Progress(0)
            bases.append(resample(smooth(resample(outlines[index], points), plan.rounding), points))
            outwards.append(normals(bases[-1]))
            ribbons.append(_unroll(image, surface, bases[-1], outwards[-1], offsets))
        ribbon = np.stack(ribbons, axis=2)
        scores = plan.contrast * _contrast(ribbon) - plan.pull * (between / step) ** 2
        yield Progress(0)
        if plan.colour or plan.profile:
            codes = colour_codes(ribbon)
            facing = np.angle(np.stack(outwards, axis=1) @ np.array([1, 1j]))
            fringe = fringe or Fringe(codes, facing, plan.inward - 1, plan.outward - 3)
            yield Progress(0)
            scores += plan.colour * fringe.by_colour(codes) if plan.colour else plan.profile * fringe.by_profile(codes, facing)
        yield Progress(0)
        shifts = _likeliest_path(scores) @ between
        for index, base, outward, shift in zip(restless, bases, outwards, shifts.T, strict=True):
            yield Progress(0)
            outlines[index] = _untangle(base, np.clip(base + shift[:, None] * outward, 0, image.size))
        restless = restless[(shifts.min(axis=0) < between[1]) | (shifts.max(axis=0) > between[-2])]
        if not len(restless):
            break
    return outlines


def _unroll(image: Image.Image, surface: Surface, base: Floats, outward: Floats, offsets: Floats) -> Floats:
    """Differences from the surface along its axes, (3, points, offsets)."""
    box = bounds(base, image.size, np.abs(offsets).max() + 2)
    x, y = (base - box[:2]).T.astype(np.float32)[..., None] + outward.T.astype(np.float32)[..., None] * offsets
    colours = sample(planes(image.crop(box)), x, y)
    knots = base * surface.colour.shape[:0:-1] / image.size
    colours -= sample(surface.colour, *knots.T)[..., None]
    differences: Floats = (surface.axes @ colours.reshape(3, -1)).reshape(colours.shape)
    return differences


def _contrast(ribbon: Floats) -> Floats:
    """The change from each offset to the next, (points, pieces, offsets - 1), about 1 at the strongest."""
    changes = np.diff(ribbon, axis=3)
    changes /= np.abs(changes[..., -2:]).mean(axis=(1, 2, 3), keepdims=True) + 3
    contrast = np.sqrt((changes**2).sum(axis=0))
    strongest = contrast.max(axis=2, keepdims=True)
    relative: Floats = contrast / (0.7 * strongest + 0.3 * np.median(strongest[::4], axis=0) + 0.25)
    return relative


def _likeliest_path(scores: Floats) -> Floats:
    """The chance that a smooth closed path takes each offset, in the shape of `scores`."""
    points, _, width = scores.shape
    likely = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), -8))
    jumps = np.abs(np.arange(width)[:, None] - np.arange(width))
    moves = np.exp(-np.minimum(0.9 * jumps**1.5, 25)).astype(np.float32)
    # One sweep runs both ways round at once.
    both = np.concatenate([likely, likely[::-1]], axis=1)
    expected = np.empty_like(both)
    belief = np.ones_like(both[0])
    ones = np.ones((width, 1), np.float32)
    for point in range(-_LEAD, points):
        expected[point] = belief
        belief = (belief * both[point]) @ moves
        belief /= belief @ ones
    forward, backward = np.split(expected, 2, axis=1)
    chance = (forward * likely * backward[::-1]).astype(np.float64) ** 2
    chance /= chance.sum(axis=2, keepdims=True)
    return chance


def _untangle(base: Floats, moved: Floats) -> Floats:
    """Drop the loops that form where a corner or a bump has moved inward."""
    points = moved @ np.array([1, 1j])
    steps = np.roll(points, -1) - points
    turns = np.angle(steps * np.roll(steps, 1).conj())
    if abs(turns.sum() - 2 * np.pi) < 1 and np.abs(turns).max() < 1.8:
        return moved
    # Two steps cross if each has the other's ends on either side.
    beside = ((points - points[:, None]) * steps.conj()[:, None]).imag > 0
    straddles = beside != np.roll(beside, -1, axis=1)
    kept = np.ones(len(points), bool)
    for first, last in np.argwhere(np.triu(straddles & straddles.T, 2)):
        loop = np.zeros_like(kept)
        loop[first + 1 : last + 1] = True
        kept &= ~loop if 2 * (last - first) < len(kept) else loop
    return moved[kept] if kept.mean() > 0.5 and area(moved[kept]) > 0.5 * area(base) else base
