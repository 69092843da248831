"""What the course folder remembers of one student's work on one lesson."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from reglab.runner.run_notebook import NotebookResult
from reglab.staff.lms import Sender


class Mark(Struct, frozen=True):
    """What a TA entered for one exercise, in Formgrader or `reglab mark`."""

    points: float | None = None
    extra: float | None = None
    comment: str | None = None
    ticked: tuple[str, ...] = ()
    """The rubric items that the answer earned."""
    source: Literal["formgrader", "rubric", "hand"] = "formgrader"
    """Where `points` came from. The last two are `reglab mark`."""


class Entry(Struct, frozen=True):
    """Stored as JSON in the gradebook: a new field needs a default, so that old course folders still open."""

    student: str
    """The name of the student's folders, and their id in nbgrader."""
    lesson: str
    sender: Sender
    feedback_name: str = ""
    digest: str = ""
    """Of the file that counts."""
    attempts: list[str] = []
    """The digest of every different file seen."""
    time: datetime | None = None
    order: Any = None
    late: bool | None = None
    held: Literal["", "unreadable", "ambiguous"] = ""
    """Why the work cannot be graded, if it cannot."""
    corrected: bool = False
    """Whether the TA has put a file of their own in place of the one from the LMS."""
    notes: list[str] = []
    stamp: str = ""
    """Of the file, the lesson and the limits that `assessment` came from."""
    assessment: NotebookResult | None = None
    old_marks: dict[str, Mark] = {}
    """Marks that were given to an answer that has since been changed."""
