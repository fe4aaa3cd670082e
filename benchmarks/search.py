"""Repeated, worn and unknown edges, on fresh seeds. An argument names a folder of edge-matching files."""

import math
import secrets
import time
from pathlib import Path

import numpy as np

import solver
from benchmarks.scoreboard import Scoreboard
from solver.arrays import Ints
from solver.checker import faults
from solver.make.wear import key_joins
from solver.square import mates_of
from solver.teeth.files import read_puzzle
from solver.teeth.index import index_colours
from solver.teeth.search.rectangle import rectangles
from solver.work import Work, finish

_SEEDS = 20
_TARGETS = [
    ("rectangle", 10, 3, 1),
    ("rectangle", 32, 4, 1),
    ("rectangle", 100, 5, 1),
    ("lace", 20, 5, 2),
    ("lace", 40, 6, 2),
]
# Outline, wear, share hidden and tolerance, for 1,000 pieces of 16 teeth:
_INEXACT = [("rectangle", 0.02, 0.0, 8), ("lace", 0.02, 0.0, 8), ("rectangle", 0.0, 0.1, 0)]
_TIMES_UNWORN = 100
# Where the method gives out: outline, teeth and wear of 1,000 pieces, with a tolerance of two thirds.
_RANGE = [
    ("rectangle", 8, 0.01),
    ("rectangle", 16, 0.05),
    ("rectangle", 16, 0.1),
    ("lace", 8, 0.01),
    ("lace", 12, 0.02),
    ("lace", 16, 0.05),
    ("lace", 32, 0.1),
]
_RANGE_SEEDS, _RANGE_SECONDS = 5, 5
_SECONDS_BEYOND = 3
_SECONDS_FOR_LARGE_FILES = 30


def run(board: Scoreboard, arguments: list[str]) -> None:
    first_seed = secrets.randbelow(10**9)
    board.report("first seed", str(first_seed))
    seeds = range(first_seed, first_seed + _SEEDS)
    for case in _INEXACT:
        _inexact(board, seeds, *case)
    _hidden_blindly(board, seeds)
    for edge in _RANGE:
        _range(board, seeds[:_RANGE_SEEDS], *edge)
    for outline, side, teeth, limit in _TARGETS:
        times = sorted(_generated(outline, side * side, teeth, seed, 5 * limit) for seed in seeds)
        name = f"{outline} {side}x{side}, {teeth} teeth, slowest of {_SEEDS}"
        board.at_most(name, times[-1], limit, "s", f"median {times[_SEEDS // 2]:.3f}")
    # Lace that only fills a 20 x 20 box has about 270 pieces.
    for pieces in (270, 400):
        times = [_generated("lace", pieces, 4, seed, _SECONDS_BEYOND) for seed in seeds]
        solved = sum(map(math.isfinite, times))
        board.report(f"lace of {pieces}, 4 teeth", f"{solved} of {_SEEDS} within {_SECONDS_BEYOND} s")
    if arguments:
        _edge_matching(board, sorted(Path(arguments[0]).glob("*.txt")))
    else:
        board.report("edge-matching files", "not measured: name their folder")


def _inexact(board: Scoreboard, seeds: range, outline: str, wear: float, hide: float, tolerance: int) -> None:
    times, ratios, right = [], [], 0
    for seed in seeds:
        puzzle = solver.generate(1000, 16, outline, seed)
        profiles = solver.wear_down(puzzle, wear, hide, seed).profiles
        seconds, solution = _timed(profiles, solver.solving(profiles, tolerance=tolerance), tolerance)
        times.append(seconds)
        ratios.append(seconds / _unworn_seconds(puzzle))
        right += not len(_misjoined(puzzle, solution))
    name = f"{outline}, {wear:.0%} worn" if wear else f"{outline}, {hide:.0%} hidden"
    board.check(f"{name}, every piece true", right == _SEEDS, f"{right} of {_SEEDS}")
    medians = f"median {np.median(ratios):.0f}, or {1000 * np.median(times):.0f} ms"
    board.at_most(f"{name}, slowest of {_SEEDS}", max(ratios), _TIMES_UNWORN, "times unworn", medians)


