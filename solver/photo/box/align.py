"""The fine pass: sliding a print to where it fits best nearby, and how alike it is there.

An *affine* is a row (a, b, c) of complex numbers, which takes a print's point x + iy to ax + by + c.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_points, project
from solver.photo.box.prints import REACH, Print
from solver.photo.box.pyramid import Pyramid

COARSE, FINE = 10, 24  # pixels to a side
SAY = np.array([1, 1.5, 1.5], np.float32)[:, None, None]  # of luma and chroma: light and glare change luma
_COVERED = 0.6  # of a pixel, for it to count
_STIFFNESS = np.array([3.0] * 4 + [1.0] * 2)  # against stretching and shifting, beside a print of length 1
_WEAKEST = 0.5  # the correlation below which steps grow no longer
_NOISE = 1.5  # levels
_EDGE = 3  # levels from one pixel to the next, above which a difference counts by its root
_BROAD_SAY = 0.35  # of the colours' correlation, beside that of their edges
_FEW = 7  # one point in so many shows how much of a print lies within the picture
_BEST = 0.98  # a correlation that says all that one can


class Template(NamedTuple):
    """A print's pixels at one resolution, ready for inverse compositional alignment (Lucas-Kanade)."""

    pixels: int  # to a side
    points: Floats  # (3, points) x, y and 1
    values: Floats  # (3, 1, points)
    pairs: Ints  # (2, pairs) points that are neighbours
    descent: Floats  # (3, points, 6) from the box's standardised values to a step
    spring: Floats  # (6, 6) from the way gone so far to a step back

    @property
    def colour(self) -> Floats:
        return np.asarray(self.values.mean(axis=(1, 2)))

    @property
    def detail(self) -> float:
        """How much there is to recognise: the usual root of the change from pixel to pixel."""
        return float(np.sqrt((_edges(self.values, self.pairs) ** 2).sum(axis=0)).mean())


def template_of(own: Print, pixels: int) -> Template:
    values, cover = own.planes(pixels)
    inside = cover >= min(_COVERED, cover.max())
    rows, columns = np.nonzero(inside)
    numbers = np.where(inside, np.cumsum(inside).reshape(inside.shape) - 1, -1)
    pairs = np.hstack(
        [[a.ravel(), b.ravel()] for a, b in ((numbers[1:], numbers[:-1]), (numbers[:, 1:], numbers[:, :-1]))]
    )
    x, y = (np.array([columns, rows]) + 0.5) / pixels - REACH
    known, seen = np.where(cover > 0.1, values, np.nan) * SAY, values[:, None, rows, columns]
    shape, length = _standardised(seen)
    down, across = (
        np.nan_to_num(np.array(np.gradient(known, axis=(1, 2)))[..., rows, columns]) * pixels / length
    )
    slopes = np.stack([across * x, down * x, across * y, down * y, across, down], axis=2)
    slopes -= slopes.mean(axis=1, keepdims=True)
    flat, along = slopes.reshape(-1, 6), shape.reshape(-1, 1)
    flat = flat - along * (along.T @ flat)  # brightness and contrast are free
    inverse = np.linalg.inv(flat.T @ flat + np.diag(_STIFFNESS))
    descent = (flat @ inverse).reshape(slopes.shape).astype(np.float32)
    points = np.array([x, y, np.ones_like(x)], np.float32)
    return Template(
        pixels, points, seen, pairs[:, (pairs >= 0).all(axis=0)], descent, _STIFFNESS[:, None] * inverse
    )


def sides_of(affines: Complexes) -> Floats:
    """How long a side is under each of (..., 3) affines."""
    return np.asarray(np.abs((affines[..., 0].conj() * affines[..., 1]).imag) ** 0.5)


def through(matrix: Floats, affines: Complexes) -> Complexes:
    """(..., 3) affines, followed by a homography."""
    centres, halves = affines[..., 2:], affines[..., :2] / 2
    axes = project(matrix, centres + halves) - project(matrix, centres - halves)
    return np.concatenate([axes, project(matrix, centres)], axis=-1)


def turns_of(affines: Complexes) -> Complexes:
    """The nearest rotation and scale to each of (..., 3) affines."""
    return np.asarray((affines[..., 0] - 1j * affines[..., 1]) / 2)


def moved(affines: Complexes, points: Complexes) -> Complexes:
    """(..., points) through (..., 3) affines."""
    return affines[..., :1] * points.real + affines[..., 1:2] * points.imag + affines[..., 2:]


def matrix_of(affine: Complexes) -> Floats:
    return np.vstack([as_points(affine).T, [0, 0, 1]])


def aligned(box: Pyramid, template: Template, affines: Complexes, steps: int) -> Complexes:
    """Each of (places, 3) affines, moved to where the print correlates best."""
    shape, gone = _standardised(template.values)[0], np.zeros((len(affines), 6))
    step = float(np.median(sides_of(affines))) / template.pixels
    for _ in range(steps):
        seen = _standardised(_seen(box, template, affines, step))[0]
        correlations = (seen * shape).sum(axis=(0, 2)).clip(_WEAKEST)
        move = -(seen @ template.descent).sum(axis=0) / correlations[:, None] - gone @ template.spring
        gone += move
        affines = affines + affines[:, :1] * move[:, ::2] + affines[:, 1:2] * move[:, 1::2]
    return affines


def likeness(box: Pyramid, template: Template, affines: Complexes) -> tuple[Floats, Floats]:
    """At each of (places, 3) affines: how alike the pattern is, as Fisher's z, and the box's mean colour."""
    seen = _seen(box, template, affines, float(np.median(sides_of(affines))) / template.pixels)
    broad = (_standardised(seen)[0] * _standardised(template.values)[0]).sum(axis=(0, 2))
    ours, theirs = _edges(template.values, template.pairs), _edges(seen, template.pairs)
    powers = [(each**2).sum(axis=(0, 2)) + 1 for each in (ours, theirs)]
    fine = (ours * theirs).sum(axis=(0, 2)) / np.sqrt(powers[0] * powers[1])
    shown = box.holds(moved(affines, template.points[0, ::_FEW] + 1j * template.points[1, ::_FEW])).mean(
        axis=1
    )
    return shown * (np.arctanh(_BEST * fine) + _BROAD_SAY * np.arctanh(_BEST * broad)), seen.mean(axis=2).T


def _seen(box: Pyramid, template: Template, affines: Complexes, step: float) -> Floats:
    """(3, places, points)."""
    rows = affines.astype(np.complex64)
    return box.sample(
        rows[:, :1] * template.points[0] + rows[:, 1:2] * template.points[1] + rows[:, 2:], step
    )


def _standardised(values: Floats) -> tuple[Floats, Floats]:
    """(3, places, points) with no mean and a length of 1 or, if plain, less; and their lengths before."""
    centred = (values - values.mean(axis=2, keepdims=True)) * SAY
    lengths = np.sqrt((centred**2).sum(axis=(0, 2)) + values.shape[2] * _NOISE**2)[:, None]
    return centred / lengths, lengths


def _edges(values: Floats, pairs: Ints) -> Floats:
    """The changes between neighbours, compressed so that no one bright line decides."""
    changes = (values.take(pairs[0], axis=2) - values.take(pairs[1], axis=2)) * SAY
    return np.asarray(changes / np.sqrt(np.sqrt((changes**2).sum(axis=0) + _EDGE**2)))
