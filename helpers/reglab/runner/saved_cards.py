"""What the cards saved in a notebook told its student. Anyone can edit them, so they may hold a grade but earn none."""

import re

from msgspec import Struct, field

from reglab.checking.verdict import LOOKS
from reglab.runner.notebook_file import Notebook, read_part

_CHECK = re.compile(r"""^check\(\s*["'](\w+)["']""", re.MULTILINE)
_CORRECT = " ".join(LOOKS["correct"][:2])


class _Shown(Struct):
    text: str | list[str] = field(default="", name="text/plain")


class _Output(Struct):
    data: _Shown | None = None


def shown_correct(notebook: Notebook) -> set[str]:
    """The exercises whose last check cell was saved with a card that says Correct."""
    last = {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and len(names := set(_CHECK.findall(cell.source))) == 1:
            last[names.pop()] = cell.outputs
    outputs = ((name, output) for name, saved in last.items() for output in read_part(saved, list[_Output], []))
    return {name for name, output in outputs if output.data and "".join(output.data.text).startswith(_CORRECT)}
