"""Load and validate tabular data, and compare families on a numeric target.

The package needs the ``data`` extra, which installs pandas and a reader for workbooks.
"""

from occamlit._extras import require_extra

with require_extra("data"):
    from occamlit.tables.comparison import Comparison, compare
    from occamlit.tables.loading import load
    from occamlit.tables.preparation import PreparedTable, prepare
    from occamlit.tables.splitting import split, summary

__all__ = ["Comparison", "PreparedTable", "compare", "load", "prepare", "split", "summary"]
