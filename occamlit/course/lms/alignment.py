"""Align a submitted notebook with its master.

The master supplies the order, the given cells and the checks. The student supplies the answers and
any added cells, each of which runs after the handout cell that it followed.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from occamlit.course.authoring.cells import SourceCell, find_bound_names
from occamlit.course.authoring.markers import extract_hidden_tests
from occamlit.course.authoring.masters import Master
from occamlit.course.execution.steps import ExecutionStep
from occamlit.course.formats.cell_ids import normalize_source
from occamlit.course.formats.notebooks import SubmittedCell, SubmittedNotebook
from occamlit.course.lms.matching import START_INDEX, CellMatching, is_unchanged, match_cells


@dataclass(frozen=True)
class AlignedNotebook:
    """A submitted notebook in the form that is graded.

    Attributes
    ----------
    steps : tuple of ExecutionStep
        The code to run, in order.
    written_answers : dict of str to str
        The text of each written answer, by question name. An unanswered one is empty.
    answered_count : int
        The number of answer cells and written cells that the student filled in.
    notes : tuple of str
        Warnings for the instructor.
    """

    steps: tuple[ExecutionStep, ...]
    written_answers: dict[str, str]
    answered_count: int
    notes: tuple[str, ...]


def align_notebook(master: Master, notebook: SubmittedNotebook) -> AlignedNotebook:
    """Merge a student's cells with the master's given cells and checks, in the master's order.

    Parameters
    ----------
    master : Master
        The assignment.
    notebook : SubmittedNotebook
        The student's notebook.

    Returns
    -------
    AlignedNotebook
        The steps to run and the written answers.
    """
    matching = match_cells(master, notebook)
    notes = list(matching.notes)
    if notebook.checksum not in ("", master.release_checksum, master.source_checksum):
        notes.append("the handout is another version than the one it was graded against")
    answer_names = {
        name for cell in master.get_cells("answer") for name in find_bound_names(cell.source)
    }
    steps = _create_student_steps(matching.added_cells[START_INDEX])
    written_answers = {}
    answered_count = 0
    for index, source_cell in enumerate(master.cells):
        name = source_cell.name
        cell = matching.matched_cells.get(index)
        following_cells = matching.added_cells[index]
        is_edited = cell is not None and not is_unchanged(cell, source_cell)
        if source_cell.is_solution and cell is None:
            notes.append(f"the answer cell of {name} is missing")

        if source_cell.kind == "answer":
            substitutes = [] if is_edited else _find_substitute_answers(source_cell, matching)
            answered_count += is_edited or bool(substitutes)
            if cell:
                steps.append(ExecutionStep("student", f"Answer {name}", cell.source))
            if substitutes:
                notes.append(f"the answer to {name} was taken from another cell")
            steps += _create_student_steps(
                substitute for substitute in substitutes if substitute not in following_cells
            )
        elif source_cell.kind == "written":
            written_answers[name] = _extract_written_answer(master, index, matching)
            answered_count += bool(written_answers[name])
        elif cell and is_edited:
            # The edit may add an import or a function, so it runs before the master's version.
            steps += _create_student_steps([cell])
            if source_cell.is_code:
                subject = f"the check {name}" if name else "a given cell"
                notes.append(f"{subject} differs from the instructor's, which was used")

        if source_cell.kind in ("given", "check"):
            steps.append(_create_master_step(source_cell, answer_names))
        steps += _create_student_steps(following_cells)
    unique_notes = tuple(dict.fromkeys(notes))
    return AlignedNotebook(tuple(steps), written_answers, answered_count, unique_notes)


def _create_student_steps(cells: Iterable[SubmittedCell]) -> list[ExecutionStep]:
    """Create a step for each code cell in ``cells``."""
    sources = [cell.source for cell in cells if cell.is_code]
    return [ExecutionStep("student", "A cell of your own", source) for source in sources]


def _create_master_step(cell: SourceCell, answer_names: set[str]) -> ExecutionStep:
    """Create the step of a check or a given cell. ``answer_names`` are never protected."""
    if cell.kind == "check":
        hidden_tests = extract_hidden_tests(cell.source)
        return ExecutionStep("check", cell.name, cell.release_source, hidden_tests)
    protected_names = tuple(sorted(find_bound_names(cell.source) - answer_names))
    return ExecutionStep("given", "A given cell", cell.source, protected_names=protected_names)


def _find_substitute_answers(
    answer_cell: SourceCell, matching: CellMatching
) -> list[SubmittedCell]:
    """Return the added code cells that define a name that ``answer_cell`` must define."""
    names = "|".join(find_bound_names(answer_cell.source))
    definition = re.compile(rf"^(def +({names})\(|({names}) *=)", re.MULTILINE)
    return [
        cell for cell in matching.all_added_cells if cell.is_code and definition.search(cell.source)
    ]


def _extract_written_answer(master: Master, index: int, matching: CellMatching) -> str:
    """Return the student's text in and around the written cell at ``index``."""
    source_cell = master.cells[index]
    has_question = index > 0 and master.cells[index - 1].kind == "text"
    handout_lines = set()
    cells = []
    for nearby_index in [index - 1, index] if has_question else [index]:
        handout_source = normalize_source(master.cells[nearby_index].release_source)
        handout_lines.update(handout_source.splitlines())
        if nearby_index in matching.matched_cells:
            cells.append(matching.matched_cells[nearby_index])
        cells += [cell for cell in matching.added_cells[nearby_index] if not cell.is_code]
    copies = [cell for cell in matching.all_added_cells if cell.declared_id == source_cell.grade_id]
    cells += [cell for cell in copies if cell not in cells]

    # If those cells have no new text, use added code cells, and cells after the closing text.
    fallback_cells = list(matching.added_cells[index])
    if [cell.kind for cell in master.cells[index + 1 :]] == ["text"]:
        fallback_cells += matching.added_cells[index + 1]
    return _join_new_lines(cells, handout_lines) or _join_new_lines(fallback_cells, handout_lines)


def _join_new_lines(cells: list[SubmittedCell], handout_lines: set[str]) -> str:
    """Join the text of ``cells``, without the non-empty lines that are in ``handout_lines``."""
    lines = "\n\n".join(normalize_source(cell.source) for cell in cells).splitlines()
    return "\n".join(line for line in lines if not line or line not in handout_lines).strip()
