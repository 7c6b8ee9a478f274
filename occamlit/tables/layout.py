"""Locate the table in delimited text: its separator, its header and the width of its rows."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise

from occamlit.tables.cells import DATE_PATTERN, is_missing_marker, parse_number
from occamlit.tables.problems import Problem, Remedy, TableError, format_names

#: The separators that are detected. Of two that fit equally well, the first is taken.
SEPARATORS = "\t;,|"
SAMPLE_ROWS = 100
SAMPLE_BYTES = 2**20
MAX_TITLE_ROWS = 20
MAX_FIELD_LENGTH = 2**30
MIN_SWALLOWED_LINES = 2
MIN_SERIAL_NAMES = 5
MIN_NUMERIC_FRACTION = 0.9
MIN_ROWS_PER_CATEGORY = 4

#: A spreadsheet that opens a semicolon-separated file as CSV pads its lines with commas.
_PADDING_PATTERN = re.compile(rb"(?<!,),++(?=\r?$)", re.MULTILINE)
_QUOTED_PATTERN = re.compile(rb'(?<![^\t;,|\r\n ])"[^"]*"|["\']')

type Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Where the table is. Row indices count blank lines too, as pandas' ``skiprows`` does.

    Attributes
    ----------
    skipped_indices : list of int
        The rows that are not part of the table: titles, blank rows and malformed rows.
    names : list of str or None
        The cells of the header, or None if there is no header.
    width : int
        The number of columns.
    problems : list of Problem
        What is ambiguous. The other attributes then describe the most likely reading.
    """

    skipped_indices: list[int]
    names: list[str] | None
    width: int
    problems: list[Problem]


def detect_separator(content: bytes) -> str:
    """Return the separator that ``csv.Sniffer`` finds, or a comma, the default of the format."""
    # Quoted cells and apostrophes would mislead its guess at the quotation mark.
    sample = _QUOTED_PATTERN.sub(b"x", content[:SAMPLE_BYTES]).splitlines()[:SAMPLE_ROWS]
    lines = [remove_padding(line) if b";" in line else line for line in sample]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    for text in (b"\n".join(lines), b"".join(lines[:1])):  # rows may differ in length
        with suppress(csv.Error):
            return sniffer.sniff(text.decode(errors="ignore"), SEPARATORS).delimiter
    return ","


def remove_padding(content: bytes) -> bytes:
    """Remove the commas at the end of each line."""
    return _PADDING_PATTERN.sub(b"", content)


