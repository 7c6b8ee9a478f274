"""Tests of ``show.source``."""

import functools
from dataclasses import dataclass

import pytest

from occamlit import risk, selection, show


class CallableWrapper:
    def __init__(self, function):
        functools.update_wrapper(self, function)

    def __call__(self, *args):
        return self.__wrapped__(*args)


@CallableWrapper
@functools.cache
def compute_square(x):
    r"""Return $x \cdot x$, or δ².

    Parameters
    ----------
    x : float
    """
    # This comment is part of the listing.
    return x * x


@dataclass
class Circle:
    """
    A circle with a summary
    of two lines.

    Details.
    """

    @property
    def area(self):
        """The "area"

        Details.
        """
        return """a

b"""

    @functools.cached_property
    def diameter(self):
        """One line."""

    @classmethod
    def create_unit(cls):
        return cls()


@pytest.fixture
def get_listing(outputs):
    """A function that returns the code that ``show.source`` displays."""

    def run_source(*definitions):
        show.source(*definitions)
        return outputs.pop().data.removeprefix("```python\n").removesuffix("```")

    return run_source


def test_source_decorated_function(get_listing):
    assert get_listing(compute_square).splitlines() == [
        "@CallableWrapper",
        "@functools.cache",
        "def compute_square(x):",
        r'    r"""Return $x \cdot x$, or δ²."""',
        "    # This comment is part of the listing.",
        "    return x * x",
    ]


def test_source_class_shortens_nested_docstrings(get_listing):
    listing = get_listing(Circle)
    assert listing.startswith(
        '@dataclass\nclass Circle:\n    """A circle with a summary\n    of two lines."""\n'
    )
    assert "Details" not in listing
    compile(listing, "listing", "exec")


def test_source_property_keeps_other_string_literals(get_listing):
    expected = '@property\ndef area(self):\n    """The "area" """\n    return """a\n\nb"""\n'
    assert get_listing(Circle.area) == expected


def test_source_multiple_methods(get_listing):
    assert get_listing(Circle.diameter, Circle.create_unit) == (
        '@functools.cached_property\ndef diameter(self):\n    """One line."""\n\n\n'
        "@classmethod\ndef create_unit(cls):\n    return cls()\n"
    )


def test_source_lambda(get_listing):
    functions = {
        "double": lambda x: 2 * x,
    }
    assert "lambda x: 2 * x" in get_listing(functions["double"])


def test_source_rejects_non_definition():
    with pytest.raises(TypeError, match="got 3"):
        show.source(3)


def test_source_package_function_omits_declarations(get_listing):
    assert get_listing(selection.aic).splitlines() == [
        "def aic(family, sample):",
        '    """Return Akaike\'s criterion: the deviance plus 2d."""',
        '    d = get_required_attribute(family, "n_params")',
        "    return deviance(family, sample) + 2 * d",
    ]
    listing = get_listing(selection.penalty, selection.stop_when_sure)
    assert "loss_range=None, *, family_count=None):" in listing
    assert "delta=0.05,\n                   growth=2.0):" in listing
    assert "    def compute_losses(x, y):\n" in get_listing(risk.risk)
