"""Makes a puzzle from a recipe and a picture."""

from PIL import Image

import solver
from game.sources.generated import Teeth, toothed_puzzle
from game.sources.recipe import Recipe
from game.table.puzzle import Art, Puzzle
from solver.arrays import Ints
from solver.work import Progress, Work, portion

PLAIN_COLOURS = ((234, 219, 190), (64, 142, 150))
PLAIN_ASPECT = 1.5


def cut_puzzle(recipe: Recipe, picture: Image.Image | None, aspect: float = 0) -> Work[Puzzle]:
    """Cut a picture or, with none, make pieces of two alternating colours.

    `aspect` is that of the full picture, when a reduced copy is to get the very same cut.
    """
    aspect = aspect or (picture.width / picture.height if picture else PLAIN_ASPECT)
    shape = {"outline": recipe.outline, "seed": recipe.seed, "aspect": aspect, "turned": recipe.turned}
    if recipe.fiendish:
        made = yield from portion(solver.generate_fiendish(recipe.pieces, **shape), 0, 0.9)  # type: ignore[arg-type]
    else:
        made = solver.generate(recipe.pieces, **shape)  # type: ignore[arg-type]
    yield Progress(0.9, "Cutting")
    art = _art(picture, made.cells, made.turns)
    teeth = Teeth(made.profiles, recipe.cut, recipe.fiendish)
    return (yield from portion(toothed_puzzle(recipe.code, teeth, art, 90 * recipe.turned), 0.9, 1))


def _art(picture: Image.Image | None, cells: Ints, turns: Ints) -> Art:
    rows, columns = (cells.max(axis=0) + 1).tolist()
    homes = cells[:, 1] + 1j * cells[:, 0] - complex(columns - 1, rows - 1) / 2
    if picture is None:
        swatches = Image.new("RGB", (64, 32), PLAIN_COLOURS[0])
        swatches.paste(PLAIN_COLOURS[1], (32, 0, 64, 32))
        return Art(swatches, 8, 16 + 16j + cells.sum(axis=1) % 2 * 32, turns * 90.0, homes, seamless=False)
    unit = min(picture.width / columns, picture.height / rows)
    return Art(picture, unit, homes * unit + complex(*picture.size) / 2, turns * 90.0, homes, seamless=True)
