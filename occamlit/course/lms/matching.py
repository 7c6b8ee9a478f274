"""Match the cells of a submitted notebook with the cells of its master."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from occamlit.course.authoring.cells import SourceCell
from occamlit.course.authoring.masters import Master
from occamlit.course.formats import cell_ids
from occamlit.course.formats.notebooks import SubmittedCell, SubmittedNotebook

#: The key of the added cells that precede every matched cell.
START_INDEX = -1


@dataclass(frozen=True)
class CellMatching:
    """The submitted cells, keyed by the index of a cell of the master.

    Attributes
    ----------
    matched_cells : dict of int to SubmittedCell
        The submitted version of each cell of the master that was not deleted.
    added_cells : defaultdict of int to list of SubmittedCell
        The cells that the student added after each matched cell, or after `START_INDEX`.
    notes : list of str
        Warnings about copied and moved cells.
    """

    matched_cells: dict[int, SubmittedCell]
    added_cells: defaultdict[int, list[SubmittedCell]]
    notes: list[str]

    @property
    def all_added_cells(self) -> list[SubmittedCell]:
        """Every added cell, in the order of the submitted notebook."""
        return [cell for cells in self.added_cells.values() for cell in cells]


def match_cells(master: Master, notebook: SubmittedNotebook) -> CellMatching:
    """Match cells by grade id, and classify the remaining cells as added.

    Unedited copies, and unedited cells of another version of the handout, are dropped.

    Parameters
    ----------
    master : Master
        The assignment.
    notebook : SubmittedNotebook
        The student's notebook.

    Returns
    -------
    CellMatching
        The matched and the added cells.
    """
    source_cells = {cell.grade_id: cell for cell in master.cells}
    candidates_by_id: dict[str, list[SubmittedCell]] = defaultdict(list)
    for cell in notebook.cells:
        given_id = cell_ids.compute_given_id(cell.source)
        grade_id = given_id if given_id in source_cells else cell.declared_id
        candidates_by_id[grade_id].append(cell)

    matched_cells = {}
    notes = []
    for index, source_cell in enumerate(master.cells):
        candidates = candidates_by_id[source_cell.grade_id]
        if not candidates:
            continue
        if source_cell.name and len(candidates) > 1:
            notes.append(f"the {source_cell.kind} cell of {source_cell.name} was copied")
        matched_cells[index] = min(candidates, key=partial(_rank_candidate, source_cell))
        candidates.remove(matched_cells[index])  # a master may repeat an unnamed cell

    # Copies compare equal, so matched cells are looked up by identity.
    indices_by_identity = {id(cell): index for index, cell in matched_cells.items()}
    added_cells: defaultdict[int, list[SubmittedCell]] = defaultdict(list)
    submitted_order = [START_INDEX]
    for cell in notebook.cells:
        if id(cell) in indices_by_identity:
            submitted_order.append(indices_by_identity[id(cell)])
        elif not _is_handout_copy(cell, source_cells):
            added_cells[submitted_order[-1]].append(cell)
    if submitted_order != sorted(submitted_order):
        notes.append("cells were moved; they ran in the handout's order")
    return CellMatching(matched_cells, added_cells, notes)


def is_unchanged(cell: SubmittedCell, source_cell: SourceCell) -> bool:
    """Return whether a submitted cell has the master's text, or the text that it was issued with.

    Parameters
    ----------
    cell : SubmittedCell
        The submitted cell.
    source_cell : SourceCell
        The master's cell.

    Returns
    -------
    bool
        False if the student edited the cell.
    """
    checksums = {cell.checksum, cell_ids.compute_checksum(source_cell.release_source)}
    if source_cell.kind == "check":
        checksums.add(cell_ids.compute_checksum(source_cell.source))
    return cell_ids.compute_checksum(cell.source) in checksums


def _rank_candidate(source_cell: SourceCell, cell: SubmittedCell) -> tuple[bool, bool, bool]:
    """Sort first an edited answer or an unedited other cell, then by cell type and by cell id."""
    return (
        is_unchanged(cell, source_cell) == source_cell.is_solution,
        cell.is_code != source_cell.is_code,
        cell.id != source_cell.grade_id,
    )


def _is_handout_copy(cell: SubmittedCell, source_cells: dict[str, SourceCell]) -> bool:
    """Return whether ``cell`` is an unedited cell of any version of the handout."""
    grade_id = cell.declared_id
    if grade_id == cell_ids.compute_given_id(cell.source):
        return True
    return grade_id in source_cells and is_unchanged(cell, source_cells[grade_id])
