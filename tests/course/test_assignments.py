"""Tests of the five assignments, graded once as a class."""

import html
import itertools
import json
import re
from pathlib import Path
from types import SimpleNamespace

import jupytext
import nbformat
import pytest

from occamlit import show
from occamlit.course.authoring.handouts import generate_handout
from occamlit.course.authoring.masters import read_masters
from occamlit.course.grading import grade

ROOT_DIRECTORY = Path(__file__).parents[2]
BOOK_DIRECTORY = ROOT_DIRECTORY / "book"
MASTERS_DIRECTORY = ROOT_DIRECTORY / "course" / "assignments"
MASTERS = {master.name: master for master in read_masters(MASTERS_DIRECTORY)}
SITE_PAGE = (BOOK_DIRECTORY / "assignments.md").read_text(encoding="utf-8")

RISKS = "risks-and-shattering"
VC = "vc-bound-and-corollary"
DESIGN = "design-a-world"
OCCAM = "occam-and-certificates"
READING = "reading-the-razor"
HIDDEN_FAILURE = "a further check failed"
#: A shorter line of a solution can also occur in a handout by coincidence.
MIN_SECRET_LENGTH = 25
MIN_SECRET_COUNT = 30

# One error each in a solution: (answer cell, original, replacement, failing check, expected hint).
MUTATIONS = {
    RISKS: [
        ("expected-risk", "cost * ill", "ill", "expected-risk", "do not cost the same"),
        ("threshold", "x.min() - 1, ", "", "threshold", "below every example"),
        ("switches", "n - 1", "n", "switches", "How many gaps"),
        ("dimensions", "= 6", "= 7", "pinned-ends", "starts and ends at 0"),
    ],
    VC: [
        ("intervals", "np.log(", "np.log2(", "intervals", "base of your logarithms"),
        ("intervals", "delta / len(cells)", "delta", "intervals", "union bound"),
        ("intervals", "2 * cells", "2 * cells.max()", "intervals", "largest family's h"),
        ("most-cells", "2 * vc", "vc", "most-cells", "Count the radii"),
        ("failure-bound", "sum(", "max(", "failure-bound", "union bound"),
        ("supremum", ", np.nextafter(x, 0)", "", "supremum", "both sides of the jump"),
        ("sensor", "abs(", "(", "sensor", "both directions"),
        ("sensor", "epsilon(1,", "epsilon(2,", "sensor", HIDDEN_FAILURE),
    ],
    DESIGN: [
        ("choices", "difference > 0", "difference >= 0", "choices", "Who wins a tie"),
        ("choices", "epsilon(2,", "epsilon(5,", "choices", "its own h"),
        ("noise-limit", "epsilon(5,", "epsilon(2,", "noise-limit", "wrong family's h"),
        ("helps", "0.44, 0.56", "0, 1", "helps", "ERM is right too often"),
        ("hurts", "16, 0, 984", "30, 0, 970", "hurts", "right too early"),
        ("better-off", "0.33", "0.47", "better-off", "in pure noise it costs nothing"),
    ],
    OCCAM: [
        ("checklist-bits", "log2", "log", "checklist-bits", "base of your logarithm"),
        ("published", "45 * ", "", "published", "every pair that was tried"),
        ("classes", "delta / 2", "delta", "classes", "union bound"),
        ("learn", "(3, 10, 30, 100)", "(0.01,)", "learn-well", "nearly pure"),
        ("forgery", "np.minimum(errors, n - errors)", "errors", "forgery", "two models"),
    ],
    READING: [
        ("lucky-fit", " / 40", "", "lucky-fit", "union bound"),
        ("either-world", "5_637_165", "192_738", "either-world", "simple family's h"),
        ("either-world", "5_637_165", "1_878_876", "either-world", HIDDEN_FAILURE),
        ("handicap", "400_000", "400,000", "handicap", "no commas"),
        ("posterior", "47.5 - 18.3", "0.292", "posterior", "percentage points"),
    ],
}

