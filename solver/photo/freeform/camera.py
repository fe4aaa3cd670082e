"""What the photos did to the outlines, estimated from the gaps in seams that are trusted.

Each photo has its own scale and tilt, and its outlines all lie a little inside or outside the cut.
"""

from dataclasses import dataclass, replace

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.photo import trace
from solver.photo.freeform.contact import Contact, Pairs
from solver.photo.freeform.shapes import STEP, Shapes
from solver.photo.model import Piece
from solver.photo.poses import as_complex, as_points, pose_matrix, rigid_motions

# How large each fault may be expected to be: scale; stretch (2); perspective (2); swelling; swelling on
# two opposite sides, from a shadow (2); the side wall that shows on pieces far from the middle.
EXPECTED = np.array([0.1, 0.01, 0.01, 0.003, 0.003, 0.02, 0.004, 0.004, 0.002])
POINTS_PER_ERROR = 12  # neighbouring gaps err together, so they count as one


@dataclass(frozen=True, eq=False)
class Camera:
    """The way from photo points to true outlines, in sizes."""

    outlines: list[Complexes]  # about their centres, in nominal sizes
    photos: Ints  # (pieces,) numbered without gaps
    centres: Complexes  # (pieces,) photo points
    zooms: Floats  # (pieces,) nominal sizes per pixel
    spots: Complexes  # (pieces,) from the middle of the photo's pieces, in sizes
    faults: Floats  # (photos, faults)

    @classmethod
    def guess(cls, pieces: list[Piece]) -> "Camera":
        """Photos have one scale, unless their pieces differ in size by more than chance explains."""
        photos = np.unique([piece.photo for piece in pieces], return_inverse=True)[1]
        sizes = np.log([max(trace.area(piece.outline), 1) for piece in pieces]) / 2
        counts = np.bincount(photos)
        typical = np.array([np.median(sizes[photos == photo]) for photo in range(len(counts))])
        doubt = np.sum((sizes - typical[photos]) ** 2) / max(len(pieces) - len(counts), 1) * 1.5 / counts
        offsets = typical - np.median(sizes)
        spread = max(float(np.mean(offsets**2 - doubt)), 0)
        zooms = np.exp(-np.median(sizes) - offsets * spread / (spread + doubt + 1e-12))[photos]
        centres = as_complex(np.array([trace.centroid(piece.outline) for piece in pieces]))
        middles = np.array([centres[photos == photo].mean() for photo in range(len(counts))])
        outlines = []
        for piece, centre, zoom in zip(pieces, centres, zooms, strict=True):
            outline = (piece.outline - as_points(centre)) * zoom
            outlines.append(
                as_complex(trace.smooth(outline, 0.4 * STEP * len(outline) / trace.perimeter(outline)))
            )
        faults = np.zeros((len(counts), len(EXPECTED)))
        return cls(outlines, photos, centres, zooms, (centres - middles[photos]) * zooms, faults)

    def zoomed(self, zooms: Floats) -> "Camera":
        """The camera with each photo enlarged by a factor."""
        faults = self.faults.copy()
        faults[:, 0] += np.log(zooms)
        return replace(self, faults=faults)

    def corrected(self) -> list[Floats]:
        """The outlines as they were cut, each (points, 2)."""
        outlines = []
        for outline, scale, skew, spot, faults in zip(
            self.outlines, *self._warps(), self.spots, self.faults[self.photos], strict=True
        ):
            warped = scale * outline + skew * outline.conj()
            normals = as_complex(trace.normals(trace.smooth(as_points(warped), len(warped) / 300)))
            outlines.append(as_points(warped + normals * (_swellings(normals, spot) @ faults[5:])))
        return outlines

    def matrices(self) -> Floats:
        """(pieces, 3, 3) from photo points to each piece's own frame."""
        scales, skews = self._warps()
        warps = pose_matrix(scales, 0)
        warps[:, :2, :2] += pose_matrix(skews, 0)[:, :2, :2] * [1, -1]
        return warps @ pose_matrix(self.zooms + 0j, -self.zooms * self.centres)

    def refined(self, shapes: Shapes, pairs: Pairs, contact: Contact, noise: float) -> "Camera":
        """The camera that best closes the gaps of some pressed pairs, each free to move."""
        width = len(EXPECTED)
        square = np.diag(np.tile(POINTS_PER_ERROR * (noise / EXPECTED) ** 2, len(self.faults)))
        pull = -square @ self.faults.ravel()
        contact = contact.take((contact.facing > 0.8) & (np.abs(contact.gaps) < 0.02 + 4 * noise))
        weights = 1 / (1 + (contact.gaps / (3 * noise)) ** 2)
        # Both outlines are taken to pass through the same places, or shrinking everything would seem to help.
        places, turns = shapes.points[contact.points], pairs.turns[contact.rows]
        there, normals = turns * places + pairs.shifts[contact.rows], shapes.normals[contact.mate_points]
        ours = _effects(places, -normals * turns.conj(), self.spots[pairs.pieces[contact.rows]])
        effects = np.hstack([ours, _effects(there, normals, self.spots[pairs.mates[contact.rows]])])
        motions = rigid_motions(there[None], normals[None])[0]
        terms = np.vstack([motions, effects.T, contact.gaps])
        bounds = np.searchsorted(contact.rows, np.arange(len(pairs.pieces) + 1))
        for row, ends in enumerate(zip(pairs.pieces, pairs.mates, strict=True)):
            own = slice(bounds[row], bounds[row + 1])
            products = (terms[:, own] * weights[own]) @ terms[:, own].T
            absorbed = np.linalg.solve(products[:3, :3] + 1e-3 * np.eye(3), products[:3, 3:])
            left = products[3:, 3:] - products[3:, :3] @ absorbed
            unknowns = (self.photos[list(ends), None] * width + np.arange(width)).ravel()
            np.add.at(square, (unknowns[:, None], unknowns), left[:-1, :-1])
            np.add.at(pull, unknowns, left[:-1, -1])
        return replace(self, faults=self.faults + np.linalg.solve(square, pull).reshape(-1, width))

    def _warps(self) -> tuple[Complexes, Complexes]:
        """Each piece's linear correction, which takes z to scale * z + skew * conj(z)."""
        faults = self.faults[self.photos]
        tilts = as_complex(faults[:, 3:5])
        scales = np.exp(faults[:, 0] + 1.5 * (tilts.conj() * self.spots).real) + 0j
        return scales, scales * (as_complex(faults[:, 1:3]) + tilts * self.spots / 2)


def _effects(places: Complexes, normals: Complexes, spots: Complexes) -> Floats:
    """How far points move outward per unit of each fault: (points, faults)."""
    grown, skewed = (places * normals.conj()).real, places * normals
    tilted = 1.5 * grown * spots + skewed * spots.conj() / 2
    return np.column_stack([grown, as_points(skewed), as_points(tilted), _swellings(normals, spots)])


def _swellings(normals: Complexes, spots: Complexes) -> Floats:
    walls = -(normals * spots.conj()).real.clip(max=0)
    return np.column_stack([np.ones(len(normals)), as_points(normals**2), walls])
