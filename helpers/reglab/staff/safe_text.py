"""Folder names and CSV files, in which a student's text must stay text."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from reglab.files import write_atomic

# Lower case, or a number such as S1234567: no other student's id differs from these by case alone.
_ORDINARY = re.compile(r"[a-z0-9]+(?:[_.@-][a-z0-9]+)*|[A-Z]+[0-9]+[A-Z]*|[0-9]+[A-Z]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_FORMULA = re.compile(r"(?![+-]?\d+(\.\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r\n])")


def folder_name(student_id: str) -> str:
    """A name of the student's own that is safe in any path, glob, URL, page or CSV file."""
    if len(student_id) <= 100 and _ORDINARY.fullmatch(student_id) and not _WINDOWS_DEVICE.match(student_id):
        return student_id
    letters = unicodedata.normalize("NFKD", student_id).encode("ascii", "ignore").decode()
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", letters))[:60] or "student"
    digest = hashlib.sha256(student_id.encode(errors="surrogatepass")).hexdigest()[:12]
    return f"{readable}--{digest}"  # no ordinary id holds two hyphens in a row


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 CSV atomically. Text that a spreadsheet would run gets a leading apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    write_atomic(path, text.getvalue().encode(errors="backslashreplace"))


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.12g}"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
