"""Fitting poses: one curve onto another, and all the pieces of a group together. No grid is assumed.

Points here are complex, x + iy. A pose is a unit `turn` and a `shift`, and takes z to turn * z + shift.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex, as_points
from solver.work import Progress, Work


class Curves(NamedTuple):
    """Densely and evenly sampled curves, (curves, points), with their unit tangents."""

    points: Complexes
    tangents: Complexes

    @classmethod
    def through(cls, points: Complexes) -> "Curves":
        return cls(points.astype(np.complex64), unit(np.gradient(points, axis=1)).astype(np.complex64))


class Alignment(NamedTuple):
    """How each row of points lies on its curve."""

    turn: Complexes  # (rows,)
    shift: Complexes  # (rows,)
    nearest: Ints  # (rows, points) the curve's sample beside each point
    gaps: Floats  # (rows, points) distance from the curve, positive outside a clockwise outline
    normals: Complexes  # (rows, points) the direction in which each gap is measured
    moved: Complexes  # (rows, points) the points after the pose


class Links(NamedTuple):
    """Points that should meet, each in its own piece's frame. All four arrays are (points,)."""

    piece: Ints
    points: Complexes
    mate: Ints
    mate_points: Complexes


def unit(vectors: Complexes) -> Complexes:
    scaled: Complexes = vectors / np.maximum(np.abs(vectors), 1e-12)
    return scaled


def pose_matrix(turn: Complexes | complex, shift: Complexes | complex) -> Floats:
    """Poses as (..., 3, 3) matrices. A turn that is not of unit length also scales."""
    turn, shift = np.broadcast_arrays(turn, shift)
    matrix = np.zeros((*turn.shape, 3, 3))
    matrix[..., :2, :] = np.stack([as_points(turn), as_points(1j * turn), as_points(shift)], axis=-1)
    matrix[..., 2, 2] = 1
    return matrix


def project(matrix: Floats, points: Complexes) -> Complexes:
    """Points, of any shape, through one 3x3 matrix."""
    x, y, w = (row[0] * points.real + row[1] * points.imag + row[2] for row in matrix)
    projected: Complexes = (x + 1j * y) / w
    return projected


def rigid_fit(points: Complexes, targets: Complexes) -> tuple[Complexes, Complexes]:
    """The least-squares turn and shift, each (...), that take (..., n) points to their targets."""
    centre, target_centre = points.mean(axis=-1), targets.mean(axis=-1)
    turn = unit((targets * (points - centre[..., None]).conj()).sum(axis=-1))
    return turn, target_centre - turn * centre


