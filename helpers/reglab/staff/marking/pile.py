"""The answers to one written question, and every change that a TA can make to their marks.

Each change is one short transaction that reads what is there first, so TAs can work at the same time.
"""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from reglab.checking.key import Key
from reglab.errors import Refusal
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Gradebook, Mark, Submission, grade_of

GAP = "\n\n"


@dataclass(frozen=True)
class Answer:
    """As it stood when it was read. A change is checked against this."""

    entry: Submission
    text: str
    mark: Mark


@dataclass(frozen=True)
class Pile:
    book: Gradebook
    scheme: Assignment
    key: Key
    sheets: list[str]
    """The students, in an order that is the same for every TA and gives no name away."""

    def answer(self, student: str) -> Answer:
        entry = self.book.submission(self.scheme.name, student)
        if entry is None:
            raise Refusal("This submission has since been given to another student. Press Update results.")
        outcome = entry.result and entry.result.outcomes.get(self.key.name)
        mark = self.book.marks(entry.assignment, student).get(student, {}).get(self.key.name, Mark())
        return Answer(entry, outcome.answer if outcome else "", mark)

    def unmarked(self) -> set[str]:
        marks = self.book.marks(self.scheme.name)
        return {who for who in self.sheets if marks.get(who, {}).get(self.key.name, Mark()).points is None}

    def rubric(self) -> dict[str, float]:
        changed = self.book.rubric(self.scheme.name, self.key.name)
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
            text = merged(mark.comment or "", was, text)
            self.book.set_mark(self.scheme.name, seen.entry.student, self.key.name, replace(mark, comment=text or None))

    def reprice(self, item: str, points: float) -> int:
        """Change what an item is worth. Gives the number of scores that follow it."""
        self._check_range(points)
        with self.book.transaction():
            marks = {who: theirs.get(self.key.name) for who, theirs in self.book.marks(self.scheme.name).items()}
            holders = {
                who: mark.ticked
                for who, mark in marks.items()
                if mark and mark.source == "rubric" and item in mark.ticked
            }
            changed = self.book.rubric(self.scheme.name, self.key.name) | {item: points}
            self.book.set_rubric(self.scheme.name, self.key.name, changed)
            for who, ticked in holders.items():
                self._store(who, ticked, self._total(ticked), by_hand=False)
        return len(holders)

    def _check_range(self, points: float) -> None:
        if not 0 <= points <= self.key.points:
            raise Refusal(f"This question is worth {self.key.points:g}. Give a number from 0 to {self.key.points:g}.")

    def _total(self, ticked: Sequence[str], rubric: dict[str, float] | None = None) -> float | None:
        """No ticks is no mark, so that a tick made and undone does not leave a zero."""
        earned = sum(points for item, points in (rubric or self.rubric()).items() if item in ticked)
        return min(round(earned, 4), self.key.points) if ticked else None

    def _store(self, student: str, ticked: Sequence[str], points: float | None, by_hand: bool) -> None:
        mark = replace(
            self.answer(student).mark, points=points, ticked=tuple(ticked), source="hand" if by_hand else "rubric"
        )
        self.book.set_mark(self.scheme.name, student, self.key.name, mark)

    @contextlib.contextmanager
    def _changing(self, seen: Answer) -> Iterator[Mark]:
        with self.book.transaction():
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


def piles(book: Gradebook) -> list[Pile]:
    """One for each written question that anybody has answered. A blank answer has its zero already."""
    found = []
    for assignment in filter(None, map(book.assignment, book.assignment_names())):
        grades = [grade_of(submission, assignment, None, {}) for submission in book.submissions(assignment.name)]
        for key in assignment.keys:
            students = [g.student for g in grades if any(s.exercise == key.name and s.points is None for s in g.scores)]
            students.sort(key=lambda student: hashlib.sha256(f"{key.name} {student}".encode()).digest())
            if students:
                found.append(Pile(book, assignment, key, students))
    return found
