"""Profiles that are bold to look at: a few broad runs of equal teeth, and no narrow one."""

from functools import cache
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.make.profiles import digits, distinct_profiles, either_way, fewest_teeth
from solver.make.rng import Rng


class _Family(NamedTuple):
    teeth: int
    shortest: int  # teeth in a run
    most_runs: int  # not counting a gap at either end, which only lengthens the plain margin


# Each family holds more profiles than the last. A square's side is long enough for five runs. Shorter sides
# have three at most, and so need more teeth for as many profiles.
_LONG_SIDES = [_Family(5, 1, 5), _Family(6, 1, 5), *(_Family(teeth, 2, 5) for teeth in range(10, 17))]
_SHORT_SIDES = [
    _Family(teeth, shortest, 3)
    for shortest, counts in enumerate([(4,), (8, 10), (14, 16), (20, 22, 24), (28, 30, 32)], start=1)
    for teeth in counts
]
_FEWEST_RUNS = 2


def bold_profiles(lengths: Floats, seed: int, short: bool) -> Ints:
    """A profile for each of these sides, of which none equals or fits another."""
    count = len(lengths)
    for family in _SHORT_SIDES if short else _LONG_SIDES:
        if len(stock := _members(family)) >= count:
            chosen = digits(stock[Rng(seed, "bold").permutation(len(stock))[:count]], family.teeth)
            if short:  # the shortest sides get the fewest runs
                runs = np.count_nonzero(np.diff(chosen, prepend=0, append=0), axis=1)
                chosen[np.argsort(lengths.round(1), kind="stable")] = chosen[np.argsort(runs, kind="stable")]
            return either_way(chosen, Rng(seed, "direction"))
    return distinct_profiles(count, fewest_teeth(count), seed)  # more than any game has


@cache
def _members(family: _Family) -> Ints:
    """One of each profile and its mate, as numbers in base 3, with at least half of the teeth not gaps."""
    own, mate = np.zeros((2, 1), np.int64)
    last, run, runs, solid = np.zeros((4, 1), np.int8)
    run += family.shortest  # the margin is a gap, and long enough
    levels = np.array([[-1], [0], [1]], np.int8)
    for tooth in range(family.teeth):
        left = family.teeth - tooth
        can_start = (levels == 0) | ((left >= family.shortest) & (runs < family.most_runs))
        digit, row = np.nonzero((levels == last) | ((run >= family.shortest) & can_start))
        level, digit = levels[digit, 0], digit.astype(np.int64)
        same = level == last[row]
        own, mate = own[row] + digit * 3**tooth, mate[row] + (2 - digit) * 3 ** (left - 1)
        last, run, runs, solid = level, run[row] * same + 1, runs[row] + ~same, solid[row] + (level != 0)
    return np.asarray(own[(own > mate) & (runs - (last == 0) >= _FEWEST_RUNS) & (2 * solid >= family.teeth)])
