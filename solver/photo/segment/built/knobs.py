"""Knobs and sockets along outlines. Little else has their form, and they tell a piece's size and direction.

Stretches of every length are compared with a few model knobs, by Procrustes distance.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints, expand_ranges
from solver.geometry import as_complex, as_points, resample, spin, unit
from solver.work import Pausing

_POINTS = 21  # compared along a stretch
_SHOULDER = 0.16  # of a stretch, at each end
_NECKS, _SLOPES = (115, 135), (-15, 0, 15)  # degrees from the side's line, of the models' necks and shoulders
_THROATS = 0.4, 0.8  # the radius of the turn between the two, in radii of the head
_SKEWS = [lean + 1j * height for lean in (-0.15, 0, 0.15) for height in (0.8, 1.1)]  # as by a slant
_JITTER = 0.3  # pixels by which a traced border strays
_MISFIT = 0.092  # the root mean square distance from a model, over the stretch's radius; corners have more
_NECK_WIDTH = 0.33  # of a stretch, between its quarters; a quick test that most stretches fail
_RATIO = 2**0.2  # from one length of stretch to the next
_SIDE = 0.78  # a piece's side, in lengths of a stretch
_BATCH = 1000  # stretches compared between pauses
SPREAD = 1.45  # times larger or smaller than usual that a knob may be, with slant


class Knobs(NamedTuple):
    """Sockets count as knobs."""

    place: Ints  # of its tip, among the points of the outlines laid end to end
    base: Complexes  # the middle between its shoulders
    outward: Complexes  # away from what the outline encloses, at length 1
    side: Floats  # of a piece that has a knob of this size
    fit: Floats  # from 0, barely a knob, to 1

    def take(self, which: Ints | Bools) -> "Knobs":
        return Knobs(*(field[which] for field in self))  # type: ignore[arg-type]

    @property
    def alignment(self) -> float:
        """1 if all point along the rows and columns of one grid, and near 0 if they point anyhow."""
        return float(abs(self.outward**4 @ self.fit**2) / (self.fit @ self.fit + 1e-9))


@cache
def _models() -> Complexes:
    """(points, models), centred and of norm 1. Each runs along the real axis."""
    models = []
    for neck, slope, throat in product(_NECKS, _SLOPES, _THROATS):
        arcs = np.array([throat, 2, throat]) / (2 + 2 * throat) * (1 - 2 * _SHOULDER)
        ends, headings = (
            np.cumsum([0, _SHOULDER, *arcs, _SHOULDER]),
            [slope, slope, -neck, neck, -slope, -slope],
        )
        line = np.cumsum(spin(np.interp(np.linspace(0, 1, 10 * _POINTS), ends, headings)))
        for skew in _SKEWS:
            knob = as_complex(resample(as_points(line.real + skew * line.imag), _POINTS, closed=False))
            models += [knob, knob.conj()]
    centred = np.transpose(models) - np.mean(models, axis=1)
    return np.asarray(centred / np.linalg.norm(centred, axis=0), np.complex64)


def find_knobs(outlines: list[Complexes], least: float, most: float) -> Pausing[Knobs]:
    """The knobs of pieces with sides between two lengths, on outlines whose points are one unit apart."""
    counts = np.array([len(line) for line in outlines], np.intp)
    starts, points = np.cumsum(counts) - counts, np.concatenate([np.zeros(0), *outlines]).astype(np.complex64)
    found = [Knobs(counts[:0], points[:0], points[:0], np.zeros(0), np.zeros(0))]
    for length in least / _SIDE * _RATIO ** np.arange(np.log(most / least) / np.log(_RATIO)):
        stride, reach = max(1, round(length / 30)), np.linspace(-length / 2, length / 2, _POINTS)
        lines, tips = expand_ranges(0 * counts, np.where(counts > 2 * length, counts // stride, 0))
        tips *= stride
        ends = [points[starts[lines] + (tips + int(way * length / 4)) % counts[lines]] for way in (-1, 1)]
        bent = np.flatnonzero(np.abs(ends[1] - ends[0]) < _NECK_WIDTH * length)
        for first in range(0, len(bent), _BATCH):
            yield
            line, tip = lines[bent[first : first + _BATCH], None], tips[bent[first : first + _BATCH], None]
            places = starts[line] + (tip + np.rint(reach).astype(np.intp)) % counts[line]
            found.append(_matches(points[places], places[:, _POINTS // 2], length * _SIDE))
    knobs = Knobs(*map(np.concatenate, zip(*found, strict=True)))
    taken, best = np.zeros(len(points), bool), []
    for index in np.argsort(-knobs.fit).tolist():
        if not taken[place := knobs.place[index]]:
            half = int(knobs.side[index] / _SIDE / 3)
            taken[max(place - half, 0) : place + half] = True
            best.append(index)
    return knobs.take(np.array(best, np.intp))


def _matches(stretches: Complexes, places: Ints, side: float) -> Knobs:
    """Those of (stretches, points) that have the form of a model."""
    centred = stretches - stretches.mean(axis=1, keepdims=True)
    norms = np.linalg.norm(centred, axis=1) + 1e-9
    likeness = centred @ _models().conj()
    turn = likeness[np.arange(len(places)), np.abs(likeness).argmax(axis=1)] / norms
    fit = 1 - (1 - np.abs(turn) ** 2) / (_MISFIT**2 + _POINTS * (_JITTER / norms) ** 2)
    base = (stretches[:, 0] + stretches[:, -1]) / 2
    return Knobs(places, base, -1j * unit(turn), np.full(len(fit), side), fit).take(fit > 0)
