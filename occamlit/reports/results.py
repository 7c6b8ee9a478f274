"""The result of analysing a table of classes."""

from dataclasses import dataclass

from occamlit.certificates import Certificate, EstimatorCertificate


@dataclass(frozen=True)
class CertificatePair:
    """The best of ``tree_candidates``, and a test-set certificate for the same table."""

    tree: Certificate
    estimator: EstimatorCertificate
    tree_candidates: list[Certificate]
