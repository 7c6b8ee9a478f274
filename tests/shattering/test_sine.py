"""The sine family shatters its points."""

import itertools

import numpy as np
import pytest

from occamlit.shattering import MAX_SINE_POINTS, sine_points, sine_witness

pytestmark = pytest.mark.filterwarnings("error")


def test_sine_witness_reproduces_labels():
    n = MAX_SINE_POINTS
    short_labellings = itertools.product((0, 1), repeat=8)
    runs = np.tri(n + 1, n, -1)  # long runs of one label are the most sensitive to rounding
    random_labellings = np.random.default_rng(0).integers(0, 2, (300, n))
    for labels in [*short_labellings, *runs, *(1 - runs), *random_labellings]:
        values = np.sin(sine_witness(labels) * sine_points(len(labels)))
        assert np.array_equal(values > 0, labels)


def test_sine_witness_too_many_points():
    with pytest.raises(ValueError, match="up to 50 points"):
        sine_witness([0] * 51)
