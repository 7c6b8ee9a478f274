"""The conditions that a tree may test on one column, derived from the codebook rows.

A column's conditions are nested, so one integer describes a cell: its *rank*, the number of
conditions that it satisfies. The condition with index ``cut`` holds if the rank exceeds ``cut``.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from occamlit._typing import FloatArray, IndexArray
from occamlit.tables.column_checks import find_ordered_text
from occamlit.tables.columns import Column, ColumnKind, Sentinel, factorize_integers
from occamlit.tables.problems import raise_problems

#: Ranks are stored in the dtype that scikit-learn's trees use, which avoids a copy.
type RankArray = NDArray[np.float32]
type Cuts = ThresholdCuts | CategoryCuts


@dataclass(frozen=True)
class ThresholdCuts:
    """The conditions ``value > t`` for increasing ``thresholds``. A missing cell satisfies none.

    If ``has_presence_cut`` is true, the condition "the value is not missing" precedes them.
    """

    name: Hashable
    kind: ColumnKind
    thresholds: np.ndarray
    has_presence_cut: bool

    def __len__(self) -> int:
        return self.has_presence_cut + len(self.thresholds)

    def compute_ranks(self, column: Column) -> RankArray:
        """Count the conditions that each cell of ``column`` satisfies."""
        # For integers of small range, search once for each level and not for each cell.
        levels, indices = factorize_integers(column.values) or (column.values, slice(None))
        exceeded_counts = np.searchsorted(self.thresholds, levels, side="left")
        level_ranks = np.where(pd.isna(levels), 0, self.has_presence_cut + exceeded_counts)
        return level_ranks.astype(np.float32)[indices]

    def format_condition(self, cut: int, display_name: str) -> str:
        """Format the condition with index ``cut``, with its exact threshold."""
        if self.has_presence_cut and cut == 0:
            return f"{display_name} is not missing"
        threshold = self.thresholds[cut - self.has_presence_cut]
        if self.kind == "numbers":
            return f"{display_name} > {repr(float(threshold)).removesuffix('.0')}"
        return f"{display_name} > {pd.Index([threshold])[0]}"  # a Timestamp or a Timedelta


@dataclass(frozen=True)
class CategoryCuts:
    """The conditions ``value in categories[cut:]``. An unlisted value satisfies none."""

    name: Hashable
    categories: tuple[Hashable, ...]

    def __len__(self) -> int:
        return len(self.categories)

    def compute_ranks(self, column: Column) -> RankArray:
        """Count the conditions that each cell of ``column`` satisfies."""
        rank_by_category = {category: rank for rank, category in enumerate(self.categories, 1)}
        codes, categories = pd.factorize(column.values)
        category_ranks = [rank_by_category.get(category, 0) for category in categories]
        ranks: RankArray = np.array(category_ranks, dtype=np.float32)[codes]
        return ranks

    def format_condition(self, cut: int, display_name: str) -> str:
        """Format the condition with index ``cut``."""
        members = sorted(map(_format_category, self.categories[cut:]))
        return f"{display_name} in {{{', '.join(members)}}}"


def _format_category(category: Hashable) -> str:
    """Format a category as a Python literal, or as the word ``missing``."""
    if category is Sentinel.MISSING:
        return "missing"
    return repr(category.item() if isinstance(category, np.generic) else category)


def build_cuts(column: Column, labels: IndexArray) -> Cuts:
    """Derive a column's conditions from the codebook rows' cells and class indices alone."""
    if column.kind == "categories":
        # If all these cells look like numbers or dates, then the column's type was determined by
        # the scored rows, on which the code must not depend.
        raise_problems(find_ordered_text(column, min_fraction=1))
        return CategoryCuts(column.name, _sort_categories(column.values, labels))
    is_missing = pd.isna(column.values)
    observed = np.unique(column.values[~is_missing])
    low, high = observed[:-1], observed[1:]
    thresholds = _round_midpoints(low, high) if column.kind == "numbers" else low + (high - low) / 2
    has_presence_cut = bool(is_missing.any()) and len(observed) > 0
    return ThresholdCuts(column.name, column.kind, thresholds, has_presence_cut)


def _sort_categories(values: np.ndarray, labels: IndexArray) -> tuple[Hashable, ...]:
    """Sort the categories by majority class, so that one cut can separate two groups of them."""
    codes, categories = pd.factorize(values)
    if list(categories) == [Sentinel.MISSING]:  # these cells do not determine the column's type
        return ()
    class_count = labels.max() + 1
    label_counts = np.zeros((len(categories), class_count))
    np.add.at(label_counts, (codes, labels), 1)
    majority_labels = label_counts.argmax(axis=1)
    mean_labels = label_counts @ np.arange(class_count) / label_counts.sum(axis=1)
    return tuple(categories[np.lexsort((mean_labels, majority_labels))])


def _round_midpoints(low: FloatArray, high: FloatArray) -> FloatArray:
    """Round each interval's midpoint to few digits, keeping ``low <= result < high``."""
    with np.errstate(all="ignore"):  # after an overflow or underflow, fall back to low
        decimals = -np.floor(np.log10(high / 2 - low / 2))
        midpoints = low / 2 + high / 2
        # Negative powers of ten are inexact, so scale by positive powers only.
        multiplier = 10 ** np.maximum(decimals, 0)
        divisor = 10 ** np.maximum(-decimals, 0)
        rounded = np.round(midpoints * multiplier / divisor) * divisor / multiplier
    return np.where((low <= rounded) & (rounded < high), rounded, low)
