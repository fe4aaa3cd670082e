"""The joins that can be trusted when a box has no whole solution: pieces missing, strays, two puzzles."""

from collections import defaultdict

import numpy as np

from solver.arrays import Floats, Ints
from solver.square import OUTWARD, lay_out, piece_of
from solver.teeth.index import Index
from solver.teeth.search.consistency import Walks
from solver.teeth.search.groups import FittedGroups, fit_together
from solver.work import Pausing

# Weights in the model, beside 1 for a side with a mate or a join's end with a loop.
_NO_MATE = 0.002  # pieces are seldom missing
_NO_LOOP = 0.02  # higher, since every join that reaches the border has such an end
_FEWEST_ROUNDS, _MOST_ROUNDS = 11, 120  # beliefs barely move in the first few, long before they settle
_SETTLED = 1e-4  # the relative change in a round at which it stops
_TRUSTED = 0.9  # the belief that all four joins of a loop need
_FALSE_LOOPS = 10  # per piece; with more, belief can settle on the false ones
_DOUBT = 0.1  # the share of single contacts that luck may explain
_LOOPS_PER_PAUSE, _FITS_PER_PAUSE = 100_000, 1000


def trusted_joins(index: Index, walks: Walks) -> Pausing[Ints]:
    """Joins, (joins, 2), that loops vouch for, and those that then have no rival left."""
    belief = yield from _beliefs(walks, len(index.kinds))
    loops = walks.loops[(belief[walks.loops] > _TRUSTED).all(axis=1)]
    vouched = walks.pairs[loops[np.argsort(-belief[loops].prod(axis=1), kind="stable")].ravel()]
    fitted = fit_together(index, vouched)
    groups = FittedGroups(index, *(fitted or (lay_out(index.pieces), vouched[:0])))
    for number, (side, mate) in enumerate([] if fitted else vouched.tolist()):
        if joins := groups.fit(side, mate):
            groups.join(joins)
        if number % _FITS_PER_PAUSE == 0:
            yield
    luck = max(index.crowding() - 1, 0) / max(index.toothed, 1)  # the chance that two unrelated sides fit
    yield from _join_unrivalled(groups, walks.pairs, luck)
    doubtful = luck and len(walks.loops) > _FALSE_LOOPS * index.pieces
    return _beyond_luck(groups, luck) if doubtful else groups.joins()


def _beliefs(walks: Walks, sides: int) -> Pausing[Floats]:
    """Each pair's probability of being a join, by loopy belief propagation (sum-product).

    The model: a side has at most one mate, and each end of a join lies in at most one loop. It is
    overconfident where two answers are equally good. Messages are odds. For a pair p from side s, with p'
    the same pair from its other side, and a loop L at the end for which p stands:

        loop_to_pair(L, p) = product of pair_to_loop(q, L) over the other three q in L
        support(p)         = NO_LOOP + sum of loop_to_pair(L, p) over all L
        pair_to_side(p)    = side_to_pair(p') * support(p) * support(p')
        side_to_pair(p)    = 1 / (NO_MATE + sum of pair_to_side(q) over the other q from s)
        pair_to_loop(p, L) = 1 / (1 / (side_to_pair(p) * side_to_pair(p') * support(p'))
                                  + support(p) - loop_to_pair(L, p))
        belief(p)          = pair_to_side(p) / (NO_MATE + sum of pair_to_side(q) over all q from s)

    Each new message is damped by a geometric mean with the old one, or they would swing to and fro.
    """
    own, reverse = walks.pairs[:, 0], walks.reverse
    candidates = np.bincount(own)[own].astype(np.float64)
    batches = [
        walks.loops[start : start + _LOOPS_PER_PAUSE].T.copy()
        for start in range(0, len(walks.loops), _LOOPS_PER_PAUSE)
    ]
    pair_to_loop = [1 / candidates[loops] for loops in batches]
    side_to_pair, belief = candidates**-0.5, 1 / candidates
    for number in range(_MOST_ROUNDS):
        support = np.full(len(own), _NO_LOOP)
        for loops, messages in zip(batches, pair_to_loop, strict=True):
            support += np.bincount(loops.ravel(), (messages.prod(axis=0) / messages).ravel(), len(own))
            yield
        pair_to_side = side_to_pair[reverse] * support * support[reverse]
        total = (np.bincount(own, pair_to_side, sides) + _NO_MATE)[own]
        before, belief = belief, pair_to_side / total
        if number >= _FEWEST_ROUNDS and np.abs(belief - before).sum() < _SETTLED * belief.sum():
            break
        side_to_pair = np.sqrt(side_to_pair / np.maximum(total - pair_to_side, _NO_MATE))
        against = 1 / (side_to_pair * side_to_pair[reverse] * support[reverse])
        for loops, messages in zip(batches, pair_to_loop, strict=True):
            other_loops = np.maximum(support[loops] - messages.prod(axis=0) / messages, _NO_LOOP)
            np.sqrt(messages / (against[loops] + other_loops), out=messages)
            yield
    return belief


def _join_unrivalled(groups: FittedGroups, pairs: Ints, luck: float) -> Pausing[None]:
    """Merge groups that meet along several sides, then those that fit each other and nothing else."""
    left = pairs[(pairs[:, 0] < pairs[:, 1]) & (np.array(groups.mate)[pairs] < 0).all(axis=1)].tolist()
    while True:
        fits = []
        offers = defaultdict(list)  # side -> the contacts that each of its candidates would make
        for number, (side, mate) in enumerate(left):
            if joins := groups.fit(side, mate):
                fits.append((len(joins), side, mate))
                offers[side].append(len(joins))
                offers[mate].append(len(joins))
            if number % _FITS_PER_PAUSE == 0:
                yield
        left = [(side, mate) for _, side, mate in fits]
        clear = [fit for fit in fits if all(sum(n >= fit[0] for n in offers[own]) == 1 for own in fit[1:])]
        # Sides whose mates are not in the box pair up by luck, and one contact cannot tell those apart.
        orphans = sum(side not in offers and _faces_open_ground(groups, side) for side in groups.open_sides())
        if any(contacts > 1 for contacts, _, _ in clear) or luck * orphans**2 / 2 > _DOUBT * len(clear):
            clear = [fit for fit in clear if fit[0] > 1]
        if not clear:
            return
        for _, side, mate in sorted(clear, reverse=True):
            if joins := groups.fit(side, mate):
                groups.join(joins)


def _faces_open_ground(groups: FittedGroups, side: int) -> bool:
    """Whether no other piece of its group touches the cell that a side faces."""
    middle, outward = groups.locate(side)
    return sum(middle + outward / 2 + step in groups.members[groups.group_of(side)] for step in OUTWARD) == 1


def _beyond_luck(groups: FittedGroups, luck: float) -> Ints:
    """The joins of those groups that a box of unrelated pieces would not be expected to hold."""
    joins, labels = groups.joins(), np.array(groups.group)
    owners = labels[piece_of(joins[:, 0])]
    log_choices = np.cumsum(np.log(4.0 * np.arange(len(labels), 0, -1)))  # of 1, 2, ... turned pieces
    log_expected = log_choices[np.bincount(labels)[owners] - 1] + np.bincount(owners)[owners] * np.log(luck)
    kept: Ints = joins[log_expected < 0]
    return kept
