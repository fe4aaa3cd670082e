"""Trays hold pieces off the table, in a row. A group's place in the row is its anchor's x."""

import numpy as np

from game.table.arranging import deal_again, set_down
from game.table.game import Game
from game.table.table import MOST_TRAYS, Table
from solver.arrays import Bools, Floats, Ints


def names(game: Game) -> dict[int, str]:
    """The trays by number. Undo can put pieces back into one that was removed, and so brings it back."""
    filled = np.flatnonzero(np.bincount(game.table.tray)[1:]) + 1
    known = game.removed_trays | game.trays
    return {tray: known.get(tray, usual_name(tray)) for tray in sorted({*game.trays, *filled.tolist()})}


def usual_name(tray: int) -> str:
    return f"Tray {tray}"


def add(game: Game) -> int | None:
    """Returns the new tray, unless there are enough."""
    tray = min(set(range(1, MOST_TRAYS + 1)) - set(names(game)), default=None)
    if tray:
        game.trays[tray] = usual_name(tray)
    return tray


def contents(table: Table, tray: int) -> Ints:
    """The anchors of the groups in a tray, in order."""
    anchors = np.flatnonzero((table.tray == tray) & table.is_anchor)
    return anchors[np.argsort(table.position.real[anchors], kind="stable")]


def put_away(
    table: Table, pieces: Bools, tray: int, before: int | None = None, keys: Floats | None = None
) -> None:
    """Put groups in a tray, at its end or before a piece there, in the order of any keys."""
    anchors = np.flatnonzero(table.members(pieces) & ~table.locked & table.is_anchor)
    if not len(anchors):
        return
    row = table.position.real[np.setdiff1d(contents(table, tray), anchors)]
    end = (
        row.max(initial=0) + len(anchors) + 1 if before is None else table.position.real[table.group[before]]
    )
    start = row[row < end].max(initial=end - len(anchors) - 1)
    ranks = np.argsort((table.position.real if keys is None else keys)[anchors], kind="stable").argsort()
    places = start + (end - start) * (ranks + 1) / (len(anchors) + 1)
    table.carry(anchors, places - table.position[anchors], tray=tray)


def tip_out(table: Table, tray: int, aspect: float) -> None:
    """Lay a tray's pieces on the table, round the board."""
    set_down(table, (table.tray == tray) & (table.sizes > 1), 1j * table.puzzle.board.high.imag)
    if len(loose := contents(table, tray)):
        deal_again(table, loose, table.position.real, aspect)
