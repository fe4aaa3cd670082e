"""How teeth are drawn. A side's curve depends on its teeth alone, and mates share one curve."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_points
from solver.square import SPINS

CUTS = ("jagged", "classic")

_CORNERS = np.array([-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j])


def piece_outlines(profiles: Ints, cut: str = "jagged") -> Floats:
    """Clockwise outlines, (pieces, points, 2), of unit squares centred on the origin.

    Each side takes a quarter of the points, starting with its first corner.
    """
    count, _, teeth = profiles.shape
    draw = _jagged_sides if cut == "jagged" else _classic_sides
    curves = draw(profiles.reshape(-1, teeth).astype(np.float64))[:, :-1].reshape(count, 4, -1)
    points = (_CORNERS[:, None] + np.array(SPINS)[:, None] * curves.conj()).reshape(count, -1)
    return as_points(points).astype(np.float32)


def _jagged_sides(sides: Floats) -> Complexes:
    """Curves from 0 to 1, outward being +i: a flat-topped tooth for each bump or cavity."""
    teeth = sides.shape[1]
    corner = 0.15  # keeps the cavities of adjoining sides apart
    pitch = (1 - 2 * corner) / teeth
    depth = min(0.115, 1.25 * pitch)
    # Teeth reach the base line between each other, so that two bumps never read as one.
    along = np.array([0.0, 0.18, 0.3, 0.7, 0.82])
    height = np.array([0.0, 0.85, 1.0, 1.0, 0.85])
    x = corner + pitch * (np.arange(teeth)[:, None] + along)
    body = (x + 1j * depth * sides[:, :, None] * height).reshape(len(sides), -1)
    ends = np.ones((len(sides), 1))
    return np.hstack([0 * ends, body, (1 - corner) * ends, ends])


def _classic_sides(sides: Floats) -> Complexes:
    """Curves from 0 to 1 with one knob, whose place, size and lean the teeth decide."""
    teeth = sides.shape[1]
    powers = 3.0 ** np.arange(teeth)
    forward, backward = sides @ powers, -sides[:, ::-1] @ powers
    # Draw whichever of a side and its mate has the larger code; the other is that curve from its far end.
    code = np.maximum(forward, backward) % 1_000_003
    # Irrational steps spread successive codes evenly over all the shape's dimensions.
    steps = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19])
    flip, shift, rise, lean, neck, width, first, last = (code * steps[:, None] % 1 * 2 - 1)[:, :, None]
    middle = 0.5 + 0.07 * shift + 0.02j * rise
    size = 0.092 + 0.008 * neck
    head = (0.235 + 0.025 * width) * np.array([-1, 1]) + 0.05 * lean + 3.15j * size + middle
    start, end = middle - size + 1j * size * 0.9, middle + size + 1j * size * 0.9
    zero = np.zeros_like(middle)
    controls = [
        [zero, 0.2 + 0.06j * first, start + 0.6 * (start - head[:, :1]) - 0.04j, start],
        [start, head[:, :1], head[:, 1:], end],
        [end, end + 0.6 * (end - head[:, 1:]) - 0.04j, 0.8 + 0.06j * last, zero + 1],
    ]
    parts = [_bezier(np.hstack(part), points) for part, points in zip(controls, (11, 16, 11), strict=True)]
    curves = np.hstack([*parts, zero + 1])
    # The knob sticks out where the edge index is positive, as a tooth would.
    edge_index = (sides.sum(axis=1) * np.where(forward >= backward, 1, -1))[:, None]
    curves = np.where(edge_index + flip / 2 > 0, curves, curves.conj())
    curves = np.where((forward >= backward)[:, None], curves, 1 - curves[:, ::-1])
    # A side that is its own mate must look the same from both ends, so it is a wave.
    line = np.linspace(0, 1, curves.shape[1])
    wave = np.sin(2 * np.pi * line) * (0.09 + 0.04 * rise) + np.sin(4 * np.pi * line) * 0.04 * lean
    plain = line + 1j * wave * np.sin(np.pi * line) * np.abs(sides).max(axis=1, keepdims=True)
    return np.where(forward[:, None] == backward[:, None], plain, curves)


def _bezier(controls: Complexes, points: int) -> Complexes:
    """Points along cubic curves, (curves, points), leaving out the last end."""
    t = np.arange(points) / points
    basis = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return controls @ basis
