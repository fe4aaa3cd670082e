"""Choosing the four corners of a piece, all together, from its many bends.

A cost is roughly minus the log likelihood of a set of corners, and about 0 for a rectangle with knobs.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import areas, as_complex
from solver.photo.segment.raster import resample_all, smooth_all

NO_RECTANGLE = 7  # a cost that few four-cornered pieces reach
_POINTS, _BLUR = 256, 0.8  # round the outline, and how many of them noise is smoothed over
_MOST_BENDS = 14  # four corners, and two bends for each knob or socket, with two to spare
_SETS = np.array(list(combinations(range(_MOST_BENDS), 4)), np.intp).T  # (4, sets)
_SIDES = _SETS * _MOST_BENDS + np.roll(_SETS, -1, axis=0)  # their places in a table from bend to bend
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
    return corners_of([outline])[0]


def corners_of(outlines: list[Floats]) -> list[Corners]:
    """`find_corners` for several outlines at once."""
    even = resample_all([as_complex(outline - outline[0]) for outline in outlines], _POINTS)
    widths = np.abs(areas(even.T)).clip(_TINY) ** 0.5
    lines, rows = (smooth_all(even, _BLUR) / widths).T.copy(), np.arange(len(outlines))[:, None]
    steps = np.abs(lines - np.roll(lines, 1, axis=1)).mean(axis=1, keepdims=True)
    near, far = (
        _bends(lines, np.rint(reach / steps).clip(least)) for reach, least in ((_NEAR, 1), (_FAR, 2))
    )
    strength = near + far / 2
    peaks = (strength >= np.roll(strength, 1, axis=1)) & (strength > np.roll(strength, -1, axis=1))
    peaks[peaks.sum(axis=1) < 4] = np.arange(_POINTS) % (_POINTS // 4) == 0
    tips = np.sort(np.argpartition(np.where(peaks, -strength, np.inf), _MOST_BENDS)[:, :_MOST_BENDS])
    bluntness = _BLUNT_COST * sum(
        (sharp - bend[rows, tips]).clip(0) for sharp, bend in zip(_SHARP, (near, far), strict=True)
    )
    sides = _side_costs(lines, tips, steps) + np.where(peaks[rows, tips], bluntness, np.inf)[..., None]
    costs = sides.reshape(len(lines), -1).take(_SIDES, axis=1).sum(axis=1)
    # Branch and bound: only the sets whose sides cost less than all of the likeliest one need their shapes.
    places = lines[rows, tips]
    bounds = costs.min(axis=1) + _shape_costs(places[rows.T, _SETS[:, costs.argmin(axis=1)]])
    own, sets = np.nonzero(costs <= bounds[:, None])
    costs[own, sets] += _shape_costs(places[own, _SETS[:, sets]])
    best = tips[rows, _SETS.T[costs.argmin(axis=1)]]
    return [*map(Corners, best / _POINTS, costs.min(axis=1).tolist())]


def _at(lines: Complexes, places: Floats | Ints) -> Complexes:
    """The points at (pieces, ...) places along (pieces, points) lines."""
    starts = np.arange(len(lines)).reshape(-1, *[1] * (places.ndim - 1)) * _POINTS
    return lines.take(starts + places.astype(np.intp) % _POINTS)


def _bends(lines: Complexes, reaches: Floats) -> Floats:
    """`geometry.bends` for (pieces, points), each piece with a reach of its own."""
    before, after = (_at(lines, np.arange(_POINTS) + way * reaches) for way in (-1, 1))
    return np.angle((after - lines) * (lines - before).conj())


def _side_costs(lines: Complexes, tips: Ints, steps: Floats) -> Floats:
    """How unlike a side the stretch from each tip to each other is: a side starts and ends on its chord."""
    places, reach = _at(lines, tips)[:, None], np.rint(_SHOULDERS / steps)[..., None]
    headings = np.angle(places[..., None, :] - places[..., None])
    leaving = np.angle(_at(lines, tips[:, None] + reach) - places)[..., None]
    arriving = np.angle(places - _at(lines, tips[:, None] - reach))[..., None, :]
    share = (tips[:, None] - tips[..., None]) % _POINTS / _POINTS
    costs: Floats = (_SHARE_COST * np.abs(share - share.clip(*_SHARES))).astype(np.float32)
    for shoulders in (leaving, arriving):
        astray = np.pi - np.abs(np.abs(shoulders - headings) - np.pi)
        costs += np.log1p(_ASTRAY_COST * np.mean(astray**2, axis=1))
    return costs


def _shape_costs(quads: Complexes) -> Floats:
    """How unlike a rectangle of the piece's own area each of (4, sets) quadrilaterals is."""
    chords = np.roll(quads, -1, axis=0) - quads
    skew, lengths = np.angle(np.roll(chords, -1, axis=0) * chords.conj() * -1j), np.abs(chords) + _TINY
    oblong = np.abs(np.log(lengths[0] * lengths[2] / (lengths[1] * lengths[3]))) / 2
    costs: Floats = _SKEW_COST * (skew**2).sum(axis=0) + _AREA_COST * np.log(areas(quads.T).clip(_TINY)) ** 2
    costs += _OBLONG_COST * (oblong - _OBLONG).clip(0) ** 2
    return costs
