"""The cells that a puzzle covers. Only exact arithmetic is used, so every platform agrees."""

import heapq
import math

import numpy as np

from solver.arrays import Floats, Ints
from solver.make.rng import Rng
from solver.teeth.index import MAX_PIECES
from solver.work import InputError

OUTLINES = ("rectangle", "ragged", "disc", "heart", "star", "hexagon", "diamond", "lace")

# The right half of each shape, as (x, y) from top to bottom. All of it can be seen from the origin.
_HALVES = {
    "heart": [
        *[(0, -52), (12, -72), (30, -86), (52, -91), (74, -85), (91, -69), (100, -44)],
        *[(97, -16), (84, 10), (62, 36), (30, 66), (0, 96)],
    ],
    "star": [(0, -100), (29, -40), (95, -31), (48, 15), (59, 81), (0, 50)],
    "hexagon": [(0, -87), (50, -87), (100, 0), (50, 87), (0, 87)],
    "diamond": [(0, -100), (100, 0), (0, 100)],
}
_ONE_HOLE_IN = {"ragged": 16, "lace": 3}
# How far from the aspect a full rectangle may be. Among a few pieces a short row is the worse blemish.
_MOST_STRETCH, _MOST_STRETCH_OF_FEW, _FEW = 1.3, 1.7, 60


def outline_cells(pieces: int, outline: str = "rectangle", seed: int = 0, aspect: float = 1.0) -> Ints:
    """Exactly `pieces` connected cells, (pieces, 2) as row and column from 0, in reading order.

    `aspect` is the wish for columns / rows. The named shapes keep their own proportions.
    """
    aspect = check_outline(pieces, outline, aspect)
    if outline == "rectangle":
        return np.stack(np.divmod(np.arange(pieces), _columns(pieces, aspect)), axis=1)
    if outline in _ONE_HOLE_IN:
        costs = _rough_costs(pieces, aspect, _ONE_HOLE_IN[outline], Rng(seed, "outline"))
    else:
        costs = _shape_costs(pieces, outline)
    cells = flood(costs, pieces)
    from_origin: Ints = cells - cells.min(axis=0)
    return from_origin


def check_outline(pieces: int, outline: str, aspect: float) -> float:
    """Refuse what cannot be made, and return the nearest aspect that so many pieces allow."""
    if outline not in OUTLINES:
        raise InputError(f"There is no outline called {outline!r}; choose from {', '.join(OUTLINES)}.")
    if not 1 <= pieces <= MAX_PIECES:
        raise InputError(f"A puzzle has from 1 to {MAX_PIECES:,} pieces, not {pieces:,}.")
    if not 0 < aspect < math.inf:
        raise InputError(f"The aspect ratio must be more than 0, not {aspect}.")
    return min(max(aspect, 1 / pieces), pieces)


def _columns(pieces: int, aspect: float) -> int:
    """The width of the full rectangle nearest to the aspect, or of one with a short last row."""
    divisors = [d for d in range(1, math.isqrt(pieces) + 1) if pieces % d == 0]

    def stretch(columns: int) -> float:
        ratio = columns * columns / pieces / aspect
        return max(ratio, 1 / ratio)

    best = min([pieces // d for d in divisors] + divisors, key=stretch)
    if stretch(best) <= (_MOST_STRETCH if pieces > _FEW else _MOST_STRETCH_OF_FEW):
        return best
    ideal = math.sqrt(pieces * aspect)
    near = range(max(1, round(ideal * 0.92)), round(ideal * 1.08) + 1)  # take the fullest last row
    return min(near, key=lambda columns: (-pieces % columns, stretch(columns)))


def _shape_costs(pieces: int, outline: str) -> Floats:
    """For each cell, the size at which the shape reaches it."""
    reach = int(math.sqrt(pieces) * 0.9) + 2  # as far as the star's points
    # An even count has no middle column, which lets its two halves be mirror images.
    line = np.arange(-reach, reach + pieces % 2) + (0.0 if pieces % 2 else 0.5)
    x, y = np.meshgrid(np.abs(line), line)
    if outline == "disc":
        squares: Floats = x * x + y * y
        return squares
    corner_x, corner_y = np.array(_HALVES[outline], dtype=np.float64).T
    bearings = corner_y / (corner_x + np.abs(corner_y))
    edge = np.searchsorted(bearings[1:-1], y / np.maximum(x + np.abs(y), 0.5))
    run, rise = np.diff(corner_x), np.diff(corner_y)
    costs: Floats = (x * rise[edge] - y * run[edge]) / (corner_x[:-1] * rise - corner_y[:-1] * run)[edge]
    return costs


def _rough_costs(pieces: int, aspect: float, one_hole_in: int, rng: Rng) -> Floats:
    """Distances from the middle of a box, made uneven, and out of reach for the cells to skip."""
    rows = math.sqrt(pieces / aspect)
    down, across = int(rows * 0.75) + 3, int(rows * aspect * 0.75) + 3
    y, x = np.abs(np.mgrid[-down : down + 1, -across : across + 1])
    distance = np.maximum(y * math.sqrt(aspect), x / math.sqrt(aspect))
    fine = rng.below(1000, y.size).reshape(y.shape)
    coarse = rng.below(1000, y.size).reshape(y.shape).repeat(3, 0).repeat(3, 1)[: len(y), : y.shape[1]]
    skipped = rng.below(one_hole_in, y.size).reshape(y.shape) == 0
    roughness = min(1.0 + math.sqrt(pieces) / 12, 4.0)  # cells by which the border wanders
    costs: Floats = distance + (fine + coarse) * (roughness / 2000) + skipped * float(pieces)
    return costs


def flood(costs: Floats, pieces: int) -> Ints:
    """Grow from the cheapest cell, always into the cheapest neighbour."""
    height, width = costs.shape
    by_cost = np.argsort(costs, axis=None, kind="stable")
    stride = width + 2
    places = by_cost // width * stride + by_cost % width + stride + 1
    ranks = np.zeros((height + 2) * stride, np.intp)  # 0 marks the margin and the cells already reached
    ranks[places[1:]] = np.arange(1, len(places))
    place_of, rank_of = places.tolist(), ranks.tolist()
    reached, taken = [0], []
    for _ in range(pieces):
        place = place_of[heapq.heappop(reached)]
        taken.append(place)
        for neighbour in (place - stride, place - 1, place + 1, place + stride):
            if rank_of[neighbour]:
                heapq.heappush(reached, rank_of[neighbour])
                rank_of[neighbour] = 0
    return np.stack(np.divmod(np.sort(taken), stride), axis=1)
