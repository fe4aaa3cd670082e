"""The check of real photos must notice a result that is worse, or false."""

import numpy as np
import pytest

from benchmarks.photos import Result, judge
from benchmarks.scoreboard import Scoreboard

CELLS = np.argwhere(np.ones((2, 2)))
SQUARES = [np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]) + cell for cell in CELLS]
CASE = {"name": "case", "tier": "small", "pieces": 4, "in_puzzle": 4, "grid": [2, 2]}


@pytest.mark.parametrize(
    ("case", "result", "misses"),
    [
        ({}, {}, []),
        ({"pieces": 5}, {"complete": False}, ["count"]),
        ({}, {"complete": False}, ["assembled"]),
        ({}, {"groups": np.array([0, 0, 0, 1])}, ["assembled"]),
        ({"in_puzzle": None, "grid": None}, {}, ["assembled"]),
        ({"grid": [1, 4]}, {}, ["grid"]),
        ({}, {"placed": [*SQUARES[:3], SQUARES[0]]}, ["fit"]),
        ({"tier": "everyday", "pieces": 5}, {"groups": np.arange(4), "complete": False}, []),
    ],
)
def test_each_fault_is_a_miss(case, result, misses):
    board = Scoreboard()
    judge(board, CASE | case, Result(SQUARES, np.zeros(4, int), CELLS, True)._replace(**result))
    assert board.misses == [f"case: {miss}" for miss in misses]
