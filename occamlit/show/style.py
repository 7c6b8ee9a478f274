"""The book's figure style: colours, figure size, layout and legend."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

#: The first colour of the default cycle.
BLUE = "#0072b2"
#: The second colour of the default cycle.
RED = "#d55e00"
#: The third colour of the default cycle.
GREEN = "#009e73"
#: The fourth colour of the default cycle.
PURPLE = "#7b3294"
#: The fifth colour of the default cycle.
ORANGE = "#e69f00"
#: The sixth colour of the default cycle.
SKY = "#56b4e9"
#: The seventh colour of the default cycle.
PINK = "#cc79a7"
#: The colour of text, axes and the true function.
INK = "#222222"
#: The colour of data points and guide lines.
GREY = "#888888"
#: The colour of the simple family.
SIMPLE = BLUE
#: The colour of the complex family.
COMPLEX = RED
#: The colour of empirical risk minimisation.
ERM = GREEN
#: The colour of structural risk minimisation.
SRM = PURPLE

FIGURE_WIDTH_INCHES = 4.8  # An 11-point label is then about 11 pixels high on a phone.
POINTS_PER_INCH = 72
BAND_OPACITY = 0.2
MAX_LEGEND_COLUMNS = 4
MAX_LEGEND_WIDTH_FRACTION = 0.98
LEGEND_GID = "occamlit-legend"

RC_PARAMS: dict[Any, object] = {
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "legend.fontsize": 10,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "none",
    "figure.facecolor": "none",
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, PURPLE, ORANGE, SKY, PINK]),
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
    "svg.hashsalt": "occamlit",
    "pdf.fonttype": 42,
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK
    ),
}


def axes(height: float = 3.3, **settings: object) -> tuple[Figure, Axes]:
    """Create a figure in the book's style, with one Axes.

    Parameters
    ----------
    height : float, default 3.3
        The height of the figure in inches. The width is always 4.8.
    **settings
        Properties for ``Axes.set``, such as ``xlabel``, ``xlim`` and ``yscale``.

    Returns
    -------
    fig : matplotlib.figure.Figure
        The figure, to pass to :func:`figure` or :func:`explorer`.
    ax : matplotlib.axes.Axes
        Its only Axes.

    Notes
    -----
    The style is written to Matplotlib's global ``rcParams``.

    Examples
    --------
    >>> from occamlit import show
    >>> fig, ax = show.axes(xlabel="sample size", xscale="log")
    >>> ax.get_xscale()
    'log'
    """
    fig, (ax,) = panels(settings, height=height)
    return fig, ax


def panels(
    *settings: Mapping[str, object], height: float = 4.8, columns: int = 1, **layout: Any
) -> tuple[Figure, list[Axes]]:
    """Create a figure in the book's style, with a grid of Axes.

    Parameters
    ----------
    *settings : mapping
        One mapping of properties for each Axes, in row-major order, for ``Axes.set``.
    height : float, default 4.8
        The height of the figure in inches. The width is always 4.8.
    columns : int, default 1
        The number of columns. It must divide the number of ``settings``.
    **layout
        Options for ``Figure.subplots``, such as ``sharex`` and ``height_ratios``.

    Returns
    -------
    fig : matplotlib.figure.Figure
        The figure, to pass to :func:`figure` or :func:`explorer`.
    axes : list of matplotlib.axes.Axes
        One Axes for each of ``settings``.

    Notes
    -----
    The style is written to Matplotlib's global ``rcParams``.

    Examples
    --------
    >>> from occamlit import show
    >>> fig, (top, bottom) = show.panels({"ylabel": "risk"}, {"ylabel": "bits"}, sharex=True)
    >>> bottom.get_ylabel()
    'bits'
    """
    mpl.rcParams.update(RC_PARAMS)
    fig = Figure(figsize=(FIGURE_WIDTH_INCHES, height), dpi=POINTS_PER_INCH, layout="constrained")
    FigureCanvasSVG(fig)
    fig.subplots(len(settings) // columns, columns, **layout)
    for ax, properties in zip(fig.axes, settings, strict=True):
        ax.set(**properties)
    return fig, fig.axes


def band(ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, **more: Any) -> None:
    """Shade the region between two curves, such as a confidence band.

    It is faster than ``Axes.fill_between``, which matters in an explorer.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The Axes to draw on.
    x : array_like, shape (k,)
        The horizontal coordinates.
    low, high : array_like, shape (k,) or scalar
        The lower and upper curves.
    color : str
        The fill colour.
    **more
        Properties for ``matplotlib.patches.Polygon``, such as ``label``, or ``alpha``, which is
        0.2 by default.

    Examples
    --------
    >>> from occamlit import show
    >>> fig, ax = show.axes()
    >>> show.band(ax, [1, 2, 3], 0, [0.5, 0.3, 0.2], show.SRM, label="bound")
    >>> len(ax.patches)
    1
    """
    x, low, high = np.broadcast_arrays(x, low, high)
    lower_edge = np.column_stack([x, low])
    upper_edge = np.column_stack([x, high])
    outline = np.concatenate([lower_edge, upper_edge[::-1]])
    properties = {"facecolor": color, "alpha": BAND_OPACITY, "linewidth": 0, **more}
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.update_datalim(outline)
        ax.autoscale_view()
    ax.add_artist(Polygon(outline, **properties))


def get_legend_entries(fig: Figure) -> dict[str, Artist]:
    """Return one artist for each distinct label in the figure."""
    return {
        label: artist
        for ax in fig.axes
        for artist, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }


def finalize_layout(fig: Figure) -> None:
    """Add the legend above the Axes, compute the layout, and disable the layout engine.

    A repeated call replaces the legend of the previous call, and computes the layout again.
    """
    fig.legends[:] = [legend for legend in fig.legends if legend.get_gid() != LEGEND_GID]
    if isinstance(fig.get_layout_engine(), PlaceHolderLayoutEngine):
        fig.set_layout_engine("constrained")
    _add_legend(fig)
    fig.draw_without_rendering()
    fig.set_layout_engine("none")


def _add_legend(fig: Figure) -> None:
    """Add a legend with as many columns as fit, if any artist has a label."""
    entries = get_legend_entries(fig)
    max_width = MAX_LEGEND_WIDTH_FRACTION * fig.bbox.width
    for column_count in range(min(len(entries), MAX_LEGEND_COLUMNS), 0, -1):
        legend = fig.legend(
            entries.values(), entries, loc="outside upper center", ncols=column_count
        )
        legend.set_gid(LEGEND_GID)
        if column_count == 1 or legend.get_window_extent().width < max_width:
            return
        legend.remove()
