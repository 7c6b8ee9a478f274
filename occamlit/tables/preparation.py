"""Take a file to a validated sample in one call, which reports all its problems together."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from occamlit.tables.columns import convert_to_frame
from occamlit.tables.conversion import convert_columns
from occamlit.tables.grouping import read_groups
from occamlit.tables.inputs import check_shape, read_labels
from occamlit.tables.inspection import find_column, inspect_cells, map_spelling_variants
from occamlit.tables.loading import read_table
from occamlit.tables.problems import Problem, TableError, format_as_keywords, format_names
from occamlit.tables.shuffling import compute_fixed_permutation


@dataclass(frozen=True, eq=False)
class PreparedTable:
    """A table that has passed every check, as returned by :func:`prepare`.

    Attributes
    ----------
    X : pandas.DataFrame
        The features.
    y : pandas.Series
        The target.
    groups : pandas.Series or None
        The group of each row, if there are groups.
    target_is_number : bool
        Whether the target is a quantity, and not a class.
    keep_values : tuple of float
        The numbers that were declared real values.
    notes : list of str
        One sentence for each change that was made to the table.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from occamlit import tables
    >>> prepared = tables.prepare(load_iris(as_frame=True).frame, "target")
    >>> prepared.X.shape, prepared.target_is_number
    ((150, 4), False)
    """

    X: pd.DataFrame
    y: pd.Series
    groups: pd.Series | None
    target_is_number: bool
    keep_values: tuple[float, ...]
    notes: list[str]


def prepare(
    path: str | PathLike[str] | pd.DataFrame,
    target: Hashable,
    *,
    target_is_number: bool | None = None,
    leave_out: Iterable[Hashable] = (),
    categories: Iterable[Hashable] = (),
    groups: Hashable | None = None,
    keep_values: Collection[float] = (),
    drop_missing_target: bool = False,
    drop_duplicates: bool = False,
    merge_spellings: bool = False,
    shuffle: bool = False,
    assume_independent: bool = False,
    **options: Any,
) -> PreparedTable:
    """Load a table, and run the checks of :func:`split`, :func:`compare` and the certificates.

    Parameters
    ----------
    path : str, os.PathLike or pandas.DataFrame
        The file, or a table that is already loaded.
    target : collections.abc.Hashable
        The name of the column to predict.
    target_is_number : bool, optional
        Whether the target is a quantity. By default it is if it has fractions, or more than 20
        distinct numbers.
    leave_out : collections.abc.Iterable of str, optional
        The columns not to predict from.
    categories : collections.abc.Iterable of str, optional
        The columns whose values have no order, although they look like numbers or dates.
    groups : collections.abc.Hashable, optional
        The column that names the person, or other independent unit, of each row.
    keep_values : collections.abc.Collection of float, optional
        Numbers, such as 99999, that look like missing-value codes and are real values.
    drop_missing_target : bool, default False
        Whether to drop the rows that have no target. The result then applies only to rows that
        have one.
    drop_duplicates : bool, default False
        Whether to keep one copy of each row.
    merge_spellings : bool, default False
        Whether to merge classes that differ only in case, Unicode form or a full stop.
    shuffle : bool, default False
        Whether to shuffle the rows, for a table that was sorted by a measurement.
    assume_independent : bool, default False
        Whether to skip the checks for copies and for dependent rows.
    **options
        The options of :func:`load`.

    Returns
    -------
    PreparedTable
        The features and the target.

    Raises
    ------
    ValueError
        If the table has problems. The message lists them all, each with the arguments of this
        function that resolve it.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from occamlit import tables
    >>> table = load_iris(as_frame=True).frame.assign(number=range(150))
    >>> tables.prepare(table, "target")
    Traceback (most recent call last):
    occamlit.tables.problems.TableError: column 'number' appears to be a row identifier...
    >>> tables.prepare(table, "target", leave_out=["number"]).notes
    ["Left out: 'number'."]
    """
    problems: list[Problem] = []
    notes = []

    def find_columns(names: Iterable[Hashable], role: str) -> list[Hashable]:
        found = []
        for name in names:
            try:
                found.append(find_column(table, name, role))
            except TableError as error:
                problems.extend(error.problems)
        return found

    try:
        leave_out, categories = _list_names(leave_out), _list_names(categories)
        text_names = leave_out + categories + ([] if groups is None else [groups])
        table, file_problems = _read_source(path, text_names, options)
        problems += file_problems

        # Each of these lists is empty if its column is absent or was not requested.
        target_names = find_columns([target], "the target")
        group_names = find_columns([] if groups is None else [groups], "the groups")
        omitted_names = find_columns(leave_out, "a column to leave out")
        omitted_names = [name for name in omitted_names if name not in target_names + group_names]
        table = table.astype(dict.fromkeys(find_columns(categories, "categories"), "category"))
        if omitted_names:
            table = table.drop(columns=omitted_names)
            notes.append(f"Left out: {format_names(omitted_names)}.")
        if merge_spellings and target_names:
            classes = table[target_names[0]].astype(object)
            table[target_names[0]] = classes.replace(map_spelling_variants(classes)).infer_objects()
        if drop_missing_target and (count := table[target_names].isna().sum().sum()):
            table = table.dropna(subset=target_names)
            notes.append(
                f"{count:,} rows with no target were dropped, so the results apply only to rows "
                "that have one."
            )
        if drop_duplicates:
            notes.append(
                f"{table.duplicated().sum():,} copies of rows were dropped. If they were separate "
                "observations, the results do not apply to the population."
            )
            table = table.drop_duplicates()
        if shuffle:
            table = table.iloc[compute_fixed_permutation(len(table))]
        if assume_independent:
            notes.append("The rows were declared independent, and that was not checked.")

        X = table.drop(columns=target_names + group_names)
        y = table[target_names[0]] if target_names else None
        group_labels = table[group_names[0]] if group_names else None
        if not problems:  # otherwise they explain a wrong shape
            check_shape(X)
        inspection = inspect_cells(X, y, keep_values)
        problems += inspection.problems
        if target_is_number is None:
            target_is_number = inspection.has_numeric_target()
        _, group_codes = read_groups(X, group_labels)
        problems += inspection.screen_rows(target_is_number, group_codes, assume_independent)
        if y is not None and not (target_is_number or inspection.problems):
            read_labels(y, X)
    except TableError as error:
        problems += error.problems
    if problems or y is None:
        raise TableError(problems, format_as_keywords)
    return PreparedTable(X, y, group_labels, bool(target_is_number), tuple(keep_values), notes)


def _list_names(names: Iterable[Hashable]) -> list[Hashable]:
    """List column names, of which a single one may be given as a string."""
    return [names] if isinstance(names, str) else list(names)


def _read_source(
    path: str | PathLike[str] | pd.DataFrame, text_names: list[Hashable], options: dict[str, Any]
) -> tuple[pd.DataFrame, list[Problem]]:
    """Read a file, keeping the columns ``text_names`` as text, or apply options to a DataFrame."""
    if not isinstance(path, pd.DataFrame):
        dtype = options.get("dtype", {})
        if isinstance(dtype, dict):
            dtype = dict.fromkeys(map(str, text_names), str) | dtype
        return read_table(path, options | {"dtype": dtype})
    if file_options := options.keys() - {"na_values", "dayfirst"}:
        raise ValueError(f"{format_names(file_options)} applies to a file; got a DataFrame")
    table = convert_to_frame(path)
    if not options:
        return table, []
    return convert_columns(
        table,
        declared_names=text_names,
        decimal=".",
        likely_decimal=None,
        dayfirst=options.get("dayfirst"),
        na_values=options.get("na_values"),
        uses_default_markers=True,
    )
