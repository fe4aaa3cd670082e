"""Finding where posed pieces touch, and closing their gaps by ICP. `noise` is a true seam's usual gap."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose, unit
from solver.photo.freeform.outlines import Outlines
from solver.photo.register.icp import Correspondences, icp

STRIDE = 2  # every second outline point looks for the mate
NEAR = 0.14  # points further from the mate than this say nothing
SEAM_NOISES = 3  # the gaps in a true seam stay within so many times the noise
_SEAM_SLACK, _SEAM_FACING = 0.004, 0.7  # what resampling adds to a gap; the cosine within which outlines face
_ROUGH_STRIDE = 10  # enough points to notice a knob that lies on the mate
_CAPTURE, _STEPS, _DAMPING = 0.04, 4, 0.1  # of ICP from a proposal, whose gaps are about so wide
_SETTLING, _SETTLING_DAMPING = 0.01, 1  # the same for a seam that is nearly closed
_SAME_POSE = 0.12  # piece widths and radians


class Pairs(NamedTuple):
    """Pieces, each posed in the frame of a mate. All arrays are (pairs,)."""

    pieces: Ints
    mates: Ints
    rotations: Complexes
    shifts: Complexes

    @property
    def poses(self) -> Pose:
        return Pose(self.rotations, self.shifts)

    def take(self, rows: Ints | Bools | slice) -> "Pairs":
        return Pairs(self.pieces[rows], self.mates[rows], *self.poses.take(rows))

    def swapped(self, where: Bools | bool = True) -> "Pairs":
        """The same pairs, with piece and mate changing places where asked."""
        back = Pairs(self.mates, self.pieces, *self.poses.inverse())
        return Pairs(*(np.where(where, new, old) for new, old in zip(back, self, strict=True)))

    def firsts(self) -> Ints:
        """The rows that do not nearly repeat an earlier row."""
        pairs = self.swapped(self.pieces > self.mates)
        pose = np.stack([np.angle(pairs.rotations), pairs.shifts.real, pairs.shifts.imag]) / _SAME_POSE
        keys = np.vstack([np.rint(pose).astype(np.intp), pairs.pieces, pairs.mates])
        order = np.lexsort(keys)
        return np.sort(order[np.diff(keys[:, order], axis=1, prepend=-1).any(axis=0)])


NO_PAIRS = Pairs(np.zeros(0, np.intp), np.zeros(0, np.intp), *Pose.identity(0))


class Contact(NamedTuple):
    """The points of pieces that come near their mates, pair after pair. All arrays are (points,)."""

    rows: Ints  # the pair
    points: Ints
    mate_points: Ints
    gaps: Floats  # as in `Correspondences`
    facing: Floats

    def take(self, rows: Ints | Bools) -> "Contact":
        return Contact._make(np.asarray(column)[rows] for column in self)

    def touching(self, noise: float) -> Bools:
        """Which points are part of a seam."""
        return (np.abs(self.gaps) < SEAM_NOISES * noise + _SEAM_SLACK) & (self.facing > _SEAM_FACING)

    def evenly(self, count: int) -> "Contact":
        """So many points of each pair that has any, as (pairs, count) arrays."""
        counts = np.bincount(self.rows)
        firsts, counts = (np.cumsum(counts) - counts)[counts > 0, None], counts[counts > 0, None]
        return self.take(firsts + counts * np.arange(count) // count)


def depths(outlines: Outlines, pairs: Pairs) -> Floats:
    """Roughly how deep each piece reaches into its mate, from a few of its points."""
    points, rows = outlines.sample(pairs.pieces, _ROUGH_STRIDE)
    distances = outlines.distances[outlines.cells(pairs.mates[rows], _carry(outlines, pairs, points, rows))]
    return -np.minimum.reduceat(distances, np.searchsorted(rows, np.arange(len(pairs.pieces))))


def find_contact(outlines: Outlines, pairs: Pairs, stride: int = STRIDE) -> Contact:
    """Where the pairs come near each other as they lie."""
    points, rows = outlines.sample(pairs.pieces, stride)
    near = outlines.distances[outlines.cells(pairs.mates[rows], _carry(outlines, pairs, points, rows))] < NEAR
    return _contact(outlines, pairs, points[near], rows[near])


def register(
    outlines: Outlines, pairs: Pairs, noise: float, bodies: tuple[Ints, Pose] | None = None
) -> tuple[Contact, Pairs]:
    """Close the gaps, moving each pair by itself or each body as one.

    `bodies` gives each pair's body, in rising order, and its mate's pose in the frame of the bodies.
    """
    tolerances = np.geomspace(max(_CAPTURE, SEAM_NOISES * noise), SEAM_NOISES * noise, _STEPS).tolist()
    return _icp(outlines, pairs, find_contact(outlines, pairs), tolerances, _DAMPING, bodies)


def settle(outlines: Outlines, pairs: Pairs, contact: Contact, noise: float) -> tuple[Contact, Floats]:
    """Let each pair give a little by itself. Returns the contact, and each seam's squared strain."""
    tolerances = [_SETTLING + (SEAM_NOISES + 1) * noise, SEAM_NOISES * noise]
    settled, moved = _icp(outlines, pairs, contact, tolerances, _SETTLING_DAMPING)
    before, after = (_carry(outlines, poses, contact.points, contact.rows) for poses in (pairs, moved))
    squares = sums(contact.rows, np.abs(after - before) ** 2 / (_SETTLING + noise) ** 2, len(pairs.pieces))
    return settled, squares / np.bincount(contact.rows, minlength=len(squares)).clip(1)


