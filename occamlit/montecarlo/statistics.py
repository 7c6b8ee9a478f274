"""One statistic for each size, trial and family, computed in bounded memory."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats, Seed
from occamlit.core import Batch, Family, World
from occamlit.families import Steps, least_risk
from occamlit.montecarlo.expected_risks import get_population
from occamlit.montecarlo.sampling import Sampler
from occamlit.montecarlo.schedule import Schedule


def least_risks(
    world: World, families: Sequence[Family], n: ArrayLike, trials: int, seed: Seed = None
) -> FloatArray:
    """Simulate each family's least empirical risk on the same samples.

    Parameters
    ----------
    world : World
        The data distribution.
    families : list of Family
        The families to fit.
    n : int or array_like of shape (sizes,)
        The sample size, or several.
    trials : int
        The number of independent samples of each size.
    seed : int or numpy.random.Generator, optional
        Fixes the samples.

    Returns
    -------
    ndarray of shape (trials, families) or (sizes, trials, families)
        For a pair, the empirical risk difference D is ``risks[..., 0] - risks[..., 1]``.

    Examples
    --------
    >>> from occamlit import worlds
    >>> world, pair = worlds.standard("classification shifted")
    >>> risks = least_risks(world, pair, n=10**8, trials=100, seed=1)
    >>> risks.shape, risks.mean(axis=0).round(3)
    ((100, 2), array([0.263, 0.25 ]))
    """
    return _tabulate_statistic(least_risk, Sampler(world, families, seed), n, trials)


def largest_deviations(
    world: World, families: Sequence[Steps], n: ArrayLike, trials: int, seed: Seed = None
) -> FloatArray:
    """Simulate each family's uniform deviation, sup ∣expected risk − empirical risk∣.

    Parameters
    ----------
    world : World
        The data distribution. It needs a ``population``.
    families : list of Steps
        Families under 0/1 or squared loss.
    n : int or array_like of shape (sizes,)
        The sample size, or several.
    trials : int
        The number of independent samples of each size.
    seed : int or numpy.random.Generator, optional
        Fixes the samples.

    Returns
    -------
    ndarray of shape (trials, families) or (sizes, trials, families)
        The exact suprema.

    Examples
    --------
    >>> from occamlit import worlds
    >>> world, pair = worlds.standard("classification shifted")
    >>> deviations = largest_deviations(world, pair, n=[100, 10**6], trials=100, seed=1)
    >>> deviations.shape, bool(deviations[1].max() < 0.01)
    ((2, 100, 2), True)
    """
    sampler = Sampler(world, families, seed)
    population = get_population(world)
    methods = {getattr(type(family), "largest_deviation", None) for family in families}
    if methods != {Steps.largest_deviation}:
        raise TypeError("the exact uniform deviation is known only for Steps families")
    return _tabulate_statistic(
        lambda family, batch: family.largest_deviation(batch, population), sampler, n, trials
    )


def _tabulate_statistic(
    statistic: Callable[[Any, Batch], Floats], sampler: Sampler, n: ArrayLike, trials: int
) -> FloatArray:
    families = sampler.families
    schedule = Schedule(sampler, n, trials, results_per_sample=len(families))
    table = np.empty((len(schedule.sizes), schedule.trials, len(families)))
    columns = schedule.map_batches(lambda _, batch: [statistic(f, batch) for f in families])
    for size_index, block, values in columns:
        table[size_index, block] = np.array(values).T
    return table if np.ndim(n) else table[0]
