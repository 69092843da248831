"""Whose file is this, with no LMS to say? A subfolder is a student, and so is a loose notebook."""

import re
from collections.abc import Iterator

from reglab.grading.lms.entries import Entry
from reglab.grading.lms.layouts import Handin, is_paperwork, small_text
from reglab.grading.lms.model import Sender, System
from reglab.grading.lms.times import recorded_time

# Names that people give to work and to collections of it, and not to students.
_IMPERSONAL = re.compile(
    r"\d\d_[a-z]|(hw|ps|pset|problem|homework|assignment|lesson|lab|week|exercise|notebook|untitled|work|draft"
    r"|final|data|old|copy|answer|regression|submission|handin|class|student(?=s)|download|export|archive)s?(?![a-z])",
    re.IGNORECASE,
)
_INSTEAD_OF_A_NOTEBOOK = (".pdf", ".html", ".htm", ".py", ".docx")


def holds_work(entry: Entry) -> bool:
    return entry.is_zip or entry.is_notebook()


def class_depth(enclosing: list[str], innermost: list[Entry], zipped: bool) -> int:
    """How many of the folders that enclose everything lie above the students. The next is a class of one."""
    personal = [depth for depth, name in enumerate(enclosing) if not _IMPERSONAL.match(name)]
    if not personal:
        return len(enclosing)
    work = [entry for entry in innermost if holds_work(entry)]
    loose = {entry.parts[0] for entry in work if entry.is_loose}
    folders = {entry.parts[0] for entry in innermost if not entry.is_loose}
    if not loose and len(folders) > 1:
        is_class = not all(_IMPERSONAL.match(name) for name in folders)
    elif len(working := {entry.parts[0] for entry in work} - loose) > 1:
        is_class = not all(_IMPERSONAL.match(name) for name in working)
    else:
        # Zipping a folder adds a level that nobody chose; a folder on disk is the one the TA pointed at.
        wrapped = zipped or personal[-1] < len(enclosing) - 1
        names = {entry.parts[0] for entry in work}
        is_class = wrapped and len(names) > 1 and not any(_IMPERSONAL.match(name) for name in names)
    return len(enclosing) if is_class else personal[-1]


def folder_handins(entries: list[Entry], system: System) -> Iterator[tuple[Entry, list[Handin]]]:
    times = {
        entry.parts[:-1]: recorded_time(small_text(entry)) for entry in entries if entry.parts[-1] == "timestamp.txt"
    }
    # Among students' folders a loose PDF is nobody's; among loose notebooks it is one more student's.
    loose_class = all(e.is_loose for e in entries) or any(e.is_loose and holds_work(e) for e in entries)
    for entry in entries:
        document = entry.origin.lower().endswith(_INSTEAD_OF_A_NOTEBOOK) or len(entries) == 1
        if not entry.is_loose:
            student = entry.parts[0]
        elif holds_work(entry) or (loose_class and document and not is_paperwork(entry)):
            student = entry.stem
        else:
            yield entry, []
            continue
        if entry.parts[-1] == "timestamp.txt":
            continue
        in_assignment = system == "nbgrader" and len(entry.parts) > 1 + entry.is_file
        time = times.get(entry.parts[:2]) or times.get(entry.parts[:1])
        sender = Sender(system, student, student)
        yield entry, [Handin(sender, time, assignment=entry.parts[1] if in_assignment else "")]
