"""Camera calibration: undoing what each photo did to its outlines, as estimated from the gaps in seams.

A photo has a scale, a stretch and a perspective. Its outlines also lie a little outside or inside the true
cut: all round from blur, more in some directions from shadow, and towards the camera from thickness.
*Spots* are photo points, centred and scaled to about 1. *Level* points are in piece widths on a level table.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose, area, as_complex, project, unit
from solver.photo.model import Piece
from solver.photo.register.icp import rigid_motions
from solver.work import Pausing

# The terms are log scale, stretch (2), perspective (2) and, in piece widths, the four margins. These are
# their prior standard deviations: for what all the photos share, and for what each adds.
_SHARED_SPREAD = np.array([1e-4, 0.05, 0.05, 0.05, 0.05, 0.02, 0.01, 0.01, 0.01])
_OWN_SPREAD = np.array([0.05, 0.01, 0.01, 0.02, 0.02, 0.003, 0.002, 0.002, 0.002])
_TERMS, _TILTS, _MARGINS = len(_OWN_SPREAD), slice(3, 5), slice(5, None)
_MOST_CAMERAS = 200  # more photos than this come from a scanner or a rig, which stays put
_ERRORS_PER_SEAM = 4.75  # independent ones, as neighbouring points err together
_LEAST_NOISE = 5e-4  # piece widths
_OUTLIER = 2  # times a seam's noise: a gap this wide counts half
_SLIDING = 1e-3  # the ridge that lets a straight seam be solved for
_MAD_TO_SIGMA, _LEAST_SCATTER = 1.5, 0.01  # for the scatter of log sizes
_ONE_PUZZLE = 0.2  # log widths by which the pieces of one puzzle may differ from the usual
_SIGNIFICANT, _SIGNIFICANT_TILT = 3, 4  # standard errors that the mix of pieces does not explain
_MOST_KNOBS = 0.25  # by which knobs change a log size; more comes from a wrong corner
_SIZE_PER_DEPTH = 1.5  # in perspective an area shrinks with the cube of depth


class SeamGaps(NamedTuple):
    """Points along seams, each seam in the level frame of its second piece."""

    pieces: Ints  # (seams, 2)
    poses: Pose  # (seams, 1) from the first piece's level frame
    places: Complexes  # (seams, points)
    normals: Complexes  # (seams, points) out of the second piece
    gaps: Floats  # (seams, points)


@dataclass(frozen=True, eq=False)
class Calibration:
    """One model for each photo."""

    photos: Ints  # (pieces,) which model each piece uses
    to_spots: Pose  # (photos,) from photo points
    widths: Floats  # (photos,) the first guess at the pixels in a piece width
    terms: Floats  # (photos, 9)

    @classmethod
    def guess(cls, pieces: list[Piece], cells: Floats | None = None, scanned: bool = True) -> "Calibration":
        """A first model from the pieces' areas alone.

        `cells`, the areas between their corners, vary less, as knobs and sockets do not count. Unless they
        may have been `scanned`, lone pieces of about one size are each given a scale of their own.
        """
        photos = np.unique([piece.photo for piece in pieces], return_inverse=True)[1]
        photos *= photos.max() < _MOST_CAMERAS
        places = np.array([as_complex(piece.outline).mean() for piece in pieces])
        sizes = np.log([max(abs(area(piece.outline)), 1) for piece in pieces]) / 2
        if cells is not None:
            excess = np.log(cells.clip(1)) / 2 - sizes
            excess -= np.median(excess)
            sizes += np.where(np.abs(excess) < _MOST_KNOBS, excess, 0)
        members = [photos == photo for photo in range(photos.max() + 1)]
        centres = np.array([places[own].mean() for own in members])
        typical = np.array([np.median(sizes[own]) for own in members])
        scatter = _MAD_TO_SIGMA * np.median(np.abs(sizes - typical[photos])) + _LEAST_SCATTER
        # One piece a photo shows no scatter. If all are alike in size, a scanner may have taken them.
        if 2 * len(members) > len(pieces) and np.abs(sizes - np.median(sizes)).max() < _ONE_PUZZLE:
            scatter = _ONE_PUZZLE if scanned else 0
        alike = np.abs(typical - np.median(sizes)) < _SIGNIFICANT * scatter / np.sqrt(np.bincount(photos))
        widths = np.exp(np.where(alike, np.median(sizes), typical))
        radii = np.array([np.abs(places - centres[photos])[own].max() for own in members]) + widths
        to_spots = Pose(radii, centres).inverse()
        spots, terms = to_spots.take(photos).apply(places), np.zeros((len(members), _TERMS))
        terms[:, _TILTS] = [_tilt(spots[own], sizes[own], scatter) for own in members]
        return cls(photos, to_spots, widths, terms)

    @property
    def width(self) -> float:
        """The pixels in a piece width, in a typical piece's photo."""
        return float(np.median(self.widths[self.photos]))

    @cached_property
    def matrices(self) -> Floats:
        """From each piece's photo points to level points: (pieces, 3, 3)."""
        matrices: Floats = self._from_spots @ self.to_spots.matrix()
        return matrices[self.photos]

    def level(self, points: Complexes, pieces: Ints) -> tuple[Complexes, Complexes]:
        """Clockwise (rows, n) photo points of (rows,) pieces as level points, and their moves to the cut."""
        photos, level = self.photos[pieces], project(self.matrices[pieces, None], points)
        normals = unit(np.gradient(level, axis=1)) * -1j
        margins = np.stack(_margins(self.to_spots.take(photos[:, None]).apply(points), normals), axis=1)
        return level, -normals * (self.terms[photos, None, _MARGINS] @ margins)[:, 0]

    def refined(self, batches: Iterable[SeamGaps]) -> Pausing["Calibration"]:
        """One Gauss-Newton step of bundle adjustment, on seams that were measured under this calibration."""
        count = len(self.terms)
        prior = sum(
            np.kron(np.linalg.inv(own**2 * np.eye(count) + shared**2), np.diag(term))
            for own, shared, term in zip(_OWN_SPREAD, _SHARED_SPREAD, np.eye(_TERMS), strict=True)
        )
        square, pull = np.array(prior), prior @ self.terms.ravel()
        for seams in batches:
            products = self._normal_equations(seams)
            at = (self.photos[seams.pieces, None] * _TERMS + np.arange(_TERMS)).reshape(-1, 2 * _TERMS)
            np.add.at(square, (at[:, :, None], at[:, None]), products[:, :-1, :-1])
            np.add.at(pull, at, products[:, :-1, -1])
            yield
        return replace(self, terms=self.terms - np.linalg.solve(square, pull).reshape(count, _TERMS))

    @cached_property
    def _zooms(self) -> Floats:
        """Piece widths in a unit of spots: (photos,)."""
        zooms: Floats = np.exp(self.terms[:, 0]) / (self.to_spots.rotation * self.widths)
        return zooms

    @cached_property
    def _from_spots(self) -> Floats:
        stretch, shear, tilt_x, tilt_y = self.terms.T[1:5]
        zero = np.zeros_like(stretch)
        rows = [[1 + stretch, shear, zero], [shear, 1 - stretch, zero], [tilt_x, tilt_y, zero + 1]]
        return np.asarray(Pose(self._zooms, 0).matrix() @ np.array(rows).transpose(2, 0, 1))

    def _normal_equations(self, seams: SeamGaps) -> Floats:
        """The weighted products, (seams, 19, 19), of both photos' effects on the gaps and of the gaps."""
        # Both outlines are taken to pass through the same places, or shrinking everything would seem to help.
        back, (first, second) = seams.poses.inverse(), self.photos[seams.pieces].T
        columns = [
            *rigid_motions(seams.places - seams.places.mean(axis=1, keepdims=True), seams.normals),
            *self._effects(first, back.apply(seams.places), -back.rotation * seams.normals),
            *self._effects(second, seams.places, seams.normals),
            seams.gaps,
        ]
        noise = np.abs(seams.gaps).mean(axis=1, keepdims=True)
        noise = np.maximum(noise, np.median(noise)) + _LEAST_NOISE
        weights = _ERRORS_PER_SEAM / seams.gaps.shape[1] / (noise**2 + (seams.gaps / _OUTLIER) ** 2)
        terms = np.stack(columns, axis=1, dtype=float)
        products = (terms * weights[:, None]) @ terms.transpose(0, 2, 1)
        # What a new pose of the two pieces would undo tells nothing: take the Schur complement.
        undone = np.linalg.solve(products[:, :3, :3] + _SLIDING * np.eye(3), products[:, :3, 3:])
        left: Floats = products[:, 3:, 3:] - products[:, 3:, :3] @ undone
        return left

    def _effects(self, photos: Ints, places: Complexes, normals: Complexes) -> list[Floats]:
        """How far level (seams, points) of outlines draw back for a unit of each term."""
        spots = project(np.linalg.inv(self._from_spots)[photos, None], places)
        depths = 1 + (as_complex(self.terms[photos, None, _TILTS]).conj() * spots).real
        mirrored = spots.conj() * self._zooms[photos, None] / depths
        moves = [
            places,
            mirrored,
            1j * mirrored,
            -places * spots.real / depths,
            -places * spots.imag / depths,
        ]
        return [-(move * normals.conj()).real for move in moves] + _margins(spots, normals)


def _margins(spots: Complexes, normals: Complexes) -> list[Floats]:
    """The four patterns in which outlines lie outside the cut."""
    twice = normals**2
    return [np.ones(twice.shape), twice.real, twice.imag, np.abs((spots * normals.conj()).real)]


def _tilt(spots: Complexes, sizes: Floats, scatter: float) -> Floats:
    """The perspective that explains a trend in log sizes across a photo, if the trend is beyond doubt."""
    terms = np.column_stack([spots.real, spots.imag])
    excess = np.clip(sizes - np.median(sizes), -_SIGNIFICANT * scatter, _SIGNIFICANT * scatter)
    trend = np.linalg.solve(terms.T @ terms + np.eye(2), terms.T @ excess)
    tilt: Floats = trend / _SIZE_PER_DEPTH * (np.linalg.norm(terms @ trend) > _SIGNIFICANT_TILT * scatter)
    return tilt
