"""How likely each pair of sides is to mate, given all the others: belief propagation with two rules.

A side has one mate at most. And at each end of a seam, either four pieces close a loop round the corner, or
two border pieces line up. Nothing is ever fixed, so later evidence can overturn any match.

An arrow is a pair read one way: arrow i, and arrow i + pairs in reverse. It stands for the end of the seam
at which its first side starts.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.match import Matches, look_up, pair_keys
from solver.photo.odds import ranked
from solver.photo.sides import Sides, following
from solver.work import Progress, Work

_LABEL = "Closing loops"
_ROUNDS = 12
_BRANCHES = 6
_FAINTEST_PATH = 2e-4
_MISREAD_BORDER = 0.01


class Beliefs(NamedTuple):
    log_odds: Floats  # (pairs,)
    looped: Floats  # (pairs,) at the better end, the chance that three other seams close the loop
    implied: Ints  # (pairs, 2) not yet compared, though each would close a likely loop


def believe(
    sides: Sides, matches: Matches, log_odds: Floats, unmated: float, hopeless: float
) -> Work[Beliefs]:
    """Weigh the matches, each with its own (pairs,) log odds, against each other.

    `unmated` is the share of inner sides with no mate; `hopeless`, of true seams that look like chance.
    """
    count, inner = len(matches.pairs), max(int((~sides.flat).sum()), 2)
    tails, heads = matches.pairs.T.ravel(), matches.pairs[:, ::-1].T.ravel()
    keys = pair_keys(matches.pairs)
    alone = (np.exp(np.minimum(log_odds, 25)) + hopeless / inner) * (1 - unmated) / unmated**2
    alone = np.tile(alone * _MISREAD_BORDER ** sides.flat[matches.pairs].sum(axis=1), 2)
    yield Progress(0, _LABEL)
    # Going round a corner, from the arrow's first side to the next arrow's, turns this much too far.
    excess = np.angle(sides.headings[following(heads)] * sides.headings[heads].conj() * -1j)
    excess += np.concatenate([matches.twists, -matches.twists])
    unlooped = _border_support(sides, tails, heads, excess, unmated)
    support, free = np.where(unlooped == unmated, 1, unlooped), np.ones(2 * count)
    for done in range(_ROUNDS):
        weights = alone * support * np.roll(support, count)
        for _ in range(2):
            yield Progress(done / _ROUNDS, _LABEL)
            free = np.sqrt(free / (1 + rivals(tails, weights * np.roll(free, count))))
        offers = alone * np.roll(support * free, count)
        shares = offers / (1 + np.bincount(tails, offers)[tails])
        yield Progress(done / _ROUNDS, _LABEL)
        paths, strengths = _paths(tails, heads, shares, len(sides))
        closers = np.column_stack([following(heads[paths[:, 2]]), following(tails[paths[:, 0]], -1)])
        yield Progress(done / _ROUNDS, _LABEL)
        found = look_up(keys, closers)
        closed = found >= 0
        arrows = found[closed] + count * (closers[closed, 0] > closers[closed, 1])
        fits = _closure(
            excess[paths[closed]].sum(axis=1) + excess[arrows], strengths[closed] * shares[arrows]
        )
        loops = np.bincount(arrows, strengths[closed] * fits, 2 * count)
        support = np.sqrt(support * (unlooped + inner * loops))
        yield Progress(done / _ROUNDS, _LABEL)
    odds = (alone * support * np.roll(support, count) * free * np.roll(free, count))[:count]
    wanted = ~closed & (strengths > 0.02) & (closers[:, 0] // 4 != closers[:, 1] // 4)
    looped = np.bincount(arrows, strengths[closed], 2 * count).reshape(2, -1).max(axis=0)
    return Beliefs(np.log(odds + 1e-30), looped, closers[wanted])


def rivals(owners: Ints, values: Floats) -> Floats:
    """For each value, the sum of its owner's others, exact even beside one that dwarfs them."""
    totals = np.bincount(owners, values)[owners]
    dominant = values > 0.6 * totals
    return np.where(dominant, np.bincount(owners, values * ~dominant)[owners], totals - values)


def _border_support(sides: Sides, tails: Ints, heads: Ints, excess: Floats, unmated: float) -> Floats:
    """Each arrow's support without any loop: the border runs on, breaks off, or a piece is missing."""
    before = following(tails, -1)
    ours, theirs = sides.flat[before], sides.flat[following(heads)]
    kink = excess + np.angle(sides.headings[tails] * sides.headings[before].conj() * -1j)
    straight = 0.05 + 2 / (1 + (kink / 0.05) ** 2) ** 1.5
    rarity = (~sides.flat).sum() / max(sides.flat.sum(), 1)
    return np.where(
        ours & theirs, rarity * straight, np.where(ours | theirs, _MISREAD_BORDER * unmated, unmated)
    )


def _paths(tails: Ints, heads: Ints, shares: Floats, side_count: int) -> tuple[Ints, Floats]:
    """Likely runs of three arrows round one corner, (paths, 3), and the product of their shares."""
    live = np.flatnonzero(shares > _FAINTEST_PATH)
    order, ranks = ranked(tails[live], shares[live])
    live, ranks = live[order][ranks < _BRANCHES], ranks[ranks < _BRANCHES]
    choices, chances = np.zeros((side_count, _BRANCHES), np.intp), np.zeros((side_count, _BRANCHES))
    choices[tails[live], ranks], chances[tails[live], ranks] = live, shares[live]
    paths, strengths = live[:, None], shares[live]
    for _ in range(2):
        onward = following(heads[paths[:, -1]])
        longer = strengths[:, None] * chances[onward]
        path, branch = np.nonzero(longer > _FAINTEST_PATH)
        paths, strengths = np.column_stack([paths[path], choices[onward[path], branch]]), longer[path, branch]
    return paths, strengths


def _closure(errors: Floats, chances: Floats) -> Floats:
    """How much more a true loop than a chance one would miss a full turn by each of these angles."""
    spread = 1.3 * (np.abs(errors) @ chances + 0.2) / (chances.sum() + 5) + 0.003
    by_chance = max(2 * spread, 0.08)
    ratios: Floats = (
        0.03
        + by_chance
        / spread
        * (1 + (errors / by_chance) ** 2 / 4) ** 2.5
        / (1 + (errors / spread) ** 2 / 4) ** 2.5
    )
    return ratios
