"""The pace of Auto-solve: each of the solver's steps is first on show, and then made."""

import math
import time
from collections import deque
from dataclasses import dataclass

from game.table.autosolve import AutoSolve, Tally
from game.table.history import History
from game.table.steps import Step
from solver.teeth.events import Thinking

SLOWEST, FASTEST = 0.2, 600.0  # steps a second
LEGIBLE_SPEED = 1.5  # above this, nobody can follow single steps
SPEED_UP, STEADY_JOINS = 1.28, 2  # each second after so many joins, until the player sets a speed
LEAST_CRUISE, CRUISE_SECONDS = 2.5, 12  # steps a second; about how long a large puzzle then takes
MADE_AT = 0.7  # of a step's time; the rest is for the piece's flight
STEPPING_SPEED = 0.7
MOST_BACKLOG = 0.05  # seconds of steps that a slow frame may leave to be caught up with
LONGEST_FRAME = 0.1  # seconds; a longer one is a stall, and must not skip steps
REMEMBERED = 300  # steps that can be gone back through; each holds its candidates


@dataclass
class _Shown:
    """A step, with the history's cursor before it was made and after."""

    step: Step
    tally: Tally
    before: int
    after: int | None = None


class Watching:
    def __init__(self, solver: AutoSolve) -> None:
        self.solver = solver
        self.speed, self.paused, self.ended = SLOWEST, False, False
        self.chosen_speed: float | None = None
        self.explained = True  # whether the lesson has its part of the window
        self.phase = 0.0  # through the step on show
        self.made = True
        self.thinking = 0.0  # seconds for which the next step has been awaited
        self._cruising = max(LEAST_CRUISE, solver.table.puzzle.count / CRUISE_SECONDS)
        self._past: deque[_Shown] = deque(maxlen=REMEMBERED)
        self._at = -1  # which of the past is on show, counted from its end
        self._owed = 0  # presses of Step that are still to be made
        self._arriving = True  # a pause takes hold only once there is a step to show

    @property
    def step(self) -> Step | None:
        return self._past[self._at].step if self._past else None

    @property
    def tally(self) -> Tally:
        return self._past[self._at].tally if self._past else self.solver.tally

    @property
    def busy(self) -> bool:
        return not self.paused or self._arriving or self._owed > 0

    @property
    def behind(self) -> bool:
        return self.busy and self.phase >= 1

    @property
    def legible(self) -> bool:
        return self.paused or self.speed <= LEGIBLE_SPEED

    @property
    def can_step_back(self) -> bool:
        return bool(self._owed or (self._past and (self.made or -self._at < len(self._past))))

    @property
    def _history(self) -> History:
        return self.solver.table.history

    def set_speed(self, speed: float) -> None:
        self.speed = self.chosen_speed = min(max(speed, SLOWEST), FASTEST)

    def toggle_pause(self) -> None:
        self.paused, self._owed = not self.paused, 0

    def step_once(self) -> None:
        """Make one more step, and stop with the next on show."""
        self.paused = True
        self._owed += 1

    def step_back(self) -> None:
        """Take one step back, and stop with it on show."""
        self.paused = True
        if self._owed:
            self._owed -= 1
        elif self.can_step_back:
            self._at -= not self.made
            self.made, self._arriving, self.phase, self.thinking = False, False, 0, 0
            self._seek(self._past[self._at].before)

    def advance(self, seconds: float, deadline: float = math.inf) -> None:
        if not self.busy:
            return
        seconds = min(seconds, LONGEST_FRAME)
        self.thinking += seconds * (self.made and self.phase >= 1)
        if self._owed:
            self.phase = 1 if self.made else MADE_AT
        elif self.paused:
            self.phase += STEPPING_SPEED * seconds
        else:
            if self.chosen_speed is None and self.solver.joins >= STEADY_JOINS:
                self.speed = min(self._cruising, self.speed * SPEED_UP**seconds)
            self.phase = min(self.phase + self.speed * seconds, 1 + self.speed * max(seconds, MOST_BACKLOG))
        while not self.ended:
            if not self.made and self.phase >= MADE_AT:
                self._make()
            elif self.made and (self.phase >= 1 or not self._past):
                self._look()
            else:
                break
            if time.perf_counter() > deadline:
                break

    def _make(self) -> None:
        shown = self._past[self._at]
        if shown.after is None:
            self.solver.act(shown.step)
            shown.after = self._history.cursor
        else:
            self._seek(shown.after)
        self.made, self._arriving, self._owed = True, self._owed > 0, max(0, self._owed - 1)

    def _look(self) -> None:
        if self._at < -1:
            self._at += 1
            self._seek(self._past[self._at].before)
        else:
            step = self.solver.look()
            self.ended = step is None
            if step is None or isinstance(step, Thinking):
                self.phase = max(self.phase, 1)
                return
            if self._past and self._history.cursor < self._past[-1].before:
                self._past.clear()  # the history has dropped its older half, which moved every cursor
            self._past.append(_Shown(step, self.solver.tally, self._history.cursor))
        self.made, self._arriving, self.thinking = False, False, 0
        self.phase = 0.0 if self.paused else max(0.0, self.phase - 1)

    def _seek(self, cursor: int) -> None:
        if cursor != self._history.cursor and cursor <= len(self._history.entries):
            self.solver.table.seek(cursor)
            self._history.continue_action()
