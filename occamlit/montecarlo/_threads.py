"""Generate random numbers on several threads. NumPy releases the GIL while it does so."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

#: The number of threads, and of iterators that are open at a time.
THREAD_COUNT = 4
#: WebAssembly builds of Python cannot start threads.
HAS_THREADS = sys.platform not in ("emscripten", "wasi")


def interleave_streams[Item](
    streams: Iterable[Iterator[Item]], prefetch_count: int
) -> Iterator[Item]:
    """Yield every stream's items, generated ``prefetch_count`` at a time; 0 uses no threads.

    Each stream's items keep their order, and the overall order does not depend on timing.
    """
    if not HAS_THREADS or not prefetch_count:
        yield from chain.from_iterable(streams)
        return
    streams = iter(streams)
    with ThreadPoolExecutor(THREAD_COUNT) as pool:

        def submit_stream(stream: Iterator[Item]) -> tuple[Iterator[Item], Future[list[Item]]]:
            return stream, pool.submit(lambda: list(islice(stream, prefetch_count)))

        pending = deque(map(submit_stream, islice(streams, THREAD_COUNT)))
        while pending:
            stream, future = pending.popleft()
            items = future.result()
            is_exhausted = len(items) < prefetch_count
            pending.extend(map(submit_stream, islice(streams, 1) if is_exhausted else [stream]))
            yield from items
