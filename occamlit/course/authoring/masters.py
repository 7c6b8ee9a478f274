"""Read masters: the MyST notebooks that contain an assignment's questions, solutions and tests."""

from dataclasses import dataclass
from pathlib import Path

import jupytext
import yaml

from occamlit.course.authoring.cells import CellKind, SourceCell, parse_source_cell
from occamlit.course.formats import cell_ids

_EXCERPT_LENGTH = 40


@dataclass(frozen=True)
class Master:
    """The source notebook of an assignment.

    Attributes
    ----------
    name : str
        The file name without its extension.
    cells : tuple of SourceCell
        The cells, in order.
    """

    name: str
    cells: tuple[SourceCell, ...]

    @property
    def source_checksum(self) -> str:
        """The checksum of the solved notebook."""
        return cell_ids.compute_checksum(*(cell.source for cell in self.cells))

    @property
    def release_checksum(self) -> str:
        """The checksum of the unedited handout."""
        return cell_ids.compute_checksum(*(cell.release_source for cell in self.cells))

    def get_cells(self, *kinds: CellKind) -> list[SourceCell]:
        """Return the cells of some kinds.

        Parameters
        ----------
        *kinds : {"text", "given", "answer", "check", "written"}
            The kinds to include.

        Returns
        -------
        list of SourceCell
            The matching cells, in order.
        """
        return [cell for cell in self.cells if cell.kind in kinds]


def read_masters(directory: Path) -> list[Master]:
    """Read every ``.md`` file in a directory, except a README and hidden files.

    Parameters
    ----------
    directory : pathlib.Path
        The directory of masters.

    Returns
    -------
    list of Master
        The masters, sorted by file name.

    Raises
    ------
    FileNotFoundError
        If `directory` contains no master.
    ValueError
        If a master is invalid.
    """
    paths = [path for path in directory.glob("[!.]*.md") if path.stem.casefold() != "readme"]
    if not paths:
        raise FileNotFoundError(
            f"no masters (.md files) in {directory.absolute()}. Run this from the root of the "
            "occamlit repository, which contains course/assignments, or pass --masters DIR"
        )
    return [read_master(path) for path in sorted(paths)]


def read_master(path: Path) -> Master:
    """Read and validate one master.

    Parameters
    ----------
    path : pathlib.Path
        A MyST text notebook in UTF-8.

    Returns
    -------
    Master
        The parsed master.

    Raises
    ------
    ValueError
        If the master is invalid. The message names the file and the cell.
    """
    try:
        notebook = jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt="md:myst")
    except (ValueError, yaml.YAMLError, jupytext.myst.MystMetadataParsingError) as error:
        raise ValueError(f"{path} is not a MyST notebook in UTF-8: {error}") from None
    cells: list[SourceCell] = []
    for cell_number, node in enumerate(notebook.cells, start=1):
        try:
            cell = parse_source_cell(node)
            _require_unique_name(cell, cells)
        except (ValueError, SyntaxError) as error:
            excerpt = node.source.strip().partition("\n")[0][:_EXCERPT_LENGTH]
            raise ValueError(f"{path}, cell {cell_number} ({excerpt!r}): {error}") from None
        cells.append(cell)
    if not any(cell.points for cell in cells):
        raise ValueError(f"{path} has no check or written cell; see docs/assignments.md")
    return Master(path.stem, tuple(cells))


def _require_unique_name(cell: SourceCell, earlier_cells: list[SourceCell]) -> None:
    """Reject a duplicate name. Answer cells and cells with points have separate namespaces."""
    used_names = {other.name for other in earlier_cells if bool(other.points) == bool(cell.points)}
    if cell.name and cell.name in used_names:
        raise ValueError(f"duplicate name {cell.name!r}; choose another")
