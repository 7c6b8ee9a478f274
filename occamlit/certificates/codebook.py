"""Map the indices in a tree to a table's columns, conditions and classes."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occamlit._typing import IndexArray, IntArray
from occamlit.certificates.coding import TreeCode
from occamlit.certificates.cuts import Cuts, RankArray, build_cuts
from occamlit.certificates.trees import Split, Tree
from occamlit.tables.columns import Column

INDENT = "    "


@dataclass(frozen=True)
class Codebook:
    """Everything that the decoder knows in advance. It depends on the codebook rows alone.

    Attributes
    ----------
    column_names : tuple of hashable
        The name of every column of the table, in order.
    column_cuts : tuple of ThresholdCuts or CategoryCuts
        The conditions of each column that has any. ``Split.column`` indexes this tuple.
    classes : ndarray of shape (class_count,)
        The classes in order of first appearance. ``Leaf.label`` indexes this array.
    """

    column_names: tuple[Hashable, ...]
    column_cuts: tuple[Cuts, ...]
    classes: np.ndarray

    @classmethod
    def from_rows(cls, columns: list[Column], y: np.ndarray) -> Self:
        """Build the codebook from the ``columns`` and classes ``y`` of the codebook rows."""
        labels, classes = factorize_classes(y)
        all_cuts = [build_cuts(column, labels) for column in columns]
        return cls(
            column_names=tuple(column.name for column in columns),
            column_cuts=tuple(cuts for cuts in all_cuts if len(cuts)),
            classes=classes,
        )

    @property
    def code(self) -> TreeCode:
        """The prefix code for the trees over this codebook."""
        return TreeCode(tuple(len(cuts) for cuts in self.column_cuts), len(self.classes))

    def compute_ranks(self, columns: Iterable[Column], row_count: int) -> RankArray:
        """Return ranks of shape (row_count, len(column_cuts)); 0 for a column that is not given."""
        index_by_name = {cuts.name: index for index, cuts in enumerate(self.column_cuts)}
        # scikit-learn grows trees fastest on column-major data.
        ranks = np.zeros((row_count, len(self.column_cuts)), dtype=np.float32, order="F")
        for column in columns:
            index = index_by_name.get(column.name)
            if index is not None:
                ranks[:, index] = self.column_cuts[index].compute_ranks(column)
        return ranks

    def encode_classes(self, y: np.ndarray) -> IntArray:
        """Return each class's index, or -1, which no tree predicts, for an unlisted class."""
        return np.asarray(pd.Index(self.classes).get_indexer(pd.Index(y)))

    def format_tree(self, tree: Tree, indent: str = "") -> Iterator[str]:
        """Yield the lines of ``tree`` as an if/elif/else statement."""
        keyword = "if"
        while isinstance(tree, Split):
            cuts = self.column_cuts[tree.column]
            display_name = (
                _format_text(cuts.name) if isinstance(cuts.name, str) else f"column {cuts.name}"
            )
            yield f"{indent}{keyword} {cuts.format_condition(tree.cut, display_name)}:"
            yield from self.format_tree(tree.yes, indent + INDENT)
            keyword = "elif"
            tree = tree.no
        if keyword == "elif":
            yield f"{indent}else:"
            indent += INDENT
        yield f"{indent}predict {_format_text(self.classes[tree.label])}"


def factorize_classes(y: np.ndarray) -> tuple[IndexArray, np.ndarray]:
    """Return each row's class index, and the classes in order of appearance, in their own dtype."""
    labels, _ = pd.factorize(y)
    _, first_rows = np.unique(labels, return_index=True)
    return labels, y[first_rows]


def _format_text(value: object) -> str:
    """Format a name or a class on one line, with any control characters escaped."""
    text = str(value)
    return text if text.isprintable() else repr(text)
