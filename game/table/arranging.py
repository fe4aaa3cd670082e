"""Laying pieces out with no overlap: the deal, tidy rows, and room in a tray."""

import math
import random

import numpy as np
from PIL import Image

from game.table.puzzle import Puzzle
from game.table.table import Table, size_classes
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, areas

GAP = 0.14  # between pieces that are laid out
HIDING_REACH = 0.25  # a piece whose centre is about this near another's shows too little to be noticed


def deal(puzzle: Puzzle, aspect: float, seed: int, angles: Floats) -> Table:
    """Scatter the pieces round a clear centre, over an area as wide for its height as the window."""
    chance = random.Random(seed)  # numpy.random is slow to import in a browser
    slots = _slots_round_board(puzzle, aspect, puzzle.count, np.zeros(0, complex))
    jitter = np.array([chance.random() - 0.5 for _ in range(2 * puzzle.count)]).view(complex) * 0.9 * GAP
    return Table.dealt(puzzle, slots[chance.sample(range(len(slots)), puzzle.count)] + jitter, angles)


def tidy(table: Table, pieces: Ints, keys: Floats, aspect: float, near: complex | None = None) -> None:
    """Lay loose pieces of one tray in order of their keys: round the board, or in rows near a point."""
    others = table.tray == table.tray[pieces[0]]
    others[pieces] = False
    if near is None:
        slots = _slots_round_board(table.puzzle, aspect, len(pieces), table.position[others])
        slots = _clockwise(slots, table.puzzle.board)[: len(pieces)]
    else:
        slots = _free_slots(table, len(pieces), near, others)
    ranks = np.argsort(keys[pieces], kind="stable").argsort()
    table.carry(pieces, slots[ranks] - table.position[pieces])


def set_down(table: Table, chosen: Bools, tray: int, near: complex = 0j) -> None:
    """Move these groups to free room in a tray, or on the table, close to a point."""
    sizes = table.sizes
    for anchor in np.flatnonzero(chosen & (sizes > 1) & (table.group == table.everything)).tolist():
        members = table.members(anchor)
        box = table.bounds(members)
        side = max(box.size.real, box.size.imag) + GAP
        centre = _free_slots(table, 1, near, (table.tray == tray) & ~members, side)[0]
        table.carry(anchor, centre - box.centre, tray=tray)
    loose = np.flatnonzero(chosen & (sizes == 1))
    if len(loose):
        others = table.tray == tray
        others[loose] = False
        table.carry(loose, _free_slots(table, len(loose), near, others) - table.position[loose], tray=tray)


def uncover(table: Table, laid: Bools) -> None:
    """Move aside the groups that these pieces, just laid down, wholly hide.

    Smaller groups lie on top anyway, so only those of about the same size can be hidden.
    """
    classes, piece = size_classes(table.sizes), int(laid.argmax())
    below = ~laid & (table.tray == table.tray[piece]) & table.bounds(laid).holds(table.position)
    for size_class in set(classes[laid].tolist()) & set(classes[below].tolist()):
        alike = classes == size_class
        reach = HIDING_REACH if size_class == 1 else 2 * HIDING_REACH  # a group has no gaps between pieces
        steps = np.arange(-reach, reach + 1e-6, HIDING_REACH)
        shade = _cell_keys(table.position[laid & alike, None] + (steps[:, None] + 1j * steps).ravel())
        hidden = below & alike
        hidden[hidden] = np.isin(_cell_keys(table.position[hidden]), shade)
        set_down(table, ~table.members(~hidden), int(table.tray[piece]), table.position[piece])


def colour_keys(puzzle: Puzzle, small_picture: Image.Image) -> Floats:
    """Keys that put greys first, then run round the hues, from dark to light within each."""
    art = puzzle.art
    spots = (np.arange(-1, 2)[:, None] + 1j * np.arange(-1, 2)).ravel() * 0.27 * art.unit
    points = (art.anchors[:, None] + spots) * small_picture.width / art.picture.width
    rows = points.imag.astype(np.intp).clip(0, small_picture.height - 1)
    columns = points.real.astype(np.intp).clip(0, small_picture.width - 1)
    means = np.asarray(small_picture)[rows, columns].mean(axis=1).astype(np.uint8)
    hue, saturation, value = np.asarray(Image.fromarray(means[None]).convert("HSV"))[0].T / 256
    return np.asarray(np.where(saturation * value < 0.07, -1, np.floor((hue + 0.04) % 1 * 12)) + value)


def shape_keys(puzzle: Puzzle) -> Floats:
    """Keys that put corners first, then borders, then the rest from most hollow to most knobbed."""
    return np.asarray(areas(puzzle.outlines) - 100 * np.round(4 * puzzle.open_share))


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


def _free_slots(table: Table, count: int, near: complex, others: Bools, side: float = 0.0) -> Complexes:
    """The free squares nearest to a point, in reading order."""
    reach = table.puzzle.reach
    across = 2 * math.isqrt(count) + 3
    while True:
        slots = _clear_slots(near, across, across, side or 2 * reach + GAP, table.position[others], reach)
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
