"""Find a family's loss as a function of (prediction, y)."""

from collections.abc import Callable
from functools import lru_cache
from inspect import Parameter, signature
from types import MethodType
from typing import Any

from occamlit.core import Family, Loss

_POSITIONAL = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD


def get_loss(family: Family) -> Loss:
    """Return ``family.loss``.

    Python binds a function that is stored on a class, as in ``loss = risk.squared``. It is a
    method only if it requires three arguments: ``self``, ``prediction`` and ``y``.
    """
    if not (hasattr(family, "fit") and hasattr(family, "loss")):
        raise TypeError(f"a family needs a method fit(sample) and a loss; {family!r} lacks one")
    loss: Loss = family.loss
    if not isinstance(loss, MethodType) or loss.__self__ is not family:
        return loss
    required_count = _count_required_arguments(loss.__func__)
    if required_count not in (2, 3):
        raise TypeError(
            f"{type(family).__name__}.loss must require (prediction, y) or (self, prediction, y); "
            f"got {signature(loss.__func__)}. Wrap a plain function in staticmethod()"
        )
    return loss.__func__ if required_count == 2 else loss


@lru_cache
def _count_required_arguments(function: Callable[..., Any]) -> int:
    parameters = signature(function).parameters.values()
    return sum(p.kind in _POSITIONAL and p.default is Parameter.empty for p in parameters)
