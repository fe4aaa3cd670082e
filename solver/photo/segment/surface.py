"""The surface that the pieces lie on: where it shows, and its colour under the photo's uneven light."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageChops

from solver.arrays import Bools, Floats, Ints
from solver.photo.segment.raster import blur, dilate, erode, label, planes, resize
from solver.work import Progress, Work

_CELLS = 40_000
_CELLS_PER_KNOT = 4
_STIFF = 3.5  # knots over which light is taken to change smoothly
_SMALLEST_SHARE = 0.06
_BLOCKS = 6  # across and down


@dataclass(frozen=True, eq=False)
class Surface:
    """All grids cover the whole photo."""

    cells: Floats  # (3, rows, columns) the photo, much reduced
    bare: Bools  # (rows, columns) cells in which nothing but the surface shows

    @cached_property
    def colour(self) -> Floats:
        """What the photo would be without the pieces, (3, fewer rows, fewer columns)."""
        broad = _lighting(self.cells, self.bare)
        detail = spread(self.cells - _enlarge(broad, self.bare), self.bare, 1.3)
        return broad + detail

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
        return Surface(self.cells, bare) if bare.any() else self


class Surfaces:
    """Large areas of one slowly changing colour, likeliest first: a mat, say, and then the table."""

    def __init__(self, image: Image.Image) -> None:
        shrink = max(1, (image.width * image.height / _CELLS) ** 0.5)
        size = max(2, round(image.width / shrink)), max(2, round(image.height / shrink))
        self._cells = planes(image.resize(size, Image.Resampling.BOX))
        grey = image.convert("L")
        across, down = [
            ImageChops.difference(grey, ImageChops.offset(grey, *way)) for way in ((2, 0), (0, 2))
        ]
        rough = np.asarray(ImageChops.add(across, down).resize(size, Image.Resampling.BOX), np.float32)
        self._roughness = blur(rough)
        change = np.hypot(*(np.linalg.norm(np.gradient(self._cells, axis=axis), axis=0) for axis in (1, 2)))
        calm = change <= 3 * np.quantile(change, 0.3) + 1
        self._patches = label(calm)
        middle = np.outer(*(np.hanning(length) + 0.1 for length in calm.shape))
        # A surface runs between the pieces, so its patches reach further than those of the flattest print.
        self._votes = calm * middle * _extents(self._patches)[self._patches]

    def next(self) -> Work[Surface | None]:
        """The likeliest surface that is left, if any is large enough."""
        if np.count_nonzero(self._votes) < _SMALLEST_SHARE * self._votes.size:
            return None
        alike = _commonest_colour(self._cells, self._votes)
        seed = alike & (self._patches == np.bincount(self._patches[alike], self._votes[alike]).argmax())
        bare = yield from _grow(self._cells, self._roughness, seed)
        self.rule_out(dilate(bare | alike, 1))
        return Surface(self._cells, bare)

    def patterned(self) -> Surface | None:
        """A surface of several colours, such as a checked cloth: the colours that occur all over."""
        rows, columns = np.indices(self._votes.shape)
        blocks = rows * _BLOCKS // len(rows) * _BLOCKS + columns * _BLOCKS // rows.shape[1]
        red, green, blue = self._cells + 8
        # Hue and a coarse lightness, so that uneven light does not make one colour into several.
        hue = (np.log(red / green) * 10).round().clip(-15, 15) * 32 + (
            np.log(blue / green) * 10
        ).round().clip(-15, 15)
        bins = ((np.log(green) * 2).round() * 1024 + hue).astype(np.intp)
        seen = np.unique(bins * _BLOCKS**2 + blocks) // _BLOCKS**2
        bare = (np.bincount(seen) > 0.55 * _BLOCKS**2)[bins]
        bare = dilate(erode(erode(dilate(bare, 1), 1), 2), 2)
        return Surface(self._cells, bare) if bare.mean() > 0.25 else None

    def rule_out(self, known: Bools) -> None:
        """Start no later surface from these cells."""
        self._votes[known] = 0


def spread(values: Floats, known: Bools, reach: float) -> Floats:
    """A field of knots that follows (planes, rows, columns) where known, blurred over `reach` knots."""
    rows, columns = (-(-length // _CELLS_PER_KNOT) for length in known.shape)
    sums = np.array([resize(plane * known, (columns, rows)) for plane in (*values, np.float32(1))])
    total = np.zeros_like(sums)
    for width, weight in ((reach, 1), (3 * reach, 1e-2), (99, 1e-5)):
        total += weight * _bell(rows, width) @ sums @ _bell(columns, width)
    field: Floats = total[:-1] / (total[-1] + 1e-30)
    return field


def _lighting(cells: Floats, known: Bools) -> Floats:
    """A field too stiff to bend into a piece. Spreading its error as well lets it follow slopes and glare."""
    first = spread(cells, known, _STIFF)
    return first + spread(cells - _enlarge(first, known), known, _STIFF)


def _enlarge(field: Floats, like: Bools) -> Floats:
    return np.array([resize(plane, (like.shape[1], like.shape[0])) for plane in field])


def _bell(length: int, width: float) -> Floats:
    """The matrix of a Gaussian blur."""
    places = np.arange(length, dtype=np.float32) / width
    bell: Floats = np.exp(-np.minimum((places[:, None] - places) ** 2 / 2, 25)) / width
    return bell


def _extents(patches: Ints) -> Floats:
    """The mean squared distance of each patch's cells from its middle."""
    numbers = patches.ravel()
    sizes = np.bincount(numbers) + 1e-9
    extents = np.ones(len(sizes))
    for places in np.indices(patches.shape).reshape(2, -1):
        extents += np.bincount(numbers, places**2) / sizes - (np.bincount(numbers, places) / sizes) ** 2
    return extents


