"""Families of classifiers whose labellings can be listed."""

from abc import ABC, abstractmethod
from typing import override

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, IndexArray, IntArray, Integers
from occamlit._validation import check_integer, check_labels, check_numbers, require_all
from occamlit.core import get_cell_index
from occamlit.shattering._exact import evaluate_exactly

__all__ = ["Classifiers", "HalfPlanes", "Intervals", "Steps", "Thresholds"]

_MAX_LISTED_POINTS = 50
_MAX_LISTED_LABELLINGS = 2**16
#: Above this coordinate, adding 1/2 to a float may not change it.
_MAX_COORDINATE = 1e15
#: A witness for half-planes takes memory for every pair of points.
_MAX_PLANE_POINTS = 2000
#: Points closer to a line than this fraction of the largest coordinate count as collinear.
_COLLINEARITY_TOLERANCE = 1e-12
_MAX_CELLS = 10**6


class Classifiers[P](ABC):
    """The base class of families of 0/1 classifiers.

    Points are numbers, given as an array of shape (n,), unless the family says otherwise. Each
    family documents the parameters that identify one of its classifiers.

    Examples
    --------
    >>> [family.vc_dim for family in (Thresholds(), Intervals(), HalfPlanes(), Steps(5))]
    [1, 2, 3, 5]
    """

    #: The VC dimension: the largest number of points that the family can shatter.
    vc_dim: int

    @abstractmethod
    def predict(self, parameters: P, points: ArrayLike) -> IntArray:
        """Label points with one classifier of the family.

        Parameters
        ----------
        parameters : float or tuple
            The classifier's parameters, as :meth:`witness` returns them.
        points : array_like, shape (n,) or (n, 2)
            The points, which are pairs for :class:`HalfPlanes`.

        Returns
        -------
        numpy.ndarray, shape (n,)
            A 0 or 1 for each point.

        Examples
        --------
        >>> Thresholds().predict(1.5, [1, 2, 3]).tolist()
        [0, 1, 1]
        """

    @abstractmethod
    def growth(self, n: ArrayLike) -> Integers:
        """Compute the growth function: the most labellings of any n points.

        Parameters
        ----------
        n : int or array_like
            The number of points, at least 0.

        Returns
        -------
        int or numpy.ndarray
            The exact count. An array is of int64, or of floats if a count reaches 2**63.

        Examples
        --------
        >>> Intervals().growth([1, 2, 3]).tolist()
        [2, 4, 7]
        """

    def witness(self, points: ArrayLike, labels: ArrayLike) -> P | None:
        """Find a classifier that gives the points these labels.

        Parameters
        ----------
        points : array_like, shape (n,) or (n, 2)
            The points, which are pairs for :class:`HalfPlanes`.
        labels : array_like, shape (n,)
            A 0 or 1 for each point.

        Returns
        -------
        float or tuple or None
            The classifier's parameters, or ``None`` if the family has no such classifier.

        Examples
        --------
        >>> Intervals().witness([1, 2, 3], [0, 1, 0])
        (1.5, 2.5)
        >>> Intervals().witness([1, 2, 3], [1, 0, 1]) is None
        True
        """
        points = self._check_points(points)
        labels = check_labels("labels", labels)
        message = "there are {} points but {} labels; pass one label for each point"
        require_all(len(points) == len(labels), message, len(points), len(labels))
        parameters = self._find_separator(points[labels == 1], points[labels == 0])
        return parameters if np.array_equal(self.predict(parameters, points), labels) else None

    def labellings(self, points: ArrayLike) -> list[tuple[int, ...]]:
        """List every labelling that the family can give the points.

        Parameters
        ----------
        points : array_like, shape (n,) or (n, 2)
            The points, which are pairs for :class:`HalfPlanes`.

        Returns
        -------
        list of tuple of int
            The labellings, in lexicographic order.

        Raises
        ------
        ValueError
            If n exceeds 50, or ``growth(n)`` exceeds 65,536.

        Examples
        --------
        >>> Thresholds().labellings([1, 2])
        [(0, 0), (0, 1), (1, 1)]
        """
        points = self._check_points(points)
        if len(points) > _MAX_LISTED_POINTS or self.growth(len(points)) > _MAX_LISTED_LABELLINGS:
            raise ValueError(
                f"labellings are listed for up to {_MAX_LISTED_POINTS} points and "
                f"{_MAX_LISTED_LABELLINGS:,} labellings; got {len(points)} points. "
                "Use fewer points, or growth(n) for their number"
            )
        prefixes: list[tuple[int, ...]] = [()]
        for n in range(1, len(points) + 1):
            extended = [(*prefix, label) for prefix in prefixes for label in (0, 1)]
            prefixes = [
                labels for labels in extended if self.witness(points[:n], labels) is not None
            ]
        return prefixes

    def shatters(self, points: ArrayLike) -> bool:
        """Test whether the family gives the points every possible labelling.

        Parameters
        ----------
        points : array_like, shape (n,) or (n, 2)
            The points, which are pairs for :class:`HalfPlanes`.

        Returns
        -------
        bool
            Whether all 2**n labellings have a witness.

        Examples
        --------
        >>> Intervals().shatters([1, 2]), Intervals().shatters([1, 2, 3])
        (True, False)
        """
        n = len(self._check_points(points))
        return n <= self.vc_dim and bool(len(self.labellings(points)) == 2**n)

    @override
    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    @abstractmethod
    def _find_separator(self, ones: FloatArray, zeros: FloatArray) -> P:
        """Return parameters that separate ``ones`` from ``zeros``, if any parameters do."""

    def _check_points(self, points: ArrayLike) -> FloatArray:
        """Require a 1-D array of coordinates within ``_MAX_COORDINATE`` of 0."""
        x = check_numbers("points", points)
        require_all(x.ndim == 1, "points must be a 1-D list of numbers, such as [0.1, 0.5]")
        require_all(np.abs(x) < _MAX_COORDINATE, "points must lie within ±1e15; got {}", x)
        return x


