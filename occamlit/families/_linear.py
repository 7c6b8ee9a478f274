"""Least squares over a linear space of polynomials, for one sample or a batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from occamlit import shattering
from occamlit._evaluation import drop_zero_weights, merge_equal_inputs
from occamlit._running_sums import RunningSums
from occamlit._typing import BoolArray, FloatArray, Floats
from occamlit.core import Batch, Loss, Points, Resolution, Sample
from occamlit.families._linalg import bases, least_squares
from occamlit.families._sharing import compute_shared
from occamlit.risk import squared

#: Rows of one sample's design matrix that are factorised at a time.
BLOCK_ROWS = 4_096
#: The most elements in a stack of design matrices.
MAX_STACK_ELEMENTS = 2**18


@dataclass(eq=False)
class Polynomial:
    """A fitted polynomial: a weighted sum of the polynomials of a basis. Call it on x.

    Parameters
    ----------
    coefficients : ndarray of shape (degree + 1,) or (degree + 1, trials)
        The weights of the basis polynomials, which are not plain powers of x.
    basis : ndarray of shape (3, degree) or (3, degree, trials)
        Rows (a, b, c), for p[0] = 1 and p[j + 1] = ((x − a[j]) p[j] − b[j] p[j − 1]) / c[j].

    Examples
    --------
    >>> from occamlit import families
    >>> line = families.Polynomials(1).fit(Sample([0, 1], [1, 3]))
    >>> line
    Polynomial(degree=1)
    >>> line([0.5, 2.0])
    array([2., 5.])
    """

    coefficients: FloatArray
    basis: FloatArray
    input_resolution: ClassVar[Resolution] = "smooth"

    @property
    def model_count(self) -> int:
        """The number of models in the stack: one for each trial of a batch."""
        return int(self.coefficients[0].size)

    def __call__(self, x: ArrayLike) -> FloatArray:
        return _sum_terms(self.coefficients, self.basis, np.asarray(x, dtype=float))

    def predict_decimal(self, x: FloatArray) -> NDArray[np.object_]:
        """Predict in ``Decimal`` arithmetic.

        :meta private:
        """
        to_decimal = np.vectorize(Decimal, otypes=[object])
        return np.asarray(_sum_terms(*map(to_decimal, (self.coefficients, self.basis, x))), object)

    def __repr__(self) -> str:
        trials = f", trials={self.model_count}" if self.coefficients.ndim == 2 else ""
        return f"Polynomial(degree={len(self.coefficients) - 1}{trials})"


def _sum_terms(coefficients: FloatArray, basis: FloatArray, x: FloatArray) -> FloatArray:
    if coefficients.ndim == 2:
        coefficients = coefficients[..., None]
    terms = bases.iterate_terms(basis, x)
    total: FloatArray = coefficients[0] * next(terms)
    for coefficient, term in zip(coefficients[1:], terms, strict=True):
        total += coefficient * term
    return total


class Fit(NamedTuple):
    """A fitted model or stack of models, and its empirical risk."""

    model: Polynomial
    empirical_risk: Floats

    @property
    def nbytes(self) -> int:
        """The memory that the model occupies."""
        return self.model.coefficients.nbytes + self.model.basis.nbytes


class LinearFamily(ABC):
    """Weighted sums of one basis polynomial for each of ``degrees``, under squared loss."""

    #: The degrees of the basis polynomials, in increasing order.
    degrees: tuple[int, ...]
    input_resolution: ClassVar[Resolution] = "smooth"
    is_immutable: ClassVar[bool] = True

    @property
    def loss(self) -> Loss:
        """The squared loss, which is unbounded."""
        return squared

    @cached_property
    def n_params(self) -> int:
        """The number of coefficients."""
        return len(self.degrees)

    @cached_property
    def vc_dim(self) -> int:
        """An upper bound on the VC dimension of the loss class."""
        return int(shattering.linear_loss_dimension(len(self.degrees)))

    @property
    def batch_width(self) -> int:
        """The size of one trial's Gram matrix.

        :meta private:
        """
        return (self.degrees[-1] + 2) ** 2

    def fit(self, sample: Sample | Batch) -> Polynomial:
        """Return the model of least empirical risk.

        Parameters
        ----------
        sample : Sample or Batch
            The examples. Weights are respected.

        Returns
        -------
        Polynomial
            The least-squares fit. If several fit equally well, its coefficients have least norm.

        Examples
        --------
        >>> from occamlit import families
        >>> families.Polynomials(2).fit(Sample([0, 1, 2], [0, 1, 4]))([3.0])
        array([9.])
        """
        return self.fit_batch(sample)

    def fit_batch(self, data: Sample | Batch) -> Polynomial:
        """Fit a sample, a population or every trial of a batch.

        :meta private:
        """
        model = self._compute_fit(data).model
        return Polynomial(model.coefficients.copy(), model.basis.copy())

    def compute_least_risk(self, data: Sample | Batch) -> Floats:
        """Return the risk of the fit on ``data``.

        :meta private:
        """
        return np.array(self._compute_fit(data).empirical_risk)

    def prepare_risk(self, population: Sample) -> Callable[[Polynomial], FloatArray]:
        """Return a function from a stack of fitted models to their expected risks.

        A polynomial is determined by its values v at degree + 1 nodes. Its risk is the squared
        norm of an affine function of v, which one QR factorisation of the population gives.

        :meta private:
        """
        (nodes, means, weights), squares = merge_equal_inputs(population.get_points("smooth"))
        masses = weights / population.n
        variance = squares.sum() / population.n
        term_count = self.degrees[-1] + 1
        if len(nodes) <= term_count:
            return lambda model: (model(nodes) - means) ** 2 @ masses + variance
        basis = bases.create_newton_basis(term_count, nodes)
        design = np.vstack([bases.evaluate_terms(basis[:, :-1], nodes), means]) * masses**0.5
        factor = np.linalg.qr(design.T, mode="r")
        nodes = basis[0]
        slopes = np.linalg.solve(bases.evaluate_terms(basis[:, :-1], nodes), factor[:, :-1].T)
        return lambda model: ((model(nodes) @ slopes - factor[:, -1]) ** 2).sum(-1) + variance

    def _compute_fit(self, data: Sample | Batch) -> Fit:
        if isinstance(data, Sample):
            return self._solve_points(drop_zero_weights(data.get_points("smooth")), data.n)
        return compute_shared(LinearFamily._solve_batch, self, data)

    def _solve_points(self, points: Points, n: float) -> Fit:
        """Solve one sample by the most robust method."""
        basis = self._create_basis(points.x)
        blocks = (
            self._create_design(basis, *(array[start : start + BLOCK_ROWS] for array in points))
            for start in range(0, len(points.x), BLOCK_ROWS)
        )
        coefficients = np.zeros(self.degrees[-1] + 1)
        coefficients[list(self.degrees)], residual, rank = least_squares.solve_blocks(blocks)
        self._check_rank(points.x, rank)
        return Fit(Polynomial(coefficients, basis), residual / n)

    def _solve_batch(self, batch: Batch) -> Fit:
        """Solve each trial by the fastest method that is accurate for it."""
        points = batch.get_points("smooth")
        degree = self.degrees[-1]
        coefficients = np.zeros((degree + 1, len(batch)))
        basis = np.empty((3, degree, len(batch)))
        residuals = np.empty(len(batch))
        is_solved = np.zeros(len(batch), dtype=bool)

        if batch._running_sums and batch.n > len(self.degrees):
            shared_basis, gram = self._compute_gram(points, batch._running_sums)
            solutions = least_squares.solve_normal_equations(gram)
            coefficients[list(self.degrees)], residuals, is_solved = solutions
            if is_solved.all():
                return Fit(Polynomial(coefficients, shared_basis), residuals / batch.n)
            basis[:] = shared_basis[..., None]

        stack_size = MAX_STACK_ELEMENTS // (points.x.shape[-1] * (degree + 2))
        unsolved = np.flatnonzero(~is_solved)
        for start in range(0, len(unsolved) if stack_size else 0, stack_size or 1):
            trials = unsolved[start : start + stack_size]
            stack = Points(*(array[trials] if array.ndim == 2 else array for array in points))
            if solved := self._solve_stack(stack):
                model, residuals[trials], is_solved[trials] = solved
                coefficients[:, trials] = model.coefficients
                basis[..., trials] = np.atleast_3d(model.basis)

        for trial in np.flatnonzero(~is_solved).tolist():
            model, residuals[trial] = self._solve_points(batch[trial].get_points("smooth"), 1)
            coefficients[:, trial] = model.coefficients
            basis[..., trial] = model.basis
        return Fit(Polynomial(coefficients, basis), residuals / batch.n)

    @np.errstate(all="ignore")
    def _solve_stack(self, points: Points) -> tuple[Polynomial, FloatArray, BoolArray] | None:
        """Return the models, the residuals and which trials are accurate, or ``None``."""
        if points.x.shape[-1] < len(self.degrees):
            return None
        basis = self._create_basis(points.x)
        solutions = least_squares.solve_designs(self._create_design(basis, *points))
        coefficients = np.zeros((self.degrees[-1] + 1, len(solutions.residuals)))
        coefficients[list(self.degrees)] = solutions.coefficients
        return Polynomial(coefficients, basis), solutions.residuals, solutions.is_accurate

    def _create_design(
        self, basis: FloatArray, x: FloatArray, y: FloatArray, weights: FloatArray
    ) -> FloatArray:
        """Return the weighted design, with y as its last column: shape (..., points, columns)."""
        columns = np.array([*bases.iterate_terms(basis, x), y])[[*self.degrees, -1]]
        design: FloatArray = np.moveaxis(columns, 0, -1) * np.sqrt(weights)[..., None]
        return design

    def _check_rank(self, x: FloatArray, rank: int) -> None:  # noqa: B027 (an optional hook)
        """Raise if rounding has made the design lose rank."""

    @abstractmethod
    def _create_basis(self, x: FloatArray) -> FloatArray:
        """Return the basis in which to fit at these inputs."""

    @abstractmethod
    def _compute_gram(self, points: Points, sums: RunningSums) -> tuple[FloatArray, FloatArray]:
        """Return one basis for all the trials, and their Gram matrices in it."""
