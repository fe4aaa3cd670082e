"""Assembly of rendered pieces, whose true neighbours are known."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from solver.geometry import area, centroid, normals, resample, smooth
from solver.photo import Piece, assemble, assemble_pieces, scan, scan_photos
from solver.photo.pipeline import MOST_PIECES
from solver.photo.render import Scene, grid_cut, photograph
from solver.photo.stitch import placed_outline
from solver.work import InputError, finish
from tests.solver.photo.freeform.cutting import cut as free_cut
from tests.solver.photo.lifting import lift

GALLERY = Path(__file__).parents[3] / "assets" / "gallery"


@cache
def puzzle(rows, columns, seed=0, picture="two-dogs.jpg", **scene):
    """The cut, and its pieces in the cut's order with outlines a little unsteady, as if traced."""
    cut = grid_cut(rows, columns, seed)
    with Image.open(GALLERY / picture) as image:
        image.draft("RGB", (600, 400))
        rendering = photograph(image, cut, Scene(side=50, **scene), seed)
    rng = np.random.default_rng(seed)
    pieces = []
    for photo, outline in rendering.laid:
        outline = np.roll(resample(outline, 256), rng.integers(256), axis=0)
        outline += normals(outline) * smooth(rng.normal(0.3, 0.4, (256, 1)), 2)
        pieces.append(lift(rendering.photos, photo, outline))
    return cut, pieces


def solved(pieces, kept=None):
    """Assemble the kept pieces shuffled: the assembly, and the pairs joined, by original number."""
    order = np.random.default_rng(1).permutation(range(len(pieces)) if kept is None else kept).tolist()
    assembly = assemble_pieces([pieces[number] for number in order])
    return assembly, {tuple(sorted((order[seam.piece], order[seam.mate]))) for seam in assembly.seams}


@pytest.mark.parametrize(
    ("rows", "columns", "scene"),
    [
        (2, 2, {}),
        (4, 5, {}),
        (4, 5, {"face_down": 1}),
        (5, 7, {"photos": 3, "zoom": 0.3, "slant": 0.12, "face_down": 1}),
    ],
)
def test_a_whole_puzzle_gets_every_neighbour(rows, columns, scene):
    cut, pieces = puzzle(rows, columns, **scene)
    assembly, joined = solved(pieces)
    assert assembly.complete
    assert joined == cut.neighbours
    assert len(assembly.seams) == len(joined)
    assert (assembly.cells.max(axis=0) + 1).tolist() == [rows, columns]
    assert assembly.guesses == []


def test_poses_close_the_seams_and_square_the_grid_despite_scale_and_perspective():
    _, pieces = puzzle(5, 7, photos=3, zoom=0.3, slant=0.12, face_down=1)
    assembly = assemble_pieces(pieces)
    placed = [placed_outline(*pair) for pair in zip(pieces, assembly.transforms, strict=True)]
    side = np.mean([area(outline) for outline in placed]) ** 0.5
    centres = np.array([centroid(outline) for outline in placed]) / side - assembly.cells[:, ::-1]
    assert np.abs(centres - centres.mean(axis=0)).max() < 0.25
    for seam in assembly.seams:
        first, last = seam.span
        stretch = np.roll(placed[seam.piece], -first, axis=0)[: (last - first) % 256]
        gaps = np.linalg.norm(stretch[:, None] - placed[seam.mate], axis=2).min(axis=1)
        assert gaps.mean() < 0.03 * side
        assert seam.mate in seam.candidates
        assert 0 < seam.compared < seam.possible
        assert 0 < seam.indexed <= seam.searched <= seam.possible
        chord = placed[seam.piece][last] - stretch[0]
        assert seam.edge_index == pytest.approx(area(stretch) / (chord @ chord), abs=0.03)
        assert 0.5 < seam.certainty <= 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("count", "least_share"), [(17, 0.45), (10, 0)])
def test_part_of_a_puzzle_gives_only_true_joins(seed, count, least_share):
    cut, pieces = puzzle(4, 5, **({"face_down": 1} if seed else {}))
    kept = np.random.default_rng(seed).permutation(20)[:count].tolist()
    assembly, joined = solved(pieces, kept)
    present = {pair for pair in cut.neighbours if set(pair) <= set(kept)}
    assert not assembly.complete
    assert joined <= present
    assert len(joined) >= least_share * len(present)
    certainties = [guess.certainty for guess in assembly.guesses]
    assert certainties or joined == present
    assert certainties == sorted(certainties, reverse=True)


def test_a_stray_is_not_pressed_into_the_gap_of_a_missing_piece():
    cut, pieces = puzzle(4, 5)
    stray = replace(puzzle(3, 4, seed=5, picture="fig.jpg")[1][5], photo=1)
    assembly, joined = solved([*pieces[:7], stray, *pieces[8:]])
    assert not assembly.complete
    assert joined == {pair for pair in cut.neighbours if 7 not in pair}


def test_two_puzzles_in_one_box_come_apart():
    (cut, pieces), (other_cut, others) = puzzle(4, 5), puzzle(3, 4, seed=5, picture="fig.jpg")
    assembly, joined = solved(pieces + [replace(piece, photo=1) for piece in others])
    assert np.bincount(assembly.groups).tolist() == [20, 12]
    assert joined == cut.neighbours | {(first + 20, second + 20) for first, second in other_cut.neighbours}
    assert not assembly.complete


