"""A certificate's rules, predictions and statement."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest

from occamlit.certificates import certify

X = pd.DataFrame(np.random.default_rng(0).random((400, 2)), columns=["a", "b"])
Y = (X["a"] > 0.5).to_numpy()
INTEGERS = np.where(Y, 7, 2)
STRINGS = np.where(Y, "red", "blue")

# The certified table, the new rows, and the expected message.
INCOMPATIBLE_TABLES = {
    "absent column": (X, X[["b"]], "column 'a', which is not in X"),
    "text for numbers": (X, X.astype(str), "'a' held numbers.*now holds text"),
    "infinite cell": (X, X.assign(a=np.inf), "'a' is infinite"),
    "row as list": (X, [0.1, 0.2], "2 columns.*single row"),
    "row as Series": (X, X.iloc[5], "2 columns.*single row"),
    "numbers for text": (pd.Categorical(INTEGERS.astype(str)), INTEGERS, "were text.*numbers now"),
    "numbers for intervals": (
        pd.cut(INTEGERS, [0, 5, 10]),
        INTEGERS,
        "were Interval objects.*numbers now",
    ),
}


def test_rules_agree_with_predict():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"a": rng.normal(size=2_000) / 3, "c": rng.choice(list("pqrs"), 2_000)})
    y = (table["a"] > 0.1) + 2 * table["c"].isin(["p", "s"])
    certificate = certify(table, y)
    program = compile(certificate.rules.replace("predict", "label ="), "rules", "exec")
    rows = table.to_dict("records")
    for row in rows:
        exec(program, row)
    predictions = certificate.predict(table)
    assert [row["label"] for row in rows] == list(predictions)
    assert set(predictions) == {0, 1, 2, 3}


@pytest.mark.parametrize(
    "y",
    [
        Y,
        INTEGERS,
        STRINGS,
        INTEGERS / 4,
        pd.Categorical(STRINGS),
        pd.array(INTEGERS, dtype="Int64"),
        list(STRINGS),
    ],
)
def test_predict_returns_original_labels(y):
    assert list(certify(INTEGERS, y).predict(INTEGERS)) == list(y)


def test_predict_matches_columns_by_name():
    table = X.assign(colour=STRINGS)
    reordered = table.assign(extra=1).iloc[:, ::-1]
    np.testing.assert_array_equal(certify(table, Y).predict(reordered), Y)


def test_predict_matches_integer_column_names_by_name():
    table = pd.DataFrame(X.to_numpy())
    certificate = certify(table[[1, 0]], Y)
    predictions = certificate.predict(table)
    assert np.mean(predictions == Y) > 0.95
    np.testing.assert_array_equal(predictions, certificate.predict(X[["b", "a"]].to_numpy()))


@pytest.mark.parametrize("cells", [["mauve", None], [np.nan, np.nan]])
def test_predict_takes_else_branch_for_unlisted_categories(cells):
    certificate = certify(X.assign(colour=STRINGS), Y)
    else_class = certificate.rules.endswith("True")
    assert list(certificate.predict(pd.DataFrame({"colour": cells}))) == [else_class] * 2


def test_predict_accepts_all_missing_column_after_pickling():
    certificate = pickle.loads(pickle.dumps(certify(X, Y)))
    assert list(certificate.predict(pd.DataFrame({"a": [None, None]}))) == [False, False]


@pytest.mark.parametrize("case", INCOMPATIBLE_TABLES)
def test_predict_rejects_incompatible_table(case):
    certified_table, new_table, message = INCOMPATIBLE_TABLES[case]
    certificate = certify(certified_table, Y)
    with pytest.raises(ValueError, match=message):
        certificate.predict(new_table)


def test_repr_rounds_up_and_states_assumption():
    text = repr(dataclasses.replace(certify(X, Y), bound=0.080001, delta=1e-6))
    assert text.startswith("Error at most 8.01%, with 99.9999% confidence.")
    assert "time series" in " ".join(text.split())
