"""Source listings of the package's definitions, for a chapter to print under an equation."""

# IPython.display has no annotations.
# mypy: allow-untyped-calls

import ast
import inspect
import itertools
import re
from collections.abc import Callable
from functools import cached_property
from textwrap import fill

from IPython.display import Markdown, display

type Definition = Callable[..., object] | property | cached_property[object]

#: The longest line of a listing, as of a chapter's cells.
LISTING_WIDTH = 79
_OPENING_QUOTES = re.compile(r"""[rRuU]?("{3}|'{3})""")


def source(*definitions: Definition) -> None:
    """Display the source code of functions, methods, properties or classes.

    The listing contains the decorators, the signature and the body. Each docstring in it is
    reduced to its summary, the text before the first blank line. The package's own functions are
    listed without decorators and type annotations, so that they read like their equations.

    Parameters
    ----------
    *definitions : callable or property
        The objects to list, in order. A decorator must return its argument or set
        ``__wrapped__``, as ``functools.wraps`` does.

    Raises
    ------
    OSError
        If the source file of a definition is not available.
    TypeError
        If a definition is not written in Python.

    Examples
    --------
    >>> from occamlit import risk, show
    >>> show.source(risk.squared, risk.zero_one)
    <IPython.core.display.Markdown object>
    """
    code = "\n\n".join(format_definition(definition) for definition in definitions)
    display(Markdown(f"```python\n{code}```"))


def format_definition(definition: Definition) -> str:
    """Return the dedented source of ``definition``, with each docstring reduced to its summary."""
    if isinstance(definition, property) and definition.fget is not None:
        definition = definition.fget
    elif isinstance(definition, cached_property):
        definition = definition.func
    if not callable(definition):
        raise TypeError(f"expected a function, method, property or class; got {definition!r}")
    lines, _ = inspect.getsourcelines(definition)
    # textwrap.dedent would remove nothing if a string literal has a line at column 0.
    indentation = lines[0].removesuffix(lines[0].lstrip())
    code = "".join(line.removeprefix(indentation) for line in lines)
    if getattr(definition, "__name__", None) == "<lambda>":
        return code  # The lines of a lambda need not form a statement.
    for literal in _find_docstring_literals(code):
        code = code.replace(literal, _shorten_docstring(literal), 1)
    is_own_function = inspect.isroutine(definition) and definition.__module__.startswith(
        "occamlit."
    )
    return _remove_declarations(code) if is_own_function else code


def _remove_declarations(code: str) -> str:
    """Remove the decorators and type annotations from the source of one function."""
    function = ast.parse(code).body[0]
    assert isinstance(function, ast.FunctionDef)
    body = "".join(code.splitlines(keepends=True)[function.body[0].lineno - 1 :])
    for node in ast.walk(function):
        if isinstance(node, ast.AnnAssign):
            target = ast.unparse(node.target)
            body = body.replace(f"{target}: {ast.unparse(node.annotation)} =", f"{target} =")
        elif isinstance(node, ast.FunctionDef) and node is not function:
            body = re.sub(rf"def {node.name}\(.*:", _format_signature(node), body)
    return f"{_format_signature(function)}\n{body}"


def _format_signature(function: ast.FunctionDef) -> str:
    """Return the ``def`` line of ``function`` without annotations, wrapped to the listing."""
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    prefix = f"def {function.name}("
    signature = f"{prefix}{ast.unparse(function.args)}):"
    return fill(signature, LISTING_WIDTH, subsequent_indent=" " * len(prefix))


def _find_docstring_literals(code: str) -> list[str]:
    """Return the source text of each function and class docstring in ``code``."""
    return [
        ast.get_source_segment(code, node.body[0]) or ""
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and ast.get_docstring(node)
    ]


def _shorten_docstring(literal: str) -> str:
    """Reduce a triple-quoted string literal to its first paragraph."""
    match = _OPENING_QUOTES.match(literal)
    if match is None or "\n" not in literal:
        return literal
    quotes = match[1]
    lines = literal[match.end() :].removesuffix(quotes).strip().splitlines()
    summary = "\n".join(itertools.takewhile(str.strip, lines))
    separator = " " if summary.endswith((quotes[0], "\\")) else ""
    return match[0] + summary + separator + quotes
