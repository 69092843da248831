"""The list of who needs a human, and which of its notes a TA has dismissed."""

import hashlib
from collections.abc import Iterable

from reglab.staff.gradebook import Grade, Gradebook
from reglab.staff.lms import Problem


def needs_a_human(book: Gradebook, assignment: str, grades: Iterable[Grade]) -> list[Problem]:
    """Every note on an assignment that no TA has dismissed."""
    found, gone = undismissed(book, [assignment], problems_of(book, assignment)), dismissed(book, assignment)
    for grade in (grade for grade in grades if grade.assignment == assignment):
        for note in (note for note in grade.notes if note_key(grade.student, note, grade.attempts) not in gone):
            is_hold = grade.status == "held" and note == grade.notes[-1]
            settle = f" Let its grade through in `reglab mark`, or with --accept {grade.student}." if is_hold else ""
            found.append((f"{grade.sender.label}, {assignment}", note + settle))
    return found


def problems_of(book: Gradebook, assignment: str) -> list[Problem]:
    """What was wrong with an assignment's last download, and with its sheets."""
    kinds = ("download problems", "problems")
    return [problem for kind in kinds for problem in book.value(f"{kind} {assignment}", list[Problem], [])]


def undismissed(book: Gradebook, assignments: Iterable[str], problems: Iterable[Problem]) -> list[Problem]:
    """Those problems of a download or a sheet that no TA has dismissed."""
    gone = {key for name in assignments for key in dismissed(book, name)}
    return [(who, why) for who, why in problems if note_key(who, why) not in gone]


def note_key(who: str, note: str, attempts: int = 0) -> str:
    """The key by which a dismissal is remembered. The same note on a student's next file is a new one."""
    return hashlib.sha256(repr((who, note, attempts)).encode()).hexdigest()[:16]


def dismissed(book: Gradebook, assignment: str) -> set[str]:
    """The keys of an assignment's dismissed notes."""
    return book.value(f"dismissed {assignment}", set[str], set())


def set_dismissed(book: Gradebook, assignment: str, keys: set[str]) -> None:
    """Remember which of an assignment's notes are dismissed."""
    book.set_value(f"dismissed {assignment}", sorted(keys))