class Thresholds(Classifiers[float]):
    """The classifiers that give label 1 where x > t.

    The parameter is t. The VC dimension is 1, and the growth function is n + 1.

    Examples
    --------
    >>> Thresholds().witness([1, 2, 3], [0, 0, 1])
    2.5
    """

    vc_dim = 1

    @override
    def predict(self, parameters: float, points: ArrayLike) -> IntArray:
        return (self._check_points(points) > parameters).astype(np.int64)

    @override
    def growth(self, n: ArrayLike) -> Integers:
        return evaluate_exactly(lambda n: n + 1, n=n)

    @override
    def _find_separator(self, ones: FloatArray, zeros: FloatArray) -> float:
        return _find_threshold(zeros, ones)


class Intervals(Classifiers[tuple[float, float]]):
    """The classifiers that give label 1 where a < x ≤ b.

    The parameters are (a, b). The VC dimension is 2, and the growth function is n(n + 1)/2 + 1.

    Examples
    --------
    >>> Intervals().predict((1.5, 2.5), [1, 2, 3]).tolist()
    [0, 1, 0]
    """

    vc_dim = 2

    @override
    def predict(self, parameters: tuple[float, float], points: ArrayLike) -> IntArray:
        a, b = parameters
        x = self._check_points(points)
        return ((a < x) & (x <= b)).astype(np.int64)

    @override
    def growth(self, n: ArrayLike) -> Integers:
        return evaluate_exactly(lambda n: n * (n + 1) // 2 + 1, n=n)

    @override
    def _find_separator(self, ones: FloatArray, zeros: FloatArray) -> tuple[float, float]:
        is_left = zeros < ones.min(initial=np.inf)
        a = _find_threshold(zeros[is_left], ones)
        b = _find_threshold(ones, zeros[~is_left]) if len(ones) else a
        return a, b


class HalfPlanes(Classifiers[tuple[float, float, float]]):
    """The classifiers that give label 1 where ax + by > c, for points (x, y) in the plane.

    The parameters are (a, b, c). The VC dimension is 3, and the growth function is n² − n + 2
    for n ≥ 1.

    Notes
    -----
    Points are an array of shape (n, 2), with n at most 2,000. Points that are collinear up to
    rounding (1 part in 10**12) count as collinear.

    Examples
    --------
    >>> HalfPlanes().shatters([(0, 0), (1, 0), (0, 1)])
    True
    >>> HalfPlanes().shatters([(0, 0), (1, 1), (2, 2)])
    False
    """

    vc_dim = 3

    @override
    def predict(self, parameters: tuple[float, float, float], points: ArrayLike) -> IntArray:
        a, b, c = parameters
        x, y = self._check_points(points).T
        return np.asarray(a * x + b * y > c, dtype=np.int64)

    @override
    def growth(self, n: ArrayLike) -> Integers:
        return evaluate_exactly(lambda n: n * (n - 1) + 2 if n else 1, n=n)

    @override
    def _find_separator(self, ones: FloatArray, zeros: FloatArray) -> tuple[float, float, float]:
        if not len(ones) or not len(zeros):
            return 1.0, 0.0, _find_threshold(zeros[:, 0], ones[:, 0])
        # A line separates them when all vectors from a zero to a one span less than an angle of π.
        # Its normal then points away from the bisector of the widest angle between those vectors.
        dx, dy = (ones[:, None] - zeros).reshape(-1, 2).T
        angles = np.sort(np.arctan2(dy, dx))
        spacings = np.diff(angles, append=angles[0] + 2 * np.pi)
        bisector = angles[spacings.argmax()] + spacings.max() / 2
        normal = -np.array([np.cos(bisector), np.sin(bisector)])
        low = (zeros @ normal).max()
        high = (ones @ normal).min()
        max_coordinate = max(np.abs(ones).max(), np.abs(zeros).max())
        is_separable = high - low > _COLLINEARITY_TOLERANCE * max_coordinate
        offset = (low + high) / 2 if is_separable else np.inf
        return float(normal[0]), float(normal[1]), float(offset)

    @override
    def _check_points(self, points: ArrayLike) -> FloatArray:
        pairs = check_numbers("points", points)
        require_all(
            pairs.shape[1:] == (2,) or pairs.shape == (0,),
            "points must be a list of pairs, such as [(0, 0), (1, 2)]",
        )
        message = f"points must have at most {_MAX_PLANE_POINTS:,} rows; got {{}}"
        require_all(len(pairs) <= _MAX_PLANE_POINTS, message, len(pairs))
        return super()._check_points(pairs.ravel()).reshape(-1, 2)


class Steps(Classifiers[tuple[int, ...]]):
    """The classifiers that give one label to each of ``cells`` equal cells of [0, 1).

    The parameters are those labels. The VC dimension is ``cells``, and the growth function is
    ``2 ** min(n, cells)``.

    Parameters
    ----------
    cells : int
        The number of cells, from 1 to 1,000,000. An edge belongs to the cell on its right.

    Examples
    --------
    >>> Steps(3).witness([0.1, 0.5], [1, 0])
    (1, 0, 0)
    """

    def __init__(self, cells: int) -> None:
        self.cells = check_integer("cells", cells, 1, _MAX_CELLS)
        self.vc_dim = self.cells

    @override
    def predict(self, parameters: tuple[int, ...], points: ArrayLike) -> IntArray:
        labels: IntArray = np.asarray(parameters)[self._get_cell_indices(points)]
        return labels

    @override
    def growth(self, n: ArrayLike) -> Integers:
        return evaluate_exactly(lambda n: 2 ** min(n, self.cells), n=n)

    @override
    def shatters(self, points: ArrayLike) -> bool:
        indices = self._get_cell_indices(points)
        return len(set(indices)) == len(indices)

    @override
    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.cells})"

    @override
    def _find_separator(self, ones: FloatArray, zeros: FloatArray) -> tuple[int, ...]:
        counts = np.bincount(self._get_cell_indices(ones), minlength=self.cells)
        return tuple(np.sign(counts).tolist())

    def _get_cell_indices(self, points: ArrayLike) -> IndexArray:
        """Return the cell of each point, which must lie in [0, 1)."""
        x = self._check_points(points)
        require_all((x >= 0) & (x < 1), "points must lie in [0, 1); got {}", x)
        return get_cell_index(x, self.cells)


def _find_threshold(lower: FloatArray, upper: FloatArray) -> float:
    """Return a t with ``lower`` ≤ t < ``upper`` elementwise, if there is one."""
    if not len(upper):
        return float(lower.max() + 0.5) if len(lower) else 0.0
    high = upper.min()
    low = lower.max() if len(lower) else high - 1
    return float(min((low + high) / 2, np.nextafter(high, -np.inf)))
