"""Judge a solution from the pieces alone. It shares no logic with the solver, and is kept plain.

The rule: wherever two pieces of a group touch, their sides are toothed and fit. With a tolerance,
so many known teeth may differ on a seam, or stand on a side at the border.
"""

from collections import Counter
from collections.abc import Iterator

from solver.arrays import Ints
from solver.teeth.index import UNKNOWN
from solver.teeth.solve import Solution

_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def faults(pieces: Ints, answer: Solution, tolerance: int = 0) -> Iterator[str]:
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

    seams, borders = set(), set()  # side, its mate or -1, and the teeth that differ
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
                own = (direction - turns[piece]) % 4
                other = piece_at.get((group, row + down, column + across))
                if other is None:
                    borders.add((4 * piece + own, -1, _shown(sides[own])))
                    continue
                met = (direction + 2 - turns[other]) % 4
                toothed, differing = _compare(sides[own], pieces[other, met].tolist())
                if differing and piece < other:
                    seams.add((4 * piece + own, 4 * other + met, differing))
                if not toothed:
                    yield f"piece {other} lies against a flat side of piece {piece}"
                elif differing > tolerance:
                    yield f"piece {piece} does not fit piece {other}"
                elif not reached[other]:
                    reached[other] = True
                    waiting.append(other)
    open_sides = sum(teeth > tolerance for _, _, teeth in borders)
    whole = None if open_sides else "solved" if len(sizes) == 1 else "several"
    if answer.verdict not in ([whole] if whole else ["impossible", "timeout"]):
        yield f"the verdict is {answer.verdict}, with {len(sizes)} groups and {open_sides} open sides"
    misfits = sorted(seams | {border for border in borders if whole and border[2]})
    if answer.misfits.tolist() != [list(misfit) for misfit in misfits]:
        yield f"the misfits are not the {len(misfits)} seams and borders that differ"


def _shown(side: list[int] | int) -> int:
    """The known teeth of a side. A colour counts as one."""
    return side.count(1) + side.count(-1) if isinstance(side, list) else int(side != 0)


def _compare(side: list[int] | int, other: list[int] | int) -> tuple[bool, int]:
    """Whether a seam can have a tooth, and how many of its known teeth differ."""
    if isinstance(side, int) or isinstance(other, int):
        return bool(side or other), int(side != other)
    pairs = list(zip(side, reversed(other), strict=True))
    toothed = _shown(side + other) > 0 or (UNKNOWN, UNKNOWN) in pairs
    return toothed, sum(ours != -theirs and UNKNOWN not in (ours, theirs) for ours, theirs in pairs)
