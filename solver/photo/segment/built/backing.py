"""Backgrounds for a photo that is mostly print, where the table shows only at the rim or through holes.

`Backgrounds` widens its tolerance as it grows, and would take in the whole picture. Here the seed sets it.
"""

import numpy as np

from solver.arrays import Bools, Floats
from solver.photo.segment.background import Background, interpolate
from solver.photo.segment.raster import erode, opening, paint, resize
from solver.work import Pausing

_RIM = 2  # cells: along the photo's edge, and inside a hole's, where its shadow lies
_TOLERANCE = 3, 5  # times the seed's median error, plus levels
_ROUNDS, _REACH = 4, 3  # of growth; knots of blur in the light


def rim_of(cells: Floats) -> Bools:
    """The half of the cells at the photo's edge that is nearest to the usual colour there."""
    rim = np.ones(cells.shape[1:], bool)
    rim[_RIM:-_RIM, _RIM:-_RIM] = False
    errors = np.linalg.norm(cells - np.median(cells[:, rim], axis=1)[:, None, None], axis=0)
    return np.asarray(rim & (errors <= np.median(errors[rim])))


def under(outlines: list[Floats], size: tuple[int, int], cells: Floats) -> Bools:
    """The cells that lie well within outlines in an image of this size."""
    grid = cells.shape[:0:-1]
    return erode(paint([outline * grid / size for outline in outlines], grid), _RIM)


def backing(cells: Floats, seed: Bools) -> Pausing[Background | None]:
    """The background of which these cells are a sample."""
    if not (bare := seed).any():
        return None
    for _ in range(_ROUNDS):
        yield
        errors = _errors(cells, bare)
        close = errors < _TOLERANCE[0] * np.median(errors[seed]) + _TOLERANCE[1]
        bare = opening(close, 1) | close & seed
    return Background(cells, bare)


def _errors(cells: Floats, known: Bools) -> Floats:
    """Each cell's distance from the colour that the known ones predict."""
    expected = resize(interpolate(cells, known, _REACH), known.shape[::-1])
    return np.asarray(np.linalg.norm(cells - expected, axis=0))
