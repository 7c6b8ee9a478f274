"""The bound holds in worlds whose risks are known exactly, and invalid procedures are detected."""

import dataclasses
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from occamlit.bounds import binomial
from occamlit.certificates import candidates, certify, certify_estimator, trees
from occamlit.certificates.certification import (
    certify_partition,
    list_codebook_sizes,
)
from occamlit.tables.screening import read_labelled_table
from occamlit.tables.shuffling import compute_fixed_permutation

DELTA = 0.2
POPULATION_SIZE = 3_000
#: The significance level at which a failure rate counts as exceeding DELTA.
DETECTION_LEVEL = 1e-6


def make_population(target_name):
    """Return equally likely rows, which a sample draws with replacement."""
    rng = np.random.default_rng(0)
    size = POPULATION_SIZE
    X = pd.DataFrame(
        {
            "size": rng.lognormal(size=size) * 1e9,
            "partly_missing": np.where(rng.random(size) < 0.3, np.nan, rng.normal(size=size)),
            "town": [f"town {index}" for index in rng.integers(300, size=size)],
            "colour": rng.choice(["red", "green", "blue", None], size=size),
        }
    )
    signal = (X["size"] > 1e9) ^ (X["colour"] == "red")
    targets = {
        "random": rng.integers(2, size=size),
        "noisy": signal ^ (rng.random(size) < 0.1),
        "noiseless": X["size"] > 1e9,
        "rare classes": np.where(rng.random(size) < 0.1, rng.integers(2, 200, size), signal),
    }
    return X, np.asarray(targets[target_name])


def count_failures(procedure, target_name, n, trials):
    """Count the samples on which the exact expected risk exceeds the bound of ``procedure``."""
    X, y = make_population(target_name)
    rng = np.random.default_rng(1)
    failure_count = 0
    for _ in range(trials):
        rows = rng.integers(len(y), size=n)
        rows = rows[np.argsort(y[rows])]  # sorted by class, as many real tables are
        certificate = procedure(X.iloc[rows], y[rows], DELTA)
        expected_risk = np.mean(certificate.predict(X) != y)
        failure_count += int(expected_risk > certificate.bound)
    return failure_count


def certify_without_bit_charge(X, y, delta):
    uncharged = [
        dataclasses.replace(
            candidate, bound=binomial.tail_inverse(candidate.errors, candidate.scored, delta)
        )
        for candidate in candidates(X, y, delta)
    ]
    return min(uncharged, key=attrgetter("bound"))


def certify_with_codebook_from_scored_rows(X, y, delta):
    rows = np.arange(len(y))
    certificates = certify_partition(
        read_labelled_table(X, y, None, True),
        codebook_rows=rows,
        scored_rows=rows,
        header="",
        delta=delta,
    )
    return min(certificates, key=attrgetter("bound"))


@pytest.fixture
def noisy_sample():
    X, y = make_population("noisy")
    return X[:400], y[:400]


@pytest.mark.parametrize(
    ("target_name", "n", "trials"),
    [
        ("random", 20, 60),
        ("random", 150, 60),
        ("noisy", 200, 60),
        ("noiseless", 60, 60),
        ("rare classes", 300, 20),
    ],
)
def test_certify_failure_rate_is_at_most_delta(target_name, n, trials):
    assert count_failures(certify, target_name, n, trials) <= DELTA * trials


def certify_full_tree(X, y, delta, **options):
    return certify_estimator(X, y, DecisionTreeClassifier(), delta, **options)


@pytest.mark.parametrize(
    ("target_name", "n"), [("random", 20), ("random", 150), ("noisy", 200), ("rare classes", 200)]
)
def test_certify_estimator_failure_rate_is_at_most_delta(target_name, n):
    """The bound is nearly exact, so the count may exceed its mean by chance."""
    trials = 60
    failure_count = count_failures(certify_full_tree, target_name, n, trials)
    assert stats.binomtest(failure_count, trials, DELTA, alternative="greater").pvalue > 0.01


def count_false_bounds(procedure, draw_table, trials):
    """Count the bounds below one half, on tables whose classes are fair coin tosses."""
    rng = np.random.default_rng(5)
    return sum(procedure(*draw_table(rng)).bound < 0.5 for _ in range(trials))


