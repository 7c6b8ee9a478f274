"""Static figures: displayed in a notebook, or sent to the book build."""

# IPython.display has no annotations.
# mypy: allow-untyped-calls

import base64
import html
import io
import itertools
import os
from typing import Literal

from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure
from matplotlib.text import Text

from occamlit.show.payloads import FIGURE_MIME_TYPE, ExplorerPayload, FigurePayload
from occamlit.show.style import finalize_layout

type FileFormat = Literal["svg", "pdf"]

BUILD_ENVIRONMENT_VARIABLE = "OCCAMLIT_BUILD"
MAX_DISPLAY_WIDTH = "560px"
CONTAINER_STYLE = f"position:relative;max-width:{MAX_DISPLAY_WIDTH};background:white"
RASTER_DPI = 200
LABEL_TOLERANCE_POINTS = 1.5
#: The metadata key that holds the creation date in each file format.
_DATE_KEYS: dict[FileFormat, str] = {"svg": "Date", "pdf": "CreationDate"}


def figure(fig: Figure, *, caption: str, alt: str) -> None:
    """Display a static figure, with a legend above it and a caption below it.

    Parameters
    ----------
    fig : matplotlib.figure.Figure
        A figure from :func:`axes` or :func:`panels`. The legend lists its labelled artists.
    caption : str
        The point of the figure, in Markdown.
    alt : str
        The alternative text, which describes the shape of the plot.

    Raises
    ------
    ValueError
        In the book build, if a label extends beyond the figure or overlaps another.

    Examples
    --------
    >>> from occamlit import show
    >>> fig, ax = show.axes(xlabel="sample size", ylabel="risk")
    >>> lines = ax.plot([10, 100], [0.3, 0.1], color=show.ERM, label="ERM")
    >>> show.figure(fig, caption="The risk falls.", alt="A falling line.")
    <IPython.core.display.HTML object>
    <IPython.core.display.Markdown object>
    """
    finalize_layout(fig)
    if is_book_build():
        check_labels(fig)
        publish_figure(fig, caption, alt)
    else:
        image_tag = format_image_tag(render_figure(fig, "svg"), alt)
        display(HTML(f'<div style="{CONTAINER_STYLE}">{image_tag}</div>'))
        display(Markdown(caption))


def is_book_build() -> bool:
    """Return whether this kernel runs for the site or the PDF, which cannot use widgets."""
    return BUILD_ENVIRONMENT_VARIABLE in os.environ


def render_figure(fig: Figure, file_format: FileFormat) -> bytes:
    """Return the figure as a file, with no creation date so that it is reproducible."""
    buffer = io.BytesIO()
    metadata = {_DATE_KEYS[file_format]: None}
    fig.savefig(buffer, format=file_format, dpi=RASTER_DPI, metadata=metadata)
    return buffer.getvalue()


def format_image_tag(svg: bytes, alt: str) -> str:
    """Return an HTML ``img`` tag that embeds ``svg`` as a data URL."""
    url = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    return f'<img src="{url}" alt="{html.escape(alt)}" style="width:100%;display:block">'


def publish_figure(
    fig: Figure, caption: str, alt: str, *, explorer: ExplorerPayload | None = None
) -> None:
    """Send the figure to the build, as SVG for the site and as PDF for print."""
    files: dict[str, str] = {
        file_format: base64.b64encode(render_figure(fig, file_format)).decode()
        for file_format in _DATE_KEYS
    }
    payload = FigurePayload(files=files, caption=caption, alt=alt, explorer=explorer)
    display({FIGURE_MIME_TYPE: payload}, raw=True)


def check_labels(fig: Figure) -> None:
    """Raise ``ValueError`` if a label extends beyond the figure or overlaps another."""
    # Annotation.get_window_extent would include the arrow.
    boxes = {
        text: Text.get_window_extent(text).padded(-LABEL_TOLERANCE_POINTS)
        for text in _get_labels(fig)
    }
    for text, box in boxes.items():
        if not (fig.bbox.contains(*box.min) and fig.bbox.contains(*box.max)):
            raise ValueError(
                f"The label {text.get_text()!r} extends beyond the figure; shorten or move it"
            )
    # The bounding box of a slanted label is much larger than the label.
    axis_aligned_labels = [text for text in boxes if text.get_rotation() % 90 == 0]
    for first, second in itertools.combinations(axis_aligned_labels, 2):
        if boxes[first].overlaps(boxes[second]):
            raise ValueError(f"The labels {first.get_text()!r} and {second.get_text()!r} overlap")


def _get_labels(fig: Figure) -> list[Text]:
    """Return the visible titles, axis labels and annotations of ``fig``."""
    return [
        text
        for ax in fig.axes
        for text in (*ax.get_children(), ax.xaxis.label, ax.yaxis.label)
        if isinstance(text, Text) and text.get_text() and text.get_visible()
    ]
