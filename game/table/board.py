"""Each piece's place in the middle of the table: the picture's key, which the solver never sees."""

import numpy as np

from game.table.table import Table
from solver.arrays import Bools
from solver.geometry import Box, shortest_turn

SAME_POSE = 1e-3


def send_home(table: Table, piece: int) -> None:
    """Carry a piece's group to where it lies in the finished puzzle, the right way up."""
    if not table.at_home(SAME_POSE, SAME_POSE)[piece]:
        art, position = table.puzzle.art, table.position[piece]
        turn = shortest_turn(art.upright[piece] - table.angle[piece])
        table.carry(piece, art.homes[piece] - position, turn, position, tray=0)


def home_is_clear(table: Table, group: Bools) -> bool:
    """Whether no other group, or piece that stays on the board, lies where this one belongs."""
    homes = table.puzzle.art.homes[group]
    others = ~group & ~table.loose & (table.tray == 0) & ~table.at_home()
    near = table.position[others & Box.around(homes, 1).holds(table.position)]
    return (
        not (np.abs(near[:, None] - homes[Box.around(near, 1).holds(homes)]) < 1).any() if len(near) else True
    )


def present(table: Table) -> None:
    """Lay a finished puzzle in the middle. Which way up a photographed one goes, only the player knows."""
    piece = int(table.sizes.argmax())
    if table.puzzle.source.photos is None or table.locked[piece]:
        send_home(table, piece)
    elif table.group_count == 1:
        table.carry(piece, -table.bounds(table.everything).centre, tray=0)
