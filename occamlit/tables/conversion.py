"""Clean the text columns of a loaded table, and convert those that hold numbers or dates."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from occamlit.tables.cells import is_missing_marker, list_readings, parse_dates, parse_number
from occamlit.tables.problems import Problem, Remedy, format_names

OTHER_SEPARATOR = {".": ",", ",": "."}
MIN_DOUBTFUL_INTEGER = 100


def infer_decimal(columns: Iterable[Iterable[str]]) -> str | None:
    """Return the decimal separator that some column requires, unless another contradicts it."""
    required: set[str] = set()
    for cells in columns:
        readings = list_readings(cell for cell in cells if not is_missing_marker(cell))
        if len(readings) == 1:
            required |= readings.keys()
    return required.pop() if len(required) == 1 else None


def clean_text(text: str) -> str:
    """Strip surrounding whitespace, and compose accents."""
    return unicodedata.normalize("NFC", text.strip())


def convert_columns(
    table: pd.DataFrame,
    *,
    declared_names: Collection[Hashable],
    decimal: str | None,
    likely_decimal: str | None,
    dayfirst: bool | None,
    na_values: Any,
    uses_default_markers: bool,
) -> tuple[pd.DataFrame, list[Problem]]:
    """Clean each text column, and convert it if it is not one of ``declared_names``.

    ``1.480`` has two readings. It is read by ``decimal``, which the caller declared, or else by
    ``likely_decimal``, which the other columns use.
    """
    table = table.copy(deep=False)
    examples = {}
    for name, cells in table.items():
        markers = list_markers(na_values, name)
        if markers and cells.dtype.kind in "iuf":
            table[name] = cells.mask(cells.isin(pd.to_numeric(markers, errors="coerce")))
        if pd.api.types.infer_dtype(cells, skipna=True) != "string":
            continue
        codes, raw_texts = pd.factorize(cells)
        texts = pd.Series([clean_text(text) for text in raw_texts], dtype=object)
        texts = texts[(texts != "") & ~texts.isin([str(marker) for marker in markers])]
        values = texts
        if name not in declared_names:
            present = texts[~(texts.map(is_missing_marker).astype(bool) & uses_default_markers)]
            readings = list_readings(present) if len(present) else {}
            if readings:
                numbers = _select_reading(readings, decimal, likely_decimal)
                if numbers is None:
                    examples[name] = next(text for text in present if re.search("[.,]", text))
                    numbers = readings[OTHER_SEPARATOR[_find_ambiguous_mark(readings)]]
                values = pd.Series(numbers, index=present.index)
                values = values[~values.isin([parse_number(str(marker)) for marker in markers])]
            elif len(present) and (dates := parse_dates(list(present), dayfirst)) is not None:
                values = pd.Series(dates, index=present.index)
        column = values.reindex(codes).set_axis(table.index)
        table[name] = column.astype(cells.dtype) if values is texts else narrow_to_integers(column)
    return table, [_describe_ambiguity(examples)] if examples else []


def narrow_to_integers(column: pd.Series) -> pd.Series:
    """Convert floats to integers if that loses nothing, as pandas would have read them."""
    is_integral = column.dtype.kind == "f" and (column % 1 == 0).all()
    return column.astype("int64") if is_integral and column.abs().max() < 2**53 else column


def list_markers(na_values: Any, name: Hashable) -> list[object]:
    """List the values of pandas' option ``na_values`` that apply to the column ``name``.

    In a mapping, the key None applies to every column.
    """
    if isinstance(na_values, Mapping):
        keys = dict.fromkeys([name, str(name), None])
        return [marker for key in keys for marker in list_markers(na_values.get(key), name)]
    if pd.api.types.is_list_like(na_values):
        return list(na_values)
    return [] if na_values is None else [na_values]


def _select_reading(
    readings: dict[str, list[float]], decimal: str | None, likely_decimal: str | None
) -> list[float] | None:
    """Select one reading of a column, or return None if the choice would be a guess."""
    first, *others = readings.values()
    if not others or others[0] == first:
        return first
    if decimal:
        return readings[decimal]
    mark = _find_ambiguous_mark(readings)
    if likely_decimal == OTHER_SEPARATOR[mark]:
        return readings[likely_decimal]
    # In a column that is formatted with three decimals, 900 would be written 900.000.
    # If other columns use this decimal separator, only an integer near 1,000 raises a doubt.
    limit = MIN_DOUBTFUL_INTEGER if mark == likely_decimal else 1
    has_plain_integer = any(
        a == b and abs(a) >= limit for a, b in zip(first, others[0], strict=True)
    )
    if not has_plain_integer and mark in (".", likely_decimal):
        return readings[mark]
    return None


def _find_ambiguous_mark(readings: dict[str, list[float]]) -> str:
    """Return the separator that makes a column ambiguous: as a decimal it gives less."""
    return min(readings, key=lambda decimal: np.abs(readings[decimal]).sum())


def _describe_ambiguity(examples: dict[Hashable, str]) -> Problem:
    """Describe the columns whose numbers have two readings, given one cell of each."""
    example = next(iter(examples.values()))
    readings = list_readings([example])
    mark = _find_ambiguous_mark(readings)
    (grouped,), (fractional,) = readings[OTHER_SEPARATOR[mark]], readings[mark]
    return Problem(
        f"column {format_names(examples)} holds numbers such as {example!r}, in which {mark!r} "
        "may separate thousands or decimals",
        Remedy(f"If it means {grouped:.15g}", {"thousands": mark}),
        Remedy(f"If it means {fractional:.15g}", {"decimal": mark}),
    )
