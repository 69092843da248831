"""The course's figures. `explore.three_criteria()` draws the one of that name, wherever it is defined.

Lessons' modules are found by reading their text, so asking for one figure imports one lesson.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

# A decorator and its arguments, up to the public function that it decorates.
_FIGURE = re.compile(r"^@(?:explorable|still)\(.*?^def (\w+)\(", re.MULTILINE | re.DOTALL)


def _index() -> list[tuple[str, str]]:
    """The module and name of every figure."""
    return [
        (path.stem, name)
        for folder in __path__
        for path in sorted(Path(folder).glob("lesson_*.py"))
        for name in _FIGURE.findall(path.read_text(encoding="utf-8"))
    ]


def __dir__() -> list[str]:
    return sorted(name for _, name in _index())


def __getattr__(name: str) -> Any:
    match [module for module, found in _index() if found == name]:
        case [module]:
            return getattr(import_module(f"{__name__}.{module}"), name)
        case []:
            raise AttributeError(f"There is no figure called {name!r}. dir(explore) lists them all.")
        case modules:
            raise AttributeError(f"{name!r} is defined in {' and in '.join(modules)}. Rename one of them.")
