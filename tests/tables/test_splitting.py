"""Splitting and summarising a DataFrame. test_loading.py covers the errors for loaded files."""

import numpy as np
import pandas as pd

from occamlit import tables

TABLE = pd.DataFrame(
    {
        "count": range(30),
        "mass": [np.nan] * 3 + list(np.arange(27) / 4),
        "kind": ["crème", "plain"] * 15,
    }
)


def test_split_preserves_other_columns():
    X, y = tables.split(TABLE, "count")
    pd.testing.assert_frame_equal(X, TABLE[["mass", "kind"]])
    pd.testing.assert_series_equal(y, TABLE["count"])


def test_summary_reports_types_and_counts():
    assert tables.summary(TABLE).to_numpy().tolist() == [
        ["numbers", 30, 0],
        ["numbers", 27, 3],
        ["categories", 2, 0],
    ]
