"""`jagsaw solve`: solve a puzzle file. The exit status is 0 only for one whole puzzle."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import solver
from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from solver import DEFAULT_SECONDS, UNKNOWN, Listing, PolygonSolution, Solution
from solver.arrays import Ints
from solver.square import direction_of, piece_of
from solver.teeth.files import holds_polygons, read_puzzle
from solver.teeth.polygons.files import read_polygons
from solver.teeth.seams import BORDER
from solver.work import InputError

_LISTED_GROUPS, _LISTED_SEAMS = 8, 5
_LARGEST_GRID = 20  # pieces across or down that a terminal can show
_SIDES = ("top", "right", "bottom", "left")


def run(options: argparse.Namespace) -> int:
    check_outputs(
        [(options.json, "JSON result"), (options.picture, "picture")], [options.file], options.force
    )
    seconds = DEFAULT_SECONDS if options.seconds is None else options.seconds
    if holds_polygons(options.file):
        return _run_polygons(options, seconds)
    pieces = show_progress(read_puzzle(options.file))
    if pieces.ndim == 2 and options.tolerance:
        raise InputError(f"{options.file} has colours, which fit or do not: leave out --tolerance.")
    solution, listing = _solve(pieces, seconds, options)
    print(_summary(solution, seconds, options.unique or listing is not None))
    if len(solution.misfits):
        print(_misfits(solution.misfits))
    if solution.verdict == "impossible" and pieces.ndim == 3 and options.tolerance < pieces.shape[2]:
        print(f"If teeth are worn or misread, try --tolerance {_next_tolerance(pieces, options.tolerance)}.")
    if listing and listing.solutions:
        print(*_listed(listing), sep="\n")
    if options.json:
        _write_json(options.json, solution, listing)
    if options.picture:
        _write_picture(options.picture, pieces, solution)
    return 0 if solution.complete else 1


def _run_polygons(options: argparse.Namespace, seconds: float) -> int:
    if options.tolerance or options.list is not None:
        raise InputError(f"{options.file} holds polygons, but --tolerance and --list need squares.")
    pieces = show_progress(read_polygons(options.file))
    solution = show_progress(solver.solving_polygons(pieces, seconds, options.unique))
    print(_summary(solution, seconds, options.unique))
    if options.json:
        result = {"complete": solution.complete, "verdict": solution.verdict, "unique": solution.unique}
        arrays = {name: getattr(solution, name).tolist() for name in ("positions", "angles", "groups")}
        options.json.write_text(json.dumps(result | arrays) + "\n", encoding="utf-8")
    if options.picture:
        from game.host.own_pictures import write_picture
        from solver.teeth.polygons.drawing import draw_polygons

        write_picture(show_progress(draw_polygons(pieces, solution)), options.picture)
    return 0 if solution.complete else 1


def _solve(pieces: Ints, seconds: float, options: argparse.Namespace) -> tuple[Solution, Listing | None]:
    if options.list is None:
        if pieces.ndim == 2:
            return show_progress(solver.solving_colours(pieces, seconds, options.unique)), None
        return show_progress(solver.solving(pieces, seconds, options.unique, options.tolerance)), None
    if pieces.ndim == 2:
        listing = show_progress(solver.listing_colour_solutions(pieces, options.list, seconds))
    else:
        listing = show_progress(solver.listing_solutions(pieces, options.list, seconds, options.tolerance))
    return listing.best, listing


def _summary(solution: Solution | PolygonSolution, seconds: float, tried_unique: bool) -> str:
    if solution.complete:
        unknown = (
            "Time ran out while looking for a second solution."
            if tried_unique
            else "Add --unique to look for a second solution."
        )
        uniqueness = {True: "The solution is unique.", False: "There are other solutions.", None: unknown}
        size = _pieces(len(solution.groups))
        if isinstance(solution, Solution):
            rows, columns = solution.cells.max(axis=0) + 1
            size += f", {columns} across and {rows} down"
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


def _next_tolerance(pieces: Ints, tolerance: int) -> int:
    """Half the teeth suits all the wear that can be undone. Closer fits are preferred in any case."""
    return max(tolerance + 1, pieces.shape[2] // 2)


def _misfits(misfits: Ints) -> str:
    worst = misfits[np.argsort(-misfits[:, 2], kind="stable")[:_LISTED_SEAMS]].tolist()
    lines = [f"Seams that differ: {len(misfits):,}. Teeth that differ: {misfits[:, 2].sum():,}."]
    lines += [f"  {teeth} between {_side(side)} and {_side(mate)}" for side, mate, teeth in worst]
    if len(misfits) > len(worst):
        lines.append(f"  and {len(misfits) - len(worst):,} more (see --json)")
    return "\n".join(lines)


def _side(side: int) -> str:
    return "the border" if side == BORDER else f"piece {piece_of(side) + 1}'s {_SIDES[direction_of(side)]}"


def _listed(listing: Listing) -> Iterator[str]:
    """Each solution as a grid of pieces, numbered from 1, with the way that each one's top faces."""
    count = len(listing.solutions)
    ending = "There are no others." if listing.exhaustive else "There may be more."
    yield f"Solutions listed: {count:,}. {ending}"
    for number, solution in enumerate(listing.solutions, start=1):
        rows, columns = solution.cells.max(axis=0) + 1
        differing = solution.misfits[:, 2].sum()
        yield f"Solution {number}: {columns} across and {rows} down" + (
            f", teeth that differ: {differing:,}" if differing else ""
        )
        if max(rows, columns) <= _LARGEST_GRID:
            names = {
                (row, column): f"{piece + 1}{'^>v<'[solution.turns[piece]]}"
                for piece, (row, column) in enumerate(solution.cells.tolist())
            }
            width = max(map(len, names.values())) + 1
            for row in range(rows):
                yield "".join(names.get((row, column), ".").rjust(width) for column in range(columns))


def _write_json(path: Path, solution: Solution, listing: Listing | None) -> None:
    result = {"complete": solution.complete, "verdict": solution.verdict, "unique": solution.unique}
    listed = (
        {"exhaustive": listing.exhaustive, "solutions": [*map(_arrays, listing.solutions)]} if listing else {}
    )
    path.write_text(json.dumps({**result, **_arrays(solution), **listed}) + "\n", encoding="utf-8")


def _arrays(solution: Solution) -> dict[str, object]:
    return {name: getattr(solution, name).tolist() for name in ("cells", "turns", "groups", "misfits")}


def _write_picture(path: Path, pieces: Ints, solution: Solution) -> None:
    from game.host.own_pictures import write_picture  # Pillow loads more slowly than most puzzles solve
    from solver.teeth.drawing import draw_solution

    shown = np.where(pieces == UNKNOWN, 0, pieces) if pieces.ndim == 3 else pieces
    write_picture(show_progress(draw_solution(shown, solution)), path)
