"""Puzzles in which wrong pieces fit too, and which still have exactly one solution."""

from itertools import count, islice

import numpy as np

from solver.arrays import Bools, Ints
from solver.chance import Chance
from solver.generator import Generated, distinct_shapes, either_way, fewest_teeth, scramble, shared_edges
from solver.index import index_teeth
from solver.outlines import outline_cells
from solver.search import Search
from solver.work import InputError, Progress, Work, finish

MAX_FIENDISH = 10_000
_LABEL = "Proving that there is one solution"


def generate_fiendish(
    pieces: int, outline: str = "rectangle", seed: int = 0, aspect: float = 1.0, turned: bool = True
) -> Work[Generated]:
    """A puzzle whose edges share a few shapes, drawn again until the solver proves it unique.

    The proof's budget is counted in steps of the search, so a seed gives the same puzzle everywhere.
    """
    if pieces > MAX_FIENDISH:
        raise InputError(f"A fiendish puzzle has at most {MAX_FIENDISH:,} pieces, not {pieces:,}.")
    cells = outline_cells(pieces, outline, seed, aspect)
    seams = shared_edges(cells)
    # Nothing but its own shape can hold a seam that lies in no block of four pieces.
    loose = ~_in_a_block(seams, pieces)
    # More rivals than this, and no group can get started without a long search.
    rivals = next(number for number in count(2) if 8 * (number + 1) ** 3 > 27 * pieces)
    # Beyond each loose seam, the search has to get started afresh.
    held = int(np.count_nonzero(~loose))
    rivals = min(rivals, 2 + held // max(len(seams) - held, 1))
    palette = max(1, held // rivals)
    for attempt in count():
        yield Progress(1 - 0.7**attempt, _LABEL)
        draw = int(Chance(seed, f"fiendish {attempt}").below(2**62, 1)[0])
        shapes = _draw(cells, seams, loose, palette + attempt // 4 * (1 + palette // 8), draw)
        puzzle = scramble(cells, seams, shapes, draw, turned)
        index = finish(index_teeth(puzzle.profiles))
        if pieces > 1 and len(index.twins()):
            continue
        found = Search(index).solutions()
        solutions = 0
        for item in islice(found, 200 + pieces // 4):
            solutions += not isinstance(item, Progress)
            if solutions > 1:
                break
            yield Progress(1 - 0.7 ** (attempt + 1), _LABEL)
        if solutions == 1 and next(found, None) is None:
            break
    return puzzle


def _in_a_block(seams: Ints, pieces: int) -> Bools:
    """Whether each seam between upright pieces is one of the four inside a 2 x 2 block."""
    beside = np.full((pieces + 1, 4), pieces, np.intp)  # the last row stands for no piece
    beside.ravel()[seams] = seams[:, ::-1] // 4
    piece, along = seams[:, 0] // 4, seams[:, 0] % 4
    diagonal = np.minimum(*(beside[beside[piece, (along + turn) % 4], along] for turn in (1, 3)))
    inside: Bools = diagonal < pieces
    return inside


def _draw(cells: Ints, seams: Ints, loose: Bools, palette: int, seed: int) -> Ints:
    """Teeth for each seam: a shape from the palette, or its own if it is loose or would make twins."""
    own = int(np.count_nonzero(loose))
    spare = own // 16 + len(cells) // 200
    teeth = fewest_teeth(own + spare + palette - palette // 5)
    stock = distinct_shapes(own + spare + palette, teeth, seed)
    palette = len(stock) - own - spare
    numbers = Chance(seed, "palette").permutation(len(seams))
    numbers[~loose] = np.argsort(numbers[~loose]) % palette
    numbers[loose] = palette + np.arange(own)
    shapes = either_way(stock[numbers], Chance(seed, "turn"))
    puzzle = scramble(cells, seams, shapes, seed, turned=False)
    reading_order = np.lexsort(puzzle.cells.T[::-1])
    twins = finish(index_teeth(puzzle.profiles[reading_order])).twins()
    seam_of = np.zeros(len(cells), np.intp)
    np.maximum.at(seam_of, seams // 4, np.arange(len(seams))[:, None])
    for twin, shape in zip(twins, stock[palette + own :], strict=False):
        shapes[seam_of[twin]] = shape
    return shapes
