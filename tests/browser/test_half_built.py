"""Filling gaps inside the page, where the default integer has 32 bits."""

TRIAL = """
from dataclasses import replace
import numpy as np
from PIL import Image
from solver.geometry import centroid, resample
from solver.photo import Piece, assemble_pieces
from solver.photo.render import Scene, grid_cut
from solver.photo.render.half_built import photograph_half_built

def trial():
    colours = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    built = ~np.isin(np.arange(48), [0, 10, 21, 25, 26, 33, 34, 44])
    half = photograph_half_built(Image.fromarray(colours), grid_cut(6, 8), built, Scene(side=60, photos=2))
    pieces = [Piece(1, resample(own.outline, 256), half.photos[1], (0, 0), 1) for own in half.laid.values()]
    assembly = assemble_pieces(pieces, half.built + [replace(part, photo=2) for part in half.built])
    homes = [centroid(half.places[number]) for number in half.laid]
    misses = [float(np.hypot(*(homes[own.piece] - own.at))) for own in assembly.in_gaps if own.certain]
    return [[len(part.tiles) for part in assembly.built], len(misses), max(misses) < 20]
"""


def test_pieces_find_their_gaps_in_a_part_seen_twice(visit):
    with visit() as tab:
        assert tab.python(f"{TRIAL}trial()") == [[0, 40], 8, True]
