"""Draw a profile for each join, and cut the pieces to them."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Ints
from solver.make.rng import Rng
from solver.square import DIRECTIONS, side_of
from solver.teeth.index import MAX_TEETH


class Generated(NamedTuple):
    """A puzzle and its key. The solver is given `profiles` alone."""

    profiles: Ints  # (pieces, 4, teeth)
    cells: Ints  # (pieces, 2), row and column
    turns: Ints  # (pieces,), clockwise quarter turns that put each piece upright


def fewest_teeth(edges: int) -> int:
    """The teeth that so many distinct edges need, leaving out the sides that are their own mates."""
    return next(teeth for teeth in range(1, MAX_TEETH + 1) if 3**teeth - 3 ** (teeth // 2) >= 2 * edges)


def distinct_profiles(count: int, teeth: int, seed: int) -> Ints:
    """Profiles, (count, teeth), of which none equals or fits another or fits itself."""
    half, rest = 3 ** (teeth // 2), 3 ** (teeth - teeth // 2)
    # A Feistel network shuffles all 3**teeth rows without listing them. About half are kept.
    high, low = np.divmod(np.arange(min(3**teeth, count * 9 // 4 + 400), dtype=np.int64), half)
    for round_ in range(2):
        low = (low + Rng(seed, f"low {round_}").hash(high, half)) % half
        high = (high + Rng(seed, f"high {round_}").hash(low, rest)) % rest
    middle, high = np.divmod(high, half)
    # A row's mate has `low` and `high` swapped and its middle tooth negated: keep one of the two.
    kept = np.flatnonzero((low > high) | ((low == high) & (middle == 2)))[:count]
    parts = [
        digits(low[kept], teeth // 2),
        digits(middle[kept], teeth % 2),
        -digits(high[kept], teeth // 2)[:, ::-1],
    ]
    return either_way(np.hstack(parts), Rng(seed, "direction"))


def either_way(profiles: Ints, rng: Rng) -> Ints:
    """Swap about half of the profiles for their mates."""
    return np.where(rng.below(2, len(profiles))[:, None] == 1, profiles, -profiles[:, ::-1])


def scramble(cells: Ints, joins: Ints, profiles: Ints, seed: int, turned: bool) -> Generated:
    """Cut each join to its profile, then shuffle and turn the pieces."""
    count = len(cells)
    sides = np.zeros((4 * count, profiles.shape[1]), np.int8)
    sides[joins[:, 0]], sides[joins[:, 1]] = profiles, -profiles[:, ::-1]
    order = Rng(seed, "order").permutation(count)
    turns = Rng(seed, "turns").below(4 if turned else 1, count).astype(np.intp)
    shuffled = sides.take(side_of(order[:, None], np.array(DIRECTIONS), -turns[:, None]), axis=0)
    return Generated(shuffled, cells[order], turns)


def free_profiles(count: int, teeth: int, seed: int) -> Ints:
    """Profiles, (count, teeth), drawn independently from all but the flat one."""
    numbers = Rng(seed, "teeth").below(3**teeth - 1, count)
    flat = 3**teeth // 2
    return digits(numbers + (numbers >= flat), teeth)


def digits(numbers: Ints, teeth: int) -> Ints:
    """Each number's digits in base 3, less one."""
    rows = np.empty((len(numbers), teeth), np.int8)
    for tooth in range(teeth):
        rest = numbers // 3
        rows[:, tooth] = numbers - 3 * rest - 1
        numbers = rest
    return rows
