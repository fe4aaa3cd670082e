"""Make puzzles: lay out cells, give each shared edge its teeth, then shuffle and turn the pieces."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Ints
from solver.chance import Chance
from solver.index import MAX_TEETH
from solver.outlines import outline_cells
from solver.work import InputError

EDGES = ("distinct", "free")


class Generated(NamedTuple):
    """A puzzle and its key. The solver is given `profiles` alone."""

    profiles: Ints  # (pieces, 4, teeth)
    cells: Ints  # (pieces, 2), row and column
    turns: Ints  # (pieces,), clockwise quarter turns that put each piece upright


def generate(
    pieces: int,
    teeth: int | None = None,
    outline: str = "rectangle",
    seed: int = 0,
    aspect: float = 1.0,
    edges: str | None = None,
    turned: bool = True,
) -> Generated:
    """A shuffled puzzle, the same for the same arguments on every platform.

    With "distinct" edges a side fits only its true mate; "free" ones are drawn independently and may
    repeat. They are distinct by default if the teeth allow, and `teeth` defaults to the fewest that do.
    """
    if teeth is not None and not 1 <= teeth <= MAX_TEETH:
        raise InputError(f"A side has from 1 to {MAX_TEETH} teeth, not {teeth}.")
    if edges not in (None, *EDGES):
        raise InputError(f"Edges are {' or '.join(EDGES)}, not {edges!r}.")
    cells = outline_cells(pieces, outline, seed, aspect)
    seams = shared_edges(cells)
    needed = fewest_teeth(len(seams))
    teeth = teeth or needed
    if edges == "free" or (edges is None and teeth < needed):
        shapes = _free_shapes(len(seams), teeth, seed)
    elif teeth >= needed:
        shapes = distinct_shapes(len(seams), teeth, seed)
    else:
        raise InputError(f"{len(seams):,} distinct edges need at least {needed} teeth, not {teeth}.")
    return scramble(cells, seams, shapes, seed, turned)


def shared_edges(cells: Ints) -> Ints:
    """The pairs of sides, (edges, 2), that meet when upright pieces lie in `cells`."""
    rows, columns = cells.T
    grid = np.full((rows.max() + 2, columns.max() + 2), -1, np.intp)
    grid[rows, columns] = np.arange(len(cells))
    right, below = grid[rows, columns + 1], grid[rows + 1, columns]
    left, above = np.flatnonzero(right >= 0), np.flatnonzero(below >= 0)
    first = np.concatenate([4 * left + 1, 4 * above + 2])
    return np.stack([first, np.concatenate([4 * right[left] + 3, 4 * below[above]])], axis=1)


def fewest_teeth(edges: int) -> int:
    """The teeth that so many distinct edges need, leaving out the sides that are their own mates."""
    return next(teeth for teeth in range(1, MAX_TEETH + 1) if 3**teeth - 3 ** (teeth // 2) >= 2 * edges)


def distinct_shapes(count: int, teeth: int, seed: int) -> Ints:
    """Rows of teeth, (count, teeth), of which none equals or fits another or fits itself."""
    half, rest = 3 ** (teeth // 2), 3 ** (teeth - teeth // 2)
    # A Feistel network shuffles all 3**teeth rows without listing them. About half are kept.
    high, low = np.divmod(np.arange(min(3**teeth, count * 9 // 4 + 400), dtype=np.int64), half)
    for round_ in range(2):
        low = (low + Chance(seed, f"low {round_}").hash(high, half)) % half
        high = (high + Chance(seed, f"high {round_}").hash(low, rest)) % rest
    middle, high = np.divmod(high, half)
    # A row's mate has `low` and `high` swapped and its middle tooth negated: keep one of the two.
    kept = np.flatnonzero((low > high) | ((low == high) & (middle == 2)))[:count]
    parts = [
        _digits(low[kept], teeth // 2),
        _digits(middle[kept], teeth % 2),
        -_digits(high[kept], teeth // 2)[:, ::-1],
    ]
    return either_way(np.hstack(parts), Chance(seed, "direction"))


def either_way(shapes: Ints, chance: Chance) -> Ints:
    """Swap about half of the rows of teeth for their mates."""
    return np.where(chance.below(2, len(shapes))[:, None] == 1, shapes, -shapes[:, ::-1])


def scramble(cells: Ints, seams: Ints, shapes: Ints, seed: int, turned: bool) -> Generated:
    """Cut each seam to its shape, then shuffle and turn the pieces."""
    count = len(cells)
    sides = np.zeros((4 * count, shapes.shape[1]), np.int8)
    sides[seams[:, 0]], sides[seams[:, 1]] = shapes, -shapes[:, ::-1]
    order = Chance(seed, "order").permutation(count)
    turns = Chance(seed, "turns").below(4 if turned else 1, count).astype(np.intp)
    profiles = sides.take(4 * order[:, None] + (np.arange(4) + turns[:, None]) % 4, axis=0)
    return Generated(profiles, cells[order], turns)


def _free_shapes(count: int, teeth: int, seed: int) -> Ints:
    numbers = Chance(seed, "teeth").below(3**teeth - 1, count)
    flat = 3**teeth // 2
    return _digits(numbers + (numbers >= flat), teeth)


def _digits(numbers: Ints, teeth: int) -> Ints:
    """Each number's digits in base 3, less one."""
    digits = np.empty((len(numbers), teeth), np.int8)
    for tooth in range(teeth):
        rest = numbers // 3
        digits[:, tooth] = numbers - 3 * rest - 1
        numbers = rest
    return digits
