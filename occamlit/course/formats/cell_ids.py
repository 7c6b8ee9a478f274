"""The ids, headings and checksums that identify a handout's cells in a submission.

Issued handouts must be readable by every later release: add to these rules, and never change one.
"""

import hashlib
import re
import unicodedata

FORMAT_VERSION = 1
NAME_PATTERN = r"[a-z][a-z0-9_-]{0,39}"
GIVEN_ID_PREFIX = "given-"
_GIVEN_ID_DIGITS = 12
_HEADING_PREFIXES = {"answer": "# Answer: ", "check": "# Check: ", "written": "**Written answer: "}


def compute_digest(*parts: object) -> str:
    """Compute a SHA-256 digest that is the same on every platform.

    Parameters
    ----------
    *parts : object
        Strings, bytes, numbers, and lists or tuples of them.

    Returns
    -------
    str
        64 hexadecimal digits.
    """
    return hashlib.sha256(ascii(parts).encode("ascii")).hexdigest()


def normalize_source(source: str) -> str:
    r"""Remove the differences in whitespace and Unicode composition that editors introduce.

    Parameters
    ----------
    source : str
        The text of a cell.

    Returns
    -------
    str
        The stripped text in NFC form, with LF line endings and no trailing whitespace.

    Examples
    --------
    >>> normalize_source("\nx = 1  \r\ny = 2\n")
    'x = 1\ny = 2'
    """
    lines = unicodedata.normalize("NFC", source).strip().splitlines()
    return "\n".join(line.rstrip() for line in lines)


def compute_checksum(*sources: str) -> str:
    r"""Compute a digest that changes when cells are edited, but not when they are only saved.

    Parameters
    ----------
    *sources : str
        The text of each cell.

    Returns
    -------
    str
        The value that a handout stores under the metadata key ``fingerprint``.

    Examples
    --------
    >>> compute_checksum("x = 1") == compute_checksum("x = 1 \r\n")
    True
    """
    return compute_digest(*map(normalize_source, sources))


def compute_given_id(source: str) -> str:
    """Compute the grade id of an unnamed cell from its text.

    Parameters
    ----------
    source : str
        The text of a Markdown cell or a given code cell.

    Returns
    -------
    str
        ``given-`` followed by a prefix of the checksum.
    """
    return GIVEN_ID_PREFIX + compute_checksum(source)[:_GIVEN_ID_DIGITS]


def format_heading(kind: str, name: str, points: float) -> str:
    """Format the first line of a named cell, which identifies it if its metadata is lost.

    Parameters
    ----------
    kind : {"answer", "check", "written"}
        The kind of cell.
    name : str
        The name of the cell.
    points : float
        The cell's maximum score, which is omitted if 0.

    Returns
    -------
    str
        A Python comment, or Markdown for a written cell.

    Examples
    --------
    >>> format_heading("check", "bits", 2)
    '# Check: bits (2 marks)'
    """
    heading = _HEADING_PREFIXES[kind] + name
    if kind == "written":
        heading += "**"
    if points:
        unit = "mark" if points == 1 else "marks"
        heading += f" ({points:g} {unit})"
    return heading


def parse_heading_id(source: str) -> str:
    """Parse a grade id from the first heading in a cell.

    Parameters
    ----------
    source : str
        The text of a cell.

    Returns
    -------
    str
        The grade id, or an empty string if no line is a heading.

    Examples
    --------
    >>> parse_heading_id("# Check: bits (2 marks)")
    'check-bits'
    """
    for line in source.splitlines():
        for kind, prefix in _HEADING_PREFIXES.items():
            if match := re.match(f"{re.escape(prefix)}({NAME_PATTERN})", line):
                return f"{kind}-{match[1]}"
    return ""