def test_bitten_outlines_do_not_stop_a_puzzle():
    cut, pieces = puzzle(4, 5)
    pieces = list(pieces)
    for number in (2, 6, 13):
        outline = resample(pieces[number].outline[25:], 256)
        pieces[number] = replace(pieces[number], outline=outline)
    assembly, joined = solved(pieces)
    assert assembly.complete
    assert joined == cut.neighbours


def test_islands_join_across_a_column_of_badly_traced_pieces():
    cut, pieces = puzzle(6, 7)
    pieces, rng = list(pieces), np.random.default_rng(0)
    for number in range(3, 42, 7):
        outline = pieces[number].outline
        wobble = normals(outline) * smooth(rng.normal(0, 1.2, (len(outline), 1)), 2)
        pieces[number] = replace(pieces[number], outline=outline + wobble)
    assembly, joined = solved(pieces, range(1, 42))
    assert joined <= cut.neighbours
    assert np.bincount(assembly.groups)[0] >= 39


@pytest.mark.parametrize(("rows", "columns", "spread"), [(5, 8, 0.28), (7, 10, 0.28), (7, 10, 0.17)])
def test_blank_pieces_one_a_photo_at_any_scale(rows, columns, spread):
    cut, pieces = puzzle(rows, columns, face_down=1)
    zooms = np.exp(np.random.default_rng(0).uniform(-spread, spread, len(pieces)))
    singles = [
        Piece(photo, (piece.outline - piece.origin) * zoom, piece.crop, (0, 0), 1 / zoom)
        for photo, (piece, zoom) in enumerate(zip(pieces, zooms, strict=True))
    ]
    assembly, joined = solved(singles)
    assert assembly.complete
    assert joined == cut.neighbours


def test_identical_blank_pieces_are_never_called_solved():
    _, pieces = puzzle(4, 5, face_down=1)
    assembly, joined = solved([*pieces, pieces[7]])
    assert not assembly.complete
    assert not any({7, 20} & set(pair) for pair in joined)
    assert np.bincount(assembly.groups)[0] == 19


def test_pieces_with_no_grid_take_the_free_form_path():
    cut = free_cut(4, 4, 3, edge="waves")
    assembly = assemble_pieces(cut.pieces)
    assert assembly.complete
    assert assembly.cells is None
    assert max(cut.misplacement(assembly, seam.piece, seam.mate) for seam in assembly.seams) < 0.1


def test_a_single_piece_is_a_loose_group_of_its_own():
    piece = puzzle(2, 2)[1][0]
    assembly = finish(assemble([piece]))
    assert (assembly.groups.tolist(), assembly.cells.tolist()) == ([0], [[0, 0]])
    assert (assembly.seams, assembly.guesses, assembly.complete) == ([], [], False)
    assert area(placed_outline(piece, assembly.transforms[0])) == pytest.approx(area(piece.outline), rel=0.01)


def test_the_lighter_half_comes_out_on_top():
    cut = grid_cut(2, 3)
    rendering = photograph(
        Image.linear_gradient("L").point(lambda level: 250 - level // 2), cut, Scene(side=50)
    )
    pieces = [
        Piece(0, resample(outline, 256), rendering.photos[0], (0, 0), 1) for _, outline in rendering.laid
    ]
    for first in range(3):
        assert np.array_equal(
            assemble_pieces(pieces[first:] + pieces[:first]).cells, np.roll(cut.cells, -first, 0)
        )


@pytest.mark.parametrize("count", [1, 2, 3])
def test_discs_stay_loose(count):
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    disc = Piece(
        0,
        50 + 40 * np.column_stack([np.cos(angles), np.sin(angles)]),
        Image.new("RGB", (100, 100)),
        (0, 0),
        1,
    )
    assembly = assemble_pieces([disc] * count)
    assert sorted(assembly.groups) == list(range(count))
    assert np.isfinite(assembly.transforms).all()
    assert not assembly.complete


def test_scan_goes_from_photos_to_neighbours_with_rising_progress():
    cut = grid_cut(3, 4, seed=2)
    with Image.open(GALLERY / "drum.jpg") as picture:
        rendering = photograph(picture, cut, Scene(side=70, photos=2), seed=2)
    fractions = []

    def watched():
        work = scan(iter(rendering.photos), 2)
        try:
            while True:
                fractions.append(next(work).fraction)
        except StopIteration as stop:
            return stop.value

    pieces, assembly, cut_off = watched()
    numbers = [rendering.identify(piece.photo, piece.outline) for piece in pieces]
    assert {tuple(sorted((numbers[s.piece], numbers[s.mate]))) for s in assembly.seams} == cut.neighbours
    assert assembly.complete
    assert cut_off == [[], []]
    assert np.diff([0, *fractions, 1]).min() > -1e-9


def test_no_pieces_and_too_many_are_refused():
    with pytest.raises(InputError, match="No pieces found"):
        scan_photos([Image.new("RGB", (200, 150), "green")])
    with pytest.raises(InputError, match="6,000"):
        assemble_pieces(puzzle(2, 2)[1][:1] * (MOST_PIECES + 1))
