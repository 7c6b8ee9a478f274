"""Generate the raw examples behind one trial of a batch of counts."""

from collections.abc import Callable

import numpy as np

from occamlit._typing import FloatArray
from occamlit._validation import check_example_count
from occamlit.montecarlo._counting import Counts
from occamlit.worlds.outcomes import Outcomes

#: The outcome index and the x of each example.
type Examples = tuple[Counts, FloatArray]
#: Maps a trial to its examples, the same at every call.
type ExampleLoader = Callable[[int], Examples]


def generate_examples(
    outcomes: Outcomes,
    counts: Counts,
    order: tuple[Counts, ...] | None,
    seed: tuple[int, ...],
    trial: int,
) -> Examples:
    """Return a trial's examples in their stored order, or in a random one."""
    check_example_count(counts[:, trial].sum(dtype=np.int64).item())
    rng = np.random.default_rng([*seed, trial + 1])
    if order is None:
        repeats = counts[:, trial].astype(np.intp)
        indices = rng.permutation(np.arange(len(outcomes)).repeat(repeats))
    else:
        indices = np.concatenate([chunk[trial] for chunk in order])
    return indices, outcomes.draw_examples(indices, rng)[0]


def load_trial(load_examples: ExampleLoader, trial: int, _: int) -> Examples:
    """Return the examples of one fixed trial."""
    return load_examples(trial)


def load_part(
    load_examples: ExampleLoader,
    remaining: Counts,
    part: Counts,
    shuffle_seed: tuple[int, ...] | None,
    is_complement: bool,
    trial: int,
) -> Examples:
    """Select one part of a split, or its complement, from the whole sample's examples.

    Of each outcome's examples, earlier parts took all but the last ``remaining``, and this part
    takes the next ``part``.
    """
    indices, x = load_examples(trial)
    group_stops = np.bincount(indices, minlength=len(part)).cumsum()
    positions = np.empty(len(indices), dtype=np.intp)
    compact_indices = indices.astype(np.min_scalar_type(len(part)))  # allows a radix sort
    positions[compact_indices.argsort(kind="stable")] = np.arange(len(indices))
    ranks = positions - (group_stops - remaining[:, trial])[indices]
    is_in_part = (ranks >= 0) & (ranks < part[indices, trial])
    selected = np.flatnonzero(is_in_part != is_complement)
    if shuffle_seed:
        np.random.default_rng([*shuffle_seed, trial + 1]).shuffle(selected)
    return indices[selected], x[selected]
