"""The expected risks of a simulation's fits, fixed by the time that the simulation returns."""

import traceback
from collections.abc import Sequence

import numpy as np

from occamlit._typing import FloatArray, IndexArray
from occamlit.core import Batch
from occamlit.montecarlo.expected_risks import ExpectedRisks
from occamlit.montecarlo.limits import MAX_RESULTS
from occamlit.montecarlo.schedule import Schedule


class RiskTable:
    """Expected risks of shape (sizes, trials, families).

    If the world and all the families are immutable, the risks are computed when first read, from
    the same samples. Otherwise they are computed during the run. An error in computing them is
    raised when they are read, since the choices do not depend on them.
    """

    def __init__(self, schedule: Schedule) -> None:
        sampler = schedule.sampler
        self._schedule = schedule
        self._shape = len(schedule.sizes), schedule.trials, len(sampler.families)
        self._evaluator = ExpectedRisks(sampler.world, sampler.families)
        self._risks: FloatArray | None = None
        self._error: Exception | None = None
        if np.prod(self._shape, dtype=float) > MAX_RESULTS:
            self._error = ValueError(
                f"expected risks need sizes × trials × families to be at most {MAX_RESULTS:,}; "
                f"got {self._shape}"
            )

    def compute_now(self, batch: Batch, choices: Sequence[IndexArray]) -> FloatArray | None:
        """Return the batch's risks, unless they can be computed later or not at all."""
        if self._error or self._schedule.sampler.is_reproducible:
            return None
        try:
            return self._evaluator.compute_risks(batch, choices)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # releases the batch
            self._error = error
            return None

    def store_risks(self, size_index: int, block: slice, risks: FloatArray | None) -> None:
        """Store a result of :meth:`compute_now`."""
        if risks is not None:
            if self._risks is None:
                self._risks = np.empty(self._shape)
            self._risks[size_index, block] = risks

    def get_risks(self) -> FloatArray:
        """Return the table. Only the entries of chosen families are defined."""
        if self._error:
            raise self._error
        if self._risks is None:
            risks = np.empty(self._shape)
            results = self._schedule.map_batches(
                lambda _, batch: self._evaluator.compute_risks(batch)
            )
            for size_index, block, batch_risks in results:
                risks[size_index, block] = batch_risks
            self._risks = risks
        return self._risks
