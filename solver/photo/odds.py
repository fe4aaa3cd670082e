"""Learning from the puzzle itself how much each clue tells: colour is nothing on backs, and all on a cheap die."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.photo.match import USUAL_WEIGHTS, Matches

CHANCE_LEVEL = -2.0  # the log odds of a side's best false match, typically
_STUBBORNNESS = 1.5  # how firmly the usual weights hold against the evidence
_MOST_EXAMPLES = 20_000


class Odds(NamedTuple):
    """The log odds that two sides mate, judged by themselves."""

    weights: Floats
    offset: float

    def of(self, matches: Matches) -> Floats:
        return matches.clues @ self.weights + self.offset


def first_odds(matches: Matches, side_count: int) -> Odds:
    """The usual weights, set so that a side's second choice is typically unlikely."""
    scores = matches.clues @ USUAL_WEIGHTS
    sides, both = matches.pairs.T.ravel(), np.tile(scores, 2)
    order, ranks = ranked(sides, both)
    seconds = both[order[ranks == 1]]
    return Odds(USUAL_WEIGHTS, CHANCE_LEVEL - float(np.median(seconds if len(seconds) else scores)))


def learn_odds(matches: Matches, mated: Bools, start: Odds) -> Odds:
    """Logistic regression of the pairs believed to mate against the other pairs of the same sides."""
    settled = np.isin(matches.pairs, matches.pairs[mated]).any(axis=1)
    rows = np.flatnonzero(settled)
    rows = rows[np.argsort(-(start.of(matches) + 1e3 * mated)[rows])[:_MOST_EXAMPLES]]
    centre = matches.clues[mated].mean(axis=0)
    terms = np.column_stack([matches.clues[rows] - centre, np.ones(len(rows))])
    truth = mated[rows]
    usual = np.append(USUAL_WEIGHTS, start.offset + centre @ start.weights)
    firmness = np.append(np.full(len(centre), _STUBBORNNESS), 0.1)
    weights = np.append(start.weights, usual[-1])
    for _ in range(10):
        chance = 1 / (1 + np.exp(-np.clip(terms @ weights, -30, 30)))
        # A seam with a spoilt outline must not flatten the weights for all the others.
        trust = np.where(truth, chance / (chance + 0.002), 1)
        slope = terms.T @ (trust * (truth - chance)) - firmness * (weights - usual)
        curve = (terms.T * (trust * chance * (1 - chance))) @ terms + np.diag(firmness)
        step = np.linalg.solve(curve, slope)
        weights += step / max(1, np.abs(step).max())
    return Odds(weights[:-1], float(weights[-1] - centre @ weights[:-1]))


def ranked(owners: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """The order that sorts by owner, best score first, and the rank of each item in that order."""
    order = np.lexsort((-scores, owners))
    return order, np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
