"""Divide a run into batches of bounded size, and process them in turn."""

from collections.abc import Callable, Iterator
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from occamlit._validation import check_integer
from occamlit.core import Batch, Sample
from occamlit.montecarlo import limits
from occamlit.montecarlo._counting import MULTINOMIAL_THRESHOLD
from occamlit.montecarlo._progress import report_progress
from occamlit.montecarlo._runtime import check_runtime
from occamlit.montecarlo._threads import interleave_streams
from occamlit.montecarlo.sampling import Sampler, check_sizes

#: The most trials in one block.
MAX_BLOCK_TRIALS = 4_096
#: A block of counts is sized for the CPU cache: this many trials, within these total sizes.
COUNT_BLOCK_TRIALS = 512
MIN_COUNT_BLOCK_ELEMENTS = 2**15
MAX_COUNT_BLOCK_ELEMENTS = 2**18
#: A run of at most this many samples is hardly longer than the estimate of its runtime.
MAX_UNTIMED_SAMPLES = 10


class Schedule:
    """The batches of a run: one for each sample size and each block of consecutive trials.

    In the package's own worlds, a trial's larger samples extend its smaller ones.
    """

    def __init__(
        self, sampler: Sampler, sizes: ArrayLike, trials: int, results_per_sample: int = 1
    ) -> None:
        self.sampler = sampler
        self.sizes = check_sizes(sizes)
        self.sizes.flags.writeable = False
        self.trials = check_integer("trials", trials, 1)
        self._width = sampler.get_trial_width(int(self.sizes.max()))
        self._generated = sampler.count_generated(self.sizes)
        limits.check_trial_count(self.trials, self._generated, results_per_sample * len(self.sizes))
        block_elements = limits.MAX_BATCH_ELEMENTS
        if sampler.outcomes is not None:
            block_elements = max(COUNT_BLOCK_TRIALS * self._width, MIN_COUNT_BLOCK_ELEMENTS)
            block_elements = min(block_elements, MAX_COUNT_BLOCK_ELEMENTS)
        self._block_trials = max(1, min(block_elements // self._width, MAX_BLOCK_TRIALS))

    def draw_largest_sample(self) -> Sample:
        """Return one sample of the largest size."""
        return next(self.sampler.iterate_batches([int(self.sizes.max())], range(1)))[0]

    def map_batches[Result](
        self, function: Callable[[int, Batch], Result]
    ) -> Iterator[tuple[int, slice, Result]]:
        """Yield an index into ``sizes``, a slice of trials, and ``function(index, batch)``.

        ``function`` is first timed on a few trials, so that an excessive run fails at once.
        """
        sample_count = self.trials * len(self.sizes)
        size_order = np.argsort(self.sizes, kind="stable").tolist()
        if sample_count > MAX_UNTIMED_SAMPLES:

            def process_trials(n: int, trials: int) -> None:
                function(size_order[-1], next(self.sampler.iterate_batches([n], range(trials))))

            check_runtime(process_trials, self.sizes, self.trials, self._block_trials)

        def iterate_block(start: int) -> Iterator[tuple[int, slice, Batch]]:
            trials = range(start, min(start + self._block_trials, self.trials))
            batches = self.sampler.iterate_batches(self.sizes[size_order].tolist(), trials)
            return zip(size_order, repeat(slice(trials.start, trials.stop)), batches)

        blocks = map(iterate_block, range(0, self.trials, self._block_trials))
        batches = interleave_streams(blocks, self._get_prefetch_count())
        with report_progress(sample_count) as advance_progress:
            for size_index, trials, batch in batches:
                yield size_index, trials, function(size_index, batch)
                advance_progress(len(batch))

    def _get_prefetch_count(self) -> int:
        """Return how many batches a thread draws at a time, or 0 for no threads.

        Only multinomial draws gain from threads, so a user's code never runs on one.
        """
        if self.sampler.outcomes is None or self.trials <= self._block_trials:
            return 0
        if self.sizes.max() < MULTINOMIAL_THRESHOLD * self._generated:
            return 0
        return MAX_COUNT_BLOCK_ELEMENTS // (self._block_trials * self._width)
