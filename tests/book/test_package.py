"""Tests of the installed package, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE_OPTIONS = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("method", ["wheel", "git", "download"])
def test_installed_package_runs_readme_and_chapter(method, book, site, require_program, tmp_path):
    ZipFile(site / "occamlit-notebooks.zip").extractall(tmp_path)
    source = tmp_path / "package"
    if method == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE_OPTIONS, "-w", tmp_path, book.root], check=True)
        source = next(tmp_path.glob("*.whl"))
    elif method == "git":
        git = [require_program("git", reason="git is not installed"), "-C", source]
        author = ["-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false"]
        for arguments in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "test"]):
            subprocess.run([*git, *arguments], check=True)
        source = f"git+{source.as_uri()}"
    target = tmp_path / "installed"
    subprocess.run([*PIP, "install", *OFFLINE_OPTIONS, "--target", target, source], check=True)

    def run_installed(*command):
        environment = os.environ | {"PYTHONPATH": str(target), "PYTHONUTF8": "1"}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )

    readme = (book.root / "README.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
    result = run_installed(sys.executable, "-c", example + "print(vc.__file__)")
    assert "erm: 3,748,103 examples are enough" in result.stdout, result.stderr
    assert str(target) in result.stdout

    chapter = nbformat.read(tmp_path / "notebooks/corollary.ipynb", as_version=4)
    code = "\n".join(cell.source for cell in chapter.cells if cell.cell_type == "code")
    (tmp_path / "chapter.py").write_text(code, encoding="utf-8")
    result = run_installed(sys.executable, "chapter.py")
    assert result.returncode == 0, result.stderr

    command = shutil.which("occamlit", path=target / "bin")
    assert "--book" in run_installed(command, "notebooks", "out").stderr
    assert "--masters" in run_installed(command, "handouts", "out").stderr
