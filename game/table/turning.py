"""Turning a photographed picture, whose top the solver can only guess.

The whole table turns with it, and every earlier move too, so the board, undo and replay still hold.
"""

from dataclasses import replace

import numpy as np
from PIL import Image

from game.table.arranging import deal
from game.table.history import History
from game.table.puzzle import Puzzle
from game.table.table import Table


def turned_puzzle(puzzle: Puzzle, turns: int) -> Puzzle:
    """After so many clockwise quarter turns. Each piece's own frame turns too, so no angle changes."""
    for _ in range(turns % 4):
        art, fits = puzzle.art, puzzle.found_fits.copy()
        fits["offset"] *= 1j
        art = replace(
            art,
            picture=art.picture.transpose(Image.Transpose.ROTATE_270),
            anchors=art.anchors * 1j + art.picture.height,
            homes=art.homes * 1j,
            turns=(art.turns + 1) % 4,
        )
        puzzle = replace(puzzle, outlines=puzzle.outlines * 1j, art=art, found_fits=fits)
    return puzzle


def turned_table(table: Table, turns: int) -> Table:
    """A new table. An untouched one keeps its shape, and its pieces lie as they did."""
    puzzle, old = turned_puzzle(table.puzzle, turns), table.history
    if not (old.begun or table.tray.any()):
        size = table.bounds(table.everything).size
        history = deal(puzzle, size.real / size.imag, 0, (table.angle - 90 * turns) % 360).history
    else:
        entries = old.entries.copy()
        in_a_row = (entries["tray"] > 0) & (entries["group"] == entries["piece"])  # its x is its place there
        entries["position"] *= np.where(in_a_row, 1, 1j ** (turns % 4))
        history = History(entries, puzzle.count, old.cursor)
        history.earlier_auto_joins = old.earlier_auto_joins
    return Table(puzzle, history, table.has_board)
