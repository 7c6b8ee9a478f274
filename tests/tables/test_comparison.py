"""The scores of ``compare`` match those of ``families.Polynomials`` and of statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.datasets import load_diabetes

from occamlit import Sample, families, selection, tables
from occamlit.bounds import vc
from occamlit.tables.additive import BLOCK_ROWS
from occamlit.tables.shuffling import compute_canonical_permutation

MASS = pd.DataFrame({"mass": np.arange(30) / 4 + 0.1})
INVALID_INPUTS = {
    "categorical target": (
        MASS,
        pd.Series(["crème", "plain"] * 15, name="kind"),
        "'kind' holds categories.*certify",
    ),
    "constant target": (MASS, np.ones(30), "range of 0"),
    "identifier column": (
        MASS.assign(kind=[f"id {index}" for index in range(30)]),
        range(30),
        "'kind' has 30 categories",
    ),
    "too many columns": (np.eye(30), range(30), "at most 15 terms"),
    "constant columns": (np.ones((30, 2)), range(30), "every column is constant"),
}


@pytest.fixture
def mixed_table():
    """Numeric, categorical, collinear and partly missing columns, with a quadratic target."""
    rng = np.random.default_rng(0)
    n = 300
    X = pd.DataFrame({"a": rng.normal(size=n), "b": rng.random(n), "c": rng.choice(list("pqr"), n)})
    X["collinear"] = 2 * X["a"]
    y = X["a"] ** 2 + X["b"] + (X["c"] == "q") + rng.normal(size=n) / 2
    X.loc[:20, "b"] = np.nan
    return X, y


def test_compare_matches_polynomials_on_one_column():
    X, y = load_diabetes(return_X_y=True)
    x = X[:, 2]
    order = compute_canonical_permutation([x, y])
    sample = Sample(x[order], y[order])
    comparison = tables.compare(x * 1e9 + 1e9, y)
    shared_delta = 2 * 0.05 / 7  # vc.epsilon assumes two families, and there are seven
    for degree, scores in comparison.scores.iterrows():
        family = families.Polynomials(degree)
        penalty = vc.epsilon(family.vc_dim, len(y), shared_delta, np.ptp(y) ** 2)
        assert scores["SRM"] == pytest.approx(selection.erm(family, sample) + penalty)
        assert scores["hold-out"] == pytest.approx(selection.holdout(family, sample))
        assert scores["5-fold"] == pytest.approx(selection.cross_validation(family, sample))
    assert comparison.chosen == comparison.scores.idxmin().to_dict()


def test_compare_matches_polynomials_across_blocks():
    rng = np.random.default_rng(1)
    offset = 1e6
    x = rng.random(3 * BLOCK_ROWS + 5)
    y = offset + np.sin(6 * x) + rng.normal(size=len(x))
    order = compute_canonical_permutation([x, y])
    sample = Sample(x[order], y[order] - offset)
    rules = [selection.erm, selection.holdout, selection.cross_validation]
    expected = [rule(families.Polynomials(3), sample) for rule in rules]
    scores = tables.compare(x, y).scores.loc[3, ["ERM", "hold-out", "5-fold"]]
    assert scores.tolist() == pytest.approx(expected, rel=1e-8)


def test_compare_matches_statsmodels_on_mixed_columns(mixed_table):
    X, y = mixed_table
    data = X.assign(y=y, is_missing=X["b"].isna(), b=X["b"].fillna(0))
    reference = smf.ols("y ~ a + I(a**2) + b + I(b**2) + is_missing + c", data).fit()
    comparison = tables.compare(X, y)
    scores = comparison.scores.loc[2, ["AIC", "BIC"]]
    assert scores.tolist() == pytest.approx([reference.aic, reference.bic])
    assert comparison.parameters[:3] == [1, 6, 8]
    assert comparison.chosen["BIC"] == 2
    assert comparison.chosen["ERM"] == 6


def test_compare_is_invariant_to_row_order(mixed_table):
    X, y = mixed_table
    rows = y.sort_values().index
    sorted_scores = tables.compare(X.loc[rows], y[rows]).scores
    pd.testing.assert_frame_equal(sorted_scores, tables.compare(X, y).scores)


def test_compare_chooses_least_degree_with_exact_fit_on_dates():
    comparison = tables.compare(pd.date_range("2020-01-01", periods=20), np.arange(20) * 3.0)
    assert {comparison.chosen[rule] for rule in ("ERM", "AIC", "BIC", "5-fold")} == {1}
    assert comparison.scores["SRM"].iloc[-1] == np.inf


def test_comparison_repr_states_assumptions(mixed_table):
    assert "time series" in " ".join(repr(tables.compare(*mixed_table)).split())


@pytest.mark.parametrize("case", INVALID_INPUTS)
def test_compare_rejects_invalid_input(case):
    X, y, message = INVALID_INPUTS[case]
    with pytest.raises(ValueError, match=message):
        tables.compare(X, y)


@pytest.mark.parametrize("far_value", [99_999, -3e12])
def test_compare_keeps_every_term_with_one_far_value(far_value):
    rng = np.random.default_rng(2)
    x = rng.normal(size=300)
    y = x**3 - 2 * x + 0.3 * rng.normal(size=300)
    x[0] = far_value
    comparison = tables.compare(x, y)
    assert comparison.parameters == [1, 2, 3, 4, 5, 6, 7]
    assert comparison.chosen["BIC"] == 4
    # One coefficient fits the far row, and the other rows then get a cubic.
    cubic = np.polynomial.Polynomial.fit(x[1:], y[1:], 3)
    expected = np.sum((cubic(x[1:]) - y[1:]) ** 2) / 300
    assert comparison.scores.loc[4, "ERM"] == pytest.approx(expected, rel=1e-3)
    # The fold without that row extrapolates the cubic to it.
    assert comparison.scores.loc[3, "5-fold"] == pytest.approx(far_value**6 / 300, rel=0.2)
    assert f"{far_value:.0f} in 0" in comparison.notes[-1]
    assert any("is useless" in note for note in comparison.notes)


def test_comparison_notes_explain_constant_choice_on_exact_line():
    x = np.random.default_rng(3).uniform(0, 35, size=100)
    comparison = tables.compare(x, 1.8 * x + 32)
    best, srm = comparison.notes
    assert best.startswith("Degree 1 has the least")
    assert "too small for SRM" in srm
    assert comparison.chosen["SRM"] == 0


def test_comparison_notes_name_time_series():
    walks = np.random.default_rng(4).normal(size=(200, 2)).cumsum(axis=0)
    assert "not independent" in tables.compare(walks[:, 0], walks[:, 1]).notes[-1]
