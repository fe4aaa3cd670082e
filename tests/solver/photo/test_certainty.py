"""Pieces that nearly fit where they do not belong must get guesses, and no certain join."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import ImageOps

from solver.geometry import as_points, resample
from solver.photo import assemble_pieces
from solver.photo.freeform import solve_freeform
from tests.solver.photo.freeform.cutting import cut, photograph
from tests.solver.photo.test_assemble import puzzle, solved

ALONG = np.linspace(0, 1, 100)
WAVES = np.sin(np.pi * np.arange(1, 7)[:, None] * ALONG) * np.sin(np.pi * ALONG) ** 2


def alike(seed, columns, rows, **camera):
    """Blank squares whose knobs are much alike, as a cheap die cuts them."""
    return cut(seed, columns, rows, cells="squares", **camera)


def false_joins(whole, assembly):
    return [seam for seam in assembly.seams if whole.misplacement(assembly, seam.piece, seam.mate) > 0.15]


def turned_over(piece):
    x, y = ((piece.outline - piece.origin) * piece.scale)[::-1].T
    outline = np.column_stack([piece.crop.width - x, y]) / piece.scale + piece.origin
    return replace(piece, outline=outline, crop=ImageOps.mirror(piece.crop))


@pytest.mark.parametrize(("solve", "stride"), [(assemble_pieces, 2), (solve_freeform, 5)])
def test_two_strangers_are_only_guessed_at(solve, stride):
    whole, guesses = alike(1, 4, 3), 0
    strangers = [pair for pair in combinations(range(12), 2) if not {pair, pair[::-1]} & set(whole.shared)]
    for pair in strangers[::stride]:
        assembly = solve([whole.pieces[number] for number in pair])
        assert not assembly.seams
        assert all(guess.certainty < 0.5 for guess in assembly.guesses)
        guesses += len(assembly.guesses)
    assert guesses


def test_five_pieces_give_true_joins_and_no_others():
    whole, rng, joins = cut(2, 4, 3, cells="squares", printed=True, noise=0.002), np.random.default_rng(0), 0
    for _ in range(6):
        part = whole.without(*rng.permutation(12)[5:])
        assembly = assemble_pieces(part.pieces)
        assert not false_joins(part, assembly)
        joins += len(assembly.seams)
    assert joins >= 3


@pytest.mark.parametrize("solve", [assemble_pieces, solve_freeform])
def test_a_blank_piece_on_its_other_face_stays_loose(solve):
    pieces = die(near_symmetry)
    assert solve(pieces).complete
    pieces[5] = turned_over(pieces[5])
    assert np.flatnonzero(solve(pieces).groups).tolist() == [5]


def test_off_the_grid_a_piece_of_another_picture_stays_loose():
    pieces = cut(2, 4, 3, printed=True).pieces
    pieces[5] = replace(pieces[5], crop=ImageOps.invert(pieces[5].crop))
    assembly = solve_freeform(pieces)
    assert np.flatnonzero(assembly.groups).tolist() == [5]
    assert any(5 in (guess.piece, guess.mate) for guess in assembly.guesses)


def test_off_the_grid_a_look_alike_does_not_complete_a_puzzle():
    def slightly(edges):
        edges += 0.035 * WAVES[4] * (edges != 0)

    pieces = die(lambda edges: None)
    pieces[5] = die(slightly)[5]
    assert np.flatnonzero(solve_freeform(pieces).groups).tolist() == [5]


def test_a_missing_pieces_twin_is_put_in_neither_place():
    pieces = die(twins)
    assembly = assemble_pieces(pieces[:5] + pieces[6:])
    assert assembly.seams
    assert not any(9 in (seam.piece, seam.mate) for seam in assembly.seams)
    assert any(9 in (guess.piece, guess.mate) for guess in assembly.guesses)


def test_a_look_alike_in_the_gap_of_an_unfinished_puzzle_stays_loose():
    def slightly(edges):
        edges += 0.035 * WAVES[4] * (edges != 0)

    pieces = die(lambda edges: None)[:12]
    assert assemble_pieces(pieces).groups[5] == 0
    pieces[5] = die(slightly)[5]
    assert np.flatnonzero(assemble_pieces(pieces).groups).tolist() == [5]


def test_a_piece_of_the_same_cut_and_another_picture_stays_loose():
    _, pieces = puzzle(4, 5)
    stray = replace(pieces[7], crop=ImageOps.invert(pieces[7].crop))
    assembly, joined = solved([*pieces[:7], stray, *pieces[8:]])
    assert np.bincount(assembly.groups).tolist() == [19, 1]
    assert not any(7 in pair for pair in joined)


def near_symmetry(edges):
    """Piece 5 is nearly its own mirror image."""
    edges[0, 1:3, 1] = (edges[0, 1:3, 1] + edges[0, 1:3, 1, ::-1]) / 2 + 0.012 * WAVES[1]
    edges[1, 2, 1] = -edges[1, 1, 1] + 0.012 * WAVES[2]


def twins(edges):
    """Pieces 5 and 10 have one shape."""
    edges[:, 2:4, 2] = edges[:, 1:3, 1]


def die(alter):
    """Sixteen blank pieces, row by row, from wavy edges: (across or down, line, place in it, points)."""
    rng = np.random.default_rng(0)
    edges = rng.normal(0, 0.05, (2, 5, 4, len(WAVES))) @ WAVES
    edges[:, [0, -1]] = 0
    alter(edges)
    lines = ALONG + np.arange(4)[:, None] + 1j * (edges + np.arange(5)[:, None, None])
    across, down, homes = lines[0], 1j * lines[1].conj(), []
    for row, column in np.ndindex(4, 4):
        sides = (
            across[row, column],
            down[column + 1, row],
            across[row + 1, column, ::-1],
            down[column, row, ::-1],
        )
        homes.append(resample(as_points(np.concatenate(sides)), 400) @ [1, 1j])
    return photograph(rng, homes, noise=0.003)
