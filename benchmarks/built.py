"""Frames, islands and holes in real photos: how many are found, beside how many there are."""

import argparse
import time
from pathlib import Path

from benchmarks.scoreboard import Scoreboard
from game.host.pictures import open_picture
from solver.photo.segment import extract_pieces

# Model-labelled: for each photo, the holes in each of its parts, the largest part first. None is uncounted.
HOLES: dict[str, list[int | None]] = {
    "dolomites-islands/digitalizacao_fundo_verde_grupo6.jpg": [0, 0, 0],
    "food-faces-1-hole/correct.jpg": [],
    "food-faces-1-hole/missing_black.jpg": [1],
    "food-faces-1-hole/missing_green.jpg": [1],
    "forest-5-holes/output_holes_v3.jpg": [5],
    "forest-5-holes/output_pieces_v3.jpg": [],
    "hashcode-frame/3.jpg": [1, 2],
    "map-slanted/testpuzzle.jpg": [None],
    "skytree-frame/sample_pieces.jpg": [0, 0, 0, 0],
    "tokyo-islands/0126_1.jpg": [0],
    "tokyo-islands/building_multi.jpg": [0],
    "tokyo-islands/single_pieces_3.jpg": [],
    "tokyo-islands/single_pieces_4.jpg": [],
    "tokyo-islands/tower_1.jpg": [0],
    "white-islands/17.jpg": [0, 0, 0],
}


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks built", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the half-built cases")
    folder = parser.parse_args(arguments).folder
    for name, expected in HOLES.items():
        photo, start = open_picture(folder / name), time.process_time()
        found = extract_pieces(photo)
        seconds, holes = time.process_time() - start, [len(part.holes) for part in found.built]
        met = len(holes) == len(expected) and all(
            e in (h, None) for h, e in zip(holes, expected, strict=True)
        )
        text = f"holes {holes} (expected {expected}), {len(found.pieces)} loose, {seconds:.1f} CPU s"
        board.check(name[-46:], met, text)
