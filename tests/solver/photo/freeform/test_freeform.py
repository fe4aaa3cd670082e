from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from solver.geometry import as_complex, as_points, perimeter, project, resample
from solver.photo import scan_photos
from solver.photo.freeform import assemble_freeform, solve_freeform
from solver.photo.model import Piece
from solver.photo.render import Scene, cut_polygons, photograph
from tests.solver.photo.freeform.cutting import PIXELS, Puzzle, cut


def placed(puzzle, assembly):
    pairs = zip(assembly.transforms, puzzle.pieces, strict=True)
    return [project(transform, as_complex(piece.outline)) for transform, piece in pairs]


def assert_only_true_joins(puzzle, assembly):
    for first, second in zip(*np.triu_indices(len(puzzle.pieces), 1), strict=True):
        if assembly.groups[first] == assembly.groups[second]:
            assert puzzle.misplacement(assembly, first, second) < 0.1


def assert_solved(puzzle, assembly):
    assert assembly.complete
    assert not assembly.groups.any()
    assert_only_true_joins(puzzle, assembly)
    seams = {frozenset((seam.piece, seam.mate)) for seam in assembly.seams}
    assert len(seams) == len(assembly.seams)
    assert seams >= {frozenset(pair) for pair, length in puzzle.shared.items() if length > 0.3}


@pytest.fixture(scope="module")
def solved():
    puzzle = cut(1, 4, 3)
    return puzzle, solve_freeform(puzzle.pieces)


@pytest.mark.parametrize(
    "style",
    [
        {"border": "lobed", "swelling": 0.012},
        {"edge": "waves", "border": "round", "swelling": -0.01},
        {"cells": "squares", "border": "round", "noise": 0.008, "printed": True},
    ],
    ids=["fat knobs", "thin waves", "rough print"],
)
def test_every_neighbour_is_found(style):
    puzzle = cut(2, 4, 3, **style)
    assembly = solve_freeform(puzzle.pieces)
    assert_solved(puzzle, assembly)
    assert all(
        {(seam.piece, seam.mate), (seam.mate, seam.piece)} & set(puzzle.shared) for seam in assembly.seams
    )


@pytest.mark.parametrize("scales", [(1, 1.15), (1, 2.1, 0.93)])
def test_photos_may_differ_in_scale(scales):
    puzzle = cut(3, 4, 4, "waves", scales=scales)
    assert_solved(puzzle, solve_freeform(puzzle.pieces))


def test_a_slanted_photo_is_levelled():
    puzzle = cut(4, 4, 4, "waves")
    slant = np.array([[1, 0, 0], [0, 0.98, 0], [0, 4e-5, 1]])
    puzzle.pieces = [
        replace(piece, outline=as_points(project(slant, as_complex(piece.outline))))
        for piece in puzzle.pieces
    ]
    assert_solved(puzzle, solve_freeform(puzzle.pieces))


