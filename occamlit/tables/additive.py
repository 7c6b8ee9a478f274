"""Additive polynomial regression on many columns, as a family that the selection rules accept."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from occamlit import shattering
from occamlit._typing import BoolArray, FloatArray, IndexArray
from occamlit.core import Loss, Model, Sample
from occamlit.risk import squared
from occamlit.tables.columns import Column

MAX_DEGREE = 6
#: The number of consecutive rows whose QR factor is computed once and reused.
BLOCK_ROWS = 4_096
#: A value is far if it lies this many interquartile ranges from the median of the distinct values.
FAR_VALUE_DISTANCE = 10
#: A fit to a subset of the rows is repeated in a basis of its own beyond this condition number.
MAX_CONDITION_NUMBER = 1e7
#: The square of a prediction up to this size does not overflow.
MAX_PREDICTION = 1e150

#: One column of a design matrix.
type Term = FloatArray | BoolArray


def generate_terms(columns: list[Column], rows: IndexArray | slice) -> Iterator[list[Term]]:
    """Yield the design matrix's columns that enter at degree 1, 2, and so on.

    A numeric column gives one polynomial at each degree, from a basis that is well conditioned on
    ``rows``. Degree 1 also has indicators: of categories, and of numeric columns' missing cells.
    """
    indicators: list[Term] = []
    bases = []
    for column in columns:
        if column.kind == "categories":  # one-hot, without the first category
            indicators += [column.codes == code for code in range(1, column.codes.max() + 1)]
        elif not column.is_missing.all():
            indicators += [column.is_missing] if column.is_missing.any() else []
            basis = _generate_newton_basis(column.convert_to_floats(), rows)
            bases.append(islice(basis, column.distinct_count - 1))
    for _ in range(MAX_DEGREE):
        yield [*indicators, *(term for basis in bases for term in islice(basis, 1))]
        indicators = []


def _generate_newton_basis(values: FloatArray, rows: IndexArray | slice) -> Iterator[FloatArray]:
    """Yield polynomials of degree 1, 2, and so on, with 0 in place of a missing cell.

    Each is the one before times ``x - node``, where the node is the value at which the one before
    is largest (Leja's order). A far value is thus a root of all but the first few, and does not
    flatten the other values as it does in a basis for the whole interval.
    """
    is_present = ~np.isnan(values)
    x = np.where(is_present, values / 2, 0)  # differences of halves cannot overflow
    term = is_present.astype(float)
    centre = np.median(x[is_present])
    magnitudes = np.abs(x - centre) * is_present
    while True:
        with np.errstate(over="ignore", invalid="ignore"):  # only outside of rows
            term = term * (x - x[rows][magnitudes[rows].argmax()])
            magnitudes = np.abs(term)
            largest = magnitudes[rows].max()
            term = term / largest if largest else np.zeros_like(term)
        yield term


def find_far_value(column: Column) -> float | None:
    """Return the value of an ordered column that is farthest from the others, if it is far."""
    if column.kind == "categories" or column.distinct_count < 2:
        return None
    levels = np.unique(column.convert_to_floats()[~column.is_missing]) / 2
    low, median, high = np.quantile(levels, [0.25, 0.5, 0.75])
    farthest = levels[np.abs(levels - median).argmax()]
    is_far = abs(farthest - median) / FAR_VALUE_DISTANCE > high - low
    return 2 * float(farthest) if is_far else None


def _compute_r_factor(matrix: FloatArray) -> FloatArray:
    """Return the triangular factor R of the QR decomposition of ``matrix``."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


class DesignMatrix:
    """Terms and a target, with cached QR factors so that many fits cost little more than one.

    Least squares has the same solution on a set of rows as on the triangular factor R of their
    QR decomposition, and the leading columns of R serve for the leading terms.

    Parameters
    ----------
    columns : list of Column
        The features.
    y : ndarray of shape (row_count,)
        The target.
    max_terms : int
        The degrees stop before the number of terms, with the intercept, exceeds this.
    basis_rows : ndarray of int, optional
        The only rows that will be fitted, if not all.

    Attributes
    ----------
    term_counts : list of int
        The number of terms up to each degree, from 0.
    """

    def __init__(
        self,
        columns: list[Column],
        y: FloatArray,
        max_terms: int,
        basis_rows: IndexArray | None = None,
    ) -> None:
        self.row_count = len(y)
        terms: list[Term] = [np.ones(len(y))]
        self.term_counts = [1]
        for new_terms in generate_terms(columns, slice(None) if basis_rows is None else basis_rows):
            if not new_terms or len(terms) + len(new_terms) > max_terms:
                break
            terms += new_terms
            self.term_counts.append(len(terms))
        self._columns = columns
        self._y = y
        self._target_mean = y.mean()
        # The last column is the centred target.
        self._matrix = np.array([*terms, y - self._target_mean], dtype=np.float64).T
        self._block_factors: dict[int, FloatArray] = {}
        self._factor_cache: dict[bytes, FloatArray] = {}
        self._refit_cache: dict[bytes, dict[int, FloatArray]] = {}

    def fit_terms(self, rows: IndexArray, term_count: int) -> tuple[FloatArray, FloatArray]:
        """Fit the first ``term_count`` terms to the distinct indices ``rows``.

        Return the predictions for every row, and the singular values that are not rounding errors.
        """
        factor = self._factorize_rows(rows)[:term_count]
        subset_mean = self._matrix[rows, -1].mean()
        centred_target = factor[:, -1] - subset_mean * factor[:, 0]
        # The cutoff that lstsq would choose for the rows themselves.
        cutoff = np.finfo(float).eps * max(len(rows), term_count)
        coefficients, _, rank, singular_values = np.linalg.lstsq(
            factor[:, :term_count], centred_target, rcond=cutoff
        )
        intercept = self._target_mean + subset_mean
        with np.errstate(over="ignore", invalid="ignore"):
            predictions = intercept + self._matrix[:, :term_count] @ coefficients
        predictions = np.fmax(np.fmin(predictions, MAX_PREDICTION), -MAX_PREDICTION)
        return predictions, np.asarray(singular_values[:rank], dtype=float)

    def fit_subset(self, rows: IndexArray, term_count: int, full_rank: int) -> FloatArray:
        """Return the predictions of :meth:`fit_terms`, also where ``rows`` lack a far value.

        The basis is then degenerate on ``rows``, although polynomials are not.
        """
        predictions, singular_values = self.fit_terms(rows, term_count)
        condition_number = singular_values[0] / singular_values[-1]
        is_accurate = len(singular_values) >= full_rank and condition_number < MAX_CONDITION_NUMBER
        if is_accurate or not self._has_far_value:
            return predictions
        key = rows.tobytes()
        if key not in self._refit_cache:
            design = DesignMatrix(self._columns, self._y, self.term_counts[-1], rows)
            self._refit_cache[key] = {n: design.fit_terms(rows, n)[0] for n in self.term_counts}
        return self._refit_cache[key][term_count]

    @cached_property
    def _has_far_value(self) -> bool:
        return any(find_far_value(column) is not None for column in self._columns)

    def _factorize_block(self, index: int) -> FloatArray:
        """Return R for the block of consecutive rows with this index."""
        if index not in self._block_factors:
            block = self._matrix[index * BLOCK_ROWS : (index + 1) * BLOCK_ROWS]
            self._block_factors[index] = _compute_r_factor(block)
        return self._block_factors[index]

    def _factorize_rows(self, rows: IndexArray) -> FloatArray:
        """Return R for ``rows``, reusing the factor of each block that they cover completely."""
        key = rows.tobytes()
        if key not in self._factor_cache:
            block_indices = rows // BLOCK_ROWS
            is_complete = np.bincount(block_indices) == BLOCK_ROWS
            factors = [self._factorize_block(int(index)) for index in np.flatnonzero(is_complete)]
            remaining_rows = rows[~is_complete[block_indices]]
            stacked = np.vstack([*factors, self._matrix[remaining_rows]])
            self._factor_cache[key] = _compute_r_factor(stacked)
        return self._factor_cache[key]


class AdditiveFamily:
    """Linear combinations of the first ``term_count`` terms of ``design``, under squared loss.

    A ``Sample`` has one input variable, so here the input is a row index into ``design``.
    """

    def __init__(self, design: DesignMatrix, term_count: int) -> None:
        self.design = design
        self.term_count = term_count
        self.loss: Loss = squared
        all_rows = np.arange(design.row_count)
        self._full_predictions, singular_values = design.fit_terms(all_rows, term_count)
        self.n_params = len(singular_values)

    @cached_property
    def vc_dim(self) -> int:
        """An upper bound on the VC dimension of the loss class."""
        return shattering.linear_loss_dimension(self.n_params)

    def fit(self, sample: Sample) -> Model:
        """Return the model of least empirical risk on the distinct row indices ``sample.x``."""
        if sample.n == self.design.row_count:
            predictions = self._full_predictions
        else:
            rows = sample.x.astype(np.intp)
            predictions = self.design.fit_subset(rows, self.term_count, self.n_params)
        return lambda rows: predictions[rows.astype(np.intp)]
