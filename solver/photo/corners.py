"""Choosing the four corners of a piece, all together, from its many bends."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex
from solver.photo.poses import unit
from solver.photo.trace import area, resample, smooth

_POINTS = 256
_MOST_BENDS = 14
_CHOICES = 16


class Corners(NamedTuple):
    """Ways to see a piece as four-sided, the likeliest first."""

    places: Floats  # (choices, 4) how far round the outline each corner lies, rising from 0 to 1
    costs: Floats  # (choices,) about 0 for a rectangle with knobs


def find_corners(outline: Floats) -> Corners:
    """The best few sets of corners of an evenly spaced, clockwise (points, 2) outline."""
    line = as_complex(smooth(resample(outline, _POINTS), 0.8)) / max(abs(area(outline)), 1e-9) ** 0.5
    step = float(np.abs(line - np.roll(line, 1)).mean())
    sharp = _bend(line, max(1, round(0.05 / step)))
    wide = _bend(line, max(2, round(0.14 / step)))
    strength = sharp + 0.5 * wide
    peaks = np.flatnonzero((strength >= np.roll(strength, 1)) & (strength > np.roll(strength, -1)))
    if len(peaks) < 4:
        peaks = np.arange(4) * (_POINTS // 4)
    bends = np.sort(peaks[np.argsort(-strength[peaks])[:_MOST_BENDS]])
    bluntness = 2 * np.maximum(1.1 - sharp[bends], 0) + 2 * np.maximum(1.15 - wide[bends], 0)
    sets = _sets_of_four(len(bends))
    onward = np.roll(sets, -1, axis=1)
    costs = (bluntness[sets] + _side_costs(line, bends, step)[sets, onward]).sum(axis=1)
    costs += _shape_costs(line[bends][sets])
    best = np.argsort(costs)[:_CHOICES]
    return Corners(bends[sets[best]] / _POINTS, costs[best])


def _bend(line: Complexes, reach: int) -> Floats:
    """The clockwise turn at each point, between the points `reach` before and after it."""
    return np.angle((np.roll(line, -reach) - line) * (line - np.roll(line, reach)).conj())


@cache
def _sets_of_four(count: int) -> Ints:
    return np.array(list(combinations(range(count), 4)), np.intp)


def _side_costs(line: Complexes, bends: Ints, step: float) -> Floats:
    """How unlike a side the stretch from each bend to each other is: a side starts and ends on its chord."""
    tips = line[bends]
    heading = unit(tips[None] - tips[:, None]).conj()[..., None]
    reach = np.rint(np.array([0.1, 0.18, 0.26]) / step).astype(np.intp)
    leaving = line[(bends[:, None] + reach) % _POINTS] - tips[:, None]
    arriving = tips[:, None] - line[(bends[:, None] - reach) % _POINTS]
    astray = np.angle(leaving[:, None] * heading) ** 2, np.angle(arriving[None] * heading) ** 2
    costs: Floats = np.log1p(6 * astray[0].mean(axis=2)) + np.log1p(6 * astray[1].mean(axis=2))
    share = (bends[None] - bends[:, None]) % _POINTS / _POINTS
    costs += 25 * (np.maximum(share - 0.4, 0) + np.maximum(0.11 - share, 0))  # each has about a quarter
    return costs


def _shape_costs(quads: Complexes) -> Floats:
    """How unlike a rectangle of the piece's own area each of (sets, 4) quadrilaterals is."""
    chords = np.roll(quads, -1, axis=1) - quads
    skew = np.angle(np.roll(chords, -1, axis=1) * chords.conj() * -1j)
    lengths = np.log(np.abs(chords) + 1e-6)
    enclosed = ((quads[:, 2] - quads[:, 0]).conj() * (quads[:, 3] - quads[:, 1])).imag / 2
    oblong = np.abs(lengths @ np.array([0.5, -0.5, 0.5, -0.5]))
    costs: Floats = (
        5 * (skew**2).sum(axis=1)
        + 12 * np.log(np.maximum(enclosed, 1e-3)) ** 2
        + 6 * np.maximum(oblong - 0.4, 0) ** 2
    )
    return costs