def draw_visits(rng):
    """Draw 40 persons with 1 to 15 similar rows each, in a random order."""
    persons = rng.permutation(np.repeat(np.arange(40), rng.integers(1, 16, size=40)))
    X = rng.normal(size=(40, 2))[persons] + rng.normal(scale=0.01, size=(len(persons), 2))
    return X, rng.integers(2, size=40)[persons], persons


@pytest.mark.parametrize("procedure", [certify, certify_full_tree])
def test_groups_restore_failure_rate_on_repeated_visits(procedure):
    trials = 25
    grouped_count = count_false_bounds(
        lambda X, y, persons: procedure(X, y, 0.05, groups=persons), draw_visits, trials
    )
    ungrouped_count = count_false_bounds(
        lambda X, y, _: procedure(X, y, 0.05, assume_independent=True), draw_visits, trials
    )
    assert grouped_count <= 3 < 20 <= ungrouped_count


def test_groups_count_equally_whatever_their_size():
    """Persons of class 1 have many rows, so a bound from all the rows would be far below 1/2."""
    labels = np.arange(200) % 2
    persons = np.repeat(np.arange(200), 1 + 19 * labels)
    for procedure in (certify, certify_full_tree):
        certificate = procedure(np.zeros(len(persons)), labels[persons], 0.05, groups=persons)
        assert certificate.bound > 0.5 == pytest.approx(certificate.baseline_error)
        assert "new group" in " ".join(repr(certificate).split())


