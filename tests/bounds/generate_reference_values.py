"""Compute the values in ``reference-values.json`` with mpmath, without importing occamlit.

To add a case, give the file a row with its ``function`` and ``args``, and run this script. Float
arguments stand for their exact binary values. Every formula is written in its textbook form.
"""

import json
from pathlib import Path

import mpmath
from mpmath import exp, log, mpf, sqrt

REFERENCE_PATH = Path(__file__).with_name("reference-values.json")
WORKING_DIGITS = 60
STORED_DIGITS = 30
#: Bisection of the binomial tail is slow, so a secant method takes over at this relative width.
SECANT_START_WIDTH = 1e-4
#: The relative accuracy of a sum or a root. A size this near an integer is a tie.
RELATIVE_TOLERANCE = 1e-45


def compute_vc_epsilon(h, n, delta, loss_range):
    return loss_range * sqrt((h * log(2 * mpmath.e * n / h) + log(8 / delta)) / n)


def compute_vc_delta(h, n, epsilon, loss_range):
    return min(8 * (2 * mpmath.e * n / h) ** h * exp(-n * (epsilon / loss_range) ** 2), mpf(1))


def compute_min_sample_size(rule, h_simple, h_complex, gap, delta, loss_range):
    h_better = h_simple if gap > 0 else h_complex
    dimensions = (h_simple, h_complex) if rule == "erm" else (h_better, h_better)

    def is_sufficient(n):
        return sum(compute_vc_epsilon(h, n, delta, loss_range) for h in dimensions) < abs(gap)

    low = int(h_complex)
    high = low + 1
    while not is_sufficient(high):
        high *= 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_sufficient(middle) else (middle, high)
    return high


def compute_occam_sample_size(bits, epsilon, delta):
    n = log(2**bits / delta) / log(1 / (1 - epsilon))
    return int(mpmath.ceil(n - n * RELATIVE_TOLERANCE))


def compute_occam_epsilon(bits, n, delta):
    return 1 - (delta / 2**bits) ** (1 / n)


def compute_binomial_tail_inverse(errors, n, delta):
    if errors == n:
        return mpf(1)

    def compute_log_ratio(p):
        return log(delta / sum_binomial_tail(errors, n, p))

    low = errors / n if delta < 1 / 2 else mpf(0)  # the sum is short for p above errors / n
    bracket = bracket_root(compute_log_ratio, low, SECANT_START_WIDTH)
    return mpmath.findroot(compute_log_ratio, bracket, solver="secant", tol=RELATIVE_TOLERANCE)


def compute_kl_inverse(q, budget):
    if budget == 0 or q == 1:
        return q

    def compute_excess(p):
        first_term = q * log(q / p) if q else 0
        return first_term + (1 - q) * log((1 - q) / (1 - p)) - budget

    return bracket_root(compute_excess, q, RELATIVE_TOLERANCE)[1]


def sum_binomial_tail(k, n, p):
    """Return P(Binomial(n, p) ≤ k), by summing the probabilities downward from k."""
    term = mpmath.binomial(n, k) * p**k * (1 - p) ** (n - k)
    total = term
    odds = (1 - p) / p
    for j in range(int(k), 0, -1):
        term *= odds * j / (int(n) - j + 1)
        total += term
        if term < total * RELATIVE_TOLERANCE:
            break
    return total


def bracket_root(function, low, relative_width):
    """Bisect [low, 1] for the point at which an increasing function becomes positive."""
    high = mpf(1)
    while high - low > relative_width * high:
        middle = (low + high) / 2
        low, high = (low, middle) if function(middle) > 0 else (middle, high)
    return low, high


FORMULAS = {
    "vc_epsilon": compute_vc_epsilon,
    "vc_delta": compute_vc_delta,
    "min_sample_size": compute_min_sample_size,
    "occam_sample_size": compute_occam_sample_size,
    "occam_epsilon": compute_occam_epsilon,
    "binomial_tail_inverse": compute_binomial_tail_inverse,
    "kl_inverse": compute_kl_inverse,
}


@mpmath.workdps(WORKING_DIGITS)
def generate_case(function, args):
    """Return the file's row for the named function at these arguments."""
    exact_args = {name: value if name == "rule" else mpf(value) for name, value in args.items()}
    value = FORMULAS[function](**exact_args)
    case = {"function": function, "args": args}
    if isinstance(value, int):
        return case | {"value": value}
    return case | {"value": float(value), "digits": mpmath.nstr(value, STORED_DIGITS)}


def write_reference_values():
    cases = json.loads(REFERENCE_PATH.read_text(encoding="utf-8"))
    rows = [json.dumps(generate_case(case["function"], case["args"])) for case in cases]
    REFERENCE_PATH.write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    write_reference_values()
