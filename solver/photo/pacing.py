"""Stages only pause. Whoever runs them turns their pauses into progress."""

from collections.abc import Generator
from itertools import count
from typing import TypeAlias, TypeVar

from solver.work import Progress, Work

T = TypeVar("T")

# Yields every few milliseconds: words for a player when it starts on something new, and otherwise nothing.
Pausing: TypeAlias = Generator[str | None, None, T]


def paced(stages: Pausing[T], halfway: float) -> Work[T]:
    """Nobody knows how many rounds a puzzle takes: half is done after `halfway` pauses, and never all."""
    label, pauses = "", count()
    while True:
        try:
            label, done = next(stages) or label, next(pauses)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield Progress(done / (done + halfway), label)
