"""Fills many outlines at once, with smooth edges."""

import numpy as np
from PIL import Image

from solver.arrays import Complexes

SCANLINES = 4  # to a row of pixels


def fill_outlines(outlines: Complexes, side: int) -> Image.Image:
    """A mask of squares, one under another, with one of the (count, points) outlines in each.

    Points are in pixels from a square's top left, and must lie a pixel or more inside it.
    """
    count = len(outlines)
    x = outlines.real.astype(np.float32)
    y = ((outlines.imag + side * np.arange(count)[:, None]) * SCANLINES).astype(np.float32)
    line = np.rint(y).astype(np.intp)
    rises = np.roll(line, -1, axis=1) - line
    crossing = rises != 0
    slope = (np.roll(x, -1, axis=1) - x)[crossing] / (np.roll(y, -1, axis=1) - y)[crossing]
    x, y, line, rises = x[crossing], y[crossing], line[crossing], rises[crossing]

    # Each crossing of a scanline adds or takes away cover from there to the end of the row.
    lengths = np.abs(rises)
    edge = np.repeat(np.arange(len(lengths)), lengths)
    lines = np.arange(len(edge)) + (line + np.minimum(rises, 0) + lengths - lengths.cumsum())[edge]
    across = x[edge] + (lines + 0.5 - y[edge]) * slope[edge]
    column = across.astype(np.intp)
    sign = np.sign(rises).astype(np.int16)[edge]
    beyond = ((across - column) * 64).astype(np.int16) * sign
    cells = lines // SCANLINES * side + column
    cover = np.zeros(count * side * side, np.int16)
    np.add.at(cover, cells, 64 * sign - beyond)
    np.add.at(cover, cells + 1, beyond)
    cover = np.minimum(np.abs(cover.cumsum(dtype=np.int16)), 255)
    return Image.fromarray(cover.astype(np.uint8).reshape(count * side, side))
