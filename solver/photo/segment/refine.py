"""From rough outlines to the edge of each piece's top face, to a fraction of a pixel.

A band along each outline is unrolled into a ribbon, and the likeliest smooth path along it is the edge.
Contrast alone would follow shadows and print as readily, so the first passes go by `fringe` as well.
"""

from dataclasses import dataclass

import numpy as np

from solver.arrays import Complexes, Floats
from solver.geometry import as_points
from solver.photo.segment.fringe import Fringe, usual_shifts
from solver.photo.segment.palette import colour_codes
from solver.photo.segment.ribbons import Ribbons, Unroller
from solver.photo.trace import area, normals, perimeter, resample, smooth
from solver.work import Progress, Work, portion

_BATCH = 64  # pieces that share one fringe
_LEAD = 16  # points by which a path starts early, so that it closes on itself


@dataclass(frozen=True)
class _Pass:
    """One look along every outline."""

    step: float  # across the ribbon, as a share of a piece's side
    inward: int  # steps
    outward: int
    points: int
    contrast: float  # the weights of the cues
    colour: float = 0
    profile: float = 0
    worth: float = 0
    pull: float = 0  # how much the path would rather stay where it is
    repeats: int = 0  # further looks at outlines that moved far


_PASSES = (
    _Pass(1 / 80, 10, 7, 192, contrast=2.0, colour=0.5, pull=0.004),
    _Pass(1 / 90, 10, 14, 256, contrast=1.6, profile=0.4, worth=0.4, pull=0.001, repeats=3),
    _Pass(1 / 150, 6, 9, 400, contrast=1.8, profile=0.35, worth=0.15, pull=0.01),
)


def refine(unroller: Unroller, count: int) -> Work[list[Floats]]:
    """The true edges of the first `count` rough outlines."""
    refined: list[Floats] = []
    for batch in np.array_split(np.arange(count), count // _BATCH + 1):
        outlines = {piece: unroller.rough[piece] for piece in batch.tolist()}
        for number, plan in enumerate(_PASSES if outlines else ()):
            done = (len(refined) + len(batch) * number / len(_PASSES)) / count
            outlines = yield from portion(_follow(unroller, outlines, plan), done, done)
        refined += [_polish(outline) for outline in outlines.values()]
    return refined


def _follow(unroller: Unroller, outlines: dict[int, Floats], plan: _Pass) -> Work[dict[int, Floats]]:
    step = max(plan.step * unroller.side, 0.5)
    places = np.arange(1 - plan.inward, plan.outward, dtype=np.float32)
    offsets = (np.arange(-plan.inward, plan.outward, dtype=np.float32) + 0.5) * np.float32(step)
    moved: dict[int, Floats] = {}
    fringe = None
    for _ in range(1 + plan.repeats):
        ribbons = yield from unroller.unroll(outlines, min(plan.points, int(6 * unroller.side)), offsets)
        contrast = _contrast(ribbons)
        scores = plan.contrast * contrast - plan.pull * places**2
        yield Progress(0)
        if plan.colour or plan.profile:
            scores += np.cumsum(unroller.claims(ribbons, plan.worth)[..., :-1], axis=2)
            yield Progress(0)
            codes = colour_codes(ribbons.differences)
            facing = np.angle(ribbons.outward)
            fringe = fringe or Fringe(codes, facing, plan.inward - 1, min(plan.outward - 3, 10))
            yield Progress(0)
            if plan.colour:
                scores += plan.colour * fringe.by_colour(codes)
            else:
                scores += plan.profile * fringe.by_profile(codes, facing)
        yield Progress(0)
        shifts = _likeliest_path(scores) @ places
        if plan.colour:
            # Going by colour alone would eat into print that is coloured like a shadow.
            shifts = np.maximum(shifts, usual_shifts(shifts, facing) - 2.5)
        if plan is _PASSES[-1]:
            # Colour places a blurred edge a little off; contrast, on average, does not.
            weights = (contrast * np.exp(-((places - shifts[..., None]) ** 2) / 18)) ** 4 + 1e-12
            shifts += usual_shifts(weights @ places / weights.sum(axis=2) - shifts, facing)
        paths = ribbons.bases + shifts * step * ribbons.outward
        for piece, path, base in zip(outlines, paths.T, ribbons.bases.T, strict=True):
            yield Progress(0)
            moved[piece] = np.clip(_untangle(path, base), 0, unroller.size)
        far = np.abs(shifts).max(axis=0) > plan.inward - 4
        outlines = {piece: moved[piece] for piece, again in zip(outlines, far, strict=True) if again}
        if not outlines:
            break
    return moved


def _polish(outline: Floats) -> Floats:
    """Remove jitter. The wider blur is taken away again, or knobs and corners would shrink."""
    even = resample(outline, len(outline))
    once = smooth(even, 2.3)
    calm = 2 * once - smooth(once, 2.3)
    # How far blurring pulls a point in tells a corner, which is left as it was found.
    pulled = smooth(((even - once) * normals(once)).sum(axis=1), 1.0) * len(even) / perimeter(even)
    corner = np.clip(pulled / 0.2 - 1.5, 0, 1)[:, None]
    return resample(calm + corner * (even - calm), len(outline))


def _contrast(ribbons: Ribbons) -> Floats:
    """The change from each offset to the next, (points, pieces, offsets - 1), about 1 at the strongest."""
    changes = np.diff(ribbons.differences, axis=3)
    changes /= np.abs(changes[:, ::4, :, -2:]).mean(axis=(1, 2, 3), keepdims=True) + 3
    contrast = np.sqrt((changes**2).sum(axis=0))
    strongest = contrast.max(axis=2, keepdims=True)
    relative: Floats = contrast / (0.7 * strongest + 0.3 * np.median(strongest[::4], axis=0) + 0.25)
    return relative


def _likeliest_path(scores: Floats) -> Floats:
    """The chance that a smooth closed path takes each offset, in the shape of `scores`."""
    points, _, width = scores.shape
    likely = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), -8), dtype=np.float32)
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
    chance: Floats = forward.astype(np.float64) * likely * backward[::-1]
    chance /= chance.sum(axis=2, keepdims=True)
    return chance


def _untangle(path: Complexes, base: Complexes) -> Floats:
    """An outline without the loops that form where a corner or a bump of the base has moved inward."""
    steps = np.diff(path, append=path[0])
    turns = np.angle(steps * np.roll(steps, 1).conj())
    if abs(turns.sum() - 2 * np.pi) < 1 and np.abs(turns).max() < 1.8:
        return as_points(path)
    # Two steps cross if each has the other's ends on either side.
    beside = ((path - path[:, None]) * steps.conj()[:, None]).imag > 0
    straddles = beside != np.roll(beside, -1, axis=1)
    kept = np.ones(len(path), bool)
    for first, last in np.argwhere(np.triu(straddles & straddles.T, 2)):
        loop = np.zeros_like(kept)
        loop[first + 1 : last + 1] = True
        kept &= ~loop if 2 * (last - first) < len(kept) else loop
    if kept.mean() > 0.5 and area(as_points(path[kept])) > 0.5 * area(as_points(base)):
        return as_points(path[kept])
    return as_points(base)
