"""The sources of the book: its table of contents, pages and bibliography."""

from functools import cached_property
from pathlib import Path

import yaml
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from pybtex.database import BibliographyData, parse_file


class Book:
    """The directory that contains ``_toc.yml``, ``_config.yml`` and ``book/``.

    A page is identified by the stem of its file in ``book/``.

    Attributes
    ----------
    pages : list of str
        Every page, in reading order.
    chapters : list of str
        The numbered pages.
    part_captions : dict
        The caption of each part, by the part's first page.
    repository_url : str
        The URL of the repository, or an empty string.
    """

    def __init__(self, root: Path) -> None:
        if not (root / "_toc.yml").is_file() or not (root / "book").is_dir():
            raise FileNotFoundError(
                f"{root.resolve()} does not contain _toc.yml and book/. Run this command in a "
                "clone of occamlit, or pass the clone's directory with --book"
            )
        self.root = root
        self.config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
        self.repository_url: str = self.config["repository"]["url"].rstrip("/").removesuffix(".git")

        toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
        self.pages = [Path(toc["root"]).name]
        self.chapters: list[str] = []
        self.part_captions: dict[str, str] = {}
        for part in toc["parts"]:
            first_page = Path(part["chapters"][0]["file"]).name
            self.part_captions[first_page] = part["caption"]
            for chapter in part["chapters"]:
                page = Path(chapter["file"]).name
                self.pages.append(page)
                self.pages += [Path(entry["file"]).name for entry in chapter.get("sections", [])]
                if part.get("numbered"):
                    self.chapters.append(page)

    def read_source(self, page: str) -> str:
        """Return the MyST source of ``page``."""
        return (self.root / "book" / f"{page}.md").read_text(encoding="utf-8")

    def read_cells(self, page: str) -> list[NotebookNode]:
        """Return the code cells of ``page``, and the MyST between them as Markdown cells."""
        return list(read_myst_markdown_notebook(self.read_source(page)).cells)

    @cached_property
    def bibliography(self) -> BibliographyData:
        """The entries of all BibTeX files."""
        entries = {}
        for file_name in self.config["bibtex_bibfiles"]:
            entries.update(parse_file(self.root / file_name).entries)
        return BibliographyData(entries)
