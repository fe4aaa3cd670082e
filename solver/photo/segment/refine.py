"""From rough outlines to the edge of each piece's top face, to a fraction of a pixel.

A band along each outline is unrolled into a *ribbon*, (offsets, points, pieces) with offsets running outward,
and the likeliest smooth path along it is the edge. Contrast alone would follow shadows and print as readily.
But one lamp gives every piece the same *fringe*: side wall, then shadow, each as wide as the way that the
edge faces decides. That is learnt from many pieces at once, so black print is not mistaken for shadow.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

import solver.photo.segment.parameters as p
from solver.arrays import Complexes, Floats, Ints
from solver.geometry import areas, as_complex, as_points, bends, unit
from solver.photo.segment.features import SHADES, colour_codes, print_odds
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.patches import Patches
from solver.photo.segment.raster import accumulate, indices, resample_all, sample, smooth_all
from solver.work import Pausing

_GRADES = len(p.GRADES) + 1
_KINDS = SHADES * _GRADES  # of colour in a fringe: by lightness, and by how like print it is
_LIGHTNESS = np.arange(SHADES**3) // SHADES**2  # of each colour code
ARCS = 8  # into which a closed path is cut, to be followed all at once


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

    def pixels(self, side: float) -> float:
        """The length of a step. Under half a pixel it would see nothing new."""
        return max(self.step * side, 0.5)


# Shed the shadow, so that the fringe can be learnt; search widely with it; then place the edge finely.
SWEEPS = (
    _Sweep(1 / 80, 10, 7, 160, contrast=2.0, colour=0.5, pull=0.004),
    _Sweep(1 / 90, 10, 14, 208, contrast=1.6, profile=0.4, worth=0.4, pull=0.001, repeats=3),
    _Sweep(1 / 150, 6, 9, 400, contrast=1.8, profile=0.35, worth=0.15, pull=0.01),
)


class Refiner:
    """Points are in the pixels of `image`, a copy of the segmented photo that is `shrink` times smaller."""

    def __init__(self, seen: Segmentation, image: Image.Image, shrink: int, rough: list[Floats]) -> None:
        self._seen, self._image, self._rough = seen, image, rough
        self._side, self._to_small = seen.side / shrink, shrink / seen.source.step
        canvas = Image.new("I", seen.source.small.size, -1)
        for piece, outline in enumerate(rough):
            ImageDraw.Draw(canvas).polygon(
                (outline[::2] * self._to_small).ravel().tolist(), piece, outline=-1
            )
        self._owners = np.asarray(canvas)

    def refine(self, count: int) -> Pausing[list[Floats]]:
        """The true edges of the first `count` rough outlines."""
        refined: list[Floats] = []
        for batch in np.array_split(np.arange(count), count // p.FRINGE_BATCH + 1) if count else []:
            outlines = {piece: as_complex(self._rough[piece]) for piece in batch.tolist()}
            patches = Patches(self._image, p.PATCH_MARGIN * self._side)
            for sweep in SWEEPS:
                outlines = yield from self._follow(outlines, sweep, patches)
            refined += list(as_points(polish(list(outlines.values())).T).astype(float))
        return refined

    def _follow(
        self, outlines: dict[int, Complexes], sweep: _Sweep, patches: Patches
    ) -> Pausing[dict[int, Complexes]]:
        close_up = len(self._rough) < p.CLOSE_UP[0] and self._side > p.CLOSE_UP[1]
        points = min(sweep.points * (2 if close_up else 1), int(6 * self._side))  # at most about one a pixel
        points = max(1, points // ARCS) * ARCS
        moved: dict[int, Complexes] = {}
        fringe = None
        for _ in range(1 + sweep.repeats):
            yield
            pieces = list(outlines)
            rounded, bases = twicing(resample_all(list(outlines.values()), points), p.BASE_BLUR)
            outward = -1j * unit(np.roll(rounded, -1, axis=0) - np.roll(rounded, 1, axis=0))
            shifts, fringe = yield from self.look(pieces, bases, outward, sweep, patches, fringe)
            paths = bases + shifts * sweep.pixels(self._side) * outward
            paths = paths.real.clip(0, self._image.width) + 1j * paths.imag.clip(0, self._image.height)
            turning = bends(paths, 1)
            plain = (abs(turning.sum(axis=0) - 2 * np.pi) < 1) & (abs(turning).max(axis=0) < p.SHARPEST_TURN)
            moved.update(zip(pieces, paths.T, strict=True))
            for column in np.flatnonzero(~plain):
                yield
                moved[pieces[column]] = _untangle(paths[:, column], bases[:, column])
            far = np.abs(shifts).max(axis=0) > sweep.inward - p.NEAR_END
            outlines = {piece: moved[piece] for piece, again in zip(pieces, far, strict=True) if again}
            if not outlines:
                break
        return moved

    def look(
        self,
        pieces: list[int],
        bases: Complexes,
        outward: Complexes,
        sweep: _Sweep,
        patches: Patches,
        fringe: "_Fringe | None" = None,
    ) -> Pausing[tuple[Floats, "_Fringe"]]:
        """How many steps outward from (points, pieces) bases the edge lies, and the fringe that is learnt."""
        step = sweep.pixels(self._side)
        places = np.arange(1 - sweep.inward, sweep.outward, dtype=np.float32)[:, None, None]
        offsets = (np.arange(-sweep.inward, sweep.outward, dtype=np.float32)[:, None, None] + 0.5) * step
        x, y = bases.real + outward.real.copy() * offsets, bases.imag + outward.imag.copy() * offsets
        colours = yield from patches.read(pieces, x, y, exact=sweep is SWEEPS[-1] or step < p.WHOLE_STEP)
        differences = self._differences(colours, bases)
        yield
        contrast = _contrast(differences)
        scores = sweep.contrast * contrast - sweep.pull * places**2
        scores += self._claims(pieces, x[:-1], y[:-1], sweep.worth)
        yield
        codes, facing = colour_codes(differences), np.angle(outward)
        ways = _way(facing)
        fringe = fringe or _Fringe(codes, ways, sweep.inward - 1, min(sweep.outward - 3, p.FRINGE_REACH))
        yield
        if sweep.colour:
            scores += sweep.colour * accumulate(fringe.print_odds.take(codes[:-1]))
        else:
            scores += sweep.profile * fringe.edge_odds(codes, ways)
        yield
        shifts = (_forward_backward(scores) * places).sum(axis=0)
        yield
        if sweep.colour:
            # Going by colour alone would eat into print that is coloured like a shadow.
            shifts = np.maximum(shifts, _usual_shifts(shifts, facing) - p.DEEPEST_BITE)
        if sweep is SWEEPS[-1]:
            # Colour places a blurred edge a little off; contrast, on average, does not.
            near = np.exp((places - shifts) ** 2 * (-0.5 / p.PEAK_WIDTH**2))
            weights = np.square(np.square(contrast * near + 1e-6)) + 1e-12  # high, to pick the peak
            shifts += _usual_shifts((weights * places).sum(axis=0) / weights.sum(axis=0) - shifts, facing)
        return shifts, fringe

    def _differences(self, colours: Floats, bases: Complexes) -> Floats:
        """A ribbon's differences from the background, along each of its axes."""
        ground, (width, height) = self._seen.background.colour, self._image.size
        x, y = bases.real * (ground.shape[2] / width), bases.imag * (ground.shape[1] / height)
        colours -= sample(ground, x, y)[:, None]
        return np.asarray(self._seen.background.axes @ colours.reshape(3, -1)).reshape(colours.shape)

    def _claims(self, pieces: list[int], x: Floats, y: Floats, weight: float) -> Floats:
        """The log odds of taking in a ribbon up to each offset. They change slowly, so points share them."""
        index = indices(x[:, ::2] * self._to_small, y[:, ::2] * self._to_small, *self._seen.source.small.size)
        owners = self._owners.take(index)
        worth = np.float32(weight) * self._seen.worth.take(index)
        worth[(owners >= 0) & (owners != np.tile(np.array(pieces, np.int32), (index.shape[1], 1)))] = (
            p.TRESPASS
        )
        return accumulate(worth).repeat(2, axis=1)


