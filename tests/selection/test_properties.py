"""Random user-written rules, families, losses and worlds must match a plain loop.

The loop copies each sample into plain arrays, and computes every score and risk with NumPy alone.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occamlit import Sample, montecarlo, risk, selection, worlds
from occamlit.families import Polynomials, Steps

TRIALS = 8
#: The loop's expected risks are slow, so only the first trials are compared.
RISK_TRIALS = 2
seeds = st.integers(0, 2**32 - 1)


def compute_power_loss(prediction, y, exponent=1.5):
    return np.abs(prediction - y) ** exponent


def compute_pinball_loss(prediction, y):
    return np.where(y > prediction, 0.8, -0.2) * (y - prediction)


losses = st.sampled_from(
    [
        risk.squared,
        risk.absolute,
        compute_power_loss,
        partial(compute_power_loss, exponent=3),
        compute_pinball_loss,
        lambda prediction, y: np.abs(prediction - y) > 0.3,
    ]
)


class UserFamily:
    loss_range = 9.0

    def __init__(self, size, loss):
        self.n_params = self.vc_dim = size
        self.loss = loss


class Neighbours(UserFamily):
    """Returns itself as the model, so each fit overwrites the last."""

    def fit(self, sample):
        self.x, self.y = sample.x[: self.n_params], sample.y[: self.n_params]
        return self

    def __call__(self, x):
        return self.y[np.abs(x[:, None] - self.x).argmin(axis=1)]


class Quantile(UserFamily):
    """Predicts a scalar."""

    def fit(self, sample):
        level = np.quantile(sample.y, 1 / (self.n_params + 1))
        return lambda x: level


class ShrunkMean(UserFamily):
    """Declares a batched fit."""

    input_resolution = 1

    def fit(self, sample):
        return lambda x: sample.y.sum() / (sample.n + self.n_params)

    def fit_batch(self, data):
        level = data.sum_by_cell(1, lambda y: y) / (data.n + self.n_params)
        return lambda x: level + 0 * x


class HalvedSteps(Steps):
    """Overrides the fit of a built-in family."""

    def fit(self, sample):
        model = super().fit(sample)
        return lambda x: model(x) / 2


@st.composite
def create_families(draw):
    loss = draw(losses)
    classes = [Neighbours, Quantile, ShrunkMean]
    if loss in (risk.squared, risk.absolute):
        classes += [Steps, Steps, HalvedSteps]
    if loss is risk.squared:
        classes += [lambda size, loss: Polynomials(size - 1)] * 2
    pairs = st.tuples(st.sampled_from(classes), st.integers(1, 4))
    return [create(size, loss) for create, size in draw(st.lists(pairs, min_size=2, max_size=4))]


@dataclass
class UserWorld:
    shape: float
    is_sorted: bool

    def sample(self, n, rng):
        x = rng.beta(self.shape, 2, n)
        x = np.sort(x) if self.is_sorted else x
        return Sample(x, x**2 + rng.uniform(-0.5, 0.5, n), y_range=(-1, 2))

    @property
    def population(self):
        return self.sample(200, np.random.default_rng(0))


@st.composite
def create_worlds(draw):
    rng = np.random.default_rng(draw(seeds))
    size = draw(st.integers(2, 7))
    return draw(
        st.sampled_from(
            [
                worlds.stripes(rng.integers(2, size=size), rng.random()),
                worlds.regression_stripes(rng.random(size), rng.random() / 2),
                worlds.finite(rng.integers(5, size=(size, 2)) / 4, rng.dirichlet(np.ones(size))),
                worlds.smooth(lambda x: np.sin(size * x), 0.3, y_range=(-2, 2)),
                UserWorld(size / 2, is_sorted=size % 2),
            ]
        )
    )


class Package:
    """The operations that a rule may use, as the package provides them."""

    erm = staticmethod(selection.erm)
    holdout = staticmethod(partial(selection.holdout, fraction=0.5))
    penalty = staticmethod(partial(selection.penalty, loss_range=1.0))


@dataclass
class Loop:
    """The same operations in plain NumPy."""

    family_count: int

    def compute_risk(self, family, train, test):
        predictions = family.fit(train)(test.x)
        value = np.average(family.loss(predictions, test.y), weights=test.weights)
        return 0.0 if np.abs(predictions - test.y).max() < 1e-13 else value

    def compute_expected_risk(self, family, sample, world):
        is_declared = isinstance(family, ShrunkMean) or type(family) in (Steps, Polynomials)
        points = world.population.get_points(family.input_resolution if is_declared else None)
        return self.compute_risk(family, sample, Sample(*points))

    def erm(self, family, sample):
        return self.compute_risk(family, sample, sample)

    def holdout(self, family, sample):
        x, y, half = sample.x, sample.y, sample.n // 2
        return self.compute_risk(family, Sample(x[:half], y[:half]), Sample(x[half:], y[half:]))

    def penalty(self, family, sample):
        h, n = family.vc_dim, sample.n
        log_growth = h * math.log(2 * math.e * n / h)
        return math.sqrt((log_growth + math.log(4 * self.family_count / 0.05)) / n)


def score_with_penalty(api, families, family, sample):
    return api.erm(family, sample) + api.penalty(family, sample) / 20


def score_with_reduction(api, families, family, sample):
    """On a batch, ``np.std`` would mix the trials without an error."""
    return api.erm(family, sample) + np.std([api.erm(other, sample) for other in families[:2]]) * (
        family is families[0]
    )


def score_with_branch(api, families, family, sample):
    is_close = np.allclose(api.erm(families[0], sample), api.erm(family, sample), atol=0.0123)
    return api.erm(family, sample) - (0.05 if is_close and family is families[-1] else 0)


def score_with_examples(api, families, family, sample):
    return api.erm(family, sample) + sample.x[0] * family.n_params / sample.n


def score_with_mutation(api, families, family, sample):
    score = api.erm(family, sample)
    score *= family.n_params
    return score


def score_with_holdout(api, families, family, sample):
    return api.erm(family, sample) + api.penalty(family, sample) * api.holdout(family, sample)


PER_SAMPLE_RULES = [score_with_reduction, score_with_branch, score_with_examples]
ELEMENTWISE_RULES = [score_with_penalty, score_with_mutation, score_with_holdout]


def choose_by_loop(score, families, sample):
    scores = [score(Loop(len(families)), families, family, sample) for family in families]
    return next(
        i for i, value in enumerate(scores) if math.isclose(value, min(scores), rel_tol=1e-12)
    )


@settings(derandomize=True, deadline=None, max_examples=80)
@given(create_worlds(), create_families(), st.integers(20, 60), seeds)
def test_simulate_matches_plain_loop(world, families, n, seed):
    batch = montecarlo.draw(world, families, n, TRIALS, seed)
    samples = [Sample(sample.x, sample.y) for sample in batch]
    scores = PER_SAMPLE_RULES + ELEMENTWISE_RULES
    # The parts of unordered counts are random rather than consecutive.
    if hasattr(batch, "history") and batch.history.segments:
        scores.remove(score_with_holdout)
    rules = {(score, False): partial(score, Package, families) for score in scores}
    rules |= {
        (score, True): selection.vectorized(rules[score, False])
        for score in scores
        if score in ELEMENTWISE_RULES
    }
    curves = selection.simulate(world, families, rules, [n], TRIALS, seed)

    loop = Loop(len(families))
    risks = [
        [loop.compute_expected_risk(f, s, world) for f in families] for s in samples[:RISK_TRIALS]
    ]
    expected = {score: [choose_by_loop(score, families, s) for s in samples] for score in scores}
    for (score, _), curve in curves.items():
        assert curve.choices[0].tolist() == expected[score], score.__name__
        expected_risks = [row[index] for row, index in zip(risks, expected[score], strict=False)]
        assert curve.risks[0, :RISK_TRIALS] == pytest.approx(expected_risks, rel=1e-8, abs=1e-14)
