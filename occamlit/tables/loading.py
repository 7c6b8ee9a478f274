"""Read a delimited text file or a workbook, and detect what would be misread silently."""

import io
import re
from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from occamlit.tables import layout, sources
from occamlit.tables.cells import is_missing_marker, list_readings
from occamlit.tables.column_checks import read_columns
from occamlit.tables.columns import convert_to_frame
from occamlit.tables.conversion import (
    OTHER_SEPARATOR,
    clean_text,
    convert_columns,
    infer_decimal,
    list_markers,
    narrow_to_integers,
)
from occamlit.tables.missing_codes import find_missing_codes
from occamlit.tables.problems import Problem, Remedy, TableError

READ_CSV_DEFAULTS = {"skipinitialspace": True}
#: With one of these options, the caller has described the layout, and it is not inferred.
LAYOUT_OPTIONS = {
    *("comment", "dialect", "doublequote", "escapechar", "index_col", "lineterminator"),
    *("names", "on_bad_lines", "quotechar", "quoting", "skip_blank_lines", "skipfooter", "usecols"),
}
#: With fewer nonzero cells, the last row equals the sum of the others too often by chance.
MIN_SUMMED_CELLS = 10
TOTALS_RELATIVE_TOLERANCE = 1e-4
TOTALS_LABEL_PATTERN = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