def test_a_photo_of_a_free_form_puzzle_takes_this_path():
    division = cut_polygons([as_points(home) for home in cut(12, 3, 3, "waves", border="round").homes])
    picture = Image.linear_gradient("L").point(lambda level: 150 + level // 3).convert("RGB")
    rendering = photograph(picture, division, Scene())
    pieces, assembly, _ = scan_photos(rendering.photos)
    assert assembly.complete
    assert assembly.cells is None
    names = [rendering.identify(piece.photo, piece.outline) for piece in pieces]
    seams = {tuple(sorted((names[seam.piece], names[seam.mate]))) for seam in assembly.seams}
    assert seams == division.neighbours


def test_print_tells_equal_cuts_apart():
    puzzle = cut(5, 3, 2, "waves", printed=True)
    twin = replace(puzzle.pieces[0], crop=Image.new("RGB", (80, 80), "red"))
    assembly = solve_freeform([twin, *puzzle.pieces])
    assert assembly.groups.tolist() == [1] + [0] * 6


def test_a_group_sits_squarely_at_the_origin(solved):
    points = np.concatenate(placed(*solved))
    assert as_points(points).min(axis=0) == pytest.approx([0, 0], abs=3)
    assert as_points(points).max(axis=0) == pytest.approx([4 * PIXELS, 3 * PIXELS], rel=0.02)
    assert solved[1].cells is None
    assert (np.linalg.det(solved[1].transforms) > 0).all()


def test_a_seams_spans_run_along_each_other(solved):
    outlines = placed(*solved)
    for seam in solved[1].seams:
        (first, last), (mate_first, mate_last) = seam.span, seam.mate_span
        ours, theirs = outlines[seam.piece], outlines[seam.mate]
        assert abs(ours[first] - theirs[mate_last]) < 0.05 * PIXELS
        assert abs(ours[last] - theirs[mate_first]) < 0.05 * PIXELS
        stretch = np.roll(ours, -first)[: (last - first) % len(ours)]
        assert np.abs(stretch[:, None] - theirs).min(axis=1).max() < 0.05 * PIXELS
        assert seam.mate in seam.candidates
        assert 0 < seam.compared < seam.possible * 3 / 4  # the edge index spares the rest


def test_strays_stay_loose():
    puzzle, other = cut(6, 3, 3), cut(7, 3, 3)
    assembly = solve_freeform(puzzle.pieces + other.pieces[:2])
    assert np.bincount(assembly.groups).tolist() == [9, 1, 1]
    assert not assembly.groups[:9].any()
    assert not assembly.complete


@pytest.mark.parametrize("place", [0, 2, 2 + 1.5j], ids=["corner", "border", "middle"])
def test_a_missing_piece_is_noticed(place):
    whole = cut(8, 4, 3, "waves")
    puzzle = whole.without(np.argmin([abs(home.mean() - place) for home in whole.homes]))
    assembly = solve_freeform(puzzle.pieces)
    assert not assembly.complete
    assert np.count_nonzero(assembly.groups == 0) >= 9
    assert_only_true_joins(puzzle, assembly)


def test_a_small_piece_with_gentle_seams_is_placed_and_missed():
    puzzle = cut(601, 6, 4, "waves", border="round", noise=0.005, swelling=-0.01)
    assert_solved(puzzle, solve_freeform(puzzle.pieces))
    gentle = np.argmin([abs(perimeter(as_points(home)) - 2.7) for home in puzzle.homes])
    assert not solve_freeform(puzzle.without(gentle).pieces).complete


def test_growth_starts_again_after_false_joins_are_taken_back():
    assert not solve_freeform(cut(4, 4, 4, "waves", noise=0.012, swelling=0.015).pieces).groups.any()


def test_later_rounds_and_fresh_searches_finish_a_roughly_traced_puzzle():
    assert not solve_freeform(cut(4, 8, 6, "waves", noise=0.009).pieces).groups.any()


def test_loops_join_pieces_whose_seams_would_not_do_alone():
    puzzle = cut(3, 4, 4, cells="squares", noise=0.004).without(0, 1, 2)
    assembly = solve_freeform(puzzle.pieces)
    assert len(assembly.seams) >= 4
    assert_only_true_joins(puzzle, assembly)


def test_unrelated_pieces_are_only_guessed_at():
    pieces = [cut(seed, 2, 2, cells="squares").pieces[0] for seed in range(6)]
    assembly = solve_freeform(pieces)
    assert sorted(assembly.groups) == list(range(6))
    assert not assembly.seams
    certainties = [guess.certainty for guess in assembly.guesses]
    assert certainties
    assert certainties == sorted(certainties, reverse=True)


@pytest.mark.parametrize("seed", [5, 6])
def test_four_corners_that_nearly_fit_are_no_puzzle(seed):
    whole = cut(seed, 4, 4, cells="squares", printed=seed % 2)
    inner = np.argsort([abs(home.mean() - 2 - 2j) for home in whole.homes])[:-4]
    assembly = solve_freeform(whole.without(*inner).pieces)
    assert not assembly.seams
    assert not assembly.complete


def test_two_halves_are_not_joined_by_their_borders():
    first, second = cut(9, 3, 2, "waves"), cut(10, 3, 2, "waves")
    puzzle = Puzzle(first.pieces + second.pieces, first.homes + [home + 50 for home in second.homes], {})
    assembly = solve_freeform(puzzle.pieces)
    assert np.bincount(assembly.groups).tolist() == [6, 6]
    assert_only_true_joins(puzzle, assembly)


SQUARE = np.array([0, 1, 1 + 1j, 1j])
DISC = np.exp(2j * np.pi * np.arange(60) / 60)


@pytest.mark.parametrize(
    "shapes",
    [
        [SQUARE],
        [DISC] * 3,
        [SQUARE] * 4,
        [SQUARE, DISC, 0.02 * SQUARE, 30 * DISC, SQUARE.real + 0.01j * SQUARE.imag],
    ],
    ids=["one", "coins", "tiles", "clutter"],
)
def test_things_that_are_no_puzzle_stay_apart(shapes):
    outlines = [resample(as_points(100 * shape + 300 * index), 200) for index, shape in enumerate(shapes)]
    pieces = [
        Piece(0, outline, Image.new("RGB", (9, 9)), tuple(outline.min(axis=0)), 0.05) for outline in outlines
    ]
    assembly = solve_freeform(pieces)
    assert sorted(assembly.groups) == list(range(len(shapes)))
    assert np.isfinite(assembly.transforms).all()
    assert not assembly.complete


def test_progress_only_goes_forward():
    fractions = [progress.fraction for progress in assemble_freeform(cut(11, 3, 2).without(0).pieces)]
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < 0.1
    assert 0.5 < fractions[-1] <= 1
