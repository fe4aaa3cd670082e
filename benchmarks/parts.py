"""Part of a puzzle: the true and the false joins from a half and from a quarter of its photos.

DIR is as for `photos`. Each printed case of 200 pieces or more is judged by its own whole assembly.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.scoreboard import Scoreboard
from game.host.pictures import open_photo
from solver.photo import Piece, Scan, assemble_pieces, scan_photos
from solver.photo.model import Seam

TARGETS = {2: 0.8, 4: 0.6}  # the share of the true joins, from one photo in so many
FEWEST_PIECES = 200
UNTUNED = 200  # the first seed; the solver's regressions were fitted on seeds below it
SAME_SIDE = 0.1  # of the way round an outline


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks parts", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--draws", type=int, default=3, help="random sets of photos of each size")
    options = parser.parse_args(arguments)
    totals = {divisor: np.zeros(4, int) for divisor in TARGETS}
    for case in json.loads((options.folder / "cases.json").read_text()):
        name = case["name"]
        if (case["in_puzzle"] or 0) < FEWEST_PIECES or name.startswith("backs-"):
            continue
        whole = scan_photos(open_photo(path)[0] for path in sorted((options.folder / name).iterdir()))
        board.check(f"{name}: whole", whole.assembly.complete, f"{len(whole.assembly.seams)} joins")
        for divisor, total in totals.items():
            draws = [_draw(whole.pieces, divisor, UNTUNED + draw) for draw in range(options.draws)]
            counts = np.sum([judge(whole, kept) for kept in draws], axis=0)
            board.report(f"{name}: 1/{divisor} of the photos", _describe(*counts))
            total += counts
    for divisor, (true, possible, false, guessed) in totals.items():
        text = f"{_describe(true, possible, false, guessed)} (at least {TARGETS[divisor]:.0%})"
        board.check(f"1/{divisor} of the photos: true joins", true >= TARGETS[divisor] * possible > 0, text)
        board.check(f"1/{divisor} of the photos: false joins", not false, str(false))


def judge(whole: Scan, kept: list[int]) -> tuple[int, int, int, int]:
    """Assemble some of the pieces, and count true joins made, possible ones, false ones, and true guesses.

    Guesses are taken likeliest first, and only one for each side.
    """
    numbers = {number: place for place, number in enumerate(kept)}
    pieces = [whole.pieces[number] for number in kept]
    key = {
        frozenset((numbers[seam.piece], numbers[seam.mate])): _middles(seam, whole.pieces, numbers)
        for seam in whole.assembly.seams
        if seam.piece in numbers and seam.mate in numbers
    }

    def is_true(seam: Seam) -> bool:
        wanted = key.get(frozenset((seam.piece, seam.mate)), {})
        found = _middles(seam, pieces, {piece: piece for piece in (seam.piece, seam.mate)})
        return bool(wanted) and all(abs((found[n] - wanted[n] + 0.5) % 1 - 0.5) < SAME_SIDE for n in wanted)

    assembly, guessed = assemble_pieces(pieces), 0
    taken: set[tuple[int, tuple[int, int]]] = set()
    for guess in assembly.guesses:
        if taken.isdisjoint(sides := {(guess.piece, guess.span), (guess.mate, guess.mate_span)}):
            taken |= sides
            guessed += is_true(guess)
    true = sum(map(is_true, assembly.seams))
    return true, len(key), len(assembly.seams) - true, guessed


def _draw(pieces: list[Piece], divisor: int, seed: int) -> list[int]:
    """The pieces of a random share of the photos."""
    photos = np.random.default_rng([seed, divisor]).permutation(np.unique([piece.photo for piece in pieces]))
    chosen = photos[: max(1, round(len(photos) / divisor))]
    return [number for number, piece in enumerate(pieces) if piece.photo in chosen]


def _middles(seam: Seam, pieces: list[Piece], numbers: dict[int, int]) -> dict[int, float]:
    """How far round each of its two pieces, renumbered, a seam's middle lies."""
    middles = {}
    for piece, (first, last) in ((seam.piece, seam.span), (seam.mate, seam.mate_span)):
        count = len(pieces[piece].outline)
        middles[numbers[piece]] = (first + (last - first) % count / 2) / count
    return middles


def _describe(true: int, possible: int, false: int, guessed: int) -> str:
    made, in_all = np.divide((true, true + guessed), max(possible, 1))
    return f"{made:.0%} of {possible} joins, {false} false; {in_all:.0%} with the first guesses"
