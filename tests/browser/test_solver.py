"""The solver inside the page, where the default integer has 32 bits."""

import pytest

from solver import OUTLINES

# Runs both here and in the page.
TRIAL = """
import zlib
import numpy as np
from solver import generate, generate_fiendish, solve, wear_down
from solver.checker import faults
from solver.work import finish

def trial(fiendish=False, lost=0, worn=(0, 0), tolerance=0, **recipe):
    puzzle = finish(generate_fiendish(**recipe)) if fiendish else generate(**recipe)
    profiles = (wear_down(puzzle, *worn) if any(worn) else puzzle).profiles[lost:]
    solution = solve(profiles, seconds=120, tolerance=tolerance)
    fingerprint = zlib.crc32(profiles.astype(np.int8).tobytes())
    return [fingerprint, bool(solution.complete), list(faults(profiles, solution, tolerance))]
"""
RECIPES = [
    *({"pieces": 300, "outline": outline, "seed": 2**40 + 1} for outline in OUTLINES),
    {"pieces": 4, "seed": 0},
    {"pieces": 70_000, "seed": 1},
    {"pieces": 200, "teeth": 21, "seed": 2},
    {"pieces": 200, "teeth": 32, "seed": 2**63 - 1},
    {"pieces": 100, "teeth": 3, "edges": "free", "seed": 3},
    {"pieces": 1024, "teeth": 4, "edges": "free", "seed": 4},
    {"pieces": 400, "teeth": 5, "edges": "free", "outline": "ragged", "seed": 5},
    {"pieces": 150, "fiendish": True, "seed": 6},
    {"pieces": 150, "lost": 5, "seed": 7},
    {"pieces": 300, "teeth": 32, "worn": (0.03, 0.1), "tolerance": 12, "seed": 8},
    {"pieces": 100, "teeth": 6, "worn": (0.01, 0), "tolerance": 3, "seed": 9},
]


@pytest.fixture(scope="module")
def tab(visit):
    with visit() as tab:
        assert tab.python(f"{TRIAL}np.arange(1).itemsize") == 4
        yield tab


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: "-".join(map(str, recipe.values())))
def test_a_seed_gives_the_desktops_puzzle_and_the_checker_accepts_its_solution(tab, recipe):
    here = {}
    exec(TRIAL, here)
    fingerprint, complete, faults = tab.python(f"trial(**{recipe})")
    assert faults == []
    assert complete == ("lost" not in recipe)
    assert fingerprint == here["trial"](**recipe)[0]


POLYGON_TRIAL = """
import zlib
import numpy as np
from game.sources.cutting import cut_puzzle
from game.sources.recipe import Recipe
from solver import polygon_faults, solve_polygons
from solver.work import finish

def polygon_trial(code):
    puzzle = finish(cut_puzzle(Recipe.from_code(code), None))
    pieces = puzzle.source.pieces
    solution = solve_polygons(pieces)
    points = np.rint((puzzle.art.homes * 97).view(float)).astype(np.int32)
    fingerprint = zlib.crc32(pieces.profiles.tobytes() + points.tobytes())
    return [fingerprint, solution.verdict, list(polygon_faults(pieces, solution))]
"""


@pytest.mark.parametrize("tiling", "shi")
def test_a_code_gives_the_desktops_polygons(tab, tiling):
    here = {}
    exec(POLYGON_TRIAL, here)
    tab.python(f"{POLYGON_TRIAL}0")
    for size, style in [(12, "cs"), (37, "jh"), (100, "cl"), (300, "jo"), (150, "cr"), (2000, "jr")]:
        code = f"plain-{size}-{tiling}{style}t-{2**40 + size}"
        assert tab.python(f"polygon_trial({code!r})") == [here["polygon_trial"](code)[0], "solved", []]
