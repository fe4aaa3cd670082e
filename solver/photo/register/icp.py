"""Point-to-plane iterative closest points (ICP), for many rigid bodies at once.

The points stand in one row, body after body, and `counts`, (bodies,), says how many each body has.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose

_LEVER = 1 / 3  # piece widths: damping resists a turn as it does the slide of a point this far from the pivot


class Correspondences(NamedTuple):
    """Where moving points meet the outline that they are laid on. All arrays are (points,)."""

    nearest: Ints  # that outline's point beside each
    places: Complexes
    normals: Complexes  # out of that outline
    gaps: Floats  # along the normals, so negative in an overlap
    facing: Floats  # 1 where the two outlines face each other squarely, -1 where they lie the same way


def icp(
    found: Correspondences,
    counts: Ints,
    correspond: Callable[[Pose, Ints], Correspondences],
    tolerances: Iterable[float],
    damping: float,
) -> tuple[Pose, Correspondences]:
    """The motion of each body that closes its gaps, and the correspondences after it.

    There is one Gauss-Newton step for each tolerance, beyond which a gap pulls little (Geman-McClure).
    `correspond` is given the motions so far and the last nearest points. `damping`, a number of points that
    hold still, stops a straight seam from sliding.
    """
    pivots = _totals(found.places, counts) / counts.clip(1)
    pivot = pivots.astype(np.complex64).repeat(counts)
    motion, stiffness = Pose.identity(len(counts)), damping * np.array([1, 1, _LEVER**2])
    for tolerance in tolerances:
        weights = squarely(found.facing) / (1 + (found.gaps / tolerance) ** 2) ** 2
        motions = rigid_motions(found.places - pivot, found.normals)
        x, y, angle = _regress(motions, -found.gaps, weights, counts, stiffness)
        rotation = np.exp(1j * angle)
        motion = Pose(rotation, x + 1j * y + pivots * (1 - rotation)) @ motion
        found = correspond(motion, found.nearest)
    return motion, found


def squarely(facing: Floats) -> Floats:
    """How much a correspondence counts: 1 where outlines face each other, and 0 from 60 degrees askew."""
    return (2 * facing - 1).clip(0)


def rigid_motions(points: Complexes, normals: Complexes) -> list[Floats]:
    """How far points move along their normals for a unit of x, of y and of angle about the origin."""
    return [normals.real, normals.imag, (points.conj() * normals).imag]


def _regress(terms: list[Floats], values: Floats, weights: Floats, counts: Ints, ridge: Floats) -> Floats:
    """Ridge regression: each body's factors, (terms, bodies), with which the terms best sum to the values."""
    size, columns = len(terms), np.stack([*terms, values])
    if len(counts) and not np.ptp(
        counts
    ):  # bodies of one size allow a matrix product, which is twice as fast
        shape = size + 1, len(counts), counts[0]
        normal = (columns * weights).reshape(shape)[:size].swapaxes(0, 1) @ columns.reshape(shape).transpose(
            1, 2, 0
        )
    else:
        normal = np.empty((len(counts), size, size + 1))
        for row, term in enumerate(terms):
            normal[:, row, row:] = _totals(weights * term * columns[row:], counts).T
            normal[:, row:, row] = normal[:, row, row:size]
    return np.linalg.solve(normal[..., :size] + np.diag(ridge), normal[..., size:])[..., 0].T


def _totals(values: Floats | Complexes, counts: Ints) -> Any:
    """(..., points) summed to (..., bodies)."""
    totals, filled = np.zeros((*values.shape[:-1], len(counts)), values.dtype), counts > 0
    totals[..., filled] = np.add.reduceat(values, (np.cumsum(counts) - counts)[filled], axis=-1)
    return totals
