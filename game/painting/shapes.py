"""Polygons as arrays of complex points, y down. The last axis runs round a polygon; the others broadcast."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np

Shape: TypeAlias = Any  # one polygon or path, or an array of them
TAU = 2 * np.pi


def column(values: Any) -> Any:
    """Values with one more axis, to broadcast along a polygon or a row of parts."""
    return np.asarray(values)[..., None]


def polygon(*points: Any) -> Shape:
    result = np.empty((*np.broadcast(*points).shape, len(points)), complex)
    for index, point in enumerate(points):
        result[..., index] = point
    return result


def placed(unit: Shape, at: Any, size: Any) -> Shape:
    """Copies of a shape. A complex size also turns it."""
    return column(at) + column(size) * unit


@cache
def steps(count: int) -> Any:
    """From 0 to 1, with both ends."""
    return np.linspace(0, 1, count)


@cache
def spokes(count: int) -> Shape:
    """Headings evenly spaced round a circle."""
    return np.exp(1j * TAU * np.arange(count) / count)


def _circle(radius: Any) -> Shape:
    """With enough points to stray less than half a pixel from the circle in the largest picture."""
    return spokes(int(7 * np.abs(radius).max(initial=1) ** 0.5) + 1)


def disc(at: Any, radius: Any) -> Shape:
    return placed(_circle(radius), at, radius)


def ellipse(at: Any, radius: Any, ratio: Any) -> Shape:
    """`radius` is the long half axis, which may be complex."""
    circle = _circle(radius)
    return placed(circle.real + 1j * column(ratio) * circle.imag, at, radius)


def arc(at: Any, radius: Any, start: Any, end: Any, count: int = 24) -> Shape:
    """Angles are in turns, clockwise from the right."""
    return placed(np.exp(1j * TAU * (column(start) + column(end - start) * steps(count))), at, radius)


def box(corner: Any, width: Any, height: Any) -> Shape:
    return column(corner) + column(width) * _BOX.real + column(height) * _BOX_DOWN


_BOX = np.array([0, 1, 1 + 1j, 1j])
_BOX_DOWN = 1j * _BOX.imag


def bar(start: Any, end: Any, width: Any) -> Shape:
    along = end - start
    side = 0.5j * width * along / (np.abs(along) + 1e-9)
    return polygon(start + side, end + side, end - side, start - side)


def leaf(base: Any, reach: Any, ratio: Any, count: int = 7, belly: float = 1) -> Shape:
    """Pointed at both ends, and `ratio` as wide as long. A belly over 1 moves the widest part to the tip."""
    along, across = _leaf(count, belly)
    return placed(along + column(ratio) * across, base, reach)


@cache
def _leaf(count: int, belly: float) -> tuple[Any, Any]:
    t = steps(count)
    along, across = 1 - (1 - t) ** belly, 2j * t * (1 - t)
    return np.r_[along, along[-2:0:-1]], np.r_[across, -across[-2:0:-1]]


def star(at: Any, size: Any, points: int, waist: float) -> Shape:
    return placed(spokes(2 * points) * np.tile([-1j, -1j * waist], points), at, size)


def rosette(at: Any, size: Any, lobes: int, depth: float, fineness: int = 7) -> Shape:
    """A disc with a scalloped rim: a flower, a bush, a doily."""
    lobe = np.sin(np.pi * np.arange(fineness) / fineness) ** 0.7
    return placed(spokes(lobes * fineness) * np.tile(1 - depth + depth * lobe, lobes), at, size)


def curve(start: Any, control: Any, end: Any, count: int = 14) -> Shape:
    """A quadratic Bézier path."""
    t = steps(count)
    return column(start) * (1 - t) ** 2 + column(control) * (2 * t * (1 - t)) + column(end) * t**2


def tangents(path: Shape) -> Shape:
    ends = np.concatenate([path[..., :1], path, path[..., -1:]], -1)
    along = ends[..., 2:] - ends[..., :-2]
    return along / (np.abs(along) + 1e-9)


def between(path: Shape, other: Shape) -> Shape:
    """The polygon between two paths that run the same way."""
    return np.concatenate([path, other[..., ::-1]], -1)


def ribbon(path: Shape, width: Any) -> Shape:
    """A stroke along a path. The width may vary along it."""
    side = 0.5j * width * tangents(path)
    return between(path + side, path - side)


def hoop(at: Any, radius: Any, width: Any) -> Shape:
    """A circular stroke, in eight parts, which Pillow fills far faster than one."""
    eighths, count = np.arange(8) / 8, len(_circle(radius)) // 8 + 2
    rims = (radius + width / 2, radius - width / 2)
    return between(*(arc(column(at), column(rim), eighths, eighths + 1 / 8, count) for rim in rims))


def shrunk(shape: Shape, share: Any) -> Shape:
    """Scaled about its middle."""
    middle = shape.mean(-1, keepdims=True)
    return middle + (shape - middle) * share


def inset(shape: Shape, distance: float) -> Shape:
    """With every side moved inward, or outward for a negative distance."""
    after = np.roll(shape, -1, -1) - shape
    inward = 1j * np.sign((shape.conj() * after).imag.sum(-1, keepdims=True))
    after = after / (np.abs(after) + 1e-9)
    bisector = (after + np.roll(after, 1, -1)) / 2
    return shape + distance * inward * bisector / np.maximum(np.abs(bisector) ** 2, 0.15)


def under(path: Shape, bottom: float) -> Shape:
    """All that lies between a skyline and a level."""
    return np.r_[path, path[-1].real + 1j * bottom, path[0].real + 1j * bottom]


def level(path: Shape, x: Any) -> Any:
    """The y of a skyline at x."""
    return np.interp(x, path.real, path.imag)


def spaced(points: Shape, radii: Any, taken: list[tuple[complex, float]]) -> list[int]:
    """Which of these discs, tried in order, keep clear of `taken` and each other. They join `taken`."""
    free = np.ones(len(points), bool)
    if taken:
        centres, reaches = (np.array(part) for part in zip(*taken, strict=True))
        free = (np.abs(points[:, None] - centres) > radii[:, None] + reaches).all(1)
    chosen = []
    for index in np.flatnonzero(free).tolist():
        if free[index]:
            chosen.append(index)
            taken.append((points[index], radii[index]))
            free &= np.abs(points - points[index]) > radii + radii[index]
    return chosen
