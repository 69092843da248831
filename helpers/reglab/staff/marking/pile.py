"""The answers to one written question, and every change that a TA can make to their marks.

Each change is one short transaction that reads what is there first, so TAs can work at the same time.
"""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sql
from nbgrader import api

from reglab.checking.key import Key
from reglab.errors import Refusal
from reglab.staff.course import Course, Scheme
from reglab.staff.entry import Entry, Mark
from reglab.staff.gradebook import COMMENTS, GRADES, TICKS, Book
from reglab.staff.standing import standing_of

GAP = "\n\n"


@dataclass(frozen=True)
class Answer:
    """As it stood when it was read. A change is checked against this."""

    entry: Entry
    text: str
    mark: Mark


@dataclass(frozen=True)
class Pile:
    book: Book
    scheme: Scheme
    key: Key
    sheets: dict[str, str]
    """nbgrader's id of each student's notebook, in an order that is the same for every TA and gives no name away."""
    grade_cell: str
    comment_cell: str

    def answer(self, student: str) -> Answer:
        entry = self.book.entry(self.scheme.lesson, student)
        if entry is None:
            raise Refusal("This submission has since been given to another student. Press Update results.")
        outcome = entry.assessment and entry.assessment.outcomes.get(self.key.name)
        mark = self.book.marks(entry.lesson, student).get(student, {}).get(self.key.name, Mark())
        return Answer(entry, outcome.answer if outcome else "", mark)

    def unmarked(self) -> set[str]:
        query = sql.select(GRADES.c.notebook_id).filter_by(cell_id=self.grade_cell, manual_score=None)
        waiting = set(self.book.db.scalars(query).all())
        return {student for student, sheet in self.sheets.items() if sheet in waiting}

    def rubric(self) -> dict[str, float]:
        changed = self.book.setting(self._rubric_setting, {})
        return {item: changed.get(item, points) for item, points in self.scheme.written[self.key.name].rubric.items()}

    def tick(self, seen: Answer, item: str, on: bool) -> None:
        with self._changing(seen) as mark:
            _protect_formgraders(mark)
            ticked = [each for each in self.rubric() if (on if each == item else each in mark.ticked)]
            by_hand = mark.source == "hand"
            self._store(seen.entry.student, ticked, mark.points if by_hand else self._total(ticked), by_hand)

    def score(self, seen: Answer, points: float | None) -> None:
        """A score typed by hand. With None, the ticks decide again."""
        if points is not None:
            self._check_range(points)
        with self._replacing(seen) as mark:
            total = self._total(mark.ticked) if points is None else points
            self._store(seen.entry.student, mark.ticked, total, by_hand=points is not None)

    def reset(self, seen: Answer, points: float | None) -> None:
        """Remove the ticks, leaving a zero or no mark."""
        with self._replacing(seen) as mark:
            if points is not None:
                _protect_formgraders(mark)
            self._store(seen.entry.student, [], points, by_hand=False)

    def comment(self, seen: Answer, was: str, text: str) -> None:
        with self._changing(seen) as mark:
            row = COMMENTS.update().filter_by(notebook_id=self.sheets[seen.entry.student], cell_id=self.comment_cell)
            self.book.db.execute(row.values(manual_comment=merged(mark.comment or "", was, text) or None))

    def reprice(self, item: str, points: float) -> int:
        """Change what an item is worth. Gives the number of scores that follow it."""
        self._check_range(points)
        with self._transaction():
            marks = {who: theirs.get(self.key.name) for who, theirs in self.book.marks(self.scheme.lesson).items()}
            holders = {
                who: mark.ticked
                for who, mark in marks.items()
                if mark and mark.source == "rubric" and item in mark.ticked
            }
            rubric, sheets = self.rubric() | {item: points}, _sheets(self.book, self.scheme.lesson)
            for who, ticked in holders.items():
                self._store(who, ticked, self._total(ticked, rubric), by_hand=False, sheet=sheets[who])
            self.book.set_setting(self._rubric_setting, self.book.setting(self._rubric_setting, {}) | {item: points})
        return len(holders)

    @property
    def _rubric_setting(self) -> str:
        return f"rubric {self.scheme.lesson} {self.key.name}"

    def _check_range(self, points: float) -> None:
        if not 0 <= points <= self.key.points:
            raise Refusal(f"This question is worth {self.key.points:g}. Give a number from 0 to {self.key.points:g}.")

    def _total(self, ticked: Sequence[str], rubric: dict[str, float] | None = None) -> float | None:
        """No ticks is no mark, so that a tick made and undone does not leave a zero."""
        earned = sum(points for item, points in (rubric or self.rubric()).items() if item in ticked)
        return min(round(earned, 4), self.key.points) if ticked else None

    def _store(self, student: str, ticked: Sequence[str], points: float | None, by_hand: bool, sheet: str = "") -> None:
        grade = GRADES.update().filter_by(notebook_id=sheet or self.sheets[student], cell_id=self.grade_cell)
        self.book.db.execute(grade.values(manual_score=points, needs_manual_grade=points is None))
        whose = {"lesson": self.scheme.lesson, "student": student, "exercise": self.key.name}
        self.book.db.execute(TICKS.delete().filter_by(**whose))
        if points is not None:
            self.book.db.execute(TICKS.insert().values(**whose, ticked=list(ticked), points=points, by_hand=by_hand))

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            # SQLite would otherwise lock at the first write, after the reads that the write depends on.
            self.book.db.execute(sql.text("BEGIN IMMEDIATE"))
            yield
            self.book.db.commit()
        finally:
            self.book.db.rollback()

    @contextlib.contextmanager
    def _changing(self, seen: Answer) -> Iterator[Mark]:
        with self._transaction():
            now = self.answer(seen.entry.student)
            if now.text.split() != seen.text.split():
                raise Refusal("Not saved: the student has handed in a new answer, which is now shown.")
            yield now.mark

    @contextlib.contextmanager
    def _replacing(self, seen: Answer) -> Iterator[Mark]:
        with self._changing(seen) as mark:
            if (mark.points, mark.ticked) != (seen.mark.points, seen.mark.ticked):
                raise Refusal("Not saved: someone else has just marked this. Look at their mark, then try again.")
            yield mark


