"""What the pieces lie on: where it shows, and its colour under the photo's uneven light."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image, ImageChops

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Floats, Ints
from solver.photo.segment.raster import blur, dilate, erode, label, opening, planes, pool, resize
from solver.work import Pausing


@dataclass(frozen=True, eq=False)
class Background:
    """All grids cover the whole photo."""

    cells: Floats  # (3, rows, columns) the photo, much reduced
    bare: Bools  # (rows, columns) cells in which nothing but the background shows
    relit: bool = False  # whether a shadow or a glare lies on it, so that its light changes abruptly
    patterned: bool = False

    @cached_property
    def colour(self) -> Floats:
        """What the photo would be without the pieces, (3, fewer rows, fewer columns)."""
        field = _corrected(_lighting(self.cells, self.bare), self.cells, self.bare, p.COLOUR_REACH)
        if self.relit:
            field = _enlarge(field, self.bare)
            field += _pull_push(self.cells - field, erode(self.bare, 1).astype(np.float32))
        return field

    @cached_property
    def axes(self) -> Floats:
        """Orthonormal colours, (3, 3): the way that more light changes the background, and two tints."""
        light = np.median(self.colour.reshape(3, -1), axis=1) + p.BLACK
        axes = np.linalg.qr(np.stack([light, [1, 0, -1], [-1, 2, -1]], axis=1))[0].T
        return np.asarray(axes * np.sign(axes[0] @ light), np.float32)


class Backgrounds:
    """Large areas of one slowly changing colour, likeliest first: a mat, say, and then the table."""

    def __init__(self, image: Image.Image) -> None:
        shrink = max(1, (image.width * image.height / p.CELLS) ** 0.5)
        columns, rows = (max(1, round(length / shrink / p.CELLS_PER_KNOT)) for length in image.size)
        size = columns * p.CELLS_PER_KNOT, rows * p.CELLS_PER_KNOT
        self._cells = planes(image.resize(size, Image.Resampling.BOX))
        grey = image.convert("L")
        changes = [ImageChops.difference(grey, ImageChops.offset(grey, *way)) for way in ((2, 0), (0, 2))]
        rough = ImageChops.add(changes[0], changes[1]).resize(size, Image.Resampling.BOX)
        self._roughness = blur(np.asarray(rough, np.float32))
        self._grey = grey
        slope = _slope(self._cells)
        calm = slope <= p.CALM[0] * np.quantile(slope, p.CALM_QUANTILE) + p.CALM[1]
        self._patches = label(calm)
        middle = np.outer(*(np.hanning(length) + 0.1 for length in calm.shape))
        # A background runs between the pieces, so its patches reach further than those of the flattest print.
        self._votes = calm * middle * variances(self._patches)[self._patches]

    def next(self) -> Pausing[Background | None]:
        """The likeliest plain background that is left, if any is large enough."""
        if np.count_nonzero(self._votes) < p.SMALLEST_BACKGROUND * self._votes.size:
            return None
        alike = _commonest_colour(self._cells, self._votes)
        seed = alike & (self._patches == np.bincount(self._patches[alike], self._votes[alike]).argmax())
        bare = yield from _grow_region(self._cells, self._roughness, seed)
        self.rule_out(dilate(bare | alike, 1))
        yield
        return Background(self._cells, bare)

    def relit(self, background: Background) -> Background | None:
        """The same with its shadows and glare, if any: large areas that it meets with no sharp edge."""
        bare, cells = background.bare, self._cells
        if background.patterned:
            return None
        # Shadow scales a colour and glare adds white, so neither leaves the plane of those two.
        light = np.median(cells[:, bare][:, ::7], axis=1)
        across = np.cross(light + p.BLACK, np.ones(3, np.float32))
        across /= np.linalg.norm(across) + p.BLACK
        soft = np.abs(np.tensordot(across, cells, 1) - across @ light) < p.SHADE_TINT
        if np.count_nonzero(opening(soft & ~bare, 2)) < p.SMALLEST_SHADE * bare.size:
            return None
        times, levels, per_slope = p.SOFT
        slack = levels + per_slope * _slope(cells)
        for detail in self._details:
            soft &= detail < times * np.median(detail[bare][::7]) + slack
        patches = label(opening(soft, 1) & ~bare)
        sizes, touching, near = (
            np.bincount(patches[where], minlength=patches.max() + 1)
            for where in (~bare, dilate(bare, 1), dilate(bare, 4))
        )
        shades = (sizes > p.SMALLEST_SHADE * bare.size) & (touching > p.SHADE_CONTACT * near)
        shades[0] = False
        return Background(cells, bare | shades[patches], relit=True) if shades.any() else None

    @cached_property
    def _details(self) -> list[Floats]:
        """For each cell, what a slight blur takes from its pixels' lightness, and from its own tint."""
        grey, tints = np.asarray(self._grey, np.float32), self._cells[::2] - self._cells[1]
        fine = Image.fromarray(np.abs(grey - blur(grey))).resize(
            self._cells.shape[:0:-1], Image.Resampling.BOX
        )
        return [np.asarray(fine), np.abs(tints - blur(tints)).max(axis=0)]

    def patterned(self) -> Background | None:
        """A background of several colours, such as a checked cloth: the colours that occur all over."""
        (height, width), (rows, columns) = self._votes.shape, np.indices(self._votes.shape)
        across = p.PATTERN_BLOCKS
        blocks = rows * across // height * across + columns * across // width
        red, green, blue = np.log(self._cells + p.BLACK)
        hues = ((np.stack([red, blue]) - green) * p.PATTERN_BINS[0]).round().clip(-15, 15)  # 5 bits each
        bins = (((green * p.PATTERN_BINS[1]).round() * 32 + hues[0]) * 32 + hues[1]).astype(np.intp)
        seen = np.unique(bins * across**2 + blocks) // across**2
        bare = (np.bincount(seen) > p.PATTERN_REACH * across**2)[bins]
        bare = opening(erode(dilate(bare, 1), 1), 2)
        return Background(self._cells, bare, patterned=True) if bare.mean() > p.SMALLEST_PATTERN else None

    @property
    def grid(self) -> tuple[int, ...]:
        """How many cells there are across and down."""
        return self._votes.shape[::-1]

    def rule_out(self, known: Bools) -> None:
        """Start no later background from these cells."""
        self._votes[known] = 0


