"""Bring some assignments' results up to date. Every other assignment is listed as it was last published."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from reglab.files import write_if_changed
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.withheld import withheld_exercises
from reglab.staff.course_folder import Course
from reglab.staff.gradebook import Change, Grade, GradedWith, Mark, grade_of
from reglab.staff.lms import Problem
from reglab.staff.people import for_each_student, person_ids
from reglab.staff.results.changes import change_between, removal_of
from reglab.staff.results.feedback import write_feedback, write_feedback_zip
from reglab.staff.results.formgrader import write_for_exchange
from reglab.staff.results.report import report_page
from reglab.staff.results.sheets import Filled, fill_sheets, without_copy
from reglab.staff.results.triage import needs_a_human
from reglab.staff.safe_text import write_csv

SCORES = ("student", "lesson", "exercise", "status", "points", "max_points", "mistake")
GRADES = ("student", "lesson", "status", "points", "max_points", "name", "submitted", "late", "attempts")
CHANGES = ("time", "student", "lesson", "old", "new", "why")


class Summary(Struct, frozen=True):
    """What a command tells the TA."""

    assignments: dict[str, str]
    """The title of each one that was brought up to date."""
    statuses: Counter[str]
    to_mark: int
    """Written answers that wait for a person."""
    triage: list[Problem]
    """Who needs a human, and why."""
    sheets: list[str]
    changes: list[tuple[str, Change]]
    """Whose grade changed, and how."""
    ran: int | None = None


def publish(course: Course, names: list[str] | None = None) -> Summary:
    """Publish the named assignments, or all that anybody has handed in."""
    book = course.book
    with_work = (name for name in book.assignment_names() if book.students(name) or book.published(name))
    in_use = {name: a for name in with_work if (a := book.assignment(name))}
    # An interrupted run may have stored grades that are not yet in the sheet or the feedback.
    unfinished = book.value("unfinished", list[str], [])
    deleted = without_copy(course) | {name for name in in_use if not (course.results / "feedback" / name).exists()}
    chosen = [name for name in in_use if names is None or name in {*names, *unfinished, *deleted}]
    book.set_value("unfinished", chosen)
    lines = [line for name in chosen for line in _publish_one(course, in_use[name])]
    grades, changes = book.published(), book.changes(only_unshown=True)
    people, labels = person_ids(grades), {(g.assignment, g.student): g.sender.label for g in grades}
    students, due = for_each_student(grades), {name: book.settings(name).due for name in in_use}
    _write_changes(course, people)
    write_csv(course.results / "scores.csv", SCORES, (row for g in students for row in _score_rows(g, people)))
    write_csv(course.results / "grades.csv", GRADES, (_grade_row(g, people, due.get(g.assignment)) for g in students))
    triage = {name: needs_a_human(book, name, grades) for name in in_use}
    absent = {name: book.value(f"absent {name}", list[str], []) for name in in_use}
    order = sorted(in_use, key=lambda name: due[name]) if all(due.values()) else list(in_use)  # type: ignore[arg-type,return-value]
    page = report_page([in_use[name] for name in order], grades, people, absent, triage)
    write_if_changed(course.results / "report.html", page.encode())
    with book.transaction():
        book.changes_were_shown()
        book.set_value("unfinished", [])
    these = [grade for grade in grades if grade.assignment in chosen]
    return Summary(
        {name: in_use[name].title for name in chosen},
        Counter(grade.status for grade in these),
        sum(score.points is None for grade in these for score in grade.scores),
        [problem for name in chosen for problem in triage[name]],
        lines,
        [(labels.get((change.assignment, change.student), change.student), change) for change in changes],
    )


def _record_grades(
    course: Course, assignment: Assignment
) -> tuple[Filled, dict[str, Grade], dict[str, dict[str, Mark]]]:
    """Store an assignment's grades as given out, with their changes. Gives those that are up to date, and the marks."""
    book, name = course.book, assignment.name
    with book.transaction():
        settings, marks = book.settings(name), book.marks(name)
        grades, fresh = {grade.student: grade for grade in book.published(name)}, {}
        changes, waiting, before, stored = [], 0, for_each_student(grades.values()), dict(grades)
        for s in book.submissions(name):
            old, now = (
                grades.get(s.student),
                GradedWith(s.digest, assignment.version, settings.timeout, settings.memory),
            )
            # A grade stays as it was given out until its notebook has been run again.
            if old and not s.trouble and s.graded_with != now:
                waiting += 1
                continue
            new = grade_of(s, assignment, settings.due, marks.get(s.student, {}))
            new = replace(new, was_given=bool(new.given or (old and old.was_given)))
            grades[s.student] = fresh[s.student] = new
            changes.append(change_between(old, new))
        for student in grades.keys() - set(book.students(name)):
            book.unpublish(gone := grades.pop(student))
            changes.append(removal_of(gone))
        students = {grade.student: grade for grade in for_each_student(grades.values())}
        # Someone who has left a group has its grade taken back out of the sheet.
        senders = {grade.sender.id for grade in students.values()}
        left = [replace(g, status="absent") for g in before if g.student not in students and g.sender.id not in senders]
        filled = fill_sheets(course, assignment, [*students.values(), *left])
        if settings.due and (unknown := sum(grade.late is None for grade in grades.values())):
            filled.lines.append(
                f"Lateness is unknown for {unknown}: nothing that could be read says when they handed in."
            )
        if waiting:
            again = course.regrade_command(name)
            filled.problems.append(
                (name, f"Notebooks that keep their old results until they are run again: {waiting}. Run `{again}`.")
            )
        book.publish((new for student, new in fresh.items() if new != stored.get(student)), filter(None, changes))
        book.set_value(f"problems {name}", filled.problems)
        book.set_value(f"absent {name}", filled.absent)
    return filled, fresh, marks


