"""Encode typed columns as a numeric matrix, using the training rows alone."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from occamlit._typing import FloatArray
from occamlit.tables.column_checks import find_ordered_text
from occamlit.tables.columns import Column, ColumnKind, Sentinel
from occamlit.tables.problems import raise_problems

#: Rarer categories than these many are all encoded as zeros, as is a new category.
MAX_INDICATORS = 50
MAX_ENCODED_CELLS = 500_000_000
MICROSECONDS_PER_DAY = 86_400e6
#: scikit-learn's trees convert their input to float32, and sum it.
MAX_MAGNITUDE = 1e30

type Encoder = OrderedEncoder | CategoryEncoder


@dataclass(frozen=True)
class OrderedEncoder:
    """Encodes a cell as ``(value - origin) / unit``, and a missing one as ``fill_value`` would be.

    If ``has_indicator`` is true, a second feature says whether the cell is missing.
    """

    name: Hashable
    kind: ColumnKind
    origin: float
    unit: float
    fill_value: float
    has_indicator: bool

    def encode(self, column: Column | None, row_count: int) -> list[np.ndarray]:
        """Return the features of ``column``. None stands for a column of missing cells."""
        values = np.full(row_count, np.nan) if column is None else column.convert_to_floats()
        is_missing = np.isnan(values)
        with np.errstate(over="ignore"):
            scaled = (np.where(is_missing, self.fill_value, values) - self.origin) / self.unit
        feature = scaled.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        return [feature, is_missing] if self.has_indicator else [feature]


@dataclass(frozen=True)
class CategoryEncoder:
    """Encodes a cell as one indicator for each of ``categories``."""

    name: Hashable
    categories: tuple[Hashable, ...]

    def encode(self, column: Column | None, row_count: int) -> list[np.ndarray]:
        """Return the features of ``column``. None stands for a column of missing cells."""
        values = np.full(row_count, Sentinel.MISSING) if column is None else column.values
        codes, categories = pd.factorize(values)
        code_by_category = {category: code for code, category in enumerate(categories)}
        return [codes == code_by_category.get(category, -1) for category in self.categories]


def build_encoders(training_columns: list[Column], *, rescale: bool) -> tuple[Encoder, ...]:
    """Build an encoder for each column that has a value in the training rows.

    With ``rescale``, most values of each column lie in [0, 1]. Otherwise numbers are unchanged,
    and dates and durations are in days.
    """
    encoders: list[Encoder] = []
    for column in training_columns:
        if column.is_missing.all():  # only the test rows could tell its type
            continue
        if column.kind == "categories":
            raise_problems(find_ordered_text(column, min_fraction=1))  # likewise
            _, first_rows, counts = np.unique(column.codes, return_index=True, return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[:MAX_INDICATORS]
            # A value that occurs once, such as a name, could only be memorised.
            rows = first_rows[commonest[counts[commonest] > 1]]
            if len(rows):
                encoders.append(CategoryEncoder(column.name, tuple(column.values[rows])))
        else:
            encoders.append(_build_ordered_encoder(column, rescale))
    return tuple(encoders)


def _build_ordered_encoder(column: Column, rescale: bool) -> OrderedEncoder:
    """Build the encoder for numbers, dates or durations."""
    values = column.convert_to_floats()[~column.is_missing]
    least, low, median, high, greatest = map(
        float, np.quantile(values, [0, 0.01, 0.5, 0.99, 1], method="lower")
    )
    if rescale:
        origin, unit = low, (high / 2 - low / 2 or greatest / 2 - least / 2 or 0.5) * 2
        unit = min(unit, float(np.finfo(float).max))
    elif column.kind == "numbers":
        origin, unit = 0, 1
    else:
        origin, unit = least, MICROSECONDS_PER_DAY
    has_indicator = bool(column.is_missing.any())
    return OrderedEncoder(column.name, column.kind, origin, unit, median, has_indicator)


def encode_features(
    encoders: tuple[Encoder, ...], columns: dict[Hashable, Column | None], row_count: int
) -> FloatArray:
    """Return the matrix of shape (row_count, feature_count). It has at least one column."""
    feature_count = sum(len(encoder.encode(None, 0)) for encoder in encoders)
    if feature_count * row_count > MAX_ENCODED_CELLS:
        raise ValueError(
            f"{row_count:,} rows of {feature_count:,} encoded features exceed the limit of "
            f"{MAX_ENCODED_CELLS:,} cells; pass fewer rows, or fewer columns of categories"
        )
    features = [
        feature
        for encoder in encoders
        for feature in encoder.encode(columns[encoder.name], row_count)
    ]
    return np.array(features or [np.zeros(row_count)], dtype=float).T
