"""Auto-solve: the solver's own steps, put in the table's terms and made as moves."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

import solver
from game.table.cutting import side_spans
from game.table.joining import break_fits, pull_off
from game.table.puzzle import Photos, Teeth
from game.table.table import Table
from solver import DeadEnd, Layout, Match, Retreat, Thinking
from solver.arrays import Bools, Ints
from solver.geometry import shortest_turn


class Finding(NamedTuple):
    """The solver found a fit, and this is what it looked at."""

    fit: int
    edge_index: float
    candidates: Ints  # pieces
    candidate_spans: Ints | None  # (candidates, 2), where the solver says which of their sides
    compared: int
    possible: int
    options: int = 1


Event: TypeAlias = Finding | DeadEnd | Retreat | Thinking


class AutoSolve:
    """Goes on from the table as it lies. Take an event with `look`, show it, then make it with `act`."""

    def __init__(self, table: Table, true: Bools) -> None:
        self.table = table
        self.compared = self.saved = self.guesses = self.retreats = 0
        table.history.begin_action()
        self.undone_joins = int(np.count_nonzero(table.made_fits() & ~true)) // 2
        if self.undone_joins:
            break_fits(table, ~true)
        self._staged = np.zeros(table.puzzle.count, bool)
        self._lay = table.position.copy()
        source = table.puzzle.source
        self._events = self._search(source) if isinstance(source, Teeth) else self._record(source)

    def look(self) -> Event | None:
        """The solver's next step, or None at its end. A group that is to grow goes to the board first."""
        event = next(self._events, None)
        if isinstance(event, Finding):
            self.compared += event.compared
            self.saved += max(0, event.possible - event.compared)
            self.guesses += event.options > 1
            piece = int(self.table.puzzle.fit_ends[0][event.fit])
            if not self._staged[piece]:
                self._staged |= self.table.members(piece)
                send_home(self.table, piece)
        return event

    def act(self, event: Event) -> None:
        table = self.table
        if isinstance(event, Finding):
            self._staged |= table.members(table.puzzle.fit_ends[1][event.fit])
            table.join(event.fit)
        elif isinstance(event, Retreat) and event.pieces:
            pieces = np.sort(event.pieces)
            self.retreats += 1
            self._staged[pieces] = False
            pull_off(table, pieces)
            table.carry(pieces, self._lay[pieces] - table.position[pieces])

    def _search(self, teeth: Teeth) -> Iterator[Event]:
        table, puzzle = self.table, self.table.puzzle
        entries = table.history.latest(table.everything)
        follows = table.group != table.everything
        places = np.round(entries["position"] * follows)
        cells = np.stack([places.imag, places.real], axis=1).astype(np.intp)
        start = Layout(
            cells, np.round(entries["angle"] * follows / 90).astype(np.intp) % 4, table.group.copy()
        )
        yield Thinking()
        own, other = puzzle.fit_ends
        quarter = puzzle.outlines.shape[1] // 4
        sides = 4 * own + puzzle.fits["span"][:, 0] // quarter
        mates = 4 * other + puzzle.fits["mate_span"][:, 0] // quarter
        yield Thinking()
        by_side = np.argsort(sides.astype(np.uint16), kind="stable")
        firsts = np.concatenate([[0], np.bincount(sides, minlength=4 * puzzle.count).cumsum()])
        spans = side_spans(puzzle.outlines, np.arange(4))
        yield Thinking()
        for step in solver.steps(teeth.profiles, start):
            if isinstance(step, Match):
                fits = by_side[firsts[step.side] : firsts[step.side + 1]]
                fit = int(fits[mates[fits] == step.mate][0])
                shown = step.candidates >> 2, spans.take(step.candidates & 3, axis=0)
                yield Finding(fit, step.edge_index, *shown, step.compared, step.possible, step.options)
            else:
                yield step

    def _record(self, photos: Photos) -> Iterator[Event]:
        """The photo solver ran at import, and kept a record of its joins."""
        table = self.table
        own, other = table.puzzle.fit_ends
        ends = photos.findings["candidates"].cumsum()
        for fit in np.flatnonzero(~table.puzzle.found_fits["guess"]).tolist():
            if table.group[own[fit]] != table.group[other[fit]]:
                edge_index, count, compared, possible = photos.findings[fit].item()
                yield Finding(
                    fit,
                    edge_index,
                    photos.candidates[ends[fit] - count : ends[fit]],
                    None,
                    compared,
                    possible,
                )


def present(table: Table) -> None:
    """Lay a finished puzzle in the middle. Which way up a photographed one goes, only the player knows."""
    piece = int(table.sizes.argmax())
    if isinstance(table.puzzle.source, Teeth):
        send_home(table, piece)
    elif table.group_count == 1:
        table.carry(piece, -table.bounds(table.everything).centre, tray=0)


def send_home(table: Table, piece: int) -> None:
    """Carry a piece's group to where it lies in the finished puzzle, the right way up."""
    art, position = table.puzzle.art, table.position[piece]
    shift, turn = art.homes[piece] - position, shortest_turn(art.upright[piece] - table.angle[piece])
    if abs(shift) > 1e-3 or abs(turn) > 1e-3 or table.tray[piece]:
        table.carry(piece, shift, turn, position, tray=0)
