"""A fast test of whether a figure may have been modified, which does not render it."""

from matplotlib.artist import Artist
from matplotlib.axis import Ticker
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.ticker import TickHelper
from numpy import ndarray

#: The objects whose attributes are recorded. Transforms are excluded because they cache results.
_TRACKED_TYPES = (Artist, Path, Ticker, TickHelper)


class FigureSnapshot:
    """Shallow copies of the attributes of a figure's artists, tick locators and formatters.

    The attributes include each artist's ``stale`` flag, which Matplotlib's setters raise.
    """

    def __init__(self, fig: Figure) -> None:
        self._fig = fig
        self._geometry = self._get_geometry()
        self._containers: list[list[object] | dict[object, object]] = []
        self._arrays: list[ndarray] = []
        self._collect_references()
        self._container_copies = [container.copy() for container in self._containers]
        self._array_bytes = [array.tobytes() for array in self._arrays]

    def is_current(self) -> bool:
        """Return whether nothing has changed. A change need not affect the rendered image."""
        if self._get_geometry() != self._geometry:
            return False
        # Adding an artist and removing it again leaves its parents stale.
        for parent in (*self._fig.axes, self._fig):
            parent.stale = False
        try:
            if self._containers != self._container_copies:
                return False
        except ValueError:  # An attribute now refers to a different array.
            return False
        return [array.tobytes() for array in self._arrays] == self._array_bytes

    def _get_geometry(self) -> list[tuple[float, ...]]:
        """Return the position and the view limits of each Axes."""
        return [(*ax.bbox.bounds, *ax.viewLim.bounds) for ax in self._fig.axes]

    def _collect_references(self) -> None:
        """Find the containers and arrays that the figure refers to, and clear the stale flags."""
        stack: list[object] = [self._fig]
        visited_ids = set()
        artists = []
        while stack:
            value = stack.pop()
            if id(value) in visited_ids:
                continue
            visited_ids.add(id(value))
            if isinstance(value, Artist):
                artists.append(value)
                stack.extend(value.get_children())
            if isinstance(value, _TRACKED_TYPES):
                stack.append(vars(value))
            elif isinstance(value, dict):
                self._containers.append(value)
                stack.extend(value.values())
            elif isinstance(value, list):
                self._containers.append(value)
                stack.extend(value)
            elif isinstance(value, ndarray):
                self._arrays.append(value)
        # Axis.get_children creates ticks on demand, which makes their parents stale.
        for artist in artists:
            artist.stale = False