# Correct answers that share no code with the solutions: other types, generators and algorithms.
ALTERNATIVE_ANSWERS = {
    RISKS: {
        "best-model": "best_labels = np.arange(4) > 0\ncost_to_treat_all = np.float32(19)",
        "dimensions": "h_free, h_pinned = np.int64(8), 6.0",
        "noise": """
import random
def fitted_risk(k, n, trials, rng):
    generator = random.Random(1)
    errors = 0
    for _ in range(trials):
        sample = [(generator.randrange(k), generator.randrange(2)) for _ in range(n)]
        errors += sum(min(sample.count((c, 0)), sample.count((c, 1))) for c in range(k))
    return errors / (n * trials)""",
    },
    VC: {
        "intervals": """
def intervals(least, cells, n, y_low, y_high, delta):
    max_loss = float(y_high - y_low) ** 2
    epsilons = [vc.epsilon(2 * k, n, 2 * delta / len(cells), max_loss) for k in cells]
    return [(max(0, r - e), min(max_loss, r + e)) for r, e in zip(least.tolist(), epsilons)]""",
        "most-cells": "most_cells = np.int32(12)",
        "failure-bound": """
def failure_bound(hs, n, epsilon):
    h = np.array(hs)
    return np.minimum(1, 4 * np.exp(h * (1 + np.log(2 * n / h)) - n * epsilon**2).sum())""",
        "supremum": """
def largest_deviation(x, y, flip):
    cutoffs = [0, 0.5, 1, *(x - 1e-9), *(x + 1e-9)]
    risks = [(flip + (1 - 2 * flip) * abs(t - 0.5), np.mean((x > t) != y)) for t in cutoffs]
    return float(max(abs(expected - empirical) for expected, empirical in risks))""",
        "sensor": """
def failure_rate(n, switch, trials, rng):
    generator = np.random.RandomState(1)
    labels = [generator.randint(2, size=trials)]
    for _ in range(n - 1):
        labels.append(labels[-1] ^ generator.binomial(1, switch, trials))
    return float(np.mean(abs(np.mean(labels, axis=0) - 0.5) > vc.epsilon(1, n, 0.05)))""",
        "rare-loss": "least_loss = 173",
    },
    DESIGN: {
        "choices": """
from occamlit import Sample
def choices(counts):
    x = np.repeat(np.arange(20) // 2 / 10 + 0.05, counts.ravel())
    sample = Sample(x, np.repeat(np.arange(20) % 2, counts.ravel()))
    rules = selection.erm, selection.srm
    return np.array(["SC"[selection.choose(rule, [S, C], sample)] for rule in rules])""",
        "noise-limit": "noise_limit = np.float32(0.318)",
        "helps": "helps = build(np.ones(10), np.repeat([0.45, 0.55], 5))",
        "hurts": "hurts = build([1] * 8 + [0.08, 0.08], [0.9] * 8 + [0.1, 0.1])",
        "same-gap": """
easy = build([9] * 5 + [17, 17, 19, 1, 1], [1] * 8 + [0, 0])
hard = build([0] * 5 + [0, 30, 30, 20, 20], [1] * 8 + [0.475, 0.475])""",
        "better-off": "better_off = build([9] * 8 + [0.7, 0], [0.65] * 8 + [0, 0])",
    },
    OCCAM: {
        "checklist-bits": """
def checklist_bits(pixels, most):
    logs = [math.log2(math.comb(pixels, j)) + j for j in range(most + 1)]
    return np.logaddexp2.reduce(logs)""",
        "published": "published_error = 0.0439",
        "decode": """
import re
def decode(stream):
    return [
        [[[int(p, 2), int(s), int(y)] for p, s, y in re.findall("1(.{6})(.)(.)", body)], int(end)]
        for body, end in re.findall("((?:1.{8})*)0(.)", stream)
    ]""",
        "learn": """
def learn(images, y):
    rules = []
    models = []
    uncovered = np.arange(len(y))
    for _ in range(12):
        models += [(rules, 0), (rules, 1)]
        def compute_gain(rule):
            labels = y[uncovered][images[uncovered, rule[0]] == rule[1]]
            return np.sum(labels == rule[2]) - 4 * np.sum(labels != rule[2])
        rule = max(np.ndindex(64, 2, 2), key=compute_gain)
        rules = rules + [rule]
        uncovered = uncovered[images[uncovered, rule[0]] != rule[1]]
    return min(models, key=lambda model: certify(model, images, y))""",
        "forgery": """
def forgery_rate(images, bits, trials, rng):
    generator = np.random.RandomState(1)
    models = np.hstack([images, 1 - images]).T
    n = len(images)
    least_errors = [(models != generator.randint(2, size=n)).sum(1).min() for _ in range(trials)]
    return float(np.mean(binomial.tail_bound(least_errors, bits, n, 0.05) < 0.5))""",
    },
}


