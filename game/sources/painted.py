"""Puzzles of painted pictures. The cut comes first, and the picture is then painted to fit it."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from game.painting import ASPECT, WIDEST, painting
from game.sources.cutting import cut_puzzle
from game.sources.gallery import painting_of
from game.sources.recipe import Recipe
from game.table.puzzle import Puzzle
from solver.work import Work, portion

# Pixels to a piece, by count. They fall off past the counts that are offered for 2,000, to spare memory.
COUNTS, PIECE_PIXELS = (2100, 5000), (96, 64)
MOST_PIXELS = 26e6  # 100 MB; only a large outline with much empty room, such as a star, reaches this
CUTTING = 0.2  # its share of the work


def painted_puzzle(recipe: Recipe, least_width: int) -> Work[Puzzle]:
    """`least_width` is that of the whole painting, and keeps a few large pieces crisp."""
    puzzle = yield from portion(cut_puzzle(recipe, None, ASPECT), 0, CUTTING)
    size = puzzle.board.size
    unit = min(np.interp(puzzle.count, COUNTS, PIECE_PIXELS), math.sqrt(MOST_PIXELS / size.real / size.imag))
    height = math.ceil(unit * max(size.real / ASPECT, size.imag))
    width = min(max(math.ceil(height * ASPECT), least_width), WIDEST)
    work = painting(*painting_of(recipe.gallery, recipe.seed), width, aspect_of(puzzle))
    return with_picture(puzzle, (yield from portion(work, CUTTING, 1)))


def aspect_of(puzzle: Puzzle) -> float:
    return puzzle.board.size.real / puzzle.board.size.imag


def with_picture(puzzle: Puzzle, picture: Image.Image) -> Puzzle:
    """The same cut, over the middle of a picture."""
    board = puzzle.board
    unit = min(picture.width / board.size.real, picture.height / board.size.imag)
    anchors = (puzzle.art.homes - board.centre) * unit + complex(*picture.size) / 2
    return replace(
        puzzle, art=replace(puzzle.art, picture=picture, unit=unit, anchors=anchors, seamless=True)
    )
