"""A Jupyter server extension that, on Binder only, adds the scripts in templates/ to JupyterLab's page.

binder/postBuild enables it. The scripts keep a student's work in the browser, since Binder deletes an idle server.
"""

import json
import os
import re
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader
from jupyter_server.base.handlers import APIHandler
from tornado import web
from tornado.routing import PathMatches, Rule

from reglab.checking.key_files import BLANK_NOTEBOOK, key_folders


def blank_cells(folder: Path, name: str) -> dict[str, str]:
    """What each cell of the named notebook holds before a student touches it, by id, for a copy in `folder`."""
    for keys in key_folders(folder):
        for path in keys.glob(f"*/{BLANK_NOTEBOOK}"):
            if path.parent.name == name:
                return {cell["id"]: "".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]}
    return {}


class BlankCells(APIHandler):
    """Gives the page `blank_cells` for the notebook that it has opened."""

    @web.authenticated
    def get(self) -> None:
        """Answer with the blank cells, as JSON."""
        root = Path(self.settings["server_root_dir"]).expanduser().resolve()
        folder = (root / self.get_argument("path")).resolve().parent
        if not folder.is_relative_to(root):
            raise web.HTTPError(404)
        self.finish(json.dumps(blank_cells(folder, self.get_argument("name"))))


class ToJupyterLab(web.RequestHandler):
    """Leads from Jupyter Notebook's pages, where nothing would be kept, to the same file in JupyterLab."""

    def initialize(self, base_url: str) -> None:
        """Take the address under which the server runs."""
        self.base_url = base_url

    def get(self) -> None:
        """Redirect to JupyterLab."""
        self.redirect(self.base_url + re.sub(r"^\w+", "lab/tree", str(self.request.uri).removeprefix(self.base_url)))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Jupyter requires this hook, but JupyterLab's page may not exist until every extension has loaded."""


async def _start_jupyter_server_extension(server: Any) -> None:
    if not any(name.startswith("BINDER_") for name in os.environ):
        return
    settings, base = server.web_app.settings, re.escape(server.base_url)
    settings["page_config_data"]["exposeAppInBrowser"] = True
    pages = settings["lab_jinja2_env"]
    pages.loader = ChoiceLoader([PackageLoader(__name__), PrefixLoader({"stock": pages.loader}), pages.loader])
    # In front, since the first rule that matches is used and Jupyter Notebook has added its own.
    server.web_app.default_router.rules[:0] = [
        Rule(PathMatches(f"{base}reglab/blank-cells"), BlankCells),
        Rule(PathMatches(f"{base}(?:notebooks|tree|edit)(?:/.*)?"), ToJupyterLab, {"base_url": server.base_url}),
    ]
