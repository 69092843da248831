"""Which answers students may not see yet."""

from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Gradebook

FIRST_LESSON_COUNTS = "first lesson counts"
"""What the gradebook remembers once the first lesson has been set by name. Until then it is only practice."""


def withheld_exercises(book: Gradebook, assignment: Assignment) -> set[str]:
    """All of its exercises until it is released, and after that those that still count in another assignment."""
    if not book.settings(assignment.name).answers_released:
        return {key.name for key in assignment.secret}
    return {exercise for shared in still_counting(book, assignment).values() for exercise in shared}


def still_counting(book: Gradebook, assignment: Assignment) -> dict[str, list[str]]:
    """For each other assignment that is not released, the exercises of this one that earn points in it."""
    names = (name for name in book.assignment_names() if name != assignment.name)
    others = filter(None, (book.assignment(name) for name in names if not book.settings(name).answers_released))
    own = {key.name for key in assignment.secret}
    shared = {other.name: [key.name for key in other.keys if key.points and key.name in own] for other in others}
    return {name: exercises for name, exercises in shared.items() if exercises}
