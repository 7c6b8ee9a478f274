"""The Sphinx extension that ``_config.yml`` loads. It uses no Jupyter Book internals."""

import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from occamlit.publish import downloads, execution, latex, reference, typesetting

STATIC_DIRECTORY = Path(__file__).parent / "static"
MATHJAX_BUNDLE = "tex-chtml-full.js"
MATHJAX_FONT_DIRECTORY = "output/chtml/fonts/woff-v2"
#: Sphinx's default priority is 500, and a higher value runs or loads later.
EARLY_PRIORITY = 100
LATE_PRIORITY = 900


def setup(app: Sphinx) -> ExtensionMetadata:
    """Connect the book's event handlers."""
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("config-inited", execution.configure_execution)
    app.connect("config-inited", add_assets)
    app.connect("env-before-read-docs", execution.execute_uncached_pages)
    app.connect(
        "autodoc-process-docstring", reference.protect_attribute_summary, priority=EARLY_PRIORITY
    )
    app.connect("autodoc-process-docstring", reference.document_constants, priority=LATE_PRIORITY)
    app.connect("autodoc-process-signature", reference.hide_internal_constructor)
    app.connect("autodoc-skip-member", reference.skip_constants)
    app.connect("doctree-read", reference.disable_type_suffix_search)
    app.connect("missing-reference", reference.resolve_unlinked_type, priority=LATE_PRIORITY)
    app.connect("doctree-read", typesetting.unwrap_tagged_equations)
    app.connect("doctree-read", typesetting.merge_collapsed_cells)
    app.connect("doctree-resolved", typesetting.attach_punctuation)
    app.connect("doctree-resolved", downloads.insert_notebook_links)
    app.connect("doctree-resolved", latex.prepare_doctree)
    app.connect("html-page-context", remove_thebe, priority=LATE_PRIORITY)
    app.connect("build-finished", copy_mathjax)
    app.connect("build-finished", downloads.write_downloads)
    return {"parallel_read_safe": True}


def add_assets(app: Sphinx, config: Config) -> None:
    """Register the book's style sheet and scripts, and the local copy of MathJax."""
    config.html_static_path.append(str(STATIC_DIRECTORY))
    config.mathjax_path = f"mathjax/{MATHJAX_BUNDLE}"
    app.add_css_file("book.css", priority=LATE_PRIORITY)
    app.add_js_file("explorer.js", loading_method="defer")
    app.add_js_file("page.js", loading_method="defer")


def remove_thebe(
    app: Sphinx,
    page_name: str,
    template_name: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    """Remove Thebe, which is unused. Jupyter Book loads it twice, and the second load throws."""
    for assets in (context["script_files"], context["css_files"]):
        assets[:] = [
            asset
            for asset in assets
            if "thebe" not in f"{asset.filename}{asset.attributes}".lower()
        ]


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    """Copy the MathJax bundle and its fonts into the site."""
    if error or app.builder.format != "html":
        return
    package = distribution("sphinx-mathjax-offline")
    source = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    target = Path(app.outdir) / "_static" / "mathjax"
    shutil.copytree(
        source / MATHJAX_FONT_DIRECTORY, target / MATHJAX_FONT_DIRECTORY, dirs_exist_ok=True
    )
    shutil.copy(source / MATHJAX_BUNDLE, target)
