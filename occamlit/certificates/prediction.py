"""Match the columns of new rows to those that were certified, and apply a certified tree."""

from collections.abc import Hashable, Iterable
from numbers import Number

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit.certificates import trees
from occamlit.certificates.codebook import Codebook
from occamlit.certificates.cuts import CategoryCuts, Cuts, ThresholdCuts
from occamlit.certificates.features import CategoryEncoder, Encoder, OrderedEncoder
from occamlit.tables.columns import Column, Sentinel, convert_to_frame, read_column


def predict_classes(
    tree: trees.Tree, codebook: Codebook, X: pd.DataFrame | ArrayLike
) -> np.ndarray:
    """Return the class of each row of ``X``, reading only the columns that ``tree`` tests."""
    frame = align_columns(X, codebook.column_names)
    tested_indices = sorted({split.column for split in trees.list_splits(tree)})
    columns = [
        read_certified_column(frame, codebook.column_cuts[index]) for index in tested_indices
    ]
    ranks = codebook.compute_ranks([column for column in columns if column is not None], len(frame))
    classes: np.ndarray = codebook.classes[trees.predict(tree, ranks)]
    return classes


def align_columns(X: pd.DataFrame | ArrayLike, names: tuple[Hashable, ...]) -> pd.DataFrame:
    """Convert ``X`` to a DataFrame, and assign it ``names`` if its columns match by position."""
    frame = convert_to_frame(X)
    had_default_names = names == tuple(range(len(names)))
    has_default_names = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    shared_names = set(names) & set(frame.columns) if isinstance(X, pd.DataFrame) else set()
    if had_default_names:
        is_positional = has_default_names or not shared_names
    else:  # 0, 1, 2, ... may be real names, which were certified in another order
        is_positional = has_default_names and len(shared_names) < len(names)
    is_single_row = isinstance(X, pd.Series) and len(names) > 1
    if not (is_positional or is_single_row):
        return frame
    if frame.shape[1] != len(names):
        raise ValueError(
            f"X must be a table of rows with {len(names)} columns, as when it was "
            f"certified; got {frame.shape[1]}. Pass a single row as [row]."
        )
    return frame.set_axis(pd.Index(names), axis="columns")


def read_certified_column(frame: pd.DataFrame, reader: Cuts | Encoder) -> Column | None:
    """Read the column that ``reader`` was built from. None stands for missing cells alone."""
    if reader.name not in frame.columns:
        raise ValueError(f"the model uses column {reader.name!r}, which is not in X")
    cells = frame[reader.name]
    if isinstance(reader, CategoryCuts | CategoryEncoder):
        return _read_categorical_column(cells, reader)
    if cells.isna().all():
        return None
    return _read_ordered_column(cells, reader)


def _read_ordered_column(cells: pd.Series, reader: ThresholdCuts | OrderedEncoder) -> Column:
    """Read numbers, dates or durations, and require the type that was certified."""
    column = read_column(cells)
    if column.kind != reader.kind:
        new_kind = "text" if column.is_text else column.kind
        raise ValueError(
            f"column {reader.name!r} held {reader.kind} when it was certified, but now holds "
            f"{new_kind}, such as {cells.dropna().iloc[0]!r}; "
            "convert it, for example with pandas.to_numeric or pandas.to_datetime"
        )
    return column


def _read_categorical_column(cells: pd.Series, reader: CategoryCuts | CategoryEncoder) -> Column:
    """Read categories, and reject them if their types could match no certified category."""
    column = read_column(cells.astype("category"))
    certified_types = _collect_type_names(reader.categories)
    new_types = _collect_type_names(pd.unique(column.values))
    if new_types and certified_types.isdisjoint(new_types):
        raise ValueError(
            f"the categories in column {reader.name!r} were {min(certified_types)} when it was "
            f"certified, but are {min(new_types)} now; convert the column to the certified type"
        )
    return column


def _collect_type_names(categories: Iterable[Hashable]) -> set[str]:
    """Return the type names of the non-missing ``categories``."""
    return {_get_type_name(category) for category in categories if category is not Sentinel.MISSING}


def _get_type_name(category: Hashable) -> str:
    """Name a category's type, such that values with different names never compare equal."""
    if isinstance(category, str):
        return "text"
    if isinstance(category, Number | np.bool_):
        return "numbers"
    return f"{type(category).__name__} objects"
