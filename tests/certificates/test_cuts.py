"""Ranks count the conditions that a cell satisfies, and cuts use the codebook rows alone."""

import numpy as np
import pandas as pd
import pytest

from occamlit.certificates.cuts import ThresholdCuts, build_cuts
from occamlit.tables.columns import Column
from occamlit.tables.inputs import read_features


def build_cuts_from_three_rows(cells):
    [column], _ = read_features(pd.DataFrame({"code": cells}))
    return build_cuts(column.select_rows(np.arange(3)), np.array([0, 1, 0]))


@pytest.mark.parametrize("last_value", [0, 0.25, np.nan, 1e300])
def test_compute_ranks_counts_exceeded_thresholds(last_value):
    """Only the first case takes the fast path for small integers."""
    values = np.append(np.random.default_rng(3).integers(-5, 6, size=500), float(last_value))
    cuts = ThresholdCuts("x", "numbers", np.array([-7, -2, 0.1, 3.5]), has_presence_cut=False)
    expected = (values[:, None] > cuts.thresholds).sum(axis=1)
    np.testing.assert_array_equal(cuts.compute_ranks(Column("x", values)), expected)


def test_build_cuts_rejects_type_determined_by_scored_rows():
    cells = ["1", "2", "3"] + [f"word {index}" for index in range(30)]
    read_features(pd.DataFrame({"code": cells}))  # the whole column is valid
    with pytest.raises(ValueError, match="'code' holds numbers stored as text"):
        build_cuts_from_three_rows(cells)


@pytest.mark.parametrize("scored_value", ["a", 1.5])
def test_build_cuts_is_empty_for_all_missing_codebook_rows(scored_value):
    assert len(build_cuts_from_three_rows([None] * 3 + [scored_value] * 20)) == 0
