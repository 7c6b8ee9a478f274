"""Read a text file or a workbook as delimited UTF-8 text, so that both get the same checks."""

import csv
import io
import re
import zlib
from lzma import LZMAError
from os import PathLike
from pathlib import Path
from tarfile import TarError
from zipfile import BadZipFile

from pandas.io.common import get_handle
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from occamlit.tables.inputs import MIN_ROWS
from occamlit.tables.problems import Problem, Remedy, TableError, format_names

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
MAX_FILE_BYTES = 4 * 10**9

_THREE_DECIMALS_PATTERN = re.compile(r"-?\d+\.\d{3}")


def is_workbook(path: object) -> bool:
    """Return whether ``path`` is a file name with a workbook's suffix."""
    return isinstance(path, str | PathLike) and Path(path).suffix.lower() in WORKBOOK_SUFFIXES


def read_text(path: str | PathLike[str], **options: object) -> bytes:
    """Return a text file's content. ``options`` are those of pandas' ``get_handle``."""
    try:
        with get_handle(path, "r", **options) as handles:
            text: str = handles.handle.read(MAX_FILE_BYTES + 1)
    except UnicodeError as error:
        problem = Problem(
            f"{path} is not {options['encoding']} text",
            Remedy(
                "If Excel saved it as 'CSV' in western Europe or America", {"encoding": "cp1252"}
            ),
            Remedy("If Excel saved it as 'Unicode Text'", {"encoding": "utf-16"}),
            Remedy("Otherwise save it as 'CSV UTF-8', or as a workbook with the suffix .xlsx"),
        )
        raise TableError([problem]) from error
    except (LookupError, EOFError, BadZipFile, LZMAError, TarError, zlib.error) as error:
        raise ValueError(f"{path} cannot be read: {error}") from error
    if len(text) > MAX_FILE_BYTES:
        raise ValueError(
            f"{path} exceeds {MAX_FILE_BYTES:,} characters; pass a random sample of its rows"
        )
    return text.removeprefix("\ufeff").encode()


def read_workbook(path: str | PathLike[str], sheet_name: str | int | None, decimal: str) -> bytes:
    """Return one sheet as tab-separated text, with ``decimal`` as the decimal separator."""
    try:
        with CalamineWorkbook.from_path(Path(path).expanduser()) as workbook:
            sheet = _select_sheet(workbook, sheet_name)
    except CalamineError as error:
        raise ValueError(f"{path} cannot be read as a workbook: {error}") from error
    text = io.StringIO()
    rows = sheet.to_python(skip_empty_area=False)  # keeps the sheet's row numbers
    csv.writer(text, delimiter="\t").writerows(
        [_format_number(cell, decimal) if type(cell) is float else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode()


def _select_sheet(workbook: CalamineWorkbook, sheet_name: str | int | None) -> CalamineSheet:
    """Return the requested sheet, or else the only one that can hold a table."""
    names = workbook.sheet_names
    if isinstance(sheet_name, int) and 0 <= sheet_name < len(names):
        return workbook.get_sheet_by_index(sheet_name)
    if sheet_name in names:
        return workbook.get_sheet_by_name(str(sheet_name))
    sheets = sorted(map(workbook.get_sheet_by_name, names), key=lambda sheet: -sheet.height)
    long_names = [sheet.name for sheet in sheets if sheet.height >= MIN_ROWS]
    if sheet_name is not None:
        description = f"no sheet is named {sheet_name!r}; the sheets are {format_names(names)}"
    elif len(long_names) > 1:
        description = f"the workbook has a table on each of the sheets {format_names(long_names)}"
    else:
        return sheets[0]
    remedy = Remedy("To read the longest", {"sheet_name": sheets[0].name})
    raise TableError([Problem(description, remedy)])


def _format_number(number: float, decimal: str) -> str:
    """Format a numeric cell so that its decimal separator cannot be taken for digit grouping."""
    text = repr(number).removesuffix(".0")
    if _THREE_DECIMALS_PATTERN.fullmatch(text):
        text += "0"
    return text.replace(".", decimal)
