"""The course's database: nbgrader's tables, and ours beside them. No other package knows what SQL is."""

from reglab.staff.gradebook.database import Gradebook
from reglab.staff.gradebook.grade import Change, Grade, Score, grade_of, reason_held
from reglab.staff.gradebook.nbgrader_tables import COURSE_ID
from reglab.staff.gradebook.submission import GradedWith, Mark, Submission

__all__ = [
    "COURSE_ID",
    "Change",
    "Grade",
    "Gradebook",
    "GradedWith",
    "Mark",
    "Score",
    "Submission",
    "grade_of",
    "reason_held",
]
