"""Worlds with finitely many outcomes, in which a sample can be held as counts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, override

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Interval, Seed
from occamlit._validation import (
    MAX_CELLS,
    check_at_least,
    check_example_count,
    check_integer,
    check_numbers,
    check_probability,
    require_all,
)
from occamlit.core import Sample, get_cell_index
from occamlit.worlds.outcomes import Outcomes
from occamlit.worlds.population import create_population, merge_edges

MAX_OUTCOMES = 100_000
PROBABILITY_SUM_TOLERANCE = 1e-9
#: Examples generated at a time, so that temporaries stay in the CPU cache.
CHUNK_SIZE = 2**15


class FiniteWorld:
    """An immutable world with finitely many outcomes, and exact expected risks.

    :func:`stripes`, :func:`regression_stripes` and :func:`finite` create one.

    Examples
    --------
    >>> world = stripes([0, 1, 0], flip=0.1)
    >>> isinstance(world, FiniteWorld), world.y_range
    (True, (0.0, 1.0))
    """

    #: The outcomes, weighted by probability. Risks on it are expected risks.
    population: Sample
    #: Bounds on y.
    y_range: Interval | None

    def sample(self, n: int, rng: Seed = None, *, seed: Seed = None) -> Sample:
        """Draw independent examples.

        Parameters
        ----------
        n : int
            The number of examples, at most 2,000,000.
        rng, seed : int or numpy.random.Generator, optional
            Either one fixes the sample.

        Returns
        -------
        Sample
            n examples, with the world's ``y_range``.

        Examples
        --------
        >>> stripes([0, 1]).sample(30, seed=1)
        Sample(n=30, y_range=(0, 1))
        """
        n = check_integer("n", n, 1)
        check_example_count(n)
        x, y = np.empty((2, 1, n))
        self.fill_batch(x, y, np.random.default_rng(seed if rng is None else rng))
        return Sample(x[0], y[0], y_range=self.y_range)

    def fill_batch(
        self, x: FloatArray, y: FloatArray, rng: np.random.Generator
    ) -> tuple[Interval, Interval]:
        """Write independent examples into arrays of shape (trials, n); return bounds on x and y.

        :meta private:
        """
        outcomes = self._outcomes
        chunk_trials = max(1, CHUNK_SIZE // x.shape[1])
        for start in range(0, len(x), chunk_trials):
            chunk = slice(start, start + chunk_trials)
            examples = outcomes.draw_examples(outcomes.draw_indices(x[chunk].size, rng), rng)
            x[chunk], y[chunk] = (values.reshape(-1, x.shape[1]) for values in examples)
        return (outcomes.left.min(), outcomes.right.max()), (outcomes.y.min(), outcomes.y.max())

    def get_outcomes(self, cell_counts: Iterable[int] = ()) -> Outcomes:
        """Return the outcomes, divided at the edges of each of these partitions of [0, 1].

        :meta private:
        """
        raise NotImplementedError

    @cached_property
    def _outcomes(self) -> Outcomes:
        return self.get_outcomes()


@dataclass(frozen=True, eq=False)
class PointWorld(FiniteWorld):
    """A world in which each outcome is one point (x, y)."""

    population: Sample
    y_range: Interval | None
    is_immutable: ClassVar[bool] = True

    @override
    def get_outcomes(self, cell_counts: Iterable[int] = ()) -> Outcomes:
        x, y, probabilities = self.population.get_points()
        return Outcomes(x, x, y, probabilities / probabilities.sum())

    def __repr__(self) -> str:
        return f"FiniteWorld({len(self.population.x):,} outcomes)"


@dataclass(frozen=True, eq=False)
class StripedWorld(FiniteWorld):
    """A finite world with x uniform on [0, 1), and one distribution of y on each equal cell.

    :func:`stripes` and :func:`regression_stripes` create one.

    Examples
    --------
    >>> world = regression_stripes([0, 1], noise=0.1)
    >>> world
    StripedWorld(2 cells, y_range=(0.0, 1.0))
    >>> world.targets
    array([[0.15, 0.35],
           [0.65, 0.85]])
    """

    #: The noise-free target on each cell, of shape (cells,).
    signal: FloatArray
    #: The possible y on each cell, of shape (cells, values).
    targets: FloatArray
    #: The probability of each column of ``targets``, of shape (values,).
    probabilities: FloatArray
    y_range: Interval
    is_immutable: ClassVar[bool] = True

    def __post_init__(self) -> None:
        for array in self.signal, self.targets, self.probabilities:
            array.flags.writeable = False
        population = create_population(self._get_conditional, self.y_range, len(self.signal))
        object.__setattr__(self, "population", population)

    @property
    def truth(self) -> Callable[[ArrayLike], FloatArray]:
        """The function from x to the target without its noise."""
        return self._evaluate_truth

    def _evaluate_truth(self, x: ArrayLike) -> FloatArray:
        return self.signal[get_cell_index(x, len(self.signal))]

    @override
    def get_outcomes(self, cell_counts: Iterable[int] = ()) -> Outcomes:
        """Return the outcomes, divided at the edges of each of these partitions of [0, 1].

        :meta private:
        """
        cell_counts = {len(self.signal), *cell_counts}
        edges = merge_edges(cell_counts)
        y, y_probabilities = self._get_conditional(edges[:-1])
        left = np.repeat(edges[:-1], len(y_probabilities))
        right = np.repeat(edges[1:], len(y_probabilities))
        probabilities = np.outer(np.diff(edges), y_probabilities)
        return Outcomes(left, right, y.ravel(), probabilities.ravel(), cell_counts)

    def _get_conditional(self, x: FloatArray) -> tuple[FloatArray, FloatArray]:
        return self.targets[get_cell_index(x, len(self.signal))], self.probabilities

    def __repr__(self) -> str:
        return f"StripedWorld({len(self.signal):,} cells, y_range={self.y_range})"


def stripes(pattern: ArrayLike, flip: float = 0.25) -> StripedWorld:
    """Create a classification world with one label on each equal cell of [0, 1).

    Parameters
    ----------
    pattern : array_like of shape (cells,)
        The label of each cell, 0 or 1, for at most 10,000 cells.
    flip : float, default 0.25
        The probability that an example's label is flipped.

    Returns
    -------
    StripedWorld
        A world with x uniform on [0, 1).

    Examples
    --------
    >>> stripes([0, 1, 0]).truth([0.1, 0.5, 0.9])
    array([0., 1., 0.])
    """
    labels = _check_pattern(pattern)
    require_all((labels == 0) | (labels == 1), "pattern must hold only 0 and 1; got {}", labels)
    flip = float(check_probability("flip", flip))
    targets = np.column_stack([labels, 1 - labels])
    return StripedWorld(labels, targets, np.array([1 - flip, flip]), (0.0, 1.0))


def regression_stripes(pattern: ArrayLike, noise: float = 0.25) -> StripedWorld:
    """Create the regression world y = ¼ + b/2 ± noise, where b is constant on equal cells.

    Parameters
    ----------
    pattern : array_like of shape (cells,)
        The value of b on each cell of [0, 1), for at most 10,000 cells.
    noise : float, default 0.25
        Added or subtracted with equal probability.

    Returns
    -------
    StripedWorld
        A world with x uniform on [0, 1). Its ``y_range`` is [0, 1], or wider if y leaves that.

    Examples
    --------
    >>> regression_stripes([0, 1]).truth([0.1, 0.9])
    array([0.25, 0.75])
    """
    signal = 1 / 4 + _check_pattern(pattern) / 2
    noise = float(check_at_least("noise", noise, 0))
    targets = signal[:, None] + [-noise, noise]
    y_range = min(0.0, float(targets.min())), max(1.0, float(targets.max()))
    return StripedWorld(signal, targets, np.array([0.5, 0.5]), y_range)


def finite(outcomes: ArrayLike, probabilities: ArrayLike) -> FiniteWorld:
    """Create the world in which each point (x, y) occurs with a given probability.

    Parameters
    ----------
    outcomes : array_like of shape (outcomes, 2)
        At most 100,000 pairs (x, y).
    probabilities : array_like of shape (outcomes,)
        They must sum to 1.

    Returns
    -------
    FiniteWorld
        A world whose ``y_range`` spans the listed y.

    Examples
    --------
    >>> finite([(0, 0), (0, 1), (1, 1)], [0.5, 0.25, 0.25])
    FiniteWorld(3 outcomes)
    """
    pairs = check_numbers("outcomes", outcomes)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not 0 < len(pairs) <= MAX_OUTCOMES:
        raise ValueError(
            f"outcomes must list 1 to {MAX_OUTCOMES:,} pairs (x, y); got shape {pairs.shape}"
        )
    probabilities = check_probability("probabilities", probabilities)
    total = probabilities.sum()
    message = "probabilities must sum to 1; they sum to {}"
    require_all(abs(total - 1) < PROBABILITY_SUM_TOLERANCE, message, total)
    x, y = pairs.T
    population = Sample(x, y, probabilities, (y.min(), y.max()))
    return PointWorld(population, population.y_range)


def _check_pattern(pattern: ArrayLike) -> FloatArray:
    values = np.array(check_numbers("pattern", pattern))
    if values.ndim != 1 or not 0 < len(values) <= MAX_CELLS or np.isinf(values).any():
        raise ValueError(f"pattern must list 1 to {MAX_CELLS:,} finite numbers, as in [0, 1, 0]")
    return values
