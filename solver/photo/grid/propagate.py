"""How likely each pair of sides is to mate, given all the others: loopy belief propagation with two rules.

A side has one mate at most. And at each end of a seam, either four pieces close a loop round the corner, or
two border pieces line up. Nothing is ever fixed, so later evidence can overturn any match.

An *arrow* a is a pair of sides read one way, from tail to head, and a' is its reverse. It stands for the end
of the seam at which its tail starts. Messages are odds, and with n inner sides they are:

    alone(a)    the pair's own odds, against both its sides having no mate
    free(a)     = 1 / (1 + sum of alone(b) support(b) support(b') free(b') over the tail's other arrows b)
    share(a)    = offer(a) / (1 + sum of offer(b) over all the tail's arrows b),
                  where offer(a) = alone(a) support(a') free(a')
    support(a)  = unlooped(a) + n * sum of share(b) share(c) share(d) closure(a, b, c, d) over its loops
    belief      = alone(a) support(a) support(a') free(a) free(a')

Each update is damped: it takes the geometric mean of the old message and the new.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.grid.match import Comparisons, look_up, pair_keys
from solver.photo.grid.sides import Sides
from solver.photo.ranking import ranks_within, sum_of_others
from solver.square import following, piece_of
from solver.work import Pausing

_SWEEPS = 12
_MOST_LOG_ODDS = 25  # no single comparison is trusted beyond this
_BRANCHES, _FAINTEST_PATH = 6, 2e-4  # arrows followed from a side, and the least share worth following
_PROMISING_PATH = 0.02  # the share at which the pair that would close a path is worth comparing
_MISREAD_BORDER = 0.01  # the chance that a side is wrongly taken for flat, or for not flat
# A likelihood ratio for an angle in radians: its floor for a badly found corner, its peak, and its spread.
_KINK_FLOOR, _KINK_PEAK, _KINK_SPREAD = 0.05, 2, 0.05
_LOOP_FLOOR, _CHANCE_SPREAD, _LEAST_SPREAD = 0.03, 0.08, 0.003
_USUAL_MISS, _PRIOR_LOOPS = 0.04, 5  # radians by which a true loop misses, as firmly as if so many were seen
_MEAN_TO_SPREAD = 1.3  # from a mean absolute error


class Beliefs(NamedTuple):
    log_odds: Floats  # (pairs,)
    looped: Floats  # (pairs,) at the better end, the chance that three other seams close the loop
    implied: Ints  # (pairs, 2) not yet compared, though each would close a likely loop


def propagate(
    sides: Sides, compared: Comparisons, log_odds: Floats, unmated: float, hopeless: float
) -> Pausing[Beliefs]:
    """Weigh the compared pairs, each with its own (pairs,) log odds, against each other.

    `unmated` is the share of inner sides with no mate; `hopeless`, of true seams that look like chance.
    """
    yield
    pairs, headings = compared.pairs, sides.poses.rotation
    count, keys, tails, heads = len(pairs), pair_keys(pairs), pairs.T.ravel(), pairs[:, ::-1].T.ravel()
    alone = (
        (np.exp(log_odds.clip(max=_MOST_LOG_ODDS)) + hopeless / sides.choices) * (1 - unmated) / unmated**2
    )
    alone = np.tile(alone * _MISREAD_BORDER ** sides.flat[pairs].sum(axis=1), 2)
    # Going round a corner, from the arrow's tail to the next arrow's, turns this much too far.
    excess = np.angle(headings[following(heads)] * headings[heads].conj() * -1j)
    excess += np.concatenate([compared.twists, -compared.twists])
    unlooped = _border_support(sides, tails, heads, excess, unmated)
    support, free = np.where(unlooped == unmated, 1, unlooped), np.ones(2 * count)
    for _ in range(_SWEEPS):
        weights = alone * support * np.roll(support, count)
        for _ in range(2):
            yield
            free = np.sqrt(free / (1 + sum_of_others(tails, weights * np.roll(free, count))))
        offers = alone * np.roll(support * free, count)
        shares = offers / (1 + np.bincount(tails, offers)[tails])
        yield
        paths, strengths = _paths(tails, heads, shares, len(sides.flat))
        closers = np.column_stack([following(heads[paths[:, 2]]), following(tails[paths[:, 0]], -1)])
        yield
        found = look_up(keys, pair_keys(closers))
        closed = found >= 0
        arrows = found[closed] + count * (closers[closed, 0] > closers[closed, 1])
        misses = excess[paths[closed]].sum(axis=1) + excess[arrows]
        loops = strengths[closed] * _closure(misses, strengths[closed] * shares[arrows])
        support = np.sqrt(support * (unlooped + sides.choices * np.bincount(arrows, loops, 2 * count)))
        yield
    belief = (alone * support * np.roll(support, count) * free * np.roll(free, count))[:count]
    wanted = ~closed & (strengths > _PROMISING_PATH) & (np.diff(piece_of(closers))[:, 0] != 0)
    looped = np.bincount(arrows, strengths[closed], 2 * count).reshape(2, -1).max(axis=0)
    return Beliefs(np.log(belief + np.finfo(float).tiny), looped, closers[wanted])


def _border_support(sides: Sides, tails: Ints, heads: Ints, excess: Floats, unmated: float) -> Floats:
    """Each arrow's support without any loop: the border runs on, breaks off, or a piece is missing."""
    before, headings = following(tails, -1), sides.poses.rotation
    ours, theirs = sides.flat[before], sides.flat[following(heads)]
    kink = excess + np.angle(headings[tails] * headings[before].conj() * -1j)
    straight = _KINK_FLOOR + _KINK_PEAK / (1 + (kink / _KINK_SPREAD) ** 2) ** 1.5
    rarity = len(sides.inner) / max(sides.flat.sum(), 1)
    return np.select([ours & theirs, ours | theirs], [rarity * straight, _MISREAD_BORDER * unmated], unmated)


