"""Keeping only the joins that are certain.

Belief propagation is an optimist: it finds the best arrangement even of pieces that do not belong together.
A seam's *support* is the log odds by which it fits better than any two sides do.

A *piece* is in doubt, and stays loose, if some other story has nearly its support: that it is turned, swapped
with another, replaced by a loose one, belongs in an empty place (as a missing piece's twin does), or lies on
its other face. So is one whose print clashes with its neighbours'. Of the others, these are joined:

1. Those in a group with a border all round, unless they fit no better than a stray would.
2. Two groups whose seams have certain odds, as `standing.lone_odds` gives them. Here a piece's real rival may
   be absent, so it must also fit about as tightly as the others do.
3. Two islands on whose places many weaker seams agree; see `islands`.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.graph import components
from solver.photo.grid.islands import joined_islands
from solver.photo.grid.match import Comparisons, compare_turned_over, look_up, pair_keys
from solver.photo.grid.odds import Odds
from solver.photo.grid.sides import Sides
from solver.photo.grid.standing import lone_odds
from solver.square import (
    DIRECTIONS,
    OUTWARD,
    Layout,
    direction_of,
    opposite,
    piece_of,
    side_of,
    sides_of,
)
from solver.work import Pausing

# These are log odds.
_CERTAIN, _SURER = 5.3, 2
_NEUTRAL = 3.3  # a further seam between two groups adds what it has over this
# Few sides are a poor sample of chance, so this, over their number and squared, is added: blank, and printed.
_FEW_SIDES = 42, 28
_CLEARLY_BETTER = 2.0  # than any other story
_VACANT = 4.0  # the same for an empty place, which no other piece vouches against
_EXCUSED = -2.5  # the least support of one seam, as it may be badly traced
_TELLING = 1  # a rival must beat a hopeless seam by this
_FACE_DOWN = -3  # that a piece lies on its other face, before its shape is seen
_USUALLY_OPEN, _FEWEST_OPEN = 1 / 3, 0.05  # where fewer sides are open, the odds needed fall in step
_PRINT_NOISE, _GAP_NOISE = 0.33, 0.013  # the least by which the print's log odds, and log gaps, vary
_CLASHING, _LOOSE = 6.5, 7.5  # median absolute deviations from the usual seam: in print, and in gap
_SPOILT = 6  # the most of these that one seam's gap counts for, as it may be badly traced
_MOSTLY_FLAT = 0.6  # of each border of a full rectangle; the odd side may be badly traced


class Round(NamedTuple):
    """What a round of matching found."""

    sides: Sides
    compared: Comparisons
    odds: Odds
    beliefs: Floats  # (pairs,) log odds, given all the other pairs

    def support(self, compared: Comparisons) -> Floats:
        return np.asarray(
            np.logaddexp(self.odds.of(compared) + np.log(self.sides.choices), np.log(self.odds.hopeless))
        )


def certain_joins(last: Round, layout: Layout, all_seams: Ints) -> Pausing[Ints]:
    """Those of a likely layout's (seams, 2) that leave no doubt."""
    sides, compared, odds, _ = last
    at = look_up(pair_keys(compared.pairs), pair_keys(all_seams))
    count, seams, at = len(layout.groups), all_seams[at >= 0], at[at >= 0]
    if not len(seams):
        return seams
    gaps, support = compared.gaps[at], last.support(compared)
    doubtful = _movable(compared.pairs, support, np.log(odds.hopeless), layout, at)
    doubtful |= yield from _face_down(last, seams, support[at])
    doubtful |= _deviations(seams, -odds.of_print(compared)[at], count, _PRINT_NOISE) > _CLASHING
    strays = _by_piece(seams, support[at].clip(_EXCUSED), count) < _CLEARLY_BETTER
    labels: Ints = np.arange(count)
    for group in np.flatnonzero(np.bincount(layout.groups) >= len(DIRECTIONS)).tolist():
        yield
        if is_closed(sides, layout, all_seams, group):
            labels[(layout.groups == group) & ~strays] = count + group
    loose = (labels < count) & (_deviations(seams, np.log(gaps), count, _GAP_NOISE, _SPOILT) > _LOOSE)
    possible, usable = (~each[piece_of(seams)].any(axis=1) for each in (doubtful, doubtful | loose))
    if (labels >= count).all():
        return seams[usable]
    lone = yield from lone_odds(sides, compared, odds, at)
    open_share = np.clip((1 - 2 * usable.sum() / sides.choices) / _USUALLY_OPEN, _FEWEST_OPEN, 1)
    caution = (np.interp(sides.printed, (0, 1), _FEW_SIDES) / sides.choices) ** 2 + np.log(open_share)
    labels = np.where(doubtful, np.arange(count), labels)
    # The surest go first, so that a close call is judged with every other seam that it would close.
    for bar in (_CERTAIN + caution + _SURER, _CERTAIN + caution):
        labels = yield from _united(labels, seams[usable], lone[usable], bar)
    labels = yield from joined_islands(labels, seams[possible & (last.beliefs[at] > 0)])
    labels = yield from _united(labels, seams[usable], lone[usable], bar)
    return seams.compress(np.equal(*labels[piece_of(seams)].T), axis=0)


