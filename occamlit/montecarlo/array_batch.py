"""A batch that stores every example, with one row for each trial."""

import operator
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from occamlit._running_sums import RunningSums
from occamlit._typing import FloatArray, Interval
from occamlit._validation import check_part_sizes
from occamlit.core import Points, Resolution, Sample, TargetFunction, get_cell_index


class ArrayBatch:
    """A :class:`~occamlit.core.Batch` of raw examples, in arrays of shape (trials, n)."""

    _targets: FloatArray | None = None

    def __init__(
        self,
        x: FloatArray,
        y: FloatArray,
        y_range: Interval | None,
        families: tuple[object, ...],
        running_sums: RunningSums | None,
        family_count: int = 2,
    ) -> None:
        x.flags.writeable = y.flags.writeable = False
        self.n = x.shape[1]
        self.y_range = y_range
        self.family_count = family_count
        self._points = Points(x, y, np.broadcast_to(1.0, self.n))
        self._families = families
        self._results: dict[Hashable, Any] = {}
        self._running_sums = running_sums

    def __len__(self) -> int:
        return len(self._points.x)

    def __getitem__(self, trial: int) -> Sample:
        trial = range(len(self))[operator.index(trial)]
        x, y, weights = self._points
        points = Points(x[trial], y[trial], weights)
        sample = Sample._from_source(points, self.n, self.y_range, origin=(self, trial))
        sample.family_count = self.family_count
        return sample

    def __repr__(self) -> str:
        return f"Batch(n={self.n}, trials={len(self)}, stored as examples)"

    def get_points(self, *resolutions: Resolution) -> Points:
        """Return the examples, which suit every resolution."""
        return self._points

    def sum_by_cell(
        self, k: int, function: TargetFunction, *, compact: bool = False
    ) -> NDArray[Any]:
        """Sum ``function(y)`` over each cell of each trial."""
        x, y, _ = self._points

        def sum_examples(x: FloatArray, y: FloatArray) -> FloatArray:
            index = get_cell_index(x, k) + k * np.arange(len(x))[:, None]
            values = np.broadcast_to(function(y), y.shape)
            return np.bincount(index.ravel(), values.ravel(), len(x) * k).reshape(-1, k)

        # A ufunc has no state, so it can identify a running sum. Any other function might change.
        if self._running_sums and isinstance(function, np.ufunc):
            return self._running_sums.compute_sum((k, function), sum_examples, x, y).copy()
        return sum_examples(x, y)

    def split(self, sizes: Sequence[int]) -> Iterator[tuple["ArrayBatch", "ArrayBatch"]]:
        """Yield each consecutive part with the rest."""
        sizes = check_part_sizes(sizes, self.n)
        x, y, _ = self._points
        for size, stop in zip(sizes, accumulate(sizes), strict=True):
            part = slice(stop - size, stop)
            yield (
                self._create_subset(x[:, part], y[:, part]),
                self._create_subset(np.delete(x, part, axis=1), np.delete(y, part, axis=1)),
            )

    def _create_subset(self, x: FloatArray, y: FloatArray) -> "ArrayBatch":
        sums = self._running_sums
        sums = RunningSums(sums.x_range, sums.observed_y_range) if sums else None
        return ArrayBatch(x, y, self.y_range, (), sums, self.family_count)


def select_trials(batch: ArrayBatch, trials: NDArray[np.intp]) -> ArrayBatch:
    """Return some trials as a batch without running sums, whose fits are accurate to rounding."""
    x, y, _ = batch.get_points()
    return ArrayBatch(
        x[trials], y[trials], batch.y_range, batch._families, None, batch.family_count
    )
