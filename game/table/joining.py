"""When dropped pieces snap together, and how groups come apart."""

import numpy as np

from game.table.board import send_home
from game.table.puzzle import are_made, misfit
from game.table.table import Table
from solver.arrays import Bools, Ints
from solver.geometry import Box, spin, unit
from solver.graph import components

SNAP_DISTANCE = 0.24
SNAP_DEGREES = 18  # over half a free turn's step, so that every fit can be reached by steps
FLUSH, NUDGE = 0.14, 0.2 + 0.2j  # what would pass for joined; a step back and aside
MOST_NUDGED = 20  # pieces; a larger group is not being tried in a place
OVERLAPPING, NEIGHBOURING = 0.4, 1.1  # distances between centres, of which diagonal neighbours have 1.4


def snap(table: Table, piece: int, among: Bools, distance: float = SNAP_DISTANCE) -> int:
    """Seat a piece's group on the board, and join it to all that it nearly fits. Returns how many joins."""
    own, other = table.puzzle.fit_ends
    if table.has_board and table.at_home(distance, SNAP_DEGREES)[piece]:
        send_home(table, piece)
    joins = 0
    while True:
        inside = table.members(piece)
        fits = np.flatnonzero(inside[own] & (among & ~inside)[other])
        gap, twist = misfit(table.puzzle.fits.take(fits), table.position, table.angle)
        close = (gap < distance) & (twist < SNAP_DEGREES)
        by_merit = fits[close][np.lexsort((gap[close], table.puzzle.fits["guess"][fits[close]]))]
        choices = (toward_larger(table, fit) for fit in by_merit.tolist())
        fit = next((fit for fit in choices if can_join(table, fit)), None)
        if fit is None:
            return joins
        table.join(fit)
        joins += 1


def keep_apart(table: Table, piece: int) -> None:
    """Nudge a small group that would pass for placed: flush with a wrong neighbour, or in a wrong slot."""
    inside, (own, other) = table.members(piece), table.puzzle.fit_ends
    if inside.sum() > MOST_NUDGED:
        return
    fits = table.puzzle.fits.compress(inside[own] & ~inside[other])
    ways = fits["offset"] * spin(table.angle[fits["piece"]])
    near = ~inside & (table.tray == 0) & table.bounds(inside).grown(NEIGHBOURING).holds(table.position)
    flush = (np.abs((table.position[fits["piece"]] + ways)[:, None] - table.position[near]) < FLUSH).any(
        axis=1
    )
    if flush.any():
        table.carry(piece, -NUDGE * unit(ways[flush][0]))
    elif table.has_board and np.abs(table.puzzle.art.homes - table.position[piece]).min() < FLUSH:
        table.carry(piece, NUDGE)


def toward_larger(table: Table, fit: int) -> int:
    """A fit or its reverse: whichever spares the board and moves the smaller group, or else its piece."""
    own, other = table.puzzle.fit_ends
    sizes = table.sizes + table.puzzle.count * table.locked
    return fit if sizes[own[fit]] > sizes[other[fit]] else table.puzzle.reverse(fit)


def is_open(table: Table, fit: int) -> bool:
    """Whether a fit could be made now."""
    own, other = table.puzzle.fit_ends
    return table.group[own[fit]] != table.group[other[fit]] and can_join(table, fit)


def can_join(table: Table, fit: int) -> bool:
    """Whether the two groups would neither overlap nor, on a grid, meet at sides that don't fit."""
    puzzle = table.puzzle
    if not puzzle.has_false_fits:
        return True
    own, other = puzzle.fit_ends
    moving, positions, angles = table.poses_after_join(fit)
    staying = table.members(own[fit])
    near = table.position[staying & Box.around(positions, NEIGHBOURING).holds(table.position)]
    if not len(near):  # long free-form pieces meet far from their centres
        return True
    distances = np.abs(near[:, None] - positions[Box.around(near, NEIGHBOURING).holds(positions)])
    if (distances < OVERLAPPING).any():
        return False
    if not puzzle.source.fiendish:
        return True
    position, angle = table.position.copy(), table.angle.copy()
    position[moving], angle[moving] = positions, angles
    between = puzzle.fits.compress(staying[own] & table.members(moving)[other])
    return bool(are_made(between, position, angle).sum() == (distances < NEIGHBOURING).sum())


def break_fits(table: Table, broken: Bools) -> None:
    """Split groups into the parts that still hang together without these fits."""
    table.split(parts_without(table, broken))


def pull_off(table: Table, pieces: Ints | list[int]) -> None:
    """Make each of these pieces a group of its own, where it lies."""
    pulled = np.zeros(table.puzzle.count, bool)
    pulled[pieces] = True
    own, other = table.puzzle.fit_ends
    break_fits(table, pulled[own] | pulled[other])


def parts_without(table: Table, broken: Bools) -> Ints:
    """An anchor for each piece, were these fits undone. A part that holds its old anchor keeps it."""
    holding = table.made_fits() & ~broken
    labels = components(table.puzzle.count, *(ends[holding] for ends in table.puzzle.fit_ends))
    return np.where(labels[table.group] == labels, table.group, labels)
