"""Half-built puzzles: are the loose pieces sent to their gaps, and is any wrong gap called certain?

DIR holds half-built/, box/ and photos/. A case in half-built/ has photos and key.json, which lists `pieces`:
each with its `photo`, a point `at` in it, and the `photo` and the centre `at` of the gap where it `goes`.
More cases are made from the whole puzzles in photos/.
"""

import argparse
import json
import math
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.half_building import WAYS, Puzzle, lay_table, load_puzzle
from benchmarks.scoreboard import Scoreboard
from game.host.pictures import open_photo
from solver.arrays import Bools, Floats
from solver.geometry import area, as_complex, centroid, encloses
from solver.photo import Assembly, Scan, assemble_pieces, scan_photos
from solver.photo.box import BoxPicture
from solver.photo.gaps import fill_gaps
from solver.photo.model import Place
from solver.photo.segment import extract_pieces
from solver.square import OUTWARD

BOXES = {"skytree-frame": "skytree-lid-1000", "tokyo-islands": "tokyo-1000"}
PUZZLES = [
    "cloth-24-a",
    "green-24-a",
    "green-48-a",
    "pink-100",
    "fronts-208",
    "owl-300",
    "retaken-500",
    "fronts-1008",
]
KEYED_SHARE, TOUCHING_SHARE = 0.8, 0.9
KEY_ERROR = 1  # piece widths by which a key may be out, where it was read off a box picture
SOME = 3  # in a second try, one loose piece in so many is shown
LARGE, SECONDS = 1000, 2.5  # pieces of a puzzle whose gaps are timed when it is 85% built, and the CPU time
UNTUNED = 100  # the seed; the solver's constants were chosen on others


class Tally(NamedTuple):
    touching: int  # loose pieces that belong beside the built part
    right: int  # of those
    certain: int  # of those again
    false: int  # certain places of any piece

    def __str__(self) -> str:
        return f"{self.right} of {self.touching} right, {self.certain} certain; {self.false} false"


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks gaps", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--case", action="append", help="only this case or puzzle; may be repeated")
    options = parser.parse_args(arguments)
    keyed = []
    for key in sorted((options.folder / "half-built").glob("*/key.json")):
        if key.parent.name in (options.case or [key.parent.name]):
            keyed += _real_case(board, key.parent, json.loads(key.read_text())["pieces"])
    if keyed:
        text = f"{sum(keyed)} of {len(keyed)} (at least {KEYED_SHARE:.0%})"
        board.check("real cases: keyed pieces", sum(keyed) >= KEYED_SHARE * len(keyed), text)
    tallies: dict[str, list[Tally]] = {}
    for name in (name for name in PUZZLES if name in (options.case or PUZZLES)):
        for way, tally in _made_cases(board, name, load_puzzle(options.folder / "photos" / name)).items():
            tallies.setdefault(way, []).append(tally)
    for way, own in tallies.items():
        total = Tally(*np.sum(own, axis=0).tolist())
        enough = way not in WAYS or total.right >= TOUCHING_SHARE * total.touching
        board.check(f"made cases: {way}", enough and not total.false, str(total))


def _real_case(board: Scoreboard, folder: Path, key: list[dict[str, Any]]) -> list[bool]:
    """Whether each keyed piece is sent to its gap. Each photo of a gap is an input without the others."""
    targets, right = sorted({entry["goes"]["photo"] for entry in key}), []
    for target in targets or [""]:
        names = sorted({path.name for path in folder.glob("*.jpg")} - {*targets} | {target} - {""})
        box = None
        if folder.name in BOXES:
            box = BoxPicture(open_photo(folder.parents[1] / "box" / BOXES[folder.name] / "box.jpg")[0])
        scan = scan_photos((open_photo(folder / name)[0] for name in names), box=box)
        sent = [_sent(scan, names, entry) for entry in key if entry["goes"]["photo"] == target]
        own, gaps = [miss < 1 / 2 for miss, _ in sent], scan.assembly.gaps
        misses = [miss for miss, certain in sent if certain and miss >= 1 / 2]
        certain = sum(place.certain for place in _firsts(scan.assembly).values())
        text = f"{len(gaps)} gaps, {certain} pieces certain; {sum(own)} of {len(own)} keyed"
        text += "".join(f"; certain, {miss:.2f} pieces off" for miss in misses)
        label = f"{folder.name}, {target}" if targets[1:] else folder.name
        board.check(label, bool(gaps) and max(misses, default=0) < KEY_ERROR, text)
        right += own
    return right


def _sent(scan: Scan, names: list[str], entry: dict[str, Any]) -> tuple[float, bool]:
    """By how many piece widths a keyed piece's first place misses the key's, and whether it is certain."""
    for number, place in _firsts(scan.assembly).items():
        piece, photo = scan.pieces[number], scan.assembly.photo_of(place)
        keyed = names[piece.photo] == entry["photo"] and encloses(
            as_complex(piece.outline), complex(*entry["at"])
        )
        if keyed and place.gap is not None:
            miss = (
                math.dist(place.at, entry["goes"]["at"]) / area(scan.assembly.gaps[place.gap].corners) ** 0.5
            )
            return miss if names[photo] == entry["goes"]["photo"] else math.inf, place.certain
    return math.inf, False


def _made_cases(board: Scoreboard, name: str, puzzle: Puzzle) -> dict[str, Tally]:
    tallies, after = {}, 1 + max(piece.photo for piece in puzzle.loose.values())
    for number, (way, build) in enumerate(WAYS.items()):
        rng = np.random.default_rng([UNTUNED, number])
        built = build(puzzle.cells, rng)
        table = lay_table(puzzle.whole, np.flatnonzero(built), rng)
        parts, loose = (
            extract_pieces(table.photo, after).built,
            [own for own in puzzle.loose if not built[own]],
        )
        for label, shown in (way, loose), (f"{way}, 1/{SOME} shown", rng.permutation(loose)[::SOME].tolist()):
            pieces = [puzzle.loose[own] for own in shown]
            assembly, start = replace(assemble_pieces(pieces), built=parts), time.process_time()
            assembly, seconds = fill_gaps(pieces, assembly), time.process_time() - start
            tallies[label] = _tally(
                assembly, [table.places[own] for own in shown], _beside(puzzle, built)[shown]
            )
            board.report(f"{name}: {label}", str(tallies[label]))
            if len(built) >= LARGE and label.startswith("85%") and shown is loose:
                board.at_most(f"{name}: {label}: CPU", seconds, SECONDS, "s")
    return tallies


def _beside(puzzle: Puzzle, built: Bools) -> Bools:
    return np.asarray(np.isin(puzzle.cells[:, None] + np.array(OUTWARD), puzzle.cells[built]).any(axis=1))


def _tally(assembly: Assembly, outlines: list[Floats], touching: Bools) -> Tally:
    """A place is right within half a piece of where the piece's outline belongs."""

    def right(place: Place) -> bool:
        outline = outlines[place.piece]
        return bool(np.hypot(*(centroid(outline) - place.at)) < area(outline) ** 0.5 / 2)

    sent = [place for place in _firsts(assembly).values() if touching[place.piece] and right(place)]
    false = sum(place.certain and not right(place) for place in assembly.in_gaps)
    return Tally(int(touching.sum()), len(sent), sum(place.certain for place in sent), false)


def _firsts(assembly: Assembly) -> dict[int, Place]:
    return {place.piece: place for place in reversed(assembly.in_gaps)}
