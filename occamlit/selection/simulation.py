"""Run several rules on the same samples."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, IndexArray, Seed
from occamlit.core import Batch, Family, World
from occamlit.montecarlo.limits import MAX_CHOICES
from occamlit.montecarlo.sampling import Sampler
from occamlit.montecarlo.schedule import Schedule
from occamlit.selection._requirements import check_same_loss
from occamlit.selection._risk_table import RiskTable
from occamlit.selection._vectorization import Rule
from occamlit.selection.evaluation import compute_choices
from occamlit.selection.results import Curve


def simulate(
    world: World,
    families: Sequence[Family],
    rules: Mapping[str, Rule],
    sizes: ArrayLike,
    trials: int = 1_000,
    seed: Seed = None,
) -> dict[str, Curve]:
    """Record which family each rule chooses, on many samples of each size.

    Parameters
    ----------
    world : World
        The data distribution. Expected risks need its ``population``.
    families : list of Family
        The families to choose from, simplest first. They must share one loss.
    rules : dict of str to callable
        Each ``rule(family, sample)`` returns a score. The lowest wins, as in :func:`choose`.
    sizes : array_like of shape (sizes,)
        The sample sizes: integers up to 10¹² for counts, and up to 2,000,000 for raw examples.
    trials : int, default 1000
        The number of independent samples of each size.
    seed : int or numpy.random.Generator, optional
        Fixes the samples. They depend on the world, families, sizes and trials, not on the rules.

    Returns
    -------
    dict of str to Curve
        The choices of each rule, under its key in ``rules``. Nothing that happens after the call
        changes them or their risks.

    Raises
    ------
    ValueError
        If the run would exceed a limit on memory, or an estimated hour.

    Notes
    -----
    All rules see the same samples. A rule is called once for each family and sample unless it is
    :func:`vectorized`. It is also called a few more times to estimate the runtime and to confirm
    near ties, so it should keep no state.

    In the package's worlds a trial's larger samples extend its smaller ones, so the results at
    different sizes are correlated. Any other world is sampled independently at each size.

    Examples
    --------
    >>> from occamlit import selection, worlds
    >>> world, pair = worlds.standard("classification shifted")
    >>> rules = {"erm": selection.erm, "srm": selection.srm}
    >>> curves = simulate(world, pair, rules, sizes=[10**4, 10**7], trials=200, seed=1)
    >>> curves["erm"].frequency[:, 1], curves["srm"].frequency[:, 1]
    (array([1., 1.]), array([0., 1.]))
    >>> curves["srm"].mean_risk.round(3)
    array([0.263, 0.25 ])
    """
    if not isinstance(rules, Mapping) or not rules or not all(map(callable, rules.values())):
        raise TypeError('rules must map names to functions, as in {"erm": selection.erm}')
    schedule = Schedule(Sampler(world, families, seed), sizes, trials)
    families = schedule.sampler.families
    shape = len(rules), len(schedule.sizes), schedule.trials
    if np.prod(shape, dtype=float) > MAX_CHOICES:
        raise ValueError(f"rules × sizes × trials must be at most {MAX_CHOICES:,}; got {shape}")
    check_same_loss(families, schedule.draw_largest_sample)
    choices = np.empty(shape, np.min_scalar_type(-len(families)))
    risk_table = RiskTable(schedule)

    def process_batch(size_index: int, batch: Batch) -> tuple[list[IndexArray], FloatArray | None]:
        batch_choices = [compute_choices(rule, families, batch) for rule in rules.values()]
        return batch_choices, risk_table.compute_now(batch, batch_choices)

    for size_index, block, (batch_choices, risks) in schedule.map_batches(process_batch):
        choices[:, size_index, block] = batch_choices
        risk_table.store_risks(size_index, block, risks)
    choices.flags.writeable = False
    return {
        name: Curve(schedule.sizes, rule_choices, len(families), risk_table.get_risks)
        for name, rule_choices in zip(rules, choices, strict=True)
    }
