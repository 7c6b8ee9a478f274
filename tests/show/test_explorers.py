"""Tests of ``show.explorer``, as widgets and in the book build."""

import base64
import gzip
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from occamlit import show
from occamlit.show import figures, scene
from occamlit.show.payloads import FIGURE_MIME_TYPE

MODIFIED_MESSAGE = "may only add artists"
MUTATIONS = {
    "line data": lambda ax: ax.lines[0].set_ydata([0.5, 0.2]),
    "line removal": lambda ax: ax.lines[0].remove(),
    "scale": lambda ax: ax.set_yscale("log"),
    "limits": lambda ax: ax.set_xlim(0, 3),
    "clear": lambda ax: ax.clear(),
    "twin axes": lambda ax: ax.twinx(),
}


def draw_line(ax, k):
    ax.plot([0, 1], [0, k / 4])
    return f"slope {k}"


def create_figure():
    return show.axes(xlim=(0, 1), ylim=(0.1, 1), xticks=[], yticks=[0.5])[0]


def define_explorer(draw, fig=None):
    slider = show.Slider("Slope", [1, 2, 3], start=2)
    show.explorer(fig or create_figure(), caption="caption", alt="alt", k=slider)(draw)


def define_mutating_explorer(mutate):
    fig = create_figure()
    fig.axes[0].plot([0, 1], [0.2, 0.5])

    def draw(ax, k):
        if k == 3:
            mutate(ax)
        return f"slope {k}"

    define_explorer(draw, fig)


def select_value(widget, index):
    """Move the slider, and return the overlay's SVG and the readout's HTML."""
    slider, layers, readout = widget.children
    slider.index = index
    match = re.search(r'base64,([^"]*)', layers.children[1].value)
    return base64.b64decode(match[1]).decode() if match else "", readout.value


def remove_extra_decimals(svg):
    return re.sub(r"(?<=\.\d)\d+", "", svg)


def test_explorer_build_stores_widget_images(outputs, monkeypatch):
    define_explorer(draw_line)
    monkeypatch.setenv(figures.BUILD_ENVIRONMENT_VARIABLE, "1")
    define_explorer(draw_line)
    widget, _caption, bundle = outputs
    encoded_states = bundle[FIGURE_MIME_TYPE]["explorer"]["encoded_states"]
    data = json.loads(gzip.decompress(base64.b64decode(encoded_states)))
    images = set()
    for index, (stored_readout, fragment_indices) in enumerate(data["states"]):
        stored_svg = "".join(data["fragments"][i] for i in fragment_indices)
        svg, readout = select_value(widget, index)
        assert remove_extra_decimals(stored_svg) == remove_extra_decimals(svg)
        assert stored_readout in readout
        images.add(ElementTree.tostring(ElementTree.fromstring(stored_svg)))
    assert len(images) == 3


def test_explorer_widget_displays_exception(outputs):
    define_explorer(lambda ax, k: f"{1 / (k - 1)}")
    svg, readout = select_value(outputs[0], 0)
    assert "ZeroDivisionError" in readout
    assert svg == ""


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_explorer_widget_reports_mutation(outputs, mutation):
    define_mutating_explorer(MUTATIONS[mutation])
    assert "slope 1" in select_value(outputs[0], 0)[1]
    svg, readout = select_value(outputs[0], 2)
    assert MODIFIED_MESSAGE in readout
    assert svg == ""


@pytest.mark.parametrize("mutation", ["line data", "scale", "limits"])
def test_explorer_build_rejects_mutation(outputs, book_build, mutation):
    with pytest.raises(ValueError, match=MODIFIED_MESSAGE) as error:
        define_mutating_explorer(MUTATIONS[mutation])
    assert error.value.__notes__ == ["Explorer state: Slope: 3"]
    assert outputs == []


def test_explorer_widget_rejects_states_after_scale_change(outputs):
    define_mutating_explorer(MUTATIONS["scale"])
    select_value(outputs[0], 2)
    assert MODIFIED_MESSAGE in select_value(outputs[0], 0)[1]


def test_explorer_accepts_identical_setting_in_every_state(outputs):
    def draw(ax, k):
        ax.set_xlim(0, 1)
        ax.grid(True)
        return draw_line(ax, k)

    define_explorer(draw)
    fig = create_figure()
    fig.axes[0].grid(True)
    define_explorer(draw_line, fig)
    actual, _, expected, _ = outputs
    assert select_value(actual, 0) == select_value(expected, 0)
    assert actual.children[1].children[0].value == expected.children[1].children[0].value


def test_explorer_redraw_does_not_render_background(outputs, monkeypatch):
    def draw(ax, k):
        ax.bar([0.5], [k / 4], width=0.1)
        ax.scatter([0.2], [k / 4])
        ax.stairs([0.2, k / 4], np.linspace(0, 1, 3))
        ax.axvline(k / 4)
        ax.text(0.1, k / 4, "text")
        return draw_line(ax, k)

    define_explorer(draw)
    monkeypatch.delattr(scene, "render_figure")
    for index in (0, 2, 1):
        assert f"slope {index + 1}" in select_value(outputs[0], index)[1]


def test_explorer_repeated_definition_keeps_one_legend(outputs):
    fig = create_figure()
    for _ in range(3):
        define_explorer(lambda ax, k: str(ax.plot([0, 1], label="line")), fig)
    assert len(fig.legends) == 1
    assert not fig.axes[0].lines


def test_explorer_unaffected_by_second_explorer_of_same_figure(outputs):
    fig = create_figure()
    define_explorer(draw_line, fig)
    expected = select_value(outputs[0], 0)
    select_value(outputs[0], 1)
    define_explorer(lambda ax, k: f"{len(ax.plot([0, 1], label='line'))} line", fig)
    assert select_value(outputs[0], 0) == expected
    assert "1 line" in select_value(outputs[2], 0)[1]


def test_explorer_choice_functions_keep_bindings(outputs):
    namespace = {"show": show, "fig": create_figure(), "scale": 1}
    cell = """
functions = {"single": lambda: scale, "double": lambda: 2 * scale}
@show.explorer(fig, caption="", alt="", function=show.Choice("Function", functions))
def draw(ax, function):
    return f"value {function()}, scale {scale}"
"""
    exec(cell, namespace)
    exec("scale = 100", namespace)
    assert "value 2, scale 1<" in select_value(outputs[0], 1)[1]


@pytest.mark.parametrize(
    ("add_artists", "message"),
    [
        (lambda ax, k: ax.text(k - 2, 0.5, "a wide label"), "extends beyond the figure"),
        (lambda ax, k: [ax.text(0.2, y, "label") for y in (0.25, k / 4)], "overlap"),
        (lambda ax, k: ax.plot([0], [0], label=f"k = {k}"), "legend"),
    ],
)
def test_explorer_build_rejects_invalid_labels(outputs, book_build, add_artists, message):
    with pytest.raises(ValueError, match=message):
        define_explorer(lambda ax, k: str(add_artists(ax, k)))


def test_explorer_build_rejects_too_many_states(outputs, book_build):
    slider = show.Slider("k", range(2001))
    with pytest.raises(ValueError, match="got 2,001"):
        show.explorer(create_figure(), caption="", alt="", k=slider)(draw_line)


def test_explorer_requires_fixed_limits():
    with pytest.raises(ValueError, match="xlim and ylim"):
        define_explorer(draw_line, show.axes()[0])


def test_explorer_requires_readout():
    with pytest.raises(ValueError, match="readout.*got None"):
        define_explorer(lambda ax, k: None)
