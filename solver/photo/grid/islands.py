"""Joining islands whose seams are each too weak, but too many to agree by chance.

All the seams come from one layout, so those between two islands agree on where one lies beside the other.
Each is a *vote*, and so is each *bridge*: a piece or a small group, often badly traced, with seams to both.
"""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from solver.arrays import Bools, Ints
from solver.square import piece_of
from solver.work import Pausing

_ISLAND = 4  # pieces
_ENOUGH_VOTES = 4  # one false loop gives two, and a false row of three gives three


def joined_islands(labels: Ints, seams: Ints) -> Pausing[Ints]:
    """The (pieces,) labels of groups, once those are united on which enough of (seams, 2) agree."""
    labels = labels.copy()
    while True:
        yield
        large: Bools = np.bincount(labels) >= _ISLAND
        ends = np.sort(labels[piece_of(seams)])
        ends = ends[ends[:, 0] != ends[:, 1]]
        votes = Counter((first, second) for first, second in ends[large[ends].all(axis=1)].tolist())
        shores: defaultdict[int, set[int]] = defaultdict(set)
        for first, second in np.vstack([ends, ends[:, ::-1]]).tolist():
            if large[second] and not large[first]:
                shores[first].add(second)
        votes.update(pair for islands in shores.values() for pair in combinations(sorted(islands), 2))
        if not votes or max(votes.values()) < _ENOUGH_VOTES:
            return labels
        pair = votes.most_common(1)[0][0]
        bridges = [bridge for bridge, islands in shores.items() if islands.issuperset(pair)]
        labels[np.isin(labels, [*pair, *bridges])] = pair[0]
