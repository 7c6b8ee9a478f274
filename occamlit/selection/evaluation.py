"""Apply a rule to every family, and find the one with the lowest score."""

from collections.abc import Sequence
from typing import overload

import numpy as np

from occamlit._typing import FloatArray, IndexArray
from occamlit.core import Batch, Family, Sample, with_family_count
from occamlit.montecarlo.array_batch import ArrayBatch, select_trials
from occamlit.selection import _ties
from occamlit.selection._requirements import check_same_loss
from occamlit.selection._vectorization import Rule, is_vectorized

#: Fits from running sums have risks accurate to 1e-9. Closer scores are computed again.
RESCORING_TOLERANCE = 4e-9


@overload
def choose(rule: Rule, families: Sequence[Family], sample: Sample) -> int: ...
@overload
def choose(rule: Rule, families: Sequence[Family], sample: Batch) -> IndexArray: ...
def choose(rule: Rule, families: Sequence[Family], sample: Sample | Batch) -> int | IndexArray:
    """Return the index of the family with the lowest score.

    Parameters
    ----------
    rule : callable
        ``rule(family, sample)`` returns a score. The sample that it receives has
        ``family_count = len(families)``, so that SRM shares δ among them.
    families : list of Family
        Simplest first. They must share one loss.
    sample : Sample or Batch
        The data.

    Returns
    -------
    int or ndarray of shape (trials,)
        An index into ``families``, or one for each trial of a batch.

    Notes
    -----
    Ties go to the earlier family. Scores tie if they agree to one part in 10¹², or to 4 parts in
    10¹⁵ for the largest n. Where the scores are the least empirical risks of the package's
    families, still smaller differences are resolved exactly.

    Examples
    --------
    >>> from occamlit import selection, worlds
    >>> world, pair = worlds.standard("classification shifted")
    >>> sample = world.sample(10_000, seed=1)
    >>> choose(selection.erm, pair, sample), choose(selection.srm, pair, sample)
    (1, 0)
    """
    if not len(families):
        raise ValueError("families must list at least one family")
    if not hasattr(sample, "family_count"):
        raise TypeError(f"pass Sample(x, y) or a batch; got a {type(sample).__name__}")
    check_same_loss(families, lambda: sample if isinstance(sample, Sample) else sample[0])
    choices = compute_choices(rule, families, sample)
    return int(choices[0]) if isinstance(sample, Sample) else choices


def compute_choices(rule: Rule, families: Sequence[Family], data: Sample | Batch) -> IndexArray:
    """Return the chosen index in each trial. A sample counts as one trial."""
    return _find_winners(rule, families, with_family_count(data, len(families)))


def _find_winners(rule: Rule, families: Sequence[Family], data: Sample | Batch) -> IndexArray:
    scores = _compute_scores(rule, families, data)
    is_near = _ties.find_ties(scores, RESCORING_TOLERANCE)
    if np.count_nonzero(is_near) == scores.shape[1]:  # every trial has one clear minimum
        return scores.argmin(axis=0)
    choices: IndexArray = _ties.find_minima(families, data, scores).argmax(axis=0)
    if isinstance(data, ArrayBatch) and data._running_sums:
        # The order of these scores could be an artefact of running sums, so score them without.
        is_uncertain = is_near & ~_ties.find_ties(scores, _ties.get_tie_tolerance(data.n))
        trials = np.flatnonzero(is_uncertain.any(axis=0))
        if trials.size:
            indices = np.flatnonzero(is_near[:, trials].any(axis=1))
            near_families = [families[index] for index in indices.tolist()]
            winners = _find_winners(rule, near_families, select_trials(data, trials))
            choices[trials] = indices[winners]
    return choices


def _compute_scores(rule: Rule, families: Sequence[Family], data: Sample | Batch) -> FloatArray:
    """Return an array of shape (families, trials)."""
    if isinstance(data, Sample):
        scores = np.array([[_score_sample(rule, family, data)] for family in families])
    elif is_vectorized(rule):
        scores = np.array([_score_batch(rule, family, data) for family in families])
    else:
        samples = (data[trial] for trial in range(len(data)))
        rows = [[_score_sample(rule, family, sample) for family in families] for sample in samples]
        scores = np.transpose(rows)
    if np.isnan(scores).any():
        raise ValueError(f"the rule {rule!r} returned NaN at n = {data.n}; it must return a number")
    return scores


def _score_sample(rule: Rule, family: Family, sample: Sample) -> float:
    score = rule(family, sample)
    if isinstance(score, float):
        return score
    array = np.asarray(score)
    if array.ndim or array.dtype.kind not in "biuf":
        raise TypeError(f"a rule must return one number; {rule!r} returned {score!r}")
    return float(array)


def _score_batch(rule: Rule, family: Family, batch: Batch) -> FloatArray:
    scores = np.asarray(rule(family, batch))
    if scores.shape != (len(batch),) or scores.dtype.kind not in "biuf":
        raise TypeError(
            f"a vectorized rule must return one number for each trial, shape ({len(batch)},); "
            f"{rule!r} returned shape {scores.shape} and type {scores.dtype}"
        )
    return scores.astype(float)