def align(
    points: Complexes, curves: Curves, which: Ints, start: Ints, tolerance: float, rounds: int = 4
) -> Alignment:
    """Lay each row of (rows, n) points on the curve `which` (rows,), letting the points slide along it.

    `start`, (n,) or (rows, n), guesses the sample beside each point. Gaps well over `tolerance` pull little.
    """
    length = curves.points.shape[1]
    first = (which.astype(np.intp) * length)[:, None]
    samples, tangents = curves.points.ravel(), curves.tangents.ravel()
    per_step = 1 / np.abs(samples[first + length // 2] - samples[first + length // 2 - 1])
    nearest = np.broadcast_to(start, points.shape).astype(np.intp)
    points = points.astype(np.complex64)
    turn, shift = rigid_fit(points, samples[first + nearest])
    for remaining in range(rounds, -1, -1):
        moved = turn[:, None] * points + shift[:, None]
        at = first + nearest
        slide = ((moved - samples[at]) * tangents[at].conj()).real * per_step
        nearest = np.clip(nearest + np.rint(slide).astype(np.intp), 0, length - 1)
        at = first + nearest
        normals = tangents[at] * np.complex64(-1j)
        gaps = ((moved - samples[at]) * normals.conj()).real
        if remaining:
            centre = moved.mean(axis=1)
            motions = rigid_motions(moved - centre[:, None], normals)
            step = -regress(motions, gaps, 1 / (1 + (gaps / tolerance) ** 2))
            spin = unit(1 + 1j * step[:, 2])
            turn, shift = turn * spin, (shift - centre) * spin + centre + as_complex(step)
    return Alignment(turn, shift, nearest, gaps, normals, moved)


def rigid_motions(points: Complexes, normals: Complexes) -> Floats:
    """How far (rows, n) points move along their normals per unit of x, y and angle: (rows, 3, n)."""
    return np.stack([normals.real, normals.imag, (points.conj() * normals).imag], axis=1)


def regress(terms: Floats, values: Floats, weights: Floats) -> Floats:
    """Each row's weighted least-squares factors, (rows, k), of (rows, k, n) terms for (rows, n) values."""
    weighted = terms * weights[:, None]
    square = weighted @ terms.transpose(0, 2, 1)
    square += 1e-3 * np.eye(terms.shape[1], dtype=square.dtype)  # a straight curve can slide freely
    return np.linalg.solve(square, weighted @ values[..., None])[..., 0]


def fit_poses(
    turns: Complexes, shifts: Complexes, links: Links, rounds: int = 3, trust: Floats | float = 1.0
) -> Work[tuple[Complexes, Complexes]]:
    """Improve rough (pieces,) poses together, so that linked points meet and errors do not add up.

    Any number of groups can be fitted at once. Each stays about where it was, as does an unlinked piece.
    `trust` weighs each link.
    """
    count = len(turns)
    if not len(links.piece):
        return turns, shifts
    ends = np.stack([links.piece, links.mate]).astype(np.intp)
    local = np.stack([links.points, links.mate_points])
    uses = np.maximum(np.bincount(ends.ravel(), minlength=count), 1)
    centres = _sum_by(ends, local, count) / uses
    for _ in range(rounds):
        arms = turns[ends] * (local - centres[ends])
        places = turns * centres + shifts
        misses = (arms[0] + places[ends[0]]) - (arms[1] + places[ends[1]])
        weights = trust / np.sqrt(1 + (np.abs(misses) / (3 * np.median(np.abs(misses)) + 1e-9)) ** 2)
        moves, angles = yield from _relax(ends, arms, misses, weights, count)
        turns = turns * np.exp(1j * angles)
        shifts = places + moves - turns * centres
    return turns, shifts


def _relax(
    ends: Ints, arms: Complexes, misses: Complexes, weights: Floats, count: int
) -> Work[tuple[Complexes, Floats]]:
    """One Gauss-Newton step by conjugate gradients, whose cost grows only with the number of links."""
    signed = np.stack([weights, -weights])

    def forces(stretch: Complexes) -> Floats:
        pulls = signed * stretch
        torques = np.bincount(ends.ravel(), (arms.conj() * pulls).imag.ravel(), count)
        return np.column_stack([as_points(_sum_by(ends, pulls, count)), torques])

    mass = np.bincount(ends.ravel(), np.abs(signed).ravel(), count)
    inertia = np.bincount(ends.ravel(), (weights * np.abs(arms) ** 2).ravel(), count)
    stiffness = np.column_stack([mass, mass, inertia]) + 1e-9
    step = np.zeros((count, 3))
    residual = forces(-misses)
    direction = residual / stiffness
    energy = start = float((residual * direction).sum())
    for _ in range(400):
        if energy <= 1e-7 * start + 1e-18:
            break
        motion = as_complex(direction)[ends] + 1j * direction[:, 2][ends] * arms
        response = forces(motion[0] - motion[1]) + 1e-7 * stiffness * direction
        reach = energy / (direction * response).sum()
        step += reach * direction
        residual = residual - reach * response
        energy, before = float((residual**2 / stiffness).sum()), energy
        direction = residual / stiffness + energy / before * direction
        yield Progress(1, "Fitting the pieces together")
    return as_complex(step), step[:, 2]


def _sum_by(index: Ints, values: Complexes, count: int) -> Complexes:
    flat = index.ravel()
    return np.bincount(flat, values.real.ravel(), count) + 1j * np.bincount(flat, values.imag.ravel(), count)
