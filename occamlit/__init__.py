"""Occam's razor and statistical learning theory.

Submodules are imported on first access, so ``import occamlit`` needs only NumPy.
"""

from importlib import import_module
from types import ModuleType

from occamlit.core import Sample

__all__ = [
    "Sample",
    "bounds",
    "certificates",
    "core",
    "course",
    "families",
    "montecarlo",
    "publish",
    "reports",
    "risk",
    "selection",
    "shattering",
    "show",
    "tables",
    "worlds",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module 'occamlit' has no attribute {name!r}")
    return import_module(f"occamlit.{name}")
