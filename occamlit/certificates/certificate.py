"""The result of certification: a decision tree with a bound on its expected risk."""

from dataclasses import dataclass
from typing import override

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occamlit.certificates.claims import describe_errors, format_certificate
from occamlit.certificates.codebook import Codebook
from occamlit.certificates.prediction import predict_classes
from occamlit.certificates.trees import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    """A decision tree whose expected 0/1 risk is at most ``bound``, with confidence 1 − δ.

    :func:`certify` and :func:`candidates` create certificates. The ``repr`` states the claim,
    with the bound rounded up, and its assumption.

    Attributes
    ----------
    bound : float
        The upper bound on the tree's expected 0/1 risk.
    delta : float
        The failure probability δ, over the draw of an i.i.d. table.
    message : str
        The 0s and 1s that identify the codebook and then encode the tree.
    errors : int or float
        The number of scored rows that the tree misclassifies. With groups, the sum of each scored
        group's fraction of misclassified rows.
    scored : int
        The number of rows, or groups, on which the tree was scored.
    set_aside : int
        The number of other rows, from which the codebook was built.
    tree : occamlit.certificates.trees.Leaf or occamlit.certificates.trees.Split
        The tree decoded from ``message``. Its indices refer to ``codebook``.
    codebook : object
        The columns, cuts and classes that the tree's indices denote. Its interface is internal:
        use :attr:`rules` and :meth:`predict`.
    baseline_error : float
        The error rate of always predicting the table's most frequent class.
    is_grouped : bool
        Whether the counts are of groups.

    Examples
    --------
    >>> from occamlit import certificates
    >>> certificate = certificates.certify([1, 9] * 50, ["low", "high"] * 50)
    >>> certificate.errors, certificate.scored, certificate.set_aside
    (0, 90, 10)
    >>> print(certificate)
    Error at most ...%, with 95% confidence. The tree takes ...
    """

    bound: float
    delta: float
    message: str
    errors: float
    scored: int
    set_aside: int
    tree: Tree
    codebook: Codebook
    baseline_error: float
    is_grouped: bool

    @property
    def bits(self) -> int:
        """The length of ``message``, which the bound charges for.

        Examples
        --------
        >>> from occamlit import certificates
        >>> certificates.certify([1, 9] * 50, ["low", "high"] * 50).bits
        6
        """
        return len(self.message)

    @property
    def training_error(self) -> float:
        """The tree's empirical risk on the scored rows, ``errors / scored``.

        Examples
        --------
        >>> from occamlit import certificates
        >>> certificates.certify([1, 9] * 50, ["low", "high"] * 50).training_error
        0.0
        """
        return self.errors / self.scored

    @property
    def rules(self) -> str:
        """The tree as an if/elif/else statement.

        Thresholds are exact, and dates are in UTC. A missing cell or a new category fails every
        condition that does not list it.

        Examples
        --------
        >>> from occamlit import certificates
        >>> print(certificates.certify([1, 9] * 50, ["low", "high"] * 50).rules)
        if column 0 > 5:
            predict high
        else:
            predict low
        """
        return "\n".join(self.codebook.format_tree(self.tree))

    def predict(self, X: pd.DataFrame | ArrayLike) -> np.ndarray:
        """Predict the class of each row.

        Parameters
        ----------
        X : pandas.DataFrame or array_like of shape (n, column_count) or (n,)
            The new rows. Named columns are matched by name, and only those in :attr:`rules` are
            required. The columns of an array are matched by position.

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
        >>> certificate = certificates.certify([1, 9] * 50, ["low", "high"] * 50)
        >>> certificate.predict([0, 7]).tolist()
        ['low', 'high']
        """
        return predict_classes(self.tree, self.codebook, X)

    @override
    def __repr__(self) -> str:
        evidence = (
            f"The tree takes {self.bits:,} bits and "
            f"{describe_errors(self.errors, self.scored, self.is_grouped)}; {self.set_aside:,} "
            f"more {'groups' if self.is_grouped else 'rows'} fixed its code."
        )
        return format_certificate(
            self.bound, self.delta, evidence, self.baseline_error, self.is_grouped
        )
