"""A picture of a solution of polygons: its groups side by side, largest first."""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Complexes, Ints
from solver.geometry import areas, as_complex, as_points, shelve, unit
from solver.make.shapes import shaping
from solver.polygon import Polygons
from solver.teeth.drawing import CELL, LONGEST, PIECES_AT_ONCE, TABLE
from solver.teeth.index import index_teeth
from solver.teeth.polygons.solve import PolygonSolution
from solver.work import Progress, Work, reporting

_COLOURS = ((240, 178, 82), (74, 144, 176), (214, 120, 96), (128, 178, 140), (226, 214, 186))


def draw_polygons(pieces: Polygons, solution: PolygonSolution) -> Work[Image.Image]:
    start, groups = Progress(0, "Drawing"), solution.groups
    index = yield from reporting(index_teeth(pieces.profiles), start)
    joins = index.lone_pairs()
    outlines = yield from reporting(shaping(pieces, joins, "jagged", plain=True), start)
    placed = (
        solution.poses.apply(outlines) * _levelling(pieces, solution) / areas(pieces.corners).mean() ** 0.5
    )
    points = as_points(placed)
    low, high = np.full((groups.max() + 1, 2), np.inf), np.full((groups.max() + 1, 2), -np.inf)
    np.minimum.at(low, groups, points.min(axis=1))
    np.maximum.at(high, groups, points.max(axis=1))
    origins, size = shelve(high - low + 1)
    scale = min(CELL, LONGEST / size.max())
    placed = (placed + as_complex(origins - low + 0.5)[groups, None]) * scale
    picture = Image.new("RGB", (int(size[0] * scale) + 1, int(size[1] * scale) + 1), TABLE)
    pen = ImageDraw.Draw(picture)
    for piece, shade in enumerate(_shades(len(placed), joins // pieces.columns)):
        if piece % PIECES_AT_ONCE == 0:
            yield Progress(piece / len(placed), "Drawing")
        pen.polygon(as_points(placed[piece]).ravel().tolist(), fill=_COLOURS[shade], outline=TABLE)
    return picture.reduce(2)


def _shades(count: int, neighbours: Ints) -> list[int]:
    """Greedy colouring: each piece takes the colour that fewest of its earlier neighbours have."""
    earlier: list[list[int]] = [[] for _ in range(count)]
    for low, high in np.sort(neighbours).tolist():
        earlier[high].append(low)
    shades: list[int] = []
    for others in earlier:
        shades.append(
            min(range(len(_COLOURS)), key=[shades[other] for other in others if other < len(shades)].count)
        )
    return shades


def _levelling(pieces: Polygons, solution: PolygonSolution) -> Complexes:
    """The turn that lays most of the straight border level or upright, as a rectangle would lie."""
    straight = ~pieces.profiles.any(axis=2) & (pieces.bends == 0)
    chords = (pieces.chords * solution.poses.rotation)[straight]
    return np.asarray(np.exp(-0.25j * np.angle((np.abs(chords) * unit(chords) ** 4).sum())))
