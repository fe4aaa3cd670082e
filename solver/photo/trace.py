"""The outlines of a mask."""

from itertools import pairwise

import numpy as np

from solver.arrays import Bools, Floats, Ints

_MIDDLES = np.array([[-0.5, -1], [0, -0.5], [-0.5, 0], [-1, -0.5]])  # of the borders, in the unpadded mask


def trace(mask: Bools, shortest: int = 0) -> list[Floats]:
    """Every boundary of a mask, as the midpoints of at least `shortest` pixel borders.

    Boundaries run clockwise on screen round regions and the other way round holes, so `area` tells them
    apart. Pixels that meet only at a corner belong to different regions.
    """
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = mask
    width, inside = padded.shape[1], padded.ravel()
    # A border is a pixel and the heading (east, south, west, north) that keeps that pixel on the right.
    ahead, left = np.array([1, width, -1, -width]), np.array([-width, 1, width, -1])
    middle, *beside = (inside[width + shift : len(inside) - width + shift] for shift in (0, *left))
    rim = np.flatnonzero(middle > (beside[0] & beside[1] & beside[2] & beside[3])) + width
    borders = np.flatnonzero(~inside.take(rim + left[:, None]).T)
    pixel, way = rim.take(borders >> 2), borders & 3
    front = pixel + ahead.take(way)
    diagonal = front + left.take(way)
    onward = inside.take(front)
    bent = onward & inside.take(diagonal)
    places, numbers = np.empty(len(inside), np.int32), np.empty(4 * len(rim), np.intp)
    places[rim], numbers[borders] = np.arange(len(rim)), np.arange(len(borders))
    next_pixel = np.where(bent, diagonal, np.where(onward, front, pixel))
    order, ends = _cycles(numbers.take(4 * places.take(next_pixel) + (way + ~onward - bent & 3)))
    rows, columns = np.divmod(pixel.take(order), width)
    points = _MIDDLES.take(way.take(order), axis=0)
    points[:, 0] += columns
    points[:, 1] += rows
    return [points[start:end] for start, end in pairwise(ends) if end - start >= shortest]


def _cycles(permutation: Ints) -> tuple[Ints, list[int]]:
    """The cycles laid end to end, each from its lowest element, and the places where they meet."""
    elements = np.arange(len(permutation))
    # Pointer jumping finds the lowest element ahead of each, in a key's high half, and the steps to it.
    keys, ahead, stride = elements.astype(np.int64) << 32, permutation, 1
    while ((further := keys.take(ahead) + stride) < keys).any():
        keys, ahead, stride = np.minimum(keys, further, out=further), ahead.take(ahead), 2 * stride
    lowest, steps = (keys >> 32).astype(np.intp), (keys & 0xFFFFFFFF).astype(np.intp)
    firsts = np.flatnonzero(steps == 0)
    lengths = steps.take(permutation.take(firsts)) + 1
    ends = np.zeros(len(permutation), np.intp)
    ends[firsts] = lengths.cumsum()
    steps[firsts] = lengths
    order = np.empty_like(elements)
    order[ends.take(lowest) - steps] = elements
    return order, [0, *ends[firsts].tolist()]
