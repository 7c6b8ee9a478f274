"""The comments that delimit solutions and hidden tests in a master.

A mistyped marker would leak its region into the handout, so any line that resembles a marker and
is not one is an error.
"""

import ast
import re

BEGIN_SOLUTION = "### BEGIN SOLUTION"
END_SOLUTION = "### END SOLUTION"
BEGIN_HIDDEN_TESTS = "### BEGIN HIDDEN TESTS"
END_HIDDEN_TESTS = "### END HIDDEN TESTS"
INLINE_SOLUTION = "# SOLUTION"

_MARKER_PATTERN = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN|MARK)|#\s*SOLUTION")
# Applied to code only, since it also matches a Markdown heading such as "# Solutions".
_MISTYPED_MARKER_PATTERN = re.compile(
    r"#\s*((begin|end)[\W_]*(sol|hid|mark)|solutions?\s*$)", re.IGNORECASE
)
_INLINE_SOLUTION_PATTERN = re.compile(
    rf"(?P<indent>\s*)(?P<name>\w+) = (?P<value>.+?)\s+{INLINE_SOLUTION}\s*"
)


def validate_markers(kind: str, source: str) -> None:
    """Validate the markers in one cell of a master.

    Parameters
    ----------
    kind : {"text", "given", "answer", "check", "written"}
        The kind of cell.
    source : str
        The text of the cell.

    Raises
    ------
    ValueError
        If a marker is mistyped, unpaired, missing or in the wrong kind of cell.
    """
    if kind == "answer":
        _validate_answer(source)
    elif kind == "check":
        _validate_check(source)
    elif markers := _find_markers(source, is_code=kind == "given"):
        raise ValueError(f"{markers[0]!r} belongs in an answer cell or a check cell")


def clear_inline_solutions(source: str) -> str:
    """Replace the value of each one-line solution with ``...``.

    Parameters
    ----------
    source : str
        The text of a cell.

    Returns
    -------
    str
        The text without those values and their markers.

    Raises
    ------
    ValueError
        If a value is not a complete expression.

    Examples
    --------
    >>> clear_inline_solutions("share = 0.05 / 20  # SOLUTION")
    'share = ...'
    """
    lines = []
    for line in source.splitlines():
        if match := _INLINE_SOLUTION_PATTERN.fullmatch(line):
            try:
                ast.parse(match["value"], mode="eval")
            except SyntaxError:
                raise ValueError(f"the value of {match['name']} must fit on its line") from None
            line = f"{match['indent']}{match['name']} = ..."
        lines.append(line)
    return "\n".join(lines)


def extract_hidden_tests(source: str) -> str:
    r"""Extract the hidden tests of a check cell.

    Parameters
    ----------
    source : str
        The text of a check cell with valid markers.

    Returns
    -------
    str
        The code between the markers.

    Examples
    --------
    >>> extract_hidden_tests("assert x\n### BEGIN HIDDEN TESTS\nassert y\n### END HIDDEN TESTS")
    '\nassert y\n'
    """
    return source.partition(BEGIN_HIDDEN_TESTS)[2].partition(END_HIDDEN_TESTS)[0]


def _find_markers(source: str, is_code: bool) -> list[str]:
    """Return the stripped lines that are markers or resemble one."""
    return [
        line.strip()
        for line in source.splitlines()
        if _MARKER_PATTERN.search(line) or (is_code and _MISTYPED_MARKER_PATTERN.search(line))
    ]


def _validate_answer(source: str) -> None:
    """Require at least one solution, and paired markers."""
    markers = _find_markers(clear_inline_solutions(source), is_code=True)
    is_paired = markers == [BEGIN_SOLUTION, END_SOLUTION] * (len(markers) // 2)
    has_solution = bool(markers) or INLINE_SOLUTION in source
    if not (is_paired and has_solution):
        raise ValueError(
            f"put each solution between the lines {BEGIN_SOLUTION!r} and {END_SOLUTION!r}, "
            f"or write 'name = value  {INLINE_SOLUTION}' on one line; found {markers}"
        )


def _validate_check(source: str) -> None:
    """Require one block of hidden tests, at the end of the cell."""
    markers = _find_markers(source, is_code=True)
    has_one_block = markers == [BEGIN_HIDDEN_TESTS, END_HIDDEN_TESTS]
    if not (has_one_block and source.splitlines()[-1].strip() == END_HIDDEN_TESTS):
        raise ValueError(
            f"end the cell with one block from {BEGIN_HIDDEN_TESTS!r} to {END_HIDDEN_TESTS!r}; "
            f"found {markers}"
        )