def _hidden_blindly(board: Scoreboard, seeds: range) -> None:
    """Unlike `wear_down`, chance hides every seam of a few pieces: then the key is one answer of several."""
    ratios, right, as_good = [], 0, 0
    for seed in seeds:
        puzzle = solver.generate(1000, 16, seed=seed)
        profiles = puzzle.profiles.copy()
        profiles[np.random.default_rng(seed).random((1000, 4)) < 0.1] = solver.UNKNOWN
        seconds, solution = _timed(profiles, solver.solving(profiles))
        ratios.append(seconds / _unworn_seconds(puzzle))
        joins, hidden = key_joins(puzzle), profiles[:, :, 0].ravel() == solver.UNKNOWN
        seen, wrong = joins[~hidden[joins].any(axis=1)], _misjoined(puzzle, solution)
        right += not len(wrong)
        same_outline = sorted(solution.cells.max(axis=0)) == sorted(puzzle.cells.max(axis=0))
        as_good += solution.complete and same_outline and not np.isin(seen, wrong).any()
    text = f"{as_good} of {_SEEDS} fill the rectangle with every known seam true; {right} are the key"
    board.check("rectangle, 10% hidden blindly", as_good == _SEEDS, text)
    board.at_most(f"the same, slowest of {_SEEDS}", max(ratios), _TIMES_UNWORN, "times unworn")


def _range(board: Scoreboard, seeds: range, outline: str, teeth: int, wear: float) -> None:
    right, tolerance = 0, 2 * teeth // 3
    for seed in seeds:
        worn = solver.wear_down(solver.generate(1000, teeth, outline, seed), wear, seed=seed)
        work = solver.solving(worn.profiles, _RANGE_SECONDS, tolerance=tolerance)
        right += not len(_misjoined(worn, _timed(worn.profiles, work, tolerance)[1]))
    board.report(
        f"{outline}, {teeth} teeth, {wear:.0%} worn",
        f"{right} of {len(seeds)} true within {_RANGE_SECONDS} s",
    )


def _unworn_seconds(puzzle: solver.Generated) -> float:
    return min(_timed(puzzle.profiles, solver.solving(puzzle.profiles))[0] for _ in range(3))


def _misjoined(puzzle: solver.Generated, solution: solver.Solution) -> Ints:
    """The sides that do not have the mate that they have in the key."""
    joins = solver.Layout(solution.cells, solution.turns, solution.groups).contacts()[0]
    sides = 4 * len(puzzle.profiles)
    return np.flatnonzero(mates_of(joins, sides) != mates_of(key_joins(puzzle), sides))


def _edge_matching(board: Scoreboard, paths: list[Path]) -> None:
    ours = plain = 0.0
    for path in paths:
        colours = finish(read_puzzle(path))
        seconds, solution = _timed(colours, solver.solving_colours(colours, _SECONDS_FOR_LARGE_FILES))
        if len(colours) > 49:
            board.report(
                path.name, f"{solution.verdict}, {sum(solution.groups == 0)} of {len(colours)} pieces joined"
            )
            continue
        rectangle = rectangles(index_colours(colours))[0]
        start = time.process_time()
        if not _row_by_row(colours.tolist(), rectangle.rows, rectangle.columns):
            raise AssertionError(f"the baseline found no solution to {path}")
        baseline = time.process_time() - start
        board.report(path.name, f"{seconds:.3f} s; row by row {baseline:.3f} s")
        ours, plain = ours + seconds, plain + baseline
    text = f"{ours:.2f} s; row by row {plain:.2f} s, which must be 3 times as long"
    board.check("edge-matching files up to 7x7", 0 < 3 * ours <= plain, text)


def _generated(outline: str, pieces: int, teeth: int, seed: int, limit: float) -> float:
    profiles = solver.generate(pieces, teeth, outline, seed, edges="free").profiles
    return _timed(profiles, solver.solving(profiles, limit))[0]


def _timed(pieces: Ints, work: Work[solver.Solution], tolerance: int = 0) -> tuple[float, solver.Solution]:
    """CPU seconds, infinite if the puzzle was not solved, and the checked answer."""
    start = time.process_time()
    solution = finish(work)
    seconds = time.process_time() - start
    for fault in faults(pieces, solution, tolerance):
        raise AssertionError(fault)
    return seconds if solution.complete else math.inf, solution


def _row_by_row(pieces: list[list[int]], rows: int, columns: int) -> bool:
    """The baseline: plain backtracking, with pieces looked up by their top and left colours."""
    table: dict[tuple[int, int, bool, bool], list[tuple[int, int, int]]] = {}
    for number, piece in enumerate(pieces):
        for turn in range(4):
            top, right, bottom, left = piece[turn:] + piece[:turn]
            table.setdefault((top, left, right == 0, bottom == 0), []).append((number, right, bottom))
    count, last_row = rows * columns, (rows - 1) * columns
    used, above = [False] * count, [0] * (count + columns)

    def fill(cell: int, left: int) -> bool:
        if cell == count:
            return True
        for number, right, bottom in table.get(
            (above[cell], left, cell % columns == columns - 1, cell >= last_row), ()
        ):
            if not used[number]:
                used[number], above[cell + columns] = True, bottom
                if fill(cell + 1, right):
                    return True
                used[number] = False
        return False

    return fill(0, 0)
