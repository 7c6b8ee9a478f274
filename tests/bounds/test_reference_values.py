"""The bounds against 66 values computed with mpmath at 60 digits."""

import json
import runpy
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from occamlit.bounds import binomial, occam, vc

CASES = json.loads(Path(__file__).with_name("reference-values.json").read_text(encoding="utf-8"))
GENERATOR = runpy.run_path(str(Path(__file__).with_name("generate_reference_values.py")))
FUNCTIONS = {
    "vc_epsilon": vc.epsilon,
    "vc_delta": vc.delta,
    "min_sample_size": vc.sample_size,
    "occam_sample_size": occam.sample_size,
    "occam_epsilon": occam.epsilon,
    "binomial_tail_inverse": binomial.tail_inverse,
    "kl_inverse": binomial.kl_inverse,
}
pytestmark = pytest.mark.filterwarnings("error")


def get_group(case):
    """Return the key shared by the cases that can be passed in one array call."""
    return case["function"], case["args"].get("rule")


def get_tolerance(case):
    name = case["function"]
    value = case["value"]
    if name == "min_sample_size":
        return 1 if value > 1e14 else 0
    if name == "occam_sample_size":
        return 1e-15 * value if value > 2**53 else 0
    return value * (1e-5 if name == "vc_delta" and case["args"]["h"] >= 5e8 else 1e-9)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["function"])
def test_generator_reproduces_reference_value(case):
    assert GENERATOR["generate_case"](case["function"], case["args"]) == case


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["function"])
def test_bound_matches_reference_value(case):
    result = FUNCTIONS[case["function"]](**case["args"])
    assert type(result) is type(case["value"])
    assert abs(result - case["value"]) <= get_tolerance(case)
    if case["function"].endswith("inverse"):
        assert Decimal(result) >= Decimal(case["digits"]) - Decimal("1e-29")


@pytest.mark.parametrize(("name", "rule"), list(dict.fromkeys(map(get_group, CASES))))
def test_bound_matches_reference_values_as_array(name, rule):
    cases = [case for case in CASES if get_group(case) == (name, rule)]
    columns = {key: np.array([case["args"][key] for case in cases]) for key in cases[0]["args"]}
    if rule:
        columns["rule"] = rule
    results = FUNCTIONS[name](**columns)
    for result, case in zip(results.tolist(), cases, strict=True):
        assert abs(result - case["value"]) <= get_tolerance(case)
