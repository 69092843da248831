"""The term at a glance: each student against each assignment."""

import statistics
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from reglab.staff.gradebook import Grade

LOW, FALL = 0.5, 0.25


@dataclass(frozen=True)
class StudentRow:
    """One student's grades across the term."""

    label: str
    grades: list[Grade | None]
    concern: str


def share(grade: Grade) -> float:
    """The share earned of the points decided so far, so that unmarked answers do not read as zeros."""
    possible = sum(score.max_points for score in grade.scores if score.points is not None)
    return max(grade.points or 0.0, 0.0) / possible if possible else 0.0


def term_rows(
    assignments: list[str], grades: list[Grade], people: Mapping[tuple[str, str], str], absent: Mapping[str, list[str]]
) -> list[StudentRow]:
    """One row for each person, with those in trouble first. `absent` has the names on each sheet that have no work."""
    by_person: dict[str, dict[str, Grade]] = defaultdict(dict)
    for grade in grades:
        by_person[people[grade.assignment, grade.student]][grade.assignment] = grade
    never = set.intersection(*(set(absent[name]) for name in assignments)) if assignments else set()
    rows = [StudentRow(name, [None for _ in assignments], "Has handed nothing in.") for name in never]
    for person, theirs in by_person.items():
        name, weeks = list(theirs.values())[-1].sender.name, [theirs.get(assignment) for assignment in assignments]
        rows.append(StudentRow(person if name in ("", person) else f"{name} ({person})", weeks, _concern(weeks)))
    return sorted(rows, key=lambda row: (not row.concern, row.label.casefold()))


def _concern(weeks: list[Grade | None]) -> str:
    shares = [share(grade) for grade in weeks if grade and grade.scores]
    concerns = [f"Missing {weeks.count(None)}."] if None in weeks else []
    if unreadable := sum(grade.status == "unreadable" for grade in weeks if grade):
        concerns.append(f"Unreadable {unreadable}.")
    if len(shares) > 1 and max(shares[-2:]) < LOW:
        concerns.append(f"Falling behind: under {LOW:.0%} twice running.")
    elif len(shares) > 1 and shares[-1] <= (usual := statistics.mean(shares[:-1])) - FALL:
        concerns.append(f"Falling behind: {shares[-1]:.0%} after an average of {usual:.0%}.")
    return " ".join(concerns)
