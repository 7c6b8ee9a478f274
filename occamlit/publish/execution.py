"""Execute the pages in parallel, and cache their outputs until the package changes."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from myst_nb.core.read import read_myst_markdown_notebook
from nbclient import execute
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util.display import status_iterator
from traitlets.config import Config as TraitletsConfig

import occamlit
from occamlit.show.figures import BUILD_ENVIRONMENT_VARIABLE

PACKAGE_DIRECTORY = Path(occamlit.__file__).parent
#: Subpackages that no page imports, so that an edit to them keeps the cache valid.
TOOL_SUBPACKAGES = ("publish", "course")
NUMERICAL_LIBRARIES = ("numpy", "scipy", "matplotlib", "scikit-learn", "pandas")
CACHE_KEY_LENGTH = 16
CELL_TIMEOUT_SECONDS = 600
MAX_KERNEL_COUNT = 8
KERNEL_CONFIG = TraitletsConfig(KernelManager={"transport_encryption": "auto"})
#: No widgets, no progress bars, and one BLAS thread for each kernel.
KERNEL_ENVIRONMENT = {
    BUILD_ENVIRONMENT_VARIABLE: "1",
    "TQDM_DISABLE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def compute_cache_key() -> str:
    """Return a digest of the code that a page's outputs depend on, other than its own cells."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE_DIRECTORY.rglob("*.py")):
        if path.relative_to(PACKAGE_DIRECTORY).parts[0] not in TOOL_SUBPACKAGES:
            digest.update(path.read_bytes())
    for library in NUMERICAL_LIBRARIES:
        digest.update(version(library).encode())
    return digest.hexdigest()[:CACHE_KEY_LENGTH]


def configure_execution(app: Sphinx, config: Config) -> None:
    """Select the output cache of the current code, delete the others, and set up the kernels."""
    cache_directory = Path(app.outdir).parent / ".outputs" / compute_cache_key()
    for stale_directory in set(cache_directory.parent.glob("*")) - {cache_directory}:
        shutil.rmtree(stale_directory)
    # A change to this value makes Sphinx read every page again.
    config.nb_execution_cache_path = str(cache_directory)
    os.environ.update(KERNEL_ENVIRONMENT)


def execute_uncached_pages(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Execute in parallel the pages that the cache lacks. MyST-NB would execute them serially."""
    cache = get_cache(app.config.nb_execution_cache_path)
    notebooks = {}
    for docname in docnames:
        path = Path(env.doc2path(docname))
        notebook = read_myst_markdown_notebook(path.read_text(encoding="utf-8"))
        if "kernelspec" in notebook.metadata:
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                notebooks[path] = notebook

    failures = []
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_KERNEL_COUNT)) as executor:
        futures = {
            path: executor.submit(_execute_notebook, notebook, path.parent)
            for path, notebook in notebooks.items()
        }
        for path in status_iterator(
            futures, "running... ", length=len(futures), stringify_func=str
        ):
            try:
                futures[path].result()
            except CellExecutionError as error:
                failures.append(f"{path.name} failed. {error}")
            else:
                bundle = CacheBundleIn(notebooks[path], str(path))
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    if failures:
        raise SphinxError("\n".join(failures))


def _execute_notebook(notebook: NotebookNode, working_directory: Path) -> None:
    """Execute ``notebook`` in a new kernel, and store the outputs in it."""
    execute(
        notebook,
        str(working_directory),
        timeout=CELL_TIMEOUT_SECONDS,
        record_timing=False,
        config=KERNEL_CONFIG,
    )
