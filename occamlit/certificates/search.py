"""Search for trees that make few errors and have short codewords.

The search cannot invalidate a bound. The bound holds for all the trees of a code simultaneously,
so the search may use the scored rows without restriction.
"""

import math

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from occamlit._typing import FloatArray, IntArray
from occamlit.certificates.coding import TreeCode
from occamlit.certificates.trees import Leaf, Split, Tree

__all__ = ["propose_trees"]

#: The pruning penalties: how many errors one more bit must remove.
PENALTIES_PER_BIT = np.append(np.inf, np.geomspace(30, 0.03, 31))
#: The unpruned tree has at most this multiple of the square root of n leaves.
MAX_LEAVES_FACTOR = 4
#: Keeps the recursion well below Python's limit.
MAX_DEPTH = 100


def propose_trees(ranks: np.ndarray, labels: IntArray, code: TreeCode) -> list[Tree]:
    """Grow one tree greedily, and return its optimal prunings over a range of penalties.

    Each pruning minimises ``errors + penalty * bits`` at some penalty, where ``bits`` is the
    length of its codeword.

    Parameters
    ----------
    ranks : numpy.ndarray of shape (n, column_count)
        The rank of each cell. Column ``j`` holds integers from 0 to ``code.cut_counts[j]``.
    labels : numpy.ndarray of int, of shape (n,)
        The class index of each row, or -1 for a class that the code cannot represent. Such a row
        is an error for every tree.
    code : occamlit.certificates.coding.TreeCode
        The code that determines each tree's length.

    Returns
    -------
    list of occamlit.certificates.trees.Leaf or occamlit.certificates.trees.Split
        Distinct trees in increasing order of size, starting with a single leaf.

    Notes
    -----
    The search is deterministic. It is greedy, so it may miss the best tree of a given length.

    Examples
    --------
    >>> import numpy as np
    >>> from occamlit.certificates import coding, search
    >>> ranks = np.arange(10)[:, None]
    >>> labels = (ranks[:, 0] > 6).astype(int)
    >>> search.propose_trees(ranks, labels, coding.TreeCode((9,), 2))
    [Leaf(label=0), Split(column=0, cut=6, yes=Leaf(label=1), no=Leaf(label=0))]
    """
    if not code.cut_counts:
        label_counts = np.bincount(labels[labels >= 0], minlength=1)
        return [Leaf(int(label_counts.argmax()))]
    classifier = DecisionTreeClassifier(
        criterion="entropy",
        max_leaf_nodes=MAX_LEAVES_FACTOR * math.isqrt(len(labels)),
        max_depth=MAX_DEPTH,
        random_state=0,
    )
    prunings = _prune_tree(classifier.fit(ranks, labels), code)
    return list(dict.fromkeys(prunings))


def _prune_tree(classifier: DecisionTreeClassifier, code: TreeCode) -> list[Tree]:
    """Return the optimal pruning of a fitted tree at each of ``PENALTIES_PER_BIT``."""
    nodes = classifier.tree_
    # The extra column receives the label -1, which no leaf may predict.
    label_counts = np.zeros((nodes.node_count, code.class_count + 1))
    label_counts[:, classifier.classes_] = nodes.value[:, 0] * nodes.n_node_samples[:, None]
    majority_labels = label_counts[:, :-1].argmax(axis=1)
    error_counts = nodes.n_node_samples - label_counts[:, :-1].max(axis=1)

    def prune_subtree(node: int) -> tuple[FloatArray, list[Tree]]:
        """Return the least cost in bits at each penalty, and the prunings that attain it."""
        leaf = Leaf(int(majority_labels[node]))
        leaf_costs = len(code.encode_leaf(leaf.label)) + error_counts[node] / PENALTIES_PER_BIT
        prunings: list[Tree] = [leaf] * len(PENALTIES_PER_BIT)
        if nodes.children_left[node] < 0:  # scikit-learn's marker for a leaf
            return leaf_costs, prunings
        column = int(nodes.feature[node])
        cut = int(nodes.threshold[node])
        yes_costs, yes_prunings = prune_subtree(nodes.children_right[node])
        no_costs, no_prunings = prune_subtree(nodes.children_left[node])
        split_costs = len(code.encode_split(column, cut)) + yes_costs + no_costs
        for index in np.flatnonzero(split_costs < leaf_costs):
            prunings[index] = Split(column, cut, yes_prunings[index], no_prunings[index])
        return np.minimum(leaf_costs, split_costs), prunings

    _, prunings = prune_subtree(0)
    return prunings
