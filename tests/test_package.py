"""What importing the package provides, and what it needs."""

import pkgutil
import subprocess
import sys

import pytest

import occamlit

PUBLIC_MODULES = [
    module.name
    for module in pkgutil.iter_modules(occamlit.__path__)
    if not module.name.startswith("_") and module.name != "cli"
]

NUMPY_ONLY_PROGRAM = """
import sys, threading

class BlockImports:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "numpy", "occamlit"}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, BlockImports())
import numpy as np
if sys.argv[1] == "emscripten":
    sys.platform, threading.Thread.start = "emscripten", None
from occamlit import families, montecarlo, selection, worlds
from occamlit.bounds import binomial, classical, occam, pac_bayes, slowdown, vc

rules = {"aic": selection.aic, "srm": selection.srm, "cv": selection.cross_validation}
world, pair = worlds.standard("classification shifted")
for curve in selection.simulate(world, pair, rules, [10**4, 10**6], 700, seed=1).values():
    print(curve.counts, curve.band(), curve.mean_risk)
smooth = worlds.smooth(np.sin)
print(montecarlo.least_risks(smooth, [families.Polynomials(3), families.Steps(500)], 50, 3, 1))
print(selection.stop_when_sure(world, pair, 10**8, 20, seed=1))
"""


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_getattr_imports_every_public_module(name):
    assert occamlit.__getattr__(name).__name__ == f"occamlit.{name}"


def test_getattr_rejects_unknown_name():
    assert not hasattr(occamlit, "unknown")


def test_engine_needs_only_numpy_and_gives_same_results_without_threads():
    native, single_threaded = (
        subprocess.check_output([sys.executable, "-c", NUMPY_ONLY_PROGRAM, platform])
        for platform in ("native", "emscripten")
    )
    assert b"20 chose family 1" in native
    assert native == single_threaded
