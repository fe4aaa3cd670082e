"""Games for tests of the rules, which need no window."""

import numpy as np

from game.sources.cutting import cut_puzzle
from game.sources.recipe import PLAIN, Recipe
from game.table.arranging import deal
from solver.work import finish


def dealt(pieces=12, **choices):
    puzzle = finish(cut_puzzle(Recipe(PLAIN, pieces, **choices), None))
    return deal(puzzle, 1.6, 0, np.zeros(pieces))


def true_fits(table):
    return finish(table.puzzle.source.true_fits(table.puzzle))


def state(table):
    """All that undo and a save must bring back."""
    return [getattr(table, name).tolist() for name in ("group", "position", "angle", "depth", "tray")]


def shows_the_picture(table):
    """Whether the pieces lie as in the picture that they were cut from, however it is turned."""
    art = table.puzzle.art
    turn = np.exp(1j * np.radians(table.angle - art.upright))
    origin = table.position - art.homes * turn
    return np.allclose(turn, turn[0], atol=1e-3) and np.allclose(origin, origin[0], atol=1e-2)
