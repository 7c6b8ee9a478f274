"""Generate the notebooks that students fill in, or the solved notebooks."""

from pathlib import Path

import nbformat
from nbgrader.preprocessors import LockCells

from occamlit.course.authoring.masters import Master, read_masters
from occamlit.course.formats import cell_ids
from occamlit.course.formats.files import write_atomically
from occamlit.course.formats.notebooks import read_notebook


def write_handouts(
    masters_directory: Path, output_directory: Path, *, include_solutions: bool = False
) -> list[Path]:
    """Write one notebook for each master in a directory.

    Parameters
    ----------
    masters_directory : pathlib.Path
        The directory of masters.
    output_directory : pathlib.Path
        The directory that receives ``<assignment>.ipynb`` for each master.
    include_solutions : bool, default False
        Whether to keep the solutions and hidden tests.

    Returns
    -------
    list of pathlib.Path
        The files written.

    Raises
    ------
    ValueError
        If a master is invalid. No file is written.
    FileExistsError
        If an edited notebook would be overwritten. No file is written.
    """
    masters_by_path = {
        output_directory / f"{master.name}.ipynb": master
        for master in read_masters(masters_directory)
    }
    for path in masters_by_path:
        if path.exists() and _is_edited(path):
            raise FileExistsError(
                f"{path} has been edited, so nothing was written. "
                "Move it, or choose another output directory"
            )
    for path, master in masters_by_path.items():
        notebook = generate_handout(master, include_solutions=include_solutions)
        write_atomically(path, nbformat.writes(notebook) + "\n")  # type: ignore[no-untyped-call]
    return list(masters_by_path)


def generate_handout(master: Master, *, include_solutions: bool = False) -> nbformat.NotebookNode:
    """Generate the notebook of one assignment.

    Parameters
    ----------
    master : Master
        The assignment.
    include_solutions : bool, default False
        Whether to keep the solutions and hidden tests.

    Returns
    -------
    nbformat.NotebookNode
        The notebook, with nbgrader metadata and checksums.
    """
    notebook: nbformat.NotebookNode = nbformat.v4.new_notebook()  # type: ignore[no-untyped-call]
    for index, cell in enumerate(master.cells):
        node = cell.create_node(cell.source if include_solutions else cell.release_source)
        node.id = cell.grade_id if cell.name else f"{cell.grade_id}-{index}"
        node.metadata.nbgrader["grade_id"] = node.id
        if cell.kind == "check":
            node.metadata.occamlit = {"fingerprint": cell_ids.compute_checksum(node.source)}
        notebook.cells.append(node)
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "occamlit": {
            "format": cell_ids.FORMAT_VERSION,
            "assignment": master.name,
            "fingerprint": master.source_checksum if include_solutions else master.release_checksum,
        },
    }
    notebook, _ = LockCells().preprocess(notebook, {})
    return notebook


def _is_edited(path: Path) -> bool:
    """Return whether a file is unreadable as a notebook or differs from its stored checksum."""
    try:
        notebook = read_notebook(path)
    except ValueError:
        return True
    return notebook.checksum != cell_ids.compute_checksum(*(cell.source for cell in notebook.cells))
