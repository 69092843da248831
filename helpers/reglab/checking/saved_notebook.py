"""The open notebook as it was last saved. A kernel never sees Markdown cells, so it has no other way to read them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

TEXT_STUB = "YOUR ANSWER HERE"
LOST_PICTURE = (
    "links to a picture or file that is not inside the notebook, so the marker cannot see it. "
    "A picture must be pasted into the answer's cell, and pasted again if that cell is split."
)


def saved_file(namespace: Mapping[str, Any], folder: Path) -> Path:
    """Where the notebook of a kernel that started in `folder` is saved. There may be no such file."""
    # VS Code names the file in a variable, and Jupyter in the environment, as it was called when the kernel started.
    return folder / (namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", ""))
