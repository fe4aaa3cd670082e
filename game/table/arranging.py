"""Laying pieces out with no overlap: the deal, tidy rows, and free room."""

import math
import random

import numpy as np

from game.table.puzzle import Puzzle
from game.table.table import Table, size_classes
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box

GAP = 0.14  # between pieces that are laid out
BODY_REACH = 0.5  # from a piece's centre, leaving out its knobs
HIDING_REACH = 0.25  # a piece whose centre is about this near another's shows too little to be noticed


def deal(puzzle: Puzzle, aspect: float, seed: int, angles: Floats) -> Table:
    """Scatter the pieces round a clear centre, over an area as wide for its height as the window."""
    chance = random.Random(seed)  # numpy.random is slow to import in a browser
    loose, positions = np.flatnonzero(puzzle.parts == 0), np.zeros(puzzle.count, complex)
    slots = _slots_round_board(puzzle, aspect, len(loose), np.zeros(0, complex))
    jitter = np.array([chance.random() - 0.5 for _ in range(2 * len(loose))]).view(complex) * 0.9 * GAP
    positions[loose] = slots[chance.sample(range(len(slots)), len(loose))] + jitter
    return Table.dealt(puzzle, positions, angles)


def deal_into_tray(puzzle: Puzzle, seed: int, angles: Floats) -> Table:
    """Shuffle the pieces into the first tray."""
    places = np.array(random.Random(seed).sample(range(puzzle.count), puzzle.count), complex)
    return Table.dealt(puzzle, places, angles, tray=1)


def deal_again(table: Table, pieces: Ints, keys: Floats, aspect: float) -> None:
    """Lay loose pieces round the board, in order of their keys."""
    slots = _slots_round_board(table.puzzle, aspect, len(pieces), _others(table, pieces))
    _fill(table, pieces, keys, _clockwise(slots, table.puzzle.board))


def lay_in_rows(table: Table, pieces: Ints, keys: Floats, near: complex) -> None:
    """Lay loose pieces in free room close to a point, in order of their keys."""
    _fill(table, pieces, keys, _free_slots(table.puzzle, len(pieces), near, _others(table, pieces)))


def set_down(table: Table, chosen: Bools, near: complex) -> None:
    """Move these groups to free room on the table, close to a point. Those on the board stay."""
    for anchor in np.flatnonzero(chosen & (table.sizes > 1) & ~table.locked & table.is_anchor):
        members = table.members(anchor)
        box = table.bounds(members)
        side = max(box.size.real, box.size.imag) + GAP
        table.carry(
            anchor, _free_slots(table.puzzle, 1, near, _others(table, members), side)[0] - box.centre, tray=0
        )
    if len(loose := np.flatnonzero(chosen & table.loose)):
        lay_in_rows(table, loose, table.position.real, near)


def uncover(table: Table, laid: Bools) -> None:
    """Move aside the groups that these pieces, just laid down, wholly hide.

    Smaller groups lie on top anyway, so only those of about the same size can be hidden.
    """
    classes, piece = size_classes(table.sizes), int(laid.argmax())
    below = ~laid & (table.tray == 0) & table.bounds(laid).holds(table.position)
    for size_class in set(classes[laid].tolist()) & set(classes[below].tolist()):
        alike = classes == size_class
        reach = HIDING_REACH if size_class == 1 else 2 * HIDING_REACH  # a group has no gaps between pieces
        steps = np.arange(-reach, reach + 1e-6, HIDING_REACH)
        shade = _cell_keys(table.position[laid & alike, None] + (steps[:, None] + 1j * steps).ravel())
        hidden = below & alike
        hidden[hidden] = np.isin(_cell_keys(table.position[hidden]), shade)
        set_down(table, ~table.members(~hidden), table.position[piece])


def keep_within(table: Table, box: Box) -> None:
    """Push back every group whose pieces' bodies reach out of a box."""
    inner = box.grown(-BODY_REACH)
    for anchor in np.unique(table.group[~inner.holds(table.position) & ~table.locked]):
        low, high = Box.around(table.position[table.members(anchor)])
        short, over = inner.low - low, inner.high - high
        table.carry(
            anchor, complex(max(0, short.real) + min(0, over.real), max(0, short.imag) + min(0, over.imag))
        )


def _others(table: Table, pieces: Ints | Bools) -> Complexes:
    """Where the rest of the pieces on the table lie."""
    others = table.tray == 0
    others[pieces] = False
    return table.position.compress(others)


def _fill(table: Table, pieces: Ints, keys: Floats, slots: Complexes) -> None:
    pieces = np.sort(pieces)
    ranks = np.argsort(keys[pieces], kind="stable").argsort()
    table.carry(pieces, slots[ranks] - table.position[pieces], tray=0)


def _cell_keys(points: Complexes) -> Ints:
    cells = np.floor(points.view(float) / HIDING_REACH).astype(np.int64)
    return np.asarray((cells[..., ::2] << 32) + cells[..., 1::2])


def _clockwise(slots: Complexes, board: Box) -> Complexes:
    """Slots round a board in one run: by columns above and below it, and by rows beside it."""
    x, y, low, high = slots.real, slots.imag, board.low, board.high
    bands = [(y < low.imag) & (x >= low.real), (x > high.real), (y > high.imag), (x < low.real)]
    bands[2], bands[3] = bands[2] & ~bands[1], bands[3] & ~bands[2]
    along, outward = np.select(bands, [x, y, -x, -y]), np.select(bands, [-y, x, y, -x])
    return slots[np.lexsort((outward, along.round(3), np.argmax(bands, axis=0)))]


def _slots_round_board(puzzle: Puzzle, aspect: float, count: int, taken: Complexes) -> Complexes:
    pitch = 2 * puzzle.reach + GAP
    board = puzzle.board.grown(puzzle.reach + GAP)
    area = count * pitch**2 + puzzle.board.size.real * puzzle.board.size.imag
    height = max(math.sqrt(area / aspect), puzzle.board.size.imag, puzzle.board.size.real / aspect)
    while True:
        columns, rows = max(1, int(height * aspect / pitch)), max(1, int(height / pitch))
        slots = _clear_slots(0j, columns, rows, pitch, taken, puzzle.reach)
        slots = slots.compress(~board.holds(slots))
        if len(slots) >= count:
            return slots
        height += max(0.1, height / 150)


def _free_slots(puzzle: Puzzle, count: int, near: complex, taken: Complexes, side: float = 0.0) -> Complexes:
    """The free squares nearest to a point, in reading order."""
    reach = puzzle.reach
    across = 2 * math.isqrt(count) + 3
    while True:
        slots = _clear_slots(near, across, across, side or 2 * reach + GAP, taken, reach)
        if len(slots) >= count:
            away = np.maximum(np.abs(slots.real - near.real) / 1.4, np.abs(slots.imag - near.imag))
            return slots[np.sort(np.argsort(away, kind="stable")[:count])]
        across = 2 * across + 1


def _clear_slots(
    centre: complex, columns: int, rows: int, pitch: float, taken: Complexes, reach: float
) -> Complexes:
    """The centres, in reading order, of those squares of a grid that no piece reaches into."""
    corner = centre - complex(columns, rows) * pitch / 2
    clear = np.ones((rows, columns), bool)
    area = Box(0j, complex(columns, rows) * (1 - 1e-9))
    for offset in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
        cells = (taken + offset * reach - corner) / pitch
        cells = cells[area.holds(cells)]
        clear[cells.imag.astype(np.intp), cells.real.astype(np.intp)] = False
    row, column = np.nonzero(clear)
    return np.asarray(corner + (column + 0.5 + 1j * (row + 0.5)) * pitch)
