"""Outlines: tracing them from a mask, and measuring and resampling them.

An outline is a closed polygon, (points, 2) as x and y, whose first point is not repeated.
"""

import numpy as np

from solver.arrays import Bools, Complexes, Floats


def trace(mask: Bools, shortest: int = 0) -> list[Floats]:
    """Every boundary of a mask, as the midpoints of at least `shortest` pixel borders.

    Boundaries run clockwise on screen round regions and the other way round holes, so `area` tells them
    apart. Pixels that meet only at a corner belong to different regions.
    """
    padded = np.pad(mask, 1)
    width = padded.shape[1]
    inside = padded.ravel()
    # A border is a pixel and the heading (east, south, west, north) that keeps that pixel on the right.
    ahead = np.array([1, width, -1, -width])
    left = np.roll(ahead, 1)
    borders = np.sort(
        np.concatenate([np.flatnonzero(inside > np.roll(inside, -left[way])) * 4 + way for way in range(4)])
    )
    pixel, way = borders >> 2, borders & 3
    front = pixel + ahead[way]
    onward = np.where(inside[front + left[way]], (front + left[way]) * 4 + (way - 1) % 4, front * 4 + way)
    following = np.searchsorted(borders, np.where(inside[front], onward, pixel * 4 + (way + 1) % 4)).tolist()
    offsets = np.array([[-0.5, -1], [0, -0.5], [-0.5, 0], [-1, -0.5]])
    points = np.stack([pixel % width, pixel // width], axis=1) + offsets[way]
    outlines = []
    for border in range(len(following)):
        loop = []
        while (step := following[border]) >= 0:
            loop.append(border)
            following[border] = -1
            border = step
        if len(loop) >= max(shortest, 1):
            outlines.append(points[loop])
    return outlines


def area(outline: Floats) -> float:
    """The enclosed area, positive for an outline that runs clockwise on screen."""
    x, y = (outline - outline[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def perimeter(outline: Floats) -> float:
    """The length of the way round."""
    return float(np.hypot(*(np.roll(outline, -1, axis=0) - outline).T).sum())


def centroid(outline: Floats) -> Floats:
    """The centre of the enclosed area, (2,)."""
    here = outline - outline[0]
    cross = here[:-1, 0] * here[1:, 1] - here[1:, 0] * here[:-1, 1]
    centre: Floats = outline[0] + cross @ (here[:-1] + here[1:]) / (3 * cross.sum())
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
    """Unit vectors, (points, 2), that point out of a clockwise outline."""
    dx, dy = (np.roll(outline, -1, axis=0) - np.roll(outline, 1, axis=0)).T
    outward: Floats = np.stack([dy, -dx], axis=1) / np.maximum(np.hypot(dx, dy), 1e-9)[:, None]
    return outward


def bends(points: Complexes, reach: int) -> Floats:
    """The clockwise turn at each of (points, ...) x + iy, between those `reach` before and after it."""
    onward = np.roll(points, -reach, axis=0) - points
    return np.angle(onward * np.roll(onward, reach, axis=0).conj())


def contains(outline: Floats, point: tuple[float, float]) -> bool:
    """Whether a point lies inside an outline."""
    spokes = (outline - point) @ np.array([1, 1j])
    return bool(abs(np.angle(np.roll(spokes, -1) * spokes.conj()).sum()) > np.pi)
