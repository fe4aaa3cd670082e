"""Stages only pause. Whoever runs them turns their pauses into progress."""

from itertools import count

from solver.work import Pausing, Progress, T, Work, relay


def paced(stages: Pausing[T], label: str, halfway: float) -> Work[T]:
    """Nobody knows how many rounds a puzzle takes: half is done after `halfway` pauses, and never all."""
    pauses = count(halfway)
    return relay(stages, lambda _: Progress(1 - halfway / next(pauses), label))
