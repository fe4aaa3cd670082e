"""Setting candidates against the others that want the same thing. An *owner* numbers what they want."""

import numpy as np

from solver.arrays import Floats, Ints


def logistic(log_odds: Floats) -> Floats:
    """Log odds as probabilities."""
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities


def ranks_within(owners: Ints, scores: Floats) -> Ints:
    """Each item's rank among its owner's, from 0 for the best score."""
    order, ranks = np.lexsort((-scores, owners)), np.empty(len(owners), np.intp)
    ranks[order] = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    return ranks


def best_ranks(pairs: Ints, scores: Floats) -> Ints:
    """For each of (pairs, 2) owners, the better of its ranks with either."""
    ranks: Ints = ranks_within(pairs.T.ravel(), np.tile(scores, 2)).reshape(2, -1).min(axis=0)
    return ranks


def sum_of_others(owners: Ints, values: Floats) -> Floats:
    """For each positive value, the sum of its owner's others, exact even beside one that dwarfs them."""
    totals = np.bincount(owners, values)[owners]
    dominant = values > 2 * (totals - values)
    return np.where(dominant, np.bincount(owners, values * ~dominant)[owners], totals - values)
