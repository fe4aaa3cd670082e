"""Photos as people take them: cluttered, shaded, with joined pieces, or too poor to do."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from solver.geometry import area, centroid
from solver.photo import scan_photos
from solver.photo.model import Fault
from solver.photo.render import grid_cut
from solver.photo.segment import extract_pieces, split_piece
from solver.photo.segment.background import Backgrounds
from solver.photo.trace import trace
from solver.work import InputError, finish
from tests.solver.photo.test_segment import assert_all_found, errors, picture, rendered

FELT = (38, 74, 112)


def dozen(**scene):
    return rendered(grid=(3, 4), **scene)


def with_glare(photo, strength):
    y, x = np.indices(photo.size[::-1]) / photo.width
    glow = 255 * strength * np.exp(-((x - 0.4) ** 2 + (y - 0.37) ** 2) / 0.03)
    return Image.composite(Image.new("RGB", photo.size, "white"), photo, Image.fromarray(np.uint8(glow)))


def laid_out(outlines, size, table=FELT, face=(215, 200, 170), blur=0.7):
    """Blank pieces, each with the dark line that a die leaves."""
    photo = Image.new("RGB", size, table)
    for outline in outlines:
        ImageDraw.Draw(photo).polygon(outline.ravel().tolist(), face)
    for outline in outlines:
        ImageDraw.Draw(photo).line(outline.ravel().tolist(), (70, 60, 50), 2)
    return photo.filter(ImageFilter.GaussianBlur(blur))


def pair(side):
    """Two neighbours from the middle of a cut, as they lie joined."""
    outlines = grid_cut(3, 4).outlines[5:7]
    scale, low = side / area(outlines[0]) ** 0.5, np.vstack(outlines).min(axis=0)
    return [(outline - low) * scale + side / 2 for outline in outlines]


def heap():
    """Rows of pieces, each with its knob against the next."""
    outline = pair(64)[0]
    width, height = np.ptp(outline, axis=0)
    places = [(column * (width - 5), row * (height - 5)) for row in range(3) for column in range(5)]
    return laid_out([outline + place for place in places], (560, 400))


def assert_traced(pieces, outlines, within):
    assert len(pieces) == len(outlines)
    for outline in outlines:
        assert min(errors(piece.outline, outline).mean() for piece in pieces) < within


def test_pieces_in_a_glare_are_found():
    pieces = extract_pieces(with_glare(dozen().photos[0], 0.7)).pieces
    assert sorted(dozen().identify(0, piece.outline) for piece in pieces) == list(range(12))


def test_the_background_runs_on_into_a_shadow():
    shade = Image.new("L", (400, 400))
    ImageDraw.Draw(shade).rounded_rectangle((220, 150, 360, 450), 20, 130)
    photo = Image.new("RGB", shade.size, "silver")
    photo.paste("black", mask=shade.filter(ImageFilter.GaussianBlur(6)))
    photo.paste("gray", (30, 30, 130, 130))
    backgrounds = Backgrounds(photo)
    colour = backgrounds.relit(finish(backgrounds.next())).colour[0]
    assert colour[150, 145] == pytest.approx(photo.getpixel((290, 300))[0], abs=3)
    assert colour[40, 40] == pytest.approx(192, abs=5)  # grey with a sharp edge is print


def test_pieces_are_found_beside_a_built_puzzle_that_dwarfs_them():
    photo = Image.new("RGB", (1100, 700), FELT)
    photo.paste((rendering := dozen(noise=0, unevenness=0)).photos[0])
    island = Image.new("L", photo.size)
    for outline in pair(230):
        ImageDraw.Draw(island).polygon((outline[:, ::-1] + (560, -60)).ravel().tolist(), 255, 255, 2)
    photo.paste(picture("fig").resize(photo.size), mask=island)
    assert_all_found(rendering, extract_pieces(photo).pieces, within=1)


def test_a_grey_piece_that_fills_its_photo_is_no_shadow():
    outline = pair(260)[0]
    photo = Image.new("RGB", (640, 640), (190, 190, 190))
    ImageDraw.Draw(photo).polygon(outline.ravel().tolist(), (120, 120, 120))
    assert_traced(extract_pieces(photo.filter(ImageFilter.GaussianBlur(1))).pieces, [outline], within=1.5)


@pytest.mark.parametrize("company", [0, 4])
def test_a_joined_pair_is_parted_along_its_seam(company):
    outlines = pair(100)
    outlines += [outlines[0] + (170 * place, 220) for place in range(company)]
    assert_traced(extract_pieces(laid_out(outlines, (780, 460))).pieces, outlines, within=2)


def test_a_rough_stroke_splits_a_piece_along_its_seam():
    outlines = pair(100)
    photo = laid_out(outlines, (400, 260))
    (piece, _) = extract_pieces(photo).pieces
    whole = Image.new("L", photo.size)
    for outline in outlines:
        ImageDraw.Draw(whole).polygon(outline.ravel().tolist(), 255, 255, 2)
    both = replace(piece, outline=max(trace(np.asarray(whole) > 0), key=area), crop=photo, origin=(0, 0))
    x = np.mean([centroid(outline)[0] for outline in outlines])
    assert_traced(split_piece(both, np.array([(x - 9, 20), (x + 9, 240)])), outlines, within=2)
    assert split_piece(both, np.array([(5.0, 0), (5, 240)])) == []


def test_only_the_place_that_is_drawn_round_is_searched():
    photo = dozen().photos[0]
    place = np.array([(0.5, 0.33), (1.2, 0.33), (1.2, 1), (0.5, 1)]) * photo.size
    inside = [laid.outline for laid in dozen().laid if (centroid(laid.outline) > place[0]).all()]
    found = extract_pieces(photo, 0, place)
    assert_traced(found.pieces, inside, within=1)
    assert not found.cut_off
    assert not extract_pieces(photo, 0, place + 5000).pieces


@pytest.mark.parametrize(
    ("fault", "make"),
    [
        (Fault.DARK, lambda: dozen().photos[0].point(lambda level: level // 6)),
        (Fault.SMALL, lambda: dozen().photos[0].reduce(2)),
        (Fault.BLURRED, lambda: dozen().photos[0].filter(ImageFilter.GaussianBlur(2))),
        (Fault.BLURRED, lambda: dozen().photos[0].filter(ImageFilter.GaussianBlur(12))),
        (Fault.GLARE, lambda: with_glare(dozen().photos[0], 0.85)),
        (Fault.CAMOUFLAGE, lambda: Image.new("RGB", (300, 200), "silver")),
        (Fault.TOUCHING, heap),
        (Fault.SLANT, lambda: dozen(slant=0.6).photos[0]),
        (
            Fault.NO_TABLE,
            lambda: Image.merge("RGB", [Image.effect_noise((30, 20), 90) for _ in "RGB"]).resize(
                (300, 200), 0
            ),
        ),
    ],
)
def test_each_fault_is_named(fault, make):
    assert extract_pieces(make()).faults == [fault]


@pytest.mark.parametrize("scene", [{}, {"table": "paper"}, {"face_down": 1}], ids=str)
def test_a_good_photo_has_no_fault(scene):
    assert extract_pieces(dozen(**scene).photos[0]).faults == []


def test_a_refusal_gives_the_reason():
    with pytest.raises(InputError, match=r"No pieces found in this photo\. It is too dark"):
        scan_photos([Image.new("RGB", (200, 100))])
