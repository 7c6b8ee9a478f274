"""The tightness and running time of certificates.

Bounds are at δ = 0.05, on all the rows of a data set and on 30 random subsets of a smaller size.
Pass the path of UCI's Mushroom table (Schlimmer, 1987), as a CSV file with a header whose first
column is the class, to include it: ``python -m benchmarks.certificates mushroom.csv``.

Times are for 100,000 rows of 30 columns, Gaussian unless stated. The baseline is one fully grown
scikit-learn tree with default settings, which is fastest when one split suffices and the columns
have few values, and slowest on noise. ``tables.compare`` makes 49 fits, and its baseline is one
least-squares fit of its largest family's size.
"""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import format_duration, measure_best_time
from occamlit.certificates import certify
from occamlit.tables import compare
from occamlit.tables.additive import MAX_DEGREE

#: The case, occamlit's result, the baseline, and their ratio or the goal.
type ResultRow = tuple[str, str, str, str]

SUBSET_COUNT = 30
ROW_COUNT = 100_000
COLUMN_COUNT = 30
SHAPE_LABEL = f"{ROW_COUNT:,} × {COLUMN_COUNT}"


def measure_tightness(
    name: str, X: pd.DataFrame, y: pd.Series, *, subset_size: int, goal: float
) -> Iterator[ResultRow]:
    """Report the bound on all the rows, and its median and maximum over random subsets."""
    certificate = certify(X, y)
    yield (
        f"Certificate, {name}, {len(y):,} rows",
        f"{certificate.bound:.2%} ({certificate.bits} bits)",
        f"training error {certificate.training_error:.2%}",
        f"goal: at most {goal:.0%}",
    )
    rng = np.random.default_rng(0)
    subsets = [rng.choice(len(y), subset_size, replace=False) for _ in range(SUBSET_COUNT)]
    bounds = [certify(X.iloc[rows], y.iloc[rows]).bound for rows in subsets]
    yield (
        f"Certificate, {name}, subsets of {subset_size:,} rows",
        f"median {np.median(bounds):.2%}, worst {max(bounds):.2%}",
        "",
        "",
    )


def measure_speed() -> Iterator[ResultRow]:
    """Time ``certify`` on noiseless, noisy and random labels, and ``compare`` on a number."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROW_COUNT, COLUMN_COUNT))
    noise = rng.normal(size=ROW_COUNT)
    bits = rng.integers(2, size=X.shape)
    counts = rng.integers(1_000, size=X.shape)
    # The features, the labels, and the number of repeats.
    cases: dict[str, tuple[np.ndarray, np.ndarray, int]] = {
        "one clean threshold": (X, X[:, 0] > 0.3, 3),
        "one clean threshold, 0/1 columns": (bits, bits[:, 0] > 0, 5),
        "one clean threshold, boolean columns": (bits > 0, bits[:, 0] > 0, 5),
        "one clean threshold, counts to 999": (counts, counts[:, 0] > 500, 5),
        "noisy interaction": (X, X[:, 0] * X[:, 1] + X[:, 2] + noise / 2 > 0, 1),
        "random labels": (X, noise > 0, 1),
    }
    for name, (features, labels, repeats) in cases.items():
        classifier = DecisionTreeClassifier(random_state=0)
        seconds = measure_best_time(partial(certify, features, labels), repeats)
        baseline_seconds = measure_best_time(partial(classifier.fit, features, labels), repeats)
        yield (
            f"certify, {SHAPE_LABEL}, {name}",
            format_duration(seconds),
            f"{format_duration(baseline_seconds)} (one full tree)",
            f"{seconds / baseline_seconds:.2f} × (goal: at most 2)",
        )

    target = X[:, 0] ** 2 + noise
    design_matrix = rng.normal(size=(ROW_COUNT, 1 + MAX_DEGREE * COLUMN_COUNT))
    seconds = measure_best_time(partial(compare, X, target), repeats=1)
    baseline_seconds = measure_best_time(partial(np.linalg.lstsq, design_matrix, target), repeats=1)
    yield (
        f"tables.compare, {SHAPE_LABEL}",
        format_duration(seconds),
        f"{format_duration(baseline_seconds)} (one fit)",
        f"{seconds / baseline_seconds:.2f} ×",
    )


def run_benchmarks() -> Iterator[ResultRow]:
    """Run every benchmark that needs no external data."""
    X, y = load_digits(return_X_y=True, as_frame=True)
    is_binary = y < 2
    yield from measure_tightness(
        "digits 0 against 1", X[is_binary], y[is_binary], subset_size=240, goal=0.10
    )
    yield from measure_tightness("digit parity", X, y % 2, subset_size=1_200, goal=0.22)
    yield from measure_speed()


def main() -> None:
    """Print the results for each Mushroom file on the command line, and then all the others."""
    for path in sys.argv[1:]:
        table = pd.read_csv(path, encoding="utf-8")
        X, y = table.iloc[:, 1:], table.iloc[:, 0]
        for row in measure_tightness("mushrooms", X, y, subset_size=4_000, goal=0.02):
            print(*row, sep=" | ")
    for row in run_benchmarks():
        print(*row, sep=" | ")


if __name__ == "__main__":
    main()
