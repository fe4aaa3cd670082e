"""Frames, islands and holes are found in rendered photos, and loose pieces are not taken for them."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

from solver.geometry import area, centroid, perimeter, resample
from solver.photo.render import Scene, grid_cut
from solver.photo.render.half_built import close_up, photograph_half_built
from solver.photo.segment import extract_pieces
from tests.solver.photo.test_everyday_photos import FELT, laid_out, pair
from tests.solver.photo.test_segment import picture

SIDE = 56


def half_built(*rows, name="honey-bee", **scene):
    built = np.array([[cell == "#" for cell in row] for row in rows])
    scene = Scene(**{"side": SIDE, "photos": 2, "margin": 0.6, **scene})
    return photograph_half_built(picture(name), grid_cut(*built.shape), built.ravel(), scene, seed=2)


def assert_as_built(found, scene):
    assert [len(part.holes) for part in found.built] == [len(part.holes) for part in scene.built]
    for part, truth in zip(found.built, scene.built, strict=True):
        lines, true_lines = (sorted([each.outline, *each.holes], key=area) for each in (part, truth))
        for line, true_line in zip(lines, true_lines, strict=True):
            assert area(line) == pytest.approx(area(true_line), rel=0.1)
            assert KDTree(resample(true_line, 9000)).query(line)[0].mean() < SIDE / 60
            steps = np.hypot(*np.diff(line, axis=0).T)
            assert np.quantile(steps, [0.05, 0.95]) == pytest.approx(perimeter(line) / len(line), rel=0.1)
    assert not found.faults


@pytest.mark.parametrize(
    "rows",
    [
        ["#####", "#...#", "#...#", "#####"],
        ["##.###", "##..##", "#....#", "......"],
        ["....", ".###", "...."],
        ["######", "#.####", "##..##", "######"],
    ],
    ids=["frame", "islands", "three in a row", "holes that meet at a corner"],
)
def test_parts_are_traced_with_no_loose_piece_to_give_the_scale(rows):
    scene = half_built(*rows)
    found = extract_pieces(scene.photos[0])
    assert_as_built(found, scene)
    assert not found.pieces


def test_loose_pieces_beside_a_frame_and_inside_it_stay_loose():
    scene = half_built("#####", "#...#", "#...#", "#...#", "#####", photos=1, unevenness=0)
    photo, laid = scene.photos[0].copy(), [each.outline for each in scene.laid.values()]
    shift = (centroid(scene.places[12]) - centroid(laid[0])).round()
    mask = Image.new("L", photo.size)
    ImageDraw.Draw(mask).polygon(laid[0].ravel().tolist(), 255)
    photo.paste(scene.photos[0], shift.astype(int).tolist(), mask)
    found = extract_pieces(photo)
    assert_as_built(found, scene)
    assert len(found.pieces) == 10
    assert (
        min(np.hypot(*(centroid(piece.outline) - centroid(scene.places[12]))) for piece in found.pieces) < 3
    )


def test_a_close_up_of_a_hole_shows_no_loose_piece():
    whole = half_built("#####", "#####", "##.##", "#####", "#####")
    x, y = centroid(whole.places[12]).astype(int).tolist()
    scene = close_up(whole, (x - 100, y - 100, x + 100, y + 100))
    found = extract_pieces(scene.photos[0])
    assert_as_built(found, scene)
    assert not found.pieces


def test_a_hole_may_show_another_backing_than_the_table():
    scene = half_built("#####", "#####", "##.##", "#####")
    photo = scene.photos[0].copy()
    ImageDraw.Draw(photo).polygon((scene.places[12] - 0.5).ravel().tolist(), (30, 170, 70))
    assert_as_built(extract_pieces(photo), scene)


def test_a_part_carries_its_own_picture():
    scene = half_built("###.", "##..", "##..", "....")
    (part,) = extract_pieces(scene.photos[0], 3).built
    x, y = centroid(scene.places[0])
    colour = part.picture.getpixel(tuple((np.subtract((x, y), part.origin) * part.scale).tolist()))
    assert part.photo == 3
    assert colour == pytest.approx(scene.photos[0].getpixel((x, y)), abs=8)


def test_a_box_lid_with_a_piece_against_it_is_not_built():
    piece = pair(SIDE)[0]
    photo = laid_out([np.add(piece, (90 * place, 0)) for place in range(5)], (520, 400))
    photo.paste(picture("citrus").resize((260, 200)), (60, int(piece[:, 1].max()) - 1))
    assert photo.getpixel((510, 390)) == FELT
    assert not extract_pieces(photo).built
