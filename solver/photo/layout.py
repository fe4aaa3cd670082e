"""Laying pieces on a grid, seam by seam, refusing any join that would put two pieces in one cell."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Ints

# Cells are complex here, column + i * row, so that a quarter turn clockwise is a product with i.
_FACING = (-1j, 1, 1j, -1)


class Layout(NamedTuple):
    groups: Ints  # (pieces,) 0 is the largest
    cells: Ints  # (pieces, 2) row and column, from 0 in each group
    turns: Ints  # (pieces,) side k of a piece faces up, right, down or left as (k + turn) % 4 is 0 to 3
    seams: Ints  # (seams, 2) every pair of sides that touch, in the order in which they came to


def lay_out(piece_count: int, joins: Ints) -> Layout:
    """Make (joins, 2) pairs of sides meet, in order, wherever the earlier ones allow."""
    boards: dict[int, dict[complex, int]] = {piece: {0j: piece} for piece in range(piece_count)}
    groups, cells, turns = list(range(piece_count)), [0j] * piece_count, [0] * piece_count
    mates = dict(joins.tolist() + joins[:, ::-1].tolist())
    seams: list[tuple[int, int]] = []
    for pair in joins.tolist():
        side, mate = sorted(pair, key=lambda side: -len(boards[groups[side // 4]]))
        home, guest = groups[side // 4], groups[mate // 4]
        if home == guest:
            continue
        facing = (side + turns[side // 4]) % 4
        turn = (facing + 2 - mate - turns[mate // 4]) % 4
        spin = 1j * _FACING[turn]
        shift = cells[side // 4] + _FACING[facing] - spin * cells[mate // 4]
        board, moved = boards[home], {cell * spin + shift: piece for cell, piece in boards[guest].items()}
        if any(cell in board for cell in moved):
            continue
        touching = [
            (4 * other + (way + 2 - turns[other]) % 4, 4 * piece + (way - turns[piece] - turn) % 4)
            for cell, piece in moved.items()
            for way, step in enumerate(_FACING)
            if (other := board.get(cell + step)) is not None
        ]
        if 2 * sum(mates.get(ours) == theirs for ours, theirs in touching) < len(touching):
            continue
        seams += sorted(touching, key=lambda seam: seam != (side, mate))
        board.update(moved)
        del boards[guest]
        for cell, piece in moved.items():
            groups[piece], cells[piece], turns[piece] = home, cell, (turns[piece] + turn) % 4
    numbers = np.zeros(piece_count, np.intp)
    numbers[sorted(boards, key=lambda group: -len(boards[group]))] = np.arange(len(boards))
    touched = np.array(seams, np.intp).reshape(-1, 2)
    return Layout(
        numbers[groups], _from_zero(np.array(cells), numbers[groups]), np.array(turns, np.intp), touched
    )


def turned(layout: Layout, turns: Ints) -> Layout:
    """The layout with each group given its number of clockwise quarter turns."""
    own = turns[layout.groups]
    cells = layout.cells @ np.array([1j, 1]) * 1j * np.array(_FACING)[own]
    return layout._replace(cells=_from_zero(cells, layout.groups), turns=(layout.turns + own) % 4)


def _from_zero(cells: Complexes, groups: Ints) -> Ints:
    places = np.column_stack([cells.imag, cells.real]).astype(np.intp)
    corners = np.full((groups.max() + 1, 2), len(cells), np.intp)
    np.minimum.at(corners, groups, places)
    shifted: Ints = places - corners[groups]
    return shifted
