"""Validate the arguments ``X`` and ``y`` of ``compare`` and ``certify``."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit.tables.column_checks import read_columns
from occamlit.tables.columns import Column, convert_to_frame, read_column
from occamlit.tables.problems import Problem, Remedy, TableError

MIN_ROWS = 20
#: A target with at most this many distinct values is always accepted as class labels.
MAX_UNCHECKED_CLASSES = 20
#: A target with more distinct values needs this many rows for each, on average.
MIN_ROWS_PER_CLASS = 3

#: Text has the second kind with the pyarrow backend.
TEXT_DTYPE_KINDS = "OU"
#: pandas has no hash table for float16 or long double.
_HASHABLE_FLOAT_DTYPES = {"e": "float32", "g": "float64"}


def check_shape(frame: pd.DataFrame) -> None:
    """Raise ``ValueError`` unless the feature table has a column and enough rows."""
    if len(frame) < MIN_ROWS:
        raise ValueError(f"too few rows: the table has {len(frame)}; pass at least {MIN_ROWS}")
    if frame.columns.empty:
        raise ValueError("the table has no columns to predict from; pass at least one")


def read_features(X: pd.DataFrame | ArrayLike) -> tuple[list[Column], list[Problem]]:
    """Validate the shape of ``X``. Return its valid columns, and the problems of the others."""
    frame = convert_to_frame(X)
    check_shape(frame)
    if type(X) is np.ndarray and X.dtype.kind in "iuf":
        # One conversion of the whole array is faster than one for each column.
        frame = convert_to_frame(np.asfortranarray(X, dtype=float))
    return read_columns(frame)


def read_target(y: ArrayLike, X: pd.DataFrame | ArrayLike) -> pd.Series:
    """Return ``y`` as a named Series with one finite, non-missing value for each row of ``X``."""
    frame = pd.DataFrame(y) if np.ndim(y) in (1, 2) else pd.DataFrame()
    if frame.shape[1] != 1:
        raise ValueError(f"y must be one column, with a value per row; got shape {np.shape(y)}")
    name = frame.columns[0] if isinstance(frame.columns[0], str) else "y"
    target = frame.iloc[:, 0].rename(name)

    row_labels = convert_to_frame(X).index
    if len(target) != len(row_labels):
        raise ValueError(f"X has {len(row_labels)} rows but y has {len(target)}; they must match")
    has_labels = all(isinstance(data, pd.Series | pd.DataFrame | dict) for data in (X, y))
    if has_labels:
        check_alignment(row_labels, target.index, "y")

    is_missing = target.isna()
    if target.dtype.kind in TEXT_DTYPE_KINDS:
        is_missing |= target.isin([""])
    if is_missing.any():
        raise TableError([describe_missing_target(target, is_missing)])
    read_column(target)  # rejects infinite and compound values
    return target


def check_alignment(row_labels: pd.Index, other_labels: pd.Index, argument_name: str) -> None:
    """Raise ``ValueError`` if alignment with ``X`` by label and by position would differ."""
    if not row_labels.equals(other_labels) and row_labels.isin(other_labels).any():
        raise ValueError(
            f"X and {argument_name} share index labels, but at different positions; pass "
            f"{argument_name}.loc[X.index] to align them by label, or {argument_name}.to_numpy() "
            "to align by position"
        )


def describe_missing_target(target: pd.Series, is_missing: pd.Series) -> Problem:
    """Describe a target that is missing in the rows where ``is_missing`` is true."""
    condition = "For a result that applies only to rows that have a target"
    remedies = [Remedy(condition, {"drop_missing_target": True})]
    if target.dtype.kind in TEXT_DTYPE_KINDS:
        options = {"keep_default_na": False, "na_values": [""]}
        remedies.append(Remedy("If a class is called 'None' or 'NA'", options))
    return Problem(
        f"the target {target.name!r} is missing in {is_missing.sum():,} of {len(target):,} rows, "
        f"first in row {is_missing.index[is_missing][0]}",
        *remedies,
    )


def read_labels(y: ArrayLike, X: pd.DataFrame | ArrayLike) -> np.ndarray:
    """Validate ``y`` as class labels for the rows of ``X``, and return it as a 1-D array."""
    target = read_target(y, X)
    if isinstance(target.dtype, np.dtype):
        native_dtype = target.dtype.newbyteorder("=")
        target = target.astype(_HASHABLE_FLOAT_DTYPES.get(target.dtype.char, native_dtype))
    classes = target.unique()
    if len(classes) == 1:
        raise ValueError(
            f"the target {target.name!r} has the single class {str(classes[0])!r}; "
            "pass rows of at least two classes"
        )
    has_fractions = target.dtype.kind == "f" and any(classes % 1)
    has_small_classes = len(classes) > len(target) / MIN_ROWS_PER_CLASS
    if len(classes) > MAX_UNCHECKED_CLASSES and (has_fractions or has_small_classes):
        remedies = [Remedy("For a certificate, bin it into classes")]
        if target.dtype.kind in "iuf":
            remedies.append(Remedy("To compare families on it", {"target_is_number": True}))
        description = f"the target {target.name!r} appears to be continuous or an identifier"
        raise TableError(
            [Problem(f"{description}, with {len(classes)} distinct values", *remedies)]
        )
    return np.asarray(target.to_numpy())
