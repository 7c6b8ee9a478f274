"""Every bound broadcasts its arguments, and rejects invalid ones with a specific message."""

from functools import partial

import numpy as np
import pytest

from occamlit.bounds import binomial, classical, occam, pac_bayes, search, slowdown, vc

pytestmark = pytest.mark.filterwarnings("error")

CALLS = [
    (vc.epsilon, (3, 100, 0.05, 1.0)),
    (vc.delta, (3, 1000, 0.2, 1.0)),
    (partial(vc.condition, "erm"), (3, 25, 100, 0.1, 0.05, 1.0)),
    (partial(vc.sample_size, "srm"), (3, 25, -0.1, 0.05, 1.0)),
    (vc.penalty_gap, (3, 25, 100, 0.05, 1.0)),
    (vc.switch_point, (3, 25, -0.1, 0.05, 1.0)),
    (vc.ghost_epsilon, (3, 100, 0.05, 7, 1.0)),
    (vc.ghost_ratio, (3, 100, 0.05)),
    (vc.tuned_epsilon, (3, 100, 0.05, 1.0)),
    (partial(classical.learning_from_data, np.log1p), (100, 0.05)),
    (partial(classical.parrondo_van_den_broeck, np.log1p), (100, 0.05)),
    (partial(classical.devroye, np.log1p), (100, 0.05)),
    (slowdown.margin, (100, 0.05)),
    (partial(slowdown.bias, "squared"), (3, 100)),
    (partial(slowdown.erm_right_from, "squared"), (3, -0.1, 0.05)),
    (partial(slowdown.srm_right_from, "zero_one"), (3, 25, -0.1, 0.05)),
    (lambda *args: slowdown.srm_wrong_between("zero_one", *args)[0], (3, 25, -0.01, 0.05)),
    (lambda *args: slowdown.srm_wrong_between("zero_one", *args)[1], (3, 25, -0.01, 0.05)),
    (occam.cost, (10, 0.05)),
    (occam.failure_bound, (10, 100, 0.1)),
    (occam.sample_size, (10, 0.1, 0.05)),
    (occam.simple_sample_size, (10, 0.1, 0.05)),
    (occam.epsilon, (10, 100, 0.05)),
    (occam.hoeffding_epsilon, (10, 100, 0.05)),
    (occam.hoeffding_sample_size, (10, 0.1, 0.05)),
    (occam.mcallester_bound, (0.1, 10, 100, 0.05, 1.0)),
    (binomial.kl, (0.1, 0.3)),
    (binomial.kl_inverse, (0.1, 0.05)),
    (binomial.kl_bound, (0.1, 10, 100, 0.05)),
    (binomial.tail_bound, (5, 300, 1000, 0.05)),
    (binomial.tail_inverse, (5, 100, 0.05)),
    (lambda *args: binomial.interval(*args)[0], (5, 100, 0.05)),
    (lambda *args: binomial.interval(*args)[1], (5, 100, 0.05)),
    (pac_bayes.kl_bound, (0.1, 3, 100, 0.05)),
    (pac_bayes.linear_bound, (0.1, 3, 100, 0.05, 2, 1.0)),
]


def replace_argument(arguments, index, value):
    return (*arguments[:index], value, *arguments[index + 1 :])


@pytest.mark.parametrize(("bound", "arguments"), CALLS)
def test_bound_broadcasts_each_argument(bound, arguments):
    scalar_type = type(bound(*arguments))
    assert scalar_type in (int, float)
    dtype = np.int64 if scalar_type is int else np.float64
    for index, x in enumerate(arguments):
        expected = [[bound(*replace_argument(arguments, index, value))] for value in (x, 2 * x)]
        result = bound(*replace_argument(arguments, index, [[x], [2 * x]]))
        np.testing.assert_allclose(result, np.array(expected, dtype), rtol=1e-11, strict=True)
        assert bound(*replace_argument(arguments, index, [])).shape == (0,)


@pytest.mark.parametrize(("bound", "arguments"), CALLS)
def test_bound_rejects_nan_and_strings(bound, arguments):
    for index, x in enumerate(arguments):
        for value, message in [(np.nan, "NaN"), ([x, np.nan], "NaN"), ("5%", "must be a number")]:
            with pytest.raises(ValueError, match=message):
                bound(*replace_argument(arguments, index, value))


