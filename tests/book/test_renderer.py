"""Tests that a browser displays merged markers as it displays Matplotlib's own."""

import io
from urllib.parse import quote

import numpy as np
import pytest
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.image import imread

from occamlit.show.renderer import CompactRenderer


@pytest.mark.parametrize(
    ("style", "is_merged"),
    [
        ({"marker": "."}, True),
        ({"marker": "+", "color": "red"}, True),
        ({"marker": "^", "ms": 14}, True),
        ({"marker": "o", "ms": 9, "mew": 3}, True),
        ({"marker": "o", "mfc": "none"}, False),
        ({"marker": "o", "ms": 14, "alpha": 0.4}, False),
        ({"marker": "o", "ms": 14, "mec": "black"}, False),
    ],
)
def test_draw_markers_matches_matplotlib_and_merges_opaque_markers(open_page, style, is_merged):
    fig = Figure(figsize=(5.1, 3.3), dpi=72)
    ax = fig.add_subplot(xlim=(-1, 1), ylim=(-1, 1))
    x, y = np.random.default_rng(0).normal(size=(2, 400))  # Many lie outside the axes.
    y[::7] = np.nan
    (markers,) = ax.plot(x, y, ls="", **style)
    screenshots = []
    element_counts = []
    for renderer_class in RendererSVG, CompactRenderer:
        stream = io.StringIO()
        renderer = renderer_class(*fig.bbox.size, stream)
        markers.draw(renderer)
        renderer.finalize()
        page = open_page("data:image/svg+xml," + quote(stream.getvalue()))
        screenshots.append(imread(io.BytesIO(page.screenshot())))
        element_counts.append(page.locator("*").count())
    marker_pixel_count = np.sum(screenshots[0] < 0.8)
    changed_pixel_count = np.sum(abs(screenshots[0] - screenshots[1]) > 0.3)
    assert changed_pixel_count < marker_pixel_count / 200  # Antialiasing differs slightly.
    assert element_counts[0] > 200
    assert (element_counts[1] < 20) == is_merged
