"""The grid's stages, one at a time, on wavy blank pieces."""

import numpy as np
import pytest

from solver.geometry import as_complex, resample, smooth
from solver.photo import Piece
from solver.photo.grid.corners import find_corners
from solver.photo.grid.match import compare, pair_keys, shortlist
from solver.photo.grid.odds import first_odds, learn_odds
from solver.photo.grid.propagate import propagate
from solver.photo.grid.recut import corner_moves
from solver.photo.grid.sides import describe, trace_sides
from solver.photo.register.calibration import Calibration
from solver.photo.rows import stacked
from solver.work import finish
from tests.solver.photo.test_certainty import WAVES, die


def bulge(edges):
    edges += 0.3 * np.sign(edges @ WAVES[0])[..., None] * WAVES[0] ** 2


@pytest.fixture(scope="module")
def sides():
    pieces = die(bulge)
    tracing = stacked([trace_sides(piece, find_corners(piece.outline).places) for piece in pieces])
    return finish(describe(tracing, Calibration.guess(pieces)))


@pytest.fixture(scope="module")
def compared(sides):
    return finish(compare(sides, finish(shortlist(sides, sides.inner, sides.inner, 99))))


def true_pairs(compared):
    return np.argsort(compared.gaps)[:24]


def test_worn_corners_are_sharpened():
    square = np.array([[0.0, 0], [200, 0], [200, 200], [0, 200]])
    worn = Piece(0, smooth(resample(square, 400), 3), die(bulge)[0].crop, (0, 0), 0.4)
    corners = trace_sides(worn, np.arange(4) / 4).points[:, 0]
    assert np.abs(corners - as_complex(square)).max() < 1


def test_the_edge_index_leaves_the_mates_and_under_two_thirds_of_the_rest(sides, compared):
    assert len(sides.inner) == 48
    assert np.array_equal(np.sort(compared.pairs[true_pairs(compared)], axis=None), sides.inner)
    assert len(compared.pairs) < 2 / 3 * 48 * 45 / 2


def test_neighbours_show_where_a_wrong_corner_belongs(compared):
    pieces, seams, error = die(bulge), compared.pairs[true_pairs(compared)], np.zeros((16, 4))
    error[5, 1] = 0.07
    places = [find_corners(piece.outline).places for piece in pieces] + error
    sides = finish(describe(stacked(list(map(trace_sides, pieces, places))), Calibration.guess(pieces)))
    moves = corner_moves(sides, finish(compare(sides, seams)), seams, costs=error.sum(axis=1))
    assert moves == pytest.approx(-error, abs=0.015)


def test_a_clue_that_tells_in_this_puzzle_gains_weight(compared):
    mated = np.isin(np.arange(len(compared.pairs)), true_pairs(compared))
    clues = compared.colour_clues.copy()
    clues[mated, 2] -= 3
    telling = compared._replace(colour_clues=clues, shape_clues=0 * compared.shape_clues)
    start = first_odds(telling)
    before, after = (odds.of_print(telling) for odds in (start, finish(learn_odds(telling, mated, start))))
    assert np.ptp(after) > 1.5 * np.ptp(before)


def test_three_seams_of_a_loop_propose_the_fourth_and_vouch_for_it(sides, compared):
    true = true_pairs(compared)
    log_odds = np.where(np.isin(np.arange(len(compared.pairs)), true), 5.0, -8.0)
    log_odds[true[0]] = -8
    beliefs = finish(propagate(sides, compared, log_odds, unmated=0.15, hopeless=0.02))
    assert beliefs.looped[true[0]] > 0.5
    assert beliefs.log_odds[true[0]] > 0
    others = finish(compare(sides, compared.pairs[true[1:]]))
    implied = finish(propagate(sides, others, np.full(23, 5.0), unmated=0.15, hopeless=0.02)).implied
    assert set(pair_keys(implied)) == set(pair_keys(compared.pairs[true[:1]]))


def test_a_seam_that_is_spoilt_in_part_keeps_fair_odds(sides, compared):
    pair, points = compared.pairs[true_pairs(compared)[:1]], sides.points.copy()
    points[pair[0, 0], :40] += 0.15j * np.sin(np.arange(40) / 3)
    bitten, odds = finish(compare(sides._replace(points=points), pair)), first_odds(compared)
    assert odds.of(bitten) > odds.if_clean(bitten) + 3
