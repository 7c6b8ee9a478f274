"""Explorers: one definition gives widgets in a notebook, and precomputed states on the site."""

# IPython.display has no annotations.
# mypy: allow-untyped-calls

import base64
import gzip
import html
import itertools
import json
import math
import re
import traceback
from collections.abc import Callable

import ipywidgets as widgets
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from occamlit.show.controls import Choice, Control, Slider
from occamlit.show.figures import (
    CONTAINER_STYLE,
    MAX_DISPLAY_WIDTH,
    check_labels,
    format_image_tag,
    is_book_build,
    publish_figure,
)
from occamlit.show.payloads import ControlPayload, ExplorerPayload
from occamlit.show.scene import DrawFunction, Scene
from occamlit.show.style import get_legend_entries

MAX_STATE_COUNT = 2_000
WIDGET_STYLE = "<style>.explorer .widget-readout {min-width: 11em; max-width: none}</style>"
_COORDINATE_ATTRIBUTE = re.compile(r' [dxy]="[^"]*"')
_DIGITS_AFTER_FIRST_DECIMAL = re.compile(r"(?<=\.\d)\d+")


def explorer(
    fig: Figure, *, caption: str, alt: str, **controls: Slider | Choice
) -> Callable[[Callable[..., str]], None]:
    """Display the decorated draw function as an interactive figure.

    The draw function takes each Axes of ``fig``, then one keyword argument for each control. It
    adds the artists that depend on the controls, and returns the readout: one sentence of plain
    text with the key number. A notebook calls it whenever a control changes. The site build calls
    it for every combination of values, and stores the images in the page.

    Parameters
    ----------
    fig : matplotlib.figure.Figure
        A figure from :func:`axes` or :func:`panels`. Every Axes needs ``xlim`` and ``ylim``.
    caption : str
        The point of the figure, in Markdown.
    alt : str
        The alternative text, which describes the shape of the plot.
    **controls : Slider or Choice
        The controls, by the name of the draw function's parameter. The site build accepts at most
        2,000 combinations of values.

    Returns
    -------
    callable
        A decorator that displays the explorer and returns None.

    Raises
    ------
    ValueError
        If an Axes has automatic limits, if the draw function returns no text, or if it changes
        the limits, scales, ticks, titles or an existing artist from one state to another. After a
        control changes in a notebook, the error is displayed in place of the readout.

    Notes
    -----
    The draw function, the functions that it calls and the functions in a control see the
    notebook's variables as they were bound when the explorer was defined. Data is not copied, so a
    later cell that modifies an array or a list in place does change the explorer.

    The legend lists the labelled artists of the initial state.

    Examples
    --------
    >>> from occamlit import show
    >>> fig, ax = show.axes(xlim=(0, 1), ylim=(0, 3))
    >>> slopes = show.Slider("Slope", [1, 2, 3])
    >>> @show.explorer(fig, caption="A line.", alt="A rising line.", slope=slopes)
    ... def draw_line(ax, slope):
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"The line ends at {slope}."
    VBox(...)
    <IPython.core.display.Markdown object>
    """

    def display_explorer(draw: DrawFunction) -> None:
        scene = Scene(fig, draw, controls)
        if is_book_build():
            publish_explorer(scene, caption, alt)
        else:
            display(create_explorer_widget(scene, alt), Markdown(caption))

    return display_explorer


