"""Make puzzles: choose the cells, give each edge its teeth, then shuffle and turn the pieces."""

import numpy as np

from solver.arrays import Floats, Ints
from solver.make.bold import bold_profiles
from solver.make.fiendish import MAX_FIENDISH, fiendish_puzzle
from solver.make.outlines import outline_cells
from solver.make.profiles import Generated, distinct_profiles, fewest_teeth, free_profiles, scramble
from solver.square import upright_joins
from solver.teeth.index import MAX_TEETH
from solver.work import InputError, Work, blocking

EDGES = ("distinct", "free", "fiendish", "bold")


def generating(
    pieces: int,
    teeth: int | None = None,
    outline: str = "rectangle",
    seed: int = 0,
    aspect: float = 1.0,
    edges: str | None = None,
    turned: bool = True,
) -> Work[Generated]:
    """A shuffled puzzle, the same for the same arguments on every platform.

    With "distinct" edges a side fits only its true mate, "free" ones are drawn independently, and "fiendish"
    ones repeat but leave one solution. They are distinct by default if the teeth allow, and `teeth` defaults
    to the fewest that do. "bold" edges are distinct too, with more teeth in a few broad runs.
    """
    _check_edges(teeth, edges)
    if edges == "fiendish" and pieces > MAX_FIENDISH:
        raise InputError(f"A fiendish puzzle has at most {MAX_FIENDISH:,} pieces, not {pieces:,}.")
    cells = outline_cells(pieces, outline, seed, aspect)
    joins = upright_joins(cells)
    if edges == "fiendish":
        return (yield from fiendish_puzzle(cells, joins, seed, turned))
    return scramble(cells, joins, drawn_profiles(np.ones(len(joins)), teeth, edges, seed), seed, turned)


generate = blocking(generating)


def generate_fiendish(
    pieces: int, outline: str = "rectangle", seed: int = 0, aspect: float = 1.0, turned: bool = True
) -> Work[Generated]:
    return generating(pieces, None, outline, seed, aspect, "fiendish", turned)


def drawn_profiles(
    lengths: Floats, teeth: int | None, edges: str | None, seed: int, short: bool = False
) -> Ints:
    """A profile for each edge of these lengths. `short` says that most are shorter than a square's."""
    _check_edges(teeth, edges)
    if edges == "bold":
        return bold_profiles(lengths, seed, short)
    count = len(lengths)
    needed = fewest_teeth(count)
    teeth = teeth or needed
    if edges == "distinct" and teeth < needed:
        raise InputError(f"{count:,} distinct edges need at least {needed} teeth, not {teeth}.")
    draw = free_profiles if edges == "free" or teeth < needed else distinct_profiles
    return draw(count, teeth, seed)


def _check_edges(teeth: int | None, edges: str | None) -> None:
    if edges not in (None, *EDGES):
        raise InputError(f"There are no edges called {edges!r}; choose from {', '.join(EDGES)}.")
    if teeth is not None and not 1 <= teeth <= MAX_TEETH:
        raise InputError(f"A side has from 1 to {MAX_TEETH} teeth, not {teeth}.")
    if edges in ("fiendish", "bold") and teeth is not None:
        raise InputError(f"A {edges} puzzle chooses its own number of teeth: leave it out.")
