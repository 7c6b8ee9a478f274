"""Describe a table and its results in words."""

import re
import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from occamlit.certificates import claims, trees
from occamlit.reports.results import CertificatePair
from occamlit.tables import Comparison, PreparedTable, summary
from occamlit.tables.comparison import ASSUMPTIONS

LINE_WIDTH = 72
MAX_LISTED_CATEGORIES = 3
MAX_VALUE_LENGTH = 20

_CONTROL_PATTERN = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Section:
    """A heading, its paragraphs, and a block of preformatted text that may be empty."""

    heading: str
    paragraphs: list[str]
    listing: str = ""


def escape_controls(text: str) -> str:
    """Escape the control characters, other than newline, on which a terminal would act."""
    return _CONTROL_PATTERN.sub(lambda match: repr(match[0])[1:-1], text)


def format_sections(sections: list[Section]) -> str:
    """Format sections as wrapped plain text. The text reads in order without the headings."""
    blocks = []
    for section in sections:
        blocks += [
            textwrap.fill(paragraph, LINE_WIDTH, break_on_hyphens=False)
            for paragraph in section.paragraphs
        ]
        blocks.append(textwrap.indent(section.listing, "    "))
    return escape_controls("\n\n".join(filter(None, blocks)))


def format_grid(rows: list[list[str]]) -> str:
    """Format rows of cells as left-aligned columns."""
    rows = [[escape_controls(cell).replace("\n", r"\n") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def describe_columns(table: PreparedTable) -> list[list[str]]:
    """Return a header, and a row of cells that says how each column was read."""
    rows = [["column", "read as", "distinct", "missing", "values"]]
    parts = [(table.X, ""), (table.y.to_frame(), " (target)")]
    if table.groups is not None:
        parts.append((table.groups.astype("category").to_frame(), " (groups)"))
    for frame, role in parts:
        if role == " (target)" and not table.target_is_number:
            frame = frame.astype("category")
        for name, kind, distinct_count, missing_count in summary(frame).itertuples():
            values = _describe_values(frame[name].dropna(), kind)
            rows.append(
                [str(name), kind + role, f"{distinct_count:,}", f"{missing_count:,}", values]
            )
    return rows


def _describe_values(cells: pd.Series, kind: str) -> str:
    """Give the range of an ordered column, or the commonest categories."""
    if cells.empty:
        return ""
    if kind == "numbers":
        return f"{float(cells.min()):.7g} to {float(cells.max()):.7g}"
    if kind != "categories":
        return " to ".join(str(end).removesuffix(" 00:00:00") for end in (cells.min(), cells.max()))
    counts = cells.value_counts()
    names = [
        name if len(name) <= MAX_VALUE_LENGTH else name[:MAX_VALUE_LENGTH] + "..."
        for name in map(str, counts.index[counts > 0][: MAX_LISTED_CATEGORIES + 1])
    ]
    return ", ".join(names[:MAX_LISTED_CATEGORIES] + ["..."] * (len(names) > MAX_LISTED_CATEGORIES))


def describe_result(
    table: PreparedTable, delta: float, result: CertificatePair | Comparison
) -> list[Section]:
    """Describe the table, the result and its assumptions."""
    row_count, column_count = table.X.shape
    groups = "" if table.groups is None else f" in {table.groups.nunique():,} groups"
    size = (
        f"The table has {row_count:,} rows{groups}, and "
        f"{_format_count(column_count, 'column')} from which to predict {table.y.name!r}."
    )
    opening = " ".join([size, *table.notes])
    if isinstance(result, Comparison):
        return [Section("The table", [opening]), *_describe_comparison(result)]
    baseline = (
        f"Always guessing the commonest class errs on {result.tree.baseline_error:.1%} of "
        f"{'the rows' if table.groups is None else 'the rows of an average group'}."
    )
    return [Section("The table", [opening, baseline]), *_describe_certificates(result, delta)]


def _format_count(count: int, noun: str) -> str:
    """Format a count with a regular noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _describe_certificates(pair: CertificatePair, delta: float) -> list[Section]:
    """Describe both bounds, how they compare with guessing, the tree and the assumption."""
    tree, estimator = pair.tree, pair.estimator
    split_count = len(trees.list_splits(tree.tree))
    bounds = [
        f"With {claims.format_confidence(delta)} confidence, both of these bounds hold on new "
        f"rows. Each has half of the failure probability {delta:g}, so you may quote either.",
        f"Tree: error at most {claims.format_bound(tree.bound)}. It asks "
        f"{_format_count(split_count, 'question')}, takes {_format_count(tree.bits, 'bit')}, and "
        f"{claims.describe_errors(tree.errors, tree.scored, tree.is_grouped)}, with no test set.",
        f"Tested model: error at most {claims.format_bound(estimator.bound)}. Cross-validation on "
        f"{estimator.trained:,} training rows chose the {estimator.name}, which "
        f"{claims.describe_errors(estimator.errors, estimator.scored, tree.is_grouped, 'test ')}.",
        _compare_bounds(pair),
    ]
    introduction = "The tree's rules are:"
    if not split_count:
        introduction = "No question that was tried earned its bits, so the tree is one guess:"
    assumptions = [
        claims.describe_assumption(tree.is_grouped),
        "The bounds count all errors alike. They are void if these rows were used to build or "
        "select the columns, or if this is the best of several runs.",
    ]
    return [
        Section("The certificates", bounds),
        Section("The tree", [introduction], tree.rules),
        Section("What is assumed", assumptions),
    ]


def _compare_bounds(pair: CertificatePair) -> str:
    """Say which bound is tighter, and which are better than guessing."""
    named_bounds = [("the tree's", pair.tree.bound), ("the tested model's", pair.estimator.bound)]
    (tighter, least), (looser, greatest) = sorted(named_bounds, key=lambda item: item[1])
    if least >= pair.tree.baseline_error:
        return (
            "Neither bound is below the error of guessing, so neither shows that its model has "
            "learned anything. The table may be too short, or the columns may say too little."
        )
    if greatest >= pair.tree.baseline_error:
        return (
            f"Only {tighter} bound is below the error of guessing. {looser.capitalize()} does not "
            "show that it has learned anything."
        )
    return f"Both bounds are below the error of guessing, and {tighter} is the tighter."


def _describe_comparison(comparison: Comparison) -> list[Section]:
    """Describe each degree's errors, the rules that choose it, and what that means."""
    rows = [["degree", "parameters", "training", "validation", "chosen by"]]
    errors = np.sqrt(comparison.scores[["ERM", "5-fold"]].to_numpy())
    for degree, parameter_count in enumerate(comparison.parameters):
        rules = ", ".join(rule for rule, chosen in comparison.chosen.items() if chosen == degree)
        rows.append(
            [str(degree), str(parameter_count), *map("{:.4g}".format, errors[degree]), rules]
        )
    introduction = (
        "The target is a number, so it gets no certificate. These are the root mean squared errors "
        "of additive polynomials, on their training rows and in 5-fold cross-validation:"
    )
    return [
        Section("The degrees", [introduction], format_grid(rows)),
        Section("What they show", comparison.notes),
        Section("What is assumed", [ASSUMPTIONS]),
    ]
