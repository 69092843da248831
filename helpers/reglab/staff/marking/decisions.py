"""What needs a human, as things to decide: a held grade, a choice of notebooks, or a note to read and dismiss."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.staff.gradebook import Grade, grade_of, reason_held
from reglab.staff.marking.classwork import Classwork
from reglab.staff.marking.marks import Marks
from reglab.staff.marking.messages import Choice, DecisionEdit, Row, fingerprint
from reglab.staff.results.triage import dismissed, note_key, problems_of, set_dismissed


@dataclass(frozen=True)
class Decision:
    """One thing for a TA to decide."""

    kind: Literal["held", "files", "note"]
    id: str
    text: str
    who: dict[str, str]
    """Whom it concerns, by the key under which each one's note is dismissed. One note may concern many."""
    choice: Choice
    grade: Grade | None = None
    """One student's, as it would be if it were let through."""

    @property
    def version(self) -> str:
        """A digest that changes when the thing to be decided does."""
        return fingerprint(sorted(self.who), self.grade and self.grade.graded_with)

    @property
    def row(self) -> Row:
        """Its line in the page's list."""
        name = f"{len(self.who)} students" if len(self.who) > 1 else "".join(self.who.values())
        return Row(self.id, name, fingerprint(self.version, self.grade), self.choice)


def decisions_of(work: Classwork, marks: Marks) -> list[Decision]:
    """An assignment's decisions, those already made among them, with the weightiest first."""
    assignment, gone = work.assignment, dismissed(work.book, work.assignment.name)
    found, notes = [], defaultdict[str, dict[str, str]](dict)
    for student, outline in sorted(work.outlines.items()):
        s, theirs = outline.submission, marks.get(student, {})
        hold = reason_held(replace(s, accepted=""), assignment, theirs) if outline.outcomes else ""
        if outline.outcomes and not (hold or s.notes or s.old_marks or (s.result and s.result.notes)):
            continue
        grade = grade_of(replace(s, accepted=s.digest), assignment, None, theirs)
        # The last note of an ambiguous submission is the one that names its files.
        others, text = (grade.notes[:-1], grade.notes[-1]) if s.candidates else (grade.notes, hold)
        for note in others:
            notes[note][note_key(student, note, grade.attempts)] = s.sender.label
        if text:
            key, accepted = note_key(student, text, grade.attempts), hold and s.accepted == s.digest
            choice: Choice = "accepted" if accepted else "dismissed" if key in gone else "open"
            found.append(Decision("held" if hold else "files", student, text, {key: s.sender.label}, choice, grade))
    for who, why in problems_of(work.book, assignment.name):
        notes[why][note_key(who, why)] = who
    return found + [
        Decision("note", f"/{fingerprint(text)}", text, whom, "dismissed" if whom.keys() <= gone else "open")
        for text, whom in notes.items()
    ]


def decide(work: Classwork, edit: DecisionEdit) -> None:
    """Store a TA's decision, if what was decided on is still what they saw."""
    book, name = work.book, work.assignment.name
    decision = next((each for each in decisions_of(work, book.marks(name)) if each.id == edit.row), None)
    if not decision or decision.version != edit.version:
        raise Refusal("This changed while you were looking at it.")
    if decision.choice not in (edit.was, edit.now):
        raise Refusal("Someone else decided this before your decision arrived.")
    if decision.kind == "held":
        submission = work.whole(decision.id)
        book.save([replace(submission, accepted=submission.digest if edit.now == "accepted" else "")])
    elif edit.now == "accepted":
        raise Refusal("Only a held grade can be let through.")
    others = dismissed(book, name) - decision.who.keys()
    set_dismissed(book, name, others | decision.who.keys() if edit.now == "dismissed" else others)
