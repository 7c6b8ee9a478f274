"""Find each student's notebook for each assignment, and report every other file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from occamlit.course.authoring.masters import Master
from occamlit.course.formats.notebooks import SubmittedNotebook, read_notebook
from occamlit.course.lms.alignment import AlignedNotebook, align_notebook

_MAX_IGNORED_FILE_NOTES = 5
_SYSTEM_FILE_NAMES = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_NOTEBOOK_SUFFIX_PATTERN = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)


@dataclass
class Submission:
    """One student's submission for one assignment.

    Attributes
    ----------
    student : str
        The name of the student's directory.
    master : Master or None
        The assignment, or None if it is unknown.
    path : pathlib.Path or None
        The submitted file, or None if there is none.
    notebook : AlignedNotebook or None
        The content to grade, or None if there is none. Then `notes` gives the reason.
    notes : list of str
        Warnings for the instructor.
    """

    student: str
    master: Master | None
    path: Path | None = None
    notebook: AlignedNotebook | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def assignment(self) -> str:
        """The name of the master, or an empty string."""
        return self.master.name if self.master else ""


def find_submissions(directory: Path, masters: list[Master]) -> tuple[list[Submission], list[str]]:
    """Find the submissions of a class.

    Parameters
    ----------
    directory : pathlib.Path
        A directory with one subdirectory for each student.
    masters : list of Master
        The assignments.

    Returns
    -------
    submissions : list of Submission
        One for each student and each assignment that any student submitted, then one for each
        notebook or archive directly in `directory`.
    warnings : list of str
        One for each other file directly in `directory`.

    Raises
    ------
    NotADirectoryError
        If `directory` is not a directory.
    ValueError
        If `directory` has no subdirectories.
    """
    if not directory.is_dir():
        raise NotADirectoryError(
            f"{directory} is not a directory; pass one with a subdirectory for each student"
        )
    candidates_by_student = {}
    unassigned_files = []
    warnings = []
    for path in _list_directory(directory):
        if path.is_dir():
            candidates_by_student[path.name] = _read_directory(path, path.name, masters)
        elif path.suffix.casefold() in (".ipynb", ".zip"):
            note = "this file is in no student's directory; move or unpack it into one"
            unassigned_files.append(Submission(path.name, None, path, notes=[note]))
        else:
            warnings.append(f"{path.name} is in no student's directory, and was ignored")
    if not candidates_by_student:
        raise ValueError(
            f"no student directories in {directory}; use {directory}/<student>/<name>.ipynb"
        )

    submitted_names = {
        candidate.assignment
        for candidates in candidates_by_student.values()
        for candidate in candidates
    }
    submitted_masters = [master for master in masters if master.name in submitted_names]
    submissions = []
    for student, candidates in candidates_by_student.items():
        submissions += _collect_student_submissions(student, candidates, submitted_masters)
    return submissions + unassigned_files, warnings


def _collect_student_submissions(
    student: str, candidates: list[Submission], masters: list[Master]
) -> list[Submission]:
    """Return one submission for each master, or a single one if ``masters`` is empty."""
    ignored_notes = [
        note for candidate in candidates if not candidate.master for note in candidate.notes
    ]
    excess_count = len(ignored_notes) - _MAX_IGNORED_FILE_NOTES
    if excess_count > 0:
        ignored_notes[_MAX_IGNORED_FILE_NOTES:] = [f"{excess_count} more files were ignored"]
    missing_note = "no notebook was found" if candidates else "the directory is empty"
    if not masters:
        return [Submission(student, None, notes=[missing_note, *ignored_notes])]

    submissions = []
    for master in masters:
        if matches := [candidate for candidate in candidates if candidate.master is master]:
            submission = _select_candidate(matches)
        else:
            submission = Submission(student, master, notes=[missing_note])
        submission.notes += ignored_notes
        submissions.append(submission)
    return submissions


def _list_directory(directory: Path) -> list[Path]:
    """Return the sorted entries of ``directory``, without hidden and system files."""
    return [
        path
        for path in sorted(directory.iterdir())
        if not path.name.startswith(".") and path.name not in _SYSTEM_FILE_NAMES
    ]


def _read_directory(directory: Path, student: str, masters: list[Master]) -> list[Submission]:
    """Return a candidate for each file under ``directory``, without following directory links."""
    try:
        paths = _list_directory(directory)
    except OSError as error:
        return [Submission(student, None, notes=[f"{directory.name}: {error.strerror}"])]
    candidates = []
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            candidates += _read_directory(path, student, masters)
        else:
            candidates.append(_read_file(path, student, masters))
    return candidates


def _read_file(path: Path, student: str, masters: list[Master]) -> Submission:
    """Return the candidate for one file, with a note if it cannot be graded."""
    if not (path.is_file() and _NOTEBOOK_SUFFIX_PATTERN.search(path.name)):
        note = f"{path.name} is not an .ipynb file, and was ignored"
        return Submission(student, None, path, notes=[note])
    try:
        notebook = read_notebook(path)
        master = _find_master_by_content(notebook, path, masters)
    except (ValueError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        note = f"{path.name} cannot be graded: {cause}"
        return Submission(student, _find_master_by_name(path, masters), path, notes=[note])
    aligned_notebook = align_notebook(master, notebook)
    notes = [] if path.name == f"{master.name}.ipynb" else [f"the file is named {path.name}"]
    return Submission(student, master, path, aligned_notebook, [*notes, *aligned_notebook.notes])


def _find_master_by_content(
    notebook: SubmittedNotebook, path: Path, masters: list[Master]
) -> Master:
    """Return the master that shares the most named cells. Metadata, then file name, breaks ties."""
    if notebook.assignment and all(master.name != notebook.assignment for master in masters):
        raise ValueError(f"there is no master for {notebook.assignment!r}; check --masters")
    declared_ids = {cell.declared_id for cell in notebook.cells}
    master_by_name = _find_master_by_name(path, masters)

    def count_shared_cells(master: Master) -> int:
        return sum(cell.grade_id in declared_ids for cell in master.cells if cell.name)

    def rank_master(master: Master) -> tuple[int, bool, bool]:
        matches_metadata = master.name == notebook.assignment
        return count_shared_cells(master), matches_metadata, master is master_by_name

    best_master = max(masters, key=rank_master)
    if not count_shared_cells(best_master):
        raise ValueError("it has none of a handout's answer cells or checks")
    return best_master


def _find_master_by_name(path: Path, masters: list[Master]) -> Master | None:
    """Return the master with the longest name that the file name contains, if any."""
    file_name = _normalize_name(path.stem)
    matches = [master for master in masters if _normalize_name(master.name) in file_name]
    return max(matches, key=lambda master: len(master.name), default=None)


def _normalize_name(name: str) -> str:
    """Return the letters and digits of ``name``, case-folded."""
    return re.sub(r"[\W_]", "", name.casefold())


def _select_candidate(candidates: list[Submission]) -> Submission:
    """Return the best candidate for one assignment, with a note on each of the others."""
    selected, *others = sorted(candidates, key=_rank_candidate, reverse=True)
    for other in others:
        if other.notebook and other.path and selected.path:
            selected.notes.append(f"graded {selected.path.name} and not {other.path.name}")
        else:
            selected.notes += other.notes
    return selected


def _rank_candidate(candidate: Submission) -> tuple[int, bool, float]:
    """Rank by the number of answers, then by the expected file name, then by modification time."""
    if not (candidate.notebook and candidate.path):
        return -1, False, 0
    has_expected_name = candidate.path.stem == candidate.assignment
    return candidate.notebook.answered_count, has_expected_name, candidate.path.stat().st_mtime
