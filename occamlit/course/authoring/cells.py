"""One cell of a master, with the release form that nbgrader's preprocessors derive from it."""

import re
import symtable
from dataclasses import dataclass, replace
from typing import Literal

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from occamlit.course.authoring import markers
from occamlit.course.check import HIDDEN_TESTS_NOTICE
from occamlit.course.formats import cell_ids

type CellKind = Literal["text", "given", "answer", "check", "written"]

MAX_POINTS = 100
_NBGRADER_SCHEMA_VERSION = 3
_CELL_TYPES: dict[CellKind, str] = {"answer": "code", "check": "code", "written": "markdown"}
_MISTYPED_DELIMITER_PATTERN = re.compile(r'^\s*(\+\+|```+\s*\{code)|"written"\s*:', re.MULTILINE)
_CLEAR_SOLUTIONS = ClearSolutions()
_CLEAR_HIDDEN_TESTS = ClearHiddenTests()


@dataclass(frozen=True)
class SourceCell:
    """One cell of a master.

    Attributes
    ----------
    kind : {"text", "given", "answer", "check", "written"}
        Text and written cells are Markdown, and the others are code.
    name : str
        The name, which is empty for text and given cells.
    points : float
        The maximum score, which is 0 except for check and written cells.
    source : str
        The text in the solved notebook.
    release_source : str
        The text in the handout, without solutions and hidden tests.
    """

    kind: CellKind
    name: str
    points: float
    source: str
    release_source: str

    @property
    def grade_id(self) -> str:
        """The id that matches this cell with a submitted one."""
        if self.name:
            return f"{self.kind}-{self.name}"
        return cell_ids.compute_given_id(self.release_source)

    @property
    def is_code(self) -> bool:
        """Whether this is a code cell."""
        return self.kind not in ("text", "written")

    @property
    def is_solution(self) -> bool:
        """Whether the student fills in this cell."""
        return self.kind in ("answer", "written")

    def create_node(self, source: str) -> NotebookNode:
        """Create an nbformat cell with this cell's type and nbgrader metadata.

        Parameters
        ----------
        source : str
            The text of the new cell.

        Returns
        -------
        nbformat.NotebookNode
            The new cell.
        """
        create_cell = v4.new_code_cell if self.is_code else v4.new_markdown_cell
        node: NotebookNode = create_cell(source)  # type: ignore[no-untyped-call]
        node.metadata.nbgrader = {
            "schema_version": _NBGRADER_SCHEMA_VERSION,
            "grade_id": self.grade_id,
            "grade": self.points > 0,
            "solution": self.is_solution,
            "locked": self.kind == "check",
            "task": False,
        }
        if self.points:
            node.metadata.nbgrader["points"] = self.points
        return node


def parse_source_cell(node: NotebookNode) -> SourceCell:
    """Validate a cell of a master, and derive its release form.

    Parameters
    ----------
    node : nbformat.NotebookNode
        The cell as jupytext reads it.

    Returns
    -------
    SourceCell
        The cell. Both forms of a named cell start with its heading.

    Raises
    ------
    ValueError
        If an option or a marker is invalid.
    SyntaxError
        If a code cell is not valid IPython.
    """
    kind, name, points = _parse_options(node)
    source = node.source.strip()
    markers.validate_markers(kind, source)
    cell = SourceCell(kind, name, points, source, release_source=source)
    if cell.is_code:
        find_bound_names(source)  # raises SyntaxError now, while the cell number is known
    if not name:
        return cell
    separator = "\n" if cell.is_code else "\n\n"
    heading = cell_ids.format_heading(kind, name, points) + separator
    return replace(cell, source=heading + source, release_source=heading + _clear_solutions(cell))


def find_bound_names(source: str) -> set[str]:
    r"""Find the global names that a cell assigns, defines or imports.

    Parameters
    ----------
    source : str
        IPython code.

    Returns
    -------
    set of str
        The names.

    Examples
    --------
    >>> sorted(find_bound_names("import math\ndef bits(count): return math.log2(count)"))
    ['bits', 'math']
    """
    python_source = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
    symbols = symtable.symtable(python_source, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _clear_solutions(cell: SourceCell) -> str:
    """Return the source of a named cell without its solutions and hidden tests."""
    node = cell.create_node(cell.source)
    if cell.kind == "check":
        _CLEAR_HIDDEN_TESTS.preprocess_cell(node, {}, 0)
        visible_tests = node.source.rstrip()
        node.source = f'{visible_tests}\nprint("Fine so far. {HIDDEN_TESTS_NOTICE}")'.lstrip()
    elif cell.kind == "written" or markers.BEGIN_SOLUTION in cell.source:
        _CLEAR_SOLUTIONS.preprocess_cell(node, {"language": "python"}, 0)
    return markers.clear_inline_solutions(node.source)


def _parse_options(node: NotebookNode) -> tuple[CellKind, str, float]:
    """Return the kind, name and points that a cell's metadata declares."""
    options = dict(node.metadata)
    if not options and node.cell_type != "raw":
        if _MISTYPED_DELIMITER_PATTERN.search(node.source):
            raise ValueError("a '+++' or '{code-cell}' line is mistyped, so it starts no cell")
        return ("given" if node.cell_type == "code" else "text"), "", 0

    kind = _find_kind(node.cell_type, set(options))
    name = options[kind]
    if not (isinstance(name, str) and re.fullmatch(cell_ids.NAME_PATTERN, name)):
        raise ValueError(
            f"name must start with a-z and have at most 40 of a-z, 0-9, - and _; got {name!r}"
        )
    points = options.get("points", 0)
    is_valid_points = type(points) in (int, float) and 0 < points <= MAX_POINTS
    if kind != "answer" and not is_valid_points:
        raise ValueError(
            f"points must be a number above 0 and at most {MAX_POINTS}; got {points!r}"
        )
    return kind, name, points


def _find_kind(cell_type: str, option_names: set[str]) -> CellKind:
    """Return the kind of named cell that has this type and exactly these options."""
    for kind, expected_type in _CELL_TYPES.items():
        expected_names = {kind} if kind == "answer" else {kind, "points"}
        if cell_type == expected_type and option_names == expected_names:
            return kind
    raise ValueError(
        "a code cell takes 'answer', or 'check' and 'points', and a text cell takes "
        f"'written' and 'points'; found {sorted(option_names)} on a {cell_type} cell"
    )
