"""``occamlit certify`` reports on a file, and the flags that its messages name resolve them."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from occamlit import certificates, tables
from occamlit.certificates.claims import format_bound
from occamlit.cli import main
from occamlit.cli.certify import format_as_flags
from occamlit.tables.problems import TableError

ROW_COUNT = 120
RNG = np.random.default_rng(0)
MASS = RNG.uniform(1, 9, ROW_COUNT).round(2)
TABLE = pd.DataFrame({"mass": MASS, "size": RNG.normal(size=ROW_COUNT).round(4)}).assign(
    kind=np.where(MASS > 4, "pear", "plum")
)
IS_EARLY = np.arange(ROW_COUNT) < 6
DAYS = pd.Series(RNG.integers(1, 13, ROW_COUNT))

#: Each table has problems that flags resolve.
FAULTY_TABLES = {
    "identifier and text": TABLE.assign(
        **{"guest no": range(ROW_COUNT), "ticket": DAYS.mask(IS_EARLY, "QX 1")}
    ),
    "code in a feature": TABLE.assign(size=TABLE["size"].mask(IS_EARLY, -200)),
    "code in the target": TABLE.assign(kind=pd.Series(MASS).mask(IS_EARLY, -200)),
    "infinity": TABLE.assign(size=TABLE["size"].mask(IS_EARLY, -np.inf)),
    "copies with names": pd.concat([TABLE[:40]] * 3).assign(name=[f"n{i}" for i in TABLE.index]),
    "persons": TABLE.assign(patient=TABLE["kind"] + DAYS.astype(str)),
    "thousands": TABLE.assign(size=np.where(IS_EARLY, "900", "1.4" + (DAYS + 10).astype(str))),
    "dates": TABLE.assign(day=DAYS.map("{}/1/2020".format)),
    "spellings": TABLE.assign(kind=TABLE["kind"].mask(IS_EARLY, "Pear")),
    "class named None": TABLE.assign(kind=TABLE["kind"].mask(MASS > 7, "None")),
    "sorted": TABLE.assign(mass=(MASS * 10**4 + RNG.integers(99, size=ROW_COUNT)).round())
    .sort_values("mass")
    .reset_index(drop=True),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


@pytest.fixture
def run(path, capsys):
    """Return a function that runs the command on a table, and returns its status and output."""

    def run_command(table, *flags, target="kind"):
        table.to_csv(path, index=False)
        status = main(["certify", str(path), "--target", target, *flags])
        captured = capsys.readouterr()
        return status, captured.out, captured.err

    return run_command


def test_certify_prints_columns_baseline_both_bounds_and_tree(run):
    status, output, progress = run(TABLE, "--delta", "0.1")
    X, y = TABLE[["mass", "size"]], TABLE["kind"]
    tree = certificates.certify(X, y, 0.05)
    tested = certificates.certify_estimator(X, y, delta=0.05)
    text = " ".join(output.split())
    assert status == 0
    assert f"mass numbers {len(set(MASS))} 0 {MASS.min()} to {MASS.max()}" in text
    assert f"errs on {np.mean(y == 'plum'):.1%}" in text
    assert "With 90% confidence" in text
    assert f"Tree: error at most {format_bound(tree.bound)}" in text
    assert f"Tested model: error at most {format_bound(tested.bound)}" in text
    assert " ".join(tree.rules.split()) in text
    assert progress.count("...\n") == 3


def test_certify_says_when_bounds_are_no_better_than_guessing(run):
    _, output, _ = run(TABLE[["size", "kind"]])
    assert "Neither bound is below the error of guessing" in output


def test_certify_compares_degrees_for_numeric_target(run, tmp_path):
    report = tmp_path / "report.html"
    status, output, _ = run(TABLE.assign(kind=2 * MASS + 1), "--report", str(report))
    assert status == 0
    for text in (" ".join(output.split()), report.read_text(encoding="utf-8")):
        assert "too small for SRM" in text
        assert "Degree 1 has the least" in text


@pytest.mark.parametrize("case", FAULTY_TABLES)
def test_certify_succeeds_with_each_remedy_of_one_message(run, path, case, monkeypatch):
    table = FAULTY_TABLES[case]
    status, output, message = run(table)
    assert (status, output) == (1, "")
    assert not re.search(r"pandas|tables\.|\w=(True|None|\[|\{)", message)
    with pytest.raises(TableError) as caught:
        tables.prepare(path, "kind")
    alternatives = [
        [
            format_as_flags(remedy.options)
            for remedy in problem.remedies
            if remedy.options and remedy.options.get("groups") != "COLUMN"
        ]
        for problem in caught.value.problems
    ]
    # The choice of a model is slow, and is the same code for every table.
    monkeypatch.setattr("occamlit.certificates.model_choice.FOLD_COUNT", 2)
    for index in range(max(map(len, alternatives))):
        instructions = [choices[index % len(choices)] for choices in alternatives]
        assert all(instruction in message for instruction in instructions)
        flags = [flag for instruction in instructions for flag in shlex.split(instruction)[1:]]
        status, _, error = run(table, *flags)
        assert status == 0, error


def test_certify_lists_mistyped_names_with_other_problems(run):
    _, _, message = run(TABLE.assign(id=range(ROW_COUNT)), "--leave-out", "sise")
    assert re.search(r"1\. .*'sise'.*'size'\.\n2\. .*--leave-out id\.", message)


def test_certify_report_is_self_contained_and_keeps_text_as_text(run, tmp_path):
    report = tmp_path / "report.html"
    name, label = "<script>$x^$</script>", "<b>\x1b[2J"
    table = TABLE.rename(columns={"mass": name}).replace("pear", label)
    _, output, _ = run(table, "--report", str(report))
    page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
    assert not page.select("script, b, link, [href]")
    assert [tag["src"][:19] for tag in page.select("[src]")] == ["data:image/svg+xml;"]
    assert f"if {name} >" in page.pre.text
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--delta", "5"], "--delta must"),
        (["--report", "table.csv"], "--report must"),
        (["--report", "absent/report.html"], "does not exist"),
    ],
)
def test_certify_rejects_invalid_flags_before_reading(run, flags, message):
    status, _, error = run(TABLE, *flags)
    assert status == 1
    assert message in error
    assert "Reading" not in error
