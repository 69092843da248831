"""Who is the same person from one week to the next. Most systems have a lasting id, but Moodle has none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from reglab.staff.gradebook import Grade


def for_each_student(grades: Iterable[Grade]) -> list[Grade]:
    """The grades, with a copy of a group's for each of its members."""
    return [
        replace(grade, student=f"{grade.student}/{member.id}", sender=member) if grade.members else grade
        for grade in grades
        for member in grade.members or [grade.sender]
    ]


def person_ids(grades: Sequence[Grade]) -> dict[tuple[str, str], str]:
    """The id in results/ of each (assignment, student). A Moodle student's is the worksheet's email."""
    ids = {(grade.assignment, grade.student): grade.sender.name for grade in grades if grade.members}
    grades = for_each_student(grades)
    ids |= {(grade.assignment, grade.student): grade.sender.id for grade in grades}
    namesakes: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for grade in grades:
        if grade.sender.system in ("moodle", "brightspace"):
            namesakes[grade.sender.system, grade.sender.name.casefold()].append(grade)
    for group in namesakes.values():
        emails = {grade.sender.email.casefold() for grade in group} - {""}
        # A name stands in for a missing email only if nothing shows that two people bear it.
        one_person = len(emails) < 2 and max(Counter(grade.assignment for grade in group).values()) == 1
        shared = min(emails or (grade.sender.id for grade in group), key=lambda text: (len(text), text))
        for grade in group:
            own = grade.sender.email.casefold() or grade.sender.id
            ids[grade.assignment, grade.student] = shared if one_person else own
    return ids
