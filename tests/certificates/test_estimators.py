"""``certify_estimator`` gives the exact test-set bound, from a fit that never saw the test rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from occamlit.certificates import certify_estimator
from occamlit.tables.shuffling import compute_fixed_permutation
from tests.certificates.test_certification import INTEGERS, PREDICTIVE_COLUMNS, ROW_COUNT, X, Y

NOISY_Y = Y ^ (np.random.default_rng(1).random(ROW_COUNT) < 0.2)
TEST_ROWS = compute_fixed_permutation(ROW_COUNT)[220:]


@pytest.mark.parametrize("case", PREDICTIVE_COLUMNS)
def test_certify_estimator_learns_from_each_column_type(case):
    table = pd.DataFrame({"noise": X["b"], "x": PREDICTIVE_COLUMNS[case][0]})
    certificate = certify_estimator(table, Y)
    assert certificate.errors == 0
    for row_count in (ROW_COUNT, 1, 0):
        assert list(certificate.predict(table[["x", "noise"]][:row_count])) == list(Y[:row_count])


def test_certify_estimator_bound_inverts_binomial_tail_of_test_errors():
    certificate = certify_estimator(X, NOISY_Y, DecisionTreeClassifier(), 0.01)
    error_count = np.sum(certificate.predict(X.iloc[TEST_ROWS]) != NOISY_Y[TEST_ROWS])
    assert (certificate.errors, certificate.scored, certificate.trained) == (error_count, 180, 220)
    assert stats.binom.cdf(error_count, 180, certificate.bound) == pytest.approx(0.01)


def test_certify_estimator_choice_and_fit_are_independent_of_test_rows():
    table = X.assign(colour=np.where(NOISY_Y, "red", "blue"), b=X["b"].mask(X["b"] < 0.1))
    modified_table, modified_y = table.copy(), Y.astype(int)
    modified_table.loc[TEST_ROWS, "a"] *= -100
    modified_table.loc[TEST_ROWS, "colour"] = "green"
    modified_y[TEST_ROWS] = 2
    expected = certify_estimator(table, Y.astype(int))
    certificate = certify_estimator(modified_table, modified_y)
    assert certificate.predictor.encoders == expected.predictor.encoders
    np.testing.assert_array_equal(certificate.predict(table), expected.predict(table))
    assert certificate.bound == 1


def test_certify_estimator_refits_clone_reproducibly():
    forest = RandomForestClassifier(5, warm_start=True).fit(X.to_numpy(), NOISY_Y)
    first, second = (certify_estimator(X, NOISY_Y, forest) for _ in range(2))
    assert first.bound == second.bound > 0.2
    assert forest.random_state is None


def test_certify_estimator_passes_table_to_pipeline_that_encodes_it():
    table = X.assign(colour=np.where(Y, "red", "blue"))
    encoder = make_column_transformer((OneHotEncoder(), ["colour"]))
    certificate = certify_estimator(table, Y, make_pipeline(encoder, LogisticRegression()))
    assert list(certificate.predict(table)) == list(Y)


def test_certify_estimator_passes_table_to_estimator_that_names_categories():
    table = X.assign(colour=np.where(NOISY_Y, "red", "blue"))
    estimator = HistGradientBoostingClassifier(max_iter=10, categorical_features=["colour"])
    assert certify_estimator(table, NOISY_Y, estimator).errors == 0


def test_certify_estimator_seeds_nested_splitter():
    search = GridSearchCV(LogisticRegression(), {"tol": [0.01]}, cv=KFold(2, shuffle=True))
    assert certify_estimator(X, Y, search).estimator.cv.random_state == 0
    assert search.cv.random_state is None


def test_certify_estimator_passes_original_labels_and_counts():
    y = np.where(NOISY_Y, "yes", "no")
    weighted = LogisticRegression(class_weight={"yes": 1e6, "no": 1})
    assert set(certify_estimator(X, y, weighted).predict(X)) == {"yes"}
    counts = np.column_stack([INTEGERS, 9 - INTEGERS])
    assert certify_estimator(counts, Y, MultinomialNB()).errors == 0


@pytest.mark.parametrize("classes", [[0.5, 1.5], [1, "one"], pd.to_datetime(["2020", "2021"])])
def test_certify_estimator_returns_labels_that_scikit_learn_rejects(classes):
    y = pd.Series(classes).iloc[Y.astype(int)].to_numpy()
    assert list(certify_estimator(INTEGERS, y, DecisionTreeClassifier()).predict(INTEGERS)) == list(
        y
    )


@pytest.mark.parametrize("estimator", [None, LogisticRegression()])
def test_certify_estimator_accepts_one_class_among_training_rows(estimator):
    certificate = certify_estimator(X, np.arange(ROW_COUNT) == TEST_ROWS[0], estimator)
    assert certificate.errors == 1
    assert "better than guessing" in " ".join(repr(certificate).split())


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (LinearRegression(), "must be a scikit-learn classifier"),
        (LogisticRegression, "must be a scikit-learn classifier"),
        (0.05, "must be a scikit-learn classifier"),
        (FrozenEstimator(LogisticRegression().fit(X, Y)), "fitted to the test rows"),
    ],
)
def test_certify_estimator_rejects_invalid_estimator(estimator, message):
    with pytest.raises(ValueError, match=message):
        certify_estimator(X, Y, estimator)


def test_certify_estimator_tightness_on_digit_parity():
    pixels, digits = load_digits(return_X_y=True)
    assert certify_estimator(pixels, digits % 2).bound < 0.03
