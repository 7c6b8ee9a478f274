"""Autodoc event handlers for the API reference."""

import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from pprint import pformat
from types import ModuleType
from typing import TypeAliasType

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

PACKAGE_NAME = "occamlit"
VALUE_LINE_WIDTH = 72


def document_constants(
    app: Sphinx, kind: str, name: str, module: object, options: object, lines: list[str]
) -> None:
    """Append the constants and type aliases in a module's ``__all__`` to its docstring.

    Autodoc reads a ``#:`` comment only in the documented module, so it omits the constants that a
    package imports from its submodules.
    """
    if not isinstance(module, ModuleType):
        return
    for member_name in getattr(module, "__all__", ()):
        value = getattr(module, member_name)
        if is_constant(value):
            comment = find_doc_comment(module, member_name)
            lines += _format_data_directive(member_name, value, comment)


def _format_data_directive(name: str, value: object, comment: list[str]) -> list[str]:
    """Return the reStructuredText lines that display a constant with its comment and its value."""
    if isinstance(value, str | int | float):
        content = [f":value: {value!r}", "", *comment]
    elif isinstance(value, TypeAliasType):
        content = ["", *comment]
    else:
        displayed_value = dict(value) if isinstance(value, Mapping) else value
        value_lines = pformat(
            displayed_value, width=VALUE_LINE_WIDTH, compact=True, sort_dicts=False
        ).splitlines()
        content = ["", *comment, "", "::", "", *(f"   {line}" for line in value_lines)]
    return ["", f".. py:data:: {name}", *(f"   {line}" for line in content), ""]


def skip_constants(
    app: Sphinx, kind: str, name: str, value: object, is_skipped: bool, options: object
) -> bool | None:
    """Stop autodoc from repeating what ``document_constants`` documents."""
    return True if kind == "module" and is_constant(value) else None


def protect_attribute_summary(
    app: Sphinx, kind: str, name: str, value: object, options: object, lines: list[str]
) -> None:
    """Prepend an empty comment, so that napoleon does not parse a summary as ``type: text``."""
    if kind in ("attribute", "property") and lines:
        lines[:0] = ["..", ""]


def hide_internal_constructor(
    app: Sphinx,
    kind: str,
    name: str,
    value: object,
    options: object,
    signature: str | None,
    return_annotation: str | None,
) -> tuple[str, None] | None:
    """Omit the signature of a class that documents no parameters, such as a result type."""
    has_parameters = "Parameters\n---" in (inspect.getdoc(value) or "")
    return ("", None) if inspect.isclass(value) and signature and not has_parameters else None


def find_doc_comment(package: ModuleType, name: str) -> list[str]:
    """Return the ``#:`` comment above the definition of ``name`` in a module or its submodules."""
    pattern = re.compile(rf"((?:^#:.*\n)+)(?:type )?{name}\b", re.MULTILINE)
    for module in _iterate_loaded_modules(package.__name__):
        if name in vars(module) and (match := pattern.search(inspect.getsource(module))):
            return [line.removeprefix("#:").removeprefix(" ") for line in match[1].splitlines()]
    return []


def disable_type_suffix_search(app: Sphinx, doctree: nodes.document) -> None:
    """Link a word of a numpydoc type only if it is a qualified name or a name in the same module.

    By default, Sphinx links the ``n`` of ``shape (n,)`` to any object whose name ends in ``.n``.
    """
    for field in doctree.findall(nodes.field_body):
        for reference in field.findall(pending_xref):
            if not reference.rawsource:
                reference.attributes.pop("refspecific", None)


def resolve_unlinked_type(
    app: Sphinx, env: BuildEnvironment, reference: pending_xref, content: nodes.Element
) -> nodes.Element | None:
    """Display a type alias, or a word of a numpydoc type such as ``array_like``, with no link.

    Any other unresolved name in the package, and any unresolved role, remains a warning.
    """
    if reference["refdomain"] != "py":
        return None
    target: str = reference["reftarget"]
    is_role = bool(reference.rawsource)
    if not is_role and not target.startswith(f"{PACKAGE_NAME}."):
        return content
    # A build from cached doctrees has not imported the documented modules.
    module_name, _, name = target.rpartition(".")
    if module_name.startswith(f"{PACKAGE_NAME}."):
        with suppress(ImportError):
            import_module(module_name)
    modules = _iterate_loaded_modules(PACKAGE_NAME)
    is_alias = any(isinstance(vars(module).get(name), TypeAliasType) for module in modules)
    return content if is_alias else None


def is_constant(value: object) -> bool:
    """Return whether ``value`` is data or a type alias, and not a callable or a module."""
    return isinstance(value, TypeAliasType) or not (callable(value) or inspect.ismodule(value))


def _iterate_loaded_modules(package_name: str) -> Iterator[ModuleType]:
    """Yield a package and those of its submodules that have been imported."""
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{package_name}."):
            yield module
