"""Figures, explorers and tables that work in a notebook, on the website and in print."""

from occamlit.show.controls import Choice, Slider
from occamlit.show.explorers import explorer
from occamlit.show.figures import figure
from occamlit.show.listings import source
from occamlit.show.style import (
    BLUE,
    COMPLEX,
    ERM,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    SIMPLE,
    SKY,
    SRM,
    axes,
    band,
    panels,
)
from occamlit.show.text import quoted, table

__all__ = [
    "BLUE",
    "COMPLEX",
    "ERM",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PINK",
    "PURPLE",
    "RED",
    "SIMPLE",
    "SKY",
    "SRM",
    "Choice",
    "Slider",
    "axes",
    "band",
    "explorer",
    "figure",
    "panels",
    "quoted",
    "source",
    "table",
]
