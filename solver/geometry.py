"""Plane geometry on complex numbers, x + iy with y down, so a positive angle turns clockwise on screen.

Angles are in degrees. The table's unit of length is the side of a piece.
"""

from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats


def as_complex(points: Floats) -> Complexes:
    """(..., 2) as (...)."""
    return points[..., 0] + 1j * points[..., 1]


def as_points(points: Complexes) -> Floats:
    """(...) as (..., 2)."""
    return np.stack([points.real, points.imag], axis=-1)


def spin(degrees: Any) -> Any:
    """The factor that turns a point by this angle; takes a number or an array."""
    return np.exp(np.multiply(degrees, 1j * np.pi / 180, dtype=np.complex128))


def shortest_turn(degrees: Any) -> Any:
    """The same angle between -180 and 180."""
    return (degrees + 180) % 360 - 180


def encloses(outline: Complexes, point: complex) -> bool:
    start = outline - point
    end = np.roll(start, -1)
    crosses = (start.imag > 0) != (end.imag > 0)
    on_the_right = ((start.conj() * end).imag > 0) == (end.imag > start.imag)
    return bool(np.count_nonzero(crosses & on_the_right) % 2)


def areas(outlines: Complexes) -> Any:
    return (outlines.conj() * np.roll(outlines, -1, axis=-1)).imag.sum(axis=-1) / 2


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
