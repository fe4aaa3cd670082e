"""Judge a solution of polygons from the pieces alone. It shares no logic with the solver, and is kept plain.

The rules: sides that lie corner to corner fit, no two pieces of a group overlap, each group hangs together,
and a puzzle is whole only if no toothed side is left open.
"""

import cmath
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from solver.polygon import Polygons
from solver.teeth.polygons.solve import PolygonSolution

Side = tuple[complex, complex]
_SLACK = 0.04  # of the mean side: how far corners may miss each other, and pieces reach into each other


def polygon_faults(pieces: Polygons, answer: PolygonSolution) -> Iterator[str]:
    """Everything that is wrong with an answer."""
    count = len(pieces.corners)
    if (answer.positions.shape, answer.angles.shape, answer.groups.shape) != ((count, 2), (count,), (count,)):
        yield "the answer does not give every piece one place"
        return
    groups, teeth, sides = answer.groups.tolist(), pieces.profiles.tolist(), []
    for corners, (x, y), angle in zip(pieces.corners.tolist(), answer.positions, answer.angles, strict=True):
        placed = [complex(x, y) + corner * cmath.rect(1, math.radians(angle)) for corner in corners]
        sides.append(
            [side for side in zip(placed, placed[1:] + placed[:1], strict=True) if side[0] != side[1]]
        )
    lengths = [abs(end - start) for piece in sides for start, end in piece]
    slack = _SLACK * sum(lengths) / len(lengths)

    mated: set[tuple[int, int]] = set()
    neighbours: dict[int, list[int]] = defaultdict(list)
    for piece, other in _close_pairs(sides, groups):
        if _reaches_into(sides[piece], sides[other], slack):
            yield f"piece {piece} overlaps piece {other}"
        for (own, (start, end)), (its, mate) in product(enumerate(sides[piece]), enumerate(sides[other])):
            if abs(start - mate[1]) < slack and abs(end - mate[0]) < slack:
                if teeth[other][its] != [-tooth for tooth in reversed(teeth[piece][own])]:
                    yield f"piece {piece} does not fit piece {other}"
                elif any(teeth[piece][own]):
                    mated.add((piece, own))
                    neighbours[piece].append(other)

    sizes = Counter(groups)
    if [sizes[group] for group in range(len(sizes))] != sorted(sizes.values(), reverse=True):
        yield "the groups are not numbered from the largest down"
    waiting = list({group: piece for piece, group in enumerate(groups)}.values())
    reached = set(waiting)
    while waiting:
        fresh = set(neighbours[waiting.pop()]) - reached
        reached |= fresh
        waiting += fresh
    if len(reached) < count:
        yield f"{count - len(reached)} pieces are not joined to the rest of their groups"
    open_sides = sum(any(side) for piece in teeth for side in piece) - len(mated)
    whole = None if open_sides else "solved" if len(sizes) == 1 else "several"
    if answer.verdict not in ([whole] if whole else ["impossible", "timeout"]):
        yield f"the verdict is {answer.verdict}, with {len(sizes)} groups and {open_sides} open sides"


def _close_pairs(sides: list[list[Side]], groups: list[int]) -> Iterator[tuple[int, int]]:
    """The pieces of a group that could touch, both ways round."""
    middles = [sum(start for start, _ in piece) / len(piece) for piece in sides]
    radii = [
        max(abs(start - middle) for start, _ in piece) for piece, middle in zip(sides, middles, strict=True)
    ]
    width = 2 * max(radii)
    squares = defaultdict(list)
    for piece, middle in enumerate(middles):
        squares[groups[piece], middle.real // width, middle.imag // width].append(piece)
    for (group, x, y), pieces in squares.items():
        for across, down in product((-1, 0, 1), repeat=2):
            for piece, other in product(pieces, squares.get((group, x + across, y + down), [])):
                if piece != other and abs(middles[piece] - middles[other]) < radii[piece] + radii[other]:
                    yield piece, other


def _reaches_into(piece: list[Side], other: list[Side], slack: float) -> bool:
    """Whether a line that runs just inside one of a piece's sides starts in the other piece or enters it."""
    ways = [(end - start) / abs(end - start) for start, end in piece]
    for number, (start, end) in enumerate(piece):
        way = ways[number]
        # The sharper a corner, the further from it the line must stop to stay inside.
        turns = cmath.phase(way / ways[number - 1]), cmath.phase(ways[(number + 1) % len(ways)] / way)
        head, tail = (slack * (1 + 2 * math.tan(max(turn, 0) / 2)) for turn in turns)
        if head + tail >= abs(end - start):
            continue
        first, last = start + way * (head + 1j * slack), end - way * (tail - 1j * slack)
        crossings = 0
        for one, two in other:
            before, after = (one - first) / way, (two - first) / way  # along the line, and off it
            if (before.imag > 0) != (after.imag > 0):
                along = before.real + (after - before).real * before.imag / (before - after).imag
                if 0 < along < abs(last - first):
                    return True
                crossings += along > 0
        if crossings % 2:
            return True
    return False
