"""Draw a report's figure. No text from the table enters it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from occamlit import show
from occamlit.certificates.claims import format_bound
from occamlit.reports.results import CertificatePair
from occamlit.tables import Comparison

#: The upper limit of the error axis, as a multiple of the error of the constant.
ERROR_AXIS_FACTOR = 1.5


def draw_result(result: CertificatePair | Comparison) -> tuple[Figure, str, str]:
    """Return the figure for a result, its caption and its alternative text."""
    if isinstance(result, CertificatePair):
        return _draw_certificates(result)
    fig, top, bottom = create_choice_panels(result)
    draw_choices(top, bottom, result)
    errors = np.sqrt(result.scores["5-fold"])
    caption = (
        "Training error cannot rise with the degree. Cross-validated error is least at degree "
        f"{result.chosen['5-fold']}."
    )
    if errors.max() > top.get_ylim()[1]:
        caption += f" It leaves the plot, and reaches {errors.max():.3g}."
    return fig, caption, "Two curves of error against degree, above each rule's choice."


def _draw_certificates(pair: CertificatePair) -> tuple[Figure, str, str]:
    """Draw the trees' errors and bounds against their lengths, with the two reference levels."""
    tree = pair.tree
    candidates = [other for other in pair.tree_candidates if other.set_aside == tree.set_aside]
    bits = [candidate.bits for candidate in candidates]
    fig, ax = show.axes(
        height=3.8, xlabel="length of the tree's word, in bits", ylabel="error rate"
    )
    ax.set_xscale("symlog", linthresh=10)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.plot(bits, [c.bound for c in candidates], ".--", color=show.PURPLE, label="tree's bound")
    ax.plot(bits, [c.training_error for c in candidates], "o-", color=show.ERM, label="training")
    ax.axhline(pair.estimator.bound, linestyle="-.", color=show.ORANGE, label="test-set bound")
    ax.axhline(tree.baseline_error, color=show.GREY, label="guessing")
    ax.plot(tree.bits, tree.bound, "o", color=show.PURPLE, markersize=10, markerfacecolor="none")
    ax.set(xlim=(0, 1.2 * max(*bits, 10)), ylim=(0, None))
    caption = (
        f"The ring marks the certified tree, with a bound of {format_bound(tree.bound)}. The "
        f"tested model's bound is {format_bound(pair.estimator.bound)}, and guessing errs on "
        f"{tree.baseline_error:.1%}."
    )
    alt = (
        "Training error and its bound against the size of the tree, with level lines for the "
        "test-set bound and for the error of a constant guess."
    )
    return fig, caption, alt


def create_choice_panels(comparison: Comparison) -> tuple[Figure, Axes, Axes]:
    """Create a panel for the errors of each degree, above one for each rule's choice."""
    degrees = comparison.scores.index
    rules = list(comparison.chosen)
    max_error = ERROR_AXIS_FACTOR * np.sqrt(comparison.scores["ERM"][0])
    fig, (top, bottom) = show.panels(
        {"ylabel": "root mean squared error", "ylim": (0, max_error)},
        {
            "xlabel": "degree",
            "xlim": (-0.3, degrees[-1] + 0.3),
            "xticks": degrees,
            "ylim": (len(rules) - 0.5, -0.5),
            "yticks": range(len(rules)),
            "yticklabels": rules,
            "title": "The degree that each rule chooses",
        },
        sharex=True,
        height_ratios=[4, 3],
    )
    bottom.grid(axis="y", alpha=0.3)
    return fig, top, bottom


def draw_choices(top: Axes, bottom: Axes, comparison: Comparison) -> None:
    """Draw a comparison on the panels of :func:`create_choice_panels`."""
    errors = np.sqrt(comparison.scores[["ERM", "5-fold"]])
    degrees = list(comparison.chosen.values())
    top.plot(errors["ERM"], "o-", color=show.ERM, label="training")
    top.plot(errors["5-fold"], "s-", color=show.ORANGE, label="5-fold cross-validation")
    bottom.plot(degrees, range(len(degrees)), "D", color=show.INK)
