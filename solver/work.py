"""Long work as generators, so that a frame loop and a progress bar can drive the same code.

A public long call has two forms: `solve` blocks, and `solving` is the generator. It alone reports
fractions; the stages inside it just pause.
"""

from collections.abc import Callable, Generator
from functools import partial, update_wrapper
from typing import NamedTuple, ParamSpec, TypeAlias, TypeVar

T = TypeVar("T")
Arguments = ParamSpec("Arguments")
Report = TypeVar("Report")
Changed = TypeVar("Changed")


class Progress(NamedTuple):
    """How far a job is, from 0 to 1, and what it is doing in words for a player."""

    fraction: float
    label: str = ""
    waiting: bool = False  # True when only time can help, so the driver should give up its slice


Work: TypeAlias = Generator[Progress, None, T]
Pausing: TypeAlias = Generator[None, None, T]


class InputError(ValueError):
    """Something that a user gave us cannot be used. The message is one line, written for them."""


def finish(work: Generator[object, None, T]) -> T:
    """Run work to its end and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result


def blocking(working: Callable[Arguments, Work[T]]) -> Callable[Arguments, T]:
    """The plain form of a long call. Unlike a closure it can be pickled, for a process pool."""
    return update_wrapper(partial(_call, working), working)


def _call(working: Callable[..., Work[T]], /, *arguments: object, **options: object) -> T:
    return finish(working(*arguments, **options))


def relay(
    work: Generator[Report, None, T], change: Callable[[Report], Changed]
) -> Generator[Changed, None, T]:
    """Run work, yielding what `change` makes of each of its reports."""
    while True:
        try:
            report = next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield change(report)


def portion(work: Work[T], start: float, end: float) -> Work[T]:
    """Run work as the part of a larger job that lies between two fractions."""
    return relay(work, lambda part: Progress(start + (end - start) * part.fraction, part.label, part.waiting))


def then(first: Work[Report], second: Callable[[Report], Work[T]]) -> Work[T]:
    """Run brief work, and then longer work on its result."""
    return (yield from second((yield from portion(first, 0, 0))))


def reporting(stage: Pausing[T], progress: Progress) -> Work[T]:
    """Run a stage, giving the same report at each of its pauses."""
    return relay(stage, lambda _: progress)
