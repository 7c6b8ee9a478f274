"""The outcomes of a finite world, and a lookup table that samples them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from occamlit._typing import FloatArray, IndexArray
from occamlit.core import Resolution

#: The number of equal buckets of [0, 1) in the lookup table.
BUCKET_COUNT = 2**14


class Outcomes:
    """Outcomes with x uniform on [left, right), or equal to both, and a fixed y.

    Every cell of each partition in ``cell_counts`` is a union of these intervals.
    """

    def __init__(
        self,
        left: FloatArray,
        right: FloatArray,
        y: FloatArray,
        probabilities: FloatArray,
        cell_counts: Iterable[int] = (),
    ) -> None:
        is_possible = probabilities > 0
        self.left = left[is_possible]
        self.right = right[is_possible]
        self.x = (self.left + self.right) / 2
        self.y = y[is_possible]
        self.x.flags.writeable = self.y.flags.writeable = False
        self.distinct_y = np.unique(self.y)
        self.probabilities = probabilities[is_possible]
        self.is_discrete = bool((left == right).all())
        self._cell_counts = frozenset(cell_counts)
        self._cumulative = np.append(self.probabilities.cumsum()[:-1], np.inf)

    def __len__(self) -> int:
        return len(self.y)

    def can_resolve(self, resolution: Resolution) -> bool:
        """Return whether an outcome determines the prediction of a model of this resolution."""
        if self.is_discrete:
            return True
        if resolution is None or isinstance(resolution, str):
            return False
        return any(k % resolution == 0 for k in self._cell_counts)

    def draw_indices(self, shape: int | tuple[int, int], rng: np.random.Generator) -> IndexArray:
        """Draw independent outcome indices by inverting the cumulative distribution.

        The leading bits of a uniform number select a bucket, which usually contains one outcome.
        The remaining bits are drawn only if it contains several.
        """
        buckets = rng.integers(BUCKET_COUNT, size=shape, dtype=np.uint16).ravel()
        indices = self._lookup_table.take(buckets)
        ambiguous = np.flatnonzero(indices < 0)
        uniform = (buckets[ambiguous] + rng.random(len(ambiguous))) / BUCKET_COUNT
        candidates = ~indices[ambiguous]
        candidates += self._cumulative[candidates] <= uniform
        unresolved = np.flatnonzero(self._cumulative[candidates] <= uniform)
        candidates[unresolved] = self._cumulative.searchsorted(uniform[unresolved], side="right")
        indices[ambiguous] = candidates
        return indices.reshape(shape)

    def draw_examples(
        self, indices: IndexArray, rng: np.random.Generator
    ) -> tuple[FloatArray, FloatArray]:
        """Draw an x within each of these outcomes, and return it with the outcome's y."""
        left = self.left[indices]
        right = self.right[indices]
        x = left + (right - left) * rng.random(len(indices))
        # Rounding can reach `right`, which belongs to the next cell.
        return np.where(x < right, x, left), self.y[indices]

    @cached_property
    def _lookup_table(self) -> IndexArray:
        """Each bucket's first outcome, bitwise inverted if the bucket contains others too."""
        bucket_edges = np.arange(BUCKET_COUNT + 1) / BUCKET_COUNT
        first = self._cumulative.searchsorted(bucket_edges, side="right")
        return np.where(first[:-1] == first[1:], first[:-1], ~first[:-1])
