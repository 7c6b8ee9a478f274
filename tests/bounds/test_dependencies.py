"""The bounds and the shattering package need only NumPy."""

import subprocess
import sys

SCRIPT = """
import doctest
import importlib
import pkgutil
import sys

ALLOWED_PACKAGES = {"numpy", "occamlit", *sys.stdlib_module_names}


class ThirdPartyBlocker:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in ALLOWED_PACKAGES:
            raise ModuleNotFoundError(f"{name} is blocked", name=name)


assert "scipy" not in sys.modules
sys.meta_path.insert(0, ThirdPartyBlocker())
example_count = 0
for package_name in ("occamlit.bounds", "occamlit.shattering"):
    package = importlib.import_module(package_name)
    for module in pkgutil.iter_modules(package.__path__, package_name + "."):
        results = doctest.testmod(importlib.import_module(module.name))
        assert not results.failed
        example_count += results.attempted
assert example_count > 0
"""


def test_examples_run_without_scipy():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
