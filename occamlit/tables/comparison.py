"""Compare the degrees that the selection rules choose for a numeric target."""

import textwrap
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import override

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit import selection
from occamlit._typing import FloatArray, Floats
from occamlit.core import Family, Sample
from occamlit.selection import Rule
from occamlit.tables.additive import AdditiveFamily, DesignMatrix
from occamlit.tables.columns import Column, read_column
from occamlit.tables.grouping import read_groups
from occamlit.tables.inputs import read_features, read_target
from occamlit.tables.interpretation import describe_choices, describe_columns
from occamlit.tables.missing_codes import find_missing_codes
from occamlit.tables.problems import raise_problems
from occamlit.tables.screening import screen_numeric_table
from occamlit.tables.shuffling import compute_canonical_permutation

MAX_TERMS = 1_000
MIN_ROWS_PER_TERM = 2
MAX_DESIGN_ELEMENTS = 40_000_000
#: Between these limits on the target's range, squared errors neither underflow nor overflow.
MIN_TARGET_RANGE = 1e-100
MAX_TARGET_RANGE = 1e100
REPR_WIDTH = 72
ASSUMPTIONS = (
    "None of these choices carries a guarantee. All assume that the rows are drawn independently "
    "from one world, which a time series is not. AIC, AICc and BIC also assume Gaussian noise of "
    "one size. SRM's theorem needs a bounded loss, and here the target's observed range only "
    "stands in for a bound."
)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The scores and choices of the selection rules, as returned by :func:`compare`.

    Its ``repr`` lists the choices, the notes and the assumptions.

    Attributes
    ----------
    scores : pandas.DataFrame
        One row for each degree, from 0, and one column for each rule. The lowest score wins.
    chosen : dict[str, int]
        The degree that each rule chooses.
    parameters : list of int
        The number of linearly independent parameters at each degree.
    notes : list of str
        What the scores mean for this table: a choice that is useless, a sample too small for SRM,
        a far value, or rows that form a series.

    Examples
    --------
    >>> import numpy as np
    >>> from occamlit import tables
    >>> x = np.linspace(0, 1, 50)
    >>> comparison = tables.compare(x, 3 * x + 1)
    >>> list(comparison.scores.columns)
    ['ERM', 'SRM', 'AIC', 'AICc', 'BIC', 'hold-out', '5-fold']
    >>> comparison.parameters
    [1, 2, 3, 4, 5, 6, 7]
    """

    scores: pd.DataFrame
    chosen: dict[str, int]
    parameters: list[int]
    notes: list[str]

    @override
    def __repr__(self) -> str:
        choices = "; ".join(f"{rule} {degree}" for rule, degree in self.chosen.items())
        paragraphs = [
            f"Degree chosen, from 0 to {self.scores.index[-1]}:",
            f"{choices}.",
            *self.notes,
            ASSUMPTIONS,
        ]
        return "\n".join(textwrap.fill(paragraph, REPR_WIDTH) for paragraph in paragraphs)


def compare(
    X: pd.DataFrame | ArrayLike,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    groups: ArrayLike | Hashable | None = None,
    keep_values: Collection[float] = (),
    assume_independent: bool = False,
) -> Comparison:
    """Score additive polynomial models of each degree under each selection rule.

    The family of degree d holds the sums of one polynomial of degree d in each numeric column.
    From degree 1, each category and each column's missing cells also have an indicator term.
    The rules are ERM, SRM, AIC, AICc, BIC, hold-out and 5-fold cross-validation.

    Parameters
    ----------
    X : pandas.DataFrame or array_like of shape (n, column_count) or (n,)
        Numbers, dates, durations, text, booleans or categories, with at least 20 rows. Cells may
        be missing. A column may have up to 100 categories.
    y : array_like of shape (n,)
        The numeric target, finite and not constant.
    delta : float, default 0.05
        SRM's failure probability, which the degrees share equally.
    groups : array_like of shape (n,) or str, optional
        The person, or other independent unit, of each row; or the column of ``X`` that holds it.
        One pseudo-random row of each group is used.
    keep_values : collections.abc.Collection of float, optional
        Numbers, such as 99999, that look like missing-value codes and are real values.
    assume_independent : bool, default False
        Whether to accept more copies of rows than chance explains.

    Returns
    -------
    Comparison
        Each rule's scores and its chosen degree.

    Raises
    ------
    ValueError
        If ``X`` or ``y`` is invalid or holds a missing-value code, if too many rows are copies,
        or if degree 1 already has too many terms.

    Notes
    -----
    No choice carries a guarantee. Every rule assumes i.i.d. rows; AIC, AICc and BIC assume
    Gaussian noise of constant variance. SRM uses the squared range of ``y`` in place of a bound
    on the loss, and scores infinity where the VC dimension is at least n.

    Degrees run from 0 to 6, and stop before the number of terms exceeds n/2, 1,000, or
    40 million divided by n. The result does not depend on the order of the rows.

    Examples
    --------
    >>> import numpy as np
    >>> from occamlit import tables
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(-1, 1, size=(200, 2))
    >>> y = X[:, 0] ** 2 + X[:, 1] + rng.normal(scale=0.1, size=200)
    >>> comparison = tables.compare(X, y)
    >>> comparison.chosen["BIC"], comparison.chosen["ERM"]
    (2, 6)
    """
    features, group_codes = read_groups(X, groups)
    columns, problems = read_features(features)
    target = read_column(read_target(y, X))
    target_range = _check_target_range(target)
    # One far value among the features may be real, and the fit is accurate with it.
    problems += find_missing_codes(columns, keep_values, min_count=2)[1]
    problems += find_missing_codes([target], keep_values)[1]
    (*columns, target), row_problems = screen_numeric_table(
        [*columns, target], group_codes, assume_independent
    )
    raise_problems(problems + row_problems)
    notes = describe_columns(columns, target, group_codes)

    order = compute_canonical_permutation([column.values for column in [*columns, target]])
    sample = Sample(np.arange(len(order)), target.values[order])
    families = _build_families([column.select_rows(order) for column in columns], sample.y)
    # The VC bound requires n > h.
    srm_families = {family for family in families if family.vc_dim < sample.n}

    def score_srm(family: Family, sample: Sample) -> float:
        if family not in srm_families:
            return np.inf
        return float(selection.srm(family, sample, delta, loss_range=target_range**2))

    rules: dict[str, Rule] = {
        "ERM": selection.erm,
        "SRM": score_srm,
        "AIC": selection.aic,
        "AICc": selection.aicc,
        "BIC": selection.bic,
        "hold-out": selection.holdout,
        "5-fold": selection.cross_validation,
    }
    scores: dict[str, list[Floats]] = {}
    chosen: dict[str, int] = {}
    for name, rule in rules.items():
        scores[name], chosen[name] = _evaluate_rule(rule, families, sample)
    parameter_counts = [family.n_params for family in families]
    score_table = pd.DataFrame(scores).rename_axis("degree")
    return Comparison(
        score_table,
        chosen,
        parameter_counts,
        describe_choices(score_table, chosen, len(order)) + notes,
    )


def _check_target_range(target: Column) -> float:
    """Require a numeric target of usable scale, and return its maximum minus its minimum."""
    if target.kind != "numbers":
        raise ValueError(
            f"the target {target.name!r} holds {target.kind}; convert it to numbers, "
            "or certify it as classes"
        )
    target_range = float(np.ptp(target.values))
    if not MIN_TARGET_RANGE < target_range < MAX_TARGET_RANGE:
        raise ValueError(
            f"the target {target.name!r} has a range of {target_range:g}; pass a non-constant "
            f"target, scaled to a range between {MIN_TARGET_RANGE:g} and {MAX_TARGET_RANGE:g}"
        )
    return target_range


def _build_families(columns: list[Column], y: FloatArray) -> list[AdditiveFamily]:
    """Build the families of degree 0, 1, 2, ..., which share one design matrix."""
    n = len(y)
    max_terms = min(n // MIN_ROWS_PER_TERM, MAX_TERMS, MAX_DESIGN_ELEMENTS // n)
    if not any(column.codes.any() for column in columns):
        raise ValueError("every column is constant; pass at least one that varies")
    design = DesignMatrix(columns, y, max_terms)
    if len(design.term_counts) == 1:
        raise ValueError(
            f"{n:,} rows allow at most {max_terms} terms, and degree 1 has more; "
            "drop columns, merge categories, or pass a sample of a very long table"
        )
    return [AdditiveFamily(design, term_count) for term_count in design.term_counts]


def _evaluate_rule(
    rule: Rule, families: list[AdditiveFamily], sample: Sample
) -> tuple[list[Floats], int]:
    """Return the scores inside ``selection.choose``, where δ is shared, and the chosen index."""
    scores: dict[Family, Floats] = {}

    def record_score(family: Family, sample: Sample) -> Floats:
        scores[family] = rule(family, sample)
        return scores[family]

    chosen_index = int(selection.choose(record_score, families, sample))
    return [scores[family] for family in families], chosen_index
