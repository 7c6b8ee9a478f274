"""Doctree transforms for equations and collapsed code cells."""

import re

from docutils import nodes
from sphinx.application import Sphinx

PUNCTUATION_PATTERN = re.compile(r"[.,;:?!)”]+")


def unwrap_tagged_equations(app: Sphinx, doctree: nodes.document) -> None:
    """Stop Sphinx from wrapping a tagged equation in ``split``, which forbids a tag."""
    for equation in doctree.findall(nodes.math_block):
        latex = equation.astext().strip()
        if r"\tag" in latex:
            equation["nowrap"] = True
            equation[:] = [nodes.Text(f"\\begin{{equation*}}{latex}\\end{{equation*}}\n")]


def merge_collapsed_cells(app: Sphinx, doctree: nodes.document) -> None:
    """Merge consecutive collapsed cells that have no output between them into one."""
    for cell in list(doctree.findall(is_collapsed_cell)):
        next_cell = cell.next_node(descend=False, siblings=True)
        has_output = len(cell) > 1
        if not has_output and is_collapsed_cell(next_cell):
            next_input = next_cell[0]
            next_input[:0] = cell[0].children
            cell.parent.remove(cell)


def is_collapsed_cell(node: nodes.Node | None) -> bool:
    """Return whether ``node`` is a code cell with the tag ``hide-input``."""
    return isinstance(node, nodes.container) and "tag_hide-input" in node["classes"]


def attach_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Prevent a line break between an inline formula and the punctuation that follows it."""
    if app.builder.format != "html":
        return
    for formula in list(doctree.findall(nodes.math)):
        next_node = formula.next_node(descend=False, siblings=True)
        if isinstance(next_node, nodes.Text) and (match := PUNCTUATION_PATTERN.match(next_node)):
            parent = formula.parent
            index = parent.index(formula)
            group = nodes.inline("", "", formula, nodes.Text(match[0]), classes=["nowrap"])
            remainder = nodes.Text(next_node[match.end() :])
            parent[index : index + 2] = [group, remainder]
