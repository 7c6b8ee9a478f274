"""Check a table's cells, then its rows as they would be once the cells' problems are resolved."""

import difflib
import unicodedata
from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from occamlit._typing import IndexArray
from occamlit.tables import inputs
from occamlit.tables.column_checks import read_columns
from occamlit.tables.columns import Column
from occamlit.tables.missing_codes import find_missing_codes
from occamlit.tables.problems import Problem, Remedy, TableError, format_names
from occamlit.tables.screening import LabelledTable, screen_labelled_table, screen_numeric_table


@dataclass(frozen=True)
class Inspection:
    """The problems of a table's cells, and what remains of it under their likely remedies.

    Attributes
    ----------
    problems : list of Problem
        The problems of the cells.
    columns : list of Column
        The valid features, with missing-value codes read as missing.
    target : Column or None
        The target, likewise, if it is valid.
    """

    problems: list[Problem]
    columns: list[Column]
    target: Column | None

    def has_numeric_target(self) -> bool:
        """Return whether the target has fractions, or too many distinct numbers to be classes."""
        if self.target is None or self.target.kind != "numbers":
            return False
        has_fractions = bool((self.target.values % 1 > 0).any())
        return has_fractions or self.target.distinct_count > inputs.MAX_UNCHECKED_CLASSES

    def screen_rows(
        self,
        target_is_number: bool | None = None,
        group_codes: IndexArray | None = None,
        assume_independent: bool = False,
    ) -> list[Problem]:
        """List the problems that a comparison or a certificate would report."""
        if self.target is None or not self.columns:
            return []
        rows = np.flatnonzero(~self.target.is_missing)
        if len(rows) < inputs.MIN_ROWS:
            return []
        columns = [*self.columns, self.target]
        if self.target.is_missing.any():
            columns = [column.select_rows(rows) for column in columns]
            group_codes = None if group_codes is None else group_codes[rows]
        if self.has_numeric_target() if target_is_number is None else target_is_number:
            return screen_numeric_table(columns, group_codes, assume_independent)[1]
        table = LabelledTable(columns[:-1], columns[-1].values, group_codes)
        return screen_labelled_table(table, assume_independent)


def inspect_cells(
    X: pd.DataFrame, y: pd.Series | None, keep_values: Collection[float]
) -> Inspection:
    """Check the cells of the features and, if it is given, of the target."""
    columns, problems = read_columns(X)
    if y is None:
        columns, code_problems = find_missing_codes(columns, keep_values)
        return Inspection(problems + code_problems, columns, None)
    y = y.mask(y.isin([""])) if y.dtype.kind in inputs.TEXT_DTYPE_KINDS else y
    targets, target_problems = read_columns(y.to_frame())
    for problem in target_problems:
        remedies = [remedy for remedy in problem.remedies if "leave_out" not in remedy.options]
        problems.append(Problem(problem.description, *remedies))
    columns, code_problems = find_missing_codes(columns + targets, keep_values)
    target = columns.pop() if targets else None
    is_missing = y.isna() if target is None else pd.Series(target.is_missing, y.index)
    problems += code_problems
    if is_missing.any():
        problem = inputs.describe_missing_target(y, is_missing)
        if not is_missing.equals(y.isna()):
            problem.description = f"with that code read as missing, {problem.description}"
        problems.append(problem)
    if variants := map_spelling_variants(y):
        variant, spelling = next(iter(variants.items()))
        problems.append(
            Problem(
                f"the target {y.name!r} has both {variant!r} and {spelling!r}",
                Remedy("If they are one class", {"merge_spellings": True}),
                Remedy("Otherwise give them distinct names"),
            )
        )
    return Inspection(problems, columns, target)


def map_spelling_variants(y: pd.Series) -> dict[Hashable, Hashable]:
    """Map each class that equals a more frequent one after normalisation to that one."""
    if y.dtype.kind not in inputs.TEXT_DTYPE_KINDS or not all(map(pd.api.types.is_hashable, y)):
        return {}
    spellings: dict[str, Hashable] = {}
    usual_spellings = {
        label: spellings.setdefault(_normalize_text(label), label)
        for label, count in y.value_counts().items()
        if count
    }
    return {label: usual for label, usual in usual_spellings.items() if label != usual}


def find_column(table: pd.DataFrame, name: Hashable, role: str) -> Hashable:
    """Return the column called ``name``, ignoring case and type, or raise ``TableError``."""
    if name in table.columns:
        return name
    normalized_names = [_normalize_text(other) for other in table.columns]
    names: dict[str, Hashable] = dict(zip(normalized_names, table.columns, strict=True))
    if normalized_names.count(_normalize_text(name)) == 1:
        return names[_normalize_text(name)]
    if matches := difflib.get_close_matches(_normalize_text(name), names, n=1):
        suggestion = f"The closest name is {names[matches[0]]!r}"
    else:
        suggestion = f"The names are {format_names(table.columns)}"
    raise TableError([Problem(f"no column is named {name!r}, given as {role}", Remedy(suggestion))])


def _normalize_text(value: Hashable) -> str:
    """Remove differences of case, Unicode form, and surrounding spaces and full stops."""
    return unicodedata.normalize("NFKC", str(value)).casefold().strip(" .")
