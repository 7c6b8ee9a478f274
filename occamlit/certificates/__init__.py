"""Classifiers with a proven bound on their error.

:func:`certify` gives a readable decision tree, and needs no test set. :func:`certify_estimator`
holds out a test set for any scikit-learn classifier, and its bound is usually tighter.

The parts of the first are public too: ``trees`` defines the trees, ``coding`` their prefix code,
and ``search`` proposes trees. Everything but ``trees`` and ``coding`` needs the ``data`` extra,
which installs pandas and scikit-learn.
"""

from typing import NoReturn

from occamlit._extras import require_extra
from occamlit.certificates import coding, trees

__all__ = [
    "Certificate",
    "EstimatorCertificate",
    "candidates",
    "certify",
    "certify_estimator",
    "coding",
    "search",
    "trees",
]

try:
    with require_extra("data"):
        from occamlit.certificates import search
        from occamlit.certificates.certificate import Certificate
        from occamlit.certificates.certification import candidates, certify
        from occamlit.certificates.estimators import EstimatorCertificate, certify_estimator
except ModuleNotFoundError as error:
    _import_error_message = str(error)

    def __getattr__(name: str) -> NoReturn:
        """Defer the missing-dependency error until a name that needs the dependency is used."""
        if name in __all__:
            raise ModuleNotFoundError(_import_error_message)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
