"""Pieces that show in several photos count once, and a die's twins never do."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter

from game.assets import ASSETS
from solver.photo import Piece, scan_photos
from solver.photo.render import Cut, Scene, grid_cut, photograph
from solver.photo.segment import extract_pieces
from solver.photo.sightings import take_census
from solver.work import finish

CUT, SCENE = grid_cut(3, 4, seed=1), Scene(side=70)
PICTURE = Image.open(ASSETS / "gallery/honey-bee.jpg").reduce(2)
BLANK = Image.new("RGB", (80, 60), (200, 190, 170))
TWINS = Cut([CUT.outlines[5] + cell[::-1] for cell in CUT.cells], CUT.cells, set())  # all of one shape


def traced(rendering, first_photo=0):
    """The pieces as they were laid, with no segmentation."""
    return [
        Piece(first_photo + photo, outline, rendering.photos[photo], (0, 0), 1)
        for photo, outline in rendering.laid
    ]


def census(found):
    return finish(take_census(found, [[] for _ in range(1 + max(piece.photo for piece in found))]))


def retake(photo):
    """Smaller, turned, blurred and in a dim, warm light."""
    small = photo.resize((photo.width * 4 // 5, photo.height * 4 // 5)).transpose(Image.Transpose.ROTATE_90)
    levels = [round(level * gain) for gain in (0.9, 0.8, 0.65) for level in range(256)]
    return small.filter(ImageFilter.GaussianBlur(1)).point(levels)


@pytest.mark.parametrize("picture", [PICTURE, BLANK], ids=["printed", "blank"])
def test_a_retaken_photo_adds_no_piece_and_the_sharp_one_is_used(picture):
    (photo,) = photograph(picture, CUT, Scene(side=100)).photos
    pieces, assembly, _ = scan_photos([retake(photo), photo])
    assert assembly.complete
    assert [(piece.photo, [each.photo for each in piece.sightings]) for piece in pieces] == [(1, [0])] * 12


def test_pieces_laid_out_anew_are_each_known_again():
    scenes = SCENE, replace(SCENE, side=90, slant=0.2), replace(SCENE, table="wood", unevenness=0.5)
    found = [p for n, scene in enumerate(scenes) for p in traced(photograph(PICTURE, CUT, scene, n), n)]
    best = census(found).best.reshape(3, 12)
    assert (best % 12 == np.arange(12)).all()
    assert (best == best[0]).all()


@pytest.mark.parametrize("picture", [PICTURE, BLANK], ids=["printed", "blank"])
@pytest.mark.parametrize("photos", [2, 12])
def test_twins_stay_apart(picture, photos):
    found = traced(photograph(picture, TWINS, replace(SCENE, photos=photos)))
    assert census(found).best.tolist() == [*range(12)]


@pytest.mark.parametrize("photos", [2, 12])
def test_blurred_edges_are_no_print(photos):
    found = traced(photograph(BLANK, TWINS, replace(SCENE, photos=photos, blur=4)))
    assert len(set(census(found).best)) == 12


def test_blank_twins_are_known_by_where_they_lie():
    found = traced(photograph(BLANK, TWINS, SCENE))
    best = census(found + [replace(piece, photo=1) for piece in found[:8]]).best
    assert (best % 12).tolist() == [*range(12), *range(8)]
    assert len(set(best)) == 12


def test_a_blank_piece_that_was_nudged_before_a_retake_is_known_again():
    found = traced(photograph(BLANK, CUT, SCENE))
    again = [replace(piece, photo=1) for piece in found]
    again[5] = replace(again[5], outline=again[5].outline + 20, origin=(20, 20))
    assert len(set(census(found + again).best)) == 12


def test_two_pieces_of_one_photo_are_never_one():
    found = traced(photograph(PICTURE, CUT, SCENE))
    best = census([*found, found[0], *(replace(piece, photo=1) for piece in found)]).best
    assert best[0] != best[12]
    assert len(set(best)) == 13


def test_a_cut_off_piece_is_left_out_only_if_no_photo_shows_it_whole():
    rendering = photograph(BLANK, CUT, SCENE)
    (photo,) = rendering.photos
    middles = np.sort([laid.outline[:, 0].mean() for laid in rendering.laid]).astype(int).tolist()
    parts = (
        photo.crop((0, 0, middles[9], photo.height)),
        photo.crop((middles[1], 0, middles[-1], photo.height)),
    )
    left, right = (extract_pieces(part, number) for number, part in enumerate(parts))
    found = left.pieces + right.pieces
    result = finish(take_census(found, [left.cut_off, right.cut_off]))
    at_far_edge = [outline for outline in right.cut_off if outline[:, 0].min() > parts[1].width / 2]
    assert 0 < len(at_far_edge) < len(right.cut_off)
    assert list(map(id, result.cut_off[1])) == list(map(id, at_far_edge))
    assert len(result.pieces(found)) == 12 - len(at_far_edge)
