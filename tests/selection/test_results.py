import numpy as np
import pytest

from occamlit import selection


def test_curve_band_and_measured_size():
    choices = np.array([[1] * 20, [1] * 20, [1] * 18 + [0] * 2, [1] * 19 + [0]])
    curve = selection.Curve(np.array([400, 10, 50, 200]), choices, 2, None)
    assert [curve.measured_size(1), curve.measured_size(1, 0.9)] == [200, 10]
    assert curve.measured_size(0) is None
    low, high = curve.band()
    assert (low[0, 1], high[0, 1]) == pytest.approx((0.025 ** (1 / 20), 1))


def test_curve_displays_elided_table():
    choices = np.arange(30)[:, None].repeat(4, axis=1)
    curve = selection.Curve(1_000 * np.arange(1, 31), choices, 30, None)
    title, header, first, *_, last = lines = repr(curve).splitlines()
    assert (len(lines), title) == (15, "Curve: frequency of each choice in 4 trials")
    assert header.split()[-2:] == ["family", "29"]
    assert first.split()[:3] == ["1,000", "1.000", "0.000"]
    assert (last.split()[0], last.split()[-1]) == ("30,000", "1.000")
    assert "| 1,000 | 1.000 | 0.000 |" in curve._repr_markdown_()
