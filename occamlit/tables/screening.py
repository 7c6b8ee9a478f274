"""Run every check that a table must pass to be treated as an i.i.d. sample."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit._typing import BoolArray, IndexArray
from occamlit.tables import clusters, persons, series
from occamlit.tables.columns import Column
from occamlit.tables.copies import find_copies, mark_few_copies
from occamlit.tables.grouping import read_groups, select_representatives
from occamlit.tables.identifiers import find_identifier
from occamlit.tables.inputs import read_features, read_labels
from occamlit.tables.leakage import find_target_encoding
from occamlit.tables.problems import Problem, Remedy, raise_problems
from occamlit.tables.shuffling import compute_canonical_permutation

#: The limit for one column of a comparison, in which each category is a parameter.
MAX_CATEGORIES = 100


@dataclass(frozen=True)
class LabelledTable:
    """A table that has passed the checks for a certificate.

    Attributes
    ----------
    columns : list of Column
        The features.
    classes : ndarray of shape (row_count,)
        The class of each row.
    group_codes : ndarray of shape (row_count,), or None
        The index of each row's group, if there are groups.
    """

    columns: list[Column]
    classes: np.ndarray
    group_codes: IndexArray | None

    def list_independent_rows(self) -> IndexArray:
        """List all the rows, or one pseudo-random row of each group."""
        if self.group_codes is None:
            return np.arange(len(self.classes))
        return select_representatives(self.group_codes)

    def keep_independent_rows(self) -> "LabelledTable":
        """Return the table of :meth:`list_independent_rows`."""
        if self.group_codes is None:
            return self
        rows = self.list_independent_rows()
        return LabelledTable([c.select_rows(rows) for c in self.columns], self.classes[rows], None)

    @cached_property
    def is_evidence(self) -> BoolArray:
        """Whether each of the independent rows counts as evidence, unlike one of a few copies."""
        table = self.keep_independent_rows()
        labels, _ = pd.factorize(table.classes)
        return ~mark_few_copies([*table.columns, Column(None, labels.astype(float))])

    def compute_losses(self, is_error: BoolArray) -> np.ndarray:
        """Return each row's 0/1 loss, or each group's mean loss, given the errors on all rows."""
        if self.group_codes is None:
            return is_error
        return np.bincount(self.group_codes, is_error) / np.bincount(self.group_codes)

    def compute_baseline_error(self) -> float:
        """Return the mean loss of always predicting the most frequent class."""
        labels, _ = pd.factorize(self.classes)
        codes = self.group_codes
        frequencies = np.bincount(labels, None if codes is None else 1 / np.bincount(codes)[codes])
        return float(1 - frequencies.max() / frequencies.sum())


def read_labelled_table(
    X: pd.DataFrame | ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | Hashable | None,
    assume_independent: bool,
) -> LabelledTable:
    """Validate the arguments of a certificate, and raise one error with every problem."""
    features, group_codes = read_groups(X, groups)
    columns, problems = read_features(features)
    table = LabelledTable(columns, read_labels(y, X), group_codes)
    raise_problems(problems + screen_labelled_table(table, assume_independent))
    return table


def screen_labelled_table(table: LabelledTable, assume_independent: bool) -> list[Problem]:
    """List the signs that a certificate for ``table`` would be invalid."""
    columns, problems = _screen_columns(table.columns, table.classes)
    if table.group_codes is not None:
        table = LabelledTable(columns, table.classes, table.group_codes).keep_independent_rows()
        columns, group_problems = _screen_columns(table.columns, table.classes)
        problems += group_problems
    if assume_independent or not columns:
        return problems

    labels, _ = pd.factorize(table.classes)
    distinct_rows, copy_problems = find_copies([*columns, Column(None, labels.astype(float))])
    if distinct_rows is not None:
        columns = [column.select_rows(distinct_rows) for column in columns]
        labels = labels[distinct_rows]
    # These checks find one cause with one remedy, so the first finding is enough.
    checks = (
        persons.find_person_keys,
        persons.find_constant_attributes,
        clusters.find_clusters,
        series.find_series,
    )
    findings = chain.from_iterable(find(columns, labels) for find in checks)
    return [*problems, *copy_problems, *islice(findings, 1)]


def screen_numeric_table(
    columns: list[Column], group_codes: IndexArray | None, assume_independent: bool
) -> tuple[list[Column], list[Problem]]:
    """Keep one row of each group, and list the obstacles to a comparison. The target is last."""
    if group_codes is not None:
        order = compute_canonical_permutation([column.values for column in columns])
        rows = np.sort(order[select_representatives(group_codes[order])])
        columns = [column.select_rows(rows) for column in columns]
    max_categories = min(MAX_CATEGORIES, len(columns[0].values) // 2)
    problems = [
        Problem(
            f"column {column.name!r} has {column.distinct_count:,} categories, and the limit is "
            f"{max_categories}",
            Remedy("To leave it out", {"leave_out": [column.name]}),
            Remedy("Otherwise merge its rare categories"),
        )
        for column in columns
        if column.kind == "categories" and column.distinct_count > max_categories
    ]
    return columns, problems if assume_independent else problems + find_copies(columns)[1]


def _screen_columns(
    columns: list[Column], classes: np.ndarray
) -> tuple[list[Column], list[Problem]]:
    """Return the columns that do not leak ``classes``, and the problems of the others."""
    labels, _ = pd.factorize(classes)
    valid_columns = []
    problems = []
    for column in columns:
        column_problems = [*find_identifier(column, labels), *find_target_encoding(column, labels)]
        problems += column_problems
        if not column_problems:
            valid_columns.append(column)
    return valid_columns, problems
