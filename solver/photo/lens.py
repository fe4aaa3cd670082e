"""Undoing what each photo did to its outlines, as estimated from sides that mate.

A photo has a scale, a stretch and a perspective. Its outlines also lie a little outside or inside the true
cut: all round from blur, more in some directions from shadow, and towards the camera from thickness.
"""

from dataclasses import dataclass, replace

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex
from solver.photo.match import lay_together
from solver.photo.model import Piece
from solver.photo.poses import pose_matrix, regress, rigid_motions, unit
from solver.photo.rows import slices
from solver.photo.sides import PROBES, Sides, following
from solver.photo.trace import area
from solver.work import Progress, Work

# For log scale, stretch (2), perspective (2) and the four margins: how far from zero each is expected to be,
# for all the photos together and for each by itself.
_SHARED_SPREAD = np.array([1e-4, 0.05, 0.05, 0.05, 0.05, 0.02, 0.01, 0.01, 0.01])
_OWN_SPREAD = np.array([0.05, 0.01, 0.01, 0.02, 0.02, 0.003, 0.002, 0.002, 0.002])
_TERMS = len(_OWN_SPREAD)
_MOST_MODELS = 200
_PROBES_PER_ERROR = 8  # neighbouring probes err together


@dataclass(frozen=True, eq=False)
class Lenses:
    """One model for each photo. It works on spots: photo points, centred and scaled to about 1."""

    photos: Ints  # (pieces,) which model each piece uses
    centres: Complexes  # (photos,)
    radii: Floats  # (photos,) pixels in a unit of spots
    widths: Floats  # (photos,) the first guess at the pixels in a piece width
    terms: Floats  # (photos, 9)

    @classmethod
    def guess(cls, pieces: list[Piece]) -> "Lenses":
        """A first model from the pieces' areas alone."""
        photos = np.unique([piece.photo for piece in pieces], return_inverse=True)[1]
        if photos.max() >= _MOST_MODELS:  # so many pictures come from a scanner or a rig, which stays put
            photos = np.zeros_like(photos)
        places = np.array([as_complex(piece.outline).mean() for piece in pieces])
        sizes = np.log([max(abs(area(piece.outline)), 1) for piece in pieces]) / 2
        members = [photos == photo for photo in range(photos.max() + 1)]
        centres = np.array([places[own].mean() for own in members])
        typical = np.array([np.median(sizes[own]) for own in members])
        scatter = 1.5 * np.median(np.abs(sizes - typical[photos])) + 0.01
        # A difference that the mix of pieces can explain is no evidence of a different scale.
        alike = np.abs(typical - np.median(sizes)) < 3 * scatter / np.sqrt(np.bincount(photos))
        widths = np.exp(np.where(alike, np.median(sizes), typical))
        radii = np.array([np.abs(places[own] - places[own].mean()).max() for own in members]) + widths
        terms = np.zeros((len(members), _TERMS))
        for photo, own in enumerate(members):
            terms[photo, 3:5] = _slant((places[own] - centres[photo]) / radii[photo], sizes[own], scatter)
        return cls(photos, centres, radii, widths, terms)

    def matrices(self) -> Floats:
        """From each piece's photo points to piece widths on a level table: (pieces, 3, 3)."""
        scale, stretch, shear, tilt_x, tilt_y = self.terms.T[:5]
        zero, zoom = np.zeros_like(scale), np.exp(scale) * self.radii / self.widths
        rows = [[1 + stretch, shear, zero], [shear, 1 - stretch, zero], [tilt_x, tilt_y, zero + 1]]
        to_spots = pose_matrix(1 / self.radii + 0j, -self.centres / self.radii)
        matrices: Floats = pose_matrix(zoom + 0j, 0) @ np.array(rows).transpose(2, 0, 1) @ to_spots
        return matrices[self.photos]

    def correct(self, points: Complexes, pieces: Ints) -> Complexes:
        """The true cut, in piece widths, from the (4 * len(pieces), samples) photo points of their sides."""
        owners = np.repeat(pieces, 4)
        x, y, w = (
            row[0] * points.real + row[1] * points.imag + row[2]
            for row in self.matrices()[owners].transpose(1, 2, 0)[..., None]
        )
        level = (x + 1j * y) / w
        photos = self.photos[owners]
        normals = unit(np.gradient(level, axis=1)) * -1j
        margins = _margin_terms(self._spots(points, photos), normals)
        moves = -normals * (self.terms[photos, None, 5:] @ margins)[:, 0]
        sides = np.arange(len(points))
        corner_moves = moves[:, 0] + moves[following(sides, -1), -1]
        moves[:, 0], moves[:, -1] = corner_moves, corner_moves[following(sides)]
        corrected: Complexes = level + moves
        return corrected

    def refined(self, points: Complexes, sides: Sides, seams: Ints) -> Work["Lenses"]:
        """The models that best close the gaps along (seams, 2) pairs of sides, which these models made."""
        count = len(self.terms)
        photos = self.photos[seams // 4]
        columns = (photos[..., None] * _TERMS + np.arange(_TERMS)).reshape(len(seams), -1)
        square, pull = np.zeros((count * _TERMS,) * 2), np.zeros(count * _TERMS)
        for part in slices(len(seams), 200):
            effects, gaps = self._effects(points, sides, seams[part])
            noise = np.abs(gaps).mean(axis=1, keepdims=True)
            noise = np.maximum(noise, np.median(noise)) + 5e-4
            weighted = effects / (_PROBES_PER_ERROR * (noise**2 + gaps**2 / 4))[:, None]
            at = columns[part]
            np.add.at(square, (at[:, :, None], at[:, None]), weighted @ effects.transpose(0, 2, 1))
            np.add.at(pull, at, (weighted @ gaps[..., None])[..., 0])
            yield Progress(part.stop / len(seams))
        prior = sum(
            np.kron(np.linalg.inv(own**2 * np.eye(count) + shared**2), np.diag(term))
            for own, shared, term in zip(_OWN_SPREAD, _SHARED_SPREAD, np.eye(_TERMS), strict=True)
        )
        step = np.linalg.solve(square + prior, -pull - prior @ self.terms.ravel())
        return replace(self, terms=self.terms + step.reshape(count, _TERMS))

    def _spots(self, points: Complexes, photos: Ints) -> Complexes:
        return (points - self.centres[photos, None]) / self.radii[photos, None]

    def _effects(self, points: Complexes, sides: Sides, seams: Ints) -> tuple[Floats, Floats]:
        """How both photos' terms widen each seam's gaps, (seams, 18, probes), and those gaps."""
        fit = lay_together(sides, seams)
        # Both sides are taken to pass through the same points, or shrinking everything would seem to help.
        ours = (
            (fit.moved - fit.shift[:, None]) * fit.turn.conj()[:, None],
            -fit.normals * fit.turn.conj()[:, None],
        )
        effects = []
        for side, samples, (cut, normals) in zip(
            seams.T, (PROBES, fit.nearest), (ours, (fit.moved, fit.normals)), strict=True
        ):
            photos = self.photos[side // 4]
            heading = sides.headings[side, None]
            cut, normals = cut * heading + sides.middles[side, None], normals * heading
            spots = self._spots(points[side[:, None], samples], photos)
            depth = 1 + self.terms[photos, 3:4] * spots.real + self.terms[photos, 4:5] * spots.imag
            mirrored = (
                spots.conj() * (np.exp(self.terms[:, 0]) * self.radii / self.widths)[photos, None] / depth
            )
            moves = [cut, mirrored, 1j * mirrored, -cut * spots.real / depth, -cut * spots.imag / depth]
            effects += [
                -(np.stack(moves, axis=1) * normals.conj()[:, None]).real,
                _margin_terms(spots, normals),
            ]
        motions = rigid_motions(fit.moved, fit.normals).astype(float)
        both = np.concatenate([*effects, fit.gaps[:, None]], axis=1)
        for term in both.transpose(1, 0, 2):  # what a new pose would undo tells nothing
            term -= (regress(motions, term, np.ones_like(term))[:, None] @ motions)[:, 0]
        return both[:, :-1], both[:, -1]


def _margin_terms(spots: Complexes, normals: Complexes) -> Floats:
    """Patterns in which outlines lie outside the cut: (sides, 4, samples)."""
    twice = normals**2
    return np.stack(
        [np.ones(twice.shape), twice.real, twice.imag, np.abs((spots * normals.conj()).real)], axis=1
    )


def _slant(spots: Complexes, sizes: Floats, scatter: float) -> Floats:
    """The perspective that explains a trend in log sizes across a photo, if the trend is beyond doubt."""
    terms = np.column_stack([spots.real, spots.imag])
    excess = np.clip(sizes - np.median(sizes), -3 * scatter, 3 * scatter)
    trend = np.linalg.solve(terms.T @ terms + np.eye(2), terms.T @ excess)
    doubtless = ((terms @ trend) ** 2).sum() > 16 * scatter**2
    slant: Floats = trend / 1.5 * doubtless
    return slant
