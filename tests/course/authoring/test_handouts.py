"""Tests of generating handouts and solved notebooks."""

import re

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from occamlit.course.authoring.handouts import write_handouts


def test_write_handouts_removes_solutions_and_hidden_tests(tmp_path, masters_directory):
    (path,) = write_handouts(masters_directory, tmp_path)
    text = path.read_text(encoding="utf-8").replace("Every secret", "")
    assert not re.search("secret|987654|0.0025|SOLUTION|HIDDEN", text)
    assert text.count("Further checks will be run") == 3


def test_write_handouts_output_matches_schemas(tmp_path, masters_directory):
    (path,) = write_handouts(masters_directory, tmp_path)
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert path.name == "counting.ipynb"
    assert notebook.metadata.occamlit.format == 1


def test_write_handouts_include_solutions(tmp_path, masters_directory, master_text):
    (path,) = write_handouts(masters_directory, tmp_path, include_solutions=True)
    assert path.read_text(encoding="utf-8").count("secret") == master_text.count("secret")


def test_write_handouts_overwrites_unedited_file(tmp_path, masters_directory):
    paths = write_handouts(masters_directory, tmp_path)
    assert write_handouts(masters_directory, tmp_path) == paths


def test_write_handouts_preserves_edited_file(tmp_path, masters_directory, open_handout):
    path = open_handout().fill_answers().write_file(tmp_path / "counting.ipynb")
    original_content = path.read_bytes()
    with pytest.raises(FileExistsError, match="counting.ipynb has been edited"):
        write_handouts(masters_directory, tmp_path)
    assert path.read_bytes() == original_content


def test_write_handouts_invalid_master_writes_no_file(tmp_path, master_text):
    invalid_text = master_text.replace("### END SOLUTION", "")
    (tmp_path / "counting.md").write_text(master_text, encoding="utf-8")
    (tmp_path / "invalid.md").write_text(invalid_text, encoding="utf-8")
    with pytest.raises(ValueError, match="invalid.md"):
        write_handouts(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()
