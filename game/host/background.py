"""Wait for the desktop's blocking calls, such as fsync and decoding, without stalling a frame."""

from concurrent.futures import Future, wait

from solver.work import Progress, T, Work

PATIENCE = 0.001  # seconds; also keeps a driver that has nothing else to do from spinning


def outcome(call: Future[T], label: str = "") -> Work[T]:
    """Yield until a call on a worker thread ends, then return or raise as it did."""
    while wait([call], PATIENCE).not_done:
        yield Progress(0, label, waiting=True)
    return call.result()
