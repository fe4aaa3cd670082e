"""Puzzles whose edges all differ: from scrambled teeth to placed pieces, encoding included."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import solver
from benchmarks.scoreboard import Scoreboard, process_cost
from solver.checker import faults

_MILLION = 1_000_000
_SOLVE_SAVED = "import sys, numpy, solver; sys.exit(not solver.solve(numpy.load(sys.argv[1])).complete)"
_SAVE = "import sys, numpy, solver; numpy.save(sys.argv[1], solver.generate({}, seed={}).profiles)"


def run(board: Scoreboard, arguments: list[str]) -> None:
    chance = np.random.default_rng()
    seed = int(chance.integers(10**9))
    board.report("seed", str(seed))
    # A child starts with its parent's peak memory, so this goes first.
    with tempfile.TemporaryDirectory() as folder:
        saved = str(Path(folder, "million.npy"))
        process_cost([sys.executable, "-c", _SAVE.format(_MILLION, seed), saved])
        cost = process_cost([sys.executable, "-c", _SOLVE_SAVED, saved])
        million = np.load(saved)
    board.check(
        "a million pieces, in a process of their own", cost.status == 0, f"{cost.cpu_seconds:.2f} CPU s"
    )
    board.at_most("a million pieces, peak memory", cost.megabytes, 600, "MB")

    keys = chance.integers(2**63, size=4 * _MILLION)
    sort = _fastest(keys.argsort, 3)
    seconds = _fastest(lambda: solver.solve(million), 3)
    board.at_most(
        "a million pieces", seconds / sort, 6, "sorts", f"{seconds:.2f} s; one argsort {sort:.3f} s"
    )
    puzzles = {
        outline: solver.generate(1024, outline=outline, seed=seed).profiles
        for outline in ("rectangle", "lace")
    }
    for outline, profiles in puzzles.items():
        board.at_most(
            f"1,024 pieces, {outline}", 1000 * _fastest(partial(solver.solve, profiles), 5), 10, "ms"
        )
    wrong = 0
    for profiles in [*puzzles.values(), million]:
        solution = solver.solve(profiles)
        wrong += not solution.complete or any(faults(profiles, solution))
    board.check("every answer passes the checker", not wrong, f"{wrong} wrong")
    _polygons(board, seed)


def _polygons(board: Scoreboard, seed: int) -> None:
    squares = solver.generate(5000, seed=seed).profiles
    baseline = _fastest(partial(solver.solve, squares), 9)
    for tiling in ("hexagons", "irregular"):
        pieces = solver.generate_polygons(5000, tiling, seed=seed).pieces
        seconds = _fastest(partial(solver.solve_polygons, pieces), 9)
        times = f"{1000 * seconds:.1f} ms; 5,000 squares {1000 * baseline:.1f} ms"
        board.at_most(f"5,000 pieces, {tiling}", seconds / baseline, 20, "times", times)
        solution = solver.solve_polygons(pieces)
        right = solution.complete and not any(solver.polygon_faults(pieces, solution))
        board.check("its answer passes the checker", right, solution.verdict)


def _fastest(job: Callable[[], object], runs: int) -> float:
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        job()
        seconds.append(time.process_time() - start)
    return min(seconds)
