"""Simulated seams: both rims of a cut through a picture, spoilt as cutting, light and tracing spoil them.

Lengths are in piece widths. Each range was set by eye beside the rims of real photos.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex, as_points, resample, spin, unit
from solver.photo.continuity import DEPTHS, POINTS
from solver.photo.pixels import pixels_at
from solver.photo.render.knobs import knobbed_sides
from training.pictures import SIZE, random_picture

SEAMS_A_PUZZLE = 500
_STRANGERS = 8  # for each seam
_SPACING = 0.021  # of a rim's points


class Seams(NamedTuple):
    ours: Ints  # (seams, POINTS, DEPTHS, 3)
    theirs: Ints  # the same, facing ours point by point
    strangers: Ints  # (seams, _STRANGERS) other rows of theirs, mostly of like colours


class _Shoot(NamedTuple):
    """What all the pieces of one puzzle share, from the die to the camera."""

    margin: float  # by which outlines lie inside the cut
    roughness: float  # of outlines
    slip: float  # along the seam, from badly found corners
    wall: float  # of the cardboard, where the camera sees it
    rounding: float  # how far the die has pressed the edge down
    shading: float  # on that slope
    glare: float  # likewise, in levels
    squared_up: bool  # whether the pieces lie square to the lamp, as on a scanner
    gain: float  # by which the light differs from piece to piece
    tint: float  # likewise
    veil: float  # levels that gloss adds
    uneven_veil: float
    noise: float
    gamma: float
    tone: Floats
    cardboard: Floats

    @classmethod
    def random(cls, rng: np.random.Generator) -> "_Shoot":
        return cls(
            margin=rng.uniform(-0.008, 0.016),
            roughness=rng.uniform(0.001, 0.005),
            slip=rng.uniform(0.002, 0.016),
            wall=0.045 * rng.random() ** 2,
            rounding=0.012 * 7 ** rng.random(),
            shading=rng.uniform(0, 0.5),
            glare=200 * rng.random() ** 2,
            squared_up=rng.random() < 0.4,
            gain=rng.uniform(0.01, 0.18),
            tint=rng.uniform(0, 0.04),
            veil=rng.uniform(0, 30),
            uneven_veil=rng.uniform(0, 0.4),
            noise=rng.uniform(0.5, 4),
            gamma=0.75 * 3 ** rng.random(),
            tone=rng.uniform(0.55, 1.05) * rng.uniform(0.9, 1.1, 3),
            cardboard=rng.uniform(20, 220) * rng.uniform(0.7, 1.15, 3),
        )


def puzzle_seams(rng: np.random.Generator) -> Seams:
    """Seams of one shape, anywhere in one picture."""
    picture, shoot, width = random_picture(rng), _Shoot.random(rng), rng.uniform(90, 180)
    curve = knobbed_sides(rng.integers(-1, 2, (1, 9)).astype(float))[0] - 0.5
    curve = as_complex(resample(as_points(curve), POINTS, closed=False))
    along, shape = unit(np.gradient(curve)), (SEAMS_A_PUZZLE, 1, 1)
    centres = as_complex(rng.uniform(width, SIZE - width, (*shape, 2)))
    turns, rims = width * spin(rng.uniform(0, 360, shape)), []
    for inward in (1j * along, -1j * along):
        wall = shoot.wall * rng.random(shape) * _facing(inward, rng.uniform(0, 360, shape)).clip(0)
        depths = DEPTHS + shoot.margin + shoot.roughness * _wobble(rng, 9) - wall
        spots = curve[:, None] + along[:, None] * shoot.slip * _wobble(rng, 3) + inward[:, None] * depths
        spots += as_complex(rng.normal(0, 0.002, (*spots.shape, 2)))
        rims.append(_lit(pixels_at(picture, centres + turns * spots), depths, inward, shoot, rng))
    return Seams(rims[0], rims[1], _strangers(rims[0], rims[1], rng))


def _lit(printed: Ints, depths: Floats, inward: Complexes, shoot: _Shoot, rng: np.random.Generator) -> Ints:
    """The print as the camera sees it."""
    shape = len(printed), 1, 1
    square = 90 * rng.integers(4, size=shape) + rng.normal(0, 6, shape)
    facing = _facing(inward, square if shoot.squared_up else rng.uniform(0, 360, shape))
    slope = depths / shoot.rounding
    light = 1 + shoot.shading * np.exp(-(slope.clip(0) ** 2)) * (facing - 0.3)
    light *= 1 + shoot.gain * (rng.normal(size=shape) + 0.2 * _wobble(rng, 2))
    glare = np.abs(facing) ** rng.uniform(2, 12) * np.where(facing > 0, 1, rng.random())
    glare *= shoot.glare * min(1, 0.03 / shoot.rounding) * rng.uniform(0, 1.5, shape)
    glare = glare * (1 + _wobble(rng, 20) / 2).clip(0) * np.exp(-4 * (slope - rng.uniform(0.3, 0.9)) ** 2)
    white = glare + shoot.veil * rng.normal(1, shoot.uneven_veil, shape)
    levels = (255 * (np.arange(256) / 255) ** shoot.gamma)[printed]
    levels *= light[..., None] * (shoot.tone * rng.normal(1, shoot.tint, (*shape, 3)))
    levels += white[..., None]
    # Near a sharp corner, the deep samples fall off the next side.
    steps = np.arange(POINTS)[:, None]
    lean = np.where(2 * steps < POINTS, *rng.uniform(-0.35, 0.35, (2, *shape)))
    inside = np.minimum(depths, (np.minimum(steps, steps[::-1]) + 0.5) * _SPACING + depths * lean)
    levels += (0.8 - inside / 0.01).clip(0, 1)[..., None] * (shoot.cardboard - levels)
    levels += shoot.noise * (rng.normal(size=(*depths.shape, 1)) + rng.normal(0, 0.4, levels.shape))
    return np.asarray(levels.clip(0, 255).astype(np.uint8))


def _strangers(ours: Ints, theirs: Ints, rng: np.random.Generator) -> Ints:
    """A false match gets as far as the network only if its colours are alike, so most of these are."""
    own, other = (rims[:, :, 3].reshape(len(rims), 10, -1, 3).mean(axis=2) for rims in (ours, theirs))
    distances = (other**2).sum(axis=(1, 2)) - 2 * np.tensordot(own, other, ((1, 2), (1, 2)))
    np.fill_diagonal(distances, np.inf)
    ranks = (len(ours) / 4) ** rng.random((len(ours), _STRANGERS)) - 1
    return np.take_along_axis(distances.argsort(axis=1), ranks.astype(np.intp), axis=1)


def _facing(inward: Complexes, degrees: Floats) -> Floats:
    """How squarely each point of each rim faces a direction: (seams, POINTS, 1) cosines."""
    return np.asarray((inward[:, None] * spin(degrees)).real)


def _wobble(rng: np.random.Generator, knots: int) -> Floats:
    """Noise that changes slowly along each rim: (seams, POINTS, 1)."""
    weights = (1 - np.abs(np.linspace(0, knots - 1, POINTS) - np.arange(knots)[:, None])).clip(0)
    return np.asarray(rng.normal(size=(SEAMS_A_PUZZLE, knots)) @ weights)[..., None]
