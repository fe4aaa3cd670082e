"""The surface that the pieces lie on: where it shows, and its colour under the photo's uneven light."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats
from solver.photo.finding.raster import dilate, label, planes, resize

_CELLS = 40_000
_CELLS_PER_KNOT = 4
_SMALLEST_SHARE = 0.06


@dataclass(frozen=True, eq=False)
class Surface:
    """Both grids cover the whole photo."""

    cells: Floats  # (3, rows, columns) the photo, much reduced
    bare: Bools  # (rows, columns) cells in which nothing but the surface shows
    colour: Floats  # (3, fewer rows, fewer columns) what the photo would be without the pieces

    @cached_property
    def axes(self) -> Floats:
        """Orthonormal colours, (3, 3): the way that more light changes the surface, and two tints."""
        light = np.median(self.colour.reshape(3, -1), axis=1) + 10
        axes = np.linalg.qr(np.stack([light, [1, 0, -1], [-1, 2, -1]], axis=1))[0].T
        oriented: Floats = (axes * np.sign(axes[0] @ light)).astype(np.float32)
        return oriented

    def without(self, covered: Bools) -> "Surface":
        """The same surface, judged without some cells."""
        bare = self.bare & ~covered
        return Surface(self.cells, bare, spread(self.cells, bare)) if bare.any() else self


def surfaces(image: Image.Image) -> Iterator[Surface]:
    """Large calm areas of one slowly changing colour, likeliest first: a mat, say, and then the table."""
    shrink = max(1, (image.width * image.height / _CELLS) ** 0.5)
    size = max(2, round(image.width / shrink)), max(2, round(image.height / shrink))
    cells = planes(image.resize(size, Image.Resampling.BOX))
    change = np.hypot(*(np.linalg.norm(np.gradient(cells, axis=axis), axis=0) for axis in (1, 2)))
    calm = change <= 3 * np.quantile(change, 0.25) + 1
    patches = label(calm)
    sizes = np.bincount(patches.ravel())
    middle = np.outer(*(np.hanning(length) + 0.1 for length in calm.shape))
    # A surface runs between the pieces, so it has larger patches than the flattest print.
    votes = calm * middle * np.sqrt(sizes)[patches]
    while votes.any():
        bare = _commonest_colour(cells, votes)
        seed = bare & (patches == np.bincount(patches[bare], votes[bare]).argmax())
        surface = _grow(cells, seed)
        yield surface
        votes[dilate(surface.bare | bare, 1)] = 0
        if np.count_nonzero(votes) < _SMALLEST_SHARE * votes.size:
            return


def spread(values: Floats, known: Bools) -> Floats:
    """A smooth field on a coarser grid that follows (planes, rows, columns) where they are known."""
    rows, columns = (-(-length // _CELLS_PER_KNOT) for length in known.shape)
    sums = np.array([resize(plane * known, (columns, rows)) for plane in (*values, np.float32(1))])
    total = np.zeros_like(sums)
    for width, weight in ((1, 1), (3, 1e-2), (9, 1e-4), (99, 1e-7)):
        total += weight * _bell(rows, width) @ sums @ _bell(columns, width)
    field: Floats = total[:-1] / (total[-1] + 1e-30)
    return field


def _bell(length: int, width: float) -> Floats:
    """The matrix of a Gaussian blur."""
    places = np.arange(length, dtype=np.float32) / width
    bell: Floats = np.exp(-np.minimum((places[:, None] - places) ** 2 / 2, 30)) / width
    return bell


def _commonest_colour(cells: Floats, votes: Floats) -> Bools:
    """The voting cells whose colour is near the one with the most votes."""
    red, green, blue = cells.astype(np.intp) >> 4
    bins = red << 8 | green << 4 | blue
    winners = (bins == np.bincount(bins.ravel(), votes.ravel()).argmax()) & (votes > 0)
    distance = np.linalg.norm(cells - cells[:, winners].mean(axis=1)[:, None, None], axis=0)
    near: Bools = winners | (distance < 10) & (votes > 0)
    return near


def _grow(cells: Floats, bare: Bools) -> Surface:
    """Extend a surface over the cells that its colour, carried outward, predicts."""
    settling = 0
    for attempt in range(16):
        colour = spread(cells, bare)
        expected = np.array([resize(plane, (bare.shape[1], bare.shape[0])) for plane in colour])
        error = cells - expected
        light = expected + 10
        brightness = np.sqrt((light**2).sum(axis=0))
        lighter = (error * light).sum(axis=0) / brightness
        tint = np.sqrt(np.maximum((error**2).sum(axis=0) - lighter**2, 0))
        lighter = np.abs(lighter)
        # Light changes more than hue does, and most where it is already changing, as round a glare.
        slope = np.hypot(*np.gradient(brightness))
        lighter -= 4 * np.median(lighter[bare][::7]) + 3
        tint -= 3 * np.median(tint[bare][::7]) + 2
        excess = np.maximum(lighter, 3 * tint)
        patches = label(excess <= 4 * slope + (0 if settling else 10))
        # Print that is merely similar lies behind a piece's edge.
        reached = np.bincount(patches[bare], minlength=patches.max() + 1) > 0.002 * bare.size
        reached[0] = False
        close = (excess <= 0) | reached[patches]
        if settling == 2:
            break
        settling += bool(settling or attempt > 12 or close.sum() < bare.sum() + 0.004 * bare.size)
        bare = close
    return Surface(cells, close, colour)
