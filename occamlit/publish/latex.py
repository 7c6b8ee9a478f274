"""Doctree transforms for the PDF."""

from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from occamlit.publish.book import Book
from occamlit.publish.typesetting import is_collapsed_cell

IMAGE_WIDTH = "4.1in"
MAX_SIGNATURE_LENGTH = 80


def prepare_doctree(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Arrange the parts, fit images and signatures to the page, and remove collapsed code."""
    if app.builder.format != "latex":
        return
    _arrange_parts(doctree, Book(Path(app.srcdir)))
    for image in doctree.findall(nodes.image):
        image["width"] = IMAGE_WIDTH
    for parameters in doctree.findall(addnodes.desc_parameterlist):
        signature = parameters.parent.astext()
        parameters["multi_line_parameter_list"] = len(signature) > MAX_SIGNATURE_LENGTH
    for cell in list(doctree.findall(is_collapsed_cell)):
        for container in list(cell.findall(nodes.container)):
            if "cell_input" in container["classes"]:
                container.parent.remove(container)


def _arrange_parts(doctree: nodes.document, book: Book) -> None:
    """Make the root page a preface, so that chapters have the same numbers as on the site."""
    root_section = next(doctree.findall(nodes.section))
    pages = list(doctree.findall(addnodes.start_of_file))
    subpages = {
        subpage
        for page in pages
        for subpage in page.findall(addnodes.start_of_file, include_self=False)
    }
    top_level_pages = [page for page in pages if page not in subpages]
    for page in top_level_pages:
        page.parent.remove(page)

    for section in [child for child in root_section if isinstance(child, nodes.section)]:
        title, *body = section.children
        target = nodes.target(ids=section["ids"])
        rubric = nodes.rubric("", "", *title.children)
        root_section.replace(section, [target, rubric, *body])
    root_section.insert(1, _create_latex_node(r"\chapter*{Preface}\markboth{Preface}{Preface}"))

    for page in top_level_pages:
        name = Path(page["docname"]).name
        if name in book.part_captions:
            appendix = r"\appendix" if name not in book.chapters else ""
            root_section += _create_latex_node(rf"{appendix}\part{{{book.part_captions[name]}}}")
        root_section += page


def _create_latex_node(text: str) -> nodes.raw:
    """Return a node that the LaTeX writer copies verbatim."""
    return nodes.raw(text=text, format="latex")
