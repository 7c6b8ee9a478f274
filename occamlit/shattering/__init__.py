"""Shattering, growth functions and VC dimensions.

A labelling gives each point a 0 or a 1. A *witness* for it is the parameters of a classifier
that gives those labels. NumPy is the only dependency.

>>> Intervals().witness([1, 2, 3], [0, 1, 0])
(1.5, 2.5)
>>> Intervals().shatters([1, 2, 3])
False
"""

from occamlit.shattering.classifiers import Classifiers, HalfPlanes, Intervals, Steps, Thresholds
from occamlit.shattering.counting import (
    linear_loss_dimension,
    log_sauer_bound,
    sauer_bound,
    sauer_sum,
)
from occamlit.shattering.sine import MAX_SINE_POINTS, sine_points, sine_witness

__all__ = [
    "Classifiers",
    "HalfPlanes",
    "Intervals",
    "Steps",
    "Thresholds",
    "linear_loss_dimension",
    "log_sauer_bound",
    "sauer_bound",
    "sauer_sum",
    "MAX_SINE_POINTS",
    "sine_points",
    "sine_witness",
]
