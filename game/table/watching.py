"""The pace of Auto-solve: each of the solver's steps is first on show, and then made."""

import math
import time

from game.table.autosolve import AutoSolve
from game.table.steps import Step
from solver import Thinking

SLOWEST, FASTEST = 1.0, 600.0  # steps a second
SPEED_UP = 1.28  # each second, until the player sets a speed
LEAST_CRUISE, CRUISE_SECONDS = 2.5, 12  # steps a second; about how long a large puzzle then takes
STEPPING_SPEED = 1.2
MOST_BACKLOG = 0.05  # seconds of steps that a slow frame may leave to be caught up with
LONGEST_FRAME = 0.1  # seconds; a longer one is a stall, and must not skip steps


class Watching:
    def __init__(self, solver: AutoSolve) -> None:
        self.solver = solver
        self.speed, self.paused, self.ended = SLOWEST, False, False
        self.cruising = max(LEAST_CRUISE, solver.table.puzzle.count / CRUISE_SECONDS)
        self.step: Step | None = None
        self.phase = 0.0  # through the step on show: before a half it is looked at, and then made
        self.made = True
        self._stepping = False

    @property
    def busy(self) -> bool:
        return not self.paused or self._stepping

    @property
    def behind(self) -> bool:
        return self.busy and self.phase >= 1

    def set_speed(self, speed: float) -> None:
        self.speed = self.cruising = min(max(speed, SLOWEST), FASTEST)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def step_once(self) -> None:
        """Make the step on show, and stop at the next."""
        self.paused = self._stepping = True

    def advance(self, seconds: float, deadline: float = math.inf) -> None:
        if not self.busy:
            return
        seconds = min(seconds, LONGEST_FRAME)
        if self._stepping:
            self.phase = max(self.phase, 0.5) + STEPPING_SPEED * seconds
        else:
            self.speed = min(self.cruising, self.speed * SPEED_UP**seconds)
            self.phase = min(self.phase + self.speed * seconds, 1.5 + self.speed * MOST_BACKLOG)
        while not self.ended:
            if self.step is not None and not self.made and self.phase >= 0.5:
                self.solver.act(self.step)
                self.made = True
            elif self.made and (self.phase >= 1 or self.step is None):
                self._look()
            else:
                break
            if time.perf_counter() > deadline:
                break

    def _look(self) -> None:
        step = self.solver.look()
        self.ended = step is None
        if isinstance(step, Thinking):
            self.phase = max(self.phase, 1)
            return
        self.step, self.made = step, False
        self.phase = 0.0 if self._stepping else max(0.0, self.phase - 1)
        self._stepping = False