class ChapterExplorer:
    """The explorer in one section of a chapter, which the reading assignment must name."""

    def __init__(self, page, heading, sections):
        self.assignment = (MASTERS_DIRECTORY / f"{READING}.md").read_text(encoding="utf-8")
        chapter_title = next(iter(sections))
        assert f'"{chapter_title}"' in self.assignment
        assert f'"{heading}"' in self.assignment
        namespace = {}
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(show, "explorer", self.record_explorer)
            for cell in jupytext.read(BOOK_DIRECTORY / f"{page}.md", fmt="md:myst").cells:
                if cell.cell_type == "code":
                    exec(cell.source, namespace)
                    if "@show.explorer" in cell.source and cell.source in sections[heading]:
                        break

    def record_explorer(self, fig, caption, alt, **controls):
        """Replace ``show.explorer``: store its arguments, and display nothing."""

        def decorator(draw):
            self.figure = fig
            self.controls = list(controls.values())
            self.parameter_names = list(controls)
            self.draw = draw

        return decorator

    def get_readout(self, *stated_texts, free_texts=()):
        """Set each control by its text, and draw. The assignment must name ``stated_texts``."""
        for control, text in zip(self.controls, stated_texts, strict=False):
            assert f"**{control.label}**" in self.assignment
            assert f"*{text}*" in self.assignment
        settings = zip(self.parameter_names, self.controls, stated_texts + free_texts, strict=True)
        values = {
            name: control.values[control.value_labels.index(text)]
            for name, control, text in settings
        }
        return self.draw(*self.figure.axes, **values)


@pytest.fixture(scope="module")
def explorer_answers(read_sections, extract_numbers):
    """The answers to the reading assignment, taken from the explorers to three figures."""

    def load_explorer(page, heading):
        return ChapterExplorer(page, heading, read_sections(BOOK_DIRECTORY / f"{page}.md"))

    explorer = load_explorer("vc-dimension", "A game of labels")
    assert explorer.controls[2].label == "Label of B"
    witness_count = sum(
        "There is a witness" in explorer.get_readout("intervals", free_texts=labels)
        for labels in itertools.product("01", "1", "01", "01")
    )

    explorer = load_explorer("vc-dimension", "Counting labellings")
    [odds] = extract_numbers(explorer.get_readout("15"), "1 in #")

    explorer = load_explorer("theorems", "Three sample sizes")
    sizes = extract_numbers(explorer.get_readout("0.03", "100"), "# by")

    explorer = load_explorer("theorems", "When each rule is sure to be right")
    erm_size, srm_size = extract_numbers(explorer.get_readout("simple (plateau)", "35%"), "n = #")
    saved_count = erm_size - srm_size
    erm_size, srm_size = extract_numbers(explorer.get_readout("complex (shifted)", "35%"), "n = #")
    extra_count = srm_size - erm_size

    explorer = load_explorer("slowdown", "One number, two thresholds")
    for size_text in explorer.controls[1].value_labels:
        readout = explorer.get_readout("classification shifted", free_texts=(size_text,))
        if extract_numbers(readout, r"g\(n\) = #")[0] < 0.02:
            break
    first_size = extract_numbers(size_text, "#")[0]

    explorer = load_explorer("occam-bound", "Three prices")
    size_at_20_bits, size_at_50_bits = (
        extract_numbers(explorer.get_readout(bits, "2%", "1 in 1,000"), "#")[0]
        for bits in ("20 bits", "50 bits")
    )
    size_per_bit = (size_at_50_bits - size_at_20_bits) / (50 - 20)

    heading = "The same chance of a bad model, and different answers"
    explorer = load_explorer("failed-analyses", heading)
    first_percentage, second_percentage = (
        extract_numbers(explorer.get_readout(error, "30 examples"), "#%")[0]
        for error in ("12%", "16%")
    )
    return {
        "witnesses": f"witnesses = {witness_count}",
        "lucky-fit": f"one_in = {odds / 40:.3g}",
        "either-world": f"enough = {max(sizes):.3g}",
        "terms": f"extra_per_saved = {extra_count / saved_count:.3g}",
        "handicap": f"first_size = {first_size:.3g}",
        "beyond": f"for_200_bits = {size_at_50_bits + (200 - 50) * size_per_bit:.3g}",
        "posterior": f"fall = {first_percentage - second_percentage:.3g}",
    }


def remove_heading(source):
    return source.partition("\n")[2]


