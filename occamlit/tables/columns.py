"""Infer the type of each column of a table, and hold its cells in one NumPy array."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from occamlit._typing import BoolArray, FloatArray, IndexArray, IntArray
from occamlit.tables.problems import Problem, Remedy, TableError

type ColumnKind = Literal["numbers", "dates", "durations", "categories"]

MAX_CELLS = 200_000_000
#: Every integer of smaller magnitude is exactly representable as a float64.
MAX_EXACT_INTEGER = 2**53

_KIND_BY_DTYPE: dict[str, ColumnKind] = {
    "f": "numbers",
    "M": "dates",
    "m": "durations",
    "O": "categories",
    "b": "categories",
}


class Sentinel(Enum):
    """The category of a missing cell. It differs from every value in a table."""

    MISSING = "missing"


@dataclass(frozen=True)
class Column:
    """One typed column of a table.

    Attributes
    ----------
    name : hashable
        The column's label.
    values : ndarray of shape (row_count,)
        Floats, dates or durations, in which a missing cell is NaN or NaT; or categories, as
        booleans or objects, in which it is ``Sentinel.MISSING``.
    is_text : bool
        Whether the values are categories by inference, without a categorical or boolean dtype.
    """

    name: Hashable
    values: np.ndarray
    is_text: bool = False

    @property
    def kind(self) -> ColumnKind:
        """The type of the values."""
        return _KIND_BY_DTYPE[self.values.dtype.kind]

    @cached_property
    def is_missing(self) -> BoolArray:
        """Whether each cell is missing."""
        if self.values.dtype == object:
            return np.asarray(self.values == Sentinel.MISSING, dtype=bool)
        return np.asarray(pd.isna(self.values))

    @cached_property
    def codes(self) -> IndexArray:
        """The index of each cell among the distinct values, with the missing value as one."""
        return np.asarray(pd.factorize(self.values, use_na_sentinel=False)[0])

    @cached_property
    def distinct_count(self) -> int:
        """The number of distinct values that are not missing."""
        if self.values.dtype == bool:
            return int(self.values.any()) + int(not self.values.all())
        if self.kind == "categories":
            return int(self.codes.max(initial=-1) + 1 - self.is_missing.any())
        ordered = np.sort(self.values)[: len(self.values) - np.count_nonzero(self.is_missing)]
        return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))

    def convert_to_floats(self) -> FloatArray:
        """Return an ordered column as floats: microseconds for times, and NaN if missing."""
        if self.kind == "numbers":
            return self.values
        return np.where(self.is_missing, np.nan, self.values.view(np.int64))

    def select_rows(self, rows: IndexArray) -> Self:
        """Return the column restricted to the indices ``rows``, in that order."""
        return replace(self, values=self.values[rows])


def convert_to_frame(X: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    """Convert a DataFrame, array or list of rows to a DataFrame with unique column names."""
    if sparse.issparse(X):
        raise ValueError("X is a sparse matrix; pass X.toarray()")
    if isinstance(X, str) or not isinstance(X, Iterable):
        raise ValueError(f"X must be a DataFrame or an array of rows; got {type(X).__name__}")
    frame = pd.DataFrame(X, copy=False)
    if frame.size > MAX_CELLS:
        raise ValueError(
            f"the table has {frame.size:,} cells and the limit is {MAX_CELLS:,}; "
            "pass a random sample of its rows"
        )
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"more than one column is named {name!r}; rename or drop the duplicates")
    if frame.columns.to_flat_index().hasnans:
        raise ValueError("a column has a missing value for its name; rename or drop it")
    return frame


def read_column(cells: pd.Series) -> Column:
    """Infer the type of ``cells``. Keep missing cells, and reject infinite or non-scalar ones."""
    name = cells.name.item() if isinstance(cells.name, np.generic) else cells.name
    if cells.dtype == bool:
        return Column(name, cells.to_numpy())
    inferred_type = pd.api.types.infer_dtype(cells, skipna=True)
    if inferred_type in ("integer", "floating", "mixed-integer-float", "decimal"):
        return Column(name, _read_numbers(cells))
    if inferred_type in ("datetime64", "datetime", "date"):
        return Column(name, pd.to_datetime(cells, utc=True).to_numpy("datetime64[us]"))
    if inferred_type in ("timedelta64", "timedelta"):
        return Column(name, pd.to_timedelta(cells).to_numpy("timedelta64[us]"))
    is_mixed = inferred_type.startswith("mixed")
    if inferred_type == "complex" or (is_mixed and _has_unhashable_cell(cells)):
        description = f"column {name!r} holds lists, complex numbers or other compound values"
        raise TableError([Problem(description, Remedy("Give each component its own column"))])
    values = np.where(cells.isna(), np.array(Sentinel.MISSING), cells.to_numpy(dtype=object))
    return Column(name, values, is_text=inferred_type != "categorical")


def _read_numbers(cells: pd.Series) -> FloatArray:
    """Convert ``cells`` to floats, with NaN for a missing cell, and reject infinities."""
    numbers: FloatArray = cells.to_numpy(dtype=float, na_value=np.nan)
    is_infinite = np.isinf(numbers)
    if is_infinite.any():
        infinities = [str(value) for value in np.unique(numbers[is_infinite])]
        problem = Problem(
            f"column {cells.name!r} is infinite in row {cells.index[is_infinite][0]}",
            Remedy("If that denotes a missing value", {"na_values": {cells.name: infinities}}),
            Remedy("Otherwise replace it with a large number"),
        )
        raise TableError([problem])
    return numbers


def _has_unhashable_cell(cells: pd.Series) -> bool:
    """Return whether any cell is a list or another value that cannot be a category."""
    return not all(isinstance(cell, Hashable) for cell in cells)


def factorize_integers(values: np.ndarray) -> tuple[FloatArray, IntArray] | None:
    """Index integer-valued floats of small range, such as counts or pixels, without sorting.

    Returns
    -------
    tuple of ndarray, or None
        The consecutive integers ``levels`` that span ``values``, and ``indices`` such that
        ``levels[indices]`` equals ``values``. None unless all the values are integers and their
        range is below half their number.
    """
    if values.dtype.kind != "f" or not len(values):
        return None
    low = float(values.min())
    high = float(values.max())
    upper_limit = min(low + len(values) / 2, MAX_EXACT_INTEGER)
    if not -MAX_EXACT_INTEGER < low <= high < upper_limit:
        return None
    indices = values.astype(np.int64)
    if (indices != values).any():
        return None
    indices -= int(low)
    return np.arange(low, high + 1, dtype=float), indices
