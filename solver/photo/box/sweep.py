"""The coarse pass: masked, normalised correlation of prints with every position of the box picture.

It is a product of matrices: the picture's *windows*, times each print's *stencils*. A window has a few pixels
to a side, and fewer yet of chroma, and of the smooth planes that give its variance under a print's mask.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.photo.box.align import SAY, through
from solver.photo.box.prints import REACH, Print
from solver.photo.box.pyramid import Pyramid
from solver.photo.rows import slices, stacked
from solver.photo.segment.raster import blur
from solver.square import SPINS
from solver.work import Pausing

_RADIUS = 0.68  # sides, of the part of a print that is compared; knobs reach further, but add little
_SPARSE = 2  # pixels between the samples of chroma, and of the smooth planes
_NOISE, _PLAIN = 2, 3  # levels: what any window varies by; a busy one varies by more between its pixels
_BLOCK = 3  # pixels square, in which only the best position counts
_PRODUCTS, _BAND = 15_000_000, 60_000  # between pauses: multiplications, or pixels
_MOST_AT_ONCE = 600  # positions, so that their windows stay in the cache
_OTHER_WAY = 0.5  # the cosine between two turns that alignment will not bring together


class Stencils(NamedTuple):
    """A row for each print, at each quarter turn, in each variant."""

    patterns: (
        Floats  # (rows, samples) with no mean, so scaled that a product is a covariance over a deviation
    )
    masks: Floats  # (rows, sparse samples) that sum to 1

    @classmethod
    def of(cls, own: Print, pixels: int, variants: Complexes) -> "Stencils":
        """Each variant turns and scales the print."""
        drawn = [own.planes(pixels, variant) for variant in variants]
        planes = np.array([np.concatenate([values * SAY, cover[None] ** 2]) for values, cover in drawn])
        planes = np.concatenate([np.rot90(planes, -turns, (2, 3)) for turns in range(len(SPINS))])
        dense, sparse = _window(pixels)
        patterns, power = [], _NOISE**2
        for plane, (rows, columns) in enumerate((dense, sparse, sparse)):
            values, masks = (
                planes[:, plane, rows, columns],
                planes[:, -1, rows, columns] + np.finfo(np.float32).eps,
            )
            masks /= masks.sum(axis=1, keepdims=True)
            values -= (values * masks).sum(axis=1, keepdims=True)
            patterns.append(values * masks)
            power += (values**2 * masks).sum(axis=1, keepdims=True)
        return cls(np.hstack(patterns) / np.sqrt(power), masks)


class Sweep:
    """The box picture, resampled so that pieces lie square on it. Positions number its pixels row by row."""

    def __init__(self, matrix: Floats, planes: Floats, pixels: int) -> None:
        """`matrix` takes positions' points to the box. `planes` are three sharp, three smooth, and energy."""
        self.matrix, self.pixels, self._planes, margin = matrix, pixels, planes, pixels * REACH
        self._inner = planes[:, margin:-margin, margin:-margin]
        self.shape = self._inner.shape[1:]
        dense, sparse = (row * planes.shape[2] + column for row, column in _window(pixels))
        self._sharp = np.concatenate([dense, sparse + planes[0].size, sparse + 2 * planes[0].size])
        self._smooth = sparse + np.arange(3, 7)[:, None, None] * planes[0].size

    @classmethod
    def of(cls, box: Pyramid, matrix: Floats, size: complex, pixels: int) -> Pausing["Sweep"]:
        """`matrix` takes a rectangle of this size, in sides, to the box."""
        matrix, margin = matrix @ np.diag([1 / pixels, 1 / pixels, 1]), pixels * REACH
        width, height = (max(2, round(length * pixels)) for length in (size.real, size.imag))
        values = np.pad(
            (yield from box.warping(matrix, (width, height))), [(0, 0), *[(margin, margin)] * 2], "edge"
        )
        planes = np.empty((7, *values.shape[1:]), np.float32)
        np.multiply(values, SAY, out=planes[:3])
        for rows in slices(planes.shape[1], _BAND // width + 2):
            yield
            above = min(rows.start, 1)
            band = planes[:3, rows.start - above : rows.stop + 1]
            smooth = blur(np.concatenate([band, (band**2).sum(axis=0, keepdims=True)]))
            planes[3:, rows] = smooth[:, above : above + rows.stop - rows.start]
        return cls(matrix, planes, pixels)

    def busy(self) -> Ints:
        """The positions that have some pattern about them."""
        variances = self._inner[6] - (self._inner[3:6] ** 2).sum(axis=0)
        return np.flatnonzero(blur(np.sqrt(variances.clip(0)), 2) > _PLAIN)

    def colours(self, positions: Ints) -> Floats:
        """(3, positions): about the mean colour of a piece at each."""
        reach, starts = self.pixels // 4, self._starts(positions)
        around = [
            (self.pixels * REACH + a) * self._planes.shape[2] + self.pixels * REACH + b
            for a in (-reach, reach)
            for b in (-reach, reach)
        ]
        smooth = self._planes[3:6].reshape(3, -1)
        return np.asarray(
            sum(smooth.take(starts + step, axis=1) for step in around) / (len(around) * SAY[:, 0])
        )

    def correlating(self, prints: list[Stencils], positions: Ints) -> Pausing[Floats]:
        """(prints, positions): the best correlation of each print's stencils."""
        rows, best = stacked(prints), np.empty((len(prints), len(positions)), np.float32)
        for part in slices(len(positions), min(_MOST_AT_ONCE, _PRODUCTS // rows.patterns.size + 1)):
            fits = self._correlations(rows, positions[part])
            best[:, part] = fits.reshape(len(prints), -1, fits.shape[1]).max(axis=1)
            yield
        return best

    def peaks(
        self, positions: Ints, scores: Floats, own: Stencils, variants: Complexes, count: int
    ) -> Complexes:
        """The affines, (places, 3), of a print's best few places, given its scores at the positions."""
        best = np.argpartition(-scores, min(count * _BLOCK**2, len(scores) - 1))[: count * _BLOCK**2]
        best = best[np.argsort(-scores[best])]
        row, column = np.divmod(positions[best], self.shape[1])
        firsts = np.sort(np.unique(row // _BLOCK * self.shape[1] + column // _BLOCK, return_index=True)[1])[
            :count
        ]
        best, centres = best[firsts], (column + 1j * row)[firsts]
        fits, turns = self._correlations(own, positions[best]).T, np.outer(SPINS, variants).ravel()
        first = fits.argmax(axis=1)
        # A print may fit one place in two ways, and then neither is certain.
        others = np.where(np.cos(np.angle(turns / turns[first, None])) < _OTHER_WAY, fits, -np.inf)
        losses = np.append(np.zeros(len(best)), fits.max(axis=1) - others.max(axis=1))
        kept = np.argsort(losses - np.tile(scores[best], 2))[:count]
        turn = turns[np.append(first, others.argmax(axis=1))[kept]] * self.pixels
        return through(self.matrix, np.column_stack([turn, 1j * turn, np.tile(centres, 2)[kept]]))

    def _starts(self, positions: Ints) -> Ints:
        """Where each position's window starts in the flattened planes."""
        return np.asarray(positions + positions // self.shape[1] * (2 * self.pixels * REACH))

    def _correlations(self, rows: Stencils, positions: Ints) -> Floats:
        """(rows, positions)."""
        starts = self._starts(positions)[:, None]
        *means, variances = rows.masks @ self._planes.take(starts + self._smooth).mT
        for mean in means:
            variances -= np.square(mean, out=mean)
        variances += _NOISE**2
        return np.asarray(
            rows.patterns @ self._planes.take(starts + self._sharp).T / np.sqrt(variances, out=variances)
        )


@cache
def _window(pixels: int) -> tuple[Ints, Ints]:
    """The rows and columns, (2, samples), that are compared: all of a disc, and a sparse few."""
    half = pixels * REACH
    row, column = np.indices((2 * half, 2 * half))
    near = np.hypot(row + 0.5 - half, column + 0.5 - half) < _RADIUS * pixels
    return np.argwhere(near).T, np.argwhere(near & (row % _SPARSE == 0) & (column % _SPARSE == 0)).T
