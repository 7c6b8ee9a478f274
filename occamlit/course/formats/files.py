"""Atomic file writes, and CSV that a spreadsheet does not evaluate as formulas."""

import csv
import io
import uuid
from collections.abc import Iterable
from pathlib import Path

type CsvValue = str | float | None

#: Excel decodes a CSV file as UTF-8 only if it starts with this character.
BYTE_ORDER_MARK = "\ufeff"
_FORMULA_PREFIXES = ("=", "+", "-", "@")


def write_atomically(path: Path, text: str) -> None:
    """Replace a file in one step, so that an interruption leaves the old or the new content.

    Parameters
    ----------
    path : pathlib.Path
        The file to write. Missing parent directories are created.
    text : str
        The content, written as UTF-8 without newline translation.

    Raises
    ------
    PermissionError
        If `path` is not writable, as when Excel has it open on Windows.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        temporary_path.write_text(text, encoding="utf-8", errors="replace", newline="")
        temporary_path.replace(path)
    except PermissionError as error:
        raise PermissionError(
            f"cannot write {path} ({error.strerror}). If it is open, close it and run this again"
        ) from None
    finally:
        temporary_path.unlink(missing_ok=True)


def format_csv(rows: Iterable[Iterable[CsvValue]], delimiter: str = ",") -> str:
    r"""Format rows as CSV, escaping text that a spreadsheet would evaluate as a formula.

    Parameters
    ----------
    rows : iterable of iterable of str, float or None
        The values. None becomes an empty field.
    delimiter : str, default ","
        The field separator.

    Returns
    -------
    str
        The rows, with CRLF line endings.

    Examples
    --------
    >>> format_csv([["=1+1", 2.0, None]])
    "'=1+1,2,\r\n"
    """
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    writer.writerows(map(_format_field, row) for row in rows)
    return buffer.getvalue()


def _format_field(value: CsvValue) -> str:
    """Format one field, with a leading quote if it starts like a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_PREFIXES) else value
    return "" if value is None else f"{value:g}"
