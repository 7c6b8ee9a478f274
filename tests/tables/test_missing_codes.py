"""A missing-value code is named wherever a table enters, and a real extreme value is not."""

import numpy as np
import pandas as pd
import pytest

from occamlit import tables

NORMAL = np.random.default_rng(0).normal(size=60)
RATINGS = np.arange(60) % 5 + 1
# A column's real values, and the codes that replace its first cells.
CODED_COLUMNS = {
    "negative": (NORMAL, [-200] * 3),
    "single": (NORMAL, [99999]),
    "within one range": (1_500 + 400 * NORMAL, [-200] * 3),
    "two codes": (RATINGS, [98, 99, 99]),
    "minus one": (np.arange(60) % 40 + 1, [-1] * 5),
    "decimal": (NORMAL, [999.9] * 2),
}
REAL_COLUMNS = {
    "signs": np.sign(NORMAL.round()),
    "rounded to minus one": np.arange(60) % 14 - 1,
    "ages to 99": np.arange(60) % 50 + 50,
    "prices": np.append(np.arange(58) % 10 * 5 + 4.99, [99.99] * 2),
    "round hundreds": 100 * (RATINGS - 3),
    "far value of another form": np.append(NORMAL[1:], 12_345),
}


def make_table(values, codes=()):
    return pd.DataFrame({"x": np.append(codes, values[len(codes) :]), "y": NORMAL[::-1]})


@pytest.mark.parametrize("case", CODED_COLUMNS)
def test_split_and_compare_name_codes(case):
    values, codes = CODED_COLUMNS[case]
    table = make_table(values, codes)
    for call in (lambda: tables.split(table, "y"), lambda: tables.compare(table["y"], table["x"])):
        with pytest.raises(ValueError, match="missing-value code") as caught:
            call()
        assert all(f"{code} appears" in str(caught.value) for code in codes)
    X, y = tables.split(table, "y", keep_values=codes)
    assert tables.compare(X, y, keep_values=codes).parameters[:2] == [1, 2]


@pytest.mark.parametrize("case", REAL_COLUMNS)
def test_split_accepts_real_extreme_values(case):
    X, _ = tables.split(make_table(REAL_COLUMNS[case]), "y")
    np.testing.assert_array_equal(X["x"], REAL_COLUMNS[case])


def test_prepare_applies_na_values_to_data_frame():
    table = make_table(NORMAL, [-999] * 2)
    assert tables.prepare(table, "y", na_values=[-999]).X["x"].isna().sum() == 2
    assert table["x"][0] == -999


def test_prepare_limits_code_remedy_to_coded_column(tmp_path):
    path = tmp_path / "table.csv"
    make_table(RATINGS, [99, 99]).assign(mass=np.arange(60) % 30 + 80).to_csv(path, index=False)
    with pytest.raises(ValueError, match="na_values") as caught:
        tables.prepare(path, "y")
    X = tables.prepare(path, "y", **caught.value.problems[0].remedies[0].options).X
    assert X.isna().sum().to_dict() == {"x": 2, "mass": 0}
