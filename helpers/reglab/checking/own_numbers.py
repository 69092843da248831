"""Own numbers: a problem has a pool of draws, made from the course's secret seed, and a student's id picks one."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from reglab.checking.key import Key

SUFFIX = ".draws"
_TYPED = re.compile(r"""^student_id *= *(?:["']([^"'\n]{0,100})["']|(\d{1,30})\b)""", re.MULTILINE)


def plain_id(student_id: object) -> str:
    """An id without what varies from one typing to the next: case, spaces, a leading # and leading zeros."""
    return "" if student_id is ... else "".join(str(student_id).split()).casefold().lstrip("#0")


def typed_id(cells: Iterable[str]) -> str:
    """The id that the last of these cells to set `student_id` gives it."""
    found = [text or digits for cell in cells for text, digits in _TYPED.findall(cell)]
    return plain_id(found[-1]) if found else ""


def is_one_of(student_id: str, ids: Iterable[str]) -> bool:
    """Whether a typed id is one of these, or the part of one before its @."""
    return bool(student_id) and student_id in {
        plain_id(part) for text in ids for part in (text, text.partition("@")[0])
    }


def draw_number(assignment: str, problem: str, student_id: object, draws: int) -> int:
    """Which draw a student gets. Each problem is picked apart, so two students who share one share no other."""
    if not (who := plain_id(student_id)):
        return 0
    return int.from_bytes(hashlib.sha256(f"{assignment} {problem} {who}".encode(errors="replace")).digest()) % draws


def draw_line(prompt: str, key: Key) -> bytes:
    """One draw, as a line of its problem's file."""
    return json.dumps([prompt, msgspec.to_builtins(key)], separators=(",", ":")).encode()


def read_draw(line: bytes) -> tuple[str, Key]:
    """A draw's prompt and key."""
    return msgspec.convert(json.loads(line), tuple[str, Key])


def find_draw(folders: Iterable[Path], assignment: str, problem: str, student_id: object) -> tuple[str, Key] | None:
    """A student's prompt and key, from the first of these folders of keys that has the problem."""
    for path in (folder / assignment / f"{problem}{SUFFIX}" for folder in folders):
        if path.is_file():
            lines = path.read_bytes().splitlines()
            return read_draw(lines[draw_number(assignment, problem, student_id, len(lines))])
    return None
