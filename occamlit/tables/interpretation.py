"""State in words what the scores of a comparison mean for its table."""

import numpy as np
import pandas as pd

from occamlit._typing import IndexArray
from occamlit.tables.additive import find_far_value
from occamlit.tables.columns import Column
from occamlit.tables.problems import format_names
from occamlit.tables.series import MAX_LISTED_COLUMNS, list_serial_columns

#: A choice is called poor beyond this multiple of the least cross-validated RMSE.
POOR_ERROR_RATIO = 1.5
#: Errors below this fraction of the constant's RMSE are rounding errors.
NEGLIGIBLE_ERROR_FRACTION = 1e-9


def describe_choices(scores: pd.DataFrame, chosen: dict[str, int], row_count: int) -> list[str]:
    """Describe the best degree, each useless or poor choice, and a choice of 0 by SRM."""
    errors = np.sqrt(scores["5-fold"].to_numpy())
    best_degree = chosen["5-fold"]
    if best_degree:
        notes = [
            f"Degree {best_degree} has the least cross-validated root mean squared error (RMSE): "
            f"{errors[best_degree]:.3g}, against {errors[0]:.3g} for always guessing the mean."
        ]
    else:
        notes = [
            "In cross-validation no degree predicts better than always guessing the mean, whose "
            f"root mean squared error (RMSE) is {errors[0]:.3g}."
        ]
    poor_error = max(POOR_ERROR_RATIO * errors[best_degree], NEGLIGIBLE_ERROR_FRACTION * errors[0])
    for degree in sorted(set(chosen.values())):
        rules = [rule for rule in chosen if chosen[rule] == degree and (degree or rule != "SRM")]
        subject = f"Degree {degree}, the choice of {', '.join(rules)},"
        if rules and degree and errors[degree] > errors[0]:
            notes.append(
                f"{subject} is useless: its cross-validated RMSE is {errors[degree]:.3g}, worse "
                "than guessing the mean. It fits noise, or extrapolates to unusual rows."
            )
        elif rules and errors[degree] > poor_error:
            notes.append(f"{subject} is poor: its cross-validated RMSE is {errors[degree]:.3g}.")
    if chosen["SRM"] == 0:
        notes.append(_describe_constant_choice(scores, row_count))
    return notes


def _describe_constant_choice(scores: pd.DataFrame, row_count: int) -> str:
    """Explain why SRM chose degree 0."""
    penalties = scores["SRM"] - scores["ERM"]
    variance = scores["ERM"][0]
    too_small = (
        f"The sample is too small for SRM to choose anything but a constant: at {row_count:,}"
    )
    if np.isinf(penalties[1]):
        return f"{too_small} rows its bound does not apply to degree 1."
    extra_penalty = penalties[1] - penalties[0]
    if extra_penalty >= variance:
        return (
            f"{too_small} rows the extra penalty for degree 1 is {extra_penalty / variance:.3g} "
            "times the target's variance, so even a perfect fit would lose."
        )
    return (
        f"SRM chooses a constant, which ignores every column: degree 1 removes "
        f"{1 - scores['ERM'][1] / variance:.0%} of the target's variance, and at {row_count:,} "
        f"rows its extra penalty is {extra_penalty / variance:.0%} of it."
    )


def describe_columns(
    columns: list[Column], target: Column, group_codes: IndexArray | None
) -> list[str]:
    """Describe the groups, the far values, and a target that forms a series."""
    notes = []
    if group_codes is not None:
        notes.append(f"One row of each of the {len(target.values):,} groups was used.")
    far_values = [
        f"{value:.15g} in {column.name!r}"
        for column in [target, *columns]
        if column.kind == "numbers" and (value := find_far_value(column)) is not None
    ]
    if far_values:
        unlisted_count = len(far_values) - MAX_LISTED_COLUMNS
        ending = f", and values in {unlisted_count} more columns" if unlisted_count > 0 else ""
        notes.append(
            "Far from the other values, and so possibly a mistake or a code: "
            f"{', '.join(far_values[:MAX_LISTED_COLUMNS])}{ending}."
        )
    if list_serial_columns([target]) and (names := list_serial_columns(columns)):
        notes.append(
            "The rows are not independent: each resembles the one before it, in the target and in "
            f"{format_names(names[:MAX_LISTED_COLUMNS])}. Expect larger errors on new rows."
        )
    return notes