def load(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    r"""Read a table from a comma-, semicolon- or tab-separated file, or from a workbook.

    The separator, the decimal separator, a title above the header, digit grouping, currency
    symbols, units, placeholders such as ``?`` and dates are read without options. Whitespace
    around names and cells is stripped. Empty rows are dropped, as are unnamed columns that are
    empty or hold row numbers.

    Parameters
    ----------
    path : str or os.PathLike
        The file. A workbook has the suffix ``.xlsx``, ``.xlsm``, ``.xls`` or ``.ods``.
    **options
        The options of ``pandas.read_csv``, which apply to workbooks too: for example ``header``,
        ``thousands``, ``na_values`` or ``encoding``, which is UTF-8 by default. In addition,
        ``sheet_name`` selects a workbook's sheet, and ``pad_rows=True`` fills short rows with
        missing cells.

    Returns
    -------
    pandas.DataFrame
        The table, with string column names and rows labelled from 1.

    Raises
    ------
    ValueError
        If the file has another encoding, no header, unnamed or duplicate columns, rows of
        different lengths, a repeated header, a row of totals, or numbers such as ``1.480`` beside
        ``900``. The message lists every problem with its remedies.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from occamlit import tables
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = Path(directory) / "fruit.csv"
    ...     _ = path.write_text("mass;fruit\n1,5; apple\n0,25; plum\n")
    ...     tables.load(path)
       mass  fruit
    1  1.50  apple
    2  0.25   plum
    """
    table, problems = read_table(path, options)
    if problems:  # add what split would report next
        columns, column_problems = read_columns(table)
        raise TableError([*problems, *column_problems, *find_missing_codes(columns)[1]])
    return table


def read_table(
    path: str | PathLike[str], load_options: Mapping[str, Any]
) -> tuple[pd.DataFrame, list[Problem]]:
    """Return the most likely reading of a file, and the problems that make it uncertain."""
    options: dict[str, Any] = {**READ_CSV_DEFAULTS, **load_options}
    if options.get("thousands") in OTHER_SEPARATOR:
        options.setdefault("decimal", OTHER_SEPARATOR[options["thousands"]])
        dtypes = options.get("dtype", {})
        if isinstance(dtypes, Mapping) and set(dtypes.values()) <= {str}:
            # pandas would read 2.5 in another column as 25.
            del options["thousands"]
    decimal = options.get("decimal")
    content = _read_content(path, options)
    problems = _apply_layout(content, options)

    table, likely_decimal = _parse_cells(content, options)
    convert = partial(
        convert_columns,
        declared_names=_list_declared_names(table, options),
        decimal=decimal if decimal in OTHER_SEPARATOR else None,
        likely_decimal=likely_decimal,
        dayfirst=options.get("dayfirst"),
        na_values=options.get("na_values"),
        uses_default_markers=options.get("keep_default_na", True)
        and options.get("na_filter", True),
    )
    table, conversion_problems = convert(table)
    problems += conversion_problems

    table = _remove_empty(table, options)
    problems += [*_find_unnamed_columns(table), *_find_repeated_header(table)]
    if totals_problems := list(_find_totals_row(table)):
        table, _ = convert(table.iloc[:-1])
        problems = [p for p in problems if not any("nrows" in r.options for r in p.remedies)]
    return table, problems + totals_problems


def _read_content(path: str | PathLike[str], options: dict[str, Any]) -> bytes:
    """Return the file as UTF-8 text. Remove the options that this uses, and set ``sep``."""
    decoding_options = {
        "encoding": options.pop("encoding", None) or "utf-8",
        "errors": options.pop("encoding_errors", "strict"),
        "compression": options.pop("compression", "infer"),
    }
    sheet_name = options.pop("sheet_name", None)
    separator = options.pop("delimiter", None) or options.get("sep")
    if sources.is_workbook(path):
        options["sep"] = "\t"
        return sources.read_workbook(path, sheet_name, options.get("decimal", "."))
    content = sources.read_text(path, **decoding_options)
    options["sep"] = "\t" if separator == r"\t" else separator or layout.detect_separator(content)
    if len(options["sep"]) > 1 or "skipfooter" in options:
        options.setdefault("engine", "python")
    if options.get("engine", "c") == "c":
        options.setdefault("low_memory", False)
    return layout.remove_padding(content) if options["sep"] == ";" else content


def _apply_layout(content: bytes, options: dict[str, Any]) -> list[Problem]:
    """Set the ``options`` that locate the table in ``content``, and return the problems."""
    pad_rows = options.pop("pad_rows", False)
    header = options.get("header", "infer")
    title_count = options.get("skiprows")
    is_described = (
        not LAYOUT_OPTIONS.isdisjoint(options)
        or len(options["sep"]) > 1
        or header not in ("infer", 0, None)
        or not isinstance(title_count, int | None)
    )
    if is_described:
        return []
    found = layout.find_layout(
        content,
        options["sep"],
        title_count=title_count,
        has_header=None if header == "infer" else header == 0,
        max_rows=options.get("nrows"),
        pad_rows=pad_rows,
    )
    names: list[Hashable] = list(range(found.width))
    problems = found.problems
    for index, name in enumerate(found.names or []):
        is_duplicate = clean_text(name) in names
        names[index] = clean_text(name) if name and not is_duplicate else f"Unnamed: {index}"
        if is_duplicate:
            names[index] = f"{name} ({index + 1})"
            remedy = Remedy(f"Rename column {index + 1} in the file")
            problems.append(Problem(f"more than one column is named {name!r}", remedy))
    # pandas accepts a position for a name. Without a header, "0" is the name that load returns.
    aliases = {key: name for index, name in enumerate(names) for key in (index, str(name))}
    aliases = {str(name).casefold(): name for name in names} | aliases
    for option in ("converters", "dtype", "na_values"):
        if isinstance(values := options.get(option), Mapping):
            options[option] = {
                aliases.get(key, aliases.get(str(key).casefold(), key)): value
                for key, value in values.items()
            }
    if isinstance(na_values := options.get("na_values"), Mapping):
        options["na_values"] = {name: list_markers(na_values, name) for name in names}
    options.update(header=None, names=names, usecols=range(found.width), index_col=False)
    options["skiprows"] = found.skipped_indices
    return problems


def _parse_cells(content: bytes, options: dict[str, Any]) -> tuple[pd.DataFrame, str | None]:
    """Return the table, with text where numbers are in doubt, and the likely decimal separator."""
    text_options = {"dtype": str, "nrows": layout.SAMPLE_ROWS, "parse_dates": False}
    is_plain = options.keys().isdisjoint({"skipfooter", "converters"})
    head = _parse_content(content, options | text_options) if is_plain else pd.DataFrame()
    head_columns = {name: list(map(clean_text, cells.dropna())) for name, cells in head.items()}
    likely_decimal = infer_decimal(head_columns.values())
    options.setdefault("decimal", likely_decimal or ".")
    table = _parse_content(content, options)

    declared_names = _list_declared_names(table, options)
    # Where pandas' floats may hide digit grouping, the text is needed.
    grouped_names = [
        name
        for name, cells in head_columns.items()
        if name not in declared_names and _may_hide_grouping(table[name], cells)
    ]
    if grouped_names and re.search(re.escape(options["decimal"].encode()) + rb"\d{3}", content):
        table[grouped_names] = _parse_content(content, options | {"dtype": str})[grouped_names]
    if likely_decimal is None:  # the first rows may not show it
        text_columns = (
            cells.dropna().unique() for _, cells in table.items() if cells.dtype.kind == "O"
        )
        likely_decimal = infer_decimal(map(str.strip, map(str, cells)) for cells in text_columns)
    return table, likely_decimal


def _list_declared_names(table: pd.DataFrame, options: Mapping[str, Any]) -> list[Hashable]:
    """List the columns whose type the caller has declared."""
    dtype = options.get("dtype", {})
    return [
        *(dtype if isinstance(dtype, Mapping) else table.columns),
        *options.get("converters", {}),
    ]


def _remove_empty(table: pd.DataFrame, options: Mapping[str, Any]) -> pd.DataFrame:
    """Label the rows from 1, and drop empty rows and disposable columns."""
    if "index_col" not in options and not table.index.equals(pd.RangeIndex(len(table))):
        raise ValueError("the rows have more fields than the header has names; pass index_col=")
    table = table.set_axis(pd.RangeIndex(1, len(table) + 1))
    if table.isna().all(axis="columns").any():  # empty rows made floats of integers
        table = table.dropna(how="all").infer_objects()
        for name in table.columns.difference(_list_declared_names(table, options), sort=False):
            table[name] = narrow_to_integers(table[name])
    table = convert_to_frame(table.rename(columns=lambda name: clean_text(str(name))))
    return table.drop(columns=[name for name in table if _is_disposable(table[name])])


def _parse_content(content: bytes, options: Mapping[str, Any]) -> pd.DataFrame:
    """Parse ``content`` with pandas."""
    try:
        return pd.read_csv(io.BytesIO(content), **options)
    except pd.errors.ParserError as error:
        raise ValueError(
            f"the file cannot be parsed ({str(error).strip()}); "
            "check that row for an extra separator or quotation mark"
        ) from error


def _may_hide_grouping(column: pd.Series, first_cells: list[str]) -> bool:
    """Return whether a column of floats starts with cells that could all be grouped integers."""
    if column.dtype.kind != "f" or column.isna().all():
        return False
    return len(list_readings(cell for cell in first_cells if not is_missing_marker(cell))) > 1


def _is_unnamed(name: str) -> bool:
    """Return whether ``name`` is empty or is pandas' placeholder for an empty name."""
    return not name or name.startswith("Unnamed: ")


def _is_disposable(cells: pd.Series) -> bool:
    """Return whether a column has no name, and is empty or labels the rows."""
    is_index = cells.name == "Unnamed: 0" and cells.dtype.kind in "iO" and cells.is_unique
    return is_index or (_is_unnamed(cells.name) and cells.isna().all())


def _find_unnamed_columns(table: pd.DataFrame) -> Iterator[Problem]:
    """Find the columns that have values and no name."""
    for number, name in enumerate(table.columns, start=1):
        if _is_unnamed(name):
            remedy = Remedy("Name it in the file, and delete any title above the header")
            yield Problem(f"column {number} has no name", remedy)


def _find_repeated_header(table: pd.DataFrame) -> Iterator[Problem]:
    """Find a row that equals the header, as after concatenating two files."""
    if any(dtype.kind in "iuf" for dtype in table.dtypes):
        return
    is_header = table.astype(object).eq(table.columns).all(axis="columns")
    if is_header.any():
        remedy = Remedy("Delete it from the file")
        yield Problem(f"row {is_header.idxmax()} repeats the header", remedy)


def _find_totals_row(table: pd.DataFrame) -> Iterator[Problem]:
    """Find a last row that holds the sum of a numeric column, a summary or a note."""
    if len(table) <= MIN_SUMMED_CELLS:
        return
    is_sparse = table.shape[1] > 2 and table.iloc[-1, 1:].isna().all()
    for name, cells in table.items():
        last_cell = cells.iloc[-1]
        others = cells.iloc[:-1].dropna()
        if cells.dtype.kind in "iuf" and pd.notna(last_cell):
            is_total = (
                np.isclose(others.sum(), last_cell, rtol=TOTALS_RELATIVE_TOLERANCE, atol=0)
                and abs(last_cell) > others.abs().max()
                and np.count_nonzero(others) >= MIN_SUMMED_CELLS
            )
        else:
            is_label = isinstance(last_cell, str) and TOTALS_LABEL_PATTERN.fullmatch(last_cell)
            is_note = isinstance(last_cell, str) and " " in last_cell and is_sparse
            is_total = bool(is_label or is_note) and not others.isin([last_cell]).any()
        if is_total:
            yield Problem(
                f"the last row appears to hold totals or a note: column {name!r} has {last_cell}",
                Remedy("To leave it out", {"nrows": int(table.index[-1]) - 1}),
                Remedy("If it is an ordinary row, move it up in the file"),
            )
            return
