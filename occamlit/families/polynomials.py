"""Families of polynomials under squared loss."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import override

import numpy as np

from occamlit._evaluation import merge_equal_inputs
from occamlit._running_sums import RunningSums
from occamlit._typing import BoolArray, FloatArray
from occamlit._validation import check_integer, check_numbers, require_all
from occamlit.core import Points
from occamlit.families._linalg import bases, gram, interpolation
from occamlit.families._linear import Fit, LinearFamily, Polynomial

__all__ = ["Polynomial", "Polynomials", "Powers"]

MAX_DEGREE = 200
MAX_POWER = 20


@dataclass(frozen=True, eq=False)
class Polynomials(LinearFamily):
    """All polynomials up to a degree, fitted by least squares. The family is immutable.

    Parameters
    ----------
    degree : int
        From 0 to 200.

    Notes
    -----
    The offset, scale and spread of x do not harm the fit. With fewer distinct x than parameters,
    the fit is the interpolant of least mean square over [0, 1]. The range of x replaces [0, 1] if
    x leaves that interval, or is too tightly clustered in it for floating point.

    Examples
    --------
    >>> from occamlit import Sample
    >>> family = Polynomials(1)
    >>> family.fit(Sample([0, 1, 2], [1, 3, 5]))([10.0])
    array([21.])
    >>> family.n_params, family.vc_dim
    (2, 10)
    """

    degree: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", check_integer("degree", self.degree, 0, MAX_DEGREE))
        object.__setattr__(self, "degrees", tuple(range(self.degree + 1)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.degree})"

    @override
    def _solve_points(self, points: Points, n: float) -> Fit:
        x = points.x
        # Usually a short prefix has enough distinct inputs, which avoids sorting all of x.
        if any(len(np.unique(inputs)) > self.degree for inputs in (x[: 2 * self.degree + 2], x)):
            return super()._solve_points(points, n)
        (inputs, means, _), squares = merge_equal_inputs(points)
        coefficients, basis = interpolation.compute_interpolants(
            inputs[None], means[None], self.degree
        )
        model = Polynomial(coefficients[:, 0], basis[..., 0])
        return Fit(model, squares.sum() / n)

    @override
    def _solve_stack(self, points: Points) -> tuple[Polynomial, FloatArray, BoolArray] | None:
        x, y, _ = points
        if x.ndim == 1 or x.shape[1] > self.degree:
            return super()._solve_stack(points)
        order = x.argsort(axis=1)
        x, y = (np.take_along_axis(values, order, axis=1) for values in (x, y))
        is_distinct = np.diff(x).all(axis=1)
        if not is_distinct.any():
            return None
        # A trial with repeated inputs is solved later. A copy of a valid one fills its row.
        rows = np.where(is_distinct, np.arange(len(x)), is_distinct.argmax())
        model = Polynomial(*interpolation.compute_interpolants(x[rows], y[rows], self.degree))
        return model, np.zeros(len(x)), is_distinct

    @override
    def _create_basis(self, x: FloatArray) -> FloatArray:
        return bases.create_newton_basis(self.degree, x)

    @override
    def _compute_gram(self, points: Points, sums: RunningSums) -> tuple[FloatArray, FloatArray]:
        basis = bases.create_chebyshev_basis(self.degree, *sums.x_range)
        return basis, gram.compute_chebyshev_gram(points, sums, self.degree)


@dataclass(frozen=True, eq=False)
class Powers(LinearFamily):
    """Weighted sums of chosen powers of x − centre, fitted by least squares. It is immutable.

    Parameters
    ----------
    powers : iterable of int
        Exponents from 0 to 20.
    centre : float, default 0.0
        Subtracted from x. The fit loses digits if x lies far from it, and raises ``ValueError``
        once floating point cannot distinguish the terms.

    Examples
    --------
    Neither of these families, odd and even about the middle of [0, 1], contains the other.

    >>> Powers([1, 3], 0.5), Powers([0, 2, 4], 0.5)
    (Powers([1, 3], centre=0.5), Powers([0, 2, 4], centre=0.5))
    """

    powers: Iterable[int]
    centre: float = 0.0

    def __post_init__(self) -> None:
        powers = {check_integer("each power", power, 0, MAX_POWER) for power in self.powers}
        if not powers:
            raise ValueError("powers must list at least one power, as in Powers([1, 3])")
        centre = float(check_numbers("centre", self.centre))
        require_all(np.isfinite(centre), "centre must be finite; got {}", centre)
        object.__setattr__(self, "centre", centre)
        object.__setattr__(self, "powers", tuple(sorted(powers)))
        object.__setattr__(self, "degrees", self.powers)

    @property
    def degree(self) -> int:
        """The highest power."""
        return self.degrees[-1]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.degrees)}, centre={self.centre:g})"

    @override
    def _check_rank(self, x: FloatArray, rank: int) -> None:
        # By Descartes' rule of signs, distinct inputs on one side of the centre are independent.
        sides = (x[sign * (x - self.centre) > 0] for sign in (-1, 1))
        if rank < len(self.degrees) and any(len(np.unique(side)) > rank for side in sides):
            raise ValueError(
                f"floating point cannot distinguish the terms of {self!r} on these x; move the "
                "centre to the middle of x, or use Polynomials"
            )

    @override
    def _create_basis(self, x: FloatArray) -> FloatArray:
        return bases.create_power_basis(self.degree, self.centre, np.abs(x - self.centre).max())

    @override
    def _compute_gram(self, points: Points, sums: RunningSums) -> tuple[FloatArray, FloatArray]:
        basis = self._create_basis(np.array(sums.x_range))
        return basis, gram.compute_gram(points, sums, basis, self.degrees)
