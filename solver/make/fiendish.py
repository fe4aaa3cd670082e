"""Puzzles in which a side fits several others, and which still have exactly one solution.

Share codes depend on every number here, and on how often the search pauses: pauses are the proof's budget.
"""

from itertools import count

import numpy as np

from solver.arrays import Bools, Ints
from solver.make.profiles import Generated, distinct_profiles, either_way, fewest_teeth, scramble
from solver.make.rng import Rng
from solver.square import DIRECTIONS, direction_of, piece_of
from solver.teeth.index import index_teeth
from solver.teeth.search.strategy import Search
from solver.work import Pausing, Progress, Work, finish, reporting

MAX_FIENDISH = 10_000
_REDRAW_CHANCE = 0.7  # roughly; it only paces the progress bar
_DRAWS_PER_PALETTE = 4  # then the palette grows by an eighth, which makes a second solution rarer


def fiendish_puzzle(cells: Ints, joins: Ints, seed: int, turned: bool) -> Work[Generated]:
    """Deal a small palette of profiles over the joins, again and again until one solution is proved."""
    # Nothing but a profile of its own can hold a join that lies in no loop.
    loose = ~_in_a_loop(joins, len(cells))
    held = int(np.count_nonzero(~loose))
    # With more rivals than 1.5 times the cube root of the pieces, no group starts without a long search.
    rivals = next(number for number in count(2) if 8 * (number + 1) ** 3 > 27 * len(cells))
    # Beyond each loose join, the search has to start afresh.
    rivals = min(rivals, 2 + held // max(len(joins) - held, 1))
    palette = max(1, held // rivals)
    for attempt in count():
        progress = Progress(1 - _REDRAW_CHANCE**attempt, "Proving that there is one solution")
        yield progress
        draw = int(Rng(seed, f"fiendish {attempt}").below(2**62, 1)[0])
        extra = attempt // _DRAWS_PER_PALETTE * (1 + palette // 8)
        puzzle = scramble(cells, joins, _deal(cells, joins, loose, palette + extra, draw), draw, turned)
        if (yield from reporting(_proved_unique(puzzle.profiles), progress)):
            break
    return puzzle


def _proved_unique(profiles: Ints) -> Pausing[bool]:
    """The budget is counted in pauses, not seconds, so that a seed gives the same puzzle everywhere."""
    index = yield from index_teeth(profiles)
    if index.pieces > 1 and len(index.twins()):
        return False
    solutions, budget = 0, 200 + index.pieces // 4
    for spent, joins in enumerate(Search(index).solutions()):
        solutions += joins is not None
        if solutions > 1 or spent == budget:
            return False
        yield
    return solutions == 1


def _in_a_loop(joins: Ints, pieces: int) -> Bools:
    """Whether each join between upright pieces is one of the four inside a 2 x 2 block."""
    beside = np.full((pieces + 1, len(DIRECTIONS)), pieces, np.intp)  # the last row stands for no piece
    beside.ravel()[joins] = piece_of(joins[:, ::-1])
    sides = joins[:, 0]
    flanks = (beside[piece_of(sides), direction_of(sides, turns)] for turns in (1, -1))
    inside: Bools = np.minimum(*(beside[flank, direction_of(sides)] for flank in flanks)) < pieces
    return inside


def _deal(cells: Ints, joins: Ints, loose: Bools, palette: int, seed: int) -> Ints:
    """A profile for each join: one from the palette, or its own if it is loose or would make twins."""
    own = int(np.count_nonzero(loose))
    spare = own // 16 + len(cells) // 200  # for telling twins apart
    teeth = fewest_teeth(own + spare + palette - palette // 5)  # give up a fifth of it to save a tooth
    stock = distinct_profiles(own + spare + palette, teeth, seed)
    palette = len(stock) - own - spare
    numbers = Rng(seed, "palette").permutation(len(joins))
    numbers[~loose] = np.argsort(numbers[~loose]) % palette
    numbers[loose] = palette + np.arange(own)
    dealt = either_way(stock[numbers], Rng(seed, "turn"))
    puzzle = scramble(cells, joins, dealt, seed, turned=False)
    reading_order = np.lexsort(puzzle.cells.T[::-1])
    twins = finish(index_teeth(puzzle.profiles[reading_order])).twins()
    last_join = np.zeros(len(cells), np.intp)
    np.maximum.at(last_join, piece_of(joins), np.arange(len(joins))[:, None])
    for twin, profile in zip(twins, stock[palette + own :], strict=False):
        dealt[last_join[twin]] = profile
    return dealt
