"""Finding pieces in rendered photos, whose true outlines are known."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy.spatial import KDTree

from solver.geometry import area, centroid, resample
from solver.photo.render import TABLES, Scene, cut_polygons, grid_cut, photograph
from solver.photo.segment import (
    detect_pieces,
    extract_piece_at,
    extract_pieces,
    find_pieces,
    looks_like_pieces,
    piece_at,
)
from solver.photo.segment.search import search
from solver.work import finish

ASSETS = Path(__file__).parents[3] / "assets"
SIDE = 64


@cache
def picture(name="honey-bee"):
    return Image.open(ASSETS / "gallery" / f"{name}.jpg").reduce(4)


@cache
def rendered(side=SIDE, name="honey-bee", grid=(2, 3), seed=1, **scene):
    return photograph(picture(name), grid_cut(*grid), Scene(side=side, **scene), seed)


def on_painted_table(rendering, paint):
    """The same pieces on felt-blue, over which `paint(pen, width, height)` has drawn."""
    photo = rendering.photos[0]
    table, mask = Image.new("RGB", photo.size, (38, 74, 112)), Image.new("L", photo.size)
    paint(ImageDraw.Draw(table), *photo.size)
    for laid in rendering.laid:
        ImageDraw.Draw(mask).polygon(laid.outline.ravel().tolist(), fill=255)
    return Image.composite(photo, table, mask).filter(ImageFilter.GaussianBlur(0.6))


def errors(outline, truth):
    """The distance of each point from the true outline, in pixels."""
    return KDTree(resample(truth, 2000)).query(outline)[0]


def assert_all_found(rendering, pieces, within):
    numbers = [rendering.identify(0, piece.outline) for piece in pieces]
    assert sorted(numbers) == list(range(len(rendering.laid)))
    for piece, number in zip(pieces, numbers, strict=True):
        truth = rendering.laid[number].outline
        assert errors(piece.outline, truth).mean() < within
        assert area(piece.outline) == pytest.approx(area(truth), rel=0.1)


@pytest.mark.parametrize("table", TABLES)
def test_outlines_are_true_on_every_table(table):
    # The bee's browns and greys blend into these two, and telling them by grain takes more pixels.
    side, within = (120, 3) if table in ("wood", "carpet") else (SIDE, 1)
    rendering = rendered(side, table=table)
    found = extract_pieces(rendering.photos[0])
    assert_all_found(rendering, found.pieces, within)
    assert not found.cut_off


@pytest.mark.parametrize(
    "scene",
    [
        {"table": "paper", "shadow": 0.1},
        {"table": "paper", "shadow": 0.1, "name": "aitzgorri"},
        {"face_down": 1},
        {"slant": 0.25, "unevenness": 0.7},
        {"noise": 6, "quality": 60},
    ],
    ids=str,
)
def test_poor_photos(scene):
    rendering = rendered(**scene)
    within = 2 if "name" in scene else 1.2  # its white clouds on paper leave part of one edge a guess
    assert_all_found(rendering, extract_pieces(rendering.photos[0]).pieces, within)


def checks(size, colour):
    def paint(pen, width, height):
        for x in range(0, width, size):
            for y in range(x // size % 2 * size, height, 2 * size):
                pen.rectangle((x, y, x + size - 1, y + size - 1), colour)

    return paint


def test_a_small_mat_is_searched_after_the_table_round_it():
    rendering = rendered(margin=2)
    photo = on_painted_table(rendering, lambda pen, *size: pen.rectangle((0, 0, *size), None, "white", 100))
    assert_all_found(rendering, extract_pieces(photo).pieces, within=1)


def test_a_boldly_checked_cloth_is_one_background():
    rendering = rendered(80, grid=(3, 4), margin=0.6, gap=0.3)
    assert len(extract_pieces(on_painted_table(rendering, checks(24, "white"))).pieces) >= 11


def test_faint_checks_do_not_fence_the_pieces_together():
    rendering = rendered(80, grid=(3, 4), margin=0.6, gap=0.3)
    photo = on_painted_table(rendering, checks(48, (60, 100, 150)))
    assert_all_found(rendering, extract_pieces(photo).pieces, within=1.2)


@pytest.mark.parametrize("gap", [0.12, 0])
def test_pieces_beside_the_mat_are_found_too(gap):
    rendering = rendered(grid=(3, 4), gap=gap, margin=0.6)
    photo = on_painted_table(rendering, lambda pen, x, y: pen.rectangle((0.78 * x, 0, x, y), (200, 40, 160)))
    numbers = [rendering.identify(0, piece.outline) for piece in extract_pieces(photo).pieces]
    assert sorted(numbers) == list(range(12))


def lost_on_a_large_table(side):
    rendering = rendered(side, "fig", (4, 4), face_down=1, noise=0, unevenness=0)
    photo = Image.new("RGB", (2800, 2000), (38, 74, 112))
    photo.paste(rendering.photos[0])
    return rendering._replace(photos=[photo])


def test_small_pieces_in_a_large_photo_get_a_closer_look():
    assert detect_pieces(lost_on_a_large_table(64).photos[0])
    rendering = lost_on_a_large_table(50)
    assert_all_found(rendering, extract_pieces(rendering.photos[0]).pieces, within=1)


def test_pale_print_is_not_left_to_tint_the_background():
    rendering = rendered(table="paper", face_down=1, unevenness=0)
    photo = rendering.photos[0].copy()
    centre = centroid(rendering.laid[0].outline)
    ImageDraw.Draw(photo).circle(centre.tolist(), 14, photo.getpixel((3, 3)))
    bare = finish(search(photo))[0].background.bare
    column, row = (centre * bare.shape[1] / photo.width).astype(int)
    assert bare.mean() > 0.3
    assert not bare[row, column]


def test_a_piece_of_which_only_scraps_show_is_gathered():
    rendering = rendered(name="fig", table="paper", shadow=0.001, thickness=0, unevenness=0, noise=0)
    photo = rendering.photos[0].copy()
    pen, paper = ImageDraw.Draw(photo), photo.getpixel((3, 3))
    x, y = centroid(rendering.laid[0].outline)
    pen.line((x - 45, y, x + 45, y), paper, 20)
    pen.line((x, y - 45, x, y + 45), paper, 20)
    pen.circle(centroid(rendering.laid[1].outline).tolist(), 8, paper)
    pieces = extract_pieces(photo).pieces
    assert sorted(rendering.identify(0, piece.outline) for piece in pieces) == list(range(6))
    assert min(area(piece.outline) for piece in pieces) > 0.7 * SIDE**2


@pytest.mark.parametrize(
    "scene",
    [
        {},
        {"name": "two-dogs", "grid": (2, 4), "seed": 2},
        {"name": "fig", "grid": (2, 4), "face_down": 1},
    ],
    ids=["some", "all", "blank"],
)
def test_touching_pieces_are_parted(scene):
    rendering = rendered(gap=0, **scene)
    assert_all_found(rendering, extract_pieces(rendering.photos[0]).pieces, within=1.5)


def test_a_piece_is_coloured_by_its_own_picture_even_when_huge():
    photo = rendered().photos[0]
    photo = photo.resize((photo.width * 5, photo.height * 5))
    pieces = extract_pieces(photo, 7).pieces
    assert len(pieces) == 6
    for piece in pieces:
        assert (piece.photo, piece.scale) == (7, 0.5)
        inside = (piece.outline - piece.origin) * piece.scale
        assert (inside > 0).all()
        assert (inside < piece.picture.size).all()
        there = piece.picture.getpixel(tuple(centroid(inside)))
        assert there == pytest.approx(photo.getpixel(tuple(centroid(piece.outline))), abs=10)


def test_pieces_come_in_reading_order_and_progress_never_steps_back():
    work = find_pieces(rendered().photos[0])

    def watched():
        found = yield from work
        x, y = np.array([centroid(piece.outline) for piece in found.pieces]).reshape(2, 3, 2).T
        assert (np.diff(x, axis=0) > 0).all()
        assert y[:, 0].max() < y[:, 1].min()

    fractions = [progress.fraction for progress in watched()]
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < 0.2 < 0.9 < fractions[-1] <= 1


@pytest.mark.parametrize(("lost", "cut"), [(0.01, 0), (0.5, 1)])
def test_the_frame_may_graze_a_piece_but_not_cut_it(lost, cut):
    rendering = photograph(picture(), grid_cut(1, 5), Scene(side=SIDE), seed=1)
    photo = rendering.photos[0]
    right = max(piece.outline[:, 0].max() for piece in rendering.laid)
    found = extract_pieces(photo.crop((0, 0, round(right - lost * SIDE), photo.height)))
    assert (len(found.pieces), len(found.cut_off)) == (5 - cut, cut)


def test_clutter_is_neither_a_piece_nor_a_cut_one():
    rendering = rendered(margin=1.8)
    photo = rendering.photos[0].copy()
    pen = ImageDraw.Draw(photo)
    pen.ellipse((10, 10, 80, 80), "gold")  # a coin
    pen.line((190, 25, 400, 35), "red", 8)  # a pencil
    pen.text((100, 0), "E", "white", ImageFont.truetype(ASSETS / "fonts" / "Inter-SemiBold.otf", 90))
    pen.rectangle((photo.width - 170, 60, photo.width, 78), "yellow")  # a ruler's end
    stain = Image.new("L", (110, 110))
    ImageDraw.Draw(stain).line([(25, 25), (85, 25), (25, 55), (85, 85), (25, 85)], 255, 18)
    photo.paste((200, 180, 90), (5, 300), stain.filter(ImageFilter.GaussianBlur(5)))
    for x in range(30, photo.width, 50):
        pen.ellipse((x, photo.height - 30, x + 6, photo.height - 25), "white")
    found = extract_pieces(photo)
    assert_all_found(rendering, found.pieces, within=1)
    assert not found.cut_off


def test_pointing_gives_the_piece_there_and_nothing_on_the_table():
    rendering = rendered()
    truth = rendering.laid[2].outline
    piece = extract_piece_at(rendering.photos[0], 3, tuple(centroid(truth)))
    assert piece.photo == 3
    assert errors(piece.outline, truth).mean() < 1
    assert extract_piece_at(rendering.photos[0], 3, (4, 4)) is None
    assert extract_piece_at(rendering.photos[0], 3, (-50, 4)) is None


def lettering():
    image = Image.new("RGB", (500, 200), "white")
    font = ImageFont.truetype(ASSETS / "fonts" / "Inter-SemiBold.otf", 100)
    ImageDraw.Draw(image).text((20, 40), "JIGSAWS", "navy", font)
    return image


@pytest.mark.parametrize(
    "make",
    [
        picture,
        lambda: picture("dandelions"),
        lettering,
        lambda: Image.new("RGB", (200, 100)),
        lambda: Image.new("RGB", (1, 1)),
    ],
    ids=["bee", "dandelions", "lettering", "blank", "one pixel"],
)
def test_other_pictures_hold_no_pieces(make):
    assert not detect_pieces(make())
    assert not extract_pieces(make()).pieces


def test_the_sample_has_its_pieces_despite_its_caption():
    sample = Image.open(ASSETS / "samples" / "loose-pieces.jpg")
    assert detect_pieces(sample)
    found = extract_pieces(sample)
    assert (len(found.pieces), len(found.cut_off)) == (24, 0)


def test_the_first_names_are_still_generators():
    photo = rendered().photos[0]
    assert finish(looks_like_pieces(photo))
    assert finish(piece_at(photo, 0, (-1, -1))) is None


def test_a_cut_knows_its_neighbours_with_or_without_its_grid():
    cut = grid_cut(2, 3)
    assert cut.neighbours == {(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)}
    assert cut_polygons([outline[::-1] for outline in cut.outlines]).neighbours == cut.neighbours


def test_several_photos_share_out_the_pieces():
    rendering = rendered(photos=2)
    assert len(rendering.photos) == 2
    assert sorted(piece.photo for piece in rendering.laid) == [0, 0, 0, 1, 1, 1]


def test_a_ruler_does_not_set_the_size_of_a_piece():
    rendering = rendered(margin=1.6)
    photo = rendering.photos[0].copy()
    ImageDraw.Draw(photo).rectangle((20, 12, photo.width - 20, 75), "yellow")
    assert_all_found(rendering, extract_pieces(photo).pieces, within=1)


def test_a_lone_piece_is_found_beside_the_edge_of_the_table():
    rendering = photograph(picture(), grid_cut(3, 3), Scene(side=SIDE, gap=1.5, margin=1.5), seed=1)
    x, y = centroid(rendering.laid[4].outline)
    photo = rendering.photos[0].crop((x - 90, y - 90, x + 90, y + 90))
    ImageDraw.Draw(photo).line([(0, 8), (180, 8)], "white", 18)
    ImageDraw.Draw(photo).line([(0, 171), (180, 171)], "white", 18)
    (piece,) = extract_pieces(photo).pieces
    assert area(piece.outline) == pytest.approx(area(rendering.laid[4].outline), rel=0.1)
