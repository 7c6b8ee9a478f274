"""The tightness of ``certify_estimator``, and the time and memory of ``occamlit certify``.

Bounds are at δ = 0.05, on real tables that ship with scikit-learn and statsmodels, as means over
random orders of the rows. The baseline is the same bound for scikit-learn's boosted trees with
their defaults and 35% of the rows held out.

The command runs in a new process on a CSV file of 30 Gaussian columns. Its baseline is one fit of
the estimator that it chose plus one ``certify``, on arrays in a running process.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import datasets
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split

from benchmarks.timing import format_duration, measure_best_time
from occamlit.bounds import binomial
from occamlit.certificates import certify, certify_estimator

type ResultRow = tuple[str, str, str, str]

DELTA = 0.05
ORDER_COUNT = 5
BASELINE_TEST_FRACTION = 0.35
ROW_COUNT = 50_000
COLUMN_COUNT = 30
MEMORY_ROW_FACTOR = 10
COMMAND = [sys.executable, "-c", "import sys, occamlit.cli; sys.exit(occamlit.cli.main())"]

#: The class of each row, from its columns and a standard normal noise term.
TARGETS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "noisy interaction": lambda X, noise: X[:, 0] * X[:, 1] + X[:, 2] + noise / 2 > 0,
    "noisy weighted sum": lambda X, noise: X.sum(axis=1) + 2 * noise > 0,
    "random labels": lambda X, noise: noise > 0,
    "one clean threshold": lambda X, noise: X[:, 0] > 0.3,
}


def load_real_tables() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yield each table's name, features and classes."""
    pixels, digits = datasets.load_digits(return_X_y=True)
    yield "digit parity", pixels, digits % 2
    yield "digits", pixels, digits
    yield "breast cancer", *datasets.load_breast_cancer(return_X_y=True)
    yield "wine", *datasets.load_wine(return_X_y=True)
    yield "iris", *datasets.load_iris(return_X_y=True)
    patients, progression = datasets.load_diabetes(return_X_y=True)
    yield "diabetes progression over 140", patients, progression > 140
    votes = sm.datasets.anes96.load_pandas().data
    yield "1996 election", votes.drop(columns="vote").to_numpy(), votes["vote"].to_numpy()
    affairs = sm.datasets.fair.load_pandas()
    yield "affairs", affairs.exog.to_numpy(), affairs.endog.to_numpy() > 0


def compute_baseline_bound(X: np.ndarray, y: np.ndarray) -> float:
    """Return the test-set bound for boosted trees."""
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=BASELINE_TEST_FRACTION, random_state=0
    )
    predictions = (
        HistGradientBoostingClassifier(random_state=0).fit(X_train, y_train).predict(X_test)
    )
    return float(binomial.tail_inverse(np.sum(predictions != y_test), len(y_test), DELTA))


def measure_tightness() -> Iterator[ResultRow]:
    """Report the mean of each bound on each table, and over the tables."""
    rng = np.random.default_rng(0)
    means = {}
    for name, X, y in load_real_tables():
        samples = [(X[rows], y[rows]) for rows in map(rng.permutation, [len(y)] * ORDER_COUNT)]
        bounds = [
            (
                certify_estimator(*sample).bound,
                compute_baseline_bound(*sample),
                certify(*sample).bound,
            )
            for sample in samples
        ]
        means[name] = np.mean(bounds, axis=0)
    means["mean over the tables"] = np.mean(list(means.values()), axis=0)
    for name, (bound, baseline, tree_bound) in means.items():
        yield (
            f"certify_estimator, {name}",
            f"{bound:.1%}",
            f"{baseline:.1%}",
            f"tree {tree_bound:.1%}",
        )


def run_command(X: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Run the command on a table, and return its seconds and its peak memory in megabytes."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        pd.DataFrame(X).add_prefix("x").assign(target=y).to_csv(path, index=False)
        start = time.perf_counter()
        command = [*COMMAND, "certify", str(path), "--target", "target"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"occamlit certify ended with wait status {status}")
        return time.perf_counter() - start, usage.ru_maxrss / 1_000


def measure_command() -> Iterator[ResultRow]:
    """Time the command for each target, and report its memory on a longer table."""
    rng = np.random.default_rng(1)
    X = rng.normal(size=(MEMORY_ROW_FACTOR * ROW_COUNT, COLUMN_COUNT)).round(5)
    noise = rng.normal(size=len(X))
    for name, compute_target in TARGETS.items():
        features = X[:ROW_COUNT]
        labels = compute_target(features, noise[:ROW_COUNT])
        seconds, _ = run_command(features, labels)
        certificate = certify_estimator(features, labels)
        rows = slice(certificate.trained)
        fit = partial(clone(certificate.estimator).fit, features[rows], labels[rows])
        baseline = measure_best_time(fit, 2) + measure_best_time(
            partial(certify, features, labels), 2
        )
        yield (
            f"occamlit certify, {ROW_COUNT:,} × {COLUMN_COUNT}, {name}",
            format_duration(seconds),
            f"{format_duration(baseline)} ({certificate.name} and certify)",
            f"{seconds / baseline:.1f} × (goal: under 5)",
        )
    seconds, megabytes = run_command(X, TARGETS["noisy interaction"](X, noise))
    yield (
        f"occamlit certify, {len(X):,} × {COLUMN_COUNT}, noisy interaction",
        f"{format_duration(seconds)}, peak {megabytes:,.0f} MB",
        f"{X.nbytes / 1e6:,.0f} MB as floats",
        "",
    )


def run_benchmarks() -> Iterator[ResultRow]:
    """Run both parts."""
    yield from measure_tightness()
    yield from measure_command()
