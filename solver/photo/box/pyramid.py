"""The box picture at any resolution, as luma and chroma."""

from functools import lru_cache

import numpy as np
from PIL import Image

from solver.arrays import Bools, Complexes, Floats
from solver.geometry import Pose, project
from solver.photo.colour import TO_LUMA_AND_CHROMA
from solver.photo.rows import slices
from solver.photo.segment.raster import planes, sample
from solver.work import Pausing

_LONGEST = 2400  # pixels; finer than the smallest pieces are compared at
_LEVELS_PER_OCTAVE, _KEPT = 3, 4
_SHARPER = 0.9  # as warping blurs too
_BAND = 60_000  # pixels between pauses


def luma_and_chroma(rgb: Floats) -> Floats:
    """Of (3, ...) values."""
    return np.asarray(np.einsum("ij,j...->i...", TO_LUMA_AND_CHROMA, rgb))


class Pyramid:
    """Points are those of the full-size picture. A `step` is how many of its pixels make one."""

    def __init__(self, image: Image.Image) -> None:
        self.size = complex(*image.size)
        self.longest = max(image.size)
        self._image = image.reduce(-(-self.longest // _LONGEST))
        # Levels stay in bytes, as the finest would otherwise take 50 MB.
        self._planes = lru_cache(_KEPT)(
            lambda size: np.array([*map(np.asarray, self._resized(size).split())])
        )

    def holds(self, points: Complexes) -> Bools:
        x, y = points.real, points.imag
        return (x >= 0) & (x <= self.size.real) & (y >= 0) & (y <= self.size.imag)

    def sample(self, points: Complexes, step: float) -> Floats:
        """(3, *points.shape)."""
        width, height = size = self._level(step)
        x, y = points.real * (width / self.size.real), points.imag * (height / self.size.imag)
        return luma_and_chroma(sample(self._planes(size), x, y))

    def warping(self, matrix: Floats, size: tuple[int, int]) -> Pausing[Floats]:
        """(3, height, width) of a raster whose points the matrix takes to the picture's."""
        (width, height), middle = size, complex(*size) / 2
        step = np.abs(project(matrix, middle + np.array([1, 1j])) - project(matrix, np.array(middle))).mean()
        level, values = self._resized(self._level(step * _SHARPER)), np.empty((3, height, width), np.float32)
        to_level = np.diag([level.width / self.size.real, level.height / self.size.imag, 1]) @ matrix
        for rows in slices(height, _BAND // width + 1):
            yield
            back = to_level @ Pose(1, 1j * rows.start).matrix()
            terms, band = (back / back[2, 2]).ravel()[:8].tolist(), (width, rows.stop - rows.start)
            warped = level.transform(band, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR)
            values[:, rows] = luma_and_chroma(planes(warped))
        return values

    def _level(self, step: float) -> tuple[int, int]:
        step = 2 ** (round(np.log2(step) * _LEVELS_PER_OCTAVE) / _LEVELS_PER_OCTAVE)
        size = self.size / max(step, self.size.real / self._image.width)
        return max(2, round(size.real)), max(2, round(size.imag))

    def _resized(self, size: tuple[int, int]) -> Image.Image:
        return self._image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
