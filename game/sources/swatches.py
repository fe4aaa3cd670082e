"""Pictures for pieces that come with none: a colour for each number of an edge-matching puzzle."""

import math
from functools import cache

from PIL import Image, ImageColor, ImageDraw

import solver
from game.sources.cutting import art_of
from game.table.puzzle import Art
from solver.arrays import Ints
from solver.numerals import badge
from solver.square import DIRECTIONS, side_of
from solver.work import Progress, Work

BORDER = (112, 116, 126)
GOLDEN_ANGLE = 137.5  # degrees of hue; it keeps any run of numbers far apart
LIGHTNESS = (62, 72, 82)  # per cent; all light enough to carry a dark number
LARGEST_TILE, MOST_PIXELS, LONGEST_SIDE = 240, 12_000_000, 16_000


def swatch(number: int) -> tuple[int, int, int]:
    hue, lightness = number * GOLDEN_ANGLE % 360, LIGHTNESS[number % len(LIGHTNESS)]
    red, green, blue, *_ = ImageColor.getrgb(f"hsl({hue}, 62%, {lightness}%)")
    return (red, green, blue) if number else BORDER


def coloured_art(solution: "solver.Solution", colours: Ints | None) -> Work[Art]:
    """The solved board, each piece as four triangles. They are numbered too, for eyes that confuse hues."""
    cells, upright = solution.cells, solution.turns * 90.0
    rows, columns = (cells.max(axis=0) + 1).tolist()
    homes = cells[:, 1] + 1j * cells[:, 0] - complex(columns - 1, rows - 1) / 2
    size, shades = complex(columns, rows), cells.sum(axis=1) % 2
    if colours is None:
        return art_of(None, homes, size, upright, shades)
    unit = min(LARGEST_TILE, math.isqrt(MOST_PIXELS // (rows * columns)), LONGEST_SIDE // max(rows, columns))
    picture, triangle = Image.new("RGB", (columns * unit, rows * unit), BORDER), cache(_triangle)
    for piece, ((row, column), turns) in enumerate(zip(cells.tolist(), solution.turns.tolist(), strict=True)):
        for direction in DIRECTIONS:
            part = triangle(int(colours.flat[side_of(piece, direction, turns)]), direction, unit)
            picture.paste(part, (column * unit, row * unit), part)
        yield Progress(piece / len(cells), "Colouring the pieces")
    return art_of(picture, homes, size, upright, shades)


def _triangle(number: int, direction: int, unit: int) -> Image.Image:
    """Its number faces its own side, and so does not tell which way up the piece goes."""
    size = 2 * unit
    tile = Image.new("RGBA", (size, size))
    ImageDraw.Draw(tile).polygon([(-1, -1), (size, -1), (size / 2, size / 2 + 1)], swatch(number))
    if number:
        label = badge(number, max(1, round(size * min(0.22, 1 / len(str(number))))))
        tile.alpha_composite(label, ((size - label.width) // 2, size // 12))
    return tile.reduce(2).rotate(-90 * direction)
