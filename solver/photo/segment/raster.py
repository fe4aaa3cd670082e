"""The few image operations that neither numpy nor Pillow has. Arrays are (..., row, column)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from solver.arrays import Bools, Complexes, Floats, Ints, expand_ranges
from solver.graph import components, numbered
from solver.work import Pausing

_STRIP = 4_000_000  # pixels reduced between pauses


def label(mask: Bools) -> Ints:
    """Number the regions from 1 in reading order, leaving 0 elsewhere. Corners do not connect."""
    lengths, regions = _runs(mask)
    return np.repeat(regions, lengths).reshape(len(mask), -1)[:, 1:]


def fill_holes(mask: Bools, largest: float) -> Bools:
    """Fill every hole that has fewer than `largest` pixels."""
    framed = np.ones((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    framed[1:-1, 1:-1] = ~mask
    lengths, gaps = _runs(framed)
    filled = np.bincount(gaps, lengths) < largest
    filled[:2] = True, False
    return np.repeat(filled[gaps], lengths).reshape(len(framed), -1)[1:-1, 2:-1]


def _runs(mask: Bools) -> tuple[Ints, Ints]:
    """The length and the label of each run of pixels, once an empty column is put before the first."""
    height, width = mask.shape
    flat = np.zeros(height * (width + 1) + 1, bool)
    flat[:-1].reshape(height, -1)[:, 1:] = mask
    changes = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    starts, ends = changes[::2], changes[1::2]
    # Each run of pixels overlaps a range of runs in the row above.
    first = np.searchsorted(ends, starts - width - 1, side="right")
    lower, upper = expand_ranges(first, np.searchsorted(starts, ends - width - 1) - first)
    regions = np.zeros(len(changes) + 1, np.intp)
    regions[1::2] = numbered(components(len(starts), lower, upper)) + 1
    return np.diff(np.concatenate([[0], changes, [len(flat) - 1]])), regions


def dilate(mask: Bools, radius: int) -> Bools:
    """Grow regions by an octagon, which is a cross for a radius of 1."""
    return _spread(mask, (radius, False))


def erode(mask: Bools, radius: int) -> Bools:
    """Shrink regions, except from the frame."""
    return _spread(mask, (radius, True))


def _spread(mask: Bools, *moves: tuple[int, bool]) -> Bools:
    """Dilate by each radius in turn, or erode where it says so, with the pixels packed 32 to a word."""
    height, width = mask.shape
    words = (width + max(radius for radius, _ in moves)) // 32 + 2  # nothing spreads across the spare bits
    rows = np.zeros((height, 4 * words), np.uint8)
    rows[:, : -(-width // 8)] = np.packbits(mask, axis=1, bitorder="little")
    real = np.packbits(np.arange(32 * words) < width, bitorder="little").view("<u4")
    bits = rows.view("<u4")
    for radius, eroding in moves:
        flat = ((~bits if eroding else bits) & real).ravel()
        for step in range(radius):
            grown = flat.copy()
            grown[words:] |= flat[:-words]
            grown[:-words] |= flat[words:]
            source = grown if step % 2 else flat
            flat = grown | source >> 1 | source << 1
            flat[1:] |= source[:-1] >> 31
            flat[:-1] |= source[1:] << 31
        bits = (~flat if eroding else flat).reshape(height, words)
    return np.unpackbits(bits.view(np.uint8), axis=1, count=width, bitorder="little").view(bool)


def opening(mask: Bools, radius: int) -> Bools:
    """Remove what is too thin for an octagon to pass along."""
    return _spread(mask, (radius, True), (radius, False))


def blur(values: Floats, passes: int = 1) -> Floats:
    """A binomial blur whose variance is half of `passes`."""
    for _ in range(passes):
        *_, height, width = values.shape
        for stride, first, second, last, but_last in (
            (1, np.s_[..., 0], np.s_[..., min(1, width - 1)], np.s_[..., -1], np.s_[..., -min(2, width)]),
            (
                width,
                np.s_[..., 0, :],
                np.s_[..., min(1, height - 1), :],
                np.s_[..., -1, :],
                np.s_[..., -min(2, height), :],
            ),
        ):
            flat, blurred = values.ravel(), np.empty(values.shape, values.dtype)
            pairs = flat[stride:] + flat[:-stride]
            np.add(pairs[stride:], pairs[:-stride], out=blurred.ravel()[stride:-stride])
            blurred[first], blurred[last] = (
                3 * values[first] + values[second],
                3 * values[last] + values[but_last],
            )
            values = blurred
        values *= 1 / 16
    return values


def resize(values: Floats | Bools, size: Sequence[int]) -> Floats:
    """Planes, interpolated bilinearly to (width, height)."""
    resized: Floats = values.astype(np.float32, copy=False)
    for axis, length in zip((-1, -2), size, strict=True):
        before, shares = _between(resized.shape[axis], length)
        rises = np.diff(resized, axis=axis, append=resized.take([-1], axis)).take(before, axis)
        rises *= shares if axis == -1 else shares[:, None]
        resized = resized.take(before, axis)
        resized += rises
    return resized


@lru_cache
def _between(old: int, new: int) -> tuple[Ints, Floats]:
    """For each new pixel, the old one before it and how far it lies towards the next."""
    places = ((np.arange(new, dtype=np.float32) + 0.5) * (old / new) - 0.5).clip(0, old - 1)
    return places.astype(np.intp), places % 1


def pool(values: Floats, factor: int) -> Floats:
    """The means of blocks of `factor` pixels square, leaving out what remains at the right and bottom."""
    height, width = (length - length % factor for length in values.shape[-2:])
    rows = values[..., 0:height:factor, :width] * (1 / factor**2)
    for start in range(1, factor):
        rows += values[..., start:height:factor, :width] * (1 / factor**2)
    return np.asarray(sum(rows[..., start::factor] for start in range(factor)))


def accumulate(values: Floats) -> Floats:
    """Running sums down the first axis, in place: several times faster than `cumsum`, for long rows."""
    for before, row in pairwise(values):
        row += before
    return values


def planes(image: Image.Image) -> Floats:
    """An RGB image as (3, height, width)."""
    return np.array([np.asarray(band) for band in image.split()], np.float32)


def sample(values: Floats | Ints, x: Floats, y: Floats) -> Floats:
    """Bilinear values of (planes, height, width) at points, as (planes, *x.shape). Edges continue outward."""
    count, height, width = values.shape
    index, across, down = corners(x, y, width, height)
    flat = values.reshape(count, -1)
    top: Floats = flat.take(index, axis=1).astype(np.result_type(flat, across), copy=False)
    bottom = flat.take(index + width, axis=1).astype(top.dtype, copy=False)
    top += (flat.take(index + 1, axis=1) - top) * across
    bottom += (flat.take(index + width + 1, axis=1) - bottom) * across
    top += (bottom - top) * down
    return top


def corners(x: Floats, y: Floats, width: Any, height: Any) -> tuple[Ints, Floats, Floats]:
    """The first of the four pixels round each point, in a flattened image, and how far on the point lies."""
    x = np.minimum(np.maximum(x - 0.5, 0), np.float32(width) - 1.001, dtype=np.float32)
    y = np.minimum(np.maximum(y - 0.5, 0), np.float32(height) - 1.001, dtype=np.float32)
    column, row = np.floor(x), np.floor(y)
    return row.astype(np.int32) * width + column.astype(np.int32), x - column, y - row


def indices(x: Floats, y: Floats, width: Any, height: Any) -> Ints:
    """Where the pixels under points lie in a flattened image. Edges continue outward."""
    index, columns = y.astype(np.int32), x.astype(np.int32)
    for places, length in ((index, height), (columns, width)):
        np.minimum(np.maximum(places, 0, out=places), length - 1, out=places)
    index *= width
    index += columns
    return index


def nearest(plane: NDArray[Any], points: Complexes) -> NDArray[Any]:
    """The pixels under points x + iy. Edges continue outward."""
    return np.asarray(plane.take(indices(points.real, points.imag, *plane.shape[::-1])))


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
    x, y = outline.T
    left, top = max(int(x.min() - margin), 0), max(int(y.min() - margin), 0)
    return left, top, min(int(x.max() + margin + 1), size[0]), min(int(y.max() + margin + 1), size[1])


def resample_all(outlines: Sequence[Complexes], count: int, smoothed: bool = False) -> Complexes:
    """`count` points evenly round each outline, as (points, outlines). `smoothed` first blurs by a point."""
    reach = 2 * smoothed
    path = np.concatenate(
        [part for line in outlines for part in (line[len(line) - reach :], line, line[: reach + 1])]
    )
    for _ in range(2 * reach):
        path = (path[1:] + path[:-1]) * 0.5
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)), dtype=float)])
    lengths = np.array([len(line) for line in outlines])
    starts = np.cumsum(lengths + 2 * reach + 1) - lengths - 2 * reach - 1
    wanted = np.linspace(along[starts], along[starts + lengths], count, endpoint=False, axis=1)
    return np.ascontiguousarray(np.interp(wanted, along, path).T, np.complex64)


def smooth_all(values: NDArray[Any], sigma: float) -> NDArray[Any]:
    """`geometry.smooth` for a narrow blur of many outlines, where a few sums are faster than an FFT."""
    reach = int(3 * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    wrapped = values.take(np.arange(-reach, len(values) + reach), axis=0, mode="wrap")
    parts = wrapped.view(values.real.dtype)
    total = sum(
        weight * parts[at : at + len(values)] for at, weight in enumerate((weights / weights.sum()).tolist())
    )
    return np.asarray(total).view(values.dtype)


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
