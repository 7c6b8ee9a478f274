"""Report a missing optional dependency with its installation command."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    """Add the command that installs ``extra`` to any ``ModuleNotFoundError`` in the block."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'{error}. In a clone of occamlit, run: pip install ".[{extra}]"', name=error.name
        ) from error
