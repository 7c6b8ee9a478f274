"""Find several rows from one person, by a column or a set of columns that they share.

The rows must also agree on the class. A model could then memorise it, and be credited for each row.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from occamlit._typing import IndexArray
from occamlit.tables import agreement, identifiers
from occamlit.tables.columns import Column
from occamlit.tables.copies import (
    GROUPS_REMEDY,
    INDEPENDENCE_REMEDY,
    find_copies,
    hash_rows,
)
from occamlit.tables.problems import Problem, Remedy, format_names
from occamlit.tables.shuffling import compute_fixed_permutation

PERSON_WORDS = {"patient", "subject", "participant", "person", "customer", "user", "student"}
#: A key has at least this many values if it is named like one, and otherwise this many.
MIN_NAMED_KEY_LEVELS = 10
MIN_KEY_LEVELS = {"categories": 60, "numbers": 20}
MIN_ROWS_PER_KEY = 1.3
MAX_ROWS_PER_UNNAMED_KEY = 30
#: The class is constant among rows that differ in it at most this often, relative to chance.
MAX_CONSTANT_RATIO = 0.1
#: Another column explains that if the class changes along it at most this often.
MAX_PREDICTOR_RATIO = 0.3
MATCH_PROBE_COUNT = 24
#: Cells are compared by the top byte of their hash, which is faster and nearly always right.
HASH_BYTE_SHIFT = np.uint64(56)
MIN_SHARED_FRACTION = 0.75


def find_person_keys(columns: list[Column], labels: IndexArray) -> Iterator[Problem]:
    """Find the columns whose many values each label a few rows with the same class."""
    for column in columns:
        if _is_person_key(column, columns, labels):
            yield Problem(
                f"column {column.name!r} appears to identify a person or a unit: it has "
                f"{column.distinct_count:,} values, and rows with the same value share their class",
                Remedy("To bound the error on new values of it", {"groups": column.name}),
                INDEPENDENCE_REMEDY,
            )


def find_constant_attributes(columns: list[Column], labels: IndexArray) -> Iterator[Problem]:
    """Find rows that are copies in some columns and in the class, as in a table of visits."""
    n = len(labels)
    repeating = [column for column in columns if 1 < column.distinct_count <= n / MIN_ROWS_PER_KEY]
    if len(repeating) < 2:
        return
    attributes = _list_shared_columns(repeating, n)
    if not 2 <= len(attributes) < len(columns):
        return
    key = Column(None, pd.factorize(hash_rows(attributes))[0].astype(object))
    if _is_person_key(key, columns, labels) and find_copies(attributes)[1]:
        yield Problem(
            f"the {n:,} rows appear to come from {key.distinct_count:,} persons or units: they are "
            f"copies in the class and in column {format_names(c.name for c in attributes)}",
            GROUPS_REMEDY,
            INDEPENDENCE_REMEDY,
        )


def _list_shared_columns(columns: list[Column], row_count: int) -> list[Column]:
    """List the columns in which a row usually equals the other row that it most resembles."""
    probes = compute_fixed_permutation(row_count)[:MATCH_PROBE_COUNT]
    scores = np.zeros((len(probes), row_count), dtype=np.uint16)
    all_codes = [(hash_rows([column]) >> HASH_BYTE_SHIFT).astype(np.uint8) for column in columns]
    for column, codes in zip(columns, all_codes, strict=True):
        bits = (column.distinct_count - 1).bit_length()
        scores += (codes == codes[probes, None]).view(np.uint8) * np.uint8(bits)
    scores[np.arange(len(probes)), probes] = 0
    matches = scores.argmax(axis=1)
    return [
        column
        for column, codes in zip(columns, all_codes, strict=True)
        if np.mean(codes[matches] == codes[probes]) >= MIN_SHARED_FRACTION
    ]


def _is_person_key(column: Column, columns: list[Column], labels: IndexArray) -> bool:
    """Return whether the class goes with the value of ``column``, for no reason in ``columns``."""
    if column.kind not in MIN_KEY_LEVELS:
        return False
    words = identifiers.split_words(column.name)
    is_named = bool(words) and words[-1] in PERSON_WORDS | identifiers.IDENTIFIER_WORDS
    n = len(labels) - int(column.is_missing.sum())
    min_levels = max(MIN_KEY_LEVELS[column.kind], n // MAX_ROWS_PER_UNNAMED_KEY)
    min_levels = MIN_NAMED_KEY_LEVELS if is_named else min_levels
    if not min_levels <= column.distinct_count <= n / MIN_ROWS_PER_KEY:
        return False
    rows = agreement.argsort_with_random_ties(column.codes)
    rows = rows[~column.is_missing[rows]]
    is_first = np.append(True, np.diff(column.codes[rows]) != 0)
    # Without a name, one pair of rows for each value, so that one frequent value does not decide.
    is_different = (np.diff(labels[rows]) != 0)[(is_first[:-1] | is_named) & ~is_first[1:]]
    probability = agreement.compute_disagreement_probability(labels[rows[is_first]])
    max_ratio = agreement.MAX_DISAGREEMENT_RATIO if is_named else MAX_CONSTANT_RATIO
    if not agreement.has_few_disagreements(is_different, probability, max_ratio):
        return False
    if is_named or (
        column.kind == "numbers" and identifiers.has_too_few_repeats(column.values[rows])
    ):
        return True

    def predicts_class(other: Column) -> bool:
        """Return whether different values of the key share a class where ``other`` is close."""
        values = (other.codes if other.kind == "categories" else other.values)[rows[is_first]]
        changes = np.diff(labels[rows[is_first]][agreement.argsort_with_random_ties(values)])
        max_ratio = agreement.MAX_DISAGREEMENT_RATIO if other is column else MAX_PREDICTOR_RATIO
        return bool(np.mean(changes != 0) <= max_ratio * probability)

    # Categories are numbered in table order, which says nothing about them.
    return not any(
        predicts_class(other)
        for other in columns
        if other.kind != "categories" or other.distinct_count < column.distinct_count / 2
    )
