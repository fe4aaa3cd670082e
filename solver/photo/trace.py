"""The outlines of a mask."""

import numpy as np

from solver.arrays import Bools, Floats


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
