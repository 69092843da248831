"""A delimited text file that remembers where each cell lies, so that a few can change and nothing else."""

import codecs
import re
import unicodedata
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from reglab.errors import Refusal

MAX_SHEET_BYTES = 20 * 1024 * 1024
SEPARATORS = ",;\t"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True, eq=False)
class Row:
    """The cells of one row, and where they lie in the text."""

    line: int
    values: list[str]  # trimmed and normalised, for comparing
    bounds: array  # where each cell starts, then one past the row's end
    open_quote: bool

    def __getitem__(self, column: int) -> str:
        return self.values[column] if column < len(self.values) else ""


@dataclass(frozen=True)
class Text:
    """A decoded sheet, which encodes back to the same bytes."""

    text: str  # with its byte-order mark; bytes that are not UTF-8 ride along as surrogates
    encoding: str

    @property
    def is_legacy(self) -> bool:
        """Whether it was in an encoding older than UTF-8."""
        return re.search("[\udc80-\udcff]", self.text) is not None

    def rows(self, separator: str) -> Iterator[Row]:
        """The rows that are not empty."""
        cell = re.compile(rf'(?: *"((?:[^"]++|"")*+)" *|([^{separator}\r\n]*))({separator}|\r\n?|\n|\Z)')
        position, line = int(self.text.startswith("\ufeff")), 1
        while position < len(self.text):
            values, bounds, open_quote = [], array("I"), False
            for match in cell.finditer(self.text, position):
                quoted, bare, end = match.groups()
                value = bare if quoted is None else quoted.replace('""', '"')
                values.append(unicodedata.normalize("NFKC", value).strip())
                bounds.append(match.start())
                open_quote |= quoted is None and bare.startswith('"')
                if end != separator:
                    break
            bounds.append(match.start(3) + 1)
            if any(values):
                yield Row(line, values, bounds, open_quote)
            line += len(re.findall(r"\r\n?|\n", self.text[position : match.end()]))
            position = match.end()

    def edited(self, separator: str, changes: Mapping[Row, Mapping[int, str]]) -> bytes:
        """The original bytes with values put in the given cells, quoted as those cells were."""
        pieces, position = [], 0
        for row in sorted(changes, key=lambda row: row.line):
            cells = self._cells(row)
            for column, value in changes[row].items():
                cells += [""] * (column + 1 - len(cells))
                quoted = re.search(f'[{separator}"\r\n]', value) or cells[column].lstrip().startswith('"')
                cells[column] = '"' + value.replace('"', '""') + '"' if quoted else value
            pieces += [self.text[position : row.bounds[0]], separator.join(cells)]
            position = row.bounds[-1] - 1
        return "".join([*pieces, self.text[position:]]).encode(self.encoding, "surrogateescape")

    def excerpt(self, separator: str, rows: Iterable[Row], columns: Collection[int]) -> bytes:
        """Some rows and columns, with each cell as it was written."""
        kept = ([cell for index, cell in enumerate(self._cells(row)) if index in columns] for row in rows)
        mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        return (mark + "".join(f"{separator.join(cells)}\r\n" for cells in kept)).encode(
            self.encoding, "surrogateescape"
        )

    def _cells(self, row: Row) -> list[str]:
        return [self.text[start : end - 1] for start, end in pairwise(row.bounds)]


def read_text(sheet: bytes) -> Text:
    """Decode a sheet, or refuse one that is too large, damaged or no text file."""
    if len(sheet) > MAX_SHEET_BYTES:
        raise Refusal(f"The sheet is over {MAX_SHEET_BYTES >> 20} MB. Export fewer columns.")
    if sheet.startswith(_WORKBOOKS):
        raise Refusal(
            "The sheet is a workbook (.xlsx, .xls or .ods) or a zip. "
            'Give the file as your LMS exported it, or save it as "CSV UTF-8".'
        )
    encoding = _UTF16.get(sheet[:2], "utf-8")
    try:
        return Text(sheet.decode(encoding, "surrogateescape"), encoding)
    except UnicodeError:
        raise Refusal("The sheet is damaged or cut short. Export it again.") from None


def printable(text: str) -> str:
    """The text, with a question mark for each byte that could not be decoded."""
    return text.encode(errors="replace").decode()
