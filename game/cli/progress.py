"""Drive long work behind a progress bar."""

from tqdm import tqdm

from solver.work import T, Work

BAR = "{desc:<28} {percentage:3.0f}% {bar} {elapsed}"


def show_progress(work: Work[T]) -> T:
    """Run work to its end. The bar appears only on a terminal, and only if the work takes a while."""
    with tqdm(total=1, bar_format=BAR, delay=0.3, miniters=0, leave=False, disable=None) as bar:
        while True:
            try:
                progress = next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
            bar.set_description_str(progress.label, refresh=False)
            bar.update(min(progress.fraction, 1) - bar.n)
