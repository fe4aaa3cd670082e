"""Drive long work behind a progress bar."""

import time

from tqdm import tqdm

from solver.work import Progress, T, Work, finish, relay

BAR = "{desc:<28} {percentage:3.0f}% {bar} {elapsed}"
NAP = 0.02  # seconds, while other processes work

tqdm.monitor_interval = 0  # every update redraws, so its watching thread would only keep workers from forking


def show_progress(work: Work[T]) -> T:
    """Run work to its end. The bar appears only on a terminal, and only if the work takes a while."""
    with tqdm(total=1, bar_format=BAR, delay=0.3, miniters=0, leave=False, disable=None) as bar:

        def show(progress: Progress) -> None:
            bar.set_description_str(progress.label, refresh=False)
            bar.update(min(progress.fraction, 1) - bar.n)
            if progress.waiting:
                time.sleep(NAP)

        return finish(relay(work, show))
