"""Regression Lab: what a notebook imports."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reglab import data, explore
    from reglab.checking.notebook import check, hint, once_written, solution, use_keys
    from reglab.problems.notebook import practice
    from reglab.runner.progress import progress

__all__ = [
    "check",
    "data",
    "explore",
    "hint",
    "my_problem",
    "once_written",
    "practice",
    "progress",
    "solution",
    "use_keys",
]
_HOMES = {
    "my_problem": "reglab.checking.my_problem",
    "practice": "reglab.problems.notebook",
    "progress": "reglab.runner.progress",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts without NumPy or IPython.
    if name in ("data", "explore"):
        return importlib.import_module(f"reglab.{name}")
    if name in __all__:
        return getattr(importlib.import_module(_HOMES.get(name, "reglab.checking.notebook")), name)
    raise AttributeError(f"module 'reglab' has no attribute {name!r}")
