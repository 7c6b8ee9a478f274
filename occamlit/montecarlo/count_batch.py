"""A batch that stores how often each outcome occurred, at a cost that does not grow with n."""

import operator
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from occamlit._running_sums import RunningSums
from occamlit._typing import FloatArray, Interval
from occamlit._validation import check_part_sizes
from occamlit.core import Points, Resolution, Sample, TargetFunction, with_family_count
from occamlit.montecarlo import _counting
from occamlit.montecarlo._counting import Counts
from occamlit.montecarlo._examples import ExampleLoader, generate_examples, load_part, load_trial
from occamlit.montecarlo._history import History
from occamlit.montecarlo.limits import MAX_SPLIT_SIZE
from occamlit.worlds.outcomes import Outcomes

#: The most counts in one cached split and in all of a batch's, and the least charged for a part.
MAX_SPLIT_COUNTS = 2**22
MAX_CACHED_COUNTS = 2 * MAX_SPLIT_COUNTS
MIN_PART_COST = 256
#: Tags that give each use of a batch's seed its own random stream.
SPLIT_STREAM, PART_STREAM, REST_STREAM, EXAMPLE_STREAM, GROWTH_STREAM, TRIAL_STREAM = range(1, 7)


class CountBatch:
    """A :class:`~occamlit.core.Batch` of counts, in an array of shape (outcomes, trials)."""

    _running_sums: RunningSums | None = None

    def __init__(
        self,
        outcomes: Outcomes,
        counts: Counts,
        history: History,
        y_range: Interval | None,
        families: tuple[object, ...],
        seed: tuple[int, ...],
        load_examples: ExampleLoader | None = None,
    ) -> None:
        self.outcomes = outcomes
        self.counts = counts
        self.history = history
        self.seed = seed
        self.n = int(counts[:, 0].sum(dtype=np.int64))
        self.y_range = y_range
        self.family_count = 2
        order = None if history.segments else history.order
        self.load_examples = load_examples or partial(
            generate_examples, outcomes, counts, order, (*seed, EXAMPLE_STREAM)
        )
        self._families = families
        self._targets: FloatArray | None = outcomes.distinct_y
        self._results: dict[Hashable, Any] = {}
        self._splits: dict[tuple[int, ...], list[tuple[CountBatch, CountBatch]]] = {}

    def __len__(self) -> int:
        return int(self.counts.shape[1])

    def __getitem__(self, trial: int) -> Sample:
        trial = range(len(self))[operator.index(trial)]
        source = _Trial(self, trial)
        sample = Sample._from_source(
            source.get_points, self.n, self.y_range, origin=(self, trial), split=source.split
        )
        sample.family_count = self.family_count
        return sample

    def __repr__(self) -> str:
        return f"Batch(n={self.n}, trials={len(self)}, stored as counts)"

    def add_examples(self, n: int, rng: np.random.Generator, seed: tuple[int, ...]) -> "CountBatch":
        """Return the same samples, extended to n examples each."""
        counts, added = _counting.add_examples(self.counts, self.outcomes, n - self.n, n, rng)
        history = self.history.add_examples(self.counts, counts, added, n - self.n)
        return CountBatch(self.outcomes, counts, history, self.y_range, self._families, seed)

    def get_points(self, *resolutions: Resolution) -> Points:
        """Return one point for each outcome, with its counts as weights."""
        self._check_resolutions(resolutions or (None,))
        return self._points

    @cached_property
    def _points(self) -> Points:
        weights = self.counts.T.astype(float)
        weights.flags.writeable = False
        return Points(self.outcomes.x, self.outcomes.y, weights)

    def sum_by_cell(
        self, k: int, function: TargetFunction, *, compact: bool = False
    ) -> NDArray[Any]:
        """Sum ``function(y)`` over each cell of each trial."""
        self._check_resolutions((k,))
        values = np.asarray(function(self.outcomes.y))
        if not values.ndim:
            values = np.full(len(self.outcomes), values)
        sums = _counting.sum_by_cell(self.counts, self.outcomes, k, values).T
        return sums if compact else sums.astype(float, copy=False)

    def split(self, sizes: Sequence[int]) -> Iterator[tuple["CountBatch", "CountBatch"]]:
        """Yield each part with the rest. The parts are the same for every rule and family."""
        sizes = check_part_sizes(sizes, self.n)
        if self.n > MAX_SPLIT_SIZE:
            raise ValueError(f"only n up to {MAX_SPLIT_SIZE:,} can be split; got {self.n:,}")
        if sizes not in self._splits and self.can_cache_split(sizes):
            while self._get_split_cost(sizes, *self._splits) > MAX_CACHED_COUNTS:
                del self._splits[next(iter(self._splits))]
            self._splits[sizes] = list(self._create_parts(sizes))
        for part, rest in self._splits.get(sizes) or self._create_parts(sizes):
            yield (
                with_family_count(part, self.family_count),
                with_family_count(rest, self.family_count),
            )

    def can_cache_split(self, sizes: Sequence[int]) -> bool:
        """Return whether this split fits in the cache. Earlier splits must not affect that."""
        return self._get_split_cost(sizes) <= MAX_SPLIT_COUNTS

    def _get_split_cost(self, *splits: Sequence[int]) -> int:
        return sum(map(len, splits)) * max(self.counts.size, MIN_PART_COST)

    def select_trial(self, trial: int) -> "CountBatch":
        """Return one trial as a batch."""
        history = self.history.select_trial(trial)
        load_examples = partial(load_trial, self.load_examples, trial)
        counts = self.counts[:, trial, None].copy()
        return self._create_subset(counts, history, (TRIAL_STREAM, trial + 1), load_examples)

    def _create_parts(self, sizes: tuple[int, ...]) -> Iterator[tuple["CountBatch", "CountBatch"]]:
        parts = self.history.split_examples(self.counts, sizes, (*self.seed, SPLIT_STREAM))
        for index, (remaining, part, part_history, rest, rest_history) in enumerate(parts, 1):
            shuffle_seed = (*self.seed, EXAMPLE_STREAM, 0, index) if self.history.segments else None
            load = partial(load_part, self.load_examples, remaining, part, shuffle_seed)
            yield (
                self._create_subset(part, part_history, (PART_STREAM, index), partial(load, False)),
                self._create_subset(rest, rest_history, (REST_STREAM, index), partial(load, True)),
            )

    def _create_subset(
        self,
        counts: Counts,
        history: History,
        stream: tuple[int, int],
        load_examples: ExampleLoader,
    ) -> "CountBatch":
        seed = *self.seed, *stream
        return CountBatch(self.outcomes, counts, history, self.y_range, (), seed, load_examples)

    def _check_resolutions(self, resolutions: tuple[Resolution, ...]) -> None:
        for resolution in resolutions:
            if not self.outcomes.can_resolve(resolution):
                dependency = (
                    f"{resolution} cells" if isinstance(resolution, int) else "any value of x"
                )
                raise ValueError(
                    f"these counts were not drawn for a model that depends on {dependency}; "
                    "list its family when drawing them, or evaluate it on each batch[i]"
                )


class _Trial:
    """One trial of a batch of counts. Its raw examples are generated only if they are read."""

    def __init__(self, batch: CountBatch, trial: int) -> None:
        self._batch = batch
        self._trial = trial

    def get_points(self, *resolutions: Resolution) -> Points:
        outcomes = self._batch.outcomes
        if None in resolutions or not all(map(outcomes.can_resolve, resolutions)):
            return self._examples.get_points()
        counts = self._batch.counts[:, self._trial]
        observed = np.flatnonzero(counts)
        return Points(outcomes.x[observed], outcomes.y[observed], counts[observed].astype(float))

    def split(self, sizes: Sequence[int]) -> Iterator[tuple[Sample, Sample]]:
        batch, trial = self._batch, self._trial
        if not batch.can_cache_split(sizes):  # each trial would split the whole batch again
            batch, trial = batch.select_trial(trial), 0
        return ((part[trial], rest[trial]) for part, rest in batch.split(sizes))

    @cached_property
    def _examples(self) -> Sample:
        indices, x = self._batch.load_examples(self._trial)
        return Sample(x, self._batch.outcomes.y[indices], y_range=self._batch.y_range)