def write_submission(directory, assignment, answers):
    notebook = generate_handout(MASTERS[assignment])
    cells = {cell.id: cell for cell in notebook.cells}
    for name, source in answers.items():
        cell = cells[f"answer-{name}"]
        heading = cell.source.partition("\n")[0]
        cell.source = f"{heading}\n{source}"
    directory.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, directory / f"{assignment}.ipynb")


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, read_csv, explorer_answers):
    directory = tmp_path_factory.mktemp("submissions")
    output_directory = tmp_path_factory.mktemp("output")
    for assignment, alternatives in (ALTERNATIVE_ANSWERS | {READING: explorer_answers}).items():
        answer_cells = MASTERS[assignment].get_cells("answer")
        solutions = {cell.name: remove_heading(cell.source) for cell in answer_cells}
        write_submission(directory / "unedited", assignment, {})
        write_submission(directory / "solution", assignment, solutions)
        write_submission(directory / "alternative", assignment, solutions | alternatives)
        for index, (name, original, replacement, _, _) in enumerate(MUTATIONS[assignment]):
            assert original in solutions[name]
            answers = solutions | {name: solutions[name].replace(original, replacement)}
            write_submission(directory / f"mutation-{index}", assignment, answers)
    grade(directory, output_directory, MASTERS_DIRECTORY)
    rows = read_csv(output_directory / "grades.csv")
    return SimpleNamespace(
        rows={(row["student"], row["assignment"]): row for row in rows},
        feedback={
            path.stem: html.unescape(path.read_text(encoding="utf-8"))
            for path in output_directory.glob("feedback/*.html")
        },
    )


def find_failed_checks(row):
    assignment = row["assignment"]
    checks = MASTERS[assignment].get_cells("check")
    return {cell.name for cell in checks if float(row[f"{assignment}/{cell.name}"]) < cell.points}


def extract_secrets(master):
    """Return the long lines and sentences of the solutions, hidden tests and marking schemes."""
    secrets = []
    for cell in master.cells:
        if cell.kind == "written":
            secrets += re.split(r"\n|(?<=\.) ", remove_heading(cell.source))
        for block in re.findall(r"(?s)### BEGIN.*?\n(.*?)### END", cell.source):
            secrets += block.splitlines()
        secrets += re.findall(r"(?m)^(.*)# SOLUTION$", cell.source)
    return [secret for secret in map(str.strip, secrets) if len(secret) >= MIN_SECRET_LENGTH]


def test_read_masters_finds_every_assignment():
    assert set(MASTERS) == {RISKS, VC, DESIGN, OCCAM, READING}


@pytest.mark.parametrize("assignment", MASTERS)
@pytest.mark.parametrize("student", ["solution", "alternative"])
def test_grade_correct_answers(graded_class, student, assignment):
    row = graded_class.rows[student, assignment]
    assert not find_failed_checks(row)
    assert row["score"] == row["max_score"]


@pytest.mark.parametrize("assignment", MASTERS)
def test_grade_unedited_handout(graded_class, assignment):
    assert graded_class.rows["unedited", assignment]["total"] == "0"


@pytest.mark.parametrize(
    ("assignment", "index"),
    [(name, index) for name, mutations in MUTATIONS.items() for index in range(len(mutations))],
)
def test_grade_mutated_solution_fails_one_check(graded_class, assignment, index):
    *_, question, expected_hint = MUTATIONS[assignment][index]
    student = f"mutation-{index}"
    assert find_failed_checks(graded_class.rows[student, assignment]) == {question}
    section = graded_class.feedback[student].partition(f"<h2>{assignment}</h2>")[2]
    assert expected_hint in re.search(f">{question}</th>.*", section)[0]


@pytest.mark.parametrize("assignment", MASTERS)
def test_student_files_omit_secrets(graded_class, assignment):
    secrets = extract_secrets(MASTERS[assignment])
    assert len(secrets) > MIN_SECRET_COUNT
    handout_json = json.dumps(generate_handout(MASTERS[assignment]), ensure_ascii=False)
    assert not re.search("SOLUTION|HIDDEN|Marking:", handout_json)
    json_secrets = [json.dumps(secret, ensure_ascii=False)[1:-1] for secret in secrets]
    assert not [secret for secret in json_secrets if secret in handout_json]
    for page in [*graded_class.feedback.values(), SITE_PAGE]:
        assert not [secret for secret in secrets if secret in page]


@pytest.mark.parametrize("master", MASTERS.values(), ids=MASTERS)
def test_introduction_states_total_points(master):
    sentence = re.search(r"There are \d+ marks.*", master.cells[0].release_source)[0]
    code_points, *written_points = map(int, re.findall(r"\d+", sentence))
    assert code_points == sum(cell.points for cell in master.get_cells("check"))
    assert sum(written_points) == sum(cell.points for cell in master.get_cells("written"))


@pytest.mark.parametrize("master", MASTERS.values(), ids=MASTERS)
def test_site_page_links_to_handout(master):
    title = master.cells[0].release_source.partition("\n")[0].removeprefix("# ")
    assert f'<a href="../handouts/{master.name}.ipynb" download>{title}</a>' in SITE_PAGE
