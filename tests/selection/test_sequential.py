import numpy as np
import pytest

from occamlit import risk, selection, worlds
from occamlit.bounds import vc
from occamlit.families import Steps


@pytest.mark.parametrize(("name", "correct_index"), [("plateau", 0), ("shifted", 1), ("zigzag", 1)])
def test_stop_when_sure_stops_when_threshold_falls_below_gap(name, correct_index):
    world, pair = worlds.standard(f"classification {name}")
    stops = selection.stop_when_sure(world, pair, budget=10**9, trials=1_500, seed=1)
    k = np.arange(1, len(stops.looks) + 1)
    threshold = sum(vc.epsilon(h, stops.looks, 0.05 / (k * (k + 1))) for h in (3, 25))
    assert np.mean(stops.choice == correct_index) >= 0.95
    assert np.median(stops.n) == stops.looks[threshold < abs(selection.gap(world, *pair))][0]


def test_stop_when_sure_exhausts_budget_when_gap_is_zero():
    world, pair = worlds.standard("regression plateau", cells=(3, 24))
    stops = selection.stop_when_sure(world, pair, budget=10**8, trials=500, seed=1)
    assert np.mean((stops.choice == -1) & (stops.n == 10**8)) >= 0.95


def test_stop_when_sure_rejects_excessive_runtime():
    world = worlds.smooth(np.sin, y_range=(-1, 2))
    pair = [Steps(3, risk.absolute), Steps(25, risk.absolute)]
    with pytest.raises(ValueError, match="hours"):
        selection.stop_when_sure(world, pair, budget=2 * 10**6, trials=5_000, growth=1.2)
