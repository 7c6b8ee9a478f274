"""Record how a batch of counts was drawn, and use that record to split it.

Examples are exchangeable, so any parts chosen without looking at them are a uniformly random
split. Parts are therefore assembled from groups of examples whose counts are already known, which
avoids most hypergeometric draws.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from occamlit.montecarlo import _counting
from occamlit.montecarlo._counting import Counts

#: The order of the examples is stored while there are at most this many for each outcome.
MAX_ORDERED_EXAMPLES_PER_OUTCOME = 40
#: The most segments, and the most counts in all of them. Beyond that, the oldest are merged.
MAX_SEGMENTS = 32
MAX_SEGMENT_COUNTS = 2**21


class Segment(NamedTuple):
    """``size`` examples of each trial, known only by their counts."""

    size: int
    counts: Counts


class History(NamedTuple):
    """The first examples individually, and the later ones in segments."""

    #: Outcome indices, in consecutive arrays of shape (trials, examples).
    order: tuple[Counts, ...] = ()
    segments: tuple[Segment, ...] = ()

    def add_examples(
        self, before: Counts, after: Counts, indices: Counts | None, size: int
    ) -> "History":
        """Record ``size`` more examples, whose ``indices`` are known if drawn individually."""
        if not size:
            return self
        if indices is not None and not self.segments:
            ordered_count = size + self._count_ordered()
            if ordered_count <= MAX_ORDERED_EXAMPLES_PER_OUTCOME * len(after):
                return History((*self.order, indices))
        segments = [*self.segments, Segment(size, after - before)]
        if len(segments) > max(1, min(MAX_SEGMENTS, MAX_SEGMENT_COUNTS // after.size)):
            first, second = segments[:2]
            merged = np.add(first.counts, second.counts, dtype=after.dtype)
            segments[:2] = [Segment(first.size + second.size, merged)]
        return History(self.order, tuple(segments))

    def select_trial(self, trial: int) -> "History":
        """Return the history of one trial."""
        return History(
            tuple(chunk[trial, None] for chunk in self.order),
            tuple(Segment(size, counts[:, trial, None]) for size, counts in self.segments),
        )

    def split_examples(
        self, counts: Counts, sizes: Sequence[int], seed: tuple[int, ...]
    ) -> Iterator["Split"]:
        """Yield the parts of these sizes. Without segments, they are consecutive."""
        ordered_count = self._count_ordered()
        unused = sorted(self.segments, key=lambda segment: segment.size, reverse=True)
        n = ordered_count + sum(segment.size for segment in unused)
        rng = np.random.default_rng(seed)
        remaining = counts
        start = stop = 0
        for size, total_size in zip(sizes, accumulate(sizes), strict=True):
            if total_size == n:
                part, stop = remaining, ordered_count
            else:
                part = np.zeros(counts.shape, counts.dtype)
                missing_count = _add_segments(part, unused, size)
                if start + missing_count <= ordered_count:
                    stop = start + missing_count
                    for chunk in self._slice_order(start, stop):
                        _counting.increment_counts(part, chunk.astype(np.intp), 0)
                else:
                    source = unused.pop()
                    drawn = _counting.sample_without_replacement(source.counts, missing_count, rng)
                    part += drawn
                    unused.append(Segment(source.size - missing_count, source.counts - drawn))
            rest = counts - part
            if self.segments:
                part_history = History(segments=(Segment(size, part),))
                rest_history = History(segments=(Segment(n - size, rest),))
            else:
                part_history = History(self._slice_order(start, stop))
                rest_history = History(self._slice_order(0, start) + self._slice_order(stop, n))
            yield Split(remaining, part, part_history, rest, rest_history)
            remaining = remaining - part
            start = stop

    def _count_ordered(self) -> int:
        return sum(chunk.shape[1] for chunk in self.order)

    def _slice_order(self, start: int, stop: int) -> tuple[Counts, ...]:
        """Return views of the examples from ``start`` to ``stop``."""
        views = []
        for chunk in self.order:
            if start < chunk.shape[1] and stop > 0:
                views.append(chunk[:, max(start, 0) : stop])
            start -= chunk.shape[1]
            stop -= chunk.shape[1]
        return tuple(views)


class Split(NamedTuple):
    """One part of a split and the rest. ``remaining`` counts this part and the later examples."""

    remaining: Counts
    part: Counts
    part_history: History
    rest: Counts
    rest_history: History


def _add_segments(part: Counts, unused: list[Segment], size: int) -> int:
    """Move each segment that fits in ``size`` from ``unused`` to ``part``; return the shortfall."""
    candidates = unused.copy()
    unused.clear()
    for segment in candidates:
        if segment.size <= size:
            part += segment.counts
            size -= segment.size
        else:
            unused.append(segment)
    return size
