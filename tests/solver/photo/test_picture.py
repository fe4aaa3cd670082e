"""The assembled picture, against the one that was cut."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from game.assets import ASSETS
from solver.geometry import resample
from solver.photo import Piece, assemble_pieces
from solver.photo.picture.frame import squared
from solver.photo.picture.upright import turned
from solver.photo.render import Scene, grid_cut, photograph
from solver.photo.stitch import draw_assembly, placed_outline
from solver.work import finish

MOUNTAINS = Image.open(ASSETS / "gallery/picos-de-europa.jpg").reduce(2)


def assembled(picture, rows=3, columns=4, seed=0, **scene):
    rendering = photograph(picture, grid_cut(rows, columns, seed=1), Scene(side=80, **scene), seed)
    pieces = [Piece(n, resample(line, 400), rendering.photos[n], (0, 0), 1) for n, line in rendering.laid]
    return pieces, assemble_pieces(pieces)


@pytest.mark.parametrize(("rows", "columns", "seed"), [(3, 4, 0), (3, 4, 1), (4, 3, 2)])
def test_the_picture_is_the_one_that_was_cut_and_stands_upright(rows, columns, seed):
    picture = draw_assembly(*assembled(MOUNTAINS, rows, columns, seed, unevenness=0))
    assert picture.width / picture.height == pytest.approx(columns / rows, abs=0.03)
    printed = np.asarray(ImageOps.fit(MOUNTAINS, picture.size).reduce(4), float)
    assert np.corrcoef(printed.ravel(), np.asarray(picture.reduce(4)).ravel())[0, 1] > 0.97


def test_one_colour_shows_no_seam_no_table_and_no_patch():
    grey = Image.new("RGB", (80, 60), (170, 170, 170))
    pieces, assembly = assembled(grey, photos=2, unevenness=0.1, noise=0)
    dim = [replace(p, crop=p.picture.point(lambda level: level * 0.75)) if p.photo else p for p in pieces]
    pixels = np.asarray(draw_assembly(dim, assembly), int)
    assert pixels.std() < 5  # the photos differ by 40 levels
    assert np.abs(pixels - np.median(pixels)).max() < 25


def test_a_keystoned_assembly_is_set_square():
    pieces, assembly = assembled(MOUNTAINS)
    slant = np.array([[1, 0.04, 0], [0.02, 1, 0], [2e-4, 1e-4, 1]])
    result = finish(squared(pieces, replace(assembly, transforms=slant @ assembly.transforms)))
    placed = [placed_outline(*pair) for pair in zip(pieces, result.transforms, strict=True)]
    lows, highs = np.array([(line.min(axis=0), line.max(axis=0)) for line in placed]).swapaxes(0, 1)
    for axis, cells in enumerate(result.cells.T[::-1]):
        assert np.ptp(lows[cells == 0, axis]) < 1
        assert np.ptp(highs[cells == cells.max(), axis]) < 1


def test_turning_turns_the_picture_and_the_cells_clockwise():
    pieces, assembly = assembled(MOUNTAINS)
    after = turned(assembly, 1)
    assert after.cells.tolist() == [[column, 2 - row] for row, column in assembly.cells.tolist()]
    expected = draw_assembly(pieces, assembly).transpose(Image.Transpose.ROTATE_270)
    assert np.abs(np.asarray(draw_assembly(pieces, after), int) - np.asarray(expected)).mean() < 5