def _paths(tails: Ints, heads: Ints, shares: Floats, side_count: int) -> tuple[Ints, Floats]:
    """Likely runs of three arrows through four pieces round a corner, (paths, 3), and their joint share."""
    live = np.flatnonzero(shares > _FAINTEST_PATH)
    ranks = ranks_within(tails[live], shares[live])
    live, ranks = live[ranks < _BRANCHES], ranks[ranks < _BRANCHES]
    choices, chances = np.zeros((side_count, _BRANCHES), np.intp), np.zeros((side_count, _BRANCHES))
    choices[tails[live], ranks], chances[tails[live], ranks] = live, shares[live]
    paths, strengths = live[:, None], shares[live]
    for _ in range(2):
        onward = following(heads[paths[:, -1]])
        longer = strengths[:, None] * chances[onward]
        path, branch = np.nonzero(longer > _FAINTEST_PATH)
        paths, strengths = np.column_stack([paths[path], choices[onward[path], branch]]), longer[path, branch]
        fresh = (piece_of(tails[paths[:, :-1]]) != piece_of(heads[paths[:, -1:]])).all(axis=1)
        paths, strengths = paths[fresh], strengths[fresh]
    return paths, strengths


def _closure(misses: Floats, chances: Floats) -> Floats:
    """How much likelier a true loop is than a chance one to miss a full turn by each of these angles."""
    mean = (np.abs(misses) @ chances + _USUAL_MISS * _PRIOR_LOOPS) / (chances.sum() + _PRIOR_LOOPS)
    spread = _MEAN_TO_SPREAD * mean + _LEAST_SPREAD
    return _LOOP_FLOOR + _student(misses, spread) / _student(misses, max(2 * spread, _CHANCE_SPREAD))


def _student(values: Floats, spread: float) -> Floats:
    """The density of Student's t with four degrees of freedom, up to a constant."""
    return (1 + (values / spread) ** 2 / 4) ** -2.5 / spread
