"""Type the columns of a table, and find those whose inferred type would mislead."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import pandas as pd

from occamlit.tables.cells import DATE_PATTERN, list_readings, parse_dates, parse_number
from occamlit.tables.columns import Column, Sentinel, read_column
from occamlit.tables.problems import Problem, Remedy, TableError

#: Up to this many distinct words among numbers or dates may be placeholders for missing cells.
MAX_PLACEHOLDERS = 3


def read_columns(frame: pd.DataFrame) -> tuple[list[Column], list[Problem]]:
    """Return the valid columns of ``frame``, and the problems of the others."""
    columns = []
    problems = []
    for _, cells in frame.items():
        try:
            column = read_column(cells)
        except TableError as error:
            problems += error.problems
            continue
        if column_problems := list(find_ordered_text(column)):
            problems += column_problems
        else:
            columns.append(column)
    return columns, problems


def find_ordered_text(column: Column, *, min_fraction: float = 0.5) -> Iterator[Problem]:
    """Find a text column that holds numbers, dates or durations.

    Read as categories, they would lose their order. The column is reported if at least
    ``min_fraction`` of its distinct values match.
    """
    if not column.is_text:
        return
    values = [value for value in pd.unique(column.values) if value is not Sentinel.MISSING]
    strings = [str(value).strip() for value in values]
    min_matches = max(min_fraction * len(strings), 1)
    dates = [
        string
        for value, string in zip(values, strings, strict=True)
        if isinstance(value, timedelta | np.timedelta64) or DATE_PATTERN.fullmatch(string)
    ]
    if len(dates) >= min_matches:
        yield _describe_ordered_text(column, "dates or durations", dates, strings, min_fraction)
        return
    numbers = [string for string in strings if parse_number(string) is not None]
    if len(numbers) >= min_matches:
        yield _describe_ordered_text(column, "numbers", numbers, strings, min_fraction)


def _describe_ordered_text(
    column: Column, kind: str, matches: list[str], strings: list[str], min_fraction: float
) -> Problem:
    """Describe a column of ``strings``, of which ``matches`` look like values of ``kind``."""
    name = column.name
    others = sorted(set(strings) - set(matches))
    description = f"column {name!r} holds {kind} stored as text, such as {matches[0]!r}"
    remedies = []
    if others:
        other_index = next(
            i for i, value in enumerate(column.values) if str(value).strip() in others
        )
        description += f", mixed with {str(column.values[other_index])!r} in row {other_index + 1}"
        if len(others) <= MAX_PLACEHOLDERS:
            remedies.append(
                Remedy("If that denotes a missing value", {"na_values": {name: others}})
            )

    is_readable = list_readings(matches) or parse_dates(matches, dayfirst=None) is not None
    if is_readable and not others and min_fraction < 1:
        remedies.append(Remedy("To convert them, read the file with tables.load"))
    elif not is_readable and parse_dates(matches, dayfirst=True) is not None:
        remedies.append(Remedy("If the day comes first", {"dayfirst": True}))
        remedies.append(Remedy("If the month comes first", {"dayfirst": False}))
    elif not is_readable:
        remedies.append(
            Remedy("To keep their order, write all the cells like 1234.5 or 2020-12-31")
        )
    remedies.append(Remedy("If the values are categories", {"categories": [name]}))
    remedies.append(Remedy("To leave the column out", {"leave_out": [name]}))
    return Problem(description, *remedies)
