"""Decision trees over integer features.

A tree reads each row as a list of *ranks*, one integer for each column, and predicts the index of
a class. Pixel values from 0 to 16 are already ranks; ``certify`` converts any other table.
"""

from dataclasses import dataclass

import numpy as np

from occamlit._typing import IndexArray, IntArray

__all__ = ["Leaf", "Split", "Tree", "list_splits", "predict"]

#: A decision tree, represented by its root node.
type Tree = Leaf | Split


@dataclass(frozen=True)
class Leaf:
    """A node that predicts one class.

    Attributes
    ----------
    label : int
        The index of the class.

    Examples
    --------
    >>> from occamlit.certificates.trees import Leaf
    >>> Leaf(1)
    Leaf(label=1)
    """

    label: int


@dataclass(frozen=True)
class Split:
    """A node that tests whether a row's rank in ``column`` exceeds ``cut``.

    Attributes
    ----------
    column : int
        The index of the column.
    cut : int
        The largest rank that fails the test.
    yes : Leaf or Split
        The subtree for rows that pass the test.
    no : Leaf or Split
        The subtree for the other rows.

    Examples
    --------
    >>> from occamlit.certificates.trees import Leaf, Split
    >>> Split(0, 3, yes=Leaf(1), no=Leaf(0))
    Split(column=0, cut=3, yes=Leaf(label=1), no=Leaf(label=0))
    """

    column: int
    cut: int
    yes: Tree
    no: Tree


def predict(tree: Tree, ranks: np.ndarray) -> IntArray:
    """Predict the class index of each row.

    Parameters
    ----------
    tree : Leaf or Split
        The decision tree.
    ranks : numpy.ndarray of shape (n, column_count)
        The rank of each cell.

    Returns
    -------
    numpy.ndarray of int, of shape (n,)
        The label of the leaf that each row reaches.

    Examples
    --------
    >>> import numpy as np
    >>> from occamlit.certificates.trees import Leaf, Split, predict
    >>> tree = Split(0, 3, yes=Leaf(1), no=Leaf(0))
    >>> predict(tree, np.array([[3], [4]]))
    array([0, 1])
    """
    labels = np.empty(len(ranks), dtype=np.int64)

    def assign_labels(node: Tree, rows: IndexArray) -> None:
        if isinstance(node, Leaf):
            labels[rows] = node.label
        else:
            is_above = ranks[rows, node.column] > node.cut
            assign_labels(node.yes, rows[is_above])
            assign_labels(node.no, rows[~is_above])

    assign_labels(tree, np.arange(len(ranks)))
    return labels


def list_splits(tree: Tree) -> list[Split]:
    """List the internal nodes of a tree.

    Parameters
    ----------
    tree : Leaf or Split
        The decision tree.

    Returns
    -------
    list of Split
        The splits in preorder, with ``yes`` before ``no``. The tree has one more leaf than splits.

    Examples
    --------
    >>> from occamlit.certificates.trees import Leaf, Split, list_splits
    >>> tree = Split(0, 3, yes=Split(2, 5, Leaf(2), Leaf(1)), no=Leaf(0))
    >>> [split.column for split in list_splits(tree)]
    [0, 2]
    """
    if isinstance(tree, Leaf):
        return []
    return [tree, *list_splits(tree.yes), *list_splits(tree.no)]
