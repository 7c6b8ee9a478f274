"""Reduce several rows from each person to one, so that the remaining rows are independent."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit._typing import IndexArray
from occamlit.tables.columns import convert_to_frame
from occamlit.tables.inputs import MIN_ROWS, check_alignment
from occamlit.tables.problems import Problem, Remedy, TableError, format_names


def read_groups(
    X: pd.DataFrame | ArrayLike, groups: ArrayLike | Hashable | None
) -> tuple[pd.DataFrame | ArrayLike, IndexArray | None]:
    """Return ``X`` without the column of groups, and each row's group, numbered from 0."""
    if groups is None:
        return X, None
    frame = convert_to_frame(X)
    if not pd.api.types.is_list_like(groups):
        if groups not in frame.columns:
            raise ValueError(
                f"groups={groups!r} is not a column; the names are {format_names(frame.columns)}"
            )
        groups = frame[groups]
    if np.shape(groups) != (len(frame),):  # type: ignore[arg-type]
        raise ValueError(f"groups must have one label for each of the {len(frame):,} rows")
    labels = pd.Series(groups)
    if isinstance(groups, pd.Series) and isinstance(X, pd.DataFrame):
        check_alignment(frame.index, labels.index, "groups")
        if labels.name in frame.columns and labels.equals(frame[labels.name]):
            X = frame.drop(columns=[labels.name])
    codes, distinct_labels = pd.factorize(labels)
    if (codes < 0).any():
        description = f"the group is missing in row {labels.index[codes < 0][0]}"
        raise TableError([Problem(description, Remedy("Fill it in, or delete the row"))])
    if len(distinct_labels) < MIN_ROWS:
        description = f"too few groups: the table has {len(distinct_labels)}"
        raise TableError([Problem(description, Remedy(f"At least {MIN_ROWS} are needed"))])
    # Numbered by label: in a shuffled table, a large group tends to appear first.
    names = np.array([str(label) for label in distinct_labels], dtype="T")
    return X, np.argsort(np.argsort(names, kind="stable"))[codes]


def select_representatives(group_codes: IndexArray) -> IndexArray:
    """Return a pseudo-random row of each group in turn, whatever the other groups' rows."""
    sizes = np.bincount(group_codes)
    sizes = sizes[sizes > 0]
    offsets = (np.random.default_rng(0).random(len(sizes)) * sizes).astype(np.intp)
    return np.asarray(np.argsort(group_codes, kind="stable")[sizes.cumsum() - sizes + offsets])
