"""Painted pictures in the page, whose numpy and Pillow are not the desktop's."""

import numpy as np
import pytest
from PIL import Image

from benchmarks.visitor import Visitor
from game.painting import FAMILIES
from game.sources.painted import painted_puzzle
from game.sources.recipe import Recipe
from solver.work import finish
from tests.game.painting.golden import FOLDER, SIZE, reduced, seeds

REDUCED = f"list({{}}.resize({SIZE}, 4).tobytes())"  # 4 is Pillow's box filter
LEVELS = 1  # of mean difference; another seed gives over 20


@pytest.fixture(scope="module")
def visitor(visit):
    with visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as tab:
        yield Visitor(tab)


def difference(levels, expected):
    return np.abs(np.reshape(levels, expected.shape) - expected).mean()


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_paints_as_on_the_desktop(visitor, name):
    painting = f"paint({name!r}, {seeds(name)[1]}, 672)"
    levels = visitor.tab.python(f"from game.painting import paint\n{REDUCED.format(painting)}")
    golden = np.asarray(Image.open(FOLDER / f"{name}.png"))[:, SIZE[0] : 2 * SIZE[0]]
    assert difference(levels, golden) < LEVELS


def test_a_child_gets_the_picture_of_its_code_with_no_download(visitor):
    visitor.press("For children")
    visitor.settle()
    visitor.press("9 pieces")
    recipe = Recipe.from_code(visitor.table("puzzle.code"))
    expected = reduced(finish(painted_puzzle(recipe, 844)).art.picture)
    assert (
        difference(visitor.tab.python(REDUCED.format("app.screen.table.puzzle.art.picture")), expected)
        < LEVELS
    )
    assert not any("/gallery/" in url for url in visitor.tab.requests)
