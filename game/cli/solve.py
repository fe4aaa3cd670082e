"""`jagsaw solve`: solve a puzzle file. The exit status is 0 only for one whole puzzle."""

import argparse
import json
from pathlib import Path

import numpy as np

from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from solver import DEFAULT_SECONDS, Solution, solving, solving_colours
from solver.arrays import Ints
from solver.teeth.files import read_puzzle

_LISTED_GROUPS = 8


def run(options: argparse.Namespace) -> int:
    check_outputs(
        [(options.json, "JSON result"), (options.picture, "picture")], [options.file], options.force
    )
    seconds = DEFAULT_SECONDS if options.seconds is None else options.seconds
    pieces = show_progress(read_puzzle(options.file))
    solution = show_progress(
        (solving if pieces.ndim == 3 else solving_colours)(pieces, seconds, options.unique)
    )
    print(_summary(solution, seconds, options.unique))
    if options.json:
        _write_json(options.json, solution)
    if options.picture:
        _write_picture(options.picture, pieces, solution)
    return 0 if solution.complete else 1


def _summary(solution: Solution, seconds: float, tried_unique: bool) -> str:
    if solution.complete:
        rows, columns = solution.cells.max(axis=0) + 1
        unknown = (
            "Time ran out while looking for a second solution."
            if tried_unique
            else "Add --unique to look for a second solution."
        )
        uniqueness = {True: "The solution is unique.", False: "There are other solutions.", None: unknown}
        size = f"{_pieces(len(solution.cells))}, {columns} across and {rows} down"
        return f"Solved: {size}. {uniqueness[solution.unique]}"
    sizes = np.bincount(solution.groups)
    joined = sizes[sizes > 1]
    parts = [f"{size:,}" for size in joined[:_LISTED_GROUPS]]
    if len(joined) > _LISTED_GROUPS:
        parts.append(f"and {len(joined) - _LISTED_GROUPS:,} more")
    verdict = {
        "several": f"These pieces make {len(sizes):,} separate puzzles.",
        "impossible": "These pieces cannot make one whole puzzle.",
        "timeout": f"Not solved within {seconds:g} s (see --seconds). These groups fit, but may be wrong.",
    }[solution.verdict]
    return f"{verdict} Groups: {', '.join(parts) or 'none'}. Loose: {_pieces(len(sizes) - len(joined))}."


def _pieces(count: int) -> str:
    return "1 piece" if count == 1 else f"{count:,} pieces"


def _write_json(path: Path, solution: Solution) -> None:
    arrays = {name: getattr(solution, name).tolist() for name in ("cells", "turns", "groups")}
    verdict = {"complete": solution.complete, "verdict": solution.verdict, "unique": solution.unique}
    path.write_text(json.dumps(verdict | arrays) + "\n", encoding="utf-8")


def _write_picture(path: Path, pieces: Ints, solution: Solution) -> None:
    from game.host.own_pictures import write_picture  # Pillow loads more slowly than most puzzles solve
    from solver.teeth.drawing import draw_solution

    write_picture(show_progress(draw_solution(pieces, solution)), path)
