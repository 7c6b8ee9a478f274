"""Tests of an exported page in JupyterLab."""

import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from occamlit.publish.notebooks import create_notebook

STARTUP_TIMEOUT_SECONDS = 120
SHUTDOWN_TIMEOUT_SECONDS = 60
POLL_INTERVAL_SECONDS = 0.2
REDRAW_TIMEOUT_MS = 60_000


@pytest.fixture
def lab_url(book, tmp_path):
    """The URL of the index notebook on a new JupyterLab server."""
    nbformat.write(create_notebook(book, "index"), tmp_path / "index.ipynb")
    directory_variables = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    server = subprocess.Popen(
        [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(directory_variables, str(tmp_path / "state")),
    )
    try:
        deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
        while not list(tmp_path.glob("state/jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab exited"
            assert time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(POLL_INTERVAL_SECONDS)
        info = json.loads(next(tmp_path.glob("state/jpserver-*.json")).read_text(encoding="utf-8"))
        yield f"{info['url']}lab/tree/index.ipynb?token={info['token']}"
    finally:
        server.terminate()
        server.wait(SHUTDOWN_TIMEOUT_SECONDS)


def test_slider_updates_overlay_in_jupyterlab(open_page, lab_url):
    page = open_page(lab_url)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(2)")
    overlay = page.locator(".widget-gridbox img").nth(1)
    readout = page.locator(".widget-html [role=status]").first
    initial_url = overlay.get_attribute("src")
    initial_text = readout.inner_text()
    page.locator(".noUi-handle").first.press("ArrowRight")
    expect(overlay).not_to_have_attribute("src", initial_url, timeout=REDRAW_TIMEOUT_MS)
    expect(readout).not_to_have_text(initial_text, timeout=REDRAW_TIMEOUT_MS)
    assert "failed" not in readout.inner_text()
    assert overlay.bounding_box() == page.locator(".widget-gridbox img").first.bounding_box()
