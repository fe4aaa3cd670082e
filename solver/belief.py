"""How likely each pair is to be a true join, by belief propagation over the loops of four pieces.

It assumes only that a side has at most one mate and that most grid points have a loop round them,
so it holds when pieces are missing. All messages are odds.
"""

import numpy as np

from solver.arrays import Floats
from solver.corners import Walks
from solver.work import Progress, Work

_NO_LOOP = 0.02  # the weight of a join's end that lies in no loop
_NO_MATE = 0.002  # the weight of a side that stays open
_ROUNDS = 120
_LOOPS_AT_ONCE = 100_000


def beliefs(walks: Walks, sides: int) -> Work[Floats]:
    """A probability for each of `walks.pairs`. It is overconfident where two answers are equally good."""
    own, reverse = walks.pairs[:, 0], walks.reverse
    rivals = np.bincount(own)[own].astype(np.float64)
    parts = [
        walks.loops[start : start + _LOOPS_AT_ONCE].T.copy()
        for start in range(0, len(walks.loops), _LOOPS_AT_ONCE)
    ]
    to_loops = [1 / rivals[part] for part in parts]
    from_side, belief = rivals**-0.5, 1 / rivals
    for number in range(_ROUNDS):
        progress = Progress(number / _ROUNDS, "Weighing the loops")
        support = np.full(len(own), _NO_LOOP)
        for part, message in zip(parts, to_loops, strict=True):
            support += np.bincount(part.ravel(), _from_loops(message).ravel(), len(own))
            yield progress
        to_side = from_side[reverse] * support * support[reverse]
        total = (np.bincount(own, to_side, sides) + _NO_MATE)[own]
        before, belief = belief, to_side / total
        if number > 10 and np.abs(belief - before).sum() < 1e-4 * belief.sum():
            break
        # Each new message is averaged with the old one, or they would swing to and fro.
        from_side = np.sqrt(from_side / np.maximum(total - to_side, _NO_MATE))
        against = 1 / (from_side * from_side[reverse] * support[reverse])
        for part, message in zip(parts, to_loops, strict=True):
            other_loops = np.maximum(support[part] - _from_loops(message), _NO_LOOP)
            np.sqrt(message / (against[part] + other_loops), out=message)
            yield progress
    return belief


def _from_loops(to_loops: Floats) -> Floats:
    """What each loop tells each of its four pairs: the odds of the other three."""
    others: Floats = to_loops.prod(axis=0) / to_loops
    return others
