"""How a rule declares that it can score a whole batch."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from occamlit._typing import Floats

#: A function of a family and a sample that returns the family's score.
type Rule = Callable[[Any, Any], Floats]


def vectorized[**Parameters, Scores](
    rule: Callable[Parameters, Scores],
) -> Callable[Parameters, Scores]:
    """Declare that a rule can score all the trials of a batch in one call.

    Without this decorator, a simulation calls a rule once for each sample. With it, the rule
    receives a :class:`~occamlit.core.Batch`, which is many times faster.

    Parameters
    ----------
    rule : callable
        ``rule(family, batch)`` must return one score for each trial, which depends on that trial
        alone. :func:`choose` passes it a :class:`~occamlit.core.Sample` if it is given one.

    Returns
    -------
    callable
        A marked copy of the rule. ``functools.partial`` preserves the mark.

    Examples
    --------
    >>> from occamlit import selection, worlds
    >>> @vectorized
    ... def half_srm(family, sample):
    ...     return selection.erm(family, sample) + selection.penalty(family, sample) / 2
    >>> world, pair = worlds.standard("classification shifted")
    >>> selection.simulate(world, pair, {"half": half_srm}, [10**6], seed=1)["half"].frequency
    array([[0., 1.]])
    """
    if not callable(rule):
        raise TypeError(f"rule must be a function of (family, sample); got {rule!r}")
    if is_vectorized(rule):
        return rule

    @wraps(rule)
    def wrapper(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Scores:
        return rule(*args, **kwargs)

    # The mark names its function, so it does not pass to a wrapper that copies attributes.
    vars(wrapper)["_vectorized_function"] = wrapper
    return wrapper


def is_vectorized(rule: object) -> bool:
    """Return whether ``rule``, or the rule that a ``partial`` wraps, is marked as vectorized."""
    if getattr(rule, "_vectorized_function", None) is rule:
        return True
    return type(rule) is partial and is_vectorized(rule.func)
