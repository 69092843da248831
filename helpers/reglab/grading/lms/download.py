"""From a zip, a folder or one notebook to the list of files that need grading."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from reglab.errors import Refusal
from reglab.grading.lms.entries import Entry, inside, open_entries, open_student_zip
from reglab.grading.lms.folders import class_depth, folder_handins, holds_work
from reglab.grading.lms.layouts import READERS, Handin, is_paperwork
from reglab.grading.lms.model import Download, Problem, Submitted, System

MAX_NOTEBOOKS_IN_STUDENT_ZIP = 50
MAX_OTHER_FILES = 5  # enough to tell the TA what came in place of a notebook

_Attributed = Iterable[tuple[Entry, list[Handin]]]


@contextmanager
def collect(path: Path) -> Iterator[Download]:
    """Recognise a download. Its files can be read until the block ends."""
    problems: list[Problem] = []
    with open_entries(path, problems) as entries:
        system, attributed = _recognise(path, entries, problems)
        by_student = defaultdict(list)
        strays: dict[str, Entry] = {}
        for entry, handins in attributed:
            for handin in handins:
                by_student[handin.sender.id, handin.assignment].append((entry, handin))
            if not handins and not is_paperwork(entry):
                strays.setdefault(entry.parts[0], entry)
        problems += [_stray(entry) for entry in strays.values()]
        assigned = {student for student, assignment in by_student if assignment}
        files = []
        for (student, assignment), sent in by_student.items():
            if assignment or student not in assigned or any(entry.is_file for entry, _ in sent):
                files += _student_files(sent, problems)
        if not files and not problems:
            raise Refusal(f"{path} holds no submissions. Give the zip from your LMS, a folder or one notebook.")
        yield Download(system, files, list(dict.fromkeys(problems)))


def _recognise(path: Path, entries: list[Entry], problems: list[Problem]) -> tuple[System, _Attributed]:
    """Go down through enclosing folders until an LMS's layout shows, or else the students do."""
    levels, enclosing = [entries], [path.resolve().name]
    while True:
        entries = levels[-1]
        folders = {entry.parts[0] for entry in entries if not entry.is_loose}
        for system, reader in READERS.items():
            if (owners := reader(entries)) is not None:
                problems += _strays_above(levels)
                missing = owners.keys() - {entry.parts[0] for entry in entries}
                for top in sorted(missing):
                    problems += [(h.sender.label, f"{top} is listed but not in the download.") for h in owners[top]]
                return system, ((entry, owners.get(entry.parts[0], [])) for entry in entries)
        if "submitted" in folders or enclosing[-1] == "submitted":
            students = inside(entries, "submitted") if "submitted" in folders else entries
            return "nbgrader", folder_handins(students, "nbgrader")
        if len(folders) != 1 or len(levels) > 20 or any(holds_work(e) for e in entries if e.is_loose):
            break
        enclosing.append(folders.pop())
        levels.append(inside(entries, enclosing[-1]))
    levels = levels[: 1 + class_depth(enclosing[1:], entries, zipped=path.is_file())]
    problems += _strays_above(levels)
    return "folder", folder_handins(levels[-1], "folder")


def _strays_above(levels: list[list[Entry]]) -> list[Problem]:
    return [_stray(e) for level in levels[:-1] for e in level if e.is_loose and not is_paperwork(e)]


def _stray(entry: Entry) -> Problem:
    top = entry.origin.rsplit("/", len(entry.parts) - 1)[0]
    try:
        if entry.fetch and entry.is_loose:
            entry.fetch(1)
    except Refusal as refusal:
        return top, str(refusal)
    return top, "Nothing in the download says whose this is, so it was not graded."


def _student_files(sent: list[tuple[Entry, Handin]], problems: list[Problem]) -> list[Submitted]:
    """Every notebook of one student or, with none, what they sent in its place."""
    notebooks: list[tuple[Entry, Handin]] = []
    others: list[tuple[Entry, Handin]] = []
    for entry, handin in sent:
        if entry.is_file:
            files = _unzipped(entry, problems) if entry.is_zip else [(entry, entry.is_notebook())]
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
        Submitted(h.sender, entry.origin, h.time, h.order, h.late, h.feedback_name, entry.read)
        for entry, h in notebooks or others[:MAX_OTHER_FILES]
    ]


def _unzipped(entry: Entry, problems: list[Problem]) -> list[tuple[Entry, bool]]:
    """The files in a student's zip, and whether each is a notebook. A broken zip counts as one."""
    try:
        with open_student_zip(entry, problems) as members:
            files = [
                (replace(member, fetch=partial(_fetch_again, entry, index)), member.is_notebook())
                for index, member in enumerate(members)
                if member.is_file
            ]
        if sum(is_notebook for _, is_notebook in files) > MAX_NOTEBOOKS_IN_STUDENT_ZIP:
            raise Refusal(
                f"The zip holds over {MAX_NOTEBOOKS_IN_STUDENT_ZIP} notebooks. "
                "If it is a whole class, grade it on its own."
            )
    except Refusal as refusal:
        return [(entry.refused(str(refusal)), True)]
    return files


def _fetch_again(student_zip: Entry, index: int, limit: int) -> bytes:
    """Opening the zip for each read keeps a class's zips out of memory."""
    with open_student_zip(student_zip, []) as members:
        return members[index].read()[:limit]
