"""Learning from the puzzle how much each clue tells: colour nothing on backs, shape little on a cheap die."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.photo.match import LABEL, SHAPE_CLUES, USUAL_WEIGHTS, Matches
from solver.work import Progress, Work

CHANCE_LEVEL = -2.0  # the log odds of a side's best false match, typically
_SPOILT_LEVEL = -6.0
_PARTIAL_WEIGHTS = np.array([-3.0, -2.0, -1.0])
_STUBBORNNESS = 1.5  # how firmly the usual weights hold against the evidence
_STEPS = 10
_MOST_EXAMPLES = 20_000


class Odds(NamedTuple):
    """The log odds that two sides mate, judged by themselves."""

    weights: Floats
    offset: float
    spoilt: float = 0.05  # the share of true seams that are in part badly traced
    partial_offset: float = 0.0

    @property
    def hopeless(self) -> float:
        """The share of true seams that look no better than chance."""
        return self.spoilt / 2

    def of(self, matches: Matches) -> Floats:
        either: Floats = np.logaddexp(self.if_clean(matches), self.if_spoilt(matches) + np.log(self.spoilt))
        return either

    def if_clean(self, matches: Matches) -> Floats:
        return matches.clues @ self.weights + self.offset

    def if_spoilt(self, matches: Matches) -> Floats:
        log_odds: Floats = (
            matches.partial_clues @ _PARTIAL_WEIGHTS + 0.7 * self.of_print(matches) + self.partial_offset
        )
        return log_odds

    def of_print(self, matches: Matches) -> Floats:
        """Colour's part alone, up to a constant."""
        return matches.clues[:, SHAPE_CLUES:] @ self.weights[SHAPE_CLUES:]


def first_odds(matches: Matches) -> Odds:
    """The usual weights, with a side's second choice at the level of chance."""
    odds = Odds(USUAL_WEIGHTS, 0)
    return odds._replace(
        offset=_to_chance(matches, odds.if_clean(matches)),
        partial_offset=_to_chance(matches, odds.if_spoilt(matches)),
    )


def learn_odds(matches: Matches, mated: Bools, start: Odds) -> Work[Odds]:
    """Logistic regression of the pairs believed to mate against the other pairs of the same sides."""
    settled = np.isin(matches.pairs, matches.pairs[mated]).any(axis=1)
    rows = np.flatnonzero(settled)
    rows = rows[np.argsort(-(start.if_clean(matches) + 1e3 * mated)[rows])[:_MOST_EXAMPLES]]
    centre = matches.clues[mated].mean(axis=0)
    terms = np.column_stack([matches.clues[rows] - centre, np.ones(len(rows))])
    truth = mated[rows]
    usual = np.append(USUAL_WEIGHTS, start.offset + centre @ start.weights)
    firmness = np.append(np.full(len(centre), _STUBBORNNESS), 0.1)
    weights = np.append(start.weights, usual[-1])
    for done in range(_STEPS):
        yield Progress(done / _STEPS, LABEL)
        chance = 1 / (1 + np.exp(-np.clip(terms @ weights, -30, 30)))
        # A seam with a spoilt outline must not flatten the weights for all the others.
        trust = np.where(truth, chance / (chance + 0.002), 1)
        slope = terms.T @ (trust * (truth - chance)) - firmness * (weights - usual)
        curve = (terms.T * (trust * chance * (1 - chance))) @ terms + np.diag(firmness)
        step = np.linalg.solve(curve, slope)
        weights += step / max(1, np.abs(step).max())
    spoilt = (np.sum(terms[truth] @ weights < _SPOILT_LEVEL) + 0.5) / (truth.sum() + 10)
    odds = Odds(weights[:-1], float(weights[-1] - centre @ weights[:-1]), float(spoilt))
    return odds._replace(partial_offset=_to_chance(matches, odds.if_spoilt(matches)))


def ranked(owners: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """The order that sorts by owner, best score first, and the rank of each item in that order."""
    order = np.lexsort((-scores, owners))
    return order, np.arange(len(order)) - np.searchsorted(owners[order], owners[order])


def _to_chance(matches: Matches, scores: Floats) -> float:
    """What to add to scores to bring the typical side's second choice to the level of chance."""
    both = np.tile(scores, 2)
    order, ranks = ranked(matches.pairs.T.ravel(), both)
    seconds = both[order[ranks == 1]] if ranks.any() else both
    return CHANCE_LEVEL - float(np.median(seconds)) if len(seconds) else 0
