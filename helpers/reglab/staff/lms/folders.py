"""Whose file is this, with no LMS to say? A subfolder is a student, and so is a loose notebook."""

import re
from collections.abc import Iterator

from reglab.staff.lms.archive import Member
from reglab.staff.lms.download_layouts import Handin, is_paperwork, small_text
from reglab.staff.lms.model import Sender, System
from reglab.staff.times import recorded_time

# Names that people give to work and to collections of it, and not to students.
_IMPERSONAL = re.compile(
    r"\d\d_[a-z]|(hw|ps|pset|problem|homework|assignment|lesson|lab|week|exercise|notebook|untitled|work|draft"
    r"|final|data|old|copy|answer|regression|submission|handin|class|student(?=s)|download|export|archive)s?(?![a-z])",
    re.IGNORECASE,
)
_INSTEAD_OF_A_NOTEBOOK = (".pdf", ".html", ".htm", ".py", ".docx")


def holds_work(member: Member) -> bool:
    """Whether a file is a notebook or a zip."""
    return member.is_zip or member.is_notebook()


def class_depth(enclosing: list[str], innermost: list[Member], zipped: bool) -> int:
    """How many of the folders that enclose everything lie above the students. The next is a class of one."""
    personal = [depth for depth, name in enumerate(enclosing) if not _IMPERSONAL.match(name)]
    if not personal:
        return len(enclosing)
    work = [member for member in innermost if holds_work(member)]
    loose = {member.parts[0] for member in work if member.is_loose}
    folders = {member.parts[0] for member in innermost if not member.is_loose}
    if not loose and len(folders) > 1:
        is_class = not all(_IMPERSONAL.match(name) for name in folders)
    elif len(working := {member.parts[0] for member in work} - loose) > 1:
        is_class = not all(_IMPERSONAL.match(name) for name in working)
    else:
        # Zipping a folder adds a level that nobody chose; a folder on disk is the one the TA pointed at.
        wrapped = zipped or personal[-1] < len(enclosing) - 1
        names = {member.parts[0] for member in work}
        is_class = wrapped and len(names) > 1 and not any(_IMPERSONAL.match(name) for name in names)
    return len(enclosing) if is_class else personal[-1]


def folder_handins(members: list[Member], system: System) -> Iterator[tuple[Member, list[Handin]]]:
    """Each member with whose it is, by its folder's name or its own."""
    times = {m.parts[:-1]: recorded_time(small_text(m)) for m in members if m.parts[-1] == "timestamp.txt"}
    # Among students' folders a loose PDF is nobody's; among loose notebooks it is one more student's.
    loose_class = all(e.is_loose for e in members) or any(e.is_loose and holds_work(e) for e in members)
    for member in members:
        document = member.origin.lower().endswith(_INSTEAD_OF_A_NOTEBOOK) or len(members) == 1
        if not member.is_loose:
            student = member.parts[0]
        elif holds_work(member) or (loose_class and document and not is_paperwork(member)):
            student = member.stem
        else:
            yield member, []
            continue
        if member.parts[-1] == "timestamp.txt":
            continue
        in_assignment = system == "nbgrader" and len(member.parts) > 1 + member.is_file
        time = times.get(member.parts[:2]) or times.get(member.parts[:1])
        sender = Sender(system, student, student)
        yield member, [Handin(sender, time, assignment=member.parts[1] if in_assignment else "")]