def _protect_formgraders(mark: Mark) -> None:
    """One stray key should not replace it."""
    if mark.points is not None and mark.source == "formgrader":
        raise Refusal("This was marked in Formgrader. To mark it afresh, press Clear mark first.")


def merged(stored: str, was: str, text: str) -> str:
    """The comment after one TA has turned `was` into `text`. Whatever another has written meanwhile is kept."""
    if stored == was:
        return text
    before, found, after = f"{GAP}{stored}{GAP}".rpartition(f"{GAP}{was}{GAP}")
    parts = [before.removeprefix(GAP), text, after.removesuffix(GAP)] if was and found else [stored, text]
    return GAP.join(filter(None, parts))


def piles(course: Course, book: Book) -> list[Pile]:
    """One for each written question that anybody has answered. A blank answer has its zero already."""
    found = []
    for lesson in sorted({lesson for lesson, _ in book.students()}):
        entries = [entry for entry in book.entries(lesson) if entry.assessment]
        if not entries:
            continue
        scheme, sheets = course.stored_scheme(lesson), _sheets(book, lesson)
        notebook = book.nbgrader.find_notebook(lesson, lesson)
        grade_cells = {cell.name: cell.id for cell in notebook.grade_cells}
        comment_cells = {cell.name: cell.id for cell in notebook.solution_cells}
        for key in (key for key in scheme.secret if key.name in scheme.written):
            students = [entry.student for entry in entries if standing_of(entry, [key], {}).status == "to_mark"]
            students.sort(key=lambda student: hashlib.sha256(f"{key.name} {sheets[student]}".encode()).digest())
            if students:
                theirs = {student: sheets[student] for student in students}
                found.append(Pile(book, scheme, key, theirs, grade_cells[key.name], comment_cells[key.name]))
    return found


def _sheets(book: Book, lesson: str) -> dict[str, str]:
    query = (
        sql.select(api.SubmittedAssignment.student_id, api.SubmittedNotebook.id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
        .join(api.Notebook, api.SubmittedNotebook.notebook_id == api.Notebook.id)
        .where(api.Notebook.name == lesson)
    )
    return {row.student_id: row.id for row in book.db.execute(query)}
