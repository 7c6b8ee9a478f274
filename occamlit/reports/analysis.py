"""Run the analyses that suit a table's target, and collect their results."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, override

from occamlit import certificates, tables
from occamlit.certificates.certification import check_delta
from occamlit.reports import text
from occamlit.reports.results import CertificatePair
from occamlit.tables import Comparison, PreparedTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What can be said about one table, as returned by :func:`analyze_table`.

    Its ``repr`` states the findings. Every sentence is computed from the table and from δ.

    Attributes
    ----------
    table : occamlit.tables.PreparedTable
        The table.
    delta : float
        The failure probability δ of the whole report.
    result : object
        For a numeric target, a :class:`occamlit.tables.Comparison`. For classes, an object with the
        certificates ``tree`` and ``estimator``, each at δ/2.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from occamlit import reports, tables
    >>> report = reports.analyze_table(tables.prepare(load_iris(as_frame=True).frame, "target"))
    >>> report.result.tree.delta, report.result.estimator.delta
    (0.025, 0.025)
    """

    table: PreparedTable
    delta: float
    result: CertificatePair | Comparison

    def format_columns(self) -> str:
        """Format how each column was read, with its counts and its range or commonest values.

        Returns
        -------
        str
            A table with one line for each column.

        Examples
        --------
        >>> from sklearn.datasets import load_diabetes
        >>> from occamlit import reports, tables
        >>> table = load_diabetes(as_frame=True, scaled=False).frame[["age", "target"]]
        >>> print(reports.analyze_table(tables.prepare(table, "target")).format_columns())
        column  read as           distinct  missing  values
        age     numbers           58        0        19 to 79
        target  numbers (target)  214       0        25 to 346
        """
        return text.format_grid(text.describe_columns(self.table))

    def draw(self) -> tuple["Figure", str, str]:
        """Draw the result.

        Returns
        -------
        fig : matplotlib.figure.Figure
            The bounds against the size of the tree, or the errors and choices against the degree.
        caption, alt : str
            The caption and the alternative text, for :func:`occamlit.show.figure`.

        Examples
        --------
        >>> from sklearn.datasets import load_diabetes
        >>> from occamlit import reports, tables
        >>> table = tables.prepare(load_diabetes(as_frame=True).frame, "target")
        >>> fig, caption, alt = reports.analyze_table(table).draw()
        >>> len(fig.axes)
        2
        """
        from occamlit.reports import figures  # Matplotlib takes a second to import

        return figures.draw_result(self.result)

    def format_html(self, title: str) -> str:
        """Format the whole report as one page, which has no scripts and loads no other file.

        Parameters
        ----------
        title : str
            The page's title, as plain text.

        Returns
        -------
        str
            The HTML document. It holds the column names and some values from the table.

        Examples
        --------
        >>> from sklearn.datasets import load_diabetes
        >>> from occamlit import reports, tables
        >>> table = tables.prepare(load_diabetes(as_frame=True).frame, "target")
        >>> "<h1>A &amp; B</h1>" in reports.analyze_table(table).format_html("A & B")
        True
        """
        from occamlit.reports import page

        sections = text.describe_result(self.table, self.delta, self.result)
        return page.format_page(title, sections, text.describe_columns(self.table), *self.draw())

    @override
    def __repr__(self) -> str:
        return text.format_sections(text.describe_result(self.table, self.delta, self.result))


def analyze_table(
    table: PreparedTable,
    delta: float = 0.05,
    *,
    on_step: Callable[[str], object] = lambda step: None,
) -> Report:
    """Give both certificates for a table of classes, or compare families on a numeric target.

    Parameters
    ----------
    table : occamlit.tables.PreparedTable
        The result of :func:`occamlit.tables.prepare`, which has checked the rows.
    delta : float, default 0.05
        The failure probability δ. Each certificate gets δ/2, so either may be quoted afterwards.
    on_step : collections.abc.Callable, optional
        A function that is called with a description of each step, before that step.

    Returns
    -------
    Report
        The results, with their description.

    Raises
    ------
    ValueError
        If ``delta`` is out of range, or if the table does not suit the analysis.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from occamlit import reports, tables
    >>> print(reports.analyze_table(tables.prepare(load_iris(as_frame=True).frame, "target"), 0.01))
    The table has 150 rows... With 99% confidence, both of these bounds hold...
    """
    delta = check_delta(delta)
    X, y, groups = table.X, table.y, table.groups
    if table.target_is_number:
        on_step("Comparing degrees")
        comparison = tables.compare(
            X, y, delta, groups=groups, keep_values=table.keep_values, assume_independent=True
        )
        return Report(table, delta, comparison)
    on_step("Searching for a tree")
    trees = certificates.candidates(X, y, delta / 2, groups=groups, assume_independent=True)
    on_step("Choosing and testing a model")
    estimator = certificates.certify_estimator(
        X, y, delta=delta / 2, groups=groups, assume_independent=True
    )
    tree = min(trees, key=lambda candidate: candidate.bound)
    return Report(table, delta, CertificatePair(tree, estimator, trees))
