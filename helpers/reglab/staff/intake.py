"""Sort a download by student and lesson, choose the file that counts, and keep a copy of it."""

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.files import write_if_changed
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import likeliest_lesson, recognise
from reglab.staff.course import Course
from reglab.staff.entry import Entry
from reglab.staff.gradebook import Book
from reglab.staff.lms import Download, Submitted, folder_name

UNKNOWN_LESSON = "unknown"


@dataclass(frozen=True)
class _File:
    submitted: Submitted
    lesson: str
    digest: str
    cells: int = 0
    """A hash of the cells alone: two saves of the same work differ in their outputs."""
    unreadable: str = ""


def take_in(download: Download, course: Course, book: Book, lessons: dict[str, str], due: datetime | None) -> set[str]:
    """Record the download's entries. `lessons` maps each exercise to its own. Gives the lessons that were met."""
    files = [_examine(submitted, lessons) for submitted in download.files]
    met = Counter(file.lesson for file in files if not file.unreadable)
    likeliest = next(iter(met)) if len(met) == 1 else UNKNOWN_LESSON
    groups: dict[tuple[str, str], list[_File]] = defaultdict(list)
    for file in files:
        groups[file.lesson or likeliest, _student(file.submitted, course)].append(file)
    entries = [_entry(course, book, lesson, student, group, due) for (lesson, student), group in groups.items()]
    for entry in entries:
        book.forget(UNKNOWN_LESSON, entry.student)
    book.save(entries)
    return {entry.lesson for entry in entries} - {UNKNOWN_LESSON}


def _student(submitted: Submitted, course: Course) -> str:
    name = submitted.sender.id
    # A folder that is already in submitted/ keeps its name, which is its id in the gradebook.
    known = submitted.sender.system == "nbgrader" and re.fullmatch(r"\w[\w.@-]*", name, re.ASCII)
    return name if known and (course.folder / "submitted" / name).is_dir() else folder_name(name)


def _examine(submitted: Submitted, lessons: dict[str, str]) -> _File:
    content = b""
    try:
        content = submitted.read()
        notebook = read_notebook(content)
        cells = hash(tuple(cell.source for cell in notebook.cells))
        return _File(submitted, recognise(notebook, lessons), _digest(content), cells)
    except Refusal as refusal:
        by_name = [lesson for lesson in set(lessons.values()) if lesson in submitted.origin.lower()]
        names = re.findall(r"\w+_\w+", content[:1_000_000].decode(errors="replace"))
        lesson = min(by_name, default="") or likeliest_lesson(names, lessons)
        return _File(submitted, lesson, _digest(content), unreadable=str(refusal))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _order(file: _File) -> bytes | list | None:
    """The LMS's order of attempts, in the form that it takes once stored."""
    return msgspec.json.decode(msgspec.json.encode(file.submitted.order))


def _entry(course: Course, book: Book, lesson: str, student: str, files: list[_File], due: datetime | None) -> Entry:
    first = files[0].submitted
    before = book.entry(lesson, student) or Entry(student, lesson, first.sender, feedback_name=first.feedback_name)
    entry = replace(before, attempts=list(dict.fromkeys([*before.attempts, *(file.digest for file in files)])))
    if before.corrected and not before.held and entry.attempts == before.attempts and first.sender == before.sender:
        return before
    notes = [f"{file.submitted.origin}: {file.unreadable}" for file in files if file.unreadable]
    readable = [file for file in files if not file.unreadable]
    if not readable:
        return replace(entry, held="unreadable", notes=notes)
    different = len({file.cells for file in readable})
    if all(file.submitted.order is not None for file in readable):
        latest = max(file.submitted.order or () for file in readable)
        readable = [file for file in readable if file.submitted.order == latest]
    if len({file.cells for file in readable}) > 1:
        names = " and ".join(file.submitted.origin for file in readable)
        question = f"Nothing says which of {names} is the latest. Grade again with only the one that counts."
        return replace(entry, held="ambiguous", notes=[*notes, question])
    chosen = readable[-1]
    handed = chosen.submitted
    if different > 1:
        notes.append(f"There are {different} attempts. The latest, {handed.origin}, was graded.")
    same_system = handed.sender.system == before.sender.system
    if same_system and before.order and handed.order and _order(chosen) < before.order:
        return entry
    _keep(course.notebook_path("submitted", student, lesson), handed, course)
    changed = chosen.digest != before.digest
    if not same_system and handed.sender.system in ("folder", "nbgrader"):
        # The course's own copy, or a file from the TA, knows less about the student than the LMS did.
        entry = replace(entry, corrected=changed or before.corrected, notes=notes if changed else before.notes)
    else:
        late = before.late if handed.late is None and not changed else handed.late
        known = {"sender": handed.sender, "feedback_name": handed.feedback_name, "time": handed.time, "late": late}
        entry = replace(entry, order=_order(chosen), corrected=False, notes=notes, **known)
    late = entry.time > due if due and entry.time else entry.late
    return replace(entry, digest=chosen.digest, late=late, held="")


def _keep(path: Path, handed: Submitted, course: Course) -> None:
    """Copy the file into submitted/. One that it replaces moves to superseded/."""
    content = handed.read()
    if path.exists() and (earlier := path.read_bytes()) != content:
        kept = course.folder / "superseded" / path.parent.relative_to(course.folder / "submitted")
        write_if_changed(kept / f"{_digest(earlier)[:12]}.ipynb", earlier)
    write_if_changed(path, content)
    if handed.time:
        stamp = handed.time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f %Z")
        write_if_changed(path.with_name("timestamp.txt"), stamp.encode())
