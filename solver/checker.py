"""Judge a solution from the pieces alone. It shares no logic with the solver, and is kept plain.

The rule: wherever two pieces of a group touch, their sides are toothed and fit.
"""

from collections import Counter
from collections.abc import Iterator

from solver.arrays import Ints
from solver.teeth.solve import Solution

_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def faults(pieces: Ints, answer: Solution) -> Iterator[str]:
    """Everything that is wrong with an answer, for teeth (pieces, 4, teeth) or colours (pieces, 4)."""
    count = len(pieces)
    if (answer.cells.shape, answer.turns.shape, answer.groups.shape) != ((count, 2), (count,), (count,)):
        yield "the answer does not give every piece one place"
        return
    turns, groups = answer.turns.tolist(), answer.groups.tolist()
    places = list(zip(groups, *answer.cells.T.tolist(), strict=True))
    piece_at = {place: piece for piece, place in enumerate(places)}
    if len(piece_at) < count:
        yield "two pieces lie in one cell"
    sizes = Counter(groups)
    if [sizes[group] for group in range(len(sizes))] != sorted(sizes.values(), reverse=True):
        yield "the groups are not numbered from the largest down"

    open_sides = 0
    reached, started = [False] * count, set()
    for first in range(count):
        if reached[first]:
            continue
        if groups[first] in started:
            yield f"piece {first} is not joined to the rest of its group"
        started.add(groups[first])
        reached[first], waiting = True, [first]
        while waiting:
            piece = waiting.pop()
            group, row, column = places[piece]
            sides = pieces[piece].tolist()
            for direction, (down, across) in enumerate(_STEPS):
                side = sides[(direction - turns[piece]) % 4]
                toothed = any(side) if pieces.ndim == 3 else side != 0
                other = piece_at.get((group, row + down, column + across))
                if other is None:
                    open_sides += toothed
                    continue
                mate = [-tooth for tooth in reversed(side)] if pieces.ndim == 3 else side
                if not toothed:
                    yield f"piece {other} lies against a flat side of piece {piece}"
                elif pieces[other, (direction + 2 - turns[other]) % 4].tolist() != mate:
                    yield f"piece {piece} does not fit piece {other}"
                elif not reached[other]:
                    reached[other] = True
                    waiting.append(other)
    whole = None if open_sides else "solved" if len(sizes) == 1 else "several"
    if answer.verdict not in ([whole] if whole else ["impossible", "timeout"]):
        yield f"the verdict is {answer.verdict}, with {len(sizes)} groups and {open_sides} open sides"
