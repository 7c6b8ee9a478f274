"""Analyse a prepared table, and present the result as text, as a figure and as a page.

The package needs the ``data`` extra, which installs pandas and scikit-learn.
"""

from occamlit._extras import require_extra

with require_extra("data"):
    from occamlit.reports.analysis import Report, analyze_table

__all__ = ["Report", "analyze_table"]
