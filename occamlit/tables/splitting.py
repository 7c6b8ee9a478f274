"""Separate a loaded table into features and target, and summarise its columns."""

from collections.abc import Collection, Hashable

import pandas as pd

from occamlit.tables.columns import convert_to_frame, read_column
from occamlit.tables.inputs import check_shape
from occamlit.tables.inspection import find_column, inspect_cells
from occamlit.tables.problems import TableError


def split(
    table: pd.DataFrame, target: Hashable, *, keep_values: Collection[float] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """Separate the target column from the features, and validate both.

    Parameters
    ----------
    table : pandas.DataFrame
        A table of at least 20 rows, from :func:`load` or any other source.
    target : collections.abc.Hashable
        The name of the column to predict. Case is ignored, and 2 matches ``"2"``.
    keep_values : collections.abc.Collection of float, optional
        Numbers, such as 99999, that look like missing-value codes and are real values.

    Returns
    -------
    X : pandas.DataFrame
        Every other column.
    y : pandas.Series
        The target column.

    Raises
    ------
    ValueError
        If no column is named ``target``; if a column holds infinities, a missing-value code, or
        numbers or dates stored as text; if a target value is missing; or if two classes differ
        only in case, Unicode form or a full stop. The message lists every problem, with those
        that :func:`compare` or a certificate would report next.

    Examples
    --------
    >>> import pandas as pd
    >>> from occamlit import tables
    >>> table = pd.DataFrame({"mass": [150, 60] * 10, "fruit": ["apple", "plum"] * 10})
    >>> X, y = tables.split(table, "fruit")
    >>> X.shape, y.name
    ((20, 1), 'fruit')
    """
    table = convert_to_frame(table)
    target = find_column(table, target, "the target")
    X = table.drop(columns=[target])
    check_shape(X)
    inspection = inspect_cells(X, table[target], keep_values)
    if inspection.problems:
        raise TableError(inspection.problems + inspection.screen_rows())
    return X, table[target]


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """Report each column's inferred type, and its numbers of distinct values and missing cells.

    Parameters
    ----------
    table : pandas.DataFrame
        A table with unique column names.

    Returns
    -------
    pandas.DataFrame
        One row for each column of ``table``, and the columns ``"read as"``, ``"distinct"`` and
        ``"missing"``. The type is ``"numbers"``, ``"dates"``, ``"durations"`` or ``"categories"``.

    Raises
    ------
    ValueError
        If a column holds infinities, lists or complex numbers.

    Examples
    --------
    >>> import pandas as pd
    >>> from occamlit import tables
    >>> table = pd.DataFrame({"mass": [150, None, 60], "fruit": ["apple", "plum", "plum"]})
    >>> tables.summary(table)
              read as  distinct  missing
    mass      numbers         2        1
    fruit  categories         2        0
    """
    kinds = [read_column(cells).kind for _, cells in convert_to_frame(table).items()]
    return pd.DataFrame(
        {"read as": kinds, "distinct": table.nunique(), "missing": table.isna().sum()},
        index=table.columns,
    )
