"""Keeping only the joins that are certain."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.graph import components
from solver.photo.grid.match import Comparisons, look_up, pair_keys
from solver.photo.grid.odds import CHANCE_LEVEL, Odds
from solver.photo.grid.sides import Sides
from solver.photo.pacing import Pausing
from solver.photo.ranking import sum_of_others
from solver.square import DIRECTIONS, Layout, direction_of, following, piece_of, sides_of

# These four are log odds.
_CERTAIN = 5.5
_CLEARLY_BETTER = 2.0
_BELIEVED = 3.0
_EXCUSED = -2.5
_INDEPENDENCE = 0.7  # a piece that happens to fit on one side is likelier than others to fit on the next
_CLASHING = 3.0  # standard deviations
_LOOSEST = 3.5  # times the usual gap
_WIDEST_GAP = 0.016  # piece widths, on average along a seam, where there is too little else to go by


class Round(NamedTuple):
    """What a round of matching found."""

    sides: Sides
    compared: Comparisons
    odds: Odds
    beliefs: Floats  # (pairs,) log odds, given all the other pairs


def certain_joins(last: Round, layout: Layout, seams: Ints) -> Pausing[Ints]:
    """Those of a likely layout's (seams, 2) that leave no doubt."""
    yield "Checking the joins"
    sides, compared, odds, beliefs = last
    count, inner, alone = len(layout.groups), sides.choices, odds.of(compared)
    closed = [
        g
        for g in np.flatnonzero(np.bincount(layout.groups) >= 4).tolist()
        if is_closed(sides, layout, seams, g)
    ]
    at = look_up(pair_keys(compared.pairs), pair_keys(seams))
    seams, at = seams[at >= 0], at[at >= 0]
    if not len(seams):
        return seams
    worst = np.log(odds.hopeless)
    support = np.logaddexp(alone + np.log(inner), worst)
    doubtful = _replaceable(compared.pairs, support - worst, seams, at, count)
    yield None
    gaps = compared.gaps[at]
    doubtful |= ~np.isin(np.arange(count), seams[gaps < _LOOSEST * np.median(gaps)] // 4)
    labels: Ints = np.arange(count)
    misfit = _like_strays(odds.of_print(compared)[at], support[at], seams, count)
    for group in closed:
        own = layout.groups == group
        if np.median(gaps[own[seams[:, 0] // 4]]) < _WIDEST_GAP:
            labels[own & ~misfit] = count + group
    usable = ~doubtful[seams // 4].any(axis=1)
    seams, at, gaps = seams[usable], at[usable], gaps[usable]
    rarity = _INDEPENDENCE * np.log(inner)
    standing = np.logaddexp(_margins(compared.pairs, alone)[at] + rarity, worst)
    needed = _CERTAIN + 30 / inner + np.log(np.clip(3 * (1 - 2 * len(at) / inner), 0.05, 1))
    believed = beliefs[at] > _BELIEVED
    blocks = _blocks(seams, 4 * count)
    weakest = np.sort(standing[blocks], axis=1)[:, :2].sum(axis=1)  # any two seams can part a block
    firm = np.minimum(standing[blocks].sum(axis=1) - 2 * rarity - 2, weakest) - rarity > needed
    firm &= believed[blocks].all(axis=1)
    labels = components(2 * count, *labels[seams[blocks[firm].ravel()] // 4].T)[labels]
    while True:
        yield None
        ends = labels[seams // 4]
        _, border, lengths = np.unique(pair_keys(ends), return_inverse=True, return_counts=True)
        totals = np.bincount(border, standing)[border] - rarity
        snug = (lengths[border] > 1) | (gaps < _WIDEST_GAP)
        joining = (ends[:, 0] != ends[:, 1]) & believed & snug & (totals > needed)
        if not joining.any():
            return seams.compress(ends[:, 0] == ends[:, 1], axis=0)
        labels = components(2 * count, *ends[joining].T)[labels]


def is_closed(sides: Sides, layout: Layout, seams: Ints, group: int) -> bool:
    """Whether a group is a whole puzzle, with a border all round it."""
    own = np.flatnonzero(layout.groups == group)
    outer = np.setdiff1d(sides_of(own), seams)
    if len(own) < 2 or sides.flat[outer].all():
        return len(own) > 1
    # In a full rectangle, the odd border side may be badly traced.
    facing = direction_of(outer, layout.turns[piece_of(outer)])
    full = (layout.cells[own].max(axis=0) + 1).prod() == len(own)
    return bool(full and all(sides.flat[outer[facing == way]].mean() > 0.6 for way in DIRECTIONS))


def _margins(pairs: Ints, alone: Floats) -> Floats:
    """The log odds of each match against all the other candidates for its sides, taken or not."""
    odds = np.tile(np.exp(np.clip(alone, -50, 50)), 2)
    others = sum_of_others(pairs.T.ravel(), odds).reshape(2, -1).mean(axis=0)
    margins: Floats = alone - np.log(others + np.exp(CHANCE_LEVEL))
    return margins


def _replaceable(pairs: Ints, gains: Floats, seams: Ints, at: Ints, count: int) -> Bools:
    """The pieces that could be turned, swapped with another or replaced by a loose one, at little loss."""
    mates = np.full(4 * count, -1, np.intp)
    mates[seams] = seams[:, ::-1]
    held = np.bincount(seams.T.ravel() // 4, np.tile(gains[at], 2), count)
    newcomer, holder, gains = pairs.T.ravel(), mates[pairs[:, ::-1].T.ravel()], np.tile(gains, 2)
    rival = (holder >= 0) & (holder != newcomer) & (gains > 1)
    newcomer, holder = newcomer[rival], holder[rival]
    moves = ((holder // 4).astype(np.int64) * count + newcomer // 4) * 4 + (newcomer - holder) % 4
    moves, which = np.unique(moves, return_inverse=True)
    (old, new), turn = np.divmod(moves // 4, count), moves % 4
    changes = np.bincount(which, gains[rival]) - held[old]
    returns = (new * count + old) * 4 + -turn % 4
    back = np.searchsorted(moves, returns)
    returned = np.where(np.append(moves, -1)[back] == returns, np.append(changes, 0)[back], -held[new])
    doubtful = np.zeros(count, bool)
    doubtful[old[changes + returned * (old != new) > -_CLEARLY_BETTER]] = True
    return doubtful


def _like_strays(prints: Floats, support: Floats, seams: Ints, count: int) -> Bools:
    """The pieces that fit no better than a stray in a gap. In a whole puzzle, any other is in its place."""
    owners = seams.T.ravel() // 4
    shortfall = np.median(prints) - prints
    usual = 1.5 * np.median(np.abs(shortfall)) + 0.5
    limits = _CLASHING * usual * np.sqrt(np.bincount(owners, minlength=count))
    clashing = np.bincount(owners, np.tile(shortfall, 2), count) > limits
    strays: Bools = clashing | (np.bincount(owners, np.tile(np.maximum(support, _EXCUSED), 2), count) < -1)
    return strays


def _blocks(seams: Ints, side_count: int) -> Ints:
    """The seams, (blocks, 4), round each corner at which four pieces meet; each block comes four times."""
    mates, numbers = np.full(side_count, -1, np.intp), np.full(side_count, -1, np.intp)
    mates[seams], numbers[seams] = seams[:, ::-1], np.arange(len(seams))[:, None]
    rounds = [seams.ravel()]
    for _ in range(3):
        rounds.append(following(mates[rounds[-1]]) % side_count)
    blocks = numbers[np.column_stack(rounds)]
    return blocks[(blocks >= 0).all(axis=1)]
