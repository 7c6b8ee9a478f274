"""Repeated trials: batches of samples, and statistics measured on them."""

from occamlit.montecarlo.sampling import draw, grow
from occamlit.montecarlo.statistics import largest_deviations, least_risks

__all__ = ["draw", "grow", "largest_deviations", "least_risks"]
