"""Certify a scikit-learn classifier by the exact test-set bound."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import override

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

from occamlit.certificates.certification import check_delta, compute_bound
from occamlit.certificates.claims import describe_errors, format_certificate
from occamlit.certificates.codebook import factorize_classes
from occamlit.certificates.features import Encoder, build_encoders, encode_features
from occamlit.certificates.model_choice import choose_estimator
from occamlit.certificates.prediction import align_columns, read_certified_column
from occamlit.tables.columns import convert_to_frame
from occamlit.tables.screening import read_labelled_table
from occamlit.tables.shuffling import compute_fixed_permutation

#: More test rows narrow the bound's margin, and leave fewer to learn from.
TEST_FRACTION = 0.45
#: An estimator with one of these steps encodes the columns itself.
_ENCODING_STEPS = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)


@dataclass(frozen=True)
class _Predictor:
    """A fitted estimator with the encoding of its input and output.

    ``encoders`` is None if the estimator takes the table itself. It predicts ``labels[i]`` for
    ``classes[i]``.
    """

    estimator: BaseEstimator
    column_names: tuple[Hashable, ...]
    encoders: tuple[Encoder, ...] | None
    labels: pd.Index
    classes: np.ndarray

    def predict(self, X: pd.DataFrame | ArrayLike) -> np.ndarray:
        """Predict the class of each row of a new table."""
        frame = align_columns(X, self.column_names)
        if self.encoders is None:
            return self.predict_encoded(frame[list(self.column_names)])
        columns = {encoder.name: read_certified_column(frame, encoder) for encoder in self.encoders}
        return self.predict_encoded(encode_features(self.encoders, columns, len(frame)))

    def predict_encoded(self, features: pd.DataFrame | np.ndarray) -> np.ndarray:
        """Predict the class of each row of the estimator's own input."""
        if not len(features):
            return self.classes[:0]
        indices = self.labels.get_indexer(np.ravel(self.estimator.predict(features)))
        if len(indices) != len(features) or (indices < 0).any():
            raise ValueError("estimator.predict must return one training class for each row")
        classes: np.ndarray = self.classes[indices]
        return classes


@dataclass(frozen=True, eq=False, repr=False)
class EstimatorCertificate:
    """A classifier whose expected 0/1 risk is at most ``bound``, with confidence 1 − δ.

    :func:`certify_estimator` creates it. The ``repr`` states the claim, with the bound rounded up,
    and its assumption.

    Attributes
    ----------
    bound : float
        The upper bound on the classifier's expected 0/1 risk.
    delta : float
        The failure probability δ, over the draw of an i.i.d. table.
    errors : int or float
        The number of test rows that the classifier misclassifies. With groups, the sum of each
        test group's fraction of misclassified rows.
    scored : int
        The number of test rows, or test groups.
    trained : int
        The number of rows on which the classifier was chosen and fitted.
    name : str
        The kind of classifier.
    baseline_error : float
        The error rate of always predicting the table's most frequent class.
    is_grouped : bool
        Whether the rows were split by group.
    predictor : object
        The fitted classifier with its encoding. Its interface is internal: use :meth:`predict`.

    Examples
    --------
    >>> from occamlit import certificates
    >>> certificate = certificates.certify_estimator([1, 9] * 50, ["low", "high"] * 50)
    >>> certificate.errors, certificate.scored, certificate.trained
    (0, 45, 55)
    """

    bound: float
    delta: float
    errors: float
    scored: int
    trained: int
    name: str
    baseline_error: float
    is_grouped: bool
    predictor: _Predictor

    @property
    def test_error(self) -> float:
        """The classifier's empirical risk on the test rows, ``errors / scored``.

        Examples
        --------
        >>> from occamlit import certificates
        >>> certificates.certify_estimator([1, 9] * 50, ["low", "high"] * 50).test_error
        0.0
        """
        return self.errors / self.scored

    @property
    def estimator(self) -> object:
        """The fitted scikit-learn classifier. Its input is encoded, so use :meth:`predict`.

        Examples
        --------
        >>> from occamlit import certificates
        >>> certificates.certify_estimator([1, 9] * 50, ["low", "high"] * 50).estimator[-1]
        LogisticRegression()
        """
        return self.predictor.estimator

    def predict(self, X: pd.DataFrame | ArrayLike) -> np.ndarray:
        """Predict the class of each row.

        Parameters
        ----------
        X : pandas.DataFrame or array_like of shape (n, column_count) or (n,)
            The new rows. Named columns are matched by name, and those of an array by position.

        Returns
        -------
        numpy.ndarray of shape (n,)
            The predicted classes, as values of the ``y`` that was certified.

        Raises
        ------
        ValueError
            If a required column is absent, or has another type than when it was certified.

        Examples
        --------
        >>> from occamlit import certificates
        >>> certificate = certificates.certify_estimator([1, 9] * 50, ["low", "high"] * 50)
        >>> certificate.predict([0, 8]).tolist()
        ['low', 'high']
        """
        return self.predictor.predict(X)

    @override
    def __repr__(self) -> str:
        evidence = (
            f"The model ({self.name}) was fitted to {self.trained:,} rows, and "
            f"{describe_errors(self.errors, self.scored, self.is_grouped, 'test ')}."
        )
        return format_certificate(
            self.bound, self.delta, evidence, self.baseline_error, self.is_grouped
        )


