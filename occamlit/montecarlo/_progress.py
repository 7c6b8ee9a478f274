"""A progress bar for long runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from occamlit.montecarlo._threads import HAS_THREADS

#: Seconds before the bar appears, and between its updates.
DISPLAY_DELAY = 2
UPDATE_INTERVAL = 1


@contextmanager
def report_progress(total: int) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances a bar on standard error.

    It does nothing without tqdm or without threads, which tqdm's monitor needs.
    """
    try:
        from tqdm import tqdm
    except ImportError:
        tqdm = None
    if tqdm is None or not HAS_THREADS:
        yield lambda count: None
        return
    with tqdm(
        total=total, delay=DISPLAY_DELAY, mininterval=UPDATE_INTERVAL, leave=False, ascii=True
    ) as bar:
        yield bar.update
