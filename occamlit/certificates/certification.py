"""Certify a decision tree: build a codebook, then search, encode, decode, score and bound."""

import math
from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, IndexArray
from occamlit._validation import check_fraction
from occamlit.bounds import binomial
from occamlit.certificates import search, trees
from occamlit.certificates.certificate import Certificate
from occamlit.certificates.codebook import Codebook
from occamlit.certificates.coding import encode_index
from occamlit.tables.screening import LabelledTable, read_labelled_table
from occamlit.tables.shuffling import compute_fixed_permutation

#: The codebook sizes to try, as multiples of the square root of the number of rows.
CODEBOOK_SIZE_FACTORS = (1, 2, 4, 8)
#: A table with more rows than this tries one size only, to save time.
LARGE_TABLE_ROWS = 20_000
LARGE_TABLE_SIZE_FACTORS = (4,)
MAX_CODEBOOK_FRACTION = 0.25


def certify(
    X: pd.DataFrame | ArrayLike,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    groups: ArrayLike | Hashable | None = None,
    assume_independent: bool = False,
) -> Certificate:
    """Learn a decision tree, and bound its expected 0/1 risk without a test set.

    Parameters
    ----------
    X : pandas.DataFrame or array_like of shape (n, column_count) or (n,)
        Numbers, dates, durations, text, booleans or categories, with at least 20 rows. Cells may
        be missing.
    y : array_like of shape (n,)
        The class of each row: at least two classes, and none missing.
    delta : float, default 0.05
        The failure probability δ, strictly between 0 and 1.
    groups : array_like of shape (n,) or str, optional
        The person, or other independent unit, of each row; or the column of ``X`` that holds it.
        A group's loss is the fraction of its rows that are misclassified, so the bound is for a
        random row of a new group. There must be at least 20 groups.
    assume_independent : bool, default False
        Whether to skip the checks for copies and for dependent rows.

    Returns
    -------
    Certificate
        The certificate with the least bound among the :func:`candidates`.

    Raises
    ------
    ValueError
        If ``delta`` is out of range, if ``y`` does not hold classes, if a column holds
        infinities, identifiers, or numbers or dates stored as text, or if the rows appear to be
        copies, repeated measurements or a time series. The message lists every problem.

    Notes
    -----
    If the rows are an i.i.d. sample, the probability that the tree's expected risk exceeds the
    bound is at most δ. The guarantee is void for dependent rows, and for columns that were built
    or selected using the same rows. To keep the best of k calls, pass δ/k to each.

    The rows are shuffled by a fixed permutation, so the result is reproducible. For a sorted
    table, the proof treats that permutation as random.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from occamlit import certificates
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> certificate = certificates.certify(X, y)
    >>> round(certificate.training_error, 2), round(certificate.bound, 2)
    (0.05, 0.14)
    """
    certificates = candidates(X, y, delta, groups=groups, assume_independent=assume_independent)
    return min(certificates, key=lambda certificate: certificate.bound)


def candidates(
    X: pd.DataFrame | ArrayLike,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    groups: ArrayLike | Hashable | None = None,
    assume_independent: bool = False,
) -> list[Certificate]:
    """Certify decision trees of many sizes, with bounds that hold simultaneously.

    Parameters
    ----------
    X : pandas.DataFrame or array_like of shape (n, column_count) or (n,)
        The features, as for :func:`certify`.
    y : array_like of shape (n,)
        The class of each row.
    delta : float, default 0.05
        The failure probability δ for the whole list, strictly between 0 and 1.
    groups : array_like of shape (n,) or str, optional
        The group of each row, as for :func:`certify`.
    assume_independent : bool, default False
        Whether to skip the checks for copies and for dependent rows.

    Returns
    -------
    list of Certificate
        One certificate for each tree tried, in increasing order of ``set_aside`` and then of size.

    Raises
    ------
    ValueError
        If an argument is invalid, as for :func:`certify`.

    Notes
    -----
    Under the assumptions of :func:`certify`, all the bounds hold with probability at least 1 − δ.
    Any certificate may therefore be selected after inspecting the list.

    Examples
    --------
    The best certificate of at most 20 bits:

    >>> from sklearn.datasets import load_breast_cancer
    >>> from occamlit import certificates
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> short = [c for c in certificates.candidates(X, y) if c.bits <= 20]
    >>> min(short, key=lambda c: c.bound).rules.count("if")
    1
    """
    delta = check_delta(delta)
    table = read_labelled_table(X, y, groups, assume_independent)
    order = compute_fixed_permutation(len(table.list_independent_rows()))
    sizes = list_codebook_sizes(len(order))
    certificates: list[Certificate] = []
    for size_index, size in enumerate(sizes):
        certificates += certify_partition(
            table,
            codebook_rows=order[:size],
            scored_rows=order[size:],
            header=encode_index(size_index, len(sizes)),  # the union bound over the sizes
            delta=delta,
        )
    return certificates