def certify_estimator(
    X: pd.DataFrame | ArrayLike,
    y: ArrayLike,
    estimator: object = None,
    delta: float = 0.05,
    *,
    groups: ArrayLike | Hashable | None = None,
    assume_independent: bool = False,
) -> EstimatorCertificate:
    """Fit a classifier to 55% of the rows, and bound its expected 0/1 risk on the others.

    Parameters
    ----------
    X : pandas.DataFrame or array_like of shape (n, column_count) or (n,)
        The features, as for :func:`certify`.
    y : array_like of shape (n,)
        The class of each row: at least two classes, and none missing.
    estimator : object, optional
        Any scikit-learn classifier or pipeline. An unfitted copy is used, with each unset
        ``random_state`` at 0. By default, cross-validation on the training rows chooses among
        logistic regression, a support vector machine, a forest and boosted trees.
    delta : float, default 0.05
        The failure probability δ, strictly between 0 and 1.
    groups : array_like of shape (n,) or str, optional
        The person, or other independent unit, of each row; or the column of ``X`` that holds it.
        The classifier is fitted to 55% of the groups and tested on the others. The bound is then
        ``binomial.kl_bound`` of the groups' mean losses, for a random row of a new group.
    assume_independent : bool, default False
        Whether to skip the checks for copies and for dependent rows.

    Returns
    -------
    EstimatorCertificate
        The fitted classifier and its bound.

    Raises
    ------
    ValueError
        If ``estimator`` is not a classifier that can be fitted anew, or as :func:`certify` does.

    Notes
    -----
    The bound is ``binomial.tail_inverse`` of the test errors, under the assumptions of
    :func:`certify`. It is void if the estimator or its settings were chosen using the same rows.
    To keep the best of k calls, pass δ/k to each.

    The estimator receives a numeric matrix: numbers with the training median in place of a missing
    cell, dates and durations in days, and indicators of missing cells and of the 50 commonest
    categories. One with a ``ColumnTransformer``, an encoder or a list of ``categorical_features``
    receives ``X`` itself.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from occamlit import certificates
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> certificate = certificates.certify_estimator(X, y, GaussianNB())
    >>> certificate.scored, round(certificate.bound, 2)
    (256, 0.11)
    """
    delta = check_delta(delta)
    template = None if estimator is None else _copy_unfitted(estimator)
    table = read_labelled_table(X, y, groups, assume_independent)
    frame = convert_to_frame(X)[[column.name for column in table.columns]]

    # A unit is a group, or a row if there are no groups.
    unit_count = len(table.list_independent_rows())
    unit_indices = np.argsort(compute_fixed_permutation(unit_count))
    training_unit_count = unit_count - int(TEST_FRACTION * unit_count)
    is_test_unit = unit_indices >= training_unit_count
    if table.group_codes is not None:
        unit_indices = unit_indices[table.group_codes]
    training_rows = np.flatnonzero(unit_indices < training_unit_count)
    training_rows = training_rows[np.argsort(unit_indices[training_rows], kind="stable")]

    encoders = None
    features = frame
    if not any(map(_encodes_columns, _list_steps(template))):
        training_columns = [column.select_rows(training_rows) for column in table.columns]
        encoders = build_encoders(training_columns, rescale=template is None)
        features = encode_features(encoders, {c.name: c for c in table.columns}, len(frame))
    codes, classes = factorize_classes(table.classes[training_rows])
    training_features = features.take(training_rows, axis=0)
    if template is None:
        labels = pd.RangeIndex(len(classes))
        name, fitted = choose_estimator(training_features, codes, unit_indices[training_rows])
    else:
        labels = _choose_labels(classes)
        name = type(template).__name__
        fitted = template if len(classes) > 1 else DummyClassifier()
        fitted.fit(training_features, labels.to_numpy()[codes])
    predictor = _Predictor(fitted, tuple(frame.columns), encoders, labels, classes)

    losses = table.compute_losses(predictor.predict_encoded(features) != table.classes)
    # The theorem gives the first bound. The others can only raise it: a test row may have a copy
    # among the training rows, and a sorted table may have all its hard rows there.
    subsets = [is_test_unit, is_test_unit & table.is_evidence, table.is_evidence]
    bounds = [compute_bound(losses[units], 0, delta) for units in subsets]
    return EstimatorCertificate(
        bound=float(np.max(bounds)),
        delta=delta,
        errors=losses[is_test_unit].sum().item(),
        scored=int(is_test_unit.sum()),
        trained=len(training_rows),
        name=name,
        baseline_error=table.compute_baseline_error(),
        is_grouped=groups is not None,
        predictor=predictor,
    )


