"""The run time of each notebook, and the redraw time of each explorer against ``interact``.

A notebook is timed in a new kernel, including start-up.

A redraw is timed from a control's change until the widgets hold the new image and readout. The
baseline is ``ipywidgets.interactive`` with a function that creates the same figure, draws the same
state, and renders it to PNG as the inline backend does. Both visit the same random states, and the
medians are compared. Neither includes the browser.
"""

# IPython has no annotations.
# mypy: allow-untyped-calls

import contextlib
import io
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ipywidgets as widgets
from IPython.core.pylabtools import print_figure
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from nbclient import execute

from benchmarks.timing import format_duration, measure_best_time
from occamlit import show
from occamlit.publish.book import Book
from occamlit.publish.execution import KERNEL_CONFIG
from occamlit.publish.notebooks import create_notebook
from occamlit.show import explorers, style
from occamlit.show.scene import DrawFunction, Scene

type Row = tuple[str, str, str, str]

BOOK = Book(Path(__file__).parents[1])
REDRAW_COUNT = 9
INLINE_BACKEND_DPI = 100


def run_benchmarks(pages: Sequence[str] = BOOK.pages) -> Iterator[Row]:
    """Yield one row for each page that has code, and one for each of its explorers."""
    for page in pages:
        sources = [cell.source for cell in BOOK.read_cells(page) if cell.cell_type == "code"]
        if sources:
            job = partial(execute, create_notebook(BOOK, page), config=KERNEL_CONFIG)
            seconds = measure_best_time(job, repeats=1)
            yield f"Notebook {page}", format_duration(seconds), "", "goal 20 s"
        for number, (seconds, baseline_seconds) in enumerate(measure_explorers(sources), 1):
            yield (
                f"Redraw {page} {number}",
                format_duration(seconds),
                format_duration(baseline_seconds),
                f"{baseline_seconds / seconds:.0f}× (goal 10×)",
            )


def measure_explorers(sources: Sequence[str]) -> Iterator[tuple[float, float]]:
    """Execute the cells, and yield the redraw time and the baseline time of each explorer."""
    namespace: dict[str, object] = {"__name__": "__main__"}
    for source in sources:
        with (
            patch.object(
                explorers, "create_explorer_widget", wraps=explorers.create_explorer_widget
            ) as create_widget,
            patch.object(show, "source"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            exec(source, namespace)
        for call in create_widget.call_args_list:
            yield measure_redraws(call.args[0], partial(measure_full_render, source, namespace))


def measure_redraws(
    scene: Scene, measure_baseline: Callable[[Mapping[str, object]], float]
) -> tuple[float, float]:
    """Return the median redraw time in seconds of the explorer, and that of ``interact``."""
    control_widgets = explorers.create_explorer_widget(scene, "").children
    baseline_widgets = {
        name: explorers.create_control_widget(control) for name, control in scene.controls.items()
    }
    widget_pairs = list(zip(control_widgets, baseline_widgets.values(), strict=False))
    durations = []
    baseline_durations = []

    def redraw_baseline(**labels: str) -> None:
        values = {
            name: control.values[control.value_labels.index(labels[name])]
            for name, control in scene.controls.items()
        }
        baseline_durations.append(measure_baseline(values))

    rng = random.Random(0)
    with contextlib.redirect_stdout(io.StringIO()):
        widgets.interactive(redraw_baseline, **baseline_widgets)
        for redraw_index in range(REDRAW_COUNT):
            widget, baseline_widget = widget_pairs[redraw_index % len(widget_pairs)]
            index = rng.choice([i for i in range(len(widget.options)) if i != widget.index])
            durations.append(measure_best_time(partial(setattr, widget, "index", index), repeats=1))
            baseline_widget.index = index
    return statistics.median(durations), statistics.median(baseline_durations)


def measure_full_render(
    source: str, namespace: Mapping[str, object], values: Mapping[str, object]
) -> float:
    """Run an explorer's cell as plain Matplotlib, and time it from figure creation to PNG."""
    timestamps = []
    create_panels = style.panels

    def create_timed_panels(*args: Any, **kwargs: Any) -> tuple[Figure, list[Axes]]:
        timestamps.append(time.perf_counter())
        return create_panels(*args, **kwargs)

    def render_png(fig: Figure, draw: DrawFunction) -> None:
        draw(*fig.axes, **values)
        if entries := style.get_legend_entries(fig):
            fig.legend(entries.values(), entries, loc="outside upper center", ncols=2)
        fig.dpi = INLINE_BACKEND_DPI
        print_figure(fig, "png")
        timestamps.append(time.perf_counter())

    with (
        patch.object(style, "panels", create_timed_panels),
        patch.object(show, "panels", create_timed_panels),
        patch.object(show, "explorer", lambda fig, **_: partial(render_png, fig)),
    ):
        exec(source, dict(namespace))
    return timestamps[-1] - timestamps[-2]


if __name__ == "__main__":
    for row in run_benchmarks(sys.argv[1:] or BOOK.pages):
        print(*row, sep=" | ", flush=True)
