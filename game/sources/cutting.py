"""Makes a puzzle from a recipe and a picture."""

import numpy as np
from PIL import Image

import solver
from game.sources.generated import Teeth, toothed_puzzle
from game.sources.recipe import FIRST_SQUARES, Recipe
from game.table.puzzle import Art, Puzzle
from solver.arrays import Complexes, Floats, Ints
from solver.make.borders import SHAPES
from solver.make.tilings import footprint
from solver.work import Progress, Work, portion

# Squares alternate between the first two. Where diagonal cells meet, it takes all four.
PLAIN_COLOURS = ((234, 219, 190), (64, 142, 150), (214, 140, 96), (148, 178, 140))
PLAIN_ASPECT = 1.5
SWATCH = 48  # pixels, at 8 to a piece


def cut_puzzle(recipe: Recipe, picture: Image.Image | None, aspect: float = 0) -> Work[Puzzle]:
    """Cut a picture or, with none, make pieces of plain colours.

    `aspect` is that of the full picture, when a reduced copy is to get the very same cut.
    """
    aspect = aspect or (picture.width / picture.height if picture else PLAIN_ASPECT)
    cut = _cut_squares if recipe.has_square_bodies else _cut_polygons
    teeth, art, step = yield from portion(cut(recipe, picture, aspect), 0, 0.9)
    yield Progress(0.9, "Cutting")
    return (yield from portion(toothed_puzzle(recipe.code, teeth, art, step), 0.9, 1))


def covered_cells(recipe: Recipe, aspect: float) -> Ints:
    """The shape of the finished puzzle, as equal squares: (squares, 2), row and column."""
    if recipe.has_square_bodies:
        return solver.outline_cells(recipe.pieces, recipe.outline, recipe.seed, aspect)
    return footprint(recipe.pieces, recipe.tiling, recipe.outline, recipe.seed, aspect)


def _cut_squares(recipe: Recipe, picture: Image.Image | None, aspect: float) -> Work[tuple[Teeth, Art, int]]:
    edges = "fiendish" if recipe.fiendish else None if recipe.tiling == FIRST_SQUARES else "bold"
    made = yield from solver.generating(
        recipe.pieces, None, recipe.outline, recipe.seed, aspect, edges, recipe.turned
    )
    rows, columns = (made.cells.max(axis=0) + 1).tolist()
    homes = made.cells[:, 1] + 1j * made.cells[:, 0] - complex(columns - 1, rows - 1) / 2
    art = art_of(picture, homes, complex(columns, rows), made.turns * 90.0, made.cells.sum(axis=1) % 2)
    return Teeth(made.profiles, recipe.cut, recipe.fiendish), art, 90 * recipe.turned


def _cut_polygons(recipe: Recipe, picture: Image.Image | None, aspect: float) -> Work[tuple[Teeth, Art, int]]:
    from solver.make.polygons import TURN_STEPS, generating_polygons  # as late as the rest of the solver

    step, die_cut = TURN_STEPS[recipe.tiling] * recipe.turned, recipe.cut == "classic"
    made = yield from generating_polygons(
        recipe.pieces, recipe.tiling, recipe.outline, recipe.seed, aspect, None, "bold", step, die_cut
    )
    diagonals_meet = recipe.tiling != "squares" or recipe.outline in SHAPES
    shades = made.cells.sum(axis=1) % 2 + 2 * (made.cells[:, 0] % 2) * diagonals_meet
    art = art_of(picture, made.homes, made.size, made.angles, shades)
    return Teeth(made.pieces.profiles, recipe.cut, False, made.pieces), art, step


def art_of(
    picture: Image.Image | None, homes: Complexes, size: complex, upright: Floats, shades: Ints
) -> Art:
    if picture is None:
        swatches = Image.fromarray(np.array([PLAIN_COLOURS], np.uint8).repeat(SWATCH, 0).repeat(SWATCH, 1))
        return Art(swatches, 8, (shades + 0.5 + 0.5j) * SWATCH, upright, homes, seamless=False)
    unit = min(picture.width / size.real, picture.height / size.imag)
    return Art(picture, unit, homes * unit + complex(*picture.size) / 2, upright, homes, seamless=True)
