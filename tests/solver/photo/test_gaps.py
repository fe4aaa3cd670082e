"""What fits the gaps of rendered half-built puzzles, given their true borders."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image

from solver.geometry import (
    Pose,
    area,
    as_complex,
    as_points,
    centroid,
    fit_homography,
    project,
    resample,
    smooth,
)
from solver.photo import assemble_pieces
from solver.photo.gaps import fill_gaps
from solver.photo.model import GUESSES, Place
from solver.photo.render import Cut, Scene, grid_cut
from solver.photo.render.half_built import close_up, photograph_half_built
from solver.photo.stitch import placed_outline
from tests.solver.photo.freeform.cutting import cut as free_cut
from tests.solver.photo.lifting import lift
from tests.solver.photo.test_assemble import GALLERY

SIDE = 50
HOLES = """
.#######
##.####.
#####.##
#..#####
#..###.#
####.###
"""
FRAME = """
########
#......#
#......#
#......#
#......#
########
"""
ISLANDS = """
........
.##..##.
.#...##.
.#....#.
........
...###..
"""


@cache
def scene(plan, photos=2, seed=0, slant=0.15):
    built = np.array([list(row) for row in plan.split()]) == "#"
    with Image.open(GALLERY / "citrus.jpg") as image:
        image.draft("RGB", (600, 400))
        settings = Scene(side=SIDE, photos=photos, zoom=0.25, slant=slant)
        return photograph_half_built(image, grid_cut(*built.shape), built.ravel(), settings, seed, askew=180)


def lifted(half, numbers):
    return [
        lift(half.photos, photo, resample(outline, 256)) for photo, outline in map(half.laid.get, numbers)
    ]


def solved(half, numbers=None, built=None):
    """The assembly of some loose pieces, and for each its first place."""
    numbers = list(half.laid) if numbers is None else numbers
    assembly = assemble_pieces(lifted(half, numbers), built or half.built)
    return assembly, {numbers[place.piece]: place for place in reversed(assembly.in_gaps)}


def is_right(half, number, place):
    return np.hypot(*(centroid(half.places[number]) - place.at)) < SIDE / 3


@pytest.mark.parametrize(
    ("plan", "photos"), [(HOLES, 1), (HOLES, 2), (FRAME, 2)], ids=["beside", "holes", "frame"]
)
def test_every_piece_is_sent_to_its_gap(plan, photos):
    half = scene(plan, photos)
    assembly, firsts = solved(half)
    assert len(assembly.built[0].tiles) == plan.count("#")
    assert len(assembly.gaps) == len(firsts) == plan.count(".")
    assert sum(place.certain for place in assembly.in_gaps) == len(firsts)
    assert not any(gap.unfilled for gap in assembly.gaps)
    for (number, place), piece in zip(firsts.items(), lifted(half, firsts), strict=True):
        assert is_right(half, number, place)
        laid, target = as_complex(half.laid[number].outline), as_complex(half.places[number])
        assert np.abs(project(place.transform, laid) - target).max() < SIDE / 8
        assert abs(Pose.fit(laid, target).rotation - np.exp(1j * np.radians(place.turn))) < 0.1
        assert area(placed_outline(piece, place.transform)) > 0
    if plan == FRAME:
        assert sorted(len(gap.sides) for gap in assembly.gaps) == [0] * 8 + [1] * 12 + [2] * 4


def test_tiles_lie_square_at_the_scale_of_the_loose_pieces():
    half = scene(HOLES)
    assembly, _ = solved(half)
    tiles = assembly.built[0].tiles
    outlines = [as_points(project(tile.transform, as_complex(tile.outline))) for tile in tiles]
    width = area(placed_outline(lifted(half, half.laid)[0], assembly.transforms[0])) ** 0.5
    middles = np.array([centroid(outline) for outline in outlines]) / width - 0.5
    assert np.abs(middles - [tile.cell[::-1] for tile in tiles]).max() < 0.45
    part = half.built[0]
    covered = sum(area(tile.outline) for tile in tiles)
    assert covered == pytest.approx(sum(map(area, (part.outline, *part.holes))), rel=0.01)


def test_a_piece_between_islands_is_certain_beside_each():
    half = scene(ISLANDS)
    assembly, firsts = solved(half)
    assert sorted(len(part.tiles) for part in assembly.built) == [3, 4, 5]
    assert all(is_right(half, number, place) and place.certain for number, place in firsts.items())
    certain = {place.gap for place in assembly.in_gaps if place.certain}
    assert certain >= {number for number, gap in enumerate(assembly.gaps) if gap.sides}


def test_holes_without_their_pieces_say_so():
    half = scene(HOLES)
    absent = {10, 21, 44}
    assembly, firsts = solved(half, sorted(half.laid.keys() - absent))
    assert all(is_right(half, number, place) for number, place in firsts.items())
    empty = [gap.corners.mean(axis=0) for gap in assembly.gaps if gap.unfilled]
    assert len(empty) == len(absent)
    assert all(np.hypot(*(empty - centroid(half.places[number])).T).min() < SIDE / 4 for number in absent)
    owners = np.array([(place.piece, place.gap) for place in assembly.in_gaps]).T
    ranks = [[np.sum(own[:row] == own[row]) for row in range(len(own))] for own in owners]
    assert np.min(ranks, axis=0).max() < GUESSES


def test_with_no_loose_piece_there_are_still_tiles_and_gaps():
    assembly, firsts = solved(scene(HOLES), [])
    assert (len(assembly.built[0].tiles), len(assembly.gaps), firsts) == (
        HOLES.count("#"),
        HOLES.count("."),
        {},
    )


def near(half, number):
    x, y = centroid(half.places[number]).astype(int).tolist()
    return close_up(half, (x - 60, y - 60, x + 60, y + 60))


def test_a_close_up_of_one_hole_takes_its_piece_and_no_other():
    half = near(scene(HOLES), 21)
    for number in half.laid:
        _, firsts = solved(half, [number])
        certain = [place for place in firsts.values() if place.certain]
        assert all(is_right(half, number, place) for place in certain)
        assert certain or number != 21


def test_a_part_that_is_photographed_again_when_it_has_grown_counts_once():
    before, after = scene(HOLES), scene(HOLES.replace("##.####.", "#######."), seed=1)
    later = [replace(part, photo=2) for part in after.built]
    assembly, firsts = solved(after, built=before.built + later)
    assert [len(part.tiles) for part in assembly.built] == [0, HOLES.count("#") + 1]
    assert len(assembly.gaps) == len(firsts) == len(after.laid)
    assert all(is_right(after, number, place) and place.certain for number, place in firsts.items())


def test_different_islands_in_two_photos_are_both_kept():
    half = scene(ISLANDS)
    assembly, _ = solved(half, [], [replace(part, photo=number) for number, part in enumerate(half.built)])
    assert sorted(len(part.tiles) for part in assembly.built) == [3, 4, 5]


def test_the_box_places_pieces_that_touch_nothing():
    half, numbers = scene(FRAME), [18, 29]
    pieces, on_box = lifted(half, numbers), Pose(0.3j, 500).matrix()
    places = []
    for piece, number in enumerate(numbers):
        matrix = on_box @ fit_homography(
            as_complex(half.laid[number].outline), as_complex(half.places[number])
        )
        places.append(Place(piece, matrix, (0, 0), 0, 0.99))
    alone = replace(assemble_pieces(pieces), built=half.built)
    assert not any(place.certain for place in fill_gaps(pieces, alone).in_gaps)
    assembly = fill_gaps(pieces, replace(alone, built=[replace(half.built[0], on_box=on_box)], on_box=places))
    assert [
        place.certain and is_right(half, numbers[place.piece], place) for place in assembly.in_gaps[:2]
    ] == [True] * 2
    assert not any(assembly.gaps[place.gap].sides for place in assembly.in_gaps[:2])
    drifted = replace(half.built[0], on_box=on_box @ Pose(1, 0.45 * SIDE).matrix())
    assert not any(
        place.certain for place in fill_gaps(pieces, replace(alone, built=[drifted], on_box=places)).in_gaps
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_the_holes_of_a_cut_with_no_grid_are_matched_whole(seed):
    homes = free_cut(seed, 7, 4, "waves").homes
    loose = [np.argmin([abs(home.mean() - spot) for home in homes]) for spot in (2 + 2j, 5 + 2j)]
    cut, built = Cut([*map(as_points, homes)], None, set()), ~np.isin(range(len(homes)), loose)
    half = photograph_half_built(
        Image.new("RGB", (9, 9), "tan"), cut, built, Scene(side=SIDE, photos=2), seed
    )
    assembly, firsts = solved(half, built=half.built + [replace(part, photo=2) for part in half.built])
    assert [is_right(half, number, firsts[number]) for number in loose] == [True, True]
    assert [assembly.built[gap.part].photo for gap in assembly.gaps] == [2, 2]


@pytest.mark.parametrize("seed", [0, 2])
def test_ragged_blots_give_nothing_certain(seed):
    rng, half = np.random.default_rng(seed), scene(HOLES)
    radii = 100 * np.exp(smooth(rng.normal(0, 0.6, 900), 2 + 2 * seed).clip(-0.5, 0.4))
    blot = resample(as_points(160 + 160j + radii * np.exp(2j * np.pi * np.arange(900) / 900)), 900)
    part = replace(half.built[0], outline=blot, holes=((blot[::-3] - 160) / 3 + 160,))
    _, firsts = solved(half, [10, 21], [part])
    assert not any(place.certain for place in firsts.values())