def test_bound_small_integer_dtypes():
    n = np.array([2_000_000_000], dtype=np.int32)
    assert classical.devroye(np.log, n, 0.05)[0] == classical.devroye(np.log, 2e9, 0.05)
    assert vc.epsilon(np.int8(100), n, 0.05)[0] == vc.epsilon(100, 2e9, 0.05)


@pytest.mark.parametrize(
    ("bound", "arguments", "message"),
    [
        (vc.epsilon, (7, 5, 0.05), "n must exceed h = 7; got 5"),
        (vc.epsilon, (7, [100, 7, 3], 0.05), "n must exceed h = 7; got 7"),
        (vc.epsilon, (3, 100, 0), "delta must lie strictly between 0 and 1"),
        (vc.epsilon, (3, 100, 5), "write 5% as 0.05"),
        (vc.epsilon, (np.inf, 100, 0.05), "family of finite dimension"),
        (vc.epsilon, (0, 100, 0.05), "h must be at least 1"),
        (vc.epsilon, (3, 100, 0.05, np.inf), "needs a bounded loss"),
        (vc.epsilon, (3, 100, 0.05, 0), "loss_range must be finite and above 0"),
        (vc.delta, (3, 100, -0.1), "epsilon must be finite and at least 0"),
        (vc.condition, ("srm", 3, 25, 20, 0.1, 0.05), "n must exceed h = 25"),
        (vc.sample_size, ("aic", 3, 25, 0.1, 0.05), '"erm" or "srm"'),
        (vc.sample_size, ("erm", 25, 25, 0.1, 0.05), "simpler family first"),
        (vc.sample_size, ("erm", 3, 25, 0, 0.05), "gap is 0"),
        (vc.sample_size, ("erm", 3, 25, -2, 0.05), "gap = -2 is beyond loss_range = 1"),
        (vc.sample_size, ("erm", 3, 25, 1e-18, 0.05), "larger gap"),
        (vc.switch_point, (3, 25, 1e-300, 0.05), "larger gap"),
        (search.least_size, (lambda n: 1 + 1 / n, 0.5), "no sample size up to 9e15"),
        (search.least_size, (lambda n: n * np.nan, 0.5), "the bound is NaN"),
        (classical.devroye, (50.0, 100, 0.05), "must be a function"),
        (classical.devroye, (np.log, 2, 0.05), "at least 3"),
        (slowdown.bias, ("absolute", 3, 100), '"zero_one" or "squared"'),
        (slowdown.erm_right_from, ("squared", 3, 0.1, 0.05), "complex worlds"),
        (slowdown.srm_right_from, ("squared", 25, 3, -0.1, 0.05), "below complex_cells"),
        (occam.sample_size, (-1, 0.1, 0.05), "bits must be finite and at least 0"),
        (occam.sample_size, (2**8000, 0.1, 0.05), "bits must be a number below 1e308"),
        (occam.sample_size, (10, 1, 0.05), "epsilon must lie strictly between"),
        (partial(occam.hoeffding_epsilon, sides=3), (1, 100, 0.05), "sides must be 1"),
        (occam.mcallester_bound, (2, 10, 100, 0.05), "above loss_range"),
        (binomial.tail_inverse, (100, 5, 0.05), "swapped"),
        (binomial.tail_inverse, (5, 1e16, 0.05), "n must be at most 9e15"),
        (binomial.interval, (0.95, 2000), "successes must be an integer"),
        (binomial.kl_inverse, (0.1, -1), "budget must be at least 0"),
        (binomial.kl, (0.1, 1.5), r"p must lie in \[0, 1\]"),
        (pac_bayes.linear_bound, (0.1, 1, 100, 0.05, 0.5), "lam must exceed 1/2"),
        (pac_bayes.divergence, ([1, 1], [0.5, 0.5]), "posterior sums to 2"),
        (pac_bayes.divergence, ([1], [0.5, 0.5]), "one per hypothesis"),
    ],
)
def test_invalid_argument_messages(bound, arguments, message):
    with pytest.raises(ValueError, match=message):
        bound(*arguments)
