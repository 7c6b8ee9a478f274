"""The numerical key to exam.md. ``python course/exam_key.py`` prints it as a Markdown table.

To set a variant, change the constants below and the same numbers in the paper, and paste the new
table into the marking scheme.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from occamlit import Sample, families, risk, shattering, worlds
from occamlit.bounds import occam, vc

#: The numbers that each question states, by question number.
PARAMETERS: dict[int, dict[str, float]] = {
    1: {"flip": 0.1},
    2: {"point_count": 10},
    3: {"h_simple": 4, "h_complex": 20, "n": 50_000, "simple_risk": 0.262, "complex_risk": 0.245},
    4: {"rule_count": 4_096, "epsilon": 0.04, "bits": 30, "n": 2_000, "error_count": 100},
}
DELTA = 0.05
#: The labels of the strips in question 1, and its sample.
PATTERN = [1, 1, 0, 1, 0, 0]
EXAMPLES = [(0.05, 1), (0.2, 1), (0.4, 0), (0.45, 0), (0.48, 0), (0.55, 1), (0.6, 1), (0.9, 0)]


class Answer(NamedTuple):
    """One row of the key."""

    part: str
    quantity: str
    value: float


def solve_risks(flip: float) -> Iterator[Answer]:
    """Yield the answers to question 1."""
    population = worlds.stripes(PATTERN, flip).population
    sample = Sample([x for x, _ in EXAMPLES], [y for _, y in EXAMPLES])
    family = families.Steps(2, risk.zero_one)
    yield Answer("1a", "Least expected risk", families.least_risk(family, population))
    yield Answer("1b", "Empirical risk of the fit", families.least_risk(family, sample))
    yield Answer("1b", "Expected risk of the fit", families.fitted_risk(family, sample, population))


def solve_labellings(point_count: float) -> Iterator[Answer]:
    """Yield the answers to question 2."""
    n = int(point_count)
    labelling_count = 2 * (1 + (n - 1))  # either first label, with no switch or one in any gap
    yield Answer("2b", "Labellings", labelling_count)
    yield Answer("2b", "Sauer's sum", shattering.sauer_sum(2, n))
    yield Answer("2c", "Chance of a perfect fit", labelling_count / 2**n)


def solve_model_selection(
    h_simple: float, h_complex: float, n: float, simple_risk: float, complex_risk: float
) -> Iterator[Answer]:
    """Yield the answers to question 3."""
    simple_epsilon = float(vc.epsilon(h_simple, n, DELTA))
    complex_epsilon = float(vc.epsilon(h_complex, n, DELTA))
    epsilon_sum = simple_epsilon + complex_epsilon
    risk_difference = simple_risk - complex_risk
    yield Answer("3a", "Radius of S", simple_epsilon)
    yield Answer("3a", "Radius of C", complex_epsilon)
    yield Answer("3b", "Lead of C", risk_difference)
    yield Answer("3b", "Handicap", complex_epsilon - simple_epsilon)
    yield Answer("3c", "Lower end for the gap", -risk_difference - epsilon_sum)
    yield Answer("3c", "Upper end for the gap", -risk_difference + epsilon_sum)
    yield Answer("3d", "Gap for ERM", epsilon_sum)
    yield Answer("3d", "Gap for SRM, simple world", 2 * simple_epsilon)
    yield Answer("3d", "Gap for SRM, complex world", 2 * complex_epsilon)


def solve_occam_bound(
    rule_count: float, epsilon: float, bits: float, n: float, error_count: float
) -> Iterator[Answer]:
    """Yield the answers to question 4."""
    sample_size = occam.simple_sample_size(math.log2(rule_count), epsilon, DELTA)
    certificate = error_count / n + occam.hoeffding_epsilon(bits, n, DELTA, sides=1)
    yield Answer("4b", "Examples", float(sample_size))
    yield Answer("4c", "Certificate", float(certificate))


def compute_key() -> list[Answer]:
    """Return every numerical answer, in the order of the paper."""
    return [
        *solve_risks(**PARAMETERS[1]),
        *solve_labellings(**PARAMETERS[2]),
        *solve_model_selection(**PARAMETERS[3]),
        *solve_occam_bound(**PARAMETERS[4]),
    ]


def format_key() -> str:
    """Format the key as a Markdown table. Non-integers have three significant figures."""
    lines = ["| Part | Quantity | Value |", "| --- | --- | --- |"]
    for part, quantity, value in compute_key():
        text = f"{value:,.0f}" if value == round(value) else f"{value:#.3g}"
        lines.append(f"| {part} | {quantity} | {text} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(format_key())
