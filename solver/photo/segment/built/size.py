"""The size of a piece in a photo that shows no loose one: that on which its knobs agree."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats
from solver.photo.segment.built.borders import Borders, find_borders
from solver.photo.segment.built.knobs import SPREAD
from solver.photo.segment.raster import opening
from solver.work import Pausing

_LEAST_SIDE = 22  # pixels; smaller knobs are only bumps
_NEIGHBOUR = 3  # sides along a border to the next knob
_PARALLEL = 0.5  # the cosine of four times the angle between two knobs of one grid
_KERNEL = 0.3  # log sides


class Vote(NamedTuple):
    weight: float  # the sum of the fits of the knobs that agree
    side: float  # pixels


def vote(masks: Iterable[Bools]) -> Pausing[Vote]:
    """The strongest in any of the masks."""
    best = Vote(0, 0)
    for mask in masks:
        yield
        smooth = opening(~opening(~mask, 1), 1)
        sizes, weights = _ballots((yield from find_borders(smooth, _LEAST_SIDE, min(mask.shape))))
        if weights.any():
            trials = np.unique(sizes)
            near = (np.abs(trials[:, None] - sizes) < _KERNEL) * weights
            # Print has many more small shapes than large ones.
            mode = near[(near.sum(axis=1) * np.exp(trials / 2)).argmax()]
            best = max(best, Vote(float(mode.sum()), float(np.exp(np.average(sizes, weights=mode)))))
    return best


def _ballots(borders: Borders) -> tuple[Floats, Floats]:
    """Each knob's log side, and its weight: none unless a like one lies close by, on the same grid."""
    knobs = borders.knobs.take(np.argsort(borders.knobs.place))
    loops, sizes, weights = borders.loops[knobs.place], np.log(knobs.side), np.zeros(len(knobs.fit))
    for skip in (1, 2):
        first, second = np.s_[:-skip], np.s_[skip:]
        agree = (loops[first] == loops[second]) & (abs(sizes[first] - sizes[second]) < np.log(SPREAD))
        agree &= knobs.place[second] - knobs.place[first] < _NEIGHBOUR * knobs.side[first]
        agree &= ((knobs.outward[first] / knobs.outward[second]) ** 4).real > _PARALLEL
        for either in (first, second):
            weights[either] = np.maximum(
                weights[either], agree * np.sqrt(knobs.fit[first] * knobs.fit[second])
            )
    return sizes, weights
