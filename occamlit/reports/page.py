"""Format a report as one self-contained HTML page."""

from html import escape

from matplotlib.figure import Figure

from occamlit.reports.text import Section
from occamlit.show.figures import format_image_tag, render_figure
from occamlit.show.style import finalize_layout

STYLE = """
body { font: 1rem/1.5 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 46rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem } h2 { font-size: 1.2rem; margin-top: 1.8rem }
figure { max-width: 35rem; margin: 1.5rem 0 } figcaption { color: #555 }
pre { background: #f4f4f4; padding: .75rem } pre, .scroll { overflow-x: auto }
table { border-collapse: collapse; white-space: nowrap }
th, td { text-align: left; padding: .2rem .9rem .2rem 0; border-bottom: 1px solid #ddd }
"""
#: The figure follows the section with this index, which states the result.
FIGURE_SECTION_INDEX = 1


def format_page(
    title: str, sections: list[Section], grid: list[list[str]], fig: Figure, caption: str, alt: str
) -> str:
    """Return the page. ``grid`` describes the columns, with its header first."""
    finalize_layout(fig)
    image_tag = format_image_tag(render_figure(fig, "svg"), alt)
    blocks = list(map(_format_section, sections))
    blocks.insert(
        FIGURE_SECTION_INDEX + 1,
        f"<figure>{image_tag}{_format_element('figcaption', caption)}</figure>",
    )
    rows = [
        f"<tr>{''.join(_format_element('td' if index else 'th', cell) for cell in row)}</tr>"
        for index, row in enumerate(grid)
    ]
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _format_element("title", title),
        f"<style>{STYLE}</style></head><body><main>",
        _format_element("h1", title),
        *blocks,
        '<h2>How each column was read</h2><div class="scroll" tabindex="0"><table>',
        *rows,
        "</table></div></main></body></html>\n",
    ]
    return "\n".join(lines)


def _format_section(section: Section) -> str:
    """Format a section's heading, paragraphs and listing."""
    elements = [
        _format_element("h2", section.heading),
        *(_format_element("p", text) for text in section.paragraphs),
    ]
    if section.listing:
        elements.append(f'<pre tabindex="0">{escape(section.listing)}</pre>')
    return "\n".join(elements)


def _format_element(tag: str, text: str) -> str:
    """Return an element that holds ``text`` as text."""
    return f"<{tag}>{escape(text)}</{tag}>"
