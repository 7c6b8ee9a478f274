"""Compute a result once for a whole batch, and reuse it for every rule and trial."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np

from occamlit.core import Batch, Sample

#: Results that one batch stores for each family. A rule may vary its arguments in every trial.
MAX_RESULTS_PER_FAMILY = 16
#: The memory that they may occupy in total.
MAX_STORED_BYTES = 2**26


def share_across_trials[Function: Callable[..., Any]](function: Function) -> Function:
    """Make ``function(family, sample, ...)`` use :func:`compute_shared`."""

    @wraps(function)
    def wrapper(family: object, sample: Sample | Batch, *args: Any, **kwargs: Any) -> Any:
        return compute_shared(function, family, sample, *args, **kwargs)

    return cast("Function", wrapper)


def compute_shared[Result](
    function: Callable[..., Result], family: object, data: Sample | Batch, *args: Any, **kwargs: Any
) -> Result:
    """Return ``function(family, data, *args, **kwargs)``, from the batch's results if possible.

    Only the immutable families that a batch was drawn for share results. A sample that is a
    trial of such a batch gets its element of the batch's result, which must have ``nbytes``.
    """
    batch, trial = (data._origin or (None, None)) if isinstance(data, Sample) else (data, None)
    family_index = _find_family(family, batch)
    if batch is None or family_index is None:
        return function(family, data, *args, **kwargs)
    key = function.__qualname__, family_index, args, *kwargs.items()
    try:
        result: Any = batch._results.get(key)
    except TypeError:  # an unhashable argument, such as an array
        return function(family, data, *args, **kwargs)
    if result is None:
        is_full = len(batch._results) > MAX_RESULTS_PER_FAMILY * len(batch._families)
        if is_full or batch._results.get("nbytes", 0) > MAX_STORED_BYTES:
            return function(family, data, *args, **kwargs)
        result = batch._results[key] = function(family, batch, *args, **kwargs)
        batch._results["nbytes"] = batch._results.get("nbytes", 0) + result.nbytes
    if isinstance(result, np.ndarray):
        result = result.copy() if trial is None else result.item(trial)
    return cast("Result", result)


def _find_family(family: object, batch: object) -> int | None:
    for index, candidate in enumerate(getattr(batch, "_families", ())):
        if candidate is family:
            return index
    return None
