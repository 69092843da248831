"""A Jupyter server extension that, on Binder only, adds keep_work.js to JupyterLab's page.

binder/postBuild enables it. The script keeps answers in the browser, since Binder deletes an idle server.
"""

import json
import os
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader

from reglab.files import course_root


def blank_answers() -> dict[str, str]:
    """What each answer cell in the course holds before a student touches it, by cell id."""
    return {
        cell["id"]: "".join(cell["source"])
        for path in (course_root() / "notebooks").glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Jupyter requires this hook, but JupyterLab's page may not exist until every extension has loaded."""


async def _start_jupyter_server_extension(server: Any) -> None:
    if not any(name.startswith("BINDER_") for name in os.environ):
        return
    settings = server.web_app.settings
    settings["page_config_data"]["exposeAppInBrowser"] = True
    pages = settings["lab_jinja2_env"]
    pages.loader = ChoiceLoader([PackageLoader(__name__), PrefixLoader({"stock": pages.loader}), pages.loader])
    pages.globals["blank_answers"] = blank_answers()
