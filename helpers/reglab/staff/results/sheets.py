"""Keep each exported grade sheet, and keep its filled copy up to date without erasing what a person typed."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.files import write_atomic, write_if_changed
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.course_folder import Course
from reglab.staff.gradebook import Grade
from reglab.staff.lms import Earned, Problem, Sender, Sheet, same_grade
from reglab.staff.lms.roster import Roster
from reglab.staff.people import for_each_student

WAITING = {
    "graded": "",
    "absent": "absent",
    "to_mark": "still to mark",
    "held": "held",
    "ambiguous": "held",
    "ungraded": "not yet graded",
}


class Column(Struct):
    """One assignment's place in one sheet."""

    header: str = ""
    """Empty until it is evident, or the TA has said."""
    last: dict[str, str] = {}
    """The grade that each id in the LMS last had for this column. A cell that differs was typed by hand."""
    replacing: dict[str, str] = {}
    """Our own cells that are about to be overwritten, and so are still there if that is interrupted."""


Sheets = dict[str, dict[str, Column]]
"""By the name of the export in rosters/, and then by assignment."""


@dataclass
class Filled:
    """What filling one assignment's columns comes to. Nothing is written until `write` is called."""

    assignment: str
    copies: dict[Path, bytes] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    uploads: dict[Path, bytes] = field(default_factory=dict)

    def write(self, course: Course) -> None:
        """Write the filled copies, and the sheets to upload."""
        for path, content in (self.copies | self.uploads).items():
            write_if_changed(path, content)
        for stale in set((course.results / "upload" / self.assignment).glob("*")) - self.uploads.keys():
            stale.unlink()
        sheets = course.book.value("sheets", Sheets, {})
        for name, columns in sheets.items():
            if _paths(course, name)[1] in self.copies:
                columns[self.assignment].replacing.clear()
        course.book.set_value("sheets", sheets)


def keep_export(course: Course, name: str, content: bytes, assignments: list[str]) -> None:
    """Remember an export as the sheet of these assignments. An earlier one of the same name loses nothing."""
    sheets = course.book.value("sheets", Sheets, {})
    export, copy = _paths(course, name)
    if name in sheets and export.exists() and (earlier := export.read_bytes()) != content:
        _keep_earlier(course, name)
        if merged := _carried_over(course, sheets[name], assignments, earlier, copy, Sheet(content)):
            write_atomic(copy, merged)
        else:
            # It is another sheet, as each week's Moodle worksheet is, so the old one takes its assignment's name.
            aside = f"{next(iter(sheets[name]), 'earlier')}-{name}"
            while aside in sheets:
                aside = f"earlier-{aside}"
            for old, new in zip((export, copy), _paths(course, aside), strict=True):
                if old.exists():
                    write_atomic(new, old.read_bytes())
            sheets[aside] = sheets.pop(name)
            course.book.set_value("sheets", sheets)
    if name not in sheets:
        copy.unlink(missing_ok=True)
    write_if_changed(export, content)
    for assignment in assignments:
        # A sheet in which it never found a column was given by mistake.
        for columns in sheets.values():
            if assignment in columns and not columns[assignment].header:
                del columns[assignment]
        sheets.setdefault(name, {}).setdefault(assignment, Column())
        for other in [other for other in sheets if other != name and assignment in sheets[other]]:
            _take_over(course, sheets, assignment, other, name)
    retired = [other for other, columns in sheets.items() if not columns]
    course.book.set_value("sheets", {other: columns for other, columns in sheets.items() if columns})
    for other in retired:
        _keep_earlier(course, other)
        _paths(course, other)[1].unlink(missing_ok=True)


def remembered_rosters(course: Course) -> list[Roster]:
    """The students of each export in use, newest first. Moodle's numbers mean nothing outside one assignment."""
    sheets = course.book.value("sheets", Sheets, {})
    exports = (_paths(course, name)[0] for name in reversed(sheets) if any(c.header for c in sheets[name].values()))
    rosters = []
    for export in filter(Path.exists, exports):
        # A damaged one is reported when its column is filled.
        with suppress(Refusal):
            rosters.append(Sheet(export.read_bytes()).roster)
    return [roster for roster in rosters if roster.layout.system != "moodle"]


def without_copy(course: Course) -> set[str]:
    """The assignments whose filled sheets have been deleted, and so must be filled again."""
    sheets = course.book.value("sheets", Sheets, {})
    gone = (columns for name, columns in sheets.items() if not _paths(course, name)[1].exists())
    return {assignment for columns in gone for assignment, column in columns.items() if column.header}


def fill_sheets(course: Course, assignment: Assignment, grades: list[Grade]) -> Filled:
    """Work out the assignment's column in each of its sheets, and remember it."""
    book, filled = course.book, Filled(assignment.name)
    sheets, ours = book.value("sheets", Sheets, {}), book.value(f"cells {assignment.name}", dict[str, list[str]], {})
    for name, columns in sheets.items():
        export, copy = _paths(course, name)
        if assignment.name not in columns or not export.exists():
            continue
        try:
            exported, current = _read(course, name)
            column, settings = columns[assignment.name], book.settings(assignment.name)
            if settings.column or not column.header:
                taken = _taken(sheets, name, assignment.name, exported)
                header = exported.column_for(
                    assignment.name, assignment.title, settings.column, taken, settings.in_points
                )
                if column.header not in ("", header):
                    taken_back = [Earned(grade.sender, None, 0) for grade in grades]
                    cells = _Cells(name, column, exported, ours, filled)
                    current = Sheet(current.filled(column.header, taken_back, cells.decide).content)
                column.header = header
            earned = [Earned(g.sender, g.points, g.max_points, WAITING.get(g.status, "unreadable")) for g in grades]
            result = current.filled(column.header, earned, _Cells(name, column, exported, ours, filled).decide)
        except Refusal as refusal:
            filled.problems.append((name, str(refusal)))
            continue
        left = ", ".join(f"{count} {why}" for why, count in result.left.items()) or "none"
        filled.lines.append(f'{copy}, column "{column.header}": {result.filled} filled in; left as they were: {left}')
        # A sheet that lists none of these students was given by mistake, and its column is another assignment's.
        if not (column.last or column.replacing or result.left.keys() - {"absent", "excused"}):
            column.header = ""
        filled.copies[copy] = result.content
        given = [grade.sender for grade in grades if grade.given and grade.sender.id in ours]
        if column.header and (upload := Sheet(result.content).only(column.header, exported, given)):
            filled.uploads[path := course.results / "upload" / assignment.name / name] = upload
            filled.lines.append(f"Upload {path}, which has those grades alone, and so cannot undo any others.")
        filled.problems += result.problems
        filled.absent += result.absent
    book.set_value("sheets", sheets)
    book.set_value(f"cells {assignment.name}", ours)
    return filled


