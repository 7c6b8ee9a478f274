"""Tests of ``show.table`` and ``show.quoted``."""

import numpy as np
import pytest

from occamlit import show


def test_table_formats_cells(outputs):
    show.table(["a", "b", "c"], [[np.int64(12345), 0.123456, "x|y"]])
    assert outputs[0].data.endswith(r"| 12,345 | 0.123 | x\|y |")


@pytest.mark.parametrize(
    ("text", "valid_value", "invalid_value"),
    [("0.17", 0.166, 0.164), ("4,096", 4096, 4097), ("95%", 0.954, 0.944), ("−2", -2, np.nan)],
)
def test_quoted_requires_value_to_round_to_text(text, valid_value, invalid_value):
    show.quoted(text, valid_value)
    with pytest.raises(AssertionError, match="The text says"):
        show.quoted(text, invalid_value)
