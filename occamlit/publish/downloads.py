"""The site's downloads: notebooks, handouts, and an archive of both with the package."""

import shutil
from html import escape
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from docutils import nodes
from sphinx.application import Sphinx

from occamlit.course.authoring.handouts import write_handouts
from occamlit.publish.book import Book
from occamlit.publish.notebooks import export_notebooks

ARCHIVE_NAME = "occamlit-notebooks.zip"
#: The branch to which the Pages workflow pushes the site, including the notebooks.
PAGES_BRANCH = "gh-pages"
ARCHIVE_README = """\
To run the chapters you need Python 3.15 (3.13 and 3.14 also work). In this directory:

    python -m venv .venv
    source .venv/bin/activate        (on Windows: .venv\\Scripts\\activate)
    pip install "./package[data]" jupyterlab
    jupyter lab notebooks/index.ipynb

In a chapter, choose Run > Run All Cells to draw its figures and start its sliders.
"""


def get_notebook_urls(repository_url: str, page: str) -> dict[str, str]:
    """Return the URLs that download or launch the notebook of ``page``, by link text."""
    path = f"notebooks/{page}.ipynb"
    urls = {"This page as a notebook": f"../{path}", "All notebooks": f"../{ARCHIVE_NAME}"}
    if repository_url:
        url_parts = urlsplit(repository_url)
        if url_parts.hostname != "github.com":
            raise ValueError(
                f"repository.url must be on github.com for the Colab and Binder links; "
                f"got {repository_url}"
            )
        name = url_parts.path.strip("/")
        urls["Colab"] = (
            f"https://colab.research.google.com/github/{name}/blob/{PAGES_BRANCH}/{path}"
        )
        urls["Binder"] = f"https://mybinder.org/v2/gh/{name}/{PAGES_BRANCH}?labpath={path}"
    return urls


def insert_notebook_links(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Insert the notebook links below the page's title."""
    if app.builder.format != "html":
        return
    book = Book(Path(app.srcdir))
    anchors = []
    for label, url in get_notebook_urls(book.repository_url, Path(docname).name).items():
        download_attribute = " download" if url.startswith(".") else ""
        anchors.append(f'<a href="{escape(url)}"{download_attribute}>{label}</a>')
    paragraph = nodes.raw(text=f'<p class="notebook-links">{" ".join(anchors)}</p>', format="html")
    next(doctree.findall(nodes.section)).insert(1, paragraph)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    """Write the notebooks, the handouts and the archive into the site."""
    if error or app.builder.format != "html":
        return
    root = Path(app.srcdir)
    site = Path(app.outdir)
    for directory_name in ("notebooks", "handouts"):
        shutil.rmtree(site / directory_name, ignore_errors=True)
    export_notebooks(Book(root), site / "notebooks")
    write_handouts(root / "course" / "assignments", site / "handouts")

    package_paths = [path for path in root.glob("occamlit/**/*.*") if path.suffix != ".pyc"]
    package_paths += [root / "pyproject.toml", root / "README.md", *root.glob("LICENSE*")]
    with ZipFile(site / ARCHIVE_NAME, "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", ARCHIVE_README)
        for path in sorted([*site.glob("notebooks/*"), *site.glob("handouts/*")]):
            archive.write(path, path.relative_to(site))
        for path in sorted(package_paths):
            archive.write(path, "package" / path.relative_to(root))
