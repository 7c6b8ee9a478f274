import numpy as np
import pytest

from occamlit import worlds
from occamlit.worlds.outcomes import BUCKET_COUNT


@pytest.mark.parametrize("cells", [3, 3_000, 10_000])
def test_draw_indices_matches_binary_search(cells):
    outcomes = worlds.stripes([0, 1, 0], 0.01).get_outcomes([cells])
    rng = np.random.default_rng(1)
    buckets = rng.integers(BUCKET_COUNT, size=50_000, dtype=np.uint16)
    edges = outcomes.probabilities.cumsum()[:-1]
    low, high = (edges.searchsorted((buckets + end) / BUCKET_COUNT, side="right") for end in (0, 1))
    uniform = buckets / BUCKET_COUNT
    uniform[low < high] += rng.random((low < high).sum()) / BUCKET_COUNT
    actual = outcomes.draw_indices(50_000, np.random.default_rng(1))
    assert np.array_equal(actual, edges.searchsorted(uniform, side="right"))
