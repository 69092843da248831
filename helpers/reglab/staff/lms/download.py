"""From a zip, a folder or one notebook to the list of files that need grading."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from reglab.errors import Refusal
from reglab.staff.lms.archive import Member, inside, open_members, open_student_zip
from reglab.staff.lms.download_layouts import READERS, Handin, is_paperwork
from reglab.staff.lms.folders import class_depth, folder_handins, holds_work
from reglab.staff.lms.model import Download, Problem, Submitted, System

MAX_NOTEBOOKS_IN_STUDENT_ZIP = 50
MAX_OTHER_FILES = 5  # enough to tell the TA what came in place of a notebook

_Attributed = Iterable[tuple[Member, list[Handin]]]


@contextmanager
def collect(path: Path) -> Iterator[Download]:
    """Recognise a download. Its files can be read until the block ends."""
    problems: list[Problem] = []
    with open_members(path, problems) as members:
        system, attributed = _recognise(path, members, problems)
        by_student = defaultdict(list)
        strays: dict[str, Member] = {}
        for member, handins in attributed:
            for handin in handins:
                by_student[handin.sender.id, handin.assignment].append((member, handin))
            if not handins and not is_paperwork(member):
                strays.setdefault(member.parts[0], member)
        problems += [_stray(member) for member in strays.values()]
        assigned = {student for student, assignment in by_student if assignment}
        files = []
        for (student, assignment), sent in by_student.items():
            if assignment or student not in assigned or any(member.is_file for member, _ in sent):
                files += _student_files(sent, problems)
        if not files and not problems:
            raise Refusal(f"{path} holds no submissions. Give the zip from your LMS, a folder or one notebook.")
        yield Download(
            system,
            files,
            list(dict.fromkeys(problems)),
            single=len(members) == 1 and members[0].zipped is None and path.is_file(),
        )


def _recognise(path: Path, members: list[Member], problems: list[Problem]) -> tuple[System, _Attributed]:
    """Go down through enclosing folders until an LMS's layout shows, or else the students do."""
    levels, enclosing = [members], [path.resolve().name]
    while True:
        members = levels[-1]
        folders = {member.parts[0] for member in members if not member.is_loose}
        for system, reader in READERS.items():
            if (owners := reader(members)) is not None:
                problems += _strays_above(levels)
                missing = owners.keys() - {member.parts[0] for member in members}
                for top in sorted(missing):
                    problems += [(h.sender.label, f"{top} is listed but not in the download.") for h in owners[top]]
                return system, ((member, owners.get(member.parts[0], [])) for member in members)
        if "submitted" in folders or enclosing[-1] == "submitted":
            students = inside(members, "submitted") if "submitted" in folders else members
            return "nbgrader", folder_handins(students, "nbgrader")
        if len(folders) != 1 or len(levels) > 20 or any(holds_work(e) for e in members if e.is_loose):
            break
        enclosing.append(folders.pop())
        levels.append(inside(members, enclosing[-1]))
    levels = levels[: 1 + class_depth(enclosing[1:], members, zipped=path.is_file())]
    problems += _strays_above(levels)
    return "folder", folder_handins(levels[-1], "folder")


def _strays_above(levels: list[list[Member]]) -> list[Problem]:
    return [_stray(e) for level in levels[:-1] for e in level if e.is_loose and not is_paperwork(e)]


def _stray(member: Member) -> Problem:
    top = member.origin.rsplit("/", len(member.parts) - 1)[0]
    try:
        if member.fetch and member.is_loose:
            member.fetch(1)
    except Refusal as refusal:
        return top, str(refusal)
    return top, "Nothing in the download says whose this is, so it was not graded."


def _student_files(sent: list[tuple[Member, Handin]], problems: list[Problem]) -> list[Submitted]:
    """Every notebook of one student or, with none, what they sent in its place."""
    notebooks: list[tuple[Member, Handin]] = []
    others: list[tuple[Member, Handin]] = []
    for member, handin in sent:
        if member.is_file:
            files = _unzipped(member, problems) if member.is_zip else [(member, member.is_notebook())]
            for file, is_notebook in files:
                (notebooks if is_notebook else others).append((file, handin))
    first, handin = sent[0]
    if not notebooks and not others:
        problems.append((handin.sender.label, f"{first.origin} holds nothing to grade."))
    times = [[handin.time for _, handin in group if handin.time] for group in (notebooks, others)]
    if all(times) and max(times[1]) > max(times[0]):
        problems.append((handin.sender.label, "The last attempt holds no notebook, so an earlier one counts."))
    # Blackboard's receipts and Moodle's online text say least about what went wrong.
    others.sort(key=lambda item: item[0].origin.endswith((".txt", "text.html")))
    return [
        Submitted(
            h.sender, member.origin, h.time, h.order, h.late, h.feedback_name, member.read, member.zipped, h.assignment
        )
        for member, h in notebooks or others[:MAX_OTHER_FILES]
    ]


def _unzipped(zipped: Member, problems: list[Problem]) -> list[tuple[Member, bool]]:
    """The files in a student's zip, and whether each is a notebook. A broken zip counts as one."""
    try:
        with open_student_zip(zipped, problems) as members:
            files = [
                (replace(member, fetch=partial(_fetch_again, zipped, index)), member.is_notebook())
                for index, member in enumerate(members)
                if member.is_file
            ]
        if sum(is_notebook for _, is_notebook in files) > MAX_NOTEBOOKS_IN_STUDENT_ZIP:
            raise Refusal(
                f"The zip holds over {MAX_NOTEBOOKS_IN_STUDENT_ZIP} notebooks. "
                "If it is a whole class, grade it on its own."
            )
    except Refusal as refusal:
        return [(zipped.refused(str(refusal)), True)]
    return files


def _fetch_again(student_zip: Member, index: int, limit: int) -> bytes:
    """Opening the zip for each read keeps a class's zips out of memory."""
    with open_student_zip(student_zip, []) as members:
        return members[index].read()[:limit]
