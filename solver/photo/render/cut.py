"""A picture's division into pieces, and which of them are neighbours."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.geometry import area, as_complex, perimeter, resample
from solver.make.profiles import distinct_profiles
from solver.photo.render.knobs import knobbed_squares
from solver.square import piece_of, upright_joins

_POINTS_PER_SIDE = 40
_NEAR, _CORNER = 0.6, 5  # spacings within which points touch; points that touch where only corners meet


class Cut(NamedTuple):
    outlines: list[Floats]  # clockwise, in the points of the whole picture
    cells: Ints | None  # (pieces, 2) row and column; None without a grid
    neighbours: set[tuple[int, int]]  # pieces that share a stretch of outline, the lower number first


def grid_cut(rows: int, columns: int, seed: int = 0) -> Cut:
    """Classic knobs on unit squares, numbered row by row."""
    teeth = 9
    cells = np.argwhere(np.ones((rows, columns)))
    seams = upright_joins(cells)
    shapes = distinct_profiles(len(seams), teeth, seed)
    sides = np.zeros((4 * len(cells), teeth), np.intp)
    sides[seams[:, 0]], sides[seams[:, 1]] = shapes, -shapes[:, ::-1]
    outlines = knobbed_squares(sides.reshape(-1, 4, teeth)) + cells[:, None, ::-1] + 0.5
    return Cut(
        list(outlines), cells, {(first, second) for first, second in np.sort(piece_of(seams)).tolist()}
    )


def cut_polygons(polygons: list[Floats]) -> Cut:
    """Any polygons, (points, 2) in either direction, that tile a picture."""
    outlines = [polygon if area(polygon) > 0 else polygon[::-1] for polygon in polygons]
    spacing = float(np.mean([area(outline) for outline in outlines])) ** 0.5 / _POINTS_PER_SIDE
    points = [as_complex(resample(line, round(perimeter(line) / spacing))) for line in outlines]
    neighbours = {
        (first, second)
        for second in range(len(points))
        for first in range(second)
        if (np.abs(points[first][:, None] - points[second]).min(axis=1) < _NEAR * spacing).sum() > _CORNER
    }
    return Cut(outlines, None, neighbours)