def check_delta(delta: float) -> float:
    """Require one number strictly between 0 and 1."""
    if np.ndim(check_fraction("delta", delta)):
        raise ValueError(f"delta must be a scalar; got {delta}")
    return float(delta)


def compute_bound(losses: np.ndarray, bits: ArrayLike, delta: float) -> FloatArray:
    """Bound the mean of the i.i.d. losses on the last axis: exactly if they are booleans."""
    n = losses.shape[-1]
    if not n:
        return np.ones(losses.shape[:-1])
    if losses.dtype == bool:
        return np.asarray(binomial.tail_bound(losses.sum(axis=-1), bits, n, delta))
    return np.asarray(binomial.kl_bound(losses.mean(axis=-1), bits, n, delta))


def list_codebook_sizes(row_count: int) -> list[int]:
    """List the numbers of codebook rows to try. More rows give finer cuts, which cost more bits."""
    factors = LARGE_TABLE_SIZE_FACTORS if row_count > LARGE_TABLE_ROWS else CODEBOOK_SIZE_FACTORS
    max_size = int(MAX_CODEBOOK_FRACTION * row_count)
    return sorted({min(factor * math.isqrt(row_count), max_size) for factor in factors})


def certify_partition(
    table: LabelledTable,
    *,
    codebook_rows: IndexArray,
    scored_rows: IndexArray,
    header: str,
    delta: float,
) -> list[Certificate]:
    """Build a code from ``codebook_rows``, and bound each proposed tree on ``scored_rows``.

    The bounds are valid only if the two sets of indices are disjoint. Each message starts with
    ``header``, the codeword of this partition. If the table has groups, the indices are of groups.
    """
    independent_table = table.keep_independent_rows()
    columns, y = independent_table.columns, independent_table.classes
    codebook_columns = [column.select_rows(codebook_rows) for column in columns]
    codebook = Codebook.from_rows(codebook_columns, y[codebook_rows])
    code = codebook.code

    # The n scored rows come first, sorted for locality of memory access.
    n = len(scored_rows)
    rows = np.append(np.sort(scored_rows), codebook_rows)
    ranks = codebook.compute_ranks((column.select_rows(rows) for column in columns), len(rows))
    labels = codebook.encode_classes(y[rows])

    codewords = [code.encode(tree) for tree in search.propose_trees(ranks[:n], labels[:n], code)]
    decoded_trees = [code.decode(codeword) for codeword in codewords]
    messages = [header + codeword for codeword in codewords]
    bits = np.array([len(message) for message in messages])
    if table.group_codes is None:
        losses = np.array([trees.predict(tree, ranks) != labels for tree in decoded_trees])
    else:  # the search saw one row of each group, and the bound scores them all
        ranks = codebook.compute_ranks(table.columns, len(table.classes))
        labels = codebook.encode_classes(table.classes)
        errors = (trees.predict(tree, ranks) != labels for tree in decoded_trees)
        losses = np.array([table.compute_losses(is_error)[rows] for is_error in errors])
    error_counts = losses[:, :n].sum(axis=1)

    # The theorem gives the first bound. The second can only raise it: in a sorted table, the fixed
    # permutation may put the rows that a tree misclassifies among the codebook rows.
    bounds = np.maximum(
        compute_bound(losses[:, :n], bits, delta),
        compute_bound(losses[:, table.is_evidence[rows]], bits, delta),
    )
    baseline_error = table.compute_baseline_error()
    return [
        Certificate(
            bound=float(bounds[index]),
            delta=delta,
            message=messages[index],
            errors=error_counts[index].item(),
            scored=n,
            set_aside=len(codebook_rows),
            tree=tree,
            codebook=codebook,
            baseline_error=baseline_error,
            is_grouped=table.group_codes is not None,
        )
        for index, tree in enumerate(decoded_trees)
    ]
