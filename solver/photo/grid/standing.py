"""How a pair of sides stands against the other candidates for its two sides, in log odds."""

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.grid.match import Comparisons
from solver.photo.grid.odds import CHANCE_LEVEL, Odds
from solver.photo.grid.propagate import propagate
from solver.photo.grid.sides import Sides
from solver.photo.ranking import sum_of_others
from solver.work import Pausing

_HALF_UNMATED = 0.5  # belief is taken as if this share of the sides had no mate here
_FAINTEST_RIVAL = 1e-4  # odds; a side that has no better rival might as well have none
# A logistic regression on the likely seams among random parts of five real puzzles. Shape counts twice, for
# itself and within belief, because a picture repeats its colours far more often than a die does its cuts.
_BELIEF_WEIGHT, _SHAPE_WEIGHT, _RIVAL_WEIGHT, _OFFSET = 0.46, 0.38, -0.42, 0.8
_SHORTFALL_WEIGHT, _MOST_SHORTFALL = -0.4, 5  # of odds below the usual seam's: the real mate may be absent
_CLASH_WEIGHT = -0.3  # the same for print alone, which is all that tells a die's twins apart
_SPARSE_WEIGHT, _SPARSEST = 0.5, 0.2  # of the log share of sides with a likely mate, where that is below half
_BELIEF_RANGE = -5, 10  # loops say no more, as a die's twins close them too


def margins(compared: Comparisons, alone: Floats) -> Floats:
    """The log odds of each pair against all the other candidates for its sides, taken or not."""
    leads: Floats = alone - np.log(_rivals(compared, alone).mean(axis=0) + np.exp(CHANCE_LEVEL))
    return leads


def lone_odds(sides: Sides, compared: Comparisons, odds: Odds, seams: Ints) -> Pausing[Floats]:
    """The calibrated log odds that each of the likely `seams`, rows of `compared`, is true by itself."""
    alone, shape = odds.of(compared), odds.of_shape(compared)
    beliefs = (yield from propagate(sides, compared, alone, _HALF_UNMATED, odds.hopeless)).log_odds[seams]
    shape -= np.median(shape[seams])
    shape_leads = shape[seams] - np.log(_rivals(compared, shape)[:, seams].mean(axis=0) + _FAINTEST_RIVAL)
    rivals = np.log(_rivals(compared, alone)[:, seams].min(axis=0) + _FAINTEST_RIVAL)
    weighed = _BELIEF_WEIGHT * beliefs.clip(*_BELIEF_RANGE) + _SHAPE_WEIGHT * shape_leads
    shortfalls = (np.median(alone[seams]) - alone[seams]).clip(0, _MOST_SHORTFALL)
    prints = odds.of_print(compared)[seams]
    weighed += _CLASH_WEIGHT * (np.median(prints) - prints).clip(0, _MOST_SHORTFALL)
    weighed += _SPARSE_WEIGHT * np.log(np.clip(2 * len(seams) / sides.choices / _HALF_UNMATED, _SPARSEST, 1))
    return np.asarray(weighed + _RIVAL_WEIGHT * rivals + _SHORTFALL_WEIGHT * shortfalls + _OFFSET)


def _rivals(compared: Comparisons, log_odds: Floats) -> Floats:
    """(2, pairs): the summed odds of the other candidates for each side of each pair."""
    return sum_of_others(compared.pairs.T.ravel(), np.tile(np.exp(log_odds), 2)).reshape(2, -1)
