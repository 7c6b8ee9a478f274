"""Tests of ``show.figure``."""

import pytest

from occamlit import show


def test_figure_repeated_call_keeps_one_legend(outputs):
    fig, ax = show.axes()
    for label in ("first", "second", "third"):
        ax.plot([0, 1], label=label)
        show.figure(fig, caption="", alt="")
    (legend,) = fig.legends
    assert [text.get_text() for text in legend.get_texts()] == ["first", "second", "third"]


def test_figure_repeated_call_recomputes_layout(outputs):
    fig, ax = show.axes()
    show.figure(fig, caption="", alt="")
    ax.plot([0, 1], label="line")
    show.figure(fig, caption="", alt="")
    assert not fig.legends[0].get_window_extent().overlaps(ax.bbox)


def test_figure_build_rejects_overlapping_labels(outputs, book_build):
    fig, ax = show.axes()
    ax.text(0.5, 0.5, "first")
    ax.text(0.5, 0.5, "second")
    with pytest.raises(ValueError, match="'first' and 'second' overlap"):
        show.figure(fig, caption="", alt="")
