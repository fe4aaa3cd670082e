import itertools
import random

import pytest

from game.sources.recipe import FIRST_SQUARES, Recipe, whole_count
from solver import OUTLINES, outline_cells
from solver.make.edge_styles import CUTS
from solver.work import InputError


def test_every_recipe_survives_its_code():
    for choices in itertools.product(CUTS, OUTLINES, [True, False], [True, False]):
        recipe = Recipe("picos-de-europa", 96, *choices, seed=123)
        assert Recipe.from_code(recipe.code) == recipe


@pytest.mark.parametrize(
    "text",
    [
        " FIG-96-JRT-5\n",
        "fig-96-jrt-5.",
        "“fig-96-jrt-5”",
        "Try this one - 'fig-96-jrt-5', it took me 20 minutes!",
        "https://example.org/jagsaw/?puzzle=fig-96-jrt-5",
        "https://example.org/my-jagsaw/?puzzle=fig-96-jrt-5&fbclid=IwAR0-x_1#top",
        "https://example.org/out?u=https%3A%2F%2Fexample.org%2F%3Fpuzzle%3Dfig-96-jrt-5&h=1",
    ],
)
def test_a_code_reads_as_people_pass_it_on(text):
    assert Recipe.from_code(text) == Recipe("fig", 96, seed=5, tiling=FIRST_SQUARES)


def test_a_mangled_code_is_read_or_refused():
    chance, refused = random.Random(0), 0
    for _ in range(3000):
        letters = list("fig-96-jrt-12345")
        for _ in range(chance.randint(1, 3)):
            letters[chance.randrange(16)] = chance.choice(["", "-", "9" * 30, "٣", "é", "f", "/", "\0", "0"])
        try:
            assert 4 <= Recipe.from_code("".join(letters)).pieces <= 5000
        except InputError:
            refused += 1
    assert 1000 < refused < 3000


@pytest.mark.parametrize("aspect", [0.45, 0.66, 1, 1.5, 1.78, 4])
@pytest.mark.parametrize("wish", [4, 13, 100, 1000, 5000])
def test_an_offered_count_fills_its_rectangle(wish, aspect):
    count = whole_count(wish, aspect)
    assert abs(count - wish) <= (wish / 2 if wish < 200 else wish / 15)
    assert (outline_cells(count, "rectangle", 0, aspect).max(axis=0) + 1).prod() == count


@pytest.mark.parametrize(
    ("aspect", "wish", "least_shown"), [(1, 12, 1), (8, 48, 1), (8, 12, 1), (1.5, 100, 1), (16 / 9, 24, 0.98)]
)
def test_an_offered_count_cuts_little_off(aspect, wish, least_shown):
    rows, columns = outline_cells(whole_count(wish, aspect), "rectangle", 0, aspect).max(axis=0) + 1
    assert min(columns / rows / aspect, aspect * rows / columns) >= least_shown
