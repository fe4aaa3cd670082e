"""Work on several pictures at once, each in a process that decodes it too."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from game.host.background import outcome
from solver.work import Progress, T, Work, finish, relay

Job = TypeVar("Job")

MOST_WORKERS = 2  # each takes 110 MB, so a third would need more memory than assembling 1,000 pieces does
JOBS_PER_WORKER = 2  # starting one costs as much as a photo
STOP = -1  # the slot after the jobs' fractions

_fractions: Any = None  # in a worker, the array that it shares with its parent


def in_parallel(
    work: Callable[[Job], Work[T]], jobs: Sequence[Job], here: Callable[[Job], Work[T]], label: str
) -> Generator[Work[T], None, None]:
    """For each job in turn, work that ends as `work(job)` did in another process. Closing this stops them.

    `here` does the same in this process, if there are too few jobs or cores, or if a worker is killed.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, MOST_WORKERS, len(jobs) // JOBS_PER_WORKER)
    if workers < 2:
        yield from map(here, jobs)
        return
    # A fork shares what is imported already, but would copy a window, and the locks of other threads.
    alone = sys.platform == "linux" and threading.active_count() == 1 and "pygame" not in sys.modules
    context = multiprocessing.get_context("fork") if alone else multiprocessing.get_context("spawn")
    fractions = context.RawArray("d", len(jobs) + 1)
    pool = ProcessPoolExecutor(workers, context, _begin, (fractions,))

    def result(index: int, call: Future[T]) -> Work[T]:
        with suppress(BrokenExecutor):
            return (yield from relay(outcome(call), lambda _: Progress(fractions[index], label, True)))
        return (yield from here(jobs[index]))

    try:
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # workers inherit this, and leave Ctrl-C to us
        try:
            calls = [pool.submit(_run, work, job, index) for index, job in enumerate(jobs)]
        finally:
            signal.signal(signal.SIGINT, handler)
        yield from map(result, range(len(jobs)), calls)
        pool.shutdown()  # they are idle, and what follows may need their memory
    finally:
        fractions[STOP] = 1
        pool.shutdown(wait=False, cancel_futures=True)


def _begin(fractions: Any) -> None:
    global _fractions
    _fractions = fractions
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(work: Callable[[Job], Work[T]], job: Job, index: int) -> T:
    def report(progress: Progress) -> None:
        if _fractions[STOP]:
            raise InterruptedError
        _fractions[index] = progress.fraction

    report(Progress(0))
    return finish(relay(work(job), report))
