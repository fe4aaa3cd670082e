"""Backgrounds for a photo that is mostly print, where the table shows only at the rim or through holes.

`Backgrounds` widens its tolerance as it grows, and would take in the whole picture. Here the seed sets it.
"""

import numpy as np

from solver.arrays import Bools, Floats
from solver.photo.segment.background import Background, interpolate
from solver.photo.segment.raster import erode, opening, paint, resize
from solver.work import Pausing

_RIM = 2  # cells
_TOLERANCE = 3, 5  # times the seed's median error, plus levels
_ROUNDS, _REACH = 4, 3  # of growth; knots of blur in the light


def rim_of(cells: Floats) -> Bools:
    """The cells at the photo's edge whose colour is no further than most from the usual one there."""
    rim = np.ones(cells.shape[1:], bool)
    rim[_RIM:-_RIM, _RIM:-_RIM] = False
    errors = np.linalg.norm(cells - np.median(cells[:, rim], axis=1)[:, None, None], axis=0)
    return np.asarray(rim & (errors <= np.median(errors[rim])))


def under(outlines: list[Floats], size: tuple[int, int], cells: Floats) -> Bools:
    """The cells that lie well within outlines in an image of this size."""
    grid = cells.shape[:0:-1]
    return erode(paint([outline * grid / size for outline in outlines], grid), 2)


def backing(cells: Floats, seed: Bools) -> Pausing[Background | None]:
    """The background of which these cells are a sample."""
    bare = seed
    for _ in range(_ROUNDS):
        yield
        if not bare.any():
            return None
        errors = np.linalg.norm(cells - resize(interpolate(cells, bare, _REACH), seed.shape[::-1]), axis=0)
        close = errors < _TOLERANCE[0] * np.median(errors[seed]) + _TOLERANCE[1]
        bare = opening(close, 1) | close & seed
    return Background(cells, bare)
