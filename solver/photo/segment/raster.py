"""The few image operations that neither numpy nor Pillow has. Arrays are (..., row, column)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.graph import components, numbered
from solver.work import Pausing

_STRIP = 4_000_000  # pixels reduced between pauses


def label(mask: Bools) -> Ints:
    """Number the regions from 1 in reading order, leaving 0 elsewhere. Corners do not connect."""
    height, width = mask.shape
    flat = np.pad(mask, ((0, 0), (1, 0))).ravel()
    changes = np.flatnonzero(np.diff(flat, append=False)) + 1
    starts, ends = changes[::2], changes[1::2]
    # Each run of pixels overlaps a range of runs in the row above.
    first = np.searchsorted(ends, starts - width - 1, side="right")
    counts = np.searchsorted(starts, ends - width - 1) - first
    lower = np.repeat(np.arange(len(starts)), counts)
    upper = np.arange(len(lower)) + np.repeat(first + counts - np.cumsum(counts), counts)
    numbers = np.zeros(len(changes) + 1, np.intp)
    numbers[1::2] = numbered(components(len(starts), lower, upper)) + 1
    return np.repeat(numbers, np.diff(changes, prepend=0, append=flat.size)).reshape(height, -1)[:, 1:]


def fill_holes(mask: Bools, largest: float) -> Bools:
    """Fill every hole that has fewer than `largest` pixels."""
    gaps = label(np.pad(~mask, 1, constant_values=True))
    filled = np.bincount(gaps.ravel()) < largest
    filled[:2] = True, False
    return filled[gaps[1:-1, 1:-1]]


def dilate(mask: Bools, radius: int) -> Bools:
    """Grow regions by an octagon, which is a cross for a radius of 1."""
    for step in range(radius):
        grown = mask.copy()
        grown[1:] |= mask[:-1]
        grown[:-1] |= mask[1:]
        source = grown.copy() if step % 2 else mask
        grown[:, 1:] |= source[:, :-1]
        grown[:, :-1] |= source[:, 1:]
        mask = grown
    return mask


def erode(mask: Bools, radius: int) -> Bools:
    """Shrink regions, except from the frame."""
    return ~dilate(~mask, radius)


def opening(mask: Bools, radius: int) -> Bools:
    """Remove what is too thin for an octagon to pass along."""
    return dilate(erode(mask, radius), radius)


def blur(values: Floats, passes: int = 1) -> Floats:
    """A binomial blur whose variance is half of `passes`."""
    for _ in range(passes):
        padded = np.pad(values, [(0, 0)] * (values.ndim - 2) + [(1, 1), (1, 1)], mode="edge")
        rows = padded[..., 1:, :] + padded[..., :-1, :]
        rows = rows[..., 1:, :] + rows[..., :-1, :]
        values = rows[..., 1:] + rows[..., :-1]
        values = values[..., 1:] + values[..., :-1]
        values *= 1 / 16
    return values


def resize(values: Floats | Bools, size: Sequence[int]) -> Floats:
    """One plane, interpolated or averaged to (width, height)."""
    plane = Image.fromarray(values.astype(np.float32, copy=False))
    return np.asarray(plane.resize((size[0], size[1]), Image.Resampling.BILINEAR))


def planes(image: Image.Image) -> Floats:
    """An RGB image as (3, height, width)."""
    return np.array([np.asarray(band) for band in image.split()], np.float32)


def sample(values: Floats, x: Floats, y: Floats) -> Floats:
    """Bilinear values of (planes, height, width) at points, as (planes, *x.shape). Edges continue outward."""
    count, height, width = values.shape
    x = np.clip(x - 0.5, 0, width - 1.001, dtype=np.float32)
    y = np.clip(y - 0.5, 0, height - 1.001, dtype=np.float32)
    column, row = np.floor(x), np.floor(y)
    x -= column
    y -= row
    index = row.astype(np.intp) * width + column.astype(np.intp)
    flat = values.reshape(count, -1)
    top: Floats = flat.take(index, axis=1)
    bottom = flat.take(index + width, axis=1)
    top += (flat.take(index + 1, axis=1) - top) * x
    bottom += (flat.take(index + width + 1, axis=1) - bottom) * x
    top += (bottom - top) * y
    return top


def nearest(plane: NDArray[Any], points: Complexes) -> NDArray[Any]:
    """The pixels under points x + iy. Edges continue outward."""
    height, width = plane.shape
    rows, columns = points.imag.astype(np.intp), points.real.astype(np.intp)
    return np.asarray(plane.take(rows.clip(0, height - 1) * width + columns.clip(0, width - 1)))


def paint(outlines: list[Floats], size: Sequence[int]) -> Bools:
    """The mask, (height, width), of the pixels that outlines enclose or pass through."""
    canvas = Image.new("L", (size[0], size[1]))
    pen = ImageDraw.Draw(canvas)
    for outline in outlines:
        pen.polygon(outline.ravel().tolist(), fill=1)
    return np.asarray(canvas) > 0


def soft_mask(outline: Floats, size: Sequence[int], subsamples: int = 3) -> Image.Image:
    """The anti-aliased inside of an outline, to paste through."""
    mask = Image.new("L", (size[0] * subsamples, size[1] * subsamples))
    ImageDraw.Draw(mask).polygon((outline * subsamples).ravel().tolist(), fill=255)
    return mask.reduce(subsamples)


def stamp(outline: Floats, size: Sequence[int]) -> tuple[tuple[slice, slice], Bools]:
    """The window round an outline in a plane of (width, height), and the outline's mask within it."""
    left, top, right, bottom = bounds(outline, size)
    return np.s_[top:bottom, left:right], paint([outline - (left, top)], (right - left, bottom - top))


def bounds(outline: Floats, size: Sequence[int], margin: float = 0) -> tuple[int, int, int, int]:
    """The whole pixels round an outline, as left, top, right and bottom, within an image's size."""
    left, top = np.maximum(outline.min(axis=0) - margin, 0).astype(int).tolist()
    right, bottom = np.minimum(outline.max(axis=0) + margin + 1, size).astype(int).tolist()
    return left, top, right, bottom


def reduce(image: Image.Image, factor: int) -> Pausing[Image.Image]:
    """An RGB image made `factor` times smaller, a strip at a time."""
    if factor == 1:
        return image
    small = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * (_STRIP // (image.width * factor) + 1)
    for top in range(0, image.height, rows):
        yield
        strip = image.reduce(factor, (0, top, image.width, min(top + rows, image.height)))
        small.paste(strip, (0, top // factor))
    return small
