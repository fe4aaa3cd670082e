"""Every outline at one scale and spacing, with a map that finds the nearest outline point at once.

Points are complex numbers, x + iy, measured from the piece's centre. The unit of length is the *size*:
the square root of a typical piece's area.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex
from solver.photo import trace
from solver.work import Progress, Work

STEP = 0.02  # between outline points
REACH = 0.2  # how far round a piece its map extends
CELLS = 56  # along each side of a map
MOST_POINTS = 1500  # on one outline, so that a tray mistaken for a piece cannot take all the time


@dataclass(frozen=True, eq=False)
class Shapes:
    """The points of all outlines in one row, piece after piece."""

    points: Complexes  # (points,)
    normals: Complexes  # (points,) outward
    bends: Floats  # (points,) turning angle to the next point, positive where the piece is convex
    sharpness: Floats  # (points,) from 0 to 1, how clearly a corner lies there
    colours: Floats  # (points, depths, 3) the print just inside
    owners: Ints  # (points,) the piece of each
    starts: Ints  # (pieces,) first point
    counts: Ints  # (pieces,)
    radii: Floats  # (pieces,)
    origins: Complexes  # (pieces,) top left of the map
    pitches: Floats  # (pieces,) width of a map cell
    nearest: Ints  # (pieces * CELLS * CELLS,) which of the piece's points is nearest to each cell
    distances: Floats  # (pieces * CELLS * CELLS,) how far off it is, negative inside the piece

    def along(self, points: Ints, steps: Ints | int) -> Ints:
        """The points that lie some steps further clockwise round their pieces."""
        owners = self.owners[points]
        starts = self.starts[owners]
        further: Ints = starts + np.remainder(points - starts + steps, self.counts[owners])
        return further

    def spread(self, pieces: Ints, stride: int) -> tuple[Ints, Ints]:
        """Every `stride`-th point of some pieces, and the position in `pieces` that each came from."""
        rows, places = ragged(-(-self.counts[pieces] // stride))
        return self.starts[pieces][rows] + places * stride, rows

    def cells(self, pieces: Ints, places: Complexes) -> Ints:
        """The map cells of places, each given in the frame of a piece. The rim stands for all beyond it."""
        offsets = (places - self.origins[pieces]) / self.pitches[pieces]
        columns = offsets.real.astype(np.intp).clip(0, CELLS - 1)
        rows = offsets.imag.astype(np.intp).clip(0, CELLS - 1)
        cells: Ints = (pieces * CELLS + rows) * CELLS + columns
        return cells

    def locate(self, pieces: Ints, places: Complexes) -> tuple[Ints, Floats]:
        """The nearest outline point to each place, and the distance to the outline, negative inside."""
        cells = self.cells(pieces, places)
        nearest: Ints = self.starts[pieces] + self.nearest[cells]
        rough = self.distances[cells]
        slide = ((places - self.points[nearest]) * self.normals[nearest].conj()).imag
        nearest = self.along(nearest, np.rint(slide / STEP).astype(np.intp).clip(-3, 3))
        across = ((places - self.points[nearest]) * self.normals[nearest].conj()).real
        # Beyond a sharp corner the tangent misleads, and there the map is exact enough.
        return nearest, np.where(np.abs(across - rough) < self.pitches[pieces], across, rough)


def measure_shapes(outlines: Iterable[Floats], rims: list[Floats]) -> Work[Shapes]:
    """Resample and map clockwise outlines, each (points, 2), in sizes and centred on the origin.

    `rims` holds the colours under the points of each outline.
    """
    rings, normals, bends, sharpness, colours = [], [], [], [], []
    origins, pitches = np.zeros(len(rims), np.complex64), np.zeros(len(rims), np.float32)
    nearest = np.zeros((len(rims), CELLS * CELLS), np.int16)
    distances = np.zeros(nearest.shape, np.float32)
    for index, (outline, rim) in enumerate(zip(outlines, rims, strict=True)):
        count = int(np.clip(trace.perimeter(outline) / STEP, 12, MOST_POINTS))
        ring = trace.resample(outline, count)
        outward = as_complex(trace.normals(ring))
        rings.append(as_complex(ring))
        normals.append(outward)
        bends.append(trace.smooth(np.angle(np.roll(outward, -1) * outward.conj()), 1.5))
        travelled = np.cumsum(np.abs(np.diff(as_complex(outline), append=complex(*outline[0]))))
        colours.append(rim[np.searchsorted(travelled, np.arange(count) * travelled[-1] / count)])
        sharpness.append(_sharpness(bends[-1]))
        origins[index], pitches[index], nearest[index], distances[index] = _map(ring)
        yield Progress(index / len(rims), "Measuring the outlines")
    counts = np.array([len(ring) for ring in rings], np.intp)
    starts = np.cumsum(counts) - counts
    return Shapes(
        points=np.concatenate(rings).astype(np.complex64),
        normals=np.concatenate(normals).astype(np.complex64),
        bends=np.concatenate(bends).astype(np.float32),
        sharpness=np.concatenate(sharpness),
        colours=np.concatenate(colours),
        owners=ragged(counts)[0],
        starts=starts,
        counts=counts,
        radii=np.array([np.abs(ring).max() for ring in rings]),
        origins=origins,
        pitches=pitches,
        nearest=nearest.ravel(),
        distances=distances.ravel(),
    )


def ragged(counts: Ints) -> tuple[Ints, Ints]:
    """The row, and the place in it, of every item in rows of the given lengths."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]


def _sharpness(bends: Floats) -> Floats:
    """A corner turns more than the outline on either side of it, which a knob does not."""
    beside = np.maximum(np.roll(bends, 5), np.roll(bends, -5)).clip(0)
    peaks = ((bends - beside) / 0.2).clip(0, 1)
    sharpness: Floats = np.max([np.roll(peaks, shift) for shift in (-1, 0, 1)], axis=0)
    return sharpness


def _map(ring: Floats) -> tuple[complex, float, Ints, Floats]:
    corner = ring.min(axis=0) - REACH
    pitch = float(np.ptp(ring, axis=0).max() + 2 * REACH) / CELLS
    local = ((ring - corner) / pitch - 0.5).astype(np.float32)
    across, down = (np.arange(CELLS, dtype=np.float32)[:, None] - local.T[:, None]) ** 2
    squares = (down[:, None] + across).reshape(CELLS * CELLS, -1)
    nearest = squares.argmin(axis=1)
    distances = np.sqrt(squares[np.arange(len(squares)), nearest]) * np.float32(pitch)
    # Filled at five times the detail, so that cells next to the outline get the right sign.
    mask = Image.new("1", (5 * CELLS, 5 * CELLS))
    ImageDraw.Draw(mask).polygon(((local + 0.5) * 5).ravel().tolist(), fill=1)
    inside = np.asarray(mask)[2::5, 2::5].ravel()
    return complex(*corner), pitch, nearest, np.where(inside, -distances, distances)
