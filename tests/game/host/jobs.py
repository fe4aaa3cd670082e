"""Work for a worker process, which loads this module."""

import os
import time

from solver.work import Progress


def answer(job):
    if job == "die":
        os._exit(1)
    while job == "never":
        time.sleep(0.005)
        yield Progress(0.5)
    return job
