"""Plane geometry: angles, polygons, poses and boxes.

A point is x + iy with y down, so a positive angle turns clockwise on screen. An outline is a closed polygon
whose first point is not repeated. Functions typed `Floats` take it as (points, 2), as Pillow and JSON do.
"""

from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints

_TINY = 1e-12  # stands in for a length of zero, which has no direction


def as_complex(points: Floats) -> Complexes:
    """(..., 2) as (...)."""
    pairs = np.array(points[..., :2], np.result_type(points.dtype, np.float32), order="C")
    joined: Complexes = pairs.view(np.result_type(pairs.dtype, np.complex64))[..., 0][()]
    return joined


def as_points(points: Complexes) -> Floats:
    """(...) as (..., 2)."""
    return np.stack([points.real, points.imag], axis=-1)


def unit(vectors: Complexes) -> Complexes:
    """The same directions at length 1. Zero stays zero."""
    scaled: Complexes = vectors / np.maximum(np.abs(vectors), _TINY)
    return scaled


def spin(degrees: Any) -> Any:
    """The factor that turns a point by this angle; takes a number or an array."""
    return np.exp(np.multiply(degrees, 1j * np.pi / 180, dtype=np.complex128))


def shortest_turn(degrees: Any) -> Any:
    """The same angle between -180 and 180."""
    return (degrees + 180) % 360 - 180


def along_arc(bends: Floats, shares: Floats) -> Complexes:
    """Points, (..., shares), on arcs from 0 to 1 that turn clockwise through (...) `bends` degrees."""
    turns = bends[..., None] / 360
    return np.asarray(shares * np.sinc(turns * shares) / np.sinc(turns) * spin(180 * turns * (shares - 1)))


def bezier(controls: Complexes, points: int) -> Complexes:
    """Points along cubic curves, (curves, points), leaving out the last end."""
    t = np.arange(points) / points
    basis = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return controls @ basis


def encloses(outline: Complexes, point: complex) -> bool:
    """Whether a point lies inside an outline, by the even-odd rule."""
    start = outline - point
    end = np.roll(start, -1)
    crosses = (start.imag > 0) != (end.imag > 0)
    on_the_right = ((start.conj() * end).imag > 0) == (end.imag > start.imag)
    return bool(np.count_nonzero(crosses & on_the_right) % 2)


def areas(outlines: Complexes) -> Any:
    """The area within each of (..., points) outlines, positive for one that runs clockwise on screen."""
    spokes = outlines - outlines[..., :1]
    return (spokes[..., :-1].conj() * spokes[..., 1:]).imag.sum(axis=-1) / 2


def area(outline: Floats) -> float:
    """`areas` for one outline."""
    return float(areas(as_complex(outline)))


def perimeter(outline: Floats) -> float:
    return float(np.hypot(*(np.roll(outline, -1, axis=0) - outline).T).sum())


def centroid(outline: Floats) -> Floats:
    """The centre of the enclosed area, (2,)."""
    spokes = outline - outline[0]
    cross = spokes[:-1, 0] * spokes[1:, 1] - spokes[1:, 0] * spokes[:-1, 1]
    centre: Floats = outline[0] + cross @ (spokes[:-1] + spokes[1:]) / (3 * cross.sum())
    return centre


def resample(points: Floats, count: int, closed: bool = True) -> Floats:
    """`count` points at equal distances along a line, from its first. An open line keeps both ends."""
    path = np.vstack([points, points[:1]]) if closed else points
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])
    wanted = np.linspace(0, along[-1], count, endpoint=not closed)
    return np.stack([np.interp(wanted, along, path[:, 0]), np.interp(wanted, along, path[:, 1])], axis=1)


def smooth(values: Floats, sigma: float) -> Floats:
    """A Gaussian blur, `sigma` points wide, of (points, ...) values that go round an outline."""
    gain = np.exp(-2 * (np.pi * sigma * np.fft.rfftfreq(len(values))) ** 2)
    spectrum = np.fft.rfft(values, axis=0) * gain.reshape(-1, *[1] * (values.ndim - 1))
    return np.fft.irfft(spectrum, len(values), axis=0)


def normals(outline: Floats) -> Floats:
    """Unit vectors, (points, ..., 2), that point out of clockwise outlines."""
    return as_points(unit(as_complex(np.roll(outline, -1, axis=0) - np.roll(outline, 1, axis=0))) * -1j)


def bends(points: Complexes, reach: int) -> Floats:
    """The clockwise turn, in radians, at each of (points, ...), between those `reach` before and after it."""
    onward = np.roll(points, -reach, axis=0) - points
    return np.angle(onward * np.roll(onward, reach, axis=0).conj())


