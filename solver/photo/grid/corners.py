"""Choosing the four corners of a piece, all together, from its many bends.

A cost is roughly minus the log likelihood of a set of corners, and about 0 for a rectangle with knobs.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import area, areas, as_complex, bends, resample, smooth, unit

_POINTS, _BLUR = 256, 0.8  # round the outline, and how many of them noise is smoothed over
_MOST_BENDS = 14  # four corners, and two bends for each knob or socket, with two to spare
_NEAR, _FAR = (
    0.05,
    0.14,
)  # piece widths to each side of a bend: a corner turns within both, a knob only in one
_SHARP, _BLUNT_COST = (1.1, 1.15), 2  # radians that a worn corner turns within those; cost of each one short
_SHOULDERS = np.array([0.1, 0.18, 0.26])  # piece widths from a corner at which a side is still on its chord
_ASTRAY_COST = 6  # of a shoulder's squared radian off the chord, inside a logarithm
_SHARES, _SHARE_COST = (0.11, 0.4), 25  # of the outline that one side takes; cost of a whole outline beyond
_SKEW_COST = 5  # of a squared radian off a right angle
_AREA_COST = 12  # of the squared log ratio to the piece's area, in which knobs and sockets about cancel
_OBLONG, _OBLONG_COST = 0.4, 6  # the log ratio of length to breadth that is free; cost of the square of more
_TINY = 1e-3  # keeps the logarithms of a collapsed quadrilateral finite


class Corners(NamedTuple):
    places: Floats  # (4,) how far round the outline each corner lies, rising from 0 to 1
    cost: float


def find_corners(outline: Floats) -> Corners:
    """The likeliest set of corners of an evenly spaced, clockwise (points, 2) outline."""
    line = as_complex(smooth(resample(outline, _POINTS), _BLUR)) / max(abs(area(outline)), _TINY) ** 0.5
    step = float(np.abs(line - np.roll(line, 1)).mean())
    near, far = bends(line, max(1, round(_NEAR / step))), bends(line, max(2, round(_FAR / step)))
    strength = near + far / 2
    peaks = np.flatnonzero((strength >= np.roll(strength, 1)) & (strength > np.roll(strength, -1)))
    if len(peaks) < 4:
        peaks = np.arange(4) * (_POINTS // 4)
    tips = np.sort(peaks[np.argsort(-strength[peaks])[:_MOST_BENDS]])
    bluntness = _BLUNT_COST * (_SHARP - np.column_stack([near, far])[tips]).clip(0).sum(axis=1)
    sets = _sets_of_four(len(tips))
    costs = (bluntness[sets] + _side_costs(line, tips, step)[sets, np.roll(sets, -1, axis=1)]).sum(axis=1)
    costs += _shape_costs(line[tips][sets.T.copy()])
    return Corners(tips[sets[costs.argmin()]] / _POINTS, float(costs.min()))


@cache
def _sets_of_four(count: int) -> Ints:
    return np.array(list(combinations(range(count), 4)), np.intp)


def _side_costs(line: Complexes, tips: Ints, step: float) -> Floats:
    """How unlike a side the stretch from each tip to each other is: a side starts and ends on its chord."""
    places, reach = line[tips, None], np.rint(_SHOULDERS / step).astype(np.intp)
    heading = unit(places.T - places).conj()[..., None]
    leaving = (line[(tips[:, None] + reach) % _POINTS] - places)[:, None]
    arriving = (places - line[(tips[:, None] - reach) % _POINTS])[None]
    astray = [np.mean(np.angle(shoulder * heading) ** 2, axis=2) for shoulder in (leaving, arriving)]
    share = (tips - tips[:, None]) % _POINTS / _POINTS
    costs: Floats = _SHARE_COST * np.abs(share - share.clip(*_SHARES))
    costs += np.log1p(_ASTRAY_COST * np.array(astray)).sum(axis=0)
    return costs


def _shape_costs(quads: Complexes) -> Floats:
    """How unlike a rectangle of the piece's own area each of (4, sets) quadrilaterals is."""
    chords = np.roll(quads, -1, axis=0) - quads
    skew, lengths = np.angle(np.roll(chords, -1, axis=0) * chords.conj() * -1j), np.abs(chords) + _TINY
    oblong = np.abs(np.log(lengths[0] * lengths[2] / (lengths[1] * lengths[3]))) / 2
    costs: Floats = _SKEW_COST * (skew**2).sum(axis=0) + _AREA_COST * np.log(areas(quads.T).clip(_TINY)) ** 2
    costs += _OBLONG_COST * (oblong - _OBLONG).clip(0) ** 2
    return costs
