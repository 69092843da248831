"""Upgrade a course folder that version 1 wrote. One transaction does it all, and no file but the gradebook changes."""

import contextlib
import csv
import io
import json
from collections import Counter
from typing import Any

import msgspec
from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.staff.assignments.assignment import Assignment, Settings
from reglab.staff.assignments.builds import released_builds
from reglab.staff.assignments.freeze import package_data
from reglab.staff.course_folder import Course
from reglab.staff.gradebook import Grade, GradedWith, Submission, grade_of
from reglab.staff.lms import Sender, Sheet, Submitted, with_owners
from reglab.staff.results.sheets import Column, fill_sheets


def upgrade(course: Course) -> None:
    """Each lesson becomes an assignment, frozen as it was last graded, and its grades count as given out."""
    book = course.book
    with book.transaction():
        if not book.is_version_1():
            return
        entries, rosters = book.take_version_1_entries(), book.value("rosters", dict[str, Any], {})
        schemes = {path.stem: path.read_bytes() for path in sorted(course.folder.glob("secret/schemes/*.msgpack"))}
        if lost := sorted({entry["lesson"] for entry in entries if entry["assessment"]} - schemes.keys()):
            raise Refusal(f"{course.folder / 'secret' / 'schemes'} lacks {lost[0]}.msgpack. Restore it from a backup.")
        book.set_value("sheets", {name: dict.fromkeys(kept["lessons"], Column()) for name, kept in rosters.items()})
        sheets = list(filter(None, (_sheet(course, name) for name in rosters)))
        submissions = [_submission(entry, sheets) for entry in entries]
        book.save(submissions)
        rows = _published_rows(course)
        for name, scheme in schemes.items():
            assignment = _assignment(course, msgspec.msgpack.decode(scheme))
            used = Counter(
                (s.graded_with.timeout, s.graded_with.memory)
                for s in submissions
                if s.assignment == name and s.graded_with
            )
            timeout, memory = max(used, key=used.__getitem__, default=(30, 1024))
            chosen = (kept["columns"].items() for kept in rosters.values() if name in kept["lessons"])
            column = next((header for pairs in chosen for start, header in pairs if name.startswith(start)), "")
            # Version 1 revealed every lesson or none, but only in the feedback of lessons that had been graded.
            released = bool(used) and book.value("reveal", bool, False)
            book.set_assignment(assignment, cells=False)
            book.set_settings(name, Settings(None, timeout, memory, column, released))
            marks = book.marks(name)
            grades = [grade_of(s, assignment, None, marks.get(s.student, {})) for s in book.submissions(name)]
            grades = [_as_last_published(grade, rows.get((name, grade.sender.id))) for grade in grades]
            book.publish(grades, [])
            fill_sheets(course, assignment, grades)


def _as_last_published(grade: Grade, row: dict[str, str] | None) -> Grade:
    """Marks may have been entered in Formgrader since, and those are changes that a TA has yet to be shown."""
    if row:
        grade = replace(grade, status=row["status"], points=float(row["points"]) if row["points"] else None)
    return replace(grade, was_given=bool(grade.given))


def _published_rows(course: Course) -> dict[tuple[str, str], dict[str, str]]:
    # A spreadsheet may have saved the file in its own way, and then the gradebook alone is believed.
    with contextlib.suppress(FileNotFoundError, KeyError, ValueError):
        rows = list(csv.DictReader(io.StringIO((course.results / "grades.csv").read_text(encoding="utf-8"))))
        return {(row["lesson"], row["student"]): row for row in rows if float(row["points"] or 0) >= 0}
    return {}


def _assignment(course: Course, scheme: dict[str, Any]) -> Assignment:
    name, blank = scheme["lesson"], scheme["handout"]
    source, build = course.notebook_path("source", ".", name), json.loads(blank)["metadata"]["reglab"]["exercises"]
    kept = {field: scheme[field] for field in ("title", "prompts", "secret", "practice", "written")}
    return msgspec.convert(
        {
            **kept,
            "name": name,
            "blank": blank,
            "source": source.read_bytes() if source.exists() else blank,
            "files": package_data(blank.decode()),
            "builds": [*(other for other in released_builds(name) if other != build), build],
            "version": scheme["stamp"],
        },
        Assignment,
    )


def _submission(entry: dict[str, Any], sheets: list[Sheet]) -> Submission:
    sender = msgspec.convert(entry["sender"], Sender)
    if sender.system == "moodle":
        file = Submitted(sender, "", None, None, None, "", bytes)
        known = [owned.sender for sheet in sheets for owned in with_owners([file], sheet.roster, {})]
        sender = next((each for each in known if each.email), sender)
    graded_with = None
    if entry["stamp"]:
        file, version, timeout, memory = entry["stamp"].split()
        graded_with = GradedWith(file, version, float(timeout), int(memory))
    kept = {field: entry[field] for field in ("student", "feedback_name", "digest", "time", "late", "notes")}
    return msgspec.convert(
        {
            **kept,
            "assignment": entry["lesson"],
            "sender": sender,
            "seen": entry["attempts"],
            "order": entry["order"] and entry["order"][0],
            "trouble": entry["held"],
            "graded_with": graded_with,
            "result": entry["assessment"],
            "old_marks": [
                dict(exercise=name, answer="unknown", mark=mark, out_of=1) for name, mark in entry["old_marks"].items()
            ],
        },
        Submission,
    )


def _sheet(course: Course, name: str) -> Sheet | None:
    try:
        return Sheet((course.folder / "rosters" / name).read_bytes())
    except (Refusal, FileNotFoundError):
        return None
