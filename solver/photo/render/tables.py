"""Surfaces to lay pieces on."""

import numpy as np

from solver.arrays import Floats
from solver.photo.segment.raster import blur, resize

TABLES = ("felt", "paper", "cloth", "wood", "carpet", "mat")
BORDER = 0.06  # the share of the photo, on each side, in which wood shows round the mat


def draw_table(kind: str, size: tuple[int, int], side: float, rng: np.random.Generator) -> Floats:
    """An evenly lit surface, (3, height, width), for pieces that are `side` pixels wide."""
    width, height = size

    def noise(across: float, down: float) -> Floats:
        """Smooth noise whose features are so many pixels wide and high."""
        shape = int(height / max(down, 1)) + 2, int(width / max(across, 1)) + 2
        return resize(blur(rng.standard_normal(shape, np.float32)) * 2.7, size)

    colour: tuple[int, int, int]
    if kind == "mat":
        table = draw_table("wood", size, side, rng)
        x, y = round(BORDER * width), round(BORDER * height)
        table[:, y:-y, x:-x] = draw_table("felt", (width - 2 * x, height - 2 * y), side, rng)
        return table
    if kind == "felt":
        colour, grain = (38, 74, 112), 0.035 * noise(1, 1) + 0.012 * noise(side / 6, side / 6)
    elif kind == "paper":
        colour, grain = (226, 222, 214), 0.005 * noise(1, 1)
    elif kind == "cloth":
        creases = np.exp(-40 * noise(3 * side, side) ** 2)
        colour, grain = (30, 30, 34), 0.1 * noise(1, 2) + 0.25 * creases
    elif kind == "wood":
        rings = np.sin(9 * noise(6 * side, side / 2))
        colour, grain = (172, 124, 78), 0.04 * rings + 0.045 * noise(side, side / 70)
    elif kind == "carpet":
        colour, grain = (118, 108, 104), 0.2 * noise(side / 70, side / 50)
    else:
        raise ValueError(f"A table is one of {TABLES}, not {kind!r}.")
    return np.array([level * (1 + grain) for level in colour])
