"""Write results/ from the gradebook alone. No student code runs here."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from reglab.errors import Refusal
from reglab.files import write_atomic, write_if_changed
from reglab.staff.course import Course, Scheme
from reglab.staff.gradebook import Book
from reglab.staff.lms import Score, feedback_zip, fill_sheet, write_csv
from reglab.staff.pages.feedback import write_feedback
from reglab.staff.pages.report import report_page
from reglab.staff.standing import Standing, standing_of

SCORES = ("student", "lesson", "exercise", "status", "points", "max_points", "mistake")
GRADES = ("student", "lesson", "status", "points", "max_points", "name", "submitted", "late", "attempts")


class Summary(Struct, frozen=True):
    statuses: Counter[str]
    to_mark: int
    """Written answers that wait for a person."""
    triage: list[tuple[str, str]]
    """Who needs a human, and why."""
    sheets: list[str]
    ran: int = 0


def keep_roster(
    course: Course, book: Book, name: str, sheet: bytes, lessons: list[str], columns: dict[str, str]
) -> None:
    """Remember a sheet, so that marking can fill it in again."""
    write_atomic(course.folder / "rosters" / name, sheet)
    book.set_setting("rosters", {**book.setting("rosters", {}), name: {"lessons": lessons, "columns": columns}})


def publish(course: Course, book: Book) -> Summary:
    schemes = _schemes(course, book)
    reveal = book.setting("reveal", False)
    standings = list(_standings(book, schemes))
    triage = [(who, why) for who, why in book.setting("download_problems", [])]
    pages: dict[str, list[tuple[str, Path]]] = defaultdict(list)
    for standing in standings:
        entry = standing.entry
        page = course.results / "feedback" / entry.lesson / f"{entry.student}.html"
        write_feedback(page, standing, schemes.get(entry.lesson), reveal)
        if entry.feedback_name:
            pages[entry.lesson].append((entry.feedback_name, page))
        triage += [(f"{entry.sender.label}, {entry.lesson}", note) for note in standing.notes]
    for lesson, named in pages.items():
        write_if_changed(course.results / f"feedback-{lesson}.zip", feedback_zip(named))
    write_csv(course.results / "scores.csv", SCORES, (row for s in standings for row in _score_rows(s)))
    write_csv(course.results / "grades.csv", GRADES, map(_grade_row, standings))
    sheets = list(_fill_sheets(course, book, standings, triage))
    write_if_changed(course.results / "report.html", report_page(standings, schemes, triage).encode())
    waiting = sum(line.points is None for standing in standings for line in standing.lines)
    return Summary(Counter(standing.status for standing in standings), waiting, triage, sheets)


def _schemes(course: Course, book: Book) -> dict[str, Scheme]:
    schemes = {}
    for lesson in sorted({lesson for lesson, _ in book.students()}):
        # A lesson of which nothing readable has come in has no scheme yet.
        with contextlib.suppress(FileNotFoundError):
            schemes[lesson] = course.stored_scheme(lesson)
    return schemes


def _standings(book: Book, schemes: dict[str, Scheme]) -> Iterator[Standing]:
    marks = {lesson: book.marks(lesson) for lesson in schemes}
    for entry in book.entries():
        keys = schemes[entry.lesson].secret if entry.lesson in schemes else []
        yield standing_of(entry, keys, marks.get(entry.lesson, {}).get(entry.student, {}))


def _score_rows(standing: Standing) -> Iterator[tuple[object, ...]]:
    for line in standing.lines:
        result = line.key.name, line.status, line.points, line.key.points, line.outcome.verdict.mistake
        yield standing.entry.sender.id, standing.entry.lesson, *result


def _grade_row(standing: Standing) -> tuple[object, ...]:
    entry = standing.entry
    late = {True: "yes", False: "no", None: ""}[entry.late]
    record = entry.sender.name, entry.time.isoformat() if entry.time else "", late, len(entry.attempts)
    return entry.sender.id, entry.lesson, standing.status, standing.points, standing.max_points, *record


def _fill_sheets(course: Course, book: Book, standings: list[Standing], triage: list[tuple[str, str]]) -> Iterator[str]:
    scores = defaultdict(list)
    for s in standings:
        reason = {"graded": "", "to_mark": "to_mark"}.get(s.status, "unreadable")
        scores[s.entry.lesson].append(Score(s.entry.sender, s.points, s.max_points or 0.0, reason))
    for name, wanted in book.setting("rosters", {}).items():
        kept, copy = course.folder / "rosters" / name, course.results / f"filled-{name}"
        if not kept.exists():
            continue
        try:
            lessons = {lesson: scores[lesson] for lesson in wanted["lessons"]}
            filled = fill_sheet(kept.read_bytes(), lessons, wanted["columns"])
        except Refusal as refusal:
            copy.unlink(missing_ok=True)
            triage.append((name, str(refusal)))
            continue
        write_if_changed(copy, filled.content)
        triage += filled.problems
        left = ", ".join(f"{count} {why}" for why, count in filled.left.items()) or "none"
        yield f"{copy}: {filled.filled} filled in; left as they were: {left}"
