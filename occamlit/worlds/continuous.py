"""Worlds in which y is a smooth function of x plus bounded noise."""

from dataclasses import dataclass

import numpy as np

from occamlit._typing import FloatArray, Interval, Seed
from occamlit._validation import (
    check_at_least,
    check_example_count,
    check_integer,
    check_interval,
)
from occamlit.core import Model, Sample
from occamlit.worlds.population import compute_quadrature, create_population

#: Examples generated at a time, so that temporaries stay in the CPU cache.
CHUNK_SIZE = 15_000
#: The inputs at which ``truth`` is validated when a world is created.
VALIDATION_POINT_COUNT = 1_000
#: Noise stays inside its interval, so its limits are validated just inside too.
NOISE_LIMIT_FRACTION = 1 - 1e-12
#: Equally weighted quadrature for the noise: 16 intervals of [−1, 1], with 2 nodes each.
NOISE_NODES, NOISE_WEIGHTS = compute_quadrature(np.linspace(-1, 1, 17), 2)


@dataclass(frozen=True, eq=False)
class SmoothWorld:
    """A world with x uniform on [0, 1) and y = truth(x) + uniform noise. See :func:`smooth`.

    Parameters
    ----------
    truth : callable
        Maps an array of inputs to the noise-free targets.
    noise : float
        The noise is uniform on [−noise, noise].
    y_range : tuple of (float, float) or None
        Declared bounds on y.

    Examples
    --------
    >>> SmoothWorld(np.sin, 0.1, None)
    SmoothWorld(truth=<ufunc 'sin'>, noise=0.1, y_range=None)
    """

    truth: Model
    noise: float
    y_range: Interval | None

    @property
    def population(self) -> Sample:
        """Quadrature points, weighted by probability, on which risks are expected risks."""
        return create_population(self._get_conditional, self.y_range)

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
        >>> smooth(np.sin).sample(30, seed=1)
        Sample(n=30)
        """
        n = check_integer("n", n, 1)
        check_example_count(n)
        x, y = np.empty((2, n))
        self.fill_batch(x, y, np.random.default_rng(seed if rng is None else rng))
        return Sample(x, y, y_range=self.y_range)

    def fill_batch(
        self, x: FloatArray, y: FloatArray, rng: np.random.Generator
    ) -> tuple[Interval, Interval]:
        """Write independent examples into contiguous arrays, and return bounds on x and y.

        :meta private:
        """
        low, high = self.y_range or (-np.inf, np.inf)
        y_min, y_max = np.inf, -np.inf
        for start in range(0, x.size, CHUNK_SIZE):
            chunk = slice(start, start + CHUNK_SIZE)
            x_chunk = rng.random(out=x.reshape(-1)[chunk])
            y_chunk = rng.random(out=y.reshape(-1)[chunk])
            y_chunk -= 0.5
            y_chunk *= 2 * self.noise
            y_chunk += self._evaluate_truth(x_chunk)
            chunk_min, chunk_max = y_chunk.min(), y_chunk.max()
            y_min, y_max = min(y_min, chunk_min), max(y_max, chunk_max)
            if not low < chunk_min <= chunk_max < high:
                Sample(x_chunk, y_chunk, y_range=self.y_range)  # raises if a value is invalid
        return (0.0, 1.0), (y_min, y_max)

    def _evaluate_truth(self, x: FloatArray) -> FloatArray:
        x.flags.writeable = False
        signal = np.asarray(self.truth(x), dtype=float)
        if signal.shape not in ((), x.shape):
            raise ValueError(
                f"truth(x) must return one number for each x; got shape {signal.shape}"
            )
        return np.broadcast_to(signal, x.shape)

    def _get_conditional(self, x: FloatArray) -> tuple[FloatArray, FloatArray]:
        return self._evaluate_truth(x)[:, None] + self.noise * NOISE_NODES, NOISE_WEIGHTS / 2


def smooth(truth: Model, noise: float = 0.25, y_range: Interval | None = None) -> SmoothWorld:
    """Create the world y = truth(x) + e, with x uniform on [0, 1).

    Parameters
    ----------
    truth : callable
        Maps an array of inputs to an array of the same shape.
    noise : float, default 0.25
        e is uniform on [−noise, noise].
    y_range : tuple of (float, float), optional
        Bounds on y. SRM with step functions needs them.

    Returns
    -------
    SmoothWorld
        The world.

    Notes
    -----
    Expected risks come from quadrature, which assumes that ``truth`` has no jumps.

    Examples
    --------
    >>> from occamlit import risk
    >>> world = smooth(np.sin, noise=0.3)
    >>> round(risk.risk(np.sin, world.population, risk.squared), 6)  # the variance of e
    0.03
    """
    y_range = None if y_range is None else check_interval("y_range", y_range)
    world = SmoothWorld(truth, float(check_at_least("noise", noise, 0)), y_range)
    x = np.linspace(0, 1, VALIDATION_POINT_COUNT, endpoint=False)
    signal = world._evaluate_truth(x)
    for noise_limit in (-world.noise, world.noise):
        Sample(x, signal + noise_limit * NOISE_LIMIT_FRACTION, y_range=y_range)  # validates y
    return world
