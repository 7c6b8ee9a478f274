"""Tables that would get a false bound are rejected, and i.i.d. tables are not."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

from benchmarks import screening
from occamlit import certificates, tables

ROW_COUNT = 120
SORTED_CLASSES = np.arange(ROW_COUNT) >= ROW_COUNT / 2
GAPS = np.random.default_rng(0).integers(1, 400, ROW_COUNT)
START = pd.Timestamp("2020-01-01")
IDENTIFIERS = {
    "one repeat": np.minimum(np.arange(ROW_COUNT), ROW_COUNT - 2),
    "spaced": 100 * np.arange(ROW_COUNT),
    "two blocks": np.arange(ROW_COUNT) + 10**6 * SORTED_CLASSES,
    "daily": START + pd.to_timedelta(np.arange(ROW_COUNT), "D"),
}
ORDERED_IDENTIFIERS = {
    "irregular gaps": GAPS.cumsum(),
    "sorted again within classes": GAPS.cumsum()[np.lexsort((GAPS, SORTED_CLASSES))],
    "repeats": (GAPS * (GAPS > 50)).cumsum(),
    "descending": -GAPS.cumsum(),
    "missing cells": np.where(GAPS > 40, GAPS.cumsum(), np.nan),
    "timestamps": START + pd.to_timedelta(GAPS.cumsum(), "min"),
    "weekly batches": START + pd.to_timedelta(np.arange(ROW_COUNT) // 10, "W"),
}
PROCEDURES = [certificates.certify, certificates.certify_estimator, tables.compare]


def draw_copies(columns, copy_count=4):
    """Resample rows of ``columns``, each with a fair coin toss as its class."""
    rng = np.random.default_rng(1)
    X = pd.DataFrame(columns(rng))
    rows = rng.integers(len(X), size=copy_count * len(X))
    return X.iloc[rows].reset_index(drop=True), rng.integers(2, size=len(X))[rows], rows


@pytest.mark.parametrize("procedure", PROCEDURES)
def test_procedures_reject_copies_with_count_and_accept_each_remedy(procedure):
    X, y, persons = draw_copies(lambda rng: rng.normal(size=(40, 2)).round(2))
    copy_count = len(y) - len(set(persons))
    with pytest.raises(ValueError, match=f"{copy_count} of the 160.*drop_dup.*groups=.*assume_"):
        procedure(X, y)
    is_first = ~X.duplicated()
    assert "independent" in repr(procedure(X[is_first], y[is_first]))
    assert "group" in repr(procedure(X, y, groups=persons))
    assert "independent" in repr(procedure(X, y, assume_independent=True))


@pytest.mark.parametrize(
    "columns",
    [
        lambda rng: rng.normal(size=60),
        lambda rng: rng.normal(100, 12, size=(60, 2)).round(),
        lambda rng: rng.integers(2, size=(200, 20)),
        lambda rng: rng.choice(list("abcde"), size=(200, 8)),
    ],
    ids=["one measurement", "two rounded measurements", "binary", "categories"],
)
def test_certify_rejects_resampled_rows(columns):
    X, y, _ = draw_copies(columns)
    for table in (X, X.assign(name=X.index.map("row {}".format))):
        with pytest.raises(ValueError, match="exact copies"):
            certificates.certify(table, y)


def test_certify_rejects_copies_of_twelve_persons():
    X, y, _ = draw_copies(lambda rng: rng.normal(100, 12, size=(12, 2)).round(1), copy_count=20)
    with pytest.raises(ValueError, match="exact copies"):
        certificates.certify(X, y)


def test_certify_accepts_attributes_of_twelve_months():
    rng = np.random.default_rng(11)
    months = rng.integers(12, size=240)
    X = np.column_stack([months, rng.normal(size=(12, 2))[months]])
    assert certificates.certify(X, months > 5).errors == 0


def test_certify_rejects_consecutive_day_numbers():
    with pytest.raises(ValueError, match="'day' appears to be a row identifier"):
        certificates.certify(pd.DataFrame({"day": range(ROW_COUNT)}), GAPS % 2)


@pytest.mark.parametrize("case", IDENTIFIERS | ORDERED_IDENTIFIERS)
def test_certify_rejects_identifier_in_sorted_table(case):
    X = pd.DataFrame({"x": (IDENTIFIERS | ORDERED_IDENTIFIERS)[case]})
    orders = [X.index, np.random.default_rng(2).permutation(ROW_COUNT)]
    for rows in orders[: 1 + (case in IDENTIFIERS)]:
        with pytest.raises(ValueError, match="'x' appears to be a row identifier"):
            certificates.certify(X.iloc[rows], SORTED_CLASSES[rows], assume_independent=True)


def test_certify_rejects_shuffled_identifier_by_name():
    rows = np.random.default_rng(2).permutation(ROW_COUNT)
    with pytest.raises(ValueError, match="'PatientID'.*named like one"):
        certificates.certify(pd.DataFrame({"PatientID": GAPS.cumsum()[rows]}), SORTED_CLASSES[rows])


def test_certify_accepts_sorted_separating_measurement():
    incomes = np.sort(np.random.default_rng(10).normal(40_000, 8_000, 400).round())
    assert certificates.certify(incomes, incomes > 40_000).bound < 0.1


def test_certify_accepts_uninformative_dates():
    y = np.random.default_rng(3).integers(2, size=ROW_COUNT)
    assert certificates.certify(IDENTIFIERS["daily"], y).bound > 0.5


def test_certify_rejects_unnamed_key_of_persons():
    rng = np.random.default_rng(4)
    persons = rng.integers(50, size=300)
    X = pd.DataFrame({"height": rng.normal(size=50)[persons], "pulse": rng.normal(size=300)})
    y = rng.integers(2, size=50)[persons]
    with pytest.raises(ValueError, match="'height' appears to identify.*groups='height'"):
        certificates.certify(X, y)
    assert certificates.certify(X, y, groups="height").codebook.column_names == ("pulse",)


@pytest.mark.parametrize("shape", [(100, 12, 5), (100, 3, 50)], ids=["ratings", "measurements"])
def test_certify_rejects_long_table_with_constant_attributes(shape):
    person_count, column_count, level_count = shape
    rng = np.random.default_rng(8)
    waves, persons = np.divmod(np.arange(3 * person_count), person_count)
    attributes = pd.DataFrame(rng.integers(level_count, size=(person_count, column_count))[persons])
    X = attributes.assign(wave=waves, pulse=rng.integers(60, 90, size=len(waves)))
    with pytest.raises(ValueError, match="300 rows appear to come from 100 persons"):
        certificates.certify(X, rng.integers(2, size=person_count)[persons])


def test_certify_accepts_survey_with_constant_responses():
    rng = np.random.default_rng(9)
    answers = rng.integers(1, 6, size=(1_000, 15))
    answers[:400] = answers[:400, :1]
    assert certificates.certify(answers, rng.integers(2, size=1_000)).bound > 0.5


@pytest.mark.parametrize("class_count", [2, 3])
def test_certify_rejects_target_encoding(class_count):
    rng = np.random.default_rng(5)
    y = pd.Series(rng.integers(class_count, size=200))
    town_means = (y == 1).groupby(rng.integers(60, size=200)).transform("mean")
    with pytest.raises(ValueError, match="computed from the target"):
        certificates.certify(town_means.round(3), y)


@pytest.mark.parametrize("design", screening.FAULTY_DESIGNS)
def test_prepare_rejects_faulty_designs(design):
    rng = np.random.default_rng(6)
    assert all(screening.is_rejected(screening.FAULTY_DESIGNS[design](rng, 400)) for _ in range(5))


def test_prepare_rejects_under_one_in_100_clean_tables():
    rng = np.random.default_rng(7)
    rejections = [
        screening.is_rejected(screening.draw_clean_table(design, rng, n))
        for design in screening.CLEAN_DESIGNS.values()
        for n in (40, 150, 600) * 8
    ]
    assert np.mean(rejections) < 0.01


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_iris, load_wine])
def test_prepare_accepts_real_tables(load):
    assert not screening.is_rejected(load(as_frame=True).frame)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("person", "'person' is not a column"),
        (range(5), "one label for each of the 120 rows"),
        (np.arange(ROW_COUNT) % 19, "too few groups.*19"),
        ([None, *range(1, ROW_COUNT)], "group is missing in row 0"),
        (pd.Series(range(ROW_COUNT))[::-1], "X and groups share index labels"),
    ],
)
def test_certify_rejects_invalid_groups(groups, message):
    with pytest.raises(ValueError, match=message):
        certificates.certify(pd.DataFrame({"x": GAPS / 7}), SORTED_CLASSES, groups=groups)