def _list_steps(estimator: BaseEstimator | None) -> list[object]:
    """List an estimator and the values of all its nested parameters."""
    return [] if estimator is None else [estimator, *estimator.get_params(deep=True).values()]


def _encodes_columns(step: object) -> bool:
    """Return whether a step refers to the table's own columns, and so must receive them."""
    names_categories = pd.api.types.is_list_like(getattr(step, "categorical_features", None))
    return names_categories or isinstance(step, _ENCODING_STEPS)


def _copy_unfitted(estimator: object) -> BaseEstimator:
    """Return a reproducible copy of a classifier that has learned nothing from any row."""
    is_instance = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
    if not (is_instance and is_classifier(estimator)):
        raise ValueError(
            f"estimator must be a scikit-learn classifier, such as SVC(); got {estimator!r}"
        )
    copy = clone(estimator)
    if any(isinstance(step, FrozenEstimator) for step in _list_steps(copy)):
        raise ValueError(
            "estimator contains a FrozenEstimator, which may have been fitted to the test rows; "
            "pass the estimator that it wraps"
        )
    for step in _list_steps(copy):  # splitters such as KFold have no set_params
        if getattr(step, "random_state", 0) is None:
            step.random_state = 0  # type: ignore[attr-defined]
    return copy


def _choose_labels(classes: np.ndarray) -> pd.Index:
    """Return the classes if scikit-learn accepts them, as ``class_weight`` needs, or indices."""
    labels = pd.Index(classes).infer_objects()
    is_whole = labels.dtype.kind == "f" and not (labels % 1).any()
    if is_whole or labels.inferred_type in ("integer", "boolean", "string"):
        return labels
    return pd.RangeIndex(len(classes))
