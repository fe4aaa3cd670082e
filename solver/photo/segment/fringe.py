"""What lies just outside the top faces in one photo, learnt from all of its pieces at once.

One lamp gives every piece the same fringe: side wall, then shadow, then surface, each as wide as the way
that the edge faces decides. So black print is not mistaken for shadow where no other piece has any.
Arrays here are ribbons, (points, pieces, offsets), with offsets running outward.
"""

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.segment.palette import SHADES, print_odds, shade_of

_WAYS = 12
_GRADES = 4
_KINDS = SHADES * _GRADES


class Fringe:
    """Scores places for the edge, given ribbons in which it is thought to follow offset `edge`."""

    def __init__(self, codes: Ints, facing: Floats, edge: int, reach: int) -> None:
        """`facing`, (points, pieces), is the angle of the outward normal."""
        odds = print_odds(codes[..., : edge // 2], codes[..., edge + 2 :], codes[..., edge - 2 : edge + 1])
        self._odds = odds
        grades = np.digitize(odds, (-1.5, 0, 1.2))
        self._kinds = (shade_of(np.arange(len(odds))) * _GRADES + grades).astype(np.int16)
        kinds = self._kinds[codes]
        prints = _shares(np.bincount(kinds[..., : edge - 1].ravel(), minlength=_KINDS))
        outside = (
            kinds[..., edge + 1 : edge + 1 + reach]
            + _way(facing)
            + np.arange(reach)[:, None, None].T * _WAYS * _KINDS
        )
        counts = np.bincount(outside.ravel(), minlength=reach * _WAYS * _KINDS).reshape(reach, _WAYS, _KINDS)
        pooled = counts + 0.6 * (np.roll(counts, 1, axis=1) + np.roll(counts, -1, axis=1))
        fringes = 0.97 * _shares(pooled) + 0.03 * _shares(pooled.sum(axis=(0, 1)))
        ratio = np.log((fringes + 0.001) / (prints + 0.004))
        self._tables = ratio.clip(-2.5, 1.5).astype(np.float32).reshape(reach, -1)

    def by_colour(self, codes: Ints) -> Floats:
        """The log odds of an edge after each offset but the last, whatever the width of the fringe."""
        return np.cumsum(self._odds[codes[..., :-1]], axis=2)

    def by_profile(self, codes: Ints, facing: Floats) -> Floats:
        """The same, expecting the usual fringe."""
        kinds = self._kinds[codes[..., 1:]] + _way(facing)
        *near, far = self._tables
        beyond = np.cumsum(far.take(kinds)[..., ::-1], axis=2)[..., ::-1]
        width = kinds.shape[2]
        scores = np.zeros(kinds.shape, np.float32)
        scores[..., : width - len(near)] = beyond[..., len(near) :]
        for distance, table in enumerate(near):
            scores[..., : width - distance] += table.take(kinds[..., distance:])
        return scores


def usual_shifts(shifts: Floats, facing: Floats) -> Floats:
    """The part of (points, pieces) shifts that is common to a piece, or to edges that face one way."""
    own = np.median(shifts, axis=0)
    ways = _way(facing)[..., 0] // _KINDS
    shared = np.array([np.median(np.append((shifts - own)[ways == way], 0)) for way in range(_WAYS)])
    angles = np.arange(_WAYS) * 2 * np.pi / _WAYS
    usual: Floats = own + np.interp(facing, angles, shared, period=2 * np.pi)
    return usual


def _way(facing: Floats) -> Ints:
    """Where the table for the way that an edge faces starts, (points, pieces, 1)."""
    ways: Ints = np.rint(facing[..., None] * (_WAYS / 2 / np.pi)).astype(np.intp) % _WAYS
    return ways * _KINDS


def _shares(counts: Floats | Ints) -> Floats:
    """Counts of kinds, (..., kinds), as shares, each spread a little to the next shades."""
    grid = counts.reshape(*counts.shape[:-1], SHADES, _GRADES)
    spread = grid.astype(np.float64)
    spread[..., 1:, :] += 0.3 * grid[..., :-1, :]
    spread[..., :-1, :] += 0.3 * grid[..., 1:, :]
    shares: Floats = spread.reshape(counts.shape) / (spread.sum(axis=(-2, -1))[..., None] + 1)
    return shares