def sums(sets: Ints, values: Floats, count: int) -> Floats:
    """The total of the values in each of `count` sets."""
    return np.bincount(sets, values, count).astype(float, copy=False)


def _icp(
    outlines: Outlines,
    pairs: Pairs,
    contact: Contact,
    tolerances: list[float],
    damping: float,
    bodies: tuple[Ints, Pose] | None = None,
) -> tuple[Contact, Pairs]:
    numbers, frames = bodies or (np.arange(len(pairs.pieces)), Pose.identity(len(pairs.pieces)))
    frame, back, placed = _each(frames, contact.rows), frames.inverse(), frames @ pairs.poses

    def correspondences(found: Contact) -> Correspondences:
        at = found.mate_points
        places, normals = frame.apply(outlines.points[at]), frame.rotation * outlines.normals[at]
        return Correspondences(at, places, normals, found.gaps, found.facing)

    def correspond(motions: Pose, _: Ints) -> Correspondences:
        nonlocal pairs, contact
        pairs = Pairs(pairs.pieces, pairs.mates, *back @ motions.take(numbers) @ placed)
        contact = _contact(outlines, pairs, contact.points, contact.rows)
        return correspondences(contact)

    counts = np.bincount(numbers[contact.rows], minlength=numbers.max(initial=-1) + 1)
    icp(correspondences(contact), counts, correspond, tolerances, damping)
    return contact, pairs


def _each(poses: Pose, rows: Ints) -> Pose:
    """A pose for each point, in single precision, which is twice as fast."""
    return Pose(*(part.astype(np.complex64)[rows] for part in poses))


def _carry(outlines: Outlines, pairs: Pairs, points: Ints, rows: Ints) -> Complexes:
    return np.asarray(_each(pairs.poses, rows).apply(outlines.points[points]))


def _contact(outlines: Outlines, pairs: Pairs, points: Ints, rows: Ints) -> Contact:
    mate_points, gaps = outlines.locate(pairs.mates[rows], _carry(outlines, pairs, points, rows))
    normals = outlines.normals[points] * unit(pairs.rotations).astype(np.complex64)[rows]
    return Contact(rows, points, mate_points, gaps, -(normals * outlines.normals[mate_points].conj()).real)
