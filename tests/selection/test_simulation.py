import math
from functools import partial

import numpy as np
import pytest

from occamlit import Sample, montecarlo, risk, selection, worlds
from occamlit.bounds import vc
from occamlit.families import Polynomials, Steps
from occamlit.selection import erm, simulate, srm

RULES = {"erm": erm, "srm": srm}
SHIFTED = worlds.standard("classification shifted")
SMOOTH = worlds.smooth(lambda x: np.sin(4 * x)), [Polynomials(2), Polynomials(4)]
#: The standard worlds are constant on 75 equal cells, and so are both of their families.
ATOM_COUNT = 75


class Line:
    loss, n_params = risk.squared, 2

    def fit(self, sample):
        slope, intercept = np.polyfit(sample.x, sample.y, 1)
        return lambda x: slope * x + intercept


class Sorted:
    def sample(self, n, rng):
        x = np.sort(rng.random(n))
        return Sample(x, x > 0.5)


def score_examples(family, sample):
    return np.mean(family.loss(family.fit(sample)(sample.x), sample.y)) + family.n_params / 400


def simulate_independently(name, rule, n, trials):
    """Return the frequency of choosing C in a standard world, without the package's engine."""
    task, pattern_name = name.split()
    pattern = np.array(worlds.PATTERNS[pattern_name])
    signal = pattern.repeat(ATOM_COUNT // len(pattern))[:, None]
    if task == "classification":
        y, probabilities = np.hstack([signal, 1 - signal]), [0.75, 0.25]
    else:
        y, probabilities = 0.25 + signal / 2 + [-0.25, 0.25], [0.5, 0.5]
    probabilities = np.tile(probabilities, ATOM_COUNT) / ATOM_COUNT
    counts = np.random.default_rng(2).multinomial(n, probabilities, size=trials)
    scores = []
    for k in 3, 25:
        sizes, sums, squares = (
            (counts * y.ravel() ** power).reshape(trials, k, -1).sum(axis=2) for power in range(3)
        )
        if task == "classification":
            h, losses = k, np.minimum(sums, sizes - sums)
        else:
            h, losses = 2 * k, squares - sums**2 / np.maximum(sizes, 1)
        epsilon = math.sqrt((h * math.log(2 * math.e * n / h) + math.log(8 / 0.05)) / n)
        scores.append(losses.sum(axis=1) / n + (epsilon if rule == "srm" else 0))
    return np.mean(scores[1] < scores[0])


@pytest.mark.parametrize(
    ("name", "rule", "n"),
    [
        ("regression plateau", "erm", 735),
        ("regression shifted", "srm", 6_410_000),
        ("regression zigzag", "srm", 40_500),
        ("classification plateau", "erm", 500),
        ("classification shifted", "erm", 380),
        ("classification shifted", "srm", 654_000),
        ("classification zigzag", "srm", 1_090),
    ],
)
def test_simulate_matches_independent_simulation(name, rule, n):
    """At each n the rule is right about 95% of the time, so the frequency is informative."""
    trials = 8_000
    expected = simulate_independently(name, rule, n, trials)
    curve = simulate(*worlds.standard(name), RULES, [n // 2, n], trials, seed=1)[rule]
    standard_error = math.sqrt(2 * expected * (1 - expected) / trials)
    assert 0 < expected < 1
    assert curve.frequency[1, 1] == pytest.approx(expected, abs=4 * standard_error)
    assert curve.frequency[1, int("plateau" not in name)] == pytest.approx(0.95, abs=0.04)


@pytest.mark.parametrize("name", worlds.STANDARD)
def test_sufficient_sample_sizes_reach_confidence(name):
    world, pair = worlds.standard(name)
    gap = selection.gap(world, *pair)
    sizes = [vc.sample_size(rule, pair[0].vc_dim, pair[1].vc_dim, gap, 0.05) for rule in RULES]
    curves = simulate(world, pair, RULES, [*sizes, 100, 5_000], seed=1)
    for size_index, rule in enumerate(RULES):
        assert curves[rule].frequency[size_index, int(gap < 0)] >= 0.95
    assert (curves["srm"].choices <= curves["erm"].choices).all()


@pytest.mark.parametrize("setting", [SHIFTED, SMOOTH])
def test_seed_fixes_choices_regardless_of_other_rules(setting):
    def run(rules, seed):
        return simulate(*setting, rules, [90, 30], 100, seed)["cv"].choices

    single_rule = {"cv": selection.cross_validation}
    others = {"held": selection.holdout, "raw": lambda f, s: s.y[0], **single_rule}
    assert np.array_equal(run(single_rule, 1), run(others, 1))
    assert not np.array_equal(run(single_rule, 1), run(single_rule, 2))


@pytest.mark.parametrize("setting", [SHIFTED, worlds.standard("regression plateau"), SMOOTH])
def test_risks_belong_to_chosen_models(setting):
    world, pair = setting
    curve = simulate(world, pair, {"r": selection.holdout}, [60], 40, seed=1)["r"]
    expected = [
        risk.risk(
            pair[j].fit(Sample(trial_sample.x, trial_sample.y)), world.population, pair[j].loss
        )
        for j, trial_sample in zip(
            curve.choices[0], montecarlo.draw(world, pair, 60, 40, 1), strict=True
        )
    ]
    assert 0 < curve.frequency[0, 0] < 1
    assert curve.risks[0] == pytest.approx(expected)
    assert curve.mean_risk == pytest.approx([np.mean(expected)])
    assert curve.median_risk == pytest.approx([np.median(expected)])


def test_risks_are_unaffected_by_later_changes_to_truth():
    curves = []
    for amplitude in 0, 1, 5:
        world = worlds.smooth(lambda x: amplitude * np.sin(6 * x))  # noqa: B023
        pair = [Polynomials(1), Polynomials(5)]
        curves.append(simulate(world, pair, {"aic": selection.aic}, [50], seed=1)["aic"])
    assert [curve.mean_risk[0] for curve in curves] == pytest.approx(
        [0.023, 0.025, 0.025], abs=2e-3
    )


def test_risks_are_unaffected_by_later_changes_to_family():
    class Constant:
        loss, level = risk.squared, 1.0

        def fit(self, sample):
            return lambda x: self.level

    family_list = [Constant()]
    curve = simulate(worlds.finite([(0, 0)], [1]), family_list, {"erm": erm}, [5], 3)["erm"]
    family_list.pop().level = 9.0
    assert curve.risks.tolist() == [[1, 1, 1]]


def test_risks_match_choices_if_world_ignores_rng():
    class Coin:
        population = Sample([0.5, 0.5], [0, 1], [0.5, 0.5])
        own_rng = np.random.default_rng(1)

        def sample(self, n, rng):
            return Sample(np.full(n, 0.5), self.own_rng.integers(2, size=n))

    # The one example decides both the choice and the fit: y = 0 gives 0.1, and y = 1 gives 0.7.
    pair = [Steps(1, levels=(0.1, 0.4)), Steps(1, levels=(0.6, 0.7))]
    curve = simulate(Coin(), pair, {"erm": erm}, [1], 200, seed=1)["erm"]
    assert 0 < curve.choices.mean() < 1
    assert curve.risks == pytest.approx(0.25 + (np.where(curve.choices, 0.7, 0.1) - 0.5) ** 2)


def test_error_in_risks_is_raised_only_when_read():
    class Memoriser:
        loss = risk.squared

        def fit(self, sample):
            table = dict(zip(sample.x, sample.y, strict=True))
            return lambda x: [table[value] for value in x]

    curve = simulate(SMOOTH[0], [Memoriser()], {"erm": erm}, [10], 20, seed=1)["erm"]
    assert curve.frequency.tolist() == [[1]]
    with pytest.raises(KeyError):
        _ = curve.risks


def test_per_sample_rule_runs_on_counts_at_any_size():
    rules = {
        "validated": lambda family, sample: selection.cross_validation(family, sample, 3),
        "logarithmic": lambda family, sample: math.log(srm(family, sample)),
    }
    for curve in simulate(*SHIFTED, rules, [10**8], 200, seed=1).values():
        assert curve.frequency.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "world",
    [
        worlds.regression_stripes([0, 1]),
        worlds.finite([(x, x % 3) for x in range(9)], np.arange(1, 10) / 45),
        SMOOTH[0],
    ],
)
def test_user_family_matches_built_in_family(world):
    rules = {"aic": selection.aic, "cv": selection.cross_validation}
    user_curves, built_in_curves = (
        simulate(world, [line, Polynomials(2)], rules, [40], 30, seed=1)
        for line in (Line(), Polynomials(1))
    )
    for name in rules:
        assert np.array_equal(user_curves[name].choices, built_in_curves[name].choices)
        assert user_curves[name].risks == pytest.approx(built_in_curves[name].risks)


def test_user_world_may_sort_examples():
    pair = [Steps(1, risk.zero_one), Steps(2, risk.zero_one)]
    curve = simulate(Sorted(), pair, RULES, [40, 1_000], 50, seed=1)["erm"]
    assert curve.frequency[:, 1].tolist() == [1, 1]
    with pytest.raises(TypeError, match="world.population"):
        _ = curve.mean_risk


def test_subclassed_world_is_sampled_by_own_method():
    class Shifted(worlds.SmoothWorld):
        def sample(self, n, rng):
            return Sample(rng.random(n), np.full(n, 7))

    assert montecarlo.draw(Shifted(np.sin, 0.1, None), [Steps(2)], 2, 1)[0].y.tolist() == [7, 7]


def test_simulate_rejects_y_range_that_depends_on_data():
    class DataDependent:
        def sample(self, n, rng):
            y = rng.normal(size=n)
            return Sample(rng.random(n), y, y_range=(y.min(), y.max()))

    with pytest.raises(ValueError, match="y_range must be known before"):
        simulate(DataDependent(), [Steps(1), Steps(2)], RULES, [100], 5, seed=1)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"sizes": [30, np.nan]}, ValueError, "NaN"),
        ({"sizes": [30.5]}, ValueError, "integer"),
        ({"sizes": []}, ValueError, "non-empty"),
        ({"sizes": [20, 100]}, ValueError, "n must exceed"),
        ({"sizes": [10**13]}, ValueError, "at most 1e12"),
        ({"trials": 0}, ValueError, "at least 1"),
        ({"trials": 10**12}, ValueError, "at most 20,000,000 trials"),
        ({"rules": [erm]}, TypeError, "map names"),
        ({"rules": {"r": lambda f, s: None}}, TypeError, "one number"),
        ({"rules": {"r": lambda f, s: 1 / 0}}, ZeroDivisionError, "zero"),
        ({"rules": {"r": score_examples}, "sizes": [30, 10**8]}, ValueError, "2,000,000 raw"),
        ({"rules": {"r": score_examples}, "sizes": [10**5], "trials": 10**7}, ValueError, "hours"),
        ({"rules": {"r": selection.holdout}, "sizes": [10**9]}, ValueError, "can be split"),
        ({"families": SMOOTH[1], "sizes": [10**8]}, ValueError, "2,000,000 raw"),
        ({"families": Steps(3)}, TypeError, "must be a list"),
        ({"families": [3, 25]}, TypeError, "fit"),
        ({"families": [Line()], "rules": {"r": partial(srm, loss_range=1)}}, TypeError, "vc_dim"),
        ({"world": SHIFTED}, TypeError, "method sample"),
    ],
)
def test_simulate_rejects_invalid_and_excessive_requests(changes, error, message):
    request = {"world": SHIFTED[0], "families": SHIFTED[1], "rules": RULES, "sizes": [30]}
    with pytest.raises(error, match=message):
        simulate(**request | changes)