def create_explorer_widget(scene: Scene, alt: str) -> widgets.VBox:
    """Return a widget that contains the controls, the image and the readout."""
    control_widgets = [create_control_widget(control) for control in scene.controls.values()]
    image_tag = format_image_tag(scene.background, alt)
    background = widgets.HTML(f'{WIDGET_STYLE}<div style="{CONTAINER_STYLE}">{image_tag}</div>')
    overlay = widgets.HTML()
    readout = widgets.HTML()

    def update_overlay(_change: object = None) -> None:
        state = [widget.index for widget in control_widgets]
        try:
            with scene.apply_state(state) as (artists, text):
                svg = "".join(scene.render_overlay(artists))
            overlay.value = format_image_tag(svg.encode(), alt="")
        except Exception as error:  # ipywidgets would hide it and keep the previous image.
            overlay.value = ""
            text = f"Drawing failed. {traceback.format_exception_only(error)[0].strip()}"
        readout.value = f'<p role="status" style="line-height:1.4">{html.escape(text)}</p>'

    for widget in control_widgets:
        widget.observe(update_overlay, "index")
    update_overlay()
    for layer in (background, overlay):
        layer.layout.grid_area = "1 / 1"
    layers = widgets.GridBox([background, overlay], layout={"grid_template_columns": "100%"})
    box = widgets.VBox([*control_widgets, layers, readout], layout={"max_width": MAX_DISPLAY_WIDTH})
    return box.add_class("explorer")


def create_control_widget(control: Control) -> widgets.DOMWidget:
    """Return the slider or drop-down widget for ``control``."""
    widget_class = widgets.SelectionSlider if isinstance(control, Slider) else widgets.Dropdown
    return widget_class(
        options=control.value_labels,
        index=control.start_index,
        description=control.label,
        style={"description_width": "initial"},
        layout={"width": "98%"},
    )


def publish_explorer(scene: Scene, caption: str, alt: str) -> None:
    """Send every state to the build, with a static image of the initial state."""
    encoded_states = _encode_states(scene)
    controls = [
        ControlPayload(
            label=control.label,
            value_labels=control.value_labels,
            start_index=control.start_index,
            is_slider=isinstance(control, Slider),
        )
        for control in scene.controls.values()
    ]
    with scene.apply_state(scene.initial_state) as (_, readout):
        payload = ExplorerPayload(
            controls=controls,
            state_description=scene.describe_state(scene.initial_state),
            readout=readout,
            encoded_states=encoded_states,
        )
        publish_figure(scene.fig, caption, alt, explorer=payload)


def _encode_states(scene: Scene) -> str:
    """Render every state, and return the base64 of the gzipped JSON that ``explorer.js`` reads."""
    value_counts = [len(control.values) for control in scene.controls.values()]
    state_count = math.prod(value_counts)
    if state_count > MAX_STATE_COUNT:
        raise ValueError(
            f"controls may have at most {MAX_STATE_COUNT:,} combinations of values; "
            f"got {state_count:,}"
        )
    fragment_indices: dict[str, int] = {}  # Each distinct SVG fragment is stored once.
    states = []
    for state in itertools.product(*map(range, value_counts)):
        with scene.apply_state(state) as (artists, readout):
            overlay = [
                fragment_indices.setdefault(fragment, len(fragment_indices))
                for fragment in scene.render_overlay(artists)
            ]
            states.append([readout, overlay])
            check_labels(scene.fig)
            _check_legend(scene.fig)
    data = {
        "background": scene.background.decode(),
        "fragments": [_truncate_coordinates(fragment) for fragment in fragment_indices],
        "states": states,
    }
    compressed = gzip.compress(json.dumps(data).encode(), mtime=0)
    return base64.b64encode(compressed).decode()


def _check_legend(fig: Figure) -> None:
    """Raise ``ValueError`` if the legend lacks the label of an artist."""
    legend_labels = {text.get_text() for legend in fig.legends for text in legend.get_texts()}
    if missing_labels := get_legend_entries(fig).keys() - legend_labels:
        raise ValueError(
            f"The legend is created in the initial state, and lacks {sorted(missing_labels)}"
        )


def _truncate_coordinates(svg: str) -> str:
    """Truncate coordinates to 0.1 point, which is invisible and improves compression."""
    return _COORDINATE_ATTRIBUTE.sub(
        lambda match: _DIGITS_AFTER_FIRST_DECIMAL.sub("", match[0]), svg
    )
