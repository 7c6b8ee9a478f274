import numpy as np
import pytest

from occamlit import Sample, risk


def test_sample_weight_equals_repetition():
    weighted, repeated = Sample([0, 1], [2, 5], [3, 1]), Sample([0, 0, 0, 1], [2, 2, 2, 5])
    assert weighted.n == repeated.n == 4
    assert risk.risk(lambda x: 1, weighted, risk.squared) == 19 / 4
    assert risk.risk(lambda x: 1, repeated, risk.squared) == 19 / 4


def test_sample_stores_read_only_copy():
    x = np.array([2.0, 1.0])
    sample = Sample(x, x)
    x[0] = 9
    assert sample.x[0] == 2
    with pytest.raises(ValueError, match="read-only"):
        sample.x.sort()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, np.nan], [1, 2]), "x is NaN"),
        (([1, 2], [1, np.inf]), r"y\[1\]=inf"),
        (([1, 2], ["a", "b"]), "y must be a number"),
        (([1, 2], [1]), "x has 2 values and y has 1"),
        (([], []), "non-empty"),
        (([[1], [2]], [1, 2]), "1-D array"),
        (([1, 2], [1, 2], [1, -1]), "each weight"),
        (([1, 2], [1, 2], [0, 0]), "total weight"),
        (([1, 2], [1, 2], None, (0, 1)), "outside y_range"),
        (([1, 2], [1, 2], None, (3, 0)), "low, high"),
    ],
)
def test_sample_rejects_invalid_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        Sample(*arguments)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.ma.array([1, 99], mask=[0, 1]), "masked"),
        (np.array(["2020-01-01", "NaT"], dtype="datetime64[D]"), "dates"),
        (np.array([1, 2j]), "complex"),
    ],
)
def test_sample_rejects_values_that_convert_lossily(x, message):
    with pytest.raises(ValueError, match=message):
        Sample(x, [0, 1])


@pytest.mark.parametrize("sizes", [[0], [4], [3, 2], [-1], [1.5]])
def test_split_rejects_invalid_sizes(sizes):
    with pytest.raises(ValueError, match="sizes must be integers from 1 to n - 1"):
        list(Sample(range(4), range(4)).split(sizes))
