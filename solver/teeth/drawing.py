"""A picture of a solution: its groups side by side, largest first."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Floats, Ints
from solver.geometry import shelve
from solver.make.shapes import piece_outlines
from solver.square import DIRECTIONS, side_of
from solver.teeth.solve import Solution
from solver.work import Progress, Work

TABLE = (28, 31, 38)
_TWO_COLOURS = ((240, 178, 82), (74, 144, 176))
_BORDER = (92, 96, 106)
LONGEST = 4000  # pixels, before smoothing
CELL = 192  # pixels, at most
SMALLEST_OUTLINE = 12  # pixels; smaller pieces are drawn as plain squares
PIECES_AT_ONCE = 250


def draw_solution(pieces: Ints, solution: Solution) -> Work[Image.Image]:
    """Teeth, (pieces, 4, teeth), in two alternating colours, or colours, (pieces, 4), as triangles."""
    cells = solution.cells + _origins(solution)[solution.groups]
    rows, columns = (cells.max(axis=0) + 2).tolist()
    scale = min(CELL, LONGEST // max(rows, columns))
    shades = solution.cells.sum(axis=1) % 2
    if scale < SMALLEST_OUTLINE:
        pixels = np.full((rows, columns, 3), TABLE, np.uint8)
        pixels[cells[:, 0], cells[:, 1]] = np.array(_TWO_COLOURS)[shades]
        scale = max(scale, 1)
        return Image.fromarray(pixels).resize((columns * scale, rows * scale), Image.Resampling.NEAREST)
    picture = Image.new("RGB", (columns * scale, rows * scale), TABLE)
    pen, sides = ImageDraw.Draw(picture), pieces.reshape(-1, *pieces.shape[2:])
    for start in range(0, len(pieces), PIECES_AT_ONCE):
        yield Progress(start / len(pieces), "Drawing")
        part = np.arange(start, min(start + PIECES_AT_ONCE, len(pieces)))
        upright = sides[side_of(part[:, None], np.array(DIRECTIONS), solution.turns[part, None])]
        centres = cells[part, ::-1] + 0.5
        if pieces.ndim == 3:
            polygons: Floats = piece_outlines(upright, plain=True) + centres[:, None]
            colours = [_TWO_COLOURS[shade] for shade in shades[part]]
        else:
            corners = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]) * 0.97
            triangles = np.stack([corners, np.roll(corners, -1, axis=0), 0 * corners], axis=1)
            polygons = (triangles + centres[:, None, None]).reshape(-1, 3, 2)
            colours = [_colour(number) for number in upright.ravel().tolist()]
        for polygon, colour in zip(polygons * scale, colours, strict=True):
            pen.polygon(polygon.ravel().tolist(), fill=colour, outline=TABLE)
    return picture.reduce(2) if scale >= 3 * SMALLEST_OUTLINE else picture


def _origins(solution: Solution) -> Ints:
    """Where each group starts, (groups, 2), on shelves with a cell's gap all round."""
    sizes = np.zeros((solution.groups.max() + 1, 2), np.intp)
    np.maximum.at(sizes, solution.groups, solution.cells + 2)
    return shelve(sizes[:, ::-1])[0][:, ::-1].astype(np.intp) + 1


def _colour(number: int) -> tuple[int, int, int]:
    """Steps of the golden ratio keep any run of hues apart."""
    red, green, blue = colorsys.hsv_to_rgb(
        number * 0.618034 % 1, 0.45 + number % 2 * 0.25, 1 - number % 3 * 0.17
    )
    return (int(red * 255), int(green * 255), int(blue * 255)) if number else _BORDER
