"""Which assignment a notebook is, by what it holds. Its file's name counts for nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from reglab.checking.key_files import BLANK_NOTEBOOK
from reglab.checking.saved_notebook import TEXT_STUB
from reglab.errors import Refusal
from reglab.runner.notebook_file import Notebook, read_notebook

T = TypeVar("T")
_NAMED = re.compile(r"""^(?:def |check\(["'])?(\w{1,100})(?: ?[=(]|["'],)""", re.MULTILINE)
_USES_KEYS = re.compile(r"""^use_keys\(["']([\w-]{1,100})["']\)""", re.MULTILINE)
_PLACEHOLDER = re.compile(rf"NotImplementedError|= \.\.\.|^{TEXT_STUB}$")


@dataclass(frozen=True)
class Recognised:
    """What a notebook was found to be."""

    names: list[str]
    """The assignments that it holds, its own first. There are several where one was pasted into another."""
    worked: list[str]
    """Those of them in which something was attempted."""
    untouched: bool
    """Whether every cell is as it was handed out."""
    cells: int
    """A hash of the cells alone, since two saves of the same work differ in their outputs."""


def blank_notebooks(keys: Path) -> dict[str, Notebook]:
    """Each notebook that has keys in this folder, as it was handed out."""
    return {path.parent.name: read_notebook(path.read_bytes()) for path in sorted(keys.glob(f"*/{BLANK_NOTEBOOK}"))}


def names_in(notebook: Notebook) -> set[str]:
    """Every name that could be an exercise's: the cells' tags, and what the code defines or checks."""
    code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    return {cell.tag for cell in notebook.cells}.union(*map(_NAMED.findall, code))


class Recogniser:
    """Knows assignments by their blank notebooks."""

    def __init__(self, blanks: Mapping[str, Notebook]) -> None:
        self._exercises = {name: set(blank.build["exercises"]) for name, blank in blanks.items()}
        self._handed_out = {cell.source.strip() for blank in blanks.values() for cell in blank.cells} | {""}

    def recognise(self, notebook: Notebook) -> Recognised:
        """A notebook may name an assignment that is not known here, and is then taken at its word."""
        present = names_in(notebook)
        fit = {
            name: len(present & own) / len(own | (present & self._all))
            for name, own in self._exercises.items()
            if own & present
        }
        claim = _claim(notebook)
        if claim in fit or (claim and claim not in self._exercises):
            names = [claim]
        elif not (names := [name for name in fit if fit[name] == max(fit.values())]):
            raise Refusal("The notebook holds no exercise of any lesson or assignment in this course.")
        left = present - self._exercises.get(names[0], present)
        for other in sorted(fit, key=fit.__getitem__, reverse=True):
            if 2 * len(left & self._exercises[other]) > len(self._exercises[other]):
                names.append(other)
                left -= self._exercises[other]
        changed = [cell for cell in notebook.cells if cell.source.strip() not in self._handed_out]
        attempted = names_in(Notebook([cell for cell in changed if not _PLACEHOLDER.search(cell.source)], {}))
        worked = [name for name in names if attempted & self._exercises.get(name, attempted)]
        return Recognised(names, worked, not changed, hash(tuple(cell.source for cell in notebook.cells)))

    @cached_property
    def _all(self) -> set[str]:
        return set().union(*self._exercises.values())


def different_copies(copies: Sequence[tuple[T, Recognised]]) -> list[T]:
    """Of several copies of one assignment, those that differ. An untouched one is passed over for one with work."""
    worked = [pair for pair in copies if not pair[1].untouched] or copies
    return list({found.cells: copy for copy, found in worked}.values())


def _claim(notebook: Notebook) -> str:
    said = (
        found[1] for cell in notebook.cells if cell.cell_type == "code" and (found := _USES_KEYS.search(cell.source))
    )
    name = next(said, notebook.build.get("lesson"))
    return name if isinstance(name, str) and re.fullmatch(r"[\w-]{1,100}", name) else ""
