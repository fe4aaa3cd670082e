"""Hexagons, irregular and die-cut pieces: how they are made, drawn, solved and judged."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

import solver
from solver import Polygons, PolygonSolution, generate_polygons, polygon_faults, solve_polygons
from solver.geometry import areas, as_points, encloses, spin
from solver.make.borders import SHAPES, Border
from solver.make.edge_styles import CUTS
from solver.make.lattice import TILINGS
from solver.make.shapes import shaping, side_spans
from solver.teeth.index import index_teeth
from solver.work import InputError, finish


def key(puzzle):
    return PolygonSolution(as_points(puzzle.homes), puzzle.angles, np.zeros(len(puzzle.homes), int), "solved")


def drawn(puzzle, cut):
    """The outlines in their places, and the joins."""
    joins = finish(index_teeth(puzzle.pieces.profiles)).lone_pairs()
    return key(puzzle).poses.apply(finish(shaping(puzzle.pieces, joins, cut))), joins


def lies_as_cut(puzzle, solution):
    turn = spin(solution.angles - puzzle.angles)
    origin = solution.poses.shift[:, 0] - puzzle.homes * turn
    return np.allclose(turn, turn[0], atol=1e-4) and np.allclose(origin, origin[0], atol=1e-3)


def crosses_itself(outline):
    start, way = outline[:, None], (np.roll(outline, -1) - outline)[:, None]
    offsets = (way.conj() * (outline - start)).imag
    straddles = offsets * np.roll(offsets, -1, axis=1) < -1e-16
    return (straddles & straddles.T).any()


def only(pieces, kept):
    return Polygons(*(part[kept] for part in pieces))


@pytest.mark.parametrize("outline", solver.OUTLINES)
@pytest.mark.parametrize("tiling", TILINGS)
def test_any_count_is_cut_into_sound_pieces_which_the_solver_puts_back(tiling, outline):
    for seed, count in enumerate([4, 7, 13, 61]):
        cut = CUTS[seed % 2]
        puzzle = generate_polygons(count, tiling, outline, seed, 1.4, edges="bold", die_cut=cut == "classic")
        outlines, _ = drawn(puzzle, cut)
        assert len(outlines) == count
        assert 0.38 < areas(outlines).min() <= areas(outlines).max() < 2
        assert not any(map(crosses_itself, outlines))
        solution = solve_polygons(puzzle.pieces)
        assert (solution.verdict, solution.unique) == ("solved", True)
        assert lies_as_cut(puzzle, solution)
        assert not list(polygon_faults(puzzle.pieces, solution))


@pytest.mark.parametrize("outline", ["rectangle", *SHAPES])
@pytest.mark.parametrize("tiling", TILINGS)
def test_the_pieces_fill_a_smooth_border_and_mates_share_their_curve(tiling, outline):
    puzzle = generate_polygons(97, tiling, outline, seed=5, aspect=1.5, die_cut=True)
    outlines, joins = drawn(puzzle, "classic")
    assert areas(outlines).sum() == pytest.approx(97, rel=1e-3)
    spans, columns = side_spans(puzzle.pieces, outlines.shape[1]), puzzle.pieces.columns

    def curve(side):
        first, last = spans[side]
        return np.roll(outlines[side // columns], -first)[: (last - first) % outlines.shape[1] + 1]

    for side, mate in joins[::9]:
        assert np.abs(curve(side)[:, None] - curve(mate)).min(axis=1).max() < 1e-4
    flat = np.flatnonzero((puzzle.pieces.chords != 0) & ~puzzle.pieces.profiles.any(axis=2))
    rim = np.concatenate([curve(side) for side in flat])
    size = puzzle.size
    border = Border.rectangle(size.real, size.imag) if outline == "rectangle" else Border.of(outline, 97)
    rim += 1j * (border.points.imag.min() + border.points.imag.max()) / 2
    true = border.at(np.linspace(0, border.length, 2000))
    assert np.abs(rim[:, None] - true).min(axis=1).max() < 0.02


@pytest.mark.parametrize(("count", "seed", "aspect"), [(364, 301, 1.5), (862, 415, 0.6), (3000, 0, 1)])
def test_the_holes_of_irregular_lace_stay_open(count, seed, aspect):
    assert solve_polygons(generate_polygons(count, "irregular", "lace", seed, aspect).pieces).complete


def test_each_tiling_has_its_own_bodies():
    def inner(tiling, die_cut=False):
        pieces = generate_polygons(600, tiling, die_cut=die_cut).pieces
        return only(pieces, pieces.profiles.any(axis=2).sum(axis=1) == pieces.side_counts)

    assert set(inner("irregular").side_counts) == {3, 4, 5, 6, 7}
    assert np.median(inner("hexagons").side_counts) == 6
    assert np.quantile(np.abs(inner("hexagons").chords[:, :5]), [0.2, 0.8]) == pytest.approx(0.62, abs=0.01)
    assert areas(inner("squares", die_cut=True).corners).std() > 0.05


@pytest.mark.parametrize(("tiling", "most_runs"), [("squares", 5), ("hexagons", 3)])
@pytest.mark.parametrize("count", [12, 500, 5000])
def test_bold_sides_are_distinct_and_a_few_broad_runs(tiling, most_runs, count):
    profiles = generate_polygons(count, tiling, edges="bold").pieces.profiles
    sides = profiles[profiles.any(axis=2)]
    assert len(np.unique(sides, axis=0)) == len(sides)
    for side in sides[:: 1 + count // 50]:
        runs = np.diff(np.flatnonzero(np.diff(side, prepend=0, append=0)))
        assert 2 <= len(runs) <= most_runs
        assert runs.min() >= len(side) / 8


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("tiling", TILINGS)
def test_no_piece_hangs_together_by_a_thread(tiling, cut):
    for outline in drawn(generate_polygons(500, tiling, edges="bold", die_cut=cut == "classic"), cut)[0][:25]:
        picture = Image.new("1", (260, 260))
        points = as_points((outline - outline.mean()) * 100 + 130 + 130j)
        ImageDraw.Draw(picture).polygon(points.ravel().tolist(), fill=1)
        parts = np.bincount(ndimage.label(ndimage.binary_erosion(picture, iterations=2))[0].ravel())[1:]
        assert np.count_nonzero(parts > 10) == 1


def test_jagged_teeth_can_be_read_from_the_drawing():
    puzzle = generate_polygons(196, "squares", edges="bold", turn_step=0)
    pieces = puzzle.pieces
    outlines = finish(shaping(pieces, np.empty((0, 2), int), "jagged"))
    middles = 0.14 + 0.72 * (np.arange(pieces.profiles.shape[2]) + 0.5) / pieces.profiles.shape[2]
    for outline, corners, teeth in zip(outlines, pieces.corners, pieces.profiles, strict=True):
        points = corners[0] + (corners[1] - corners[0]) * (middles + np.array([[-0.01j], [0.01j]]))
        beyond, within = np.array([[encloses(outline, point) for point in row] for row in points], int)
        assert np.array_equal(beyond + within - 1, teeth[0])


def digest(puzzle):
    parts = puzzle.pieces.profiles, puzzle.angles, np.rint(as_points(puzzle.homes) * 97).astype(int)
    return hashlib.sha256(repr([part.tolist() for part in parts]).encode()).hexdigest()[:6]


def digests():
    return " ".join(
        digest(generate_polygons(count, tiling, outline, 2**40 + 7, 1.5, None, "bold", 30, True))
        for tiling in TILINGS
        for count, outline in [(150, "rectangle"), (12, "star"), (700, "heart"), (40, "lace")]
    )


DIGESTS = "b67cc8 26b3ff 1b1b38 a02eea c17ff8 103f1a b5266b cbdd2c 5ce4d1 f7f0b9 389682 633c76"


def test_seeds_keep_their_puzzles():
    """Share codes name puzzles by seed: if this fails, old codes give different puzzles."""
    assert digests() == DIGESTS
    assert hashlib.sha256(solver.generate(500, edges="bold").profiles.tobytes()).hexdigest()[:6] == "6d775a"


@pytest.mark.parametrize(("tiling", "teeth"), [("hexagons", 3), ("irregular", 1), ("squares", 3)])
def test_repeated_sides_are_searched(tiling, teeth):
    for seed in range(3):
        pieces = generate_polygons(30, tiling, seed=seed, teeth=teeth).pieces
        solution = solve_polygons(pieces)
        assert solution.complete
        assert not list(polygon_faults(pieces, solution))


def test_a_second_solution_is_sought_if_asked():
    assert solve_polygons(generate_polygons(20, teeth=2).pieces, prove_unique=True).unique
    assert solve_polygons(generate_polygons(4, "squares", teeth=1).pieces, prove_unique=True).unique is False


def test_missing_pieces_mixed_boxes_and_hard_puzzles_get_true_verdicts():
    one, other = (generate_polygons(count, "hexagons", seed=count, teeth=12).pieces for count in (40, 25))
    both = Polygons(*map(np.concatenate, zip(one, other, strict=True)))
    hard = generate_polygons(300, "hexagons", teeth=1).pieces
    cases = [(only(one, slice(1, None)), "impossible", 39), (both, "several", 40), (hard, "timeout", 1)]
    for pieces, verdict, largest in cases:
        solution = solve_polygons(pieces, seconds=0.05)
        assert (solution.verdict, np.count_nonzero(solution.groups == 0)) == (verdict, largest)
        assert not list(polygon_faults(pieces, solution))


def fan(count, degrees):
    """Triangles round a point, each fitting the next."""
    corners = np.tile([0, 1, spin(degrees)], (count, 1))
    teeth = solver.generate(count, aspect=count, turned=False)
    row = teeth.profiles[np.argsort(teeth.cells[:, 1])]
    return Polygons(corners, row[:, [3, 0, 1]], np.zeros((count, 3)))


@pytest.mark.parametrize(("count", "degrees", "fits"), [(7, 50, True), (8, 50, False), (7, 60, False)])
def test_pieces_that_would_overlap_are_no_solution(count, degrees, fits):
    pieces = fan(count, degrees)
    solution = solve_polygons(pieces)
    assert solution.complete == fits
    assert not list(polygon_faults(pieces, solution))
    wound = PolygonSolution(np.zeros((count, 2)), np.arange(count) * degrees, np.zeros(count, int), "solved")
    assert any("overlaps" in fault for fault in polygon_faults(pieces, wound)) != fits


def test_sides_whose_teeth_fit_but_whose_corners_miss_are_no_solution():
    pieces = generate_polygons(30).pieces
    pieces.corners[3] *= 1.1
    solution = solve_polygons(pieces)
    assert solution.verdict == "impossible"
    assert not list(polygon_faults(pieces, solution))


def test_the_checker_finds_each_kind_of_fault():
    puzzle = generate_polygons(30, "hexagons", "lace")
    right, first = key(puzzle), np.arange(30) == 0
    worn = puzzle.pieces._replace(profiles=puzzle.pieces.profiles * np.where(first, -1, 1)[:, None, None])
    cases = {
        "overlaps": (puzzle.pieces, replace(right, angles=right.angles + 20 * first)),
        "not joined": (puzzle.pieces, replace(right, positions=right.positions + 50 * first[:, None])),
        "open sides": (puzzle.pieces, replace(right, groups=first.astype(int))),
        "does not fit": (worn, right),
        "one place": (puzzle.pieces, replace(right, angles=right.angles[1:])),
    }
    assert not list(polygon_faults(puzzle.pieces, right))
    for words, case in cases.items():
        assert any(words in fault for fault in polygon_faults(*case)), words


@pytest.mark.parametrize(
    "arguments",
    [
        {"pieces": 1},
        {"pieces": 10**6},
        {"tiling": "cubes"},
        {"outline": "blob"},
        {"edges": "fiendish"},
        {"teeth": 40},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        generate_polygons(**{"pieces": 9} | arguments)