def interpolate(values: Floats, known: Bools, reach: float) -> Floats:
    """Normalised convolution: knots that follow (planes, rows, columns) where known, blurred by `reach`."""
    sums = pool(np.concatenate([values * known, known[None]], dtype=np.float32), p.CELLS_PER_KNOT)
    rows, columns = sums.shape[1:]
    total = p.ANYWHERE * sums.sum(axis=(1, 2), keepdims=True)
    for width, weight in ((reach, 1), (p.WIDER_BLUR[0] * reach, p.WIDER_BLUR[1])):
        total = total + weight * _gaussian(rows, width) @ sums @ _gaussian(columns, width)
    return np.asarray(total[:-1] / (total[-1] + 1e-30))


def _pull_push(values: Floats, weights: Floats) -> Floats:
    """Planes that keep their values where the weight is 1, and take those from ever further off elsewhere."""
    if min(weights.shape) < 2:
        return values * weights
    coarse = pool(weights, 2)
    means = pool(values * weights, 2) / np.maximum(coarse, 1e-6)
    around = resize(_pull_push(means, np.minimum(2 * coarse, 1)), weights.shape[::-1])
    return np.asarray(around + weights * (values - around))


def _lighting(cells: Floats, known: Bools) -> Floats:
    """A field too stiff to bend into a piece. Correcting it once lets it follow slopes and glare."""
    return _corrected(interpolate(cells, known, p.LIGHT_REACH), cells, known, p.LIGHT_REACH)


def _corrected(field: Floats, cells: Floats, known: Bools, reach: float) -> Floats:
    return field + interpolate(cells - _enlarge(field, known), known, reach)


def _enlarge(field: Floats, like: Bools) -> Floats:
    return resize(field, like.shape[::-1])


@lru_cache
def _gaussian(length: int, width: float) -> Floats:
    """The matrix of a blur. Its tails are cut short of denormal numbers, which are slow."""
    places = np.arange(length, dtype=np.float32) / width
    return np.asarray(np.exp(-np.minimum((places[:, None] - places) ** 2 / 2, 25)) / width)


def _slope(values: Floats) -> Floats:
    """The gradient's magnitude over all planes."""
    down, across = np.gradient(values, axis=(1, 2))
    return np.asarray(np.sqrt((down**2 + across**2).sum(axis=0)))


def variances(patches: Ints) -> Floats:
    """The mean squared distance of each patch's cells from its middle, plus 1."""
    numbers = patches.ravel()
    sizes = np.bincount(numbers) + 1e-9
    variances = np.ones(len(sizes))
    for places in np.indices(patches.shape).reshape(2, -1):
        variances += np.bincount(numbers, places**2) / sizes - (np.bincount(numbers, places) / sizes) ** 2
    return variances


def _commonest_colour(cells: Floats, votes: Floats) -> Bools:
    """The voting cells whose colour is near the one with the most votes."""
    red, green, blue = cells.astype(np.intp) >> 4
    bins = red << 8 | green << 4 | blue
    winners = (bins == np.bincount(bins.ravel(), votes.ravel()).argmax()) & (votes > 0)
    distance = np.linalg.norm(cells - cells[:, winners].mean(axis=1)[:, None, None], axis=0)
    return np.asarray(winners | (distance < p.SEED_COLOUR) & (votes > 0))


def _grow_region(cells: Floats, roughness: Floats, bare: Bools) -> Pausing[Bools]:
    """Extend a background over the cells that its colour, carried outward, predicts."""

    def beyond(errors: Floats, times: float, more: float) -> Floats:
        return errors - (times * float(np.median(errors.take(samples))) + more)

    smooth = roughness < p.TOO_SMOOTH[0] * np.quantile(roughness[bare], p.CALM_QUANTILE) - p.TOO_SMOOTH[1]
    rounds = settled = 0
    while settled < p.SETTLING:
        yield
        samples = np.flatnonzero(bare)[::7]
        expected = _enlarge(_lighting(cells, bare), bare)
        error = cells - expected
        light = np.maximum(expected, 0) + p.BLACK
        brightness = np.sqrt((light**2).sum(axis=0))
        lighter = np.abs((error * light).sum(axis=0) / brightness)
        tint = np.sqrt(np.maximum((error**2).sum(axis=0) - lighter**2, 0))
        excess = np.maximum(beyond(lighter, *p.LIGHTER_LIMIT), p.TINT_WEIGHT * beyond(tint, *p.TINT_LIMIT))
        excess[smooth] = np.inf
        # Light changes most where it is already changing, as round a glare.
        slack = p.GLARE_SLACK * _slope(brightness[None]) + (0 if settled else p.GROWING_SLACK)
        patches = label(excess <= slack)
        # Print that is merely similar lies behind a piece's edge.
        reached = np.bincount(patches[bare], minlength=patches.max() + 1) > p.LEAST_FOOTHOLD * bare.size
        reached[0] = False
        close = (excess <= 0) | reached[patches]
        if not close.any():
            break
        rounds += 1
        stalled = close.sum() < bare.sum() + p.LEAST_GROWTH * bare.size
        settled += bool(settled or stalled or rounds > p.MOST_GROWING)
        bare = close
    return bare
