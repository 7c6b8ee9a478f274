"""The JSON output that a kernel sends to the book build for each figure."""

from typing import TypedDict

FIGURE_MIME_TYPE = "application/vnd.occamlit.figure+json"


class ControlPayload(TypedDict):
    """One control of an explorer."""

    label: str
    value_labels: list[str]
    start_index: int
    is_slider: bool


class ExplorerPayload(TypedDict):
    """The controls and states of an explorer, and the text of its initial state."""

    controls: list[ControlPayload]
    state_description: str
    readout: str
    encoded_states: str


class FigurePayload(TypedDict):
    """A figure. ``files`` maps each file format to base64 content."""

    files: dict[str, str]
    caption: str
    alt: str
    explorer: ExplorerPayload | None
