"""Make puzzles: choose the cells, give each edge its teeth, then shuffle and turn the pieces."""

from solver.make.fiendish import MAX_FIENDISH, fiendish_puzzle
from solver.make.outlines import outline_cells
from solver.make.profiles import Generated, distinct_profiles, fewest_teeth, free_profiles, scramble
from solver.square import upright_joins
from solver.teeth.index import MAX_TEETH
from solver.work import InputError, Work, blocking

EDGES = ("distinct", "free", "fiendish")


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
    to the fewest that do.
    """
    if edges not in (None, *EDGES):
        raise InputError(f"There are no edges called {edges!r}; choose from {', '.join(EDGES)}.")
    if teeth is not None and not 1 <= teeth <= MAX_TEETH:
        raise InputError(f"A side has from 1 to {MAX_TEETH} teeth, not {teeth}.")
    if edges == "fiendish" and teeth is not None:
        raise InputError("A fiendish puzzle chooses its own number of teeth: leave it out.")
    if edges == "fiendish" and pieces > MAX_FIENDISH:
        raise InputError(f"A fiendish puzzle has at most {MAX_FIENDISH:,} pieces, not {pieces:,}.")
    cells = outline_cells(pieces, outline, seed, aspect)
    joins = upright_joins(cells)
    if edges == "fiendish":
        return (yield from fiendish_puzzle(cells, joins, seed, turned))
    needed = fewest_teeth(len(joins))
    teeth = teeth or needed
    if edges == "distinct" and teeth < needed:
        raise InputError(f"{len(joins):,} distinct edges need at least {needed} teeth, not {teeth}.")
    draw = free_profiles if edges == "free" or teeth < needed else distinct_profiles
    return scramble(cells, joins, draw(len(joins), teeth, seed), seed, turned)


generate = blocking(generating)


def generate_fiendish(
    pieces: int, outline: str = "rectangle", seed: int = 0, aspect: float = 1.0, turned: bool = True
) -> Work[Generated]:
    return generating(pieces, None, outline, seed, aspect, "fiendish", turned)
