r"""Real JupyterLab in real Chromium, for tests, screenshots and benchmarks.

with open_notebook(folder / "lesson.ipynb") as notebook:
    notebook.type_into("def origin_slope", "def origin_slope(x, y):\n    return 1")
    notebook.run_all()
    notebook.cell('check("origin_slope"').get_by_text("Not yet").wait_for()
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import Page, sync_playwright

from reglab.errors import Refusal

CHROMIUM = shutil.which("chromium")
NO_CHROMIUM = "Chromium is not on the PATH. On Debian: apt-get install chromium"
REQUIRED = os.environ.get("REGLAB_REQUIRE_BROWSER")
needs_browser = pytest.mark.browser if CHROMIUM or REQUIRED else pytest.mark.skip(reason=NO_CHROMIUM)

PATIENCE = 180  # seconds, which is enough on a busy machine
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    # Typed code should arrive exactly as given.
    "codemirror-extension/plugin": {"defaultConfig": {"autoClosingBrackets": False}},
}
PANEL = "window.jupyterapp?.shell.currentWidget"


@dataclass(frozen=True)
class Server:
    url: str
    token: str
    pid: int

    def address(self, notebook_name):
        return f"{self.url}lab/tree/{quote(notebook_name)}?reset&token={self.token}"


@contextmanager
def jupyterlab(folder, env=None):
    """Serve `folder` on loopback, apart from the user's own settings. `env` adds environment variables."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, socket.socket() as probe:
        home = Path(scratch)
        for plugin, values in SETTINGS.items():
            path = home / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        private = [f"JUPYTER_{kind}_DIR" for kind in ("CONFIG", "DATA", "RUNTIME")]
        private += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
        token = secrets.token_hex()
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"),
            *("--ip=127.0.0.1", f"--port={port}", "--LabApp.extension_manager=readonly"),
        ]
        variables = os.environ | {name: str(home / name) for name in private} | {"JUPYTER_TOKEN": token}
        with (home / "log").open("wb") as log:
            process = subprocess.Popen(command, cwd=folder, env=variables | (env or {}), stdout=log, stderr=log)
        try:
            yield Server(_announced_url(process, home), token, process.pid)
        finally:
            process.terminate()  # The server then stops its kernels.
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _announced_url(process, home):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text(encoding="utf-8"):
            (info,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
            return json.loads(info.read_text(encoding="utf-8"))["url"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text(encoding="utf-8"))


@contextmanager
def chromium(width=1280, height=900, scale=1):
    """A blank page in a fresh browser."""
    if not CHROMIUM:
        raise Refusal(NO_CHROMIUM)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as app,
    ):
        page = app.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        yield page


@dataclass(frozen=True)
class Notebook:
    """An open notebook. A cell is named by its index, or by a piece of its source (the first match)."""

    page: Page

    @classmethod
    def open(cls, page, server, name):
        page.goto(server.address(name))
        notebook = cls(page)
        notebook.wait_for_kernel()
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        return notebook

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{PANEL}?.sessionContext?.kernelDisplayStatus === 'idle'")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, such as "docmanager:save", to its end."""
        self.page.evaluate(
            """([name, args, seconds]) => Promise.race([
                jupyterapp.commands.execute(name, args).then(() => null),
                new Promise((_, fail) => setTimeout(fail, seconds * 1000, new Error(name + " timed out"))),
            ])""",
            [name, arguments, PATIENCE],
        )

    def sources(self):
        return self.page.evaluate(f"{PANEL}.content.widgets.map(cell => cell.model.sharedModel.getSource())")

    def index(self, cell):
        return cell if isinstance(cell, int) else [cell in source for source in self.sources()].index(True)

    def cell(self, cell):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(self.index(cell))

    def type_into(self, cell, source):
        """Replace a cell's source from the keyboard, and return its index."""
        index = self.index(cell)
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)  # Key by key, the editor would indent each line again.
        return index

    def run(self, cell):
        self.page.evaluate(
            f"index => {{ const book = {PANEL}.content; book.deselectAll(); book.activeCellIndex = index }}",
            self.index(cell),
        )
        self.command("notebook:run-cell")
        self._wait_for_widgets()

    def run_all(self):
        self.command("notebook:run-all-cells")
        self._wait_for_widgets()

    def _wait_for_widgets(self):
        self.page.wait_for_function(
            """() => [...document.querySelectorAll("[data-mime-type*=widget-view]")]
                .every(output => output.textContent !== "Loading widget...")
            && [...document.querySelectorAll(".reglab-live")]
                .every(panel => panel.querySelector("img")?.naturalWidth)"""
        )

    def set_theme(self, theme):
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def tracebacks(self):
        """The text of every error and warning among the outputs."""
        outputs = "[data-mime-type$='jupyter.error'], [data-mime-type$='jupyter.stderr']"
        return self.page.locator(outputs).all_inner_texts()

    def wait_for_pictures(self):
        """Wait until every figure shows the picture for its controls."""
        self.page.wait_for_function("!document.querySelector('.reglab-live[aria-busy]')")
        self._wait_for_widgets()


@contextmanager
def open_notebook(path, env=None, **window):
    """Start a server in the notebook's folder and a browser, and open the notebook with its kernel ready."""
    with jupyterlab(path.parent, env) as server, chromium(**window) as page:
        yield Notebook.open(page, server, path.name)
