"""Choose a classifier by cross-validation. The caller passes the training rows alone."""

import warnings
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from occamlit._typing import FloatArray, IndexArray

#: Cross-validation uses at most this many rows, in fewer folds if it has over half as many.
MAX_VALIDATION_ROWS = 3_000
FOLD_COUNT = 5
LARGE_FOLD_COUNT = 3
#: The time to fit a support vector machine grows with the square of the number of rows.
MAX_SVM_ROWS = 12_000
#: On fewer rows boosting rarely wins, and only adds noise to the choice.
MIN_BOOSTING_ROWS = 1_000
MIN_EARLY_STOPPING_ROWS = 10_000
#: Threads cost more than they save in a forest on fewer rows.
MIN_PARALLEL_ROWS = 1_000
#: A forest's leaves hold enough rows to keep each tree's size in bytes below about twice this.
MAX_TREE_BYTES = 3_200_000
NODE_BYTES = 64
#: Most values lie in [0, 1]. A far one would dominate a distance or a linear score.
CLIP_LIMITS = (-2, 3)


def build_candidates(labels: IndexArray) -> dict[str, BaseEstimator]:
    """Return the classifiers to try on rows of these class indices, the simplest first."""
    row_count = len(labels)
    class_counts = np.bincount(labels)
    clip = FunctionTransformer(partial(np.clip, a_min=CLIP_LIMITS[0], a_max=CLIP_LIMITS[1]))
    candidates = {
        "logistic regression": make_pipeline(clip, StandardScaler(), LogisticRegression())
    }
    if row_count <= MAX_SVM_ROWS:
        candidates["support vector machine"] = make_pipeline(clip, SVC(C=10))
    tree_bytes = row_count * (NODE_BYTES + 8 * len(class_counts))
    candidates["forest of randomised trees"] = ExtraTreesClassifier(
        min_samples_leaf=max(1, tree_bytes // MAX_TREE_BYTES),
        n_jobs=-1 if row_count >= MIN_PARALLEL_ROWS else None,
        random_state=0,
    )
    if row_count >= MIN_BOOSTING_ROWS:
        # Early stopping splits the rows by class, and so needs two rows of each.
        stops_early = row_count >= MIN_EARLY_STOPPING_ROWS and class_counts.min() > 1
        candidates["boosted trees"] = HistGradientBoostingClassifier(
            early_stopping=bool(stops_early), random_state=0
        )
    return candidates


def fit_candidate(
    candidate: BaseEstimator, features: FloatArray, labels: IndexArray
) -> BaseEstimator:
    """Fit a copy of ``candidate``, or a constant if the rows have one class."""
    estimator = clone(candidate) if np.ptp(labels) else DummyClassifier()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the bound holds for any fit
        warnings.filterwarnings("ignore", "The number of unique classes")
        return estimator.fit(features, labels)


def choose_estimator(
    features: FloatArray, labels: IndexArray, unit_indices: IndexArray
) -> tuple[str, BaseEstimator]:
    """Return the name of the candidate with the fewest validation errors, and its fit to all rows.

    ``unit_indices`` number the rows' groups from 0 in a random order. No fold splits a group.
    """
    candidates = build_candidates(labels)
    rows = _select_validation_rows(unit_indices)
    fold_count = LARGE_FOLD_COUNT if len(rows) > MAX_VALIDATION_ROWS / 2 else FOLD_COUNT
    folds = unit_indices[rows] % fold_count

    # The settings that limit time and memory on all the rows would handicap a fit to these.
    validation_candidates = (
        build_candidates(labels[rows]) if len(rows) < len(labels) else candidates
    )

    name = ""
    least_error_count = len(rows) + 1
    for candidate_name in candidates:
        error_count = 0
        for fold in np.unique(folds):
            if error_count >= least_error_count:  # it can no longer win
                break
            training, validation = rows[folds != fold], rows[folds == fold]
            candidate = validation_candidates[candidate_name]
            estimator = fit_candidate(candidate, features[training], labels[training])
            error_count += (estimator.predict(features[validation]) != labels[validation]).sum()
        if error_count < least_error_count:
            name, least_error_count = candidate_name, error_count
    return name, fit_candidate(candidates[name], features, labels)


def _select_validation_rows(unit_indices: IndexArray) -> IndexArray:
    """Select up to ``MAX_VALIDATION_ROWS`` rows, as evenly over the groups as possible."""
    order = np.argsort(unit_indices, kind="stable")
    sorted_indices = unit_indices[order]
    ranks_in_group = np.arange(len(order)) - np.searchsorted(sorted_indices, sorted_indices)
    return order[np.argsort(ranks_in_group, kind="stable")[:MAX_VALIDATION_ROWS]]
