"""Auto-solve: the solver's own steps, made as moves."""

from typing import NamedTuple

import numpy as np

from game.table.board import send_home
from game.table.hints import wrong_fits
from game.table.joining import break_fits, is_open, pull_off
from game.table.steps import Finding, LookUp, Step
from game.table.table import Table
from solver.arrays import Bools
from solver.teeth.events import Retreat


class Guess(NamedTuple):
    piece: int
    choice: int  # from 1
    choices: int


class Tally(NamedTuple):
    """Sums over the steps so far."""

    findings: int = 0
    possible: int = 0  # sides that there were to choose from
    compared: int = 0  # those that the edge index left
    fitting: int = 0
    guesses: int = 0
    retreats: int = 0
    stack: tuple[Guess, ...] = ()  # the guesses that stand, the latest last

    def after(self, finding: Finding, mate: int) -> "Tally":
        look, guessed = finding.reason, finding.options > 1
        return Tally(
            self.findings + 1,
            self.possible + look.possible,
            self.compared + look.compared,
            self.fitting + (len(look.narrowing.fitting) if isinstance(look, LookUp) else 1),
            self.guesses + guessed,
            self.retreats,
            self.stack + (Guess(mate, finding.tried + 1, finding.tried + finding.options),) * guessed,
        )

    def without(self, pieces: set[int]) -> "Tally":
        stack = tuple(guess for guess in self.stack if guess.piece not in pieces)
        return self._replace(retreats=self.retreats + 1, stack=stack)


class AutoSolve:
    """Goes on from the table as it lies. Take a step with `look`, show it, then make it with `act`."""

    def __init__(self, table: Table, true: Bools) -> None:
        self.table = table
        self.tally, self.joins = Tally(), 0
        self.from_trays = bool(table.tray.any())
        self.displaced = 0  # the player's guesses that stood in the way of a certain join
        table.history.begin_action()
        wrong = wrong_fits(table, true)
        self.undone_joins = int(wrong.sum()) // 2
        if self.undone_joins:
            break_fits(table, wrong)
        self._staged = np.zeros(table.puzzle.count, bool)
        self._lay = table.position.copy(), table.tray.copy()
        self._steps = table.puzzle.source.search(table.puzzle).steps(table)

    def look(self) -> Step | None:
        """The solver's next step, or None at its end. A group that is to grow goes to the board first."""
        table = self.table
        step = next((step for step in self._steps if not self._is_made(step)), None)
        if isinstance(step, Finding):
            self.tally = self.tally.after(step, int(table.puzzle.fit_ends[1][step.fit]))
            if not table.puzzle.certain.all() and not is_open(table, step.fit):
                self._make_way(step.fit)
            piece = int(table.puzzle.fit_ends[0][step.fit])
            if not self._staged[piece]:
                self._staged |= table.members(piece)
                send_home(table, piece)
        return step

    def act(self, step: Step) -> None:
        table = self.table
        if isinstance(step, Finding):
            self._staged |= table.members(table.puzzle.fit_ends[1][step.fit])
            table.join(step.fit)
            table.history.credit_solver()
            self.joins += 1
        elif isinstance(step, Retreat) and step.pieces:
            pieces = np.sort(step.pieces)
            self.tally = self.tally.without(set(step.pieces))
            self._staged[pieces] = False
            pull_off(table, pieces)
            table.carry(pieces, self._lay[0][pieces] - table.position[pieces], tray=self._lay[1][pieces])

    def _is_made(self, step: Step) -> bool:
        return isinstance(step, Finding) and self.table.is_made(step.fit)

    def _make_way(self, fit: int) -> None:
        """Take off the one guess that blocks a certain fit or, if no one does, all that its groups hold."""
        table, puzzle = self.table, self.table.puzzle
        own, other = puzzle.fit_ends
        held = table.made_fits() & ~puzzle.certain & table.members([own[fit], other[fit]])[own]
        guesses = np.flatnonzero(held[: len(puzzle.found_fits)])
        for guess in guesses[np.argsort(puzzle.fits["certainty"][guesses])].tolist():
            trial, alone = table.copy(), np.isin(np.arange(len(own)), (guess, puzzle.reverse(guess)))
            break_fits(trial, alone)
            if is_open(trial, fit):
                held = alone
                break
        break_fits(table, held)
        self.displaced += int(held.sum()) // 2
