"""Fixtures that capture what ``occamlit.show`` displays."""

import pytest

from occamlit.show import explorers, figures, listings, text


@pytest.fixture
def outputs(monkeypatch):
    """The objects that have been displayed, in order."""
    displayed = []
    for module in (explorers, figures, listings, text):
        monkeypatch.setattr(module, "display", lambda *objects, **_: displayed.extend(objects))
    return displayed


@pytest.fixture
def book_build(monkeypatch):
    """Make figures behave as they do in the book build."""
    monkeypatch.setenv(figures.BUILD_ENVIRONMENT_VARIABLE, "1")