def _commonest_colour(cells: Floats, votes: Floats) -> Bools:
    """The voting cells whose colour is near the one with the most votes."""
    red, green, blue = cells.astype(np.intp) >> 4
    bins = red << 8 | green << 4 | blue
    winners = (bins == np.bincount(bins.ravel(), votes.ravel()).argmax()) & (votes > 0)
    distance = np.linalg.norm(cells - cells[:, winners].mean(axis=1)[:, None, None], axis=0)
    near: Bools = winners | (distance < 10) & (votes > 0)
    return near


def _grow(cells: Floats, roughness: Floats, bare: Bools) -> Work[Bools]:
    """Extend a surface over the cells that its colour, carried outward, predicts."""
    # Print is too smooth to be a grainy surface.
    smooth = roughness < 0.55 * np.quantile(roughness[bare], 0.3) - 2
    settling = 0
    for attempt in range(16):
        yield Progress(attempt / 16)
        expected = _enlarge(_lighting(cells, bare), bare)
        error = cells - expected
        light = np.maximum(expected, 0) + 10
        brightness = np.sqrt((light**2).sum(axis=0))
        lighter = (error * light).sum(axis=0) / brightness
        tint = np.sqrt(np.maximum((error**2).sum(axis=0) - lighter**2, 0))
        excess = np.maximum(_excess(np.abs(lighter), bare, 4, 3), 4 * _excess(tint, bare, 2.5, 1.5))
        excess[smooth] = np.inf
        # Light changes most where it is already changing, as round a glare.
        patches = label(excess <= 4 * np.hypot(*np.gradient(brightness)) + (0 if settling else 10))
        # Print that is merely similar lies behind a piece's edge.
        reached = np.bincount(patches[bare], minlength=patches.max() + 1) > 0.002 * bare.size
        reached[0] = False
        close = (excess <= 0) | reached[patches]
        if not close.any():
            break
        settling += bool(settling or attempt > 12 or close.sum() < bare.sum() + 0.004 * bare.size)
        bare = close
        if settling == 3:
            break
    return bare


def _excess(sizes: Floats, bare: Bools, times: float, more: float) -> Floats:
    """By how much sizes pass a limit that follows from their median on the bare surface."""
    return sizes - (times * float(np.median(sizes[bare][::7])) + more)
