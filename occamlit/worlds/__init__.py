"""Known data distributions.

``world.sample(n, rng)`` draws examples, and ``world.population`` gives expected risks.
"""

from occamlit.worlds.continuous import SmoothWorld, smooth
from occamlit.worlds.discrete import FiniteWorld, StripedWorld, finite, regression_stripes, stripes
from occamlit.worlds.presets import PATTERNS, STANDARD, standard

__all__ = [
    "PATTERNS",
    "STANDARD",
    "FiniteWorld",
    "SmoothWorld",
    "StripedWorld",
    "finite",
    "regression_stripes",
    "smooth",
    "standard",
    "stripes",
]
