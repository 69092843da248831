"""One assignment's submissions, kept in memory without their long texts, and read again only when they change."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from reglab.checking.key import Key
from reglab.errors import Refusal
from reglab.runner.run_notebook import Outcome
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Gradebook, Submission
from reglab.staff.marking.messages import fingerprint


@dataclass(frozen=True)
class Outline:
    """A submission in which each answer is replaced by a digest of its words."""

    revision: int
    submission: Submission

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """The outcome of each exercise, if they come from the notebook that counts."""
        s = self.submission
        current = not s.trouble and s.graded_with and s.graded_with.file == s.digest
        return s.result.outcomes if s.result and current else {}


@dataclass
class Classwork:
    """An assignment and the outline of each of its submissions."""

    book: Gradebook
    assignment: Assignment
    revision: str
    outlines: dict[str, Outline] = field(default_factory=dict)

    def key(self, exercise: str) -> Key:
        """An exercise's key, for its title and points."""
        if key := next((key for key in self.assignment.secret if key.name == exercise), None):
            return key
        raise Refusal(f"{self.assignment.name} no longer has the exercise {exercise}.")

    def whole(self, student: str) -> Submission:
        """A submission with all its texts."""
        if submission := self.book.submission(self.assignment.name, student):
            return submission
        raise Refusal(f"{student} has handed nothing in.")


class ClassworkCache:
    """Gives each assignment's Classwork as the gradebook now has it."""

    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self._kept: dict[str, Classwork] = {}

    def get(self, name: str) -> Classwork:
        """An assignment's work, with whatever has changed since the last call read again."""
        work, revision = self._kept.get(name), self.book.assignment_revision(name)
        if not work or work.revision != revision:
            if not (assignment := self.book.assignment(name)):
                raise Refusal(f"{name} is not set in this course.")
            work = self._kept[name] = Classwork(self.book, assignment, revision)
        revisions = self.book.submission_revisions(name)
        for removed in work.outlines.keys() - revisions.keys():
            del work.outlines[removed]
        for student, number in revisions.items():
            if student not in work.outlines or work.outlines[student].revision != number:
                work.outlines[student] = Outline(number, _without_texts(work.whole(student)))
        return work


def _without_texts(submission: Submission) -> Submission:
    if not (result := submission.result):
        return submission
    outcomes = {name: replace(o, answer=fingerprint(o.answer.split())) for name, o in result.outcomes.items()}
    return replace(submission, result=replace(result, outcomes=outcomes, other_code=[], other_text=[]))
