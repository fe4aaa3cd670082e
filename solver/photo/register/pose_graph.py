"""Pose-graph optimisation: all the pieces of a group fitted together, so that errors do not add up."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose, as_complex, as_points
from solver.work import Pausing

_OUTLIER = 3  # times the median miss: a tie that misses by more pulls no harder
_MOST_ITERATIONS = 400  # of conjugate gradients, each of which carries an error one piece further
_PRECISION = 1e-7  # the share of the starting residual that may be left; it also holds each group in place
_TINY = 1e-9  # keeps a piece with no ties from dividing by zero


class Ties(NamedTuple):
    """Points that should meet."""

    pieces: Ints  # (seams, 2)
    points: Complexes  # (seams, 2, points) each in its own piece's frame


def optimise_poses(poses: Pose, ties: Ties, steps: int, trust: Floats | float = 1.0) -> Pausing[Pose]:
    """Improve rough (pieces,) poses by some Gauss-Newton steps. `trust`, (seams, 1), weighs the seams.

    Any number of groups can be fitted at once. Each stays about where it was, as does a piece with no ties.
    """
    if not len(ties.pieces):
        return poses
    count = len(poses.shift)
    ends, local = ties.pieces.T.repeat(ties.points.shape[2], axis=1), np.hstack(list(ties.points))
    trust = np.broadcast_to(trust, ties.points[:, 0].shape).ravel()
    centres = _sum_by(ends, local, count) / np.bincount(ends.ravel(), minlength=count).clip(1)
    for _ in range(steps):
        places, placed = poses.apply(centres), poses.take(ends).apply(local)
        misses = placed[0] - placed[1]
        weights = trust / np.hypot(1, np.abs(misses) / (_OUTLIER * np.median(np.abs(misses)) + _TINY))
        step = yield from _conjugate_gradients(ends, placed - places[ends], misses, weights, count)
        rotation = np.exp(1j * step[:, 2])
        poses = Pose(rotation, as_complex(step) + places * (1 - rotation)) @ poses
    return poses


def _conjugate_gradients(
    ends: Ints, arms: Complexes, misses: Complexes, weights: Floats, count: int
) -> Pausing[Floats]:
    """Each piece's x, y and angle, (pieces, 3), at which the ties balance, as if they were springs."""
    signed = np.stack([weights, -weights])

    def forces(stretch: Complexes) -> Floats:
        pulls = signed * stretch
        torques = np.bincount(ends.ravel(), (arms.conj() * pulls).imag.ravel(), count)
        return np.column_stack([as_points(_sum_by(ends, pulls, count)), torques])

    mass = np.bincount(ends.ravel(), np.abs(signed).ravel(), count)
    inertia = np.bincount(ends.ravel(), (weights * np.abs(arms) ** 2).ravel(), count)
    stiffness = np.column_stack([mass, mass, inertia]) + _TINY
    step = np.zeros((count, 3))
    residual = forces(-misses)
    direction = residual / stiffness
    energy = start = float((residual * direction).sum())
    for _ in range(_MOST_ITERATIONS):
        if energy <= _PRECISION * start + _TINY**2:
            break
        motion = as_complex(direction)[ends] + 1j * direction[:, 2][ends] * arms
        response = forces(motion[0] - motion[1]) + _PRECISION * stiffness * direction
        reach = energy / (direction * response).sum()
        step += reach * direction
        residual = residual - reach * response
        energy, before = float((residual**2 / stiffness).sum()), energy
        direction = residual / stiffness + energy / before * direction
        yield
    return step


def _sum_by(index: Ints, values: Complexes, count: int) -> Complexes:
    flat = index.ravel()
    return np.bincount(flat, values.real.ravel(), count) + 1j * np.bincount(flat, values.imag.ravel(), count)
