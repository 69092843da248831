"""A student's notebook and its keys, as the website reads them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from reglab.checking.key import Key
from reglab.checking.key_files import KEYS, notebook_keys
from reglab.runner.cells import check_id

_PYTHON = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """One cell of a notebook, and the exercise that it belongs to, if any."""

    is_code: bool
    source: str
    key: Key | None = None
    """The exercise's key, if this is its answer cell."""
    in_exercise: bool = False
    """Whether it is an exercise's prompt, or comes between that and the answer."""

    @property
    def worked(self) -> str:
        """The cell's code, which for an answer is the worked one if its key has been released."""
        return [self.source, *_PYTHON.findall(self.key.solution if self.key else "")][-1]


@dataclass(frozen=True)
class Notebook:
    """A notebook by its name, with the cells that the website shows."""

    name: str
    cells: list[Cell]

    @property
    def title(self) -> str:
        """Its first line, less the heading's mark."""
        return self.cells[0].source.partition("\n")[0].lstrip("# ")

    @property
    def number(self) -> str:
        """A lesson's two digits. An assignment has none."""
        return self.name[:2] if re.match(r"\d\d_", self.name) else ""

    @property
    def keys(self) -> list[Key]:
        """The keys of its exercises, in order."""
        return [cell.key for cell in self.cells if cell.key]


def read_notebook(path: Path) -> Notebook:
    """The notebook, less the cells that only report on a student's own answers."""
    keys = {key.name: key for key in notebook_keys(path.parent / KEYS, path.stem)}
    checks, prompts = set(map(check_id, keys)), {f"{name}-prompt" for name in keys}
    cells, in_exercise = [], False
    for cell in json.loads(path.read_bytes())["cells"]:
        source, key = "".join(cell["source"]), keys.get(cell["id"])
        in_exercise = cell["id"] in prompts or (in_exercise and not key)
        # The website has its own links to the lessons before and after.
        leads_on = source.startswith("---\n\n") and source.endswith((".ipynb)", "→"))
        if not (cell["id"] in checks or source == "progress()" or leads_on):
            cells.append(Cell(cell["cell_type"] == "code", source, key, in_exercise))
    return Notebook(path.stem, cells)
