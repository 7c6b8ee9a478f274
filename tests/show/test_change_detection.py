"""Tests of ``FigureSnapshot``, which tells an explorer when to verify its background."""

from types import SimpleNamespace

import pytest
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from occamlit import show
from occamlit.show.change_detection import FigureSnapshot

#: Each changes the rendered image. ``f`` holds the figure and its static artists.
MUTATIONS = {
    "line data": lambda f: f.line.set_ydata([0.5, 0.2]),
    "line colour": lambda f: f.line.set_color("red"),
    "line visibility": lambda f: f.line.set_visible(False),
    "line removal": lambda f: f.line.remove(),
    "array element": lambda f: f.points.get_offsets().put(0, 0.9),
    "polygon vertex": lambda f: f.ax.patches[0].get_xy().put(2, 0.9),
    "font size": lambda f: f.text.set_fontsize(20),
    "text box": lambda f: f.text.get_bbox_patch().set_facecolor("red"),
    "scale": lambda f: f.ax.set_yscale("log"),
    "limits": lambda f: f.ax.set_xlim(0, 3),
    "title": lambda f: f.ax.set_title("Title"),
    "right title": lambda f: f.ax.set_title("Title", loc="right"),
    "axis label": lambda f: f.ax.set_xlabel("x"),
    "ticks": lambda f: f.ax.set_xticks([0, 1]),
    "tick locator": lambda f: f.ax.xaxis.set_major_locator(MultipleLocator(0.5)),
    "locator parameters": lambda f: f.ax.locator_params(nbins=2),
    "tick format": lambda f: f.ax.ticklabel_format(style="sci", scilimits=(3, 3)),
    "tick colour": lambda f: f.ax.tick_params(colors="red"),
    "grid": lambda f: f.ax.grid(True),
    "spine": lambda f: f.ax.spines["top"].set_visible(True),
    "face colour": lambda f: f.ax.set_facecolor("red"),
    "axis off": lambda f: f.ax.set_axis_off(),
    "aspect": lambda f: f.ax.set_aspect(3),
    "position": lambda f: f.ax.set_position((0.3, 0.3, 0.5, 0.5)),
    "clear": lambda f: f.ax.clear(),
    "twin axes": lambda f: f.ax.twinx(),
    "figure text": lambda f: f.fig.suptitle("Title"),
    "figure size": lambda f: f.fig.set_size_inches(5, 5),
    "legend text": lambda f: f.fig.legends[0].get_texts()[0].set_text("other"),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_is_current_detects_mutation(mutation):
    fig = Figure()
    ax = fig.add_subplot(xlim=(0, 1), ylim=(0.1, 1))
    ax.spines["top"].set_visible(False)
    show.band(ax, [0, 0.5], 0.2, 0.3, show.GREY)
    artists = SimpleNamespace(
        fig=fig,
        ax=ax,
        line=ax.plot([0, 1], [0.2, 0.5], label="line")[0],
        points=ax.scatter([0.2], [0.8]),
        text=ax.text(0.5, 0.7, "text", bbox={"facecolor": "white"}),
    )
    fig.legend()
    snapshot = FigureSnapshot(fig)
    assert snapshot.is_current()
    MUTATIONS[mutation](artists)
    assert not snapshot.is_current()
