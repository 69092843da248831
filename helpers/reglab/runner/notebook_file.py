"""Read a submitted file as cells."""

import json
import re
from dataclasses import dataclass
from typing import Any

import msgspec

from reglab.errors import Refusal

MAX_BYTES = 50 * 2**20
MAX_CELLS = 5000
MAX_CELL_CHARACTERS = 1_000_000
NOT_NOTEBOOKS = {
    rb"%PDF": "a PDF",
    rb"PK\x03\x04": "a zip or an office document",
    rb"\s*<": "a web page",
    rb"\s*$": "empty",
}


class _SavedCell(msgspec.Struct):
    cell_type: Any = "code"
    source: str | list[str] | None = None
    id: Any = ""
    metadata: Any = None
    attachments: dict[str, dict[str, Any]] | None = None


class _SavedNotebook(msgspec.Struct):
    cells: list[_SavedCell]
    metadata: Any = None


@dataclass(frozen=True)
class Cell:
    cell_type: str
    source: str
    tag: str
    """The cell's nbgrader id, which survives pasting, or else its own id."""


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    build: dict[str, Any]
    """What `reglab build` wrote in the metadata, if it is still there."""


def read_notebook(content: bytes) -> Notebook:
    if len(content) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 2**20} MB.")
    text = content.decode("utf-8-sig", errors="replace")
    try:
        # The standard library's reader, like Jupyter's, takes the NaN that some outputs hold.
        saved = msgspec.convert(json.loads(text), _SavedNotebook)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        for start, what in NOT_NOTEBOOKS.items():
            if re.match(start, content):
                raise Refusal(f"The file is {what}, not a notebook.") from None
        if not text.lstrip().startswith("{"):
            raise Refusal("The file is a script or other text, not a notebook.") from None
        raise Refusal(f"The notebook is cut short or damaged ({error}).") from None
    if len(saved.cells) > MAX_CELLS:
        raise Refusal(f"The notebook has more than {MAX_CELLS:,} cells.")
    build = _inside(saved.metadata, "reglab")
    return Notebook([_cell(cell) for cell in saved.cells], build if isinstance(build, dict) else {})


def _cell(saved: _SavedCell) -> Cell:
    source = "".join(saved.source or "").replace("\r\n", "\n")
    if saved.cell_type == "code" and len(source) > MAX_CELL_CHARACTERS:
        raise Refusal(f"A code cell is longer than {MAX_CELL_CHARACTERS:,} characters.")
    pictures = dict(saved.attachments or {})

    def embedded(link: re.Match[str]) -> str:
        # A photograph of a derivation belongs to the answer. Each is embedded once, so the text cannot balloon.
        for kind, content in pictures.pop(link[1], {}).items():
            if isinstance(content, str):
                return f"(data:{kind};base64,{''.join(content.split())})"
        return link[0]

    tag = _inside(saved.metadata, "nbgrader", "grade_id") or saved.id or _inside(saved.metadata, "id")
    source = re.sub(r"\(attachment:([^)\n]{1,200})\)", embedded, source)
    return Cell(str(saved.cell_type), source.encode(errors="replace").decode(), str(tag))


def _inside(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