def _united(labels: Ints, seams: Ints, log_odds: Floats, bar: float) -> Pausing[Ints]:
    """The labels of groups, once every two are united whose seams together have odds above the bar."""
    while len(seams):
        yield
        ends = labels[piece_of(seams)]
        border = np.unique(pair_keys(ends), return_inverse=True)[1]
        totals = _NEUTRAL + np.bincount(border, (log_odds - _NEUTRAL).clip(_EXCUSED))[border]
        joining = (ends[:, 0] != ends[:, 1]) & (totals > bar)
        if not joining.any():
            break
        labels = components(2 * len(labels), *ends[joining].T)[labels]
    return labels


def is_closed(sides: Sides, layout: Layout, seams: Ints, group: int) -> bool:
    """Whether a group is a whole puzzle, with a border all round it."""
    own = np.flatnonzero(layout.groups == group)
    outer = np.setdiff1d(sides_of(own), seams)
    if len(own) < 2 or sides.flat[outer].all():
        return len(own) > 1
    facing = direction_of(outer, layout.turns[piece_of(outer)])
    full = (layout.cells[own].max(axis=0) + 1).prod() == len(own)
    return bool(full and all(sides.flat[outer[facing == way]].mean() > _MOSTLY_FLAT for way in DIRECTIONS))


def _movable(pairs: Ints, support: Floats, floor: float, layout: Layout, joined: Ints) -> Bools:
    """The pieces that could be turned, swapped, replaced or moved to an empty place at little loss.

    Each of (pairs, 2) offers either piece the place beyond the other's side. Other seams there get `floor`.
    """
    count, gains = len(layout.groups), support - floor
    held, telling = _by_piece(pairs[joined], gains[joined], count), gains > _TELLING
    guests, hosts = np.hstack([pairs[telling].T, pairs[telling, ::-1].T])
    facing = direction_of(np.array(DIRECTIONS), layout.turns[:, None])
    cells = layout.cells @ np.array([1j, 1]) + layout.groups * (count + 2.0)  # the groups side by side
    places = np.unique(np.append(cells, cells[:, None] + np.take(OUTWARD, facing)), return_inverse=True)[1]
    homes, beyond = np.split(places.astype(np.int64), [count])
    occupants, floors = np.full(len(places), -1), floor * np.bincount(places[count:], minlength=len(places))
    occupants[homes] = np.arange(count)
    # A move is numbered as a side is: by place and piece, and then by the turns that it gives the piece.
    turns = opposite(facing.ravel()[hosts]) - facing.ravel()[guests]
    moves, which = np.unique(side_of(beyond[hosts] * count + piece_of(guests), turns), return_inverse=True)
    (place, new), turns = np.divmod(piece_of(moves), count), direction_of(moves)
    totals, old = np.bincount(which, np.tile(gains[telling], 2)), occupants[place]
    swapped = np.append(totals, 0)[look_up(moves, side_of(homes[new] * count + old, -turns))] - held[old]
    changes = (
        totals - held[new] + np.where(old < 0, floors[place] - floors[homes[new]], swapped * (old != new))
    )
    close = (changes > -np.where(old < 0, _VACANT, _CLEARLY_BETTER)) & ((old != new) | (turns != 0))
    return np.isin(np.arange(count), np.where(old < 0, new, old)[close])


def _face_down(last: Round, seams: Ints, support: Floats) -> Pausing[Bools]:
    """The pieces that would fit their places better turned over, about one axis or another."""
    count = len(last.sides.flat) // len(DIRECTIONS)
    held, best = _by_piece(seams, support, count), np.full(count, -np.inf)
    ours, theirs = np.hstack([seams.T, seams[:, ::-1].T])
    for axis in DIRECTIONS:
        turned = np.column_stack([side_of(piece_of(ours), axis - ours), theirs])
        compared, rows = yield from compare_turned_over(last.sides, turned)
        fits = np.full(len(ours), np.log(last.odds.hopeless))
        fits[rows] = last.support(compared)
        best = np.maximum(best, np.bincount(piece_of(ours), fits, count))
    return np.asarray(best + _FACE_DOWN > held - _CLEARLY_BETTER)


def _deviations(seams: Ints, values: Floats, count: int, noise: float, most: float = np.inf) -> Floats:
    """How far the values of each piece's seams, taken together, lie above those of the usual seam."""
    excess = values - np.median(values)
    each = (excess / (np.median(np.abs(excess)) + noise)).clip(max=most)
    number = _by_piece(seams, np.ones(len(seams)), count).clip(1)
    return np.asarray(_by_piece(seams, each, count) / np.sqrt(number))


def _by_piece(seams: Ints, values: Floats, count: int) -> Floats:
    """The total of the values of each piece's seams."""
    return np.bincount(piece_of(seams).ravel(), values.repeat(2), count).astype(float)
