"""Translate MyST into the Markdown that JupyterLab renders. Unsupported markup is an error."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from myst_parser.mdit_to_docutils.base import default_slugify
from pybtex.style.formatting.plain import Style

from occamlit.publish.book import Book

PARSER = MarkdownIt().use(colon_fence_plugin)
DIRECTIVE_PATTERN = re.compile(r"\{(?P<name>[\w:-]+)\}\s*(?P<title>.*)")
OPTIONS_PATTERN = re.compile(r"\A(?::[\w-]+:.*\n?)*")
INLINE_PATTERN = re.compile(
    r"(?P<unsupported>```+\{[\w:-]+\}|:::+\s*\{[\w:-]+\}|^\([\w-]+\)=$)"
    r"|(?P<literal>^```\w*\n.*?^```|\$\$.*?\$\$|\$[^$]*\$|`[^`]*`)"
    r"|\{(?P<role>[\w:-]+)\}`(?P<argument>[^`]*)`"
    r"|\]\((?P<page>[\w-]+\.md)?(?:#(?P<slug>[\w-]+))?\)",
    re.DOTALL | re.MULTILINE,
)
EMPTY_DETAILS_PATTERN = re.compile(r"<details><summary>[^<]*</summary>\s*</details>")
#: JupyterLab's alert type for each admonition class. Other admonitions get a left border.
ALERT_TYPES = {"theorem": "info", "definition": "info", "warning": "warning"}
LEFT_BORDER_STYLE = "border-left:3px solid #bbb;padding-left:1em"
SOLUTION_START = "<details><summary>Solution</summary>\n\n"
SOLUTION_CONTINUATION = "<details><summary>Solution, continued</summary>\n\n"
SOLUTION_END = "</details>"
MAX_CITED_AUTHORS = 2


class MarkdownTranslator:
    """Translates the Markdown cells of one page, in order."""

    def __init__(self, book: Book, page: str) -> None:
        self.book = book
        self.page = page
        self.chapter_prefix = f"{book.chapters.index(page) + 1}." if page in book.chapters else ""
        self.exercise_count = 0
        self.is_in_solution = False

    def translate_cell(self, source: str) -> str:
        """Translate one cell. A solution that spans several cells is collapsed in each of them."""
        prefix = SOLUTION_CONTINUATION if self.is_in_solution else ""
        blocks = [block.strip("\n") for block in self._translate_blocks(source)]
        body = "\n\n".join(block for block in blocks if block)
        if self.chapter_prefix:
            body = re.sub(r"\A# ", f"# {self.chapter_prefix} ", body)
        suffix = f"\n\n{SOLUTION_END}" if self.is_in_solution else ""
        return EMPTY_DETAILS_PATTERN.sub("", prefix + body + suffix).strip()

    def _translate_blocks(self, source: str) -> list[str]:
        """Translate each top-level directive, and the text between the directives."""
        lines = source.splitlines()
        blocks = []
        next_line = 0
        for token in PARSER.parse(source):
            if token.level == 0 and token.map and (match := DIRECTIVE_PATTERN.match(token.info)):
                start_line, end_line = token.map
                blocks.append(self._translate_inline("\n".join(lines[next_line:start_line])))
                blocks.append(
                    self._translate_directive(match["name"], match["title"], token.content)
                )
                next_line = end_line
        blocks.append(self._translate_inline("\n".join(lines[next_line:])))
        return blocks

    def _translate_directive(self, name: str, title: str, content: str) -> str:
        """Translate one directive, or raise ``ValueError`` if it is unsupported."""
        body = OPTIONS_PATTERN.sub("", content).strip()
        match name:
            case "admonition":
                class_option = re.search(r"^:class: (\w+)", content, re.MULTILINE)
                alert_type = ALERT_TYPES.get(class_option[1]) if class_option else None
                return self._format_admonition(alert_type, title, body)
            case "exercise":
                self.exercise_count += 1
                title = f"Exercise {self.chapter_prefix}{self.exercise_count} ({title})"
                return self._format_admonition("success", title, body)
            case "solution-start" | "solution-end":
                self.is_in_solution = name == "solution-start"
                return SOLUTION_START if self.is_in_solution else SOLUTION_END
            case "bibliography":
                entries = Style().format_bibliography(self.book.bibliography)
                return "\n".join(f"- {entry.text.render_as('text')}" for entry in entries)
            case "eval-rst" if names := re.findall(r"automodule:: ([\w.]+)", body):
                return "\n".join(f'- For `{name}`, run `help("{name}")`.' for name in names)
        raise ValueError(f"{self.page}.md: the notebook export does not support {{{name}}}")

    def _format_admonition(self, alert_type: str | None, title: str, body: str) -> str:
        """Return a ``div`` element with a bold title."""
        attribute = (
            f'class="alert alert-{alert_type}"' if alert_type else f'style="{LEFT_BORDER_STYLE}"'
        )
        title = self._translate_inline(title)
        body = self._translate_inline(body)
        return f"<div {attribute}>\n\n**{title}**\n\n{body}\n\n</div>"

    def _translate_inline(self, text: str) -> str:
        """Translate the citations and links in ``text``."""
        return INLINE_PATTERN.sub(self._translate_match, text)

    def _translate_match(self, match: re.Match[str]) -> str:
        """Translate one match of ``INLINE_PATTERN``."""
        if match["literal"]:
            return match[0]
        if match["role"] in ("cite:t", "cite:p"):
            is_textual = match["role"] == "cite:t"
            keys = [key.strip() for key in match["argument"].split(",")]
            links = "; ".join(self._format_citation(key, is_textual) for key in keys)
            return links if is_textual else f"({links})"
        if match["page"] or match["slug"]:
            page = (match["page"] or self.page).removesuffix(".md")
            fragment = self._find_fragment(page, match["slug"]) if match["slug"] else ""
            return f"]({page}.ipynb{fragment})"
        raise ValueError(f"{self.page}.md: the notebook export does not support {match[0]}")

    def _format_citation(self, key: str, is_textual: bool) -> str:
        """Return an author-year link to the bibliography."""
        entry = self.book.bibliography.entries.get(key)
        if entry is None:
            raise ValueError(f"{self.page}.md cites {key}, which is not in the bibliography")
        surnames = [
            " ".join(person.prelast_names + person.last_names) for person in entry.persons["author"]
        ]
        is_abbreviated = len(surnames) > MAX_CITED_AUTHORS
        authors = f"{surnames[0]} et al." if is_abbreviated else " and ".join(surnames)
        authors = re.sub("[{}]", "", authors)
        year = entry.fields["year"]
        label = f"{authors} ({year})" if is_textual else f"{authors}, {year}"
        return f"[{label}](bibliography.ipynb)"

    def _find_fragment(self, page: str, slug: str) -> str:
        """Return JupyterLab's URL fragment for a heading: its text, with hyphens for spaces."""
        headings: list[str] = re.findall(r"^##+ (.*)", self.book.read_source(page), re.MULTILINE)
        for heading in headings:
            if default_slugify(heading) == slug:
                return "#" + heading.replace(" ", "-")
        raise ValueError(f"{self.page}.md links to #{slug}, which matches no heading of {page}.md")
