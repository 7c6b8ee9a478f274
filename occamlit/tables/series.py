"""Find rows that depend on the rows before them, as in a time series."""

from collections.abc import Hashable, Iterator

import numpy as np
from scipy import stats

from occamlit._typing import IndexArray
from occamlit.tables import agreement
from occamlit.tables.columns import Column
from occamlit.tables.copies import (
    INDEPENDENCE_REMEDY,
    MAX_DISCRETE_LEVELS,
)
from occamlit.tables.problems import Problem, Remedy, format_names

MAX_LISTED_COLUMNS = 3
MIN_SERIES_ROWS = 50
MAX_SERIES_ROWS = 5_000
LONG_LAG = 4
#: In a series, rows LONG_LAG apart differ this many times as much as consecutive rows, in mean
#: square. In a table that is sorted by another column, the two are about equal.
MIN_LAG_RATIO = 2.2
#: A series moves in both directions, unlike a sort key, and turns, unlike a function of one.
MIN_DIRECTION_FRACTION = 0.25
MIN_TURN_COUNT = 12
MIN_TURN_FRACTION = 0.05


def list_serial_columns(columns: list[Column], labels: IndexArray | None = None) -> list[Hashable]:
    """List the columns in which each row resembles the one before, more than sorting explains.

    The class indices ``labels`` allow for a table that is sorted by class.
    """
    return [column.name for column in columns if _is_serial(column, labels)]


def _is_serial(column: Column, labels: IndexArray | None) -> bool:
    """Return whether a numeric column changes little from row to row, in both directions."""
    if column.kind != "numbers" or column.distinct_count <= MAX_DISCRETE_LEVELS:
        return False
    rows = np.flatnonzero(~column.is_missing)[:MAX_SERIES_ROWS]
    if len(rows) < MIN_SERIES_ROWS:
        return False
    ranks = stats.rankdata(column.values[rows])
    steps = np.diff(ranks)
    is_rising = steps[steps != 0] > 0
    turn_count = np.count_nonzero(is_rising[1:] != is_rising[:-1])
    long_steps = ranks[LONG_LAG:] - ranks[:-LONG_LAG]
    if labels is not None:
        labels = labels[rows]
        steps = steps[labels[1:] == labels[:-1]]
        long_steps = long_steps[labels[LONG_LAG:] == labels[:-LONG_LAG]]
    return bool(
        min(len(steps), len(long_steps)) > MAX_DISCRETE_LEVELS
        and np.mean(long_steps**2) > MIN_LAG_RATIO * np.mean(steps**2)
        and len(is_rising) > MAX_DISCRETE_LEVELS
        and MIN_DIRECTION_FRACTION <= is_rising.mean() <= 1 - MIN_DIRECTION_FRACTION
        and turn_count >= max(MIN_TURN_COUNT, MIN_TURN_FRACTION * len(is_rising))
    )


def find_series(columns: list[Column], labels: IndexArray) -> Iterator[Problem]:
    """Find a table in which consecutive rows have similar features and the same class."""
    if not agreement.has_long_runs(labels, agreement.MAX_DISAGREEMENT_RATIO):
        return
    if names := list_serial_columns(columns, labels):
        yield Problem(
            f"each row resembles the one before it, in the class and in column "
            f"{format_names(names[:MAX_LISTED_COLUMNS])}, as in a time series or in consecutive "
            "rows from one person",
            Remedy("If a column names independent persons, sites or runs", {"groups": "COLUMN"}),
            Remedy("A single time series gets no valid bound"),
            INDEPENDENCE_REMEDY,
        )
