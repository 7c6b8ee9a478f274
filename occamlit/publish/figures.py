"""Convert the output of ``show.figure`` and ``show.explorer`` into document nodes."""

import base64
import hashlib
from html import escape
from typing import cast, override

from docutils import nodes
from myst_nb.core.render import MimeData, MimeRenderPlugin, NbElementRenderer

from occamlit.show.payloads import FIGURE_MIME_TYPE, ControlPayload, ExplorerPayload, FigurePayload

FILE_STEM_LENGTH = 16
MAX_RESERVED_VALUE_CHARACTERS = 20


class FigureRenderer(MimeRenderPlugin):  # type: ignore[misc]  # MyST-NB has no py.typed.
    """The MyST-NB plugin that renders a figure payload as a numbered figure."""

    mime_priority_overrides = [("*", FIGURE_MIME_TYPE, 1)]

    @staticmethod
    @override
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        """Return the figure node, or None for any other MIME type."""
        if data.mime_type != FIGURE_MIME_TYPE:
            return None
        payload = cast("FigurePayload", data.content)  # MyST-NB declares str or bytes.
        image_uri = _write_images(renderer, payload["files"])
        image = nodes.image(uri=image_uri, alt=payload["alt"], classes=["plot"])
        caption = nodes.caption()
        with renderer.renderer.current_node_context(caption):
            renderer.renderer.nested_render_text(payload["caption"], data.line or 0, inline=True)

        children: list[nodes.Element] = [image]
        if explorer := payload["explorer"]:
            element_id = f"explorer-{data.cell_index}-{data.output_index}"
            header = nodes.raw(text=_format_explorer_header(explorer, element_id), format="html")
            footer = nodes.raw(text=_format_explorer_footer(explorer), format="html")
            children = [header, image, footer]
            note = (
                f" Shown at these settings. {explorer['state_description']}. {explorer['readout']}"
            )
            caption += nodes.inline(text=note, classes=["print-note"])
        figure = nodes.figure("", *children, caption, classes=["book-figure"])
        renderer.renderer.document.set_id(figure)
        return [figure]


def _write_images(renderer: NbElementRenderer, files: dict[str, str]) -> str:
    """Write each image file, and return the wildcard URI from which a builder selects one."""
    stem = hashlib.sha256(files["svg"].encode()).hexdigest()[:FILE_STEM_LENGTH]
    for file_format, content in files.items():
        path: str = renderer.write_file(
            [f"{stem}.{file_format}"], base64.b64decode(content), overwrite=True
        )
    return path.rsplit(".", 1)[0] + ".*"


def _format_explorer_header(explorer: ExplorerPayload, element_id: str) -> str:
    """Return the HTML that precedes an explorer's image."""
    controls = "".join(
        (_format_slider if control["is_slider"] else _format_menu)(control, f"{element_id}-{index}")
        for index, control in enumerate(explorer["controls"])
    )
    return (
        f'<div class="explorer" data-states="{explorer["encoded_states"]}">'
        f'<div class="controls">{controls}</div><div class="layers">'
    )


def _format_explorer_footer(explorer: ExplorerPayload) -> str:
    """Return the HTML that follows an explorer's image."""
    return f'</div><p class="readout" role="status">{escape(explorer["readout"])}</p></div>'


def _format_menu(control: ControlPayload, element_id: str) -> str:
    """Return a labelled ``select`` element, which is disabled until ``explorer.js`` has loaded."""
    options = []
    for index, value_label in enumerate(control["value_labels"]):
        selected = " selected" if index == control["start_index"] else ""
        options.append(f'<option value="{index}"{selected}>{escape(value_label)}</option>')
    return (
        f'<div class="control"><label for="{element_id}">{escape(control["label"])}</label>'
        f'<select id="{element_id}" autocomplete="off" disabled>{"".join(options)}</select></div>'
    )


def _format_slider(control: ControlPayload, element_id: str) -> str:
    """Return a labelled range input, which is disabled until ``explorer.js`` has loaded."""
    value_labels = control["value_labels"]
    start_index = control["start_index"]
    # A reserved width keeps the layout fixed when the value changes.
    value_width = min(max(map(len, value_labels)), MAX_RESERVED_VALUE_CHARACTERS)
    joined_labels = escape("\n".join(value_labels))
    return (
        f'<div class="control slider"><label for="{element_id}">{escape(control["label"])}</label>'
        f'<span class="value" style="min-width:{value_width}ch">'
        f"{escape(value_labels[start_index])}</span>"
        f'<input id="{element_id}" autocomplete="off" disabled type="range" min="0"'
        f' max="{len(value_labels) - 1}" value="{start_index}"'
        f' data-value-labels="{joined_labels}"></div>'
    )
