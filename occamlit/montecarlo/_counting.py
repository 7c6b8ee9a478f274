"""Kernels on arrays of counts of shape (outcomes, trials).

Counts use the smallest integer type that holds n, since the time goes on moving them in memory.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from occamlit._typing import IndexArray
from occamlit.core import get_cell_index
from occamlit.worlds.outcomes import Outcomes

type Counts = NDArray[np.signedinteger[Any]]

#: From this many examples for each outcome, one multinomial draw is faster than individual draws.
MULTINOMIAL_THRESHOLD = 10
#: Examples drawn at a time, so that temporaries stay in the CPU cache.
CHUNK_SIZE = 2**14
GROUPING_CACHE_SIZE = 128


def add_examples(
    counts: Counts, outcomes: Outcomes, added_count: int, n: int, rng: np.random.Generator
) -> tuple[Counts, Counts | None]:
    """Return the counts with more examples, and the examples if they were drawn individually."""
    outcome_count, trials = counts.shape
    counts = counts.astype(_get_integer_type(n))
    if added_count >= MULTINOMIAL_THRESHOLD * outcome_count:
        counts += rng.multinomial(added_count, outcomes.probabilities, size=trials).T
        return counts, None
    added = np.empty((trials, added_count), _get_integer_type(outcome_count))
    chunk_trials = max(1, CHUNK_SIZE // max(added_count, 1))
    for start in range(0, trials, chunk_trials):
        chunk = slice(start, start + chunk_trials)
        added[chunk] = indices = outcomes.draw_indices(added[chunk].shape, rng)
        increment_counts(counts, indices, start)
    return counts, added


def increment_counts(counts: Counts, indices: IndexArray, first_trial: int) -> None:
    """Add examples to a C-contiguous array in place. ``indices`` is overwritten."""
    indices *= counts.shape[1]
    indices += np.arange(first_trial, first_trial + len(indices))[:, None]
    np.add.at(counts.reshape(-1), indices.ravel(), counts.dtype.type(1))


def _get_integer_type(maximum: int) -> np.dtype[np.signedinteger[Any]]:
    return np.promote_types(np.int16, np.min_scalar_type(-maximum - 1))


def sum_by_cell(counts: Counts, outcomes: Outcomes, k: int, values: NDArray[Any]) -> NDArray[Any]:
    """Sum count × value over the outcomes in each of k cells: shape (k, trials)."""
    grouping = _group_outcomes(outcomes, k, (values != 0).tobytes())
    is_boolean = values.dtype == bool
    sums = counts.take(grouping.first_outcomes, axis=0)
    sums[grouping.empty_cells] = 0
    if not is_boolean:
        sums = sums * values[grouping.first_outcomes, None].astype(float)
    for cells, members in grouping.other_outcomes:
        if is_boolean:
            sums[cells] += counts.take(members, axis=0).sum(axis=0, dtype=counts.dtype)
        else:
            sums[cells] += np.einsum("mc,mct->ct", values[members], counts[members], dtype=float)
    return sums


class _Grouping(NamedTuple):
    """The outcomes of each cell, arranged so that a few array operations sum all the cells."""

    #: The first outcome of each cell; arbitrary for the cells that have none.
    first_outcomes: IndexArray
    empty_cells: IndexArray
    #: Groups of cells with equally many further outcomes, and those as an array (members, cells).
    other_outcomes: list[tuple[IndexArray, IndexArray]]


@lru_cache(maxsize=GROUPING_CACHE_SIZE)
def _group_outcomes(outcomes: Outcomes, k: int, mask: bytes) -> _Grouping:
    included = np.flatnonzero(np.frombuffer(mask, dtype=bool))
    cells = get_cell_index(outcomes.x, k)[included]
    included = included[cells.argsort(kind="stable")]
    member_counts = np.bincount(cells, minlength=k)
    starts = member_counts.cumsum() - member_counts
    groups = []
    for member_count in np.unique(member_counts[member_counts > 1]):
        group = np.flatnonzero(member_counts == member_count)
        groups.append((group, included[starts[group] + np.arange(1, member_count)[:, None]]))
    return _Grouping(np.append(included, 0)[starts], np.flatnonzero(member_counts == 0), groups)


def sample_without_replacement(counts: Counts, size: int, rng: np.random.Generator) -> Counts:
    """Draw ``size`` of each trial's examples at random, and return their counts.

    The outcomes are merged in pairs, the pairs are sampled, and each pair's share is divided.
    """
    if len(counts) == 1:
        return np.full_like(counts, size)
    pair_count = len(counts) // 2
    first, second, unpaired = np.split(counts, [pair_count, 2 * pair_count])
    merged = sample_without_replacement(np.concatenate([first + second, unpaired]), size, rng)
    shares = merged[:pair_count]
    from_first = rng.hypergeometric(first, second, shares).astype(counts.dtype)
    return np.concatenate([from_first, shares - from_first, merged[pair_count:]])
