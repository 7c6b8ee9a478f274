"""Tests of ``show.Slider`` and ``show.Choice``."""

import numpy as np
import pytest

from occamlit import show


def test_slider_formats_value_labels():
    slider = show.Slider("n", np.array([-0.5, 1e6]), unit="bits")
    assert slider.value_labels == ["−0.5 bits", "1,000,000 bits"]


def test_slider_rejects_unknown_start():
    with pytest.raises(ValueError, match="start of 'n' must be one of .*got 7"):
        show.Slider("n", [1, 2], start=7)


@pytest.mark.parametrize("values", [[1, 1], [1]])
def test_choice_requires_two_distinct_values(values):
    with pytest.raises(ValueError, match="distinct"):
        show.Choice("n", values)
