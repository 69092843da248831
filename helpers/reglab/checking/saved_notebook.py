"""What the saved file says of written answers. A kernel never sees Markdown cells, so it has no other way to know."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

TEXT_STUB = "YOUR ANSWER HERE"


def written_answers(namespace: Mapping[str, Any], folder: Path) -> dict[str, bool]:
    """Whether each written answer's cell holds anything, by exercise. Empty if the notebook's file is not known."""
    # VS Code names the file in a variable, and Jupyter in the environment, as it was called when the kernel started.
    name = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    found: dict[str, bool] = {}
    try:
        for cell in json.loads((folder / name).read_bytes())["cells"]:
            if cell["cell_type"] != "code":
                exercise = cell["metadata"].get("nbgrader", {}).get("grade_id") or cell.get("id", "")
                text = "".join(cell["source"]).replace(TEXT_STUB, "").strip()
                found[exercise] = found.get(exercise, False) or bool(text)
    except (OSError, ValueError, KeyError):
        return {}
    return found
