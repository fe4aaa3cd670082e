"""Hints: a true fit that is still open, or a join that cannot stay."""

from dataclasses import dataclass

import numpy as np

from game.table.arranging import set_down
from game.table.board import home_is_clear, send_home
from game.table.joining import break_fits, can_join, is_open, parts_without, toward_larger
from game.table.puzzle import Puzzle
from game.table.steps import Finding
from game.table.table import Table
from solver.arrays import Bools
from solver.geometry import shortest_turn, spin
from solver.square import OUTWARD

MOST_GUESSES_SHOWN = 3
SAME_CORNER = 0.04  # of a photographed outline, by which two measurements of a corner may differ
IN_GAP = 0.5  # from the centre of a cell
MOST_SENT_HOME = 8  # pieces; a larger group lies where the player wants it


@dataclass(frozen=True)
class Hint:
    """One side's fits: the one to "join"; a "wrong" one, then the true one; the likeliest if "unsure"."""

    kind: str
    fits: tuple[int, ...]
    finding: Finding | None = None  # why the first fit is the one to join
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
        fit = int(wrong[np.argmin(np.bincount(parts)[parts[own[wrong]]])])
        return Hint("wrong", (fit, *np.flatnonzero(true & _same_side(table.puzzle, fit)).tolist()))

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
            finding = table.puzzle.source.search(table.puzzle).find(table, fit)
            return Hint("join", (finding.fit,), finding)

    guesses = np.flatnonzero(apart & fits["guess"])
    guesses = guesses[np.argsort(-fits["certainty"][guesses] - wanted[guesses], kind="stable")]
    if not guesses.size:
        return None if selected is None else find_hint(table, true, None)
    likeliest: dict[int, int] = {}
    for fit in guesses[_same_side(table.puzzle, guesses[0])[guesses]].tolist():
        likeliest.setdefault(other[fit], fit)
    return Hint("unsure", tuple(likeliest.values())[:MOST_GUESSES_SHOWN])


def hint_for_gap(table: Table, point: complex) -> Hint | None:
    """What fits at a point beside a built part: the certain piece, or else the likeliest few."""
    puzzle, (own, other) = table.puzzle, table.puzzle.fit_ends
    built = table.members(puzzle.parts > 0) & (table.tray == 0)
    fits = np.flatnonzero(built[own] & (table.group[own] != table.group[other]))
    centres = table.position[own[fits]] + puzzle.fits["offset"][fits] * spin(table.angle[own[fits]])
    fits = fits[np.abs(centres - point) < IN_GAP]
    likeliest: dict[int, int] = {}
    for fit in fits[np.argsort(-puzzle.fits["certainty"][fits], kind="stable")].tolist():
        if puzzle.certain[fit] and can_join(table, fit):
            return Hint("join", (fit,), puzzle.source.search(puzzle).find(table, fit), shows_mates=True)
        likeliest.setdefault(other[fit], fit)
    return Hint("unsure", tuple(likeliest.values())[:MOST_GUESSES_SHOWN], None, True) if likeliest else None


def is_hole(table: Table, point: complex) -> bool:
    """Whether a point lies in a cell that a built part's group closes on all four sides."""
    near = table.members(table.puzzle.parts > 0) & (table.tray == 0)
    ways = (table.position[near] - point) * spin(-table.angle[near])
    return all((np.abs(ways - step) < IN_GAP).any() for step in OUTWARD)


def rivals(puzzle: Puzzle, fit: int) -> int:
    """How many sides fit the one at which this fit starts."""
    return int(_same_side(puzzle, fit).sum())


def bring_out(table: Table, pieces: list[int]) -> None:
    """Lay those of these pieces that are in trays on the table: by one that is there, or below the board."""
    there = [piece for piece in pieces if not table.tray[piece]]
    near = table.position[there[0]] if there else 1j * (table.puzzle.board.high.imag + 2 * table.puzzle.reach)
    set_down(table, table.members(pieces) & (table.tray > 0), near)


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


def _same_side(puzzle: Puzzle, fit: int) -> Bools:
    own, firsts = puzzle.fit_ends[0], puzzle.fits["span"][:, 0]
    points = puzzle.outlines.shape[1]
    slack = int(SAME_CORNER * points) if puzzle.source.photos else 0
    return np.asarray((own == own[fit]) & ((firsts - firsts[fit] + slack) % points <= 2 * slack))


def _join_in_the_open(table: Table, fit: int) -> None:
    """Join, and bury nothing. A group that is small, or askew, goes to its place in the clear centre."""
    piece, mate = (int(ends[fit]) for ends in table.puzzle.fit_ends)
    table.join(fit)
    group, art = table.members(piece), table.puzzle.art
    # Which way up a photographed puzzle goes, only the player knows.
    askew = table.puzzle.source.photos is None and shortest_turn(table.angle[piece] - art.upright[piece]) != 0
    if askew or table.tray[piece] or group.sum() <= MOST_SENT_HOME:
        clear = home_is_clear(table, group)
        send_home(table, piece)
        if not clear:
            set_down(table, group, table.position[piece])
    beneath = table.bounds([mate, piece]).grown(0.4).holds(table.position) & (table.tray == 0) & table.loose
    set_down(table, beneath, table.position[mate])