class _Fringe:
    """Learnt from ribbons of colour codes in which the edge is thought to follow offset `edge`."""

    def __init__(self, codes: Ints, ways: Ints, edge: int, reach: int) -> None:
        """`ways`, (points, pieces), says which way the edge faces."""
        self.print_odds = print_odds(codes[: edge // 2], codes[edge + 2 :], codes[edge - 2 : edge + 1])
        self._kinds = _LIGHTNESS * _GRADES + sum(self.print_odds >= grade for grade in p.GRADES)
        faces = _shares(np.bincount(self._kinds.take(codes[: edge - 1]).ravel(), minlength=_KINDS))
        rows = (ways + np.arange(reach)[:, None, None] * p.WAYS) * _KINDS
        outside = (rows + self._kinds.take(codes[edge + 1 : edge + 1 + reach])).ravel()
        counts = np.bincount(outside, minlength=reach * p.WAYS * _KINDS).reshape(reach, p.WAYS, _KINDS)
        pooled = counts + p.NEXT_WAY * (np.roll(counts, 1, axis=1) + np.roll(counts, -1, axis=1))
        fringes = (1 - p.ANY_WAY) * _shares(pooled) + p.ANY_WAY * _shares(pooled.sum(axis=(0, 1)))
        ratio = np.log((fringes + p.UNSEEN_FRINGE) / (faces + p.UNSEEN_FACE))
        self._tables = ratio.clip(*p.FRINGE_ODDS).astype(np.float32).reshape(reach, -1)

    def edge_odds(self, codes: Ints, ways: Ints) -> Floats:
        """The log odds of an edge after each offset but the last: that the usual fringe follows it."""
        kinds = self._kinds.take(codes[1:]) + ways * _KINDS
        *near, far = self._tables
        scores = np.zeros(kinds.shape, np.float32)
        scores[: -len(near)] = accumulate(far.take(kinds[len(near) :])[::-1])[::-1]
        for distance, table in enumerate(near):
            scores[: len(kinds) - distance] += table.take(kinds[distance:])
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
    own, ways = np.median(shifts[::2], axis=0), _way(facing[::2])
    rest = shifts[::2] - own
    shared = [np.median(np.append(rest[ways == way], 0)) for way in range(p.WAYS)]
    angles = np.arange(p.WAYS) * 2 * np.pi / p.WAYS
    return np.asarray(own + np.interp(facing, angles, shared, period=2 * np.pi), np.float32)


def _contrast(differences: Floats) -> Floats:
    """The change from each offset to the next, (offsets - 1, points, pieces), about 1 at the strongest."""
    changes = np.diff(differences, axis=1)
    changes *= 1 / (np.abs(changes[:, -2:, ::4]).mean(axis=(1, 2, 3), keepdims=True) + p.CHANGE_FLOOR)
    contrast = np.sqrt(np.square(changes, out=changes).sum(axis=0))
    strongest = contrast.max(axis=0)
    yardstick = p.OWN_CONTRAST * strongest + (1 - p.OWN_CONTRAST) * np.median(strongest[::4], axis=0)
    return np.asarray(contrast / (yardstick + p.CONTRAST_FLOOR))


def _forward_backward(scores: Floats) -> Floats:
    """The posterior of each offset at each point, for a closed Markov path with these log likelihoods.

    A path soon forgets where it began. So one loop follows every arc, both ways, from a little early.
    """
    width, points, pieces = scores.shape
    likely = np.exp(np.maximum(scores - scores.max(axis=0), p.WORST_SCORE), dtype=np.float32)
    jumps = np.abs(np.arange(width)[:, None] - np.arange(width))
    moves = np.exp(-np.minimum(p.JUMP_COST * jumps**p.JUMP_POWER, 25)).astype(np.float32)  # no denormals
    onward = np.arange(-p.LEAD, points // ARCS)[:, None] + np.arange(0, points, points // ARCS)
    visits = np.hstack([onward, -1 - onward]) % points
    posterior, belief = likely.copy(), np.ones((width, 2 * ARCS, pieces), np.float32)
    for step, here in enumerate(visits):
        if step >= p.LEAD:
            place = step - p.LEAD
            posterior[:, place :: points // ARCS] *= belief[:, :ARCS]
            posterior[:, -1 - place :: -(points // ARCS)] *= belief[:, ARCS:]
        belief *= likely.take(here, axis=1)
        belief = (moves @ belief.reshape(width, -1)).reshape(belief.shape)
        belief *= 1 / belief.sum(axis=0)
    return np.asarray(posterior / posterior.sum(axis=0))


def _untangle(path: Complexes, base: Complexes) -> Complexes:
    """An outline without the loops that form where a corner or a bump of the base has moved inward."""
    # Two steps cross if each has the other's ends on either side.
    (x, y), steps = as_points(path - path[0]).T.copy(), np.diff(path, append=path[0])[:, None]
    beside = (y - y[:, None]) * steps.real > (x - x[:, None]) * steps.imag
    straddles = beside != np.roll(beside, -1, axis=1)
    kept = np.ones(len(path), bool)
    for first, last in zip(*np.divmod(np.flatnonzero(straddles & straddles.T), len(path)), strict=True):
        if last < first + 2:
            continue
        loop = np.zeros_like(kept)
        loop[first + 1 : last + 1] = True
        kept &= ~loop if 2 * (last - first) < len(kept) else loop
    return path[kept] if kept.mean() > 0.5 and areas(path[kept]) > 0.5 * areas(base) else base


def twicing(outlines: Complexes, sigma: float) -> tuple[Complexes, Complexes]:
    """Blurred outlines, and those with what a second blur takes added back, so knobs keep their size."""
    once = smooth_all(outlines, sigma)
    return once, 2 * once - smooth_all(once, sigma)


def polish(outlines: list[Complexes]) -> Complexes:
    """(points, pieces) without jitter, but with the corners as they were found."""
    even = resample_all(outlines, max(map(len, outlines)))
    once, calm = twicing(even, p.POLISH_BLUR)
    outward = -1j * unit(np.roll(once, -1, axis=0) - np.roll(once, 1, axis=0))
    spacing = np.abs(even - np.roll(even, 1, axis=0)).mean(axis=0)
    pulled = smooth_all(((even - once) * outward.conj()).real, p.JITTER) / spacing
    corner = np.clip(pulled / p.CORNER[0] - p.CORNER[1], 0, 1)
    return resample_all(list((calm + corner * (even - calm)).T), len(even))
