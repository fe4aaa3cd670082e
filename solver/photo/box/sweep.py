"""The coarse pass: prints correlated with every position of the box picture, at a few pixels to a side."""

from functools import cache

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.photo.box.align import SAY, through
from solver.photo.box.prints import REACH, Print
from solver.photo.box.pyramid import Pyramid
from solver.photo.rows import slices
from solver.photo.segment.raster import blur
from solver.square import SPINS
from solver.work import Pausing

_RADIUS = 0.68  # sides, of the part of a print that is compared; knobs reach further, but add little
_SURROUND = 6  # passes of blur: what a pixel is set against
_NOISE = 2  # levels of contrast, below which it is not made up for
_CHROMA_SAY = 2  # as a sample of chroma stands for several
_BLOCK = 3  # pixels square, in which only the best position counts
_PRODUCTS = 20_000_000  # between pauses
_MOST_AT_ONCE = 600  # positions, so that their windows stay in the cache
_OTHER_WAY = 0.5  # the cosine between two turns that alignment will not bring together


class Sweep:
    """The box picture, resampled so that pieces lie square on it. Positions number its pixels row by row."""

    def __init__(self, matrix: Floats, values: Floats, pixels: int) -> None:
        """`matrix` takes points of the (3, height, width) values, `pixels` to a side, to the box's."""
        self.matrix, self.pixels, self.values = matrix, pixels, values
        margin = pixels * REACH
        self._pattern = np.zeros((3, *np.add(values.shape[1:], 2 * margin)), np.float32)
        self._offsets = np.ravel_multi_index(tuple(_window(pixels)), self._pattern.shape)

    @classmethod
    def of(cls, box: Pyramid, matrix: Floats, size: complex, pixels: int) -> Pausing["Sweep"]:
        """`matrix` takes a rectangle of this size, in sides, to the box."""
        matrix = matrix @ np.diag([1 / pixels, 1 / pixels, 1])
        width, height = (max(2, round(length * pixels)) for length in (size.real, size.imag))
        sweep, margin = cls(matrix, (yield from box.warping(matrix, (width, height))), pixels), pixels * REACH
        for rows in slices(height, max(4 * _SURROUND, _PRODUCTS // 300 // width)):
            above = min(rows.start, _SURROUND)
            band = _contrast(sweep.values[:, rows.start - above : rows.stop + _SURROUND])
            sweep._pattern[:, margin:-margin, margin:-margin][:, rows] = band[:, above:][
                :, : rows.stop - rows.start
            ]
            yield
        return sweep

    def points(self, positions: Ints) -> Complexes:
        """In the raster."""
        row, column = np.divmod(positions, self.values.shape[2])
        return np.asarray(column + 1j * row)

    def busy(self) -> Ints:
        """The positions where there is some pattern."""
        margin = self.pixels * REACH
        power = (self._pattern[:, margin:-margin, margin:-margin] ** 2).sum(axis=0)
        return np.flatnonzero(blur(power, 2) > BUSY)

    def correlating(self, prints: Floats, positions: Ints) -> Pausing[Floats]:
        """(prints, positions): the best correlation of each print's stencils, (prints, stencils, samples)."""
        rows, best = prints.reshape(-1, prints.shape[2]), np.empty((len(prints), len(positions)), np.float32)
        for part in slices(len(positions), min(_MOST_AT_ONCE, _PRODUCTS // rows.size + 1)):
            fits = rows @ self._windows(positions[part]).T
            best[:, part] = fits.reshape(*prints.shape[:2], -1).max(axis=1)
            yield
        return best

    def peaks(
        self, positions: Ints, scores: Floats, own: Floats, variants: Complexes, count: int
    ) -> Complexes:
        """The affines, (places, 3), of a print's best few places, given its scores and its stencils."""
        best = np.argpartition(-scores, min(count * _BLOCK, len(scores) - 1))[: count * _BLOCK]
        best = best[np.argsort(-scores[best])]
        points = self.points(positions[best])
        firsts = np.unique(points.real // _BLOCK + 1j * (points.imag // _BLOCK), return_index=True)[1]
        best = best[np.sort(firsts)[:count]]
        fits, turns = self._windows(positions[best]) @ own.T, np.outer(SPINS, variants).ravel()
        first = fits.argmax(axis=1)
        # A print may fit one place in two ways, and then neither is certain.
        others = np.where(np.cos(np.angle(turns / turns[first, None])) < _OTHER_WAY, fits, -np.inf)
        losses = np.append(np.zeros(len(best)), fits.max(axis=1) - others.max(axis=1))
        kept = np.argsort(losses - np.tile(scores[best], 2))[:count]
        turn = turns[np.append(first, others.argmax(axis=1))[kept]] * self.pixels
        centres = self.points(positions[np.tile(best, 2)[kept]])
        return through(self.matrix, np.column_stack([turn, 1j * turn, centres]))

    def _windows(self, positions: Ints) -> Floats:
        starts = positions + positions // self.values.shape[2] * (2 * self.pixels * REACH)
        return np.asarray(self._pattern.take(starts[:, None] + self._offsets))


BUSY = 0.3


def stencils(own: Print, pixels: int, variants: Complexes) -> Floats:
    """(4 * variants, samples): the print times each variant, and then after each further quarter turn."""
    values, cover = (np.array(each) for each in zip(*(own.planes(pixels, v) for v in variants), strict=True))
    cover, window = cover[:, None] ** 2, _window(pixels)
    pattern, weights = _contrast(values, cover) * cover, np.where(window[0], _CHROMA_SAY, 1)
    turned = np.concatenate([np.rot90(pattern, -turns, (2, 3))[:, *window] for turns in range(4)])
    power = (turned**2 * weights).sum(axis=1) * np.tile(cover.sum(axis=(1, 2, 3)), 4)
    return np.asarray(turned * weights / np.sqrt(power + 1)[:, None], np.float32)


@cache
def _window(pixels: int) -> Ints:
    """The planes, rows and columns, (3, samples), that are compared. Chroma is smoother, and needs fewer."""
    half = pixels * REACH
    plane, row, column = np.indices((3, 2 * half, 2 * half))
    near = np.hypot(row + 0.5 - half, column + 0.5 - half) < _RADIUS * pixels
    return np.array(np.nonzero(near & ((plane == 0) | ((row % 2 == plane % 2) & (column % 2 == plane % 2)))))


def _contrast(values: Floats, cover: Floats | None = None) -> Floats:
    """(..., 3, height, width) values against their surroundings, at about the same strength everywhere."""
    spread = 1 if cover is None else blur(cover, _SURROUND) + np.finfo(np.float32).eps

    def surround(planes: Floats) -> Floats:
        return blur(planes if cover is None else planes * cover, _SURROUND) / spread

    detail = (values - surround(values)) * SAY
    return np.asarray(detail / np.sqrt(surround((detail**2).sum(axis=-3, keepdims=True)) + _NOISE**2))
