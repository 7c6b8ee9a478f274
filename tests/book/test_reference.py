"""Tests of the released names, the public docstrings and the API reference pages."""

import inspect
import pkgutil
import re
from dataclasses import fields, is_dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from numpydoc.docscrape import NumpyDocString

from occamlit.publish.reference import find_doc_comment, is_constant

ROOT = Path(__file__).parents[2]
RELEASED_NAMES = Path(__file__).with_name("released-names.txt").read_text(encoding="utf-8").split()
#: A released name that the reference documents under another path.
CANONICAL_NAMES = {"occamlit.Sample": "occamlit.core.Sample"}
DOCUMENTED_MODULES = [
    import_module(name)
    for path in sorted(ROOT.glob("book/api-*.md"))
    for name in re.findall(r"automodule:: ([\w.]+)", path.read_text(encoding="utf-8"))
]
PUBLIC_OBJECTS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in DOCUMENTED_MODULES
    for name in module.__all__
}


def is_public(name, member):
    """Return whether autodoc lists a class member."""
    return not name.startswith("_") and ":meta private:" not in (member.__doc__ or "")


def find_public_definitions():
    """Return each public function and class, and the public members that the classes define."""
    definitions = {}
    for name, value in PUBLIC_OBJECTS.items():
        if not is_constant(value) and not inspect.ismodule(value):
            definitions[name] = value
        if inspect.isclass(value):
            for member_name, member in vars(value).items():
                is_property = isinstance(member, property | cached_property)
                if (is_property or inspect.isroutine(member)) and is_public(member_name, member):
                    definitions[f"{name}.{member_name}"] = getattr(value, member_name)
    return definitions


PUBLIC_DEFINITIONS = find_public_definitions()


def has_attribute(owner, name):
    """Return whether ``owner``, or each instance of the class ``owner``, has the attribute."""
    if hasattr(owner, name):
        return True
    if is_dataclass(owner):
        return name in {field.name for field in fields(owner)}
    return inspect.isclass(owner) and any(
        name in inspect.get_annotations(cls) for cls in owner.__mro__
    )


def get_parameter_names(definition):
    parameters = inspect.signature(definition).parameters
    return [name for name in parameters if name not in ("self", "cls")]


def get_documented_names(entries):
    """Return the names in a numpydoc section, whose entries include ``a, b`` and ``*args``."""
    return [name.strip(" *\\") for entry in entries for name in entry.name.split(",")]


def has_documented_constructor(cls, docstring):
    """Return False for a protocol, an exception, or a class that a function creates."""
    if getattr(cls, "_is_protocol", False) or issubclass(cls, BaseException):
        return False
    names_factory = ":func:" in " ".join(docstring["Summary"] + docstring["Extended Summary"])
    return bool(docstring["Parameters"]) or not (docstring["Attributes"] or names_factory)


@pytest.fixture(scope="module")
def reference_ids(site):
    """The name of each object on a reference page."""
    pages = [
        BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.glob("book/api-*.html")
    ]
    return {signature["id"] for page in pages for signature in page.select("dt.sig[id]")}


@pytest.mark.parametrize("name", RELEASED_NAMES)
def test_released_name_resolves(name):
    owner_name, _, attribute = name.rpartition(".")
    if not has_attribute(pkgutil.resolve_name(owner_name), attribute):
        import_module(name)


def test_reference_contains_released_names(reference_ids):
    missing_names = []
    for name in RELEASED_NAMES:
        if CANONICAL_NAMES.get(name, name) not in reference_ids:
            owner_name, _, attribute = name.rpartition(".")
            owner = pkgutil.resolve_name(owner_name)
            if inspect.isclass(owner) or not inspect.ismodule(pkgutil.resolve_name(name)):
                missing_names.append(f"{owner_name}.{attribute}")
    assert missing_names == []


def test_reference_matches_exported_names(reference_ids):
    module_names = {module.__name__ for module in DOCUMENTED_MODULES}
    top_level_ids = {name for name in reference_ids if name.rpartition(".")[0] in module_names}
    assert top_level_ids == PUBLIC_OBJECTS.keys() - module_names


@pytest.mark.parametrize(
    "name", [name for name, value in PUBLIC_OBJECTS.items() if is_constant(value)]
)
def test_constant_has_doc_comment(name):
    module_name, _, attribute = name.rpartition(".")
    assert find_doc_comment(import_module(module_name), attribute)


@pytest.mark.parametrize("name", PUBLIC_DEFINITIONS)
def test_docstring_matches_signature(name):
    definition = PUBLIC_DEFINITIONS[name]
    docstring = NumpyDocString(inspect.getdoc(definition) or "")
    assert docstring["Summary"]
    if not callable(definition):
        return
    if inspect.isclass(definition) and not has_documented_constructor(definition, docstring):
        return
    parameters = docstring["Parameters"] + docstring["Other Parameters"]
    assert get_documented_names(parameters) == get_parameter_names(definition)
    assert all(entry.desc for entry in parameters)
    assert all(entry.type or entry.name.startswith(("*", "\\*")) for entry in parameters)
    if not inspect.isclass(definition):
        has_result = inspect.signature(definition).return_annotation not in (None, "None")
        assert bool(docstring["Returns"] or docstring["Yields"]) == has_result


@pytest.mark.parametrize("name", [name for name in PUBLIC_DEFINITIONS if name in PUBLIC_OBJECTS])
def test_docstring_has_example(name):
    examples = NumpyDocString(inspect.getdoc(PUBLIC_DEFINITIONS[name]) or "")["Examples"]
    assert any(line.startswith(">>>") for line in examples)
