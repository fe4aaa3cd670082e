"""The photos' lenses, applied to whole outlines and fitted to seams that lie anywhere on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex, as_points
from solver.photo import trace
from solver.photo.freeform.contact import Contact, Pairs
from solver.photo.freeform.shapes import STEP, Shapes
from solver.photo.lens import Lenses
from solver.photo.model import Piece
from solver.photo.poses import pose_matrix, project, rigid_motions
from solver.work import Progress, Work

WARPS = 5  # the lens terms that move points; the others put a margin round each outline
# How far each term may stray from the first guess. Tighter than on a grid, as some trusted seams are false.
LEEWAY = np.array([0.1, 0.012, 0.012, 0.025, 0.025, 0.02, 0.004, 0.004, 0.01])
POINTS_PER_ERROR = 12  # neighbouring gaps err together, so they count as one
NUDGE = 1e-4


@dataclass(frozen=True, eq=False)
class Camera:
    """The way from photo points to the outlines as they were cut, each in its own frame, in sizes."""

    lenses: Lenses
    guessed: Floats  # the lenses' terms before any seam was seen
    outlines: list[Complexes]  # photo points, a little smoothed
    centres: Complexes  # (pieces,) photo points

    @classmethod
    def guess(cls, pieces: list[Piece]) -> Work["Camera"]:
        """A first camera from the pieces' areas alone."""
        lenses = Lenses.guess(pieces)
        outlines, centres = [], []
        for piece, width in zip(pieces, lenses.widths[lenses.photos], strict=True):
            spacing = trace.perimeter(piece.outline) / len(piece.outline) / width
            outlines.append(as_complex(trace.smooth(piece.outline, 0.4 * STEP / spacing)))
            centres.append(complex(*trace.centroid(piece.outline)))
            yield Progress(len(outlines) / len(pieces), "Measuring the outlines")
        return cls(lenses, lenses.terms, outlines, np.array(centres))

    def zoomed(self, zooms: Floats) -> "Camera":
        """The camera with each photo enlarged by a factor."""
        camera = self._moved(np.outer(np.log(zooms), np.eye(len(LEEWAY))[0]))
        return replace(camera, guessed=camera.lenses.terms)

    def matrices(self) -> Floats:
        """(pieces, 3, 3) from photo points to each piece's own frame."""
        level = self.lenses.matrices()
        return pose_matrix(1, -project(level.transpose(1, 2, 0), self.centres)) @ level

    def corrected(self) -> Iterator[Floats]:
        """The outlines as they were cut, each (points, 2)."""
        margins = self.lenses.terms[self.lenses.photos, WARPS:]
        for outline, matrix, spot, own in zip(
            self.outlines, self.matrices(), self._spots(), margins, strict=True
        ):
            level = project(matrix, outline)
            normals = as_complex(trace.normals(trace.smooth(as_points(level), len(level) / 300)))
            yield as_points(level - normals * (own @ _margins(normals, spot)))

    def refined(self, shapes: Shapes, pairs: Pairs, contact: Contact, noise: float) -> Work["Camera"]:
        """The camera that best closes the gaps of some pressed pairs, each free to move."""
        width = len(LEEWAY)
        square = np.diag(np.tile(POINTS_PER_ERROR * (noise / LEEWAY) ** 2, len(self.guessed)))
        pull = square @ (self.guessed - self.lenses.terms).ravel()
        contact = contact.take((contact.facing > 0.8) & (np.abs(contact.gaps) < 0.02 + 4 * noise))
        # Both outlines are taken to pass through the same places, or shrinking everything would seem to help.
        rows, places, normals = (
            contact.rows,
            shapes.points[contact.points],
            shapes.normals[contact.mate_points],
        )
        there = pairs.turns[rows] * places + pairs.shifts[rows]
        ours = self._effects(pairs.pieces[rows], places, -normals * pairs.turns[rows].conj())
        theirs = self._effects(pairs.mates[rows], there, normals)
        terms = np.vstack([rigid_motions(there[None], normals[None])[0], ours, theirs, contact.gaps])
        weighted = terms / (1 + (contact.gaps / (3 * noise)) ** 2)
        bounds = np.searchsorted(rows, np.arange(len(pairs.pieces) + 1))
        for row, photos in enumerate(self.lenses.photos[np.stack([pairs.pieces, pairs.mates], axis=1)]):
            own = slice(bounds[row], bounds[row + 1])
            products = weighted[:, own] @ terms[:, own].T
            absorbed = np.linalg.solve(products[:3, :3] + 1e-3 * np.eye(3), products[:3, 3:])
            left = products[3:, 3:] - products[3:, :3] @ absorbed  # what no new pose can undo
            unknowns = (photos[:, None] * width + np.arange(width)).ravel()
            np.add.at(square, (unknowns[:, None], unknowns), left[:-1, :-1])
            np.add.at(pull, unknowns, left[:-1, -1])
            yield Progress(row / len(pairs.pieces), "Measuring the outlines")
        return self._moved(np.linalg.solve(square, pull).reshape(-1, width))

    def _moved(self, step: Floats) -> "Camera":
        return replace(self, lenses=replace(self.lenses, terms=self.lenses.terms + step))

    def _spots(self) -> Complexes:
        lenses = self.lenses
        return (self.centres - lenses.centres[lenses.photos]) / lenses.radii[lenses.photos]

    def _effects(self, pieces: Ints, places: Complexes, normals: Complexes) -> Floats:
        """How far points of pieces move outward per unit of each term: (terms, points)."""
        back = np.linalg.inv(self.matrices())
        moves = []
        for nudge in NUDGE * np.eye(len(LEEWAY))[:WARPS]:
            change = self._moved(nudge).matrices() @ back
            moves.append((project(change[pieces].transpose(1, 2, 0), places) - places) / NUDGE)
        return np.vstack([(np.array(moves) * normals.conj()).real, -_margins(normals, self._spots()[pieces])])


def _margins(normals: Complexes, spots: Complexes) -> Floats:
    """Patterns in which outlines lie outside the cut: (4, points)."""
    return np.vstack([np.ones(len(normals)), as_points(normals**2).T, np.abs((spots * normals.conj()).real)])
