"""Hexagons, irregular and die-cut pieces, from the set-up screen to the finished table."""

import hashlib

import numpy as np
import pytest

from game.sources.cutting import covered_cells, cut_puzzle
from game.sources.recipe import PLAIN, Recipe
from game.storage import saves
from game.table.game import Game
from solver.make.lattice import TILINGS
from solver.work import InputError, finish
from tests.game.games import dealt, shows_the_picture, state

CODES = ["plain-12-hjrt-1", "plain-13-icht-2", "plain-12-scot-3"]


@pytest.mark.parametrize("code", CODES)
def test_hands_hints_and_the_solver_finish_any_tiling(start, code):
    player = start(code=code, direct=True)
    table = player.table
    assert table.puzzle.code == code
    for _ in range(3):
        groups = table.group_count
        player.make(
            next(fit for fit in player.open_fits() if table.sizes[table.puzzle.fit_ends[1][fit]] == 1)
        )
        player.settle()
        assert table.group_count < groups
    groups = table.group_count
    for _ in range(3):
        player.press("Hint")
    assert table.group_count < groups
    player.press("Auto-solve")
    player.mode.set_speed(600)
    player.until(lambda: table.finished)
    assert shows_the_picture(table)


@pytest.mark.parametrize("tiling", TILINGS)
def test_a_saved_game_keeps_its_bodies(tiling):
    table = dealt(30, tiling=tiling, outline="heart")
    table.join(0)
    again = finish(saves.import_game("saved", finish(saves.export_game(Game(table, "Title"))))).table
    assert state(again) == state(table)
    assert np.array_equal(again.puzzle.outlines, table.puzzle.outlines)
    assert again.puzzle.turn_step == {"hexagons": 60}.get(tiling, 90)


def test_a_save_whose_bodies_are_damaged_is_refused():
    table = dealt(tiling="hexagons")
    table.puzzle.source.bodies.corners[0] = 0
    with pytest.raises(InputError, match="not polygons"):
        finish(saves.import_game("saved", finish(saves.export_game(Game(table, "Title")))))


def test_codes_that_name_no_tiling_give_the_puzzles_that_they_always_gave():
    made = [
        finish(cut_puzzle(Recipe.from_code(f"plain-60-{style}-7"), None)) for style in ("jrt", "cht", "jsuf")
    ]
    parts = [
        part.tolist()
        for each in made
        for part in (each.source.profiles, each.art.homes + 0, each.art.upright)
    ]
    assert hashlib.sha256(repr(parts).encode()).hexdigest()[:8] == "43ac596d"
    assert made[1].code == "plain-60-cht-7"


def test_fiendish_goes_with_squares_alone(start):
    with pytest.raises(InputError, match="square pieces"):
        Recipe.from_code("fig-96-hjrtf-1")
    player = start()
    finish(player.app.screens.set_up(PLAIN))
    player.settle()
    for name, tiling, fiendish in [("Fiendish", "squares", True), ("Hexagons", "hexagons", False)]:
        player.press(name)
        assert (player.screen.recipe.tiling, player.screen.recipe.fiendish) == (tiling, fiendish)
    assert "square pieces" in player.notice
    player.press("Play")
    assert player.table.puzzle.turn_step == 60


@pytest.mark.parametrize("outline", ["rectangle", "heart", "lace"])
@pytest.mark.parametrize("tiling", TILINGS)
def test_the_crop_frame_has_the_shape_of_the_puzzle(tiling, outline):
    recipe = Recipe(PLAIN, 100, "classic", outline, tiling=tiling)
    cells, size = covered_cells(recipe, 1.5), finish(cut_puzzle(recipe, None)).board.size
    rows, columns = cells.max(axis=0) + 1
    assert columns / rows == pytest.approx(size.real / size.imag, rel=0.05)
    assert len(cells) / rows / columns == pytest.approx(100 / size.real / size.imag, rel=0.12)
