"""Text that a chapter computes: tables, and checks on the numbers in its prose."""

# IPython.display has no annotations.
# mypy: allow-untyped-calls

from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
from IPython.display import Markdown, display

TABLE_SIGNIFICANT_DIGITS = 3
#: Floats with a magnitude in this half-open range are rounded to integers, with separators.
MIN_GROUPED_MAGNITUDE = 999.5
MAX_GROUPED_MAGNITUDE = 1e15
ROUNDING_RELATIVE_TOLERANCE = 1e-9


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Display a table.

    Parameters
    ----------
    header : sequence of str
        The column names, in Markdown.
    rows : iterable of sequence
        One value for each column in each row. A string is Markdown. Integers, and floats from
        1,000 on, get thousands separators. Other floats get three significant digits.

    Examples
    --------
    >>> from occamlit import show
    >>> show.table(["$n$", "risk"], [[1000, 0.12345], [10000, 0.1]])
    <IPython.core.display.Markdown object>
    """
    delimiter_row = ["---"] * len(header)
    body_rows = [[_format_cell(value) for value in row] for row in rows]
    lines = [f"| {' | '.join(cells)} |" for cells in (header, delimiter_row, *body_rows)]
    display(Markdown("\n".join(lines)))


def _format_cell(value: object) -> str:
    """Format ``value`` for a cell of a Markdown table."""
    return format_value(value, TABLE_SIGNIFICANT_DIGITS).replace("|", r"\|")


def format_value(value: object, significant_digits: int) -> str:
    """Format a number with separators or ``significant_digits``, and anything else with ``str``."""
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return str(value)
    if isinstance(value, int | np.integer):
        format_spec = ",d"
    elif MIN_GROUPED_MAGNITUDE <= abs(float(value)) < MAX_GROUPED_MAGNITUDE:
        format_spec = ",.0f"
    else:
        format_spec = f"z.{significant_digits}g"
    return format(value, format_spec).replace("-", "−")


def quoted(text: str, value: float, within: float = 0.0) -> None:
    """Assert that a computed value rounds to a number that is quoted in the prose.

    Parameters
    ----------
    text : str
        The number as it is written, such as ``"0.17"``, ``"4,096"`` or ``"95%"``. Its last digit
        sets the precision.
    value : float
        The computed value. A percentage is compared with 100 times this value.
    within : float, default 0.0
        An additional relative tolerance, for a simulated value.

    Raises
    ------
    AssertionError
        If ``value`` is NaN or differs from ``text`` by more than the tolerance.

    Examples
    --------
    >>> from occamlit import show
    >>> show.quoted("95%", 0.954)
    >>> show.quoted("0.17", 0.164)
    Traceback (most recent call last):
    AssertionError: The text says 0.17, but the computation gives 0.164
    """
    number = Decimal(text.replace(",", "").replace("−", "-").removesuffix("%"))
    scale = 100 if text.endswith("%") else 1
    last_digit_unit = 10.0 ** int(number.as_tuple().exponent)
    tolerance = last_digit_unit / 2 + within * abs(float(number))
    error = abs(scale * value - float(number))
    if not error <= tolerance * (1 + ROUNDING_RELATIVE_TOLERANCE):
        raise AssertionError(f"The text says {text}, but the computation gives {value}")
