"""Long work, run a slice at a time between frames."""

import time
from collections.abc import Callable

from game.host.base import StorageError
from solver.work import InputError, Progress, Work

Failure = InputError | StorageError


class Job:
    def __init__(self, work: Work[None], failed: Callable[[Failure], None]) -> None:
        self.progress = Progress(0)
        self.done = False
        self._work, self._failed = work, failed

    def run(self, deadline: float) -> None:
        """Take at least one step, and go on until the deadline or until the work can only wait."""
        while not self.done:
            try:
                progress = next(self._work)
            except StopIteration:
                self.done = True
            except (InputError, StorageError) as error:
                self.done = True
                self._failed(error)
            else:
                self.progress = progress._replace(label=progress.label or self.progress.label)
                if progress.waiting or time.perf_counter() > deadline:
                    return

    def cancel(self) -> None:
        self.done = True