class Pose(NamedTuple):
    """Takes a point z to rotation * z + shift. Both are complex numbers, or arrays of them for many poses.

    A rotation that is not of length 1 also scales.
    """

    rotation: Any
    shift: Any

    @classmethod
    def identity(cls, count: int) -> "Pose":
        return cls(np.ones(count, complex), np.zeros(count, complex))

    @classmethod
    def fit(cls, points: Complexes, targets: Complexes) -> "Pose":
        """The rigid least-squares (Procrustes) poses, (...), that take (..., n) points to their targets."""
        centre, target_centre = points.mean(axis=-1), targets.mean(axis=-1)
        rotation = unit((targets * (points - centre[..., None]).conj()).sum(axis=-1))
        return cls(rotation, target_centre - rotation * centre)

    def apply(self, points: Any) -> Any:
        """Move points, which broadcast against the poses."""
        return self.rotation * points + self.shift

    def __matmul__(self, first: "Pose") -> "Pose":
        """`first` and then this pose, as with matrices."""
        return Pose(self.rotation * first.rotation, self.apply(first.shift))

    def inverse(self) -> "Pose":
        return Pose(1 / self.rotation, -self.shift / self.rotation)

    def take(self, rows: Ints | Bools | slice) -> "Pose":
        return Pose(self.rotation[rows], self.shift[rows])

    def matrix(self) -> Floats:
        """The poses as (..., 3, 3) matrices that act on columns (x, y, 1)."""
        rotation, shift = np.broadcast_arrays(self.rotation, self.shift)
        matrix = np.zeros((*rotation.shape, 3, 3))
        matrix[..., :2, :] = np.stack([as_points(z) for z in (rotation, 1j * rotation, shift)], axis=-1)
        matrix[..., 2, 2] = 1
        return matrix


def project(matrix: Floats, points: Complexes) -> Complexes:
    """Points through a homography: one (3, 3) matrix, or (..., 3, 3) that broadcast against the points."""
    x, y, w = (
        matrix[..., row, 0] * points.real + matrix[..., row, 1] * points.imag + matrix[..., row, 2]
        for row in range(3)
    )
    return np.asarray((x + 1j * y) / w)


def fit_homography(points: Complexes, targets: Complexes) -> Floats:
    """The (3, 3) matrix that best takes four or more (points,) to their targets: the normalised DLT.

    (sets, points) give (sets, 3, 3).
    """
    before, after = (Pose(each.std(axis=-1), each.mean(axis=-1)) for each in (points, targets))
    ours, theirs = (
        as_points(pose.inverse().apply(each.T.astype(complex)).T)
        for pose, each in ((before, points), (after, targets))
    )
    rows = np.zeros((*points.shape, 2, 9))
    rows[..., 0, :2], rows[..., 1, 3:5], rows[..., 0, 2], rows[..., 1, 5] = ours, ours, 1, 1
    rows[..., 6:8], rows[..., 8] = -theirs[..., None] * ours[..., None, :], theirs
    rows = rows.reshape(*points.shape[:-1], -1, 9)
    normal = rows[..., :8].swapaxes(-1, -2) @ rows
    terms = np.ones((*points.shape[:-1], 9))
    terms[..., :8] = np.linalg.solve(normal[..., :8] + _TINY * np.eye(8), normal[..., 8:])[..., 0]
    matrix: Floats = after.matrix() @ terms.reshape(*terms.shape[:-1], 3, 3) @ before.inverse().matrix()
    return matrix


class Box(NamedTuple):
    """An upright rectangle, by its top left and bottom right corners."""

    low: complex
    high: complex

    @classmethod
    def around(cls, points: Complexes, margin: float = 0.0) -> "Box":
        low = complex(points.real.min(), points.imag.min())
        high = complex(points.real.max(), points.imag.max())
        return cls(low, high).grown(margin)

    @property
    def size(self) -> complex:
        return self.high - self.low

    @property
    def centre(self) -> complex:
        return (self.low + self.high) / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.low - margin * (1 + 1j), self.high + margin * (1 + 1j))

    def holds(self, points: Any) -> Any:
        x, y = points.real, points.imag
        return (x >= self.low.real) & (x <= self.high.real) & (y >= self.low.imag) & (y <= self.high.imag)


def shelve(sizes: Floats | Ints, aspect: float = 1.5) -> tuple[Floats, Floats]:
    """Shelf packing of (boxes, 2) widths and heights, in order: their top left corners, and the whole's size.

    The whole is about `aspect` times as wide as it is high. Whole sizes give whole corners.
    """
    shelf_width = max(sizes[:, 0].max(), (aspect * sizes.prod(axis=1, dtype=float).sum()) ** 0.5)
    corners = []
    x = y = bottom = 0.0
    for width, height in sizes.tolist():
        if x + width > shelf_width:
            x, y = 0.0, bottom
        corners.append((x, y))
        x, bottom = x + width, max(bottom, y + height)
    return np.array(corners), (sizes + np.array(corners)).max(axis=0)
