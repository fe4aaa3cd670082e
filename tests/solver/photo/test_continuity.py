"""The network that reads print across a seam, and its training."""

import numpy as np
import pytest

from solver.photo.continuity import carries_on, features
from solver.photo.grid import rounds
from tests.solver.photo.test_assemble import puzzle, solved
from training.descent import descend, first_weights, gradients
from training.seams import puzzle_seams


@pytest.fixture(scope="module")
def seams():
    return puzzle_seams(np.random.default_rng(1))


def batch(seams, count):
    theirs = seams.theirs[np.append(np.arange(count), seams.strangers[:count, 0])]
    return features(np.tile(seams.ours[:count], (2, 1, 1, 1)), theirs), np.repeat([1.0, 0.0], count)


def test_mates_beat_strangers_of_like_colour(seams):
    mates, strangers = (carries_on(seams.ours, seams.theirs[rows]) for rows in (..., seams.strangers[:, 0]))
    assert np.mean(mates > strangers) > 0.9


@pytest.mark.parametrize("level", [0, 128, 255])
def test_plain_rims_say_little(seams, level):
    plain = np.full_like(seams.ours[:1], level)
    assert abs(carries_on(plain, plain)[0]) < 4


def test_rereading_joins_more_of_part_of_a_puzzle(monkeypatch):
    cut, pieces = puzzle(10, 13, picture="drum.jpg")
    parts = [np.random.default_rng(seed).permutation(len(pieces))[:62] for seed in range(3)]
    joined = [solved(pieces, kept)[1] for kept in parts]
    monkeypatch.setattr(rounds, "_ON_COURSE", (0, 0))
    assert set().union(*joined) <= cut.neighbours
    assert sum(map(len, joined)) > 1.05 * sum(len(solved(pieces, kept)[1]) for kept in parts)


def test_the_gradient_is_the_slope_of_the_loss(seams):
    rng, (inputs, mated) = np.random.default_rng(0), batch(seams, 4)
    weights = [matrix.astype(float) for matrix in first_weights(inputs.shape[2], rng)]
    loss, slopes = gradients(weights, inputs, mated)
    for matrix, slope in zip(weights, slopes, strict=True):
        nudge = rng.normal(0, 1e-8, matrix.shape)
        matrix += nudge
        assert gradients(weights, inputs, mated)[0] - loss == pytest.approx((slope * nudge).sum(), rel=1e-3)
        matrix -= nudge


def test_descent_lowers_the_loss(seams):
    inputs, mated = batch(seams, 16)
    weights = first_weights(inputs.shape[2], np.random.default_rng(0))
    losses = list(descend(weights, [(inputs, mated)] * 40, 40))
    assert losses[-1] < losses[0] / 2
