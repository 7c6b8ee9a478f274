"""The search returns prunings of increasing size."""

import numpy as np

from occamlit.certificates import search, trees
from occamlit.certificates.coding import TreeCode
from occamlit.certificates.trees import Leaf, Split


def test_propose_trees_is_ordered_and_includes_true_tree():
    rng = np.random.default_rng(0)
    ranks = rng.integers(0, 9, size=(600, 3))
    true_tree = Split(1, 3, yes=Split(2, 5, Leaf(2), Leaf(1)), no=Leaf(0))
    is_unlisted = rng.random(len(ranks)) < 0.1
    labels = np.where(is_unlisted, -1, trees.predict(true_tree, ranks))
    code = TreeCode((8, 8, 8), 3)

    proposals = search.propose_trees(ranks, labels, code)

    bits = [len(code.encode(tree)) for tree in proposals]
    error_counts = [np.sum(trees.predict(tree, ranks) != labels) for tree in proposals]
    assert isinstance(proposals[0], Leaf)
    assert true_tree in proposals
    assert bits == sorted(bits)
    assert error_counts == sorted(error_counts, reverse=True)
