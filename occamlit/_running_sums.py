"""Additive statistics of nested samples."""

from collections.abc import Callable, Hashable

from occamlit._typing import FloatArray, Interval

#: The most floats that are stored. Further sums are recomputed at each size.
MAX_STORED_ELEMENTS = 2**22


class RunningSums:
    """Sums shared by the prefixes of one array of examples; a longer prefix adds to a shorter."""

    def __init__(self, x_range: Interval, observed_y_range: Interval) -> None:
        #: Bounds on x and y in every prefix.
        self.x_range = x_range
        self.observed_y_range = observed_y_range
        #: The highest polynomial degree requested. Its sums serve all lower degrees.
        self.max_degree = 1
        self._stored_elements = 0
        self._totals: dict[Hashable, tuple[int, FloatArray]] = {}

    def compute_sum(
        self,
        key: Hashable,
        function: Callable[[FloatArray, FloatArray], FloatArray],
        x: FloatArray,
        y: FloatArray,
    ) -> FloatArray:
        """Return ``function(x, y)`` for arrays (trials, n). It must be additive over examples."""
        n = x.shape[1]
        start, total = self._totals.get(key, (0, None))
        if total is None or start > n:
            total = function(x, y)
        elif start < n:
            total = total + function(x[:, start:], y[:, start:])
        if key not in self._totals:
            self._stored_elements += total.size
            if self._stored_elements > MAX_STORED_ELEMENTS:
                return total
        self._totals[key] = n, total
        return total
