"""Wear a puzzle's teeth, and hide some of its sides."""

import numpy as np

from solver.arrays import Ints
from solver.graph import components
from solver.make.profiles import Generated
from solver.make.rng import Rng
from solver.square import Layout, piece_of
from solver.teeth.index import UNKNOWN, as_profiles
from solver.teeth.seams import MAX_INEXACT
from solver.work import InputError


def wear_down(puzzle: Generated, wear: float = 0.0, hide: float = 0.0, seed: int = 0) -> Generated:
    """The puzzle with a share `wear` of its teeth changed, and a share `hide` of its sides `UNKNOWN`.

    Flat sides stay flat and toothed sides stay toothed, so the key is still a solution at some tolerance.
    """
    check_wear(len(puzzle.profiles), wear, hide)
    profiles = as_profiles(puzzle.profiles).copy()
    sides = profiles.reshape(-1, profiles.shape[2])
    toothed = np.flatnonzero(sides.any(axis=1))
    worn, rng = sides[toothed], Rng(seed, "wear")
    changed = rng.permutation(worn.size)[: round(wear * worn.size)]
    worn.flat[changed] = (worn.flat[changed] + 2 + rng.below(2, len(changed))) % 3 - 1
    kept = worn.any(axis=1)
    sides[toothed[kept]] = worn[kept]
    sides[_hidden(puzzle, round(hide * len(sides)), Rng(seed, "hide"))] = UNKNOWN
    return puzzle._replace(profiles=profiles)


def check_wear(pieces: int, wear: float, hide: float) -> None:
    for name, share in [("teeth to wear", wear), ("sides to hide", hide)]:
        if not 0 <= share <= 1:
            raise InputError(f"The share of {name} is from 0 to 1 (0.02 is 2%), not {share:g}.")
    if pieces > MAX_INEXACT:
        raise InputError(
            f"A worn or partly hidden puzzle has at most {MAX_INEXACT:,} pieces, not {pieces:,}."
        )


def key_joins(puzzle: Generated) -> Ints:
    """The sides that meet in the key, (joins, 2)."""
    return Layout(puzzle.cells, puzzle.turns, np.zeros_like(puzzle.turns)).contacts()[0]


def _hidden(puzzle: Generated, count: int, rng: Rng) -> Ints:
    """Up to so many sides. The seams left in sight still link all pieces, or places would be guesswork."""
    pieces = len(puzzle.profiles)
    order, joins = rng.permutation(4 * pieces), key_joins(puzzle)
    joins = joins[np.argsort(joins.min(axis=1))]
    while True:
        seen = ~np.isin(joins, order[:count]).any(axis=1)
        parts = components(pieces, *piece_of(joins[seen]).T)[piece_of(joins)]
        cut = parts[:, 0] != parts[:, 1]
        if not cut.any():
            return order[:count]
        one_for_each_part = np.unique(parts[cut].max(axis=1), return_index=True)[1]
        order = order[~np.isin(order, joins[cut][one_for_each_part])]
