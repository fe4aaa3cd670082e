import numpy as np
from PIL import Image

from solver.geometry import resample
from solver.numerals import badge
from solver.photo import Assembly, Piece
from solver.photo.guide import Entry, draw_guide, guide
from solver.photo.stitch import cut_out, draw_assembly, placed_outline, stitch
from solver.work import finish

RED, BLUE = (220, 0, 0), (0, 0, 220)
# A quarter turn clockwise, with some perspective.
TURN = np.array([[0, -1, 300], [1, 0, -50], [2e-4, 0, 1]])


def half_red_piece():
    """A square at (100, 200) in its photo, red left and blue right, pictured at twice the size."""
    picture = Image.new("RGB", (200, 200), BLUE)
    picture.paste(RED, (0, 0, 100, 200))
    outline = resample(np.array([[110.0, 210], [190, 210], [190, 290], [110, 290]]), 64)
    return Piece(0, outline, picture, (100, 200), 2)


def share(image, colour):
    return (np.abs(np.asarray(image, int) - colour).max(axis=2) < 20).mean()


def test_cut_out_puts_the_print_where_the_outline_goes():
    piece = half_red_piece()
    picture, origin = cut_out(piece, TURN, 0.5)
    for point, colour in (((146, 220), RED), ((154, 280), BLUE)):
        x, y, w = TURN @ (*point, 1)
        assert picture.getpixel((int((x / w - origin[0]) * 0.5), int((y / w - origin[1]) * 0.5))) == colour
    pixels = (placed_outline(piece, TURN) - origin) * 0.5
    assert (pixels > 0).all()
    assert (pixels < picture.size).all()


def test_stitch_sets_groups_apart_though_their_frames_coincide():
    assembly = Assembly(np.arange(3), np.array([np.eye(3)] * 3), None, [], [], False)
    sheet = draw_assembly([half_red_piece()] * 3, assembly)
    assert sheet == finish(stitch([half_red_piece()] * 3, assembly))
    assert abs((np.asarray(sheet)[..., 0] > RED[0] / 2).sum() / (3 * 40 * 80) - 1) < 0.05


def test_the_guide_is_the_same_from_a_reduced_photo_and_skips_an_empty_one():
    piece = half_red_piece()
    photo = Image.new("RGB", (400, 400), "white")
    photo.paste(piece.picture.reduce(2), (100, 200))
    entries, sizes = [Entry(0, piece.outline, placed_outline(piece, TURN), 0)], [photo.size] * 2
    full = draw_guide([photo, photo], sizes, entries)
    reduced = finish(guide([photo.reduce(2), photo], sizes, entries))
    assert np.abs(np.asarray(full, int) - np.asarray(reduced)).mean() < 3
    solution = full.crop((full.width * 2 // 3, 0, full.width, full.height // 3))
    assert share(solution, RED) > 0.3
    assert share(solution, BLUE) == 0


def test_every_number_looks_different():
    assert len({badge(number, 16).tobytes() for number in range(1, 30)}) == 29