def _publish_one(course: Course, assignment: Assignment) -> list[str]:
    name, withheld = assignment.name, withheld_exercises(course.book, assignment)
    filled, grades, marks = _record_grades(course, assignment)
    if course.book.changes(only_unshown=True):
        _write_changes(course, person_ids(course.book.published()))
    filled.write(course)
    pages: list[tuple[str, Path]] = []
    for submission in course.book.submissions(name):
        student, page = submission.student, course.results / "feedback" / name / f"{submission.student}.html"
        if student in grades:
            write_for_exchange(course, submission)
            write_feedback(page, grades[student], submission, marks.get(student, {}), assignment, withheld)
        if submission.feedback_name and page.exists():
            pages.append((submission.feedback_name, page))
    if pages:
        write_feedback_zip(course.results / f"feedback-{name}.zip", pages)
    return filled.lines


def _write_changes(course: Course, people: dict[tuple[str, str], str]) -> None:
    rows = (
        (
            c.time.isoformat(timespec="seconds"),
            people.get((c.assignment, c.student), c.student),
            c.assignment,
            c.old,
            c.new,
            c.why,
        )
        for c in course.book.changes()
    )
    write_csv(course.results / "changes.csv", CHANGES, rows)


def _score_rows(grade: Grade, people: dict[tuple[str, str], str]) -> Iterator[tuple[object, ...]]:
    for s in grade.scores:
        yield (
            people[grade.assignment, grade.student],
            grade.assignment,
            s.exercise,
            s.status,
            s.points,
            s.max_points,
            s.mistake,
        )


def _grade_row(grade: Grade, people: dict[tuple[str, str], str], due: datetime | None) -> tuple[object, ...]:
    late = {True: "yes", False: "no", None: "unknown" if due else ""}[grade.late]
    record = grade.sender.name, grade.time.isoformat() if grade.time else "", late, grade.attempts
    return (
        people[grade.assignment, grade.student],
        grade.assignment,
        grade.status,
        grade.points,
        grade.max_points,
        *record,
    )
