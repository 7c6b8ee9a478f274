"""Read the fields that grading needs from a notebook saved by any editor.

nbformat is not used, because it rejects or repairs files over fields that grading never reads.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from occamlit.course.formats import cell_ids

MAX_NOTEBOOK_MEGABYTES = 100
_BYTES_PER_MEGABYTE = 2**20


@dataclass(frozen=True)
class SubmittedCell:
    """A cell of a submitted notebook.

    Attributes
    ----------
    source : str
        The text, with LF line endings.
    is_code : bool
        Whether the cell type is ``code``.
    id : str
        The nbformat cell id, or an empty string.
    grade_id : str
        The id in the nbgrader metadata, or an empty string.
    checksum : str
        The checksum of a check cell as it was issued, or an empty string.
    """

    source: str
    is_code: bool
    id: str = ""
    grade_id: str = ""
    checksum: str = ""

    @property
    def declared_id(self) -> str:
        """The grade id from the heading, the metadata or the cell id, in that order."""
        declared_id = cell_ids.parse_heading_id(self.source) or self.grade_id or self.id
        if declared_id.startswith(cell_ids.GIVEN_ID_PREFIX):
            return declared_id.rpartition("-")[0]  # without the cell's index in the handout
        return declared_id


@dataclass(frozen=True)
class SubmittedNotebook:
    """A submitted notebook.

    Attributes
    ----------
    cells : tuple of SubmittedCell
        The cells, in file order.
    assignment : str
        The assignment name in the metadata, or an empty string.
    checksum : str
        The checksum of the handout as it was issued, or an empty string.
    """

    cells: tuple[SubmittedCell, ...]
    assignment: str = ""
    checksum: str = ""


def read_notebook(path: Path) -> SubmittedNotebook:
    """Read a notebook file.

    Parameters
    ----------
    path : pathlib.Path
        The file.

    Returns
    -------
    SubmittedNotebook
        The cells and the handout's metadata.

    Raises
    ------
    ValueError
        If the file is too large, is not a notebook or has a newer handout format. The message is
        a clause that can follow the file name.
    """
    document = _read_json(path)
    cells = _get_field(document, "cells")
    if not (isinstance(cells, list) and cells):
        raise ValueError("it contains no notebook cells")
    metadata = _get_field(document, "metadata", "occamlit")
    version = _get_field(metadata, "format")
    if isinstance(version, int) and version > cell_ids.FORMAT_VERSION:
        raise ValueError(f"its handout has format {version}; upgrade occamlit to grade it")
    return SubmittedNotebook(
        cells=tuple(map(_parse_cell, cells)),
        assignment=_get_string(metadata, "assignment"),
        checksum=_get_string(metadata, "fingerprint"),
    )


def _read_json(path: Path) -> object:
    """Parse ``path`` as JSON, or raise ``ValueError`` with the cause."""
    if path.stat().st_size > MAX_NOTEBOOK_MEGABYTES * _BYTES_PER_MEGABYTE:
        raise ValueError(
            f"it is larger than {MAX_NOTEBOOK_MEGABYTES} MB; clear its outputs and save it"
        )
    content = path.read_bytes()
    if not content.strip():
        raise ValueError("the file is empty")
    try:
        return json.loads(content)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; save it again from Jupyter") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged or is not a notebook ({error})") from None


def _parse_cell(cell: object) -> SubmittedCell:
    """Convert the JSON object of one cell."""
    source = _get_field(cell, "source")
    lines = [source] if isinstance(source, str) else source
    if not (isinstance(lines, list) and all(isinstance(line, str) for line in lines)):
        raise ValueError("it is damaged: one of its cells has no text")
    return SubmittedCell(
        source="".join(lines).replace("\r\n", "\n"),
        is_code=_get_field(cell, "cell_type") == "code",
        id=_get_string(cell, "id"),
        grade_id=_get_string(cell, "metadata", "nbgrader", "grade_id"),
        checksum=_get_string(cell, "metadata", "occamlit", "fingerprint"),
    )


def _get_field(value: object, *keys: str) -> object:
    """Return the value under nested ``keys``, or None if one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _get_string(value: object, *keys: str) -> str:
    """Return the value under nested ``keys`` as a string, which is empty if one is missing."""
    return str(_get_field(value, *keys) or "")
