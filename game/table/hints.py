"""Hints: a true fit that is still open, or a join that cannot stay."""

from dataclasses import dataclass

import numpy as np

from game.table.arranging import set_down
from game.table.joining import break_fits, can_join, is_open, parts_without, toward_larger
from game.table.puzzle import Puzzle
from game.table.table import Table
from solver.arrays import Bools
from solver.geometry import spin

MOST_GUESSES_SHOWN = 3


@dataclass(frozen=True)
class Hint:
    """`kind` is "join" or "wrong", with one fit, or "unsure", with the likeliest fits of one side."""

    kind: str
    fits: tuple[int, ...]
    shows_mates: bool = False

    def pieces(self, puzzle: Puzzle) -> list[int]:
        """Those shown so far."""
        own, other = puzzle.fit_ends
        return [int(own[self.fits[0]]), *other[list(self.fits) if self.shows_mates else []].tolist()]

    def stands(self, table: Table) -> bool:
        """A hint stays while the player tries pieces and makes other joins, until it is spent or blocked."""
        if self.kind == "wrong":
            return table.is_made(self.fits[0])
        if self.kind == "join":
            return is_open(table, self.fits[0])
        own, other = table.puzzle.fit_ends
        return all(table.group[own[fit]] != table.group[other[fit]] for fit in self.fits)


def wrong_fits(table: Table, true: Bools) -> Bools:
    """Joins that the solver has ruled out. It cannot rule out its own guesses."""
    return table.made_fits() & ~true & table.puzzle.certain


def find_hint(table: Table, true: Bools, selected: int | None) -> Hint | None:
    """The most useful thing to show, about the selected piece if there is one."""
    fits, (own, other) = table.puzzle.fits, table.puzzle.fit_ends
    sizes = table.sizes
    wanted = (
        np.zeros(len(fits)) if selected is None else 1.0 * (own == selected) + table.members(selected)[own]
    )

    if (wrong := np.flatnonzero(wrong_fits(table, true))).size:
        parts = parts_without(table, ~true)
        return Hint("wrong", (int(wrong[np.argmin(np.bincount(parts)[parts[own[wrong]]])]),))

    apart = (table.group[own] != table.group[other]) & (wanted >= wanted.max(initial=0) / 2)
    if selected is not None and not apart.any():
        return find_hint(table, true, None)
    open_fits = np.flatnonzero(apart & true)
    # Surest first; then for the largest group, and there for the gap with the most neighbours.
    to_largest = sizes[other[open_fits]] == sizes.max()
    neighbours = np.bincount(own[open_fits], to_largest, len(sizes))[own[open_fits]]
    merit = (neighbours, sizes[other[open_fits]], fits["certainty"][open_fits].round(1), wanted[open_fits])
    for fit in open_fits[np.lexsort(merit)[::-1]].tolist():
        if can_join(table, fit):
            return Hint("join", (fit,))

    guesses = np.flatnonzero(apart & fits["guess"])
    guesses = guesses[np.argsort(-fits["certainty"][guesses] - wanted[guesses], kind="stable")]
    if not guesses.size:
        return None if selected is None else find_hint(table, true, None)
    same_side = (own[guesses] == own[guesses[0]]) & (fits["span"][guesses, 0] == fits["span"][guesses[0], 0])
    likeliest: dict[int, int] = {}
    for fit in guesses[same_side].tolist():
        likeliest.setdefault(other[fit], fit)
    return Hint("unsure", tuple(likeliest.values())[:MOST_GUESSES_SHOWN])


def gather(table: Table, pieces: list[int]) -> None:
    """Bring pieces from their trays to the largest group among them or, in a tie, to the table."""
    host = min(pieces, key=lambda piece: (-table.sizes[piece], table.tray[piece]))
    tray = int(table.tray[host])
    set_down(table, table.members(pieces) & (table.tray != tray), tray, table.position[host])


def follow_hint(table: Table, true: Bools, hint: Hint) -> None:
    """Make the move that a hint points at. A guess is left to the player."""
    fit = hint.fits[0]
    piece = int(table.puzzle.fit_ends[0][fit])
    if hint.kind == "join":
        _join_in_the_open(table, toward_larger(table, fit))
    if hint.kind != "wrong":
        return
    parts = parts_without(table, ~true)
    part = parts == parts[piece]
    own, other = table.puzzle.fit_ends
    break_fits(table, part[own] != part[other])
    table.carry(piece, -0.6 * table.puzzle.fits["offset"][fit] * spin(table.angle[piece]))


def _join_in_the_open(table: Table, fit: int) -> None:
    """Join, and bury nothing: a new pair goes to free room, and loose pieces give way to a larger group."""
    piece, mate = (int(ends[fit]) for ends in table.puzzle.fit_ends)
    tray = int(table.tray[piece])
    if table.sizes[piece] == 1:
        others = table.position[(table.tray == tray) & ~table.members([piece, mate])]
        if np.abs(others - table.poses_after_join(fit)[1][0]).min(initial=np.inf) < 2 * table.puzzle.reach:
            table.join(fit)
            set_down(table, table.members(piece), tray)
            return
    table.join(fit)
    beneath = (
        table.bounds([mate]).grown(0.4).holds(table.position) & (table.tray == tray) & (table.sizes == 1)
    )
    set_down(table, beneath, tray, table.position[mate])
