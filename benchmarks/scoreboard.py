"""Figures beside their baselines and targets, and the cost of a whole process."""

import os
import subprocess
from collections.abc import Sequence
from typing import NamedTuple


class Scoreboard:
    """Prints each figure as it comes, and remembers the misses."""

    def __init__(self) -> None:
        self.misses: list[str] = []

    def report(self, name: str, text: str) -> None:
        """A figure with no target, such as a baseline."""
        print(f"      {name:<46} {text}", flush=True)

    def check(self, name: str, met: bool, text: str) -> None:
        print(f"{'ok  ' if met else 'MISS'}  {name:<46} {text}", flush=True)
        if not met:
            self.misses.append(name)

    def at_most(self, name: str, value: float, limit: float, unit: str, baseline: str = "") -> None:
        note = f"; {baseline}" if baseline else ""
        self.check(name, value <= limit, f"{value:.4g} {unit} (at most {limit:.4g}{note})")

    def close(self) -> int:
        """Print the verdict and return the exit status."""
        print(f"missed: {', '.join(self.misses)}" if self.misses else "every target met")
        return int(bool(self.misses))


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float
    status: int


def process_cost(command: Sequence[str]) -> Cost:
    """Run a command with its output hidden. Needs Linux, where peak memory is given in kilobytes."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(cpu, usage.ru_maxrss / 1024, process.returncode)