class _Cells:
    """Tells our own grades from those that a person typed, in the filled copy or in the LMS."""

    def __init__(self, name: str, column: Column, exported: Sheet, ours: dict[str, list[str]], filled: Filled) -> None:
        """`ours` holds, for each student, every cell that has been written or overwritten in any export."""
        self._name, self._column, self._exported, self._ours, self._filled = name, column, exported, ours, filled

    def decide(self, sender: Sender, cell: str, grade: str | None) -> str:
        """What a student's cell is to hold, given what it holds and their grade, if they have one."""
        student, exported = sender.id, self._exported.cell(self._column.header, sender)
        last, known = self._column.last.pop(student, None), self._ours.get(student, [])
        written = any(text and same_grade(cell, text) for text in (last, self._column.replacing.get(student)))
        # Once the LMS is seen to hold our latest grade, an earlier one that returns there was typed.
        if last and same_grade(exported, last):
            known = self._ours[student] = [last]
        if written:
            self._column.replacing[student] = cell
        if grade is None:
            return exported if written else cell
        self._column.last[student] = grade
        as_exported = same_grade(cell, exported) and any(same_grade(cell, text) for text in known)
        if cell and not (written or as_exported or same_grade(cell, grade)):
            # One that came from the LMS may be news to the TA, so it is listed until they dismiss it.
            if last != grade or same_grade(cell, exported):
                typed = f"{self._name} holds {cell}, which somebody typed, so it was kept. The grade here is {grade}."
                self._filled.problems.append(
                    (sender.label, f"{typed} To take that, empty the cell in the filled sheet.")
                )
            return cell
        self._ours[student] = list(dict.fromkeys(filter(None, [*(known or [exported]), cell, grade])))
        return grade


def _paths(course: Course, name: str) -> tuple[Path, Path]:
    return course.folder / "rosters" / name, course.results / f"filled-{name}"


def _taken(sheets: Sheets, name: str, assignment: str, sheet: Sheet) -> set[str]:
    """Other assignments' headers. Moodle's and a TA's own mean nothing outside their one sheet."""
    lasting = sheets.values() if sheet.system not in ("moodle", "folder") else [sheets[name]]
    return {column.header for columns in lasting for other, column in columns.items() if other != assignment}


def _keep_earlier(course: Course, name: str) -> None:
    paths = list(filter(Path.exists, _paths(course, name)))
    for path in paths:
        digest = hashlib.sha256(paths[0].read_bytes()).hexdigest()[:12]
        write_if_changed(course.folder / "rosters" / "earlier" / digest / path.name, path.read_bytes())


def _take_over(course: Course, sheets: Sheets, assignment: str, old: str, new: str) -> None:
    """Move an assignment's column, with what was typed in it, to the same sheet exported under a new name."""
    column = sheets[old][assignment]
    try:
        (exported, filled), (_, current) = _read(course, old), _read(course, new)
    except (Refusal, FileNotFoundError):
        return
    if column.header in current.headers and current.has_most_students_of(exported):
        ours = _our_cells(course, {assignment: column})
        write_atomic(_paths(course, new)[1], current.with_changes(exported, filled, ours, only=[column.header]))
        sheets[new][assignment] = replace(column, last=sheets[new][assignment].last | column.last)
        del sheets[old][assignment]


def _read(course: Course, name: str) -> tuple[Sheet, Sheet]:
    export, copy = _paths(course, name)
    exported = Sheet(export.read_bytes())
    return exported, Sheet(copy.read_bytes()) if copy.exists() else exported


def _our_cells(course: Course, columns: dict[str, Column]) -> dict[str, dict[Sender, list[str]]]:
    found = {}
    for assignment, column in columns.items():
        ours = course.book.value(f"cells {assignment}", dict[str, list[str]], {})
        grades = for_each_student(course.book.published(assignment))
        found[column.header] = {grade.sender: ours.get(grade.sender.id, []) for grade in grades}
    return found


def _carried_over(
    course: Course, columns: dict[str, Column], assignments: list[str], earlier: bytes, copy: Path, new: Sheet
) -> bytes | None:
    """The new export with all that the old filled copy had added. None if it is not the same sheet exported again."""
    headers = {column.header for column in columns.values()} - {""}
    try:
        exported, filled = Sheet(earlier), Sheet(copy.read_bytes() if copy.exists() else earlier)
    except Refusal:
        return None
    newcomers = set(assignments) - columns.keys()
    has_room = not newcomers or (new.system != "moodle" and len(set(new.headers) - headers) >= len(newcomers))
    if headers <= set(new.headers) and has_room and new.shares_students_with(exported):
        return new.with_changes(exported, filled, _our_cells(course, columns))
    return None
