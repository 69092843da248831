"""Read a submitted file as cells, in time and memory that are in proportion to its size."""

import codecs
import re
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from reglab.errors import Refusal

MAX_BYTES = 50 * 2**20
MAX_CELLS = 5000
MAX_CODE_CHARACTERS = 1_000_000
MAX_LINES = 200_000
MAX_BUILD_BYTES = 100_000
MAX_REPAIRS = 100_000
NOT_NOTEBOOKS = {
    rb"%PDF": "a PDF",
    rb"PK\x03\x04": "a zip or an office document",
    rb"\s*+<": "a web page",
    rb"\s*+$": "empty",
    rb"\s*+[^{]": "a script or other text",
}
NULL = Raw(b"null")
# Whatever comes before the next NaN or Infinity that is outside a string, and then that word.
_NOT_A_NUMBER = re.compile(rb'((?:[^"NI]++|"(?:[^"\\]++|\\.)*+"?)*+)(NaN|Infinity)?', re.DOTALL)
_HALF_A_PAIR = re.compile(rb"\\ud[89ab]..(?!\\ud[c-f])|\\ud[c-f]..(?<!\\ud[89ab].{8})", re.IGNORECASE)
_TEXT = msgspec.json.Decoder(str | list[str] | None)

T = TypeVar("T")


# A Raw field is a view of the file's bytes, so outputs and pictures cost nothing until they are wanted.
class _SavedCell(Struct):
    cell_type: Raw
    source: Raw = NULL
    id: Raw = NULL
    metadata: Raw = NULL
    attachments: Raw = NULL
    outputs: Raw = NULL


class _SavedNotebook(Struct):
    cells: list[_SavedCell]
    metadata: Raw = NULL


class _Nbgrader(Struct):
    grade_id: str = ""


class _Metadata(Struct):
    nbgrader: _Nbgrader | None = None
    id: str = ""
    reglab: Raw = NULL


@dataclass(frozen=True)
class Cell:
    """One cell of a saved notebook."""

    cell_type: str
    source: str
    tag: str
    """The cell's nbgrader id, which survives pasting, or else its own id."""
    graded: bool = False
    """Whether the tag is an nbgrader id, so that the cell is or was the answer or check of some exercise."""
    attachments: Raw = field(default_factory=lambda: NULL, repr=False, hash=False)
    outputs: Raw = field(default_factory=lambda: NULL, repr=False, compare=False)


@dataclass(frozen=True)
class Notebook:
    """A saved notebook, as far as grading needs it."""

    cells: list[Cell]
    build: dict[str, Any]
    """What `reglab build` wrote in the metadata, if it is still there."""


def read_notebook(content: bytes) -> Notebook:
    """The cells of a notebook's file, or a Refusal that says what the file is instead."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 2**20} MB.")
    content = content.removeprefix(codecs.BOM_UTF8)
    for start, what in NOT_NOTEBOOKS.items():
        if re.match(start, content):
            raise Refusal(f"The file is {what}, not a notebook.")
    too_many = Refusal(f"The notebook has more than {MAX_CELLS:,} cells.")
    if content.count(b'"cell_type"') > MAX_CELLS:
        raise too_many
    try:
        saved = _decode(content)
        if len(saved.cells) > MAX_CELLS:
            raise too_many
        cells = [_cell(cell) for cell in saved.cells]
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise Refusal(f"The notebook is cut short or damaged ({error}).") from None
    build = read_part(saved.metadata, _Metadata, _Metadata()).reglab
    return Notebook(cells, read_part(build, dict[str, Any], {}) if len(build) <= MAX_BUILD_BYTES else {})


def read_part(part: Raw, shape: type[T], default: T) -> T:
    """A part of the file that grading can do without, or the default if it has another shape."""
    try:
        return msgspec.json.decode(part, type=shape)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return default


def read_text(part: Raw) -> str:
    """Text that the file holds as one string or as a list of lines."""
    written = bytes(part)
    if written.startswith(b"[") and written.count(b'",') > MAX_LINES:
        raise Refusal(f"A cell of the notebook has more than {MAX_LINES:,} lines.")
    try:
        text = _TEXT.decode(written)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeDecodeError):
        # A damaged character should cost only itself.
        text = _TEXT.decode(written.decode(errors="replace"))
    return "".join(text) if isinstance(text, list) else text or ""


def _decode(content: bytes) -> _SavedNotebook:
    try:
        return msgspec.json.decode(content, type=_SavedNotebook)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        # Jupyter writes and reads NaN, and half of an emoji, though strict JSON has neither.
        mended = _NOT_A_NUMBER.sub(lambda found: found[1] + b"0" * bool(found[2]), content, MAX_REPAIRS)
        mended = _HALF_A_PAIR.sub(b"?", mended.replace(rb"\\", rb"\u005c"), MAX_REPAIRS)
        return msgspec.json.decode(mended, type=_SavedNotebook)


def _cell(saved: _SavedCell) -> Cell:
    cell_type = read_part(saved.cell_type, str, "code")
    source = read_text(saved.source).replace("\r\n", "\n")
    if cell_type == "code" and len(source) > MAX_CODE_CHARACTERS:
        raise Refusal(f"A code cell of the notebook is longer than {MAX_CODE_CHARACTERS:,} characters.")
    metadata = read_part(saved.metadata, _Metadata, _Metadata())
    grade_id = metadata.nbgrader.grade_id if metadata.nbgrader else ""
    tag = grade_id or read_part(saved.id, str, "") or metadata.id
    return Cell(cell_type, source, tag, bool(grade_id), saved.attachments, saved.outputs)
