"""Puzzles with repeated edges, on fresh seeds. An argument names a folder of edge-matching files."""

import math
import secrets
import time
from pathlib import Path

import solver
from benchmarks.scoreboard import Scoreboard
from solver.arrays import Ints
from solver.checker import faults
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
_SECONDS_BEYOND = 3
_SECONDS_FOR_LARGE_FILES = 30


def run(board: Scoreboard, arguments: list[str]) -> None:
    first_seed = secrets.randbelow(10**9)
    board.report("first seed", str(first_seed))
    seeds = range(first_seed, first_seed + _SEEDS)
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


def _timed(pieces: Ints, work: Work[solver.Solution]) -> tuple[float, solver.Solution]:
    """CPU seconds, infinite if the puzzle was not solved, and the checked answer."""
    start = time.process_time()
    solution = finish(work)
    seconds = time.process_time() - start
    for fault in faults(pieces, solution):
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
