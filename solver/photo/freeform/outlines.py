"""Every outline at one scale and spacing, with a distance map that finds the nearest point at once.

Each piece has a frame of its own: level points, measured from its centroid.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex, as_points, centroid, normals, perimeter, project, resample, smooth
from solver.photo.colour import rim_colours
from solver.photo.model import Piece
from solver.photo.register.calibration import Calibration
from solver.work import Pausing

STEP = 0.02  # between outline points
_TRACING_BLUR, _BEND_BLUR = 0.4, 1.5  # steps over which noise is smoothed out of outlines, and out of bends
_POINTS = 12, 1500  # on one outline; the limit keeps a tray mistaken for a piece from taking all the time
_CORNER_REACH, _CORNER_BEND = 5, 0.2  # a clear corner turns so many radians more than the points so far off
_MAP_MARGIN, _CELLS = 0.2, 56  # how far round a piece its map extends, and the cells along each side
_DETAIL = 5  # the map's inside is filled this much finer, so that cells beside the outline get the right sign
_MOST_SLIDE = 3  # steps from a cell's nearest point to a place's


class Photographed(NamedTuple):
    """A piece as its photo shows it."""

    outline: Complexes  # a little smoothed
    centre: complex
    colours: Floats  # (points, depths, 3) along its rim

    @classmethod
    def of(cls, piece: Piece, width: float) -> "Photographed":
        spacing = perimeter(piece.outline) / len(piece.outline) / width
        outline = as_complex(smooth(piece.outline, _TRACING_BLUR * STEP / spacing))
        return cls(outline, complex(*centroid(piece.outline)), rim_colours([piece])[0])


@dataclass(frozen=True, eq=False)
class Outlines:
    """The points of all outlines in one row, piece after piece."""

    photographed: list[Photographed]
    calibration: Calibration
    centres: Complexes  # (pieces,) level points
    starts: Ints  # (pieces,) first point
    counts: Ints  # (pieces,)
    radii: Floats  # (pieces,)
    owners: Ints  # (points,) the piece of each
    points: Complexes  # (points,)
    sources: Ints  # (points,) the same point on the piece's photographed outline
    normals: Complexes  # (points,) outward
    bends: Floats  # (points,) turning angle to the next point, positive where the piece is convex
    sharpness: Floats  # (points,) from 0 to 1, how clearly a corner lies there
    colours: Floats  # (points, depths, 3) the print just inside
    origins: Complexes  # (pieces,) top left of the map
    pitches: Floats  # (pieces,) width of a map cell
    nearest: Ints  # (pieces * cells,) which of the piece's points is nearest to each cell
    distances: Floats  # (pieces * cells,) how far off it is, negative inside the piece

    def along(self, points: Ints, steps: Ints | int) -> Ints:
        """The points that lie some steps further clockwise round their pieces."""
        owners = self.owners[points]
        starts = self.starts[owners]
        further: Ints = starts + np.remainder(points - starts + steps, self.counts[owners])
        return further

    def sample(self, pieces: Ints, stride: int) -> tuple[Ints, Ints]:
        """Every `stride`-th point of some pieces, and the position in `pieces` that each came from."""
        counts = -(-self.counts[pieces] // stride)
        rows = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
        return self.starts[pieces][rows] + places * stride, rows

    def cells(self, pieces: Ints, places: Complexes) -> Ints:
        """The map cells of places, each given in the frame of a piece. The rim stands for all beyond it."""
        offsets = (places - self.origins[pieces]) / self.pitches[pieces]
        columns = offsets.real.astype(np.intp).clip(0, _CELLS - 1)
        rows = offsets.imag.astype(np.intp).clip(0, _CELLS - 1)
        cells: Ints = (pieces * _CELLS + rows) * _CELLS + columns
        return cells

    def locate(self, pieces: Ints, places: Complexes) -> tuple[Ints, Floats]:
        """The nearest outline point to each place, and the distance to the outline, negative inside."""
        cells = self.cells(pieces, places)
        nearest: Ints = self.starts[pieces] + self.nearest[cells]
        rough = self.distances[cells]
        slide = ((places - self.points[nearest]) * self.normals[nearest].conj()).imag
        nearest = self.along(nearest, np.rint(slide / STEP).astype(np.intp).clip(-_MOST_SLIDE, _MOST_SLIDE))
        across = ((places - self.points[nearest]) * self.normals[nearest].conj()).real
        # Beyond a sharp corner the tangent misleads, and there the map is exact enough.
        return nearest, np.where(np.abs(across - rough) < self.pitches[pieces], across, rough)


def measure_outlines(photographed: list[Photographed], calibration: Calibration) -> Pausing[Outlines]:
    """Undo the photos' distortions, and resample and map the outlines."""
    centres = project(calibration.matrices, np.array([piece.centre for piece in photographed]))
    parts = []
    for number, piece in enumerate(photographed):
        yield
        cut = np.add(*calibration.level(piece.outline[None], np.array([number])))[0] - centres[number]
        travelled = np.cumsum(np.abs(np.diff(cut, append=cut[0])))
        ring = resample(as_points(cut), int(np.clip(travelled[-1] / STEP, *_POINTS)))
        sources = np.searchsorted(travelled, np.linspace(0, travelled[-1], len(ring), endpoint=False))
        points, outward = (as_complex(pairs).astype(np.complex64) for pairs in (ring, normals(ring)))
        bends = smooth(np.angle(np.roll(outward, -1) * outward.conj()), _BEND_BLUR).astype(np.float32)
        parts.append(
            (points, sources, outward, bends, _sharpness(bends), piece.colours[sources], *_map(ring))
        )
    counts, radii = (
        np.array([len(part[0]) for part in parts]),
        np.array([abs(part[0]).max() for part in parts]),
    )
    owners, columns = np.arange(len(counts)).repeat(counts), map(np.concatenate, zip(*parts, strict=True))
    return Outlines(
        photographed, calibration, centres, np.cumsum(counts) - counts, counts, radii, owners, *columns
    )


def _sharpness(bends: Floats) -> Floats:
    """A corner turns more than the outline on either side of it, which a knob does not."""
    beside = np.maximum(np.roll(bends, _CORNER_REACH), np.roll(bends, -_CORNER_REACH)).clip(0)
    peaks = ((bends - beside) / _CORNER_BEND).clip(0, 1)
    sharpness: Floats = np.max([np.roll(peaks, shift) for shift in (-1, 0, 1)], axis=0)
    return sharpness


def _map(ring: Floats) -> tuple[Complexes, Floats, Ints, Floats]:
    """One piece's part of the last four fields of `Outlines`."""
    corner = (ring.min(axis=0, keepdims=True) - _MAP_MARGIN).astype(np.float32)
    pitch = np.array([np.ptp(ring, axis=0).max() + 2 * _MAP_MARGIN], np.float32) / _CELLS
    local = (ring.astype(np.float32) - corner) / pitch
    across, down = (np.arange(0.5, _CELLS, dtype=np.float32)[:, None] - local.T[:, None]) ** 2
    squares = (down[:, None] + across).reshape(_CELLS**2, -1)
    nearest = squares.argmin(axis=1)
    distances = np.sqrt(squares[np.arange(len(squares)), nearest]) * pitch
    mask = Image.new("1", (_DETAIL * _CELLS,) * 2)
    ImageDraw.Draw(mask).polygon((local * _DETAIL).ravel().tolist(), fill=1)
    inside = np.asarray(mask.resize((_CELLS, _CELLS), Image.Resampling.NEAREST)).ravel()
    return as_complex(corner), pitch, nearest.astype(np.int16), np.where(inside, -distances, distances)
