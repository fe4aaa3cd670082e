"""Learning from the puzzle how much each clue tells: colour nothing on backs, shape little on a cheap die.

A weight is the change in log odds for a unit of its clue.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats
from solver.photo.colour import CLASH_WEIGHTS
from solver.photo.grid.match import Comparisons
from solver.photo.ranking import logistic, ranks_within
from solver.work import Pausing

CHANCE_LEVEL = -2.0  # the log odds of a side's best false match, typically
_SHAPE_WEIGHTS = np.array([-4.2, -0.4, -0.7, -2.7, -0.5])  # until the puzzle itself has taught us better
_USUAL_WEIGHTS = np.concatenate([_SHAPE_WEIGHTS, CLASH_WEIGHTS])
_PARTIAL_WEIGHTS = np.array([-3.0, -2.0, -1.0])
_PARTIAL_COLOUR = 0.7  # the share of colour's say that is left where tracing went astray
_SPOILT_LEVEL = -6.0  # log odds below which a true seam must have been badly traced
_USUALLY_SPOILT, _PRIOR_SEAMS = 0.05, 10  # the share of such seams, held as firmly as if so many were seen
_WEIGHT_PRECISION, _OFFSET_PRECISION = 1.5, 0.1  # of the Gaussian prior round the usual values
_STEPS = 10  # of Newton's method
_MOST_EXAMPLES = 20_000  # the likeliest; the others add only time


class Odds(NamedTuple):
    """The log odds that two sides mate, judged by themselves: either cleanly traced, or spoilt in part."""

    weights: Floats = _USUAL_WEIGHTS
    offset: float = 0.0
    spoilt: float = _USUALLY_SPOILT
    partial_offset: float = 0.0

    @property
    def hopeless(self) -> float:
        """The share of true seams that look no better than chance."""
        return self.spoilt / 2

    def of(self, compared: Comparisons) -> Floats:
        either: Floats = np.logaddexp(self.if_clean(compared), self.if_spoilt(compared) + np.log(self.spoilt))
        return either

    def if_clean(self, compared: Comparisons) -> Floats:
        return self.of_shape(compared) + self.of_print(compared) + self.offset

    def if_spoilt(self, compared: Comparisons) -> Floats:
        shape: Floats = compared.partial_clues @ _PARTIAL_WEIGHTS
        return shape + _PARTIAL_COLOUR * self.of_print(compared) + self.partial_offset

    def of_shape(self, compared: Comparisons) -> Floats:
        """Shape's part alone, up to a constant."""
        return compared.shape_clues @ self.weights[: len(_SHAPE_WEIGHTS)]

    def of_print(self, compared: Comparisons) -> Floats:
        """Colour's part alone, up to a constant."""
        return compared.colour_clues @ self.weights[len(_SHAPE_WEIGHTS) :] + compared.reread


def first_odds(compared: Comparisons) -> Odds:
    """The usual weights, with a side's second choice at the level of chance."""
    clean, spoilt = Odds().if_clean(compared), Odds().if_spoilt(compared)
    return Odds(offset=_to_chance(compared, clean), partial_offset=_to_chance(compared, spoilt))


def learn_odds(compared: Comparisons, mated: Bools, start: Odds) -> Pausing[Odds]:
    """Logistic regression of the pairs believed to mate against the other pairs of the same sides."""
    rows = np.flatnonzero(np.isin(compared.pairs, compared.pairs[mated]).any(axis=1))
    rows = rows[np.argsort(-np.where(mated, np.inf, start.if_clean(compared))[rows])[:_MOST_EXAMPLES]]
    clues, truth = np.hstack([compared.shape_clues[rows], compared.colour_clues[rows]]), mated[rows]
    centre = clues[truth].mean(axis=0)
    terms = np.column_stack([clues - centre, np.ones(len(rows))])
    usual = np.append(_USUAL_WEIGHTS, start.offset + centre @ start.weights)
    precision = np.append(np.full(len(centre), _WEIGHT_PRECISION), _OFFSET_PRECISION)
    weights = np.append(start.weights, usual[-1])
    for _ in range(_STEPS):
        yield
        chance = logistic(terms @ weights)
        # A seam with a spoilt outline must not flatten the weights for all the others.
        trust = np.where(truth, logistic(terms @ weights - _SPOILT_LEVEL), 1)
        slope = terms.T @ (trust * (truth - chance)) - precision * (weights - usual)
        curve = (terms.T * (trust * chance * (1 - chance))) @ terms + np.diag(precision)
        step = np.linalg.solve(curve, slope)
        weights += step / max(1, np.abs(step).max())
    spoilt = np.sum(terms[truth] @ weights < _SPOILT_LEVEL) + _USUALLY_SPOILT * _PRIOR_SEAMS
    odds = Odds(weights[:-1], weights[-1] - centre @ weights[:-1], spoilt / (truth.sum() + _PRIOR_SEAMS))
    return odds._replace(partial_offset=_to_chance(compared, odds.if_spoilt(compared)))


def _to_chance(compared: Comparisons, scores: Floats) -> float:
    """What to add to scores to bring the typical side's second choice to the level of chance."""
    both = np.tile(scores, 2)
    ranks = ranks_within(compared.pairs.T.ravel(), both)
    return CHANCE_LEVEL - float(np.median(both[ranks == min(ranks.max(), 1)])) if len(both) else 0
