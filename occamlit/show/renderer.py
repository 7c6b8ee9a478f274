"""An SVG renderer whose output is small and fast enough to regenerate on each control change."""

# Matplotlib's SVG backend has no annotations.
# mypy: allow-untyped-calls

import io
from typing import Any, override

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from matplotlib.typing import ColorType

MIN_MERGED_MARKER_COUNT = 30
COORDINATE_DECIMALS = 2


class CompactRenderer(RendererSVG):
    """Writes no metadata and no numbered groups, so that equal artists give equal text."""

    def __init__(self, width: float, height: float, stream: io.StringIO) -> None:
        # None omits an entry, although Matplotlib's stubs allow only str.
        metadata: dict[str, Any] = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        super().__init__(width, height, stream, metadata=metadata)

    @override
    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    @override
    def close_group(self, s: str) -> None:
        pass

    @override
    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        """Merge opaque markers of one colour into one path: browser time grows with elements."""
        points = trans.transform(path.vertices)
        is_visible = np.all((points >= 0) & (points <= (self.width, self.height)), axis=1)
        points = points[is_visible]
        edge_color = tuple(gc.get_rgb())
        is_opaque = edge_color[-1] == 1
        has_one_color = rgbFace is None or tuple(rgbFace) == edge_color
        if len(points) < MIN_MERGED_MARKER_COUNT or not (is_opaque and has_one_color):
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return

        marker = marker_trans.transform_path(marker_path)
        merged_context = self.new_gc()
        merged_context.copy_properties(gc)
        if marker_path is Path.unit_circle() and rgbFace is not None:
            # A zero-length line with round caps is a disc, and needs only two vertices.
            merged_context.set_linewidth(gc.get_linewidth() + marker.get_extents().width)
            merged_context.set_capstyle("round")
            marker = Path(np.zeros((2, 2)))
        marker = Path.make_compound_path(marker)  # Makes the path codes explicit.
        vertices = (points[:, None] + marker.vertices).reshape(-1, 2)
        codes = np.tile(np.asarray(marker.codes), len(points))
        merged_path = Path(vertices.round(COORDINATE_DECIMALS), codes)
        merged_path.should_simplify = False
        self.draw_path(merged_context, merged_path, Affine2D(), rgbFace)
