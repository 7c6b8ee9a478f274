"""The shared argument checks, and the decorator that applies them."""

import inspect
from functools import partial

import numpy as np
import pytest

from occamlit import _validation as validation

pytestmark = pytest.mark.filterwarnings("error")

CHECKS = {"x": validation.check_positive, "scale": validation.check_fraction}


@validation.validate_arguments(CHECKS)
def scale_value(x, scale=0.5):
    """Multiply x by scale."""
    return x * scale


@pytest.mark.parametrize(
    ("check", "valid", "invalid", "message"),
    [
        (validation.check_numbers, -np.inf, None, "NaN or None"),
        (validation.check_numbers, 3, "three", "must be a number"),
        (validation.check_numbers, 2**1000, 2**1024, "below 1e308"),
        (validation.check_positive, 5e-324, 0, "above 0; got 0"),
        (validation.check_positive, 1e308, np.inf, "finite"),
        (partial(validation.check_at_least, minimum=2), 2, [3, 1.5, 1], "at least 2; got 1.5"),
        (validation.check_count, 0, 0.5, "integer; got 0.5"),
        (validation.check_probability, [0, 1], 5, "write 5% as 0.05"),
        (validation.check_fraction, 0.5, 0, "strictly between"),
        (validation.check_fraction, 0.5, 1, "strictly between"),
        (validation.check_loss_range, 4, np.inf, "bounded loss"),
        (validation.check_extended_nonnegative, [0, np.inf], -1, "at least 0; got -1"),
        (validation.check_labels, [True, False], [0, 2], "0 or 1; got 2"),
        (validation.check_labels, [], 1, "1-D"),
        (validation.check_vector, [1], [], "non-empty 1-D"),
        (validation.check_vector, [1], [1, np.inf], r"got x\[1\]=inf"),
        (validation.check_vector, [1], [1j], "complex numbers"),
        (validation.check_vector, [1], np.ma.masked_equal([1, 2], 2), "masked"),
    ],
)
def test_array_checks_convert_or_reject(check, valid, invalid, message):
    np.testing.assert_array_equal(check("x", valid), np.asarray(valid, dtype=float), strict=True)
    with pytest.raises(ValueError, match=f"^x .*{message}"):
        check("x", invalid)


@pytest.mark.parametrize(
    ("check", "valid", "invalid", "message"),
    [
        (partial(validation.check_integer, minimum=1, maximum=9), 9, 10, "at most 9; got 10"),
        (partial(validation.check_integer, minimum=1), 1, [1], "scalar"),
        (validation.check_interval, (1.0, 1.0), (2, 1), "two finite numbers"),
        (validation.check_callable, abs, 3, "must be a function; got 3"),
        (partial(validation.check_option, options=("a", "b")), "b", "c", '"a" or "b"'),
        (partial(validation.check_option, options=(1, 2)), 2, np.array([1, 2]), "1 or 2"),
    ],
)
def test_scalar_checks_return_or_reject(check, valid, invalid, message):
    assert check("x", valid) == valid
    assert type(check("x", valid)) is type(valid)
    with pytest.raises(ValueError, match=f"^x .*{message}"):
        check("x", invalid)


def test_check_vector_returns_read_only_copy():
    original = np.ones(3)
    vector = validation.check_vector("x", original)
    original[0] = 2
    assert vector[0] == 1
    assert not vector.flags.writeable


def test_require_all_reports_first_failure():
    n = np.array([[9], [2]])
    h = np.array([1, 3, 5])
    with pytest.raises(ValueError, match="^n=2, h=3$"):
        validation.require_all(n > h, "n={}, h={}", n, h)


def test_convert_to_integers_never_wraps():
    assert validation.convert_to_integers(np.float64(2.0**70)) == 2**70
    assert validation.convert_to_integers(np.array([2.0**62])).dtype == np.int64
    assert validation.convert_to_integers(np.array([2.0**63])).tolist() == [2**63]


def test_validate_arguments_unwraps_only_scalars():
    assert type(scale_value(2)) is float
    assert scale_value([2], scale=0.25).tolist() == [0.5]


def test_validate_arguments_unwraps_tuples():
    get_pair = validation.validate_arguments(CHECKS)(lambda x: (x, np.asarray(x, dtype=np.int64)))
    assert [type(value) for value in get_pair(2)] == [float, int]


@pytest.mark.parametrize("call", [lambda: scale_value(1, 2), lambda: scale_value(scale=2, x=1)])
def test_validate_arguments_checks_positions_and_keywords(call):
    with pytest.raises(ValueError, match="^scale must lie"):
        call()


@pytest.mark.parametrize(
    "call",
    [scale_value, lambda: scale_value(1, 0.5, 3), lambda: scale_value(1, y=2)],
)
def test_validate_arguments_wrong_arguments(call):
    with pytest.raises(TypeError, match="scale_value"):
        call()


def test_validate_arguments_overrides_check():
    negate_value = validation.validate_arguments(CHECKS, x=validation.check_numbers)(lambda x: -x)
    assert negate_value(-1) == 1


def test_validate_arguments_requires_check_for_each_parameter():
    with pytest.raises(KeyError, match="y"):
        validation.validate_arguments(CHECKS)(lambda x, y: x + y)


def test_validate_arguments_preserves_introspection():
    assert str(inspect.signature(scale_value)) == "(x, scale=0.5)"
    assert scale_value.__doc__ == "Multiply x by scale."
    assert "return x * scale" in inspect.getsource(scale_value)
