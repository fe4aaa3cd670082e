"""From rough outlines to the edge of each piece's top face, to a fraction of a pixel.

A band along each outline is unrolled into a *ribbon*, (points, pieces, offsets) with offsets running outward,
and the likeliest smooth path along it is the edge. Contrast alone would follow shadows and print as readily.
But one lamp gives every piece the same *fringe*: side wall, then shadow, each as wide as the way that the
edge faces decides. That is learnt from many pieces at once, so black print is not mistaken for shadow.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

import solver.photo.segment.parameters as p
from solver.arrays import Complexes, Floats, Ints
from solver.geometry import area, as_complex, as_points, bends, normals, perimeter, resample, smooth, unit
from solver.photo.segment.features import SHADES, colour_codes, print_odds
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import bounds, nearest, planes, sample
from solver.work import Pausing

_GRADES = len(p.GRADES) + 1
_KINDS = SHADES * _GRADES  # of colour in a fringe: by lightness, and by how like print it is


class _Sweep(NamedTuple):
    """One look along every outline."""

    step: float  # sides from one offset to the next
    inward: int  # steps
    outward: int
    points: int
    contrast: float  # the weights of the cues, in log odds
    colour: float = 0
    profile: float = 0
    worth: float = 0
    pull: float = 0  # log odds per squared step, by which the path would rather stay where it is
    repeats: int = 0  # further looks at outlines that moved far


# Shed the shadow, so that the fringe can be learnt; search widely with it; then place the edge finely.
_SWEEPS = (
    _Sweep(1 / 80, 10, 7, 192, contrast=2.0, colour=0.5, pull=0.004),
    _Sweep(1 / 90, 10, 14, 256, contrast=1.6, profile=0.4, worth=0.4, pull=0.001, repeats=3),
    _Sweep(1 / 150, 6, 9, 400, contrast=1.8, profile=0.35, worth=0.15, pull=0.01),
)


class Refiner:
    """Points are in the pixels of `image`, a copy of the segmented photo that is `shrink` times smaller."""

    def __init__(self, seen: Segmentation, image: Image.Image, shrink: int, rough: list[Floats]) -> None:
        self._seen, self._image, self._rough = seen, image, rough
        self._side, self._to_small = seen.side / shrink, shrink / seen.source.step
        canvas = Image.new("I", seen.source.small.size, -1)
        for piece, outline in enumerate(rough):
            ImageDraw.Draw(canvas).polygon((outline * self._to_small).ravel().tolist(), piece, outline=-1)
        self._owners = np.asarray(canvas)

    def refine(self, count: int) -> Pausing[list[Floats]]:
        """The true edges of the first `count` rough outlines."""
        refined: list[Floats] = []
        for batch in np.array_split(np.arange(count), count // p.FRINGE_BATCH + 1) if count else []:
            outlines = {piece: self._rough[piece] for piece in batch.tolist()}
            for sweep in _SWEEPS:
                outlines = yield from self._follow(outlines, sweep)
            refined += map(_polish, outlines.values())
        return refined

    def _follow(self, outlines: dict[int, Floats], sweep: _Sweep) -> Pausing[dict[int, Floats]]:
        step = max(sweep.step * self._side, 0.5)  # pixels; finer steps would see nothing new
        points = min(sweep.points, int(6 * self._side))  # about one a pixel
        places = np.arange(1 - sweep.inward, sweep.outward, dtype=np.float32)
        offsets = (np.arange(-sweep.inward, sweep.outward, dtype=np.float32) + 0.5) * np.float32(step)
        moved: dict[int, Floats] = {}
        fringe = None
        for _ in range(1 + sweep.repeats):
            bases, outward, differences = yield from self._unroll(list(outlines.values()), points, offsets)
            contrast = _contrast(differences)
            scores = sweep.contrast * contrast - sweep.pull * places**2
            yield
            spots = (bases[..., None] + outward[..., None] * offsets[:-1]) * self._to_small
            owners = nearest(self._owners, spots)
            foreign = (owners >= 0) & (owners != np.array(list(outlines))[:, None])
            worth = sweep.worth * nearest(self._seen.worth, spots)
            scores += np.cumsum(np.where(foreign, np.float32(p.TRESPASS), worth), axis=2)
            yield
            codes, facing = colour_codes(differences), np.angle(outward)
            fringe = fringe or _Fringe(
                codes, facing, sweep.inward - 1, min(sweep.outward - 3, p.FRINGE_REACH)
            )
            yield
            if sweep.colour:
                scores += sweep.colour * np.cumsum(fringe.print_odds[codes[..., :-1]], axis=2)
            else:
                scores += sweep.profile * fringe.edge_odds(codes, facing)
            yield
            shifts = _forward_backward(scores) @ places
            if sweep.colour:
                # Going by colour alone would eat into print that is coloured like a shadow.
                shifts = np.maximum(shifts, _usual_shifts(shifts, facing) - p.DEEPEST_BITE)
            if sweep is _SWEEPS[-1]:
                # Colour places a blurred edge a little off; contrast, on average, does not.
                near = np.exp(-((places - shifts[..., None]) ** 2) / (2 * p.PEAK_WIDTH**2))
                weights = (contrast * near) ** p.PEAK_POWER + 1e-12
                shifts += _usual_shifts(weights @ places / weights.sum(axis=2) - shifts, facing)
            for piece, path, base in zip(outlines, (bases + shifts * step * outward).T, bases.T, strict=True):
                yield
                moved[piece] = np.clip(_untangle(path, base), 0, self._image.size)
            far = np.abs(shifts).max(axis=0) > sweep.inward - p.NEAR_END
            outlines = {piece: moved[piece] for piece, again in zip(outlines, far, strict=True) if again}
            if not outlines:
                break
        return moved

    def _unroll(
        self, outlines: list[Floats], points: int, offsets: Floats
    ) -> Pausing[tuple[Complexes, Complexes, Floats]]:
        """Smoothed outlines, their normals, and a ribbon of differences along each background axis."""
        even = np.stack([resample(outline, points) for outline in outlines], axis=1)
        rounded, calm = _twicing(even, p.BASE_BLUR)
        bases = as_complex(calm).astype(np.complex64)
        tangents = as_complex(np.roll(rounded, -1, axis=0) - np.roll(rounded, 1, axis=0))
        outward = -1j * unit(tangents).astype(np.complex64)
        spots = bases[..., None] + outward[..., None] * offsets
        colours = np.empty((3, *spots.shape), np.float32)
        for column in range(len(outlines)):
            yield
            box = bounds(rounded[:, column], self._image.size, float(np.abs(offsets).max()) + 2)
            inside = spots[:, column] - complex(*box[:2])
            colours[:, :, column] = sample(planes(self._image.crop(box)), inside.real, inside.imag)
        ground, (width, height) = self._seen.background.colour, self._image.size
        x, y = bases.real * ground.shape[2] / width, bases.imag * ground.shape[1] / height
        colours -= sample(ground, x, y)[..., None]
        return bases, outward, (self._seen.background.axes @ colours.reshape(3, -1)).reshape(colours.shape)


class _Fringe:
    """Learnt from ribbons of colour codes in which the edge is thought to follow offset `edge`."""

    def __init__(self, codes: Ints, facing: Floats, edge: int, reach: int) -> None:
        """`facing`, (points, pieces), is the angle of the outward normal."""
        odds = print_odds(codes[..., : edge // 2], codes[..., edge + 2 :], codes[..., edge - 2 : edge + 1])
        self.print_odds = odds
        self._kinds = (np.arange(len(odds)) // SHADES**2 * _GRADES + np.digitize(odds, p.GRADES)).astype(
            np.int16
        )
        kinds = self._kinds[codes]
        faces = _shares(np.bincount(kinds[..., : edge - 1].ravel(), minlength=_KINDS))
        rows = _way(facing)[..., None] + np.arange(reach) * p.WAYS
        outside = (rows * _KINDS + kinds[..., edge + 1 : edge + 1 + reach]).ravel()
        counts = np.bincount(outside, minlength=reach * p.WAYS * _KINDS).reshape(reach, p.WAYS, _KINDS)
        pooled = counts + p.NEXT_WAY * (np.roll(counts, 1, axis=1) + np.roll(counts, -1, axis=1))
        fringes = (1 - p.ANY_WAY) * _shares(pooled) + p.ANY_WAY * _shares(pooled.sum(axis=(0, 1)))
        ratio = np.log((fringes + p.UNSEEN_FRINGE) / (faces + p.UNSEEN_FACE))
        self._tables = ratio.clip(*p.FRINGE_ODDS).astype(np.float32).reshape(reach, -1)

    def edge_odds(self, codes: Ints, facing: Floats) -> Floats:
        """The log odds of an edge after each offset but the last: that the usual fringe follows it."""
        kinds = self._kinds[codes[..., 1:]] + _way(facing)[..., None] * _KINDS
        *near, far = self._tables
        beyond = np.cumsum(far.take(kinds)[..., ::-1], axis=2)[..., ::-1]
        width = kinds.shape[2]
        scores = np.zeros(kinds.shape, np.float32)
        scores[..., : width - len(near)] = beyond[..., len(near) :]
        for distance, table in enumerate(near):
            scores[..., : width - distance] += table.take(kinds[..., distance:])
        return scores


def _way(facing: Floats) -> Ints:
    return np.asarray(np.rint(facing * (p.WAYS / 2 / np.pi)).astype(np.intp) % p.WAYS)


def _shares(counts: Floats | Ints) -> Floats:
    """Counts of kinds, (..., kinds), as shares, each lending a little to the next shades."""
    grid = counts.reshape(*counts.shape[:-1], SHADES, _GRADES)
    blurred = grid.astype(np.float64)
    blurred[..., 1:, :] += p.NEXT_SHADE * grid[..., :-1, :]
    blurred[..., :-1, :] += p.NEXT_SHADE * grid[..., 1:, :]
    return np.asarray(blurred.reshape(counts.shape) / (blurred.sum(axis=(-2, -1))[..., None] + 1))


def _usual_shifts(shifts: Floats, facing: Floats) -> Floats:
    """The part of (points, pieces) shifts that is common to a piece, or to edges that face one way."""
    own, ways = np.median(shifts, axis=0), _way(facing)
    shared = [np.median(np.append((shifts - own)[ways == way], 0)) for way in range(p.WAYS)]
    angles = np.arange(p.WAYS) * 2 * np.pi / p.WAYS
    return np.asarray(own + np.interp(facing, angles, shared, period=2 * np.pi))


def _contrast(differences: Floats) -> Floats:
    """The change from each offset to the next, (points, pieces, offsets - 1), about 1 at the strongest."""
    changes = np.diff(differences, axis=3)
    changes /= np.abs(changes[:, ::4, :, -2:]).mean(axis=(1, 2, 3), keepdims=True) + p.CHANGE_FLOOR
    contrast = np.sqrt((changes**2).sum(axis=0))
    strongest = contrast.max(axis=2, keepdims=True)
    yardstick = p.OWN_CONTRAST * strongest + (1 - p.OWN_CONTRAST) * np.median(strongest[::4], axis=0)
    return np.asarray(contrast / (yardstick + p.CONTRAST_FLOOR))


def _forward_backward(scores: Floats) -> Floats:
    """The posterior of each offset at each point, for a closed Markov path with these log likelihoods."""
    points, _, width = scores.shape
    likely = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), p.WORST_SCORE), dtype=np.float32)
    jumps = np.abs(np.arange(width)[:, None] - np.arange(width))
    moves = np.exp(-np.minimum(p.JUMP_COST * jumps**p.JUMP_POWER, 25)).astype(np.float32)  # no denormals
    both = np.concatenate([likely, likely[::-1]], axis=1)  # one loop runs both ways round at once
    expected, belief, ones = np.empty_like(both), np.ones_like(both[0]), np.ones((width, 1), np.float32)
    for point in range(-p.LEAD, points):
        expected[point] = belief
        belief = (belief * both[point]) @ moves
        belief /= belief @ ones
    forward, backward = np.split(expected, 2, axis=1)
    posterior = forward.astype(np.float64) * likely * backward[::-1]
    return np.asarray(posterior / posterior.sum(axis=2, keepdims=True))


def _untangle(path: Complexes, base: Complexes) -> Floats:
    """An outline without the loops that form where a corner or a bump of the base has moved inward."""
    turning = bends(path, 1)
    if abs(turning.sum() - 2 * np.pi) < 1 and np.abs(turning).max() < p.SHARPEST_TURN:
        return as_points(path)
    # Two steps cross if each has the other's ends on either side.
    beside = ((path - path[:, None]) * np.diff(path, append=path[0]).conj()[:, None]).imag > 0
    straddles = beside != np.roll(beside, -1, axis=1)
    kept = np.ones(len(path), bool)
    for first, last in np.argwhere(np.triu(straddles & straddles.T, 2)):
        loop = np.zeros_like(kept)
        loop[first + 1 : last + 1] = True
        kept &= ~loop if 2 * (last - first) < len(kept) else loop
    mostly_kept = kept.mean() > 0.5 and area(as_points(path[kept])) > 0.5 * area(as_points(base))
    return as_points(path[kept] if mostly_kept else base)


def _twicing(outlines: Floats, sigma: float) -> tuple[Floats, Floats]:
    """Blurred outlines, and those with what a second blur takes added back, so knobs keep their size."""
    once = smooth(outlines, sigma)
    return once, 2 * once - smooth(once, sigma)


def _polish(outline: Floats) -> Floats:
    """Remove jitter, but leave corners as they were found."""
    even = resample(outline, len(outline))
    once, calm = _twicing(even, p.POLISH_BLUR)
    pulled = smooth(((even - once) * normals(once)).sum(axis=1), p.JITTER) * len(even) / perimeter(even)
    corner = np.clip(pulled / p.CORNER[0] - p.CORNER[1], 0, 1)[:, None]
    return resample(calm + corner * (even - calm), len(outline))
