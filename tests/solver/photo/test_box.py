"""Places on a rendered box picture, where each piece's true one is known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

from solver.geometry import as_complex, centroid, project, resample, shortest_turn
from solver.photo import assemble_pieces
from solver.photo.box import BoxPicture, using_box
from solver.photo.render import Scene, cut_polygons, grid_cut, photograph
from solver.photo.render.camera import print_cut
from solver.photo.render.half_built import photograph_half_built
from solver.photo.render.lid import Lid, photograph_lid
from solver.work import finish
from tests.solver.photo.lifting import lift
from tests.solver.photo.test_assemble import GALLERY

SIDE, ROWS, COLUMNS = 44, 4, 6
CUT = grid_cut(ROWS, COLUMNS)
SKY = 8  # the piece that is painted plain


@cache
def artwork(name="elephants.jpg"):
    with Image.open(GALLERY / name) as image:
        image.draft("RGB", (400, 300))
        return print_cut(image, CUT, SIDE)[0]


def lifted(photos, laid):
    return [lift(photos, photo, resample(outline, 256)) for photo, outline in laid]


def pieces_of(picture, cut=CUT, **scene):
    return lifted(*photograph(picture, cut, Scene(side=SIDE, **scene)))


@cache
def loose():
    return pieces_of(artwork(), photos=3, zoom=0.3)


def flat(picture):
    return Lid(picture, np.eye(3))


def judged(places, pieces, numbers, lid, cut=CUT):
    """The pieces whose likeliest place is right, and those that are certain. No wrong one may be."""
    shapes, right, certain = print_cut(artwork(), cut, SIDE)[1], set(), set()
    for place in {place.piece: place for place in places[::-1]}.values():
        landed = project(place.transform, complex(*centroid(pieces[place.piece].outline)))
        shape = project(lid.view, shapes[numbers[place.piece]])
        if abs(landed - complex(*centroid(np.column_stack([shape.real, shape.imag])))) < SIDE / 4:
            right.add(numbers[place.piece])
        if place.certain:
            certain.add(numbers[place.piece])
    assert certain <= right
    return right, certain


@pytest.mark.parametrize("turn", [None, 200])
def test_scattered_pieces_are_placed_on_artwork_and_on_a_slanted_shiny_lid(turn):
    lid = flat(artwork()) if turn is None else photograph_lid(artwork(), turn, turn)
    numbers = [number for number in range(ROWS * COLUMNS) if sum(divmod(number, COLUMNS)) % 2]
    pieces = [loose()[number] for number in numbers]
    right, certain = judged(BoxPicture(lid.photo).place(pieces), pieces, numbers, lid)
    assert right == {*numbers}
    assert len(certain) >= len(numbers) - 2


def test_one_piece_gets_its_centre_and_turn_and_the_next_takes_less_work():
    box, shapes = BoxPicture(artwork()), print_cut(artwork(), CUT, SIDE)[1]
    pauses = [len(list(box.placing([loose()[number]]))) for number in (9, 14)]
    assert pauses[1] < pauses[0] / 2
    best, *others = box.place([loose()[9]])
    assert best.certain is True
    assert not any(other.certain for other in others)
    assert best.at == pytest.approx((3.5 * SIDE, 1.5 * SIDE), abs=SIDE / 6)
    lying, home = as_complex(loose()[9].outline), shapes[9]
    turn = np.angle((home[0] - home.mean()) / (lying[0] - lying.mean()), deg=True)
    assert abs(shortest_turn(best.turn - turn)) < 10


def test_free_form_pieces_are_placed():
    triangles = [[(x, y), (x + 2, y), (x + 2 * way, y + 2)] for x in (0, 2, 4) for y, way in ((0, 0), (2, 1))]
    rest = [
        [(x + 2 - 2 * way, y), (x + 2, y + 2), (x, y + 2)] for x in (0, 2, 4) for y, way in ((0, 0), (2, 1))
    ]
    cut = cut_polygons([np.array(each, float) for each in triangles + rest])
    picture = print_cut(artwork(), cut, SIDE)[0]
    pieces, lid = pieces_of(picture, cut)[:6], photograph_lid(picture, turn=30)
    right, certain = judged(BoxPicture(lid.photo).place(pieces), pieces, range(6), lid, cut)
    assert len(right) == 6
    assert len(certain) >= 4


@pytest.mark.parametrize("picture", [Image.new("RGB", (1, 1)), Image.new("RGB", (300, 2), "red"), None])
def test_the_wrong_box_gives_no_certain_place_and_spoils_nothing(picture):
    pieces, box = loose()[:2], BoxPicture(picture or artwork("two-dogs.jpg"))
    assembly = assemble_pieces(pieces, box=box)
    assert not any(place.certain for place in assembly.on_box)
    assert assembly.groups.tolist() == assemble_pieces(pieces).groups.tolist()


def test_blank_backs_have_no_certain_place():
    assembly = assemble_pieces(
        pieces_of(artwork(), grid_cut(2, 2), face_down=1), box=BoxPicture(artwork().reduce(3))
    )
    assert assembly.complete
    assert not any(place.certain for place in assembly.on_box)


@pytest.mark.parametrize("quarters", [1, 2])
def test_the_box_says_which_way_is_up(quarters):
    assembly = assemble_pieces(loose(), box=BoxPicture(artwork().rotate(90 * quarters, expand=True)))
    grid = np.rot90(np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS), quarters)
    assert grid[tuple(assembly.cells.T)].tolist() == list(range(ROWS * COLUMNS))


def test_a_plain_piece_goes_with_its_neighbours():
    picture = artwork().copy()
    ImageDraw.Draw(picture).rectangle([SIDE * share for share in (1.6, 0.6, 3.5, 2.5)], "skyblue")
    pieces, box = pieces_of(picture), BoxPicture(picture)
    numbers = range(len(pieces))
    assert SKY not in judged(box.place(pieces), pieces, numbers, flat(picture))[1]
    assert SKY in judged(assemble_pieces(pieces, box=box).on_box, pieces, numbers, flat(picture))[1]


def test_the_box_joins_what_the_shapes_only_guess():
    numbers = [8, 9, 17]
    pieces = [loose()[number] for number in numbers]
    assert not assemble_pieces(pieces).seams
    assembly = assemble_pieces(pieces, box=BoxPicture(artwork()))
    assert [{seam.piece, seam.mate} for seam in assembly.seams] == [{0, 1}]
    assert assembly.cells[:2].tolist() == [[0, 0], [0, 1]]


@pytest.mark.parametrize("photos", [1, 2])
def test_a_frame_is_found_on_the_lid(photos):
    border = np.array([row in (0, ROWS - 1) or column in (0, COLUMNS - 1) for row, column in CUT.cells])
    scene = photograph_half_built(artwork(), CUT, border, Scene(side=SIDE, photos=photos), askew=40)
    lid, pieces = photograph_lid(artwork()), lifted(scene.photos, scene.laid.values())
    unboxed = replace(assemble_pieces(pieces), built=scene.built)
    assembly = finish(using_box(pieces, unboxed, BoxPicture(lid.photo)))
    shapes = np.concatenate(print_cut(artwork(), CUT, SIDE)[1])
    landed = project(assembly.built[0].on_box, as_complex(np.vstack(scene.places)))
    assert np.abs(landed - project(lid.view, shapes)).max() < SIDE / 5
    assert judged(assembly.on_box, pieces, [*scene.laid], lid)[0] == {*scene.laid}
