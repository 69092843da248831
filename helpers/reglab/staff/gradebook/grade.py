"""A submission's grade, once the TA's marks are laid over the automatic scores."""

import hashlib
import re
from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from reglab.checking.key import Key
from reglab.checking.verdict import Status, points
from reglab.runner.run_notebook import Outcome
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook.submission import GradedWith, Mark, Submission
from reglab.staff.lms import Sender


class Score(Struct, frozen=True):
    """How one exercise went."""

    exercise: str
    status: Status
    points: float | None
    """None while it waits to be marked."""
    max_points: float
    mistake: str = ""
    wording: str = ""
    """A digest of a written answer's words, by which identical ones are noticed."""


class Grade(Struct, frozen=True):
    """One student's grade for one assignment. The last one published is stored, and results/ lists those."""

    student: str
    assignment: str
    sender: Sender
    status: str
    """One of graded, to_mark, held, unreadable, ambiguous and ungraded."""
    points: float | None
    max_points: float
    time: datetime | None
    late: bool | None
    attempts: int
    scores: list[Score]
    notes: list[str]
    graded_with: GradedWith | None
    members: list[Sender] = []
    """Who gets it, if it is a group's."""
    was_given: bool = False
    """Whether this or any earlier grade of the student's for the assignment has been given out."""

    @property
    def given(self) -> tuple[float, float] | None:
        """The points and the maximum, if they are final and so may reach a sheet."""
        return (self.points or 0.0, self.max_points) if self.status == "graded" else None


class Change(Struct, frozen=True):
    """A change to a grade that had been given out. A grade is written as in "6.5 of 10", and is empty for none."""

    time: datetime
    student: str
    assignment: str
    old: str
    new: str
    why: str


def grade_of(submission: Submission, assignment: Assignment, due: datetime | None, marks: Mapping[str, Mark]) -> Grade:
    """The grade that a submission's last result and its marks add up to."""
    s, result = submission, submission.result
    scores: list[Score] = []
    status: str
    if s.trouble:
        status, notes = s.trouble, s.notes
    elif not result or not s.graded_with or s.graded_with.file != s.digest:
        status, notes = "ungraded", ["Grading was interrupted. Run `reglab grade` again."]
    elif hold := reason_held(s, assignment, marks):
        status, notes = "held", [*s.notes, hold]
    else:
        keys = [key for key in assignment.secret if key.name in result.outcomes]
        scores = [_score(key, result.outcomes[key.name], marks.get(key.name, Mark()), assignment) for key in keys]
        status = "to_mark" if any(score.points is None for score in scores) else "graded"
        notes = [*s.notes, *result.notes]
        for score in scores:
            if score.points is None and (old := s.old_mark(score.exercise)) and old.points is not None:
                changed = f"`{score.exercise}` was changed after it was marked."
                notes.append(f"{changed} Its old mark, {old.points:g}, no longer counts.")
    return Grade(
        s.student,
        s.assignment,
        s.sender,
        status,
        round(sum(score.points or 0.0 for score in scores), 4) if scores else None,
        sum(score.max_points for score in scores) if scores else sum(key.points for key in assignment.keys),
        s.time,
        s.time > due if due and s.time else s.late,
        len(s.seen),
        scores,
        notes,
        s.graded_with,
        s.members,
    )


def reason_held(submission: Submission, assignment: Assignment, marks: Mapping[str, Mark]) -> str:
    """Why a grade waits for a TA, if it does. One reason is that an answer whose score was overridden has changed."""
    reasons, outcomes = [submission.hold], submission.result.outcomes if submission.result else {}
    latest = {old.exercise: old for old in submission.old_marks if submission.accepted != submission.digest}
    for key in (key for key in assignment.secret if key.name in latest and key.name in outcomes and key.points):
        old, verdict = latest[key.name], outcomes[key.name].verdict
        # Version 1 did not record which answer a mark was for, and its grades have been given out.
        if key.name in assignment.written or old.mark.points is None or old.settled or old.answer == "unknown":
            continue
        given, now = round(old.mark.points * key.points / old.out_of, 4), points(verdict, key)
        if given != now and marks.get(key.name, Mark()).points is None:
            reasons.append(f"`{key.name}` was handed in again after a TA gave it {given:g}, and now scores {now:g}.")
    return " ".join(filter(None, reasons))


def wording(text: str) -> str:
    """A digest that is the same for texts that differ only in case, spacing and punctuation."""
    words = re.findall(r"[\w+/=-]+", text.casefold())
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:16] if words else ""


def _score(key: Key, outcome: Outcome, mark: Mark, assignment: Assignment) -> Score:
    status, earned = outcome.verdict.status, points(outcome.verdict, key)
    if mark.points is not None and key.points:
        earned = mark.points
        status = "correct" if earned >= key.points else "partial" if earned > 0 else "wrong"
    total = None if status == "to_mark" and key.points else earned + (mark.extra or 0.0)
    words = wording(outcome.answer) if key.name in assignment.written else ""
    mistake = "" if status == "correct" else outcome.verdict.mistake
    return Score(key.name, status, total, key.points, mistake, words)
