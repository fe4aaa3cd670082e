"""What the surest pieces, the *anchors*, teach: how the puzzle lies in the box picture, and its lattice.

On the *plane* the picture is seen from straight above, its rows run along x, and a side is 1 long.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats
from solver.geometry import Pose, as_points, unit
from solver.photo.box.align import moved, sides_of, through, turns_of

_STEPS, _NUDGE = 6, 1e-4  # of Gauss-Newton, and for its derivatives
_STRAIN = 0.05  # by which an anchor's size, shape and angle usually err
_USUAL_SLANT = 0.008, 0.008, 0.15, 0.15, 1, 1  # perspective per side; stretch and shear; scale and turn
_FEWEST = 8  # anchors that show a lattice
_NEARBY = 2.5  # sides, over which the lattice is taken to be even
_PITCHES = np.linspace(0.93, 1.07, 29)  # times the size of the anchors' cells
_MOST_ANCHORS = 300  # more add only time
_COHERENT = 0.55  # the mean cosine between the anchors' phases and their neighbours', in a real lattice
_TIGHTEST, _HALF_KNOWN = 3.0, 0.4  # a von Mises concentration, and the anchors' weight that gives half of it
_OFF_LATTICE = 0.1  # the share of pieces whose corners mislead


def fit_plane(affines: Complexes, cornered: Bools) -> Floats:
    """The homography from the box to the plane that leaves the (anchors, 3) most nearly square and alike.

    Only the `cornered` ones say which way the rows run. Of four ways, the picture's nearest is taken.
    """
    turns = unit(turns_of(affines))[cornered]
    heading = np.exp(1j * np.angle((turns**4).sum()) / 4)
    start = Pose(heading * np.median(sides_of(affines)), affines[:, 2].mean()).inverse().matrix()
    level, terms, looseness = through(start, affines), np.zeros(6), np.array(_USUAL_SLANT)
    for _ in range(_STEPS):
        turns = unit(turns_of(through(_slant(terms), level)))
        turns = np.where(cornered, 1j ** np.rint(np.angle(turns) / (np.pi / 2)), turns)
        tried = [through(_slant(terms + nudge), level) for nudge in np.eye(7, 6, -1) * _NUDGE]
        misses = as_points(np.array(tried)[..., :2] - turns[:, None] * [1, 1j]).reshape(7, -1, 4) / _STRAIN
        trust = np.repeat(1 / (1 + (misses[0] ** 2).mean(axis=1)), 4)
        slopes = (misses[1:] - misses[0]).reshape(6, -1) / _NUDGE
        curve = (slopes * trust) @ slopes.T + np.diag(looseness**-2)
        terms -= np.linalg.solve(curve, (slopes * trust) @ misses[0].ravel() + terms / looseness**2)
    return _slant(terms) @ start


def _slant(terms: Floats) -> Floats:
    across, down, stretch, shear, scale, turn = terms
    return np.array(
        [[1 + scale + stretch, shear - turn, 0], [shear + turn, 1 + scale - stretch, 0], [across, down, 1]]
    )


class Lattice(NamedTuple):
    """Where cells have their centres. Its phase comes from the anchors nearby, so a lid may bend."""

    anchors: Complexes  # their centres on the plane
    pitch: Floats  # (2,) from column to column, and from row to row

    @classmethod
    def fit(cls, affines: Complexes, corners: Complexes) -> "Lattice | None":
        """From anchors' affines to the plane, and their own (anchors, 4) corners. None if they show none."""
        if len(affines) < _FEWEST:
            return None
        few = slice(None, None, len(affines) // _MOST_ANCHORS + 1)
        centres = affines[few, 2]
        cells = 2 * np.abs(as_points(moved(affines[few], corners[few]) - centres[:, None])).mean(axis=1)
        apart = centres - centres[:, None]
        weights = _nearness(np.abs(apart)) * (np.abs(apart) > 1 / 2)
        near = weights > 0.02
        pitches = np.median(cells, axis=0) * _PITCHES[:, None]
        waves = np.cos(2 * np.pi * as_points(apart[near]) / pitches[:, None])
        coherence = weights[near] @ waves / (weights[near].sum() + 1)
        return (
            cls(centres, pitches[coherence.argmax(axis=0), [0, 1]])
            if coherence.max(axis=0).min() > _COHERENT
            else None
        )

    def log_prior(self, points: Complexes) -> Floats:
        """How much likelier a centre is at each point than anywhere, by the anchors that are not there."""
        apart = np.abs(points[:, None] - self.anchors)
        weights = _nearness(apart) * (apart > 1 / 2)
        return self._log_prior(as_points(points), weights @ self._phases(), weights.sum(axis=1)[:, None])

    def log_priors(self, x: Floats, y: Floats) -> Floats:
        """The same for a raster, (y, x), by all the anchors."""
        across, down = _nearness(x[:, None] - self.anchors.real), _nearness(y[:, None] - self.anchors.imag)
        sums = np.stack([(down * phases) @ across.T for phases in self._phases().T], axis=-1)
        return self._log_prior(as_points(x + 1j * y[:, None]), sums, (down @ across.T)[..., None])

    def _phases(self) -> Complexes:
        return np.exp(-2j * np.pi * as_points(self.anchors) / self.pitch)

    def _log_prior(self, points: Floats, sums: Complexes, weights: Floats) -> Floats:
        pull = _TIGHTEST * sums * np.exp(2j * np.pi * points / self.pitch) / (weights + _HALF_KNOWN)
        ratio = np.exp(pull.real.sum(axis=-1)) / np.i0(np.abs(pull)).prod(axis=-1)
        return np.asarray(np.log(_OFF_LATTICE + (1 - _OFF_LATTICE) * ratio))


def _nearness(distances: Floats) -> Floats:
    return np.exp(-((distances / _NEARBY) ** 2) / 2)