@pytest.mark.parametrize("procedure", [certify, certify_full_tree])
def test_groups_score_every_row_whatever_their_order(procedure):
    """Each person has one row of each class, so every group's loss is exactly one half."""
    certificate = procedure(np.zeros(456), [0, 1] * 228, 0.05, groups=np.arange(456) // 2)
    assert certificate.errors == certificate.scored / 2
    assert certificate.bound > 0.5


def test_groups_split_is_independent_of_row_order():
    X, y, persons = draw_visits(np.random.default_rng(6))
    rows = np.argsort(-np.bincount(persons)[persons], kind="stable")  # large groups first
    expected = certify_constant(X, y, 0.05, groups=persons)
    actual = certify_constant(X[rows], y[rows], 0.05, groups=persons[rows])
    assert (actual.trained, actual.bound) == (expected.trained, expected.bound)


def test_groups_codebook_is_independent_of_scored_groups():
    def collect_thresholds(x, y, persons):
        candidate = candidates(x, y, groups=persons)[0]
        return list(candidate.codebook.column_cuts[0].thresholds)

    rng = np.random.default_rng(7)
    x, y, persons = rng.normal(size=401), rng.integers(2, size=401), 100 + np.arange(401) // 4
    persons[-1] = 100 + compute_fixed_permutation(100)[-1]
    assert collect_thresholds(x, y, persons) == collect_thresholds(x[:-1], y[:-1], persons[:-1])


def test_certify_estimator_failure_rate_with_few_copies():
    def draw_table(rng):
        rows = rng.permutation(np.arange(400) % 371)  # 29 copies, just within the limit
        return rng.normal(size=(400, 2))[rows], rng.integers(2, size=400)[rows]

    trials = 100
    failure_count = count_false_bounds(
        lambda X, y: certify_full_tree(X, y, DELTA), draw_table, trials
    )
    assert stats.binomtest(failure_count, trials, DELTA, alternative="greater").pvalue > 0.01


@pytest.mark.parametrize(
    "procedure", [certify_without_bit_charge, certify_with_codebook_from_scored_rows]
)
def test_invalid_procedure_failure_rate_exceeds_delta(procedure):
    trials = 20
    failure_count = count_failures(procedure, "random", 150, trials)
    result = stats.binomtest(failure_count, trials, DELTA, alternative="greater")
    assert result.pvalue < DETECTION_LEVEL


def certify_constant(X, y, delta, **options):
    return certify_estimator(X, y, DummyClassifier(), delta, **options)


@pytest.mark.parametrize("procedure", [certify, certify_constant])
@pytest.mark.parametrize("n", [25, 46, 75])
def test_certify_exact_failure_probability_on_sorted_coin_tosses(n, procedure):
    """With a constant column, the number of heads determines the table."""
    delta = 0.01
    head_counts = np.arange(1, n)
    head_probabilities = np.linspace(0, 1, 1_001)[:, None]
    certificates = [procedure(np.zeros(n), np.arange(n) < count, delta) for count in head_counts]
    predicts_heads = [certificate.predict([0])[0] for certificate in certificates]
    expected_risks = np.where(predicts_heads, 1 - head_probabilities, head_probabilities)
    is_false = expected_risks > [certificate.bound for certificate in certificates]
    table_probabilities = stats.binom.pmf(head_counts, n, head_probabilities)
    assert (table_probabilities * is_false).sum(axis=1).max() <= delta


def test_certify_counts_unlisted_classes_as_errors():
    class_count = 22
    y = np.array([0, 1] * 90 + list(range(2, class_count)))
    certificate = certify(np.minimum(y, 1), y)
    unlisted_count = class_count - len(certificate.codebook.classes)
    assert certificate.errors >= unlisted_count > 0


def test_certify_partition_codebook_is_independent_of_scored_rows():
    codebook_size = 50

    def describe_codebook(X, y):
        certificates = certify_partition(
            read_labelled_table(X, y, None, True),
            codebook_rows=np.arange(codebook_size),
            scored_rows=np.arange(codebook_size, 400),
            header="",
            delta=0.05,
        )
        codebook = certificates[0].codebook
        conditions = [
            cuts.format_condition(cut, cuts.name)
            for cuts in codebook.column_cuts
            for cut in range(len(cuts))
        ]
        return codebook.code, list(codebook.classes), conditions

    X, y = make_population("rare classes")
    other_rows = X.assign(size=-X["size"], partly_missing=np.nan, town="elsewhere", colour=None)
    modified_X = pd.concat([X[:codebook_size], other_rows[codebook_size:]])
    modified_y = np.append(y[:codebook_size], y[codebook_size:] + 1_000)
    assert describe_codebook(modified_X, modified_y) == describe_codebook(X, y)


def test_candidates_partition_is_independent_of_scored_rows(noisy_sample):
    def collect_thresholds(X, y):
        return {
            candidate.set_aside: list(candidate.codebook.column_cuts[0].thresholds)
            for candidate in candidates(X, y)
        }

    X, y = noisy_sample
    n = len(y)
    is_always_scored = np.ones(n, dtype=bool)
    is_always_scored[compute_fixed_permutation(n)[: max(list_codebook_sizes(n))]] = False
    modified_X = X.assign(size=X["size"].mask(is_always_scored, 1.0))
    assert collect_thresholds(modified_X, y ^ is_always_scored) == collect_thresholds(X, y)


def test_candidates_message_determines_tree_errors_and_bound(noisy_sample):
    X, y = noisy_sample
    n = len(y)
    sizes = list_codebook_sizes(n)
    assert sizes == [20, 40, 80, 100]
    header_length = 2
    for candidate in candidates(X, y):
        header = candidate.message[:header_length]
        codeword = candidate.message[header_length:]
        assert sizes[int(header, 2)] == candidate.set_aside
        assert candidate.codebook.code.decode(codeword) == candidate.tree
        assert candidate.bits >= 3 * len(trees.list_splits(candidate.tree)) + header_length

        scored_rows = compute_fixed_permutation(n)[candidate.set_aside :]
        assert np.sum(candidate.predict(X.iloc[scored_rows]) != y[scored_rows]) == candidate.errors

        error_counts = [candidate.errors, np.sum(candidate.predict(X) != y)]
        log_tail = stats.binom.logcdf(error_counts, [len(scored_rows), n], candidate.bound).max()
        assert log_tail == pytest.approx(np.log(0.05) - candidate.bits * np.log(2), rel=1e-6)


def test_certify_rejects_row_identifiers_but_not_independent_integers():
    rng = np.random.default_rng(4)
    n = 300
    X = pd.DataFrame({"Id": np.arange(n) + 1_001})
    y = np.sort(rng.integers(2, size=n))
    for rows in (np.arange(n), rng.permutation(n)[:100]):
        with pytest.raises(ValueError, match="'Id' appears to be a row identifier"):
            certify(X.iloc[rows], y[rows])
    for range_size in (300, 30_000, 10**9):
        assert certify(rng.integers(range_size, size=n), y).bound > 0.5
