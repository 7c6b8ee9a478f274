"""``certify`` accepts every supported type of input, and names the cause when it rejects one."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_digits

from occamlit.certificates import certify
from occamlit.tables import columns

ROW_COUNT = 400
X = pd.DataFrame(np.random.default_rng(0).random((ROW_COUNT, 2)), columns=["a", "b"])
Y = (X["a"] > 0.5).to_numpy()
INTEGERS = np.where(Y, 7, 2)
STRINGS = np.where(Y, "red", "blue")
DATES = pd.Timestamp("2020-01-01") + pd.to_timedelta(INTEGERS, unit="D")

# A column that determines Y, and the start of the expected condition.
PREDICTIVE_COLUMNS = {
    "huge": (INTEGERS * 2e307, "x > 9e+307"),
    "tiny": (INTEGERS * 1e-300, "x > 4"),
    "subnormal": (INTEGERS * 5e-324, "x > 1e-323"),
    "opposite extremes": (np.where(Y, 1.7e308, -1.7e308), "x > 0"),
    "beyond float32": (1e15 + INTEGERS, "x > 1000000000000004"),
    "nullable integers": (pd.array(np.where(Y, 3, None), dtype="Int64"), "x is not missing"),
    "numbers as objects": (pd.Series(INTEGERS, dtype=object), "x > 4"),
    "decimals": ([Decimal(int(value)) for value in INTEGERS], "x > 4"),
    "booleans": (Y, "x in {"),
    "nullable booleans": (pd.array(np.where(Y, True, None), dtype="boolean"), "x in {"),
    "text": (STRINGS, "x in {'"),
    "nullable text": (pd.array(np.where(Y, "red", None), dtype="string"), "x in {"),
    "NumPy text as objects": (pd.Series(list(STRINGS), dtype=object), "x in {'"),
    "declared codes": (pd.Categorical(INTEGERS.astype(str), categories=["2", "7", "9"]), "x in {'"),
    "integer categories": (pd.Categorical(INTEGERS), "x in {"),
    "intervals": (pd.cut(INTEGERS, [0, 5, 10]), "x in {Interval"),
    "dates": (DATES, "x > 2020-01-05 12:00:00"),
    "time zone": (DATES.tz_localize("UTC").tz_convert("Asia/Tokyo"), "x > 2020-01-05 12"),
    "date objects": (DATES.date, "x > 2020-01-05 12"),
    "missing dates": (DATES.where(Y), "x is not missing"),
    "durations": (pd.to_timedelta(INTEGERS, unit="h"), "x > 0 days 04:30:00"),
}
INVALID_COLUMNS = {
    "infinity": (X["b"].mask(X.index == 7, -np.inf), "'b' is infinite in row 7"),
    "numeric text": (X["b"].astype(str), "'b' holds numbers stored as text"),
    "decimal comma": ([f"{k},5" for k in range(ROW_COUNT)], "'b' holds numbers.*'0,5'.*load"),
    "currency": ([f"${k},000" for k in range(ROW_COUNT)], "'b' holds numbers"),
    "missing marker": (["?"] * 300 + list(range(100)), r"'b' holds numbers.*mixed with '\?'"),
    "unit": ([f"{k} kg" for k in range(ROW_COUNT)], "'b' holds numbers"),
    "date text": (DATES.strftime("%d/%m/%Y"), "'b' holds dates.*dayfirst"),
    "dates and text": (["unknown", *DATES[1:]], "'b' holds dates"),
    "durations and text": (["unknown", *(DATES - DATES[0])[1:]], "'b' holds dates or durations"),
    "lists": ([[1]] * ROW_COUNT, "'b' holds lists"),
    "complex": (1j, "'b' holds lists, complex"),
}
INVALID_SHAPES = {
    "missing name": (X.set_axis([np.nan, "b"], axis=1), Y, "missing value for its name"),
    "duplicate name": (X.set_axis(["a", "a"], axis=1), Y, "more than one column is named 'a'"),
    "too few rows": (X[:19], Y[:19], "too few rows.*19"),
    "no columns": (X[[]], Y, "no columns"),
    "sparse": (sparse.csr_array(X), Y, "toarray"),
    "file name": ("table.csv", Y, "must be a DataFrame"),
    "scalar target": (X, "a", "y must be one column"),
    "two targets": (X, X, "y must be one column"),
    "unequal lengths": (X, Y[1:], "400 rows but y has 399"),
    "reversed index": (X, pd.Series(Y)[::-1], "index labels.*different positions"),
    "shifted index": (X[:-1], pd.Series(Y)[1:], "index labels.*different positions"),
}
INVALID_TARGETS = {
    "missing": (
        pd.Series(STRINGS, name="kind").mask(X.index == 5),
        "'kind' is missing in 1.*row 5",
    ),
    "empty string": (["", *STRINGS[1:]], "'y' is missing in 1 of"),
    "infinite": (np.where(Y, np.inf, 0), "'y' is infinite"),
    "single class": (["yes"] * ROW_COUNT, "single class 'yes'"),
    "many integers": ((X["a"] * 1_000).astype(int), "'a' appears to be continuous"),
    "fractions": (X["a"], "'a' appears to be continuous"),
}


@pytest.mark.parametrize("case", PREDICTIVE_COLUMNS)
def test_certify_learns_from_each_column_type(case):
    cells, condition = PREDICTIVE_COLUMNS[case]
    table = pd.DataFrame({"noise": X["b"], "x": cells})
    certificate = certify(table, Y)
    assert certificate.errors == 0
    assert certificate.bound < 0.05
    assert certificate.rules.startswith(f"if {condition}")
    for row_count in (ROW_COUNT, 1, 0):
        assert list(certificate.predict(table[:row_count])) == list(Y[:row_count])


@pytest.mark.parametrize("dtype", ["float16", "longdouble", ">i4", ">f8"])
def test_certify_is_invariant_to_label_dtype(dtype):
    certificate = certify(X, INTEGERS.astype(dtype))
    assert certificate.bound == certify(X, INTEGERS).bound
    assert set(certificate.predict(X)) == {2, 7}


@pytest.mark.parametrize("dtype", [object, "boolean"])
def test_certify_is_invariant_to_boolean_dtype(dtype):
    """A missing cell in a scored row changes the dtype, and the code must not depend on that."""
    flags = X > 0.5
    y = flags["a"] & flags["b"]
    expected = certify(flags, y)
    certificate = certify(flags.astype(dtype), y)
    assert expected.errors == 0
    assert certificate.message == expected.message
    assert certificate.rules == expected.rules
    assert list(certificate.predict(flags)) == list(expected.predict(flags.astype("boolean")))


@pytest.mark.parametrize(
    "table",
    [X.to_numpy(), X.to_numpy().tolist(), X.astype(object), X.convert_dtypes()],
    ids=["array", "list", "objects", "nullable"],
)
def test_certify_is_invariant_to_container_type(table):
    expected = certify(X, Y)
    certificate = certify(table, Y[:, None])
    assert certificate.message == expected.message
    np.testing.assert_array_equal(certificate.predict(X), expected.predict(X.to_numpy()))


def test_certify_ignores_text_identifiers():
    y = np.random.default_rng(2).integers(2, size=ROW_COUNT)
    certificate = certify(pd.DataFrame({"id": [f"patient-{k}" for k in range(ROW_COUNT)]}), y)
    assert certificate.bound > 0.5
    assert certificate.rules.startswith("predict")


def test_certify_returns_leaf_for_constant_columns():
    certificate = certify(np.zeros((ROW_COUNT, 3)), X["a"] > 0.2)
    assert certificate.rules == "predict True"
    assert certificate.predict(np.ones((2, 3))).all()


def test_certify_separates_many_classes_by_category():
    y = np.random.default_rng(3).integers(40, size=5_000)
    assert certify([f"shop {label}" for label in y], y).bound < 0.1


def test_certify_tightness_on_digits():
    X, y = load_digits(return_X_y=True)
    assert certify(X[y < 2], y[y < 2]).bound <= 0.10
    assert certify(X, y % 2).bound <= 0.22


@pytest.mark.parametrize("case", INVALID_COLUMNS)
def test_certify_rejects_invalid_column(case):
    cells, message = INVALID_COLUMNS[case]
    with pytest.raises(ValueError, match=message):
        certify(X.assign(b=cells), Y)


@pytest.mark.parametrize("case", INVALID_SHAPES)
def test_certify_rejects_invalid_shape_or_labels(case):
    table, y, message = INVALID_SHAPES[case]
    with pytest.raises(ValueError, match=message):
        certify(table, y)


@pytest.mark.parametrize("case", INVALID_TARGETS)
def test_certify_rejects_invalid_target(case):
    y, message = INVALID_TARGETS[case]
    with pytest.raises(ValueError, match=message):
        certify(X, y)


@pytest.mark.parametrize("delta", [0, 1, 5, np.nan, [0.1, 0.2]])
def test_certify_rejects_invalid_delta(delta):
    with pytest.raises(ValueError, match="delta"):
        certify(X, Y, delta)


def test_certify_rejects_too_many_cells(monkeypatch):
    monkeypatch.setattr(columns, "MAX_CELLS", X.size - 1)
    with pytest.raises(ValueError, match="800 cells.*random sample"):
        certify(X, Y)


@pytest.mark.parametrize("missing_module", ["pandas", "sklearn"])
def test_certify_reports_missing_extra_on_first_use(missing_module):
    program = (
        "import sys\n"
        f"sys.modules[{missing_module!r}] = None\n"
        "from occamlit import certificates\n"
        "from occamlit.certificates import coding, trees\n"
        "print('imported')\n"
        "certificates.certify\n"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert result.stdout.strip() == "imported"
    assert result.stderr.splitlines()[-1].count('pip install ".[data]"') == 1
