"""Tests of the ``handouts`` and ``grade`` subcommands."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from occamlit.cli import main

FORMAT_1_DIRECTORY = Path(__file__).parent / "format-1"
MANUAL_PATH = Path(__file__).parents[2] / "docs" / "assignments.md"
COMMAND = [sys.executable, "-c", "import sys, occamlit.cli; sys.exit(occamlit.cli.main())"]
TIMEOUT_SECONDS = 300
POLL_INTERVAL_SECONDS = 0.1


def run_command(*arguments):
    return main([str(argument) for argument in arguments])


def wait_until(predicate):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        if time.monotonic() > deadline:
            pytest.fail(f"the condition was still false after {TIMEOUT_SECONDS} seconds")
        time.sleep(POLL_INTERVAL_SECONDS)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_grade_command_reads_format_1(tmp_path, masters_directory, read_csv, capsys):
    shutil.copy(FORMAT_1_DIRECTORY / "marks.csv", tmp_path)
    submissions_directory = FORMAT_1_DIRECTORY / "submissions"
    assert (
        run_command("grade", submissions_directory, tmp_path, "--masters", masters_directory) == 0
    )
    (row,) = read_csv(tmp_path / "grades.csv")
    assert (row["status"], row["score"], row["total"], row["notes"]) == ("graded", "7", "9.5", "")
    assert "1/1" in capsys.readouterr().err  # the progress bar


def test_commands_accept_documented_master(tmp_path, read_csv):
    master_text = (
        MANUAL_PATH.read_text(encoding="utf-8").split("````")[1].removeprefix("markdown\n")
    )
    (tmp_path / "example.md").write_text(master_text, encoding="utf-8")
    assert (
        run_command("handouts", tmp_path / "in/solved", "--solutions", "--masters", tmp_path) == 0
    )
    assert run_command("grade", tmp_path / "in", tmp_path / "out", "--masters", tmp_path) == 0
    (row,) = read_csv(tmp_path / "out" / "grades.csv")
    assert (row["score"], row["max_score"], row["max_total"]) == ("3", "3", "6")


def test_grade_command_resumes_after_kill(tmp_path, open_handout, masters_directory, read_csv):
    output_directory = tmp_path / "out"
    log_path = tmp_path / "log"
    pid_path = tmp_path / "pid"
    unblock_path = tmp_path / "unblock"
    logging_source = f"with open({str(log_path)!r}, 'a') as file: file.write('ran')"
    blocking_source = f"""\
import os, pathlib, time
pathlib.Path({str(pid_path)!r}).write_text(str(os.getpid()))
for _ in range(6000):
    if not os.path.exists({str(unblock_path)!r}):
        time.sleep(0.1)"""
    # The logging notebook sorts first, so it completes even with one core.
    for index, source in enumerate([logging_source, blocking_source]):
        editor = open_handout().fill_answers().insert_before("answer-bits", source)
        editor.write_file(tmp_path / "in" / f"student-{index}" / "counting.ipynb")
    arguments = ["grade", tmp_path / "in", output_directory]
    arguments += ["--masters", masters_directory, "--seconds", "600"]

    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL) as grader:
        try:
            # The cached runs are those of the master's solution and of the logging notebook.
            wait_until(lambda: len(list(output_directory.glob("runs/*.json"))) == 2)
            wait_until(lambda: pid_path.exists() and pid_path.read_bytes())
            worker = psutil.Process(int(pid_path.read_bytes()))
            worker_directory = worker.cwd()
        finally:
            grader.kill()
    wait_until(lambda: has_exited(worker))
    shutil.rmtree(worker_directory)

    unblock_path.touch()
    assert run_command(*arguments) == 0
    assert [row["score"] for row in read_csv(output_directory / "grades.csv")] == ["7", "7"]
    assert log_path.read_bytes() == b"ran"


@pytest.mark.parametrize(
    ("submissions_directory", "expected_message"),
    [
        ("missing", "missing is not a directory"),
        (".", "choose an output directory outside"),
        ("empty", "no student directories"),
    ],
)
def test_grade_command_invalid_directory(
    tmp_path, monkeypatch, capsys, masters_directory, submissions_directory, expected_message
):
    monkeypatch.chdir(tmp_path)
    Path("empty").mkdir()
    assert run_command("grade", submissions_directory, "out", "--masters", masters_directory) == 1
    assert expected_message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize("option", ["--seconds", "--megabytes"])
@pytest.mark.parametrize("value", ["0", "inf", "nan", "ten"])
def test_grade_command_invalid_limit(capsys, option, value):
    with pytest.raises(SystemExit):
        run_command("grade", "in", "out", option, value)
    assert f"{option}: must be a finite number above 0; got {value}" in capsys.readouterr().err


def test_handouts_command_missing_masters(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_command("handouts", "out") == 1
    assert "course/assignments" in capsys.readouterr().err
    assert not Path("out").exists()


def test_handouts_command_missing_extra():
    script = """
import sys
sys.modules.update(dict.fromkeys(["nbgrader", "nbformat", "jupytext", "psutil", "joblib"]))
import occamlit.cli
sys.exit(occamlit.cli.main(["handouts", "out"]))
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert process.returncode == 1
    assert process.stderr.endswith('pip install ".[course]"\n')
