"""The pieces of rendered photos. Their shape is fixed, so that measurements on them stay comparable."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_points, bezier
from solver.square import SPINS


def knobbed_squares(profiles: Ints) -> Floats:
    """Clockwise outlines, (pieces, points, 2), of unit squares centred on the origin."""
    count, _, teeth = profiles.shape
    curves = knobbed_sides(profiles.reshape(-1, teeth).astype(np.float64))[:, :-1].reshape(count, 4, -1)
    points = np.array(SPINS)[:, None] * (curves.conj() - 0.5 - 0.5j)
    return as_points(points.reshape(count, -1)).astype(np.float32)


def knobbed_sides(sides: Floats) -> Complexes:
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
    parts = [bezier(np.hstack(part), points) for part, points in zip(controls, (11, 16, 11), strict=True)]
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
