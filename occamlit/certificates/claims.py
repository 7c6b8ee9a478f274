"""State a bound in words, so that the printed number is never below the proven one."""

import textwrap
from decimal import ROUND_CEILING, Context, Decimal

BOUND_SIGNIFICANT_DIGITS = 3
REPR_WIDTH = 72


def format_bound(bound: float) -> str:
    """Format a bound as a percentage, rounded up."""
    rounding_up = Context(BOUND_SIGNIFICANT_DIGITS, ROUND_CEILING)
    return f"{rounding_up.multiply(Decimal(bound), 100):f}%"


def format_confidence(delta: float) -> str:
    """Format 1 − δ as a percentage, without rounding."""
    return f"{(100 - 100 * Decimal(str(delta))).normalize():f}%"


def describe_errors(errors: float, count: int, is_grouped: bool, adjective: str = "") -> str:
    """State a model's errors on ``count`` rows or groups, as the predicate of a sentence."""
    if is_grouped:
        return f"has a mean error of {errors / count:.1%} over {count:,} {adjective}groups"
    return f"gets {errors:,} of {count:,} {adjective}rows wrong ({errors / count:.1%})"


def describe_assumption(is_grouped: bool) -> str:
    """State what a bound assumes."""
    if is_grouped:
        return (
            "This assumes that the groups are drawn independently from one world. The bound is "
            "for a random row of a new group, so each group counts equally, whatever its size."
        )
    return (
        "This assumes that the rows, and those to come, are drawn independently from one "
        "world. A time series, or several rows from each person, is not such a sample."
    )


def format_certificate(
    bound: float, delta: float, evidence: str, baseline_error: float, is_grouped: bool
) -> str:
    """State a bound, its ``evidence``, whether it is useless, and its assumption."""
    claim = f"Error at most {format_bound(bound)}, with {format_confidence(delta)} confidence."
    paragraphs = [f"{claim} {evidence}"]
    if bound >= baseline_error:
        paragraphs.append(
            f"Always guessing the commonest class errs on {baseline_error:.1%} of the table, so "
            "this bound does not show that the model is better than guessing."
        )
    paragraphs.append(describe_assumption(is_grouped))
    return "\n".join(textwrap.fill(paragraph, REPR_WIDTH) for paragraph in paragraphs)
