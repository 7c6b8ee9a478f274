"""Fast redrawing: the background is rendered once, and each state renders only an overlay.

A *state* is one index into the values of each control. The *background* is the figure without the
artists that the draw function adds, and the *overlay* is those artists.
"""

# Matplotlib's SVG backend has no annotations.
# mypy: allow-untyped-calls

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text

from occamlit.show.bindings import BindingSnapshot
from occamlit.show.change_detection import FigureSnapshot
from occamlit.show.controls import Control
from occamlit.show.figures import render_figure
from occamlit.show.renderer import CompactRenderer
from occamlit.show.style import finalize_layout

type State = Sequence[int]
type DrawFunction = Callable[..., str]

FONT_FAMILY = "DejaVu Sans"
CSS_FONT_FAMILIES = f"'{FONT_FAMILY}', Verdana, sans-serif"
MODIFIED_FIGURE_MESSAGE = (
    "The draw function, or a later cell, modified the explorer's axes or an existing artist. "
    "The draw function may only add artists, for example with ax.plot or ax.text. "
    "Set limits, scales, ticks and titles before the decorator, and create the figure again"
)


class Scene:
    """A figure, its controls, and the function that adds the artists of each state."""

    def __init__(self, fig: Figure, draw: DrawFunction, controls: Mapping[str, Control]) -> None:
        for index, ax in enumerate(fig.axes):
            if ax.get_autoscalex_on() or ax.get_autoscaley_on():
                raise ValueError(
                    f"An explorer requires fixed limits; set xlim and ylim on fig.axes[{index}]"
                )
        self.fig = fig
        self.controls = controls
        self.initial_state = [control.start_index for control in controls.values()]
        self._axes = fig.axes
        values = {name: control.values for name, control in controls.items()}
        self._draw, self._values = BindingSnapshot(draw).capture_value((draw, values))

        with self._add_artists(self.initial_state):
            finalize_layout(fig)
        self.background = render_figure(fig, "svg")
        self._layout_engine = fig.get_layout_engine()
        self._legends = list(fig.legends)
        self._positions = [ax.get_position(original=True) for ax in self._axes]
        self._snapshot = FigureSnapshot(fig)

    @contextmanager
    def apply_state(self, state: State) -> Iterator[tuple[list[Artist], str]]:
        """Add the artists of ``state`` to the figure, and yield them with the readout.

        On exit, remove them, and raise ``ValueError`` if the background no longer matches the
        figure. Whatever the block rendered is then invalid.
        """
        try:
            self._restore_layout()
            with self._add_artists(state) as result:
                yield result
            if not self._snapshot.is_current():
                self._verify_background()
        except Exception as error:
            error.add_note(f"Explorer state: {self.describe_state(state)}")
            raise

    def render_overlay(self, artists: Sequence[Artist]) -> list[str]:
        """Return the fragments of an SVG document: a header, one for each artist, and a footer."""
        stream = io.StringIO()
        renderer = CompactRenderer(self.fig.bbox.width, self.fig.bbox.height, stream)
        fragments = [_pop_fragment(stream)]
        # mpl.rc_context would copy every setting, on each redraw.
        original_font_type = mpl.rcParams["svg.fonttype"]
        mpl.rcParams["svg.fonttype"] = "none"
        try:
            for artist in sorted(artists, key=Artist.get_zorder):
                if isinstance(artist, Text):
                    artist.set_fontfamily(FONT_FAMILY)
                artist.draw(renderer)
                fragments.append(_pop_fragment(stream))
        finally:
            mpl.rcParams["svg.fonttype"] = original_font_type
        renderer.finalize()
        return [*fragments, _pop_fragment(stream)]

    def describe_state(self, state: State) -> str:
        """Return the label and the selected value of each control."""
        return "; ".join(
            f"{control.label}: {control.value_labels[index]}"
            for control, index in zip(self.controls.values(), state, strict=True)
        )

    @contextmanager
    def _add_artists(self, state: State) -> Iterator[tuple[list[Artist], str]]:
        """Call the draw function, yield the new artists and the readout, and remove the artists."""
        arguments = {
            name: values[index]
            for (name, values), index in zip(self._values.items(), state, strict=True)
        }
        static_artists = set(self._get_children())
        container_counts = [len(ax.containers) for ax in self._axes]
        try:
            for ax in self._axes:
                ax.set_prop_cycle(None)
            readout = self._draw(*self._axes, **arguments)
            children = self._get_children()
            if not static_artists.issubset(children):
                raise ValueError(MODIFIED_FIGURE_MESSAGE)
            if not isinstance(readout, str) or not readout:
                raise ValueError(
                    f"The draw function must return its readout, a non-empty str; got {readout!r}"
                )
            yield [artist for artist in children if artist not in static_artists], readout
        finally:
            for artist in set(self._get_children()) - static_artists:
                with suppress(NotImplementedError):  # ax.clear() creates irremovable titles.
                    artist.remove()
            for ax, count in zip(self._axes, container_counts, strict=True):
                del ax.containers[count:]

    def _get_children(self) -> list[Artist]:
        """Return the artists that belong directly to the scene's Axes."""
        return [artist for ax in self._axes for artist in ax.get_children()]

    def _restore_layout(self) -> None:
        """Restore the legend and the layout, if another explorer of the figure replaced them."""
        layout_engine = self.fig.get_layout_engine()  # finalize_layout creates a new one.
        if layout_engine is self._layout_engine:
            return
        self.fig.set_layout_engine(self._layout_engine)
        self.fig.legends[:] = self._legends
        for ax, position in zip(self._axes, self._positions, strict=True):
            is_in_layout = ax.get_in_layout()
            ax.set_position(position)
            ax.set_in_layout(is_in_layout)
            ax.apply_aspect()

    def _verify_background(self) -> None:
        """Render the figure again, and raise ``ValueError`` unless it equals the background."""
        if render_figure(self.fig, "svg") != self.background:
            raise ValueError(MODIFIED_FIGURE_MESSAGE)
        self._snapshot = FigureSnapshot(self.fig)


def _pop_fragment(stream: io.StringIO) -> str:
    """Return the SVG text in ``stream``, with fallback fonts, and empty the stream."""
    fragment = stream.getvalue().replace(f"'{FONT_FAMILY}'", CSS_FONT_FAMILIES)
    stream.seek(0)
    stream.truncate()
    return fragment