def iterate_rows(content: bytes, separator: str) -> Iterator[Row]:
    """Yield the fields of each row of ``content``."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_LENGTH))
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line_number = 1
    for row in reader:
        if reader.line_num - line_number >= MIN_SWALLOWED_LINES:
            _reject_swallowed_rows(row, separator, line_number)
        line_number = reader.line_num + 1
        yield row


def _reject_swallowed_rows(row: Row, separator: str, line_number: int) -> None:
    """Raise if a cell of several lines holds whole rows, as after a stray quotation mark."""
    for cell in row:
        counts = [line.count(separator) for line in cell.splitlines()[1:-1]]
        if counts and min(counts) >= max(len(row) - 1, 1):
            description = f"a quotation mark on line {line_number} makes one cell of the next rows"
            raise TableError([Problem(description, Remedy("Remove it from the file"))])


def find_layout(
    content: bytes,
    separator: str,
    *,
    title_count: int | None,
    has_header: bool | None,
    max_rows: int | None,
    pad_rows: bool,
) -> Layout:
    """Locate the table in ``content``. ``title_count`` and ``has_header`` are inferred if None."""
    sample_size = (title_count or MAX_TITLE_ROWS) + SAMPLE_ROWS
    head = [
        [cell.strip() for cell in row]
        for row in islice(iterate_rows(content, separator), sample_size)
    ]
    start = _count_title_rows(head) if title_count is None else title_count
    start = next((index for index in range(start, len(head)) if any(head[index])), len(head))
    if start == len(head):
        raise ValueError("the file has no rows; pass a table with a header and rows")
    first_row, *body = filter(any, head[start:])
    if len(first_row) == 1:
        problem = Problem(
            f"the file was read as one column, {format_names(first_row)}",
            Remedy(
                "If it has another separator",
                {"sep": next((s for s in SEPARATORS if s in first_row[0]), " ")},
            ),
            Remedy("If a title precedes the header", {"skiprows": start + 1}),
        )
        raise TableError([problem])

    problems = []
    if has_header is None:
        has_header = _score_as_data(first_row, body) <= 0
        if not has_header:
            problems.append(_describe_missing_header(first_row))
    width = len(first_row)
    if has_header and _has_row_names(first_row, body):
        first_row = ["", *first_row]
        width += 1
    while has_header and not first_row[width - 1] and not any(any(r[width - 1 :]) for r in body):
        width -= 1
    first_index = start + has_header
    rows = islice(enumerate(iterate_rows(content, separator)), first_index, None)
    skipped_indices, width_problems = _check_widths(rows, width, max_rows, pad_rows)
    return Layout(
        skipped_indices=[*range(first_index), *skipped_indices],
        names=first_row[:width] if has_header else None,
        width=width,
        problems=problems + width_problems,
    )


def _count_filled(row: Row) -> int:
    """Count the non-empty cells."""
    return sum(map(bool, row))


def _count_title_rows(head: list[Row]) -> int:
    """Count the sparse or short rows above the first full row, if that row is a header."""
    widths = Counter(len(row) for row in head if any(row))
    usual_width = max(widths, key=widths.__getitem__, default=0)
    max_title_cells = max(1, max(map(_count_filled, head), default=0) / 2)
    for index, row in enumerate(head[:MAX_TITLE_ROWS]):
        if _count_filled(row) > max_title_cells and len(row) >= usual_width:
            return index if _score_as_data(row, head[index + 1 :]) < 0 else 0
    return 0


def _score_as_data(row: Row, body: list[Row]) -> float:
    """Return a positive score if ``row`` resembles ``body``, and a negative one if it names it."""
    is_seen = all(any(other[i : i + 1] == [name] for other in body) for i, name in enumerate(row))
    if _has_serial_names(row) and not is_seen:
        return -math.inf
    other_rows = [other for other in body if other != row]  # the header may be repeated
    score = 0
    for index, name in enumerate(row):
        cells = [other[index] for other in other_rows if index < len(other)]
        cells = [cell for cell in cells if not is_missing_marker(cell)]
        if is_missing_marker(name) or not cells:
            continue
        numbers = [number for number in map(parse_number, cells) if number is not None]
        if len(numbers) >= MIN_NUMERIC_FRACTION * len(cells):
            if (number := parse_number(name)) is None:
                return -math.inf
            spread = max(numbers) - min(numbers)
            score += 1 if min(numbers) - spread <= number <= max(numbers) + spread else -1
        elif name in cells or all(map(DATE_PATTERN.fullmatch, [name, *cells])):
            score += 1
        elif len(set(cells)) * MIN_ROWS_PER_CATEGORY <= len(cells):
            score -= 1  # a category would have occurred again
    return score


def _has_serial_names(row: Row) -> bool:
    """Return whether ``row`` holds pandas' default names, or evenly spaced ones such as years."""
    numbers = [int(cell) for cell in row if cell.isdecimal()]
    steps = {second - first for first, second in pairwise(numbers)}
    is_default = len(row) > 2 and numbers == list(range(len(row)))
    return is_default or (len(numbers) >= MIN_SERIAL_NAMES and len(steps) == 1 and steps != {0})


def _has_row_names(header: Row, body: list[Row]) -> bool:
    """Return whether each row starts with a field that the header omits, as R writes them."""
    is_one_longer = bool(body) and all(len(row) == len(header) + 1 for row in body)
    return is_one_longer and any(row[-1] for row in body)


def _describe_missing_header(first_row: Row) -> Problem:
    """Describe a first row that resembles the other rows."""
    return Problem(
        f"the file appears to have no header: its first row holds {format_names(first_row)}",
        Remedy(f"To name the columns 0 to {len(first_row) - 1}", {"header": None}),
        Remedy("If these are the column names", {"header": 0}),
    )


def _check_widths(
    rows: Iterator[tuple[int, Row]], width: int, max_rows: int | None, pad_rows: bool
) -> tuple[list[int], list[Problem]]:
    """Return the indices of the rows that are too long or too short, and their problems."""
    long_indices = []
    short_indices = []
    row_count = 0
    last_complete_count = 0
    for index, row in rows:
        if row_count == max_rows:
            break
        if len(row) < width and "".join(row).strip() and not pad_rows:
            short_indices.append(index)
        elif len(row) > width and "".join(row[width:]).strip():
            long_indices.append(index)
        elif len(row) >= width:
            last_complete_count = row_count + 1
        row_count += len(row) > 1 or bool("".join(row).strip())  # pandas skips blank lines
    problems = []
    if long_indices:
        problems.append(
            Problem(
                f"{_describe_lines(long_indices)} more than the {width} fields of the first row",
                Remedy("Put quotation marks round any cell there that contains the separator"),
            )
        )
    if short_indices:
        remedies = [Remedy("If the last cells there are missing", {"pad_rows": True})]
        if last_complete_count + len(short_indices) == row_count:
            footer_remedy = Remedy("To leave out a footer", {"nrows": last_complete_count})
            remedies.insert(0, footer_remedy)
        description = f"{_describe_lines(short_indices)} fewer than the {width} fields"
        problems.append(Problem(f"{description} of the first row", *remedies))
    return sorted(long_indices + short_indices), problems


def _describe_lines(indices: list[int]) -> str:
    """Return the subject and verb of a sentence about the rows at ``indices``."""
    if len(indices) == 1:
        return f"line {indices[0] + 1} has"
    return f"line {indices[0] + 1} and {len(indices) - 1:,} more have"
