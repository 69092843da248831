"""What the gradebook keeps of one student's work on one assignment. A new field needs a default."""

from datetime import datetime
from typing import Literal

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


class OldMark(Struct, frozen=True):
    """A mark that was given to an answer that the student has since changed. It counts again if that answer returns."""

    exercise: str
    answer: str
    """A digest of the answer's words."""
    mark: Mark
    out_of: float
    settled: bool = False
    """Whether a TA has since let a grade through without it."""
    automatic: str = ""
    """How the answer was judged. The same words can be judged anew when an answer that they build on changes."""


class GradedWith(Struct, frozen=True):
    """All that a result depends on. The notebook is run again when any of it changes."""

    file: str
    version: str
    timeout: float
    memory: int


class Submission(Struct, frozen=True):
    """One student's or group's work on one assignment, with its last result."""

    student: str
    """The name of the student's folders, and their id in nbgrader."""
    assignment: str
    sender: Sender
    members: list[Sender] = []
    """Who gets its grade, if it is a group's."""
    feedback_name: str = ""
    digest: str = ""
    """SHA-256 of the notebook that is graded."""
    seen: list[str] = []
    """The digest of every different file that the student has handed in."""
    time: datetime | None = None
    order: float | None = None
    """The LMS's time or upload number, which is greater for a later file."""
    zipped: datetime | None = None
    """The file's date in its zip, which is all that Moodle gives."""
    late: bool | None = None
    """As the LMS flags it."""
    trouble: Literal["", "unreadable", "ambiguous"] = ""
    """Why there is no one notebook to grade, if there is not."""
    candidates: list[tuple[str, str]] = []
    """While it is ambiguous: each notebook's name in the download, and its digest. They are in superseded/."""
    draft: bool = False
    """Whether the LMS says that it was uploaded but never submitted."""
    doubt: str = ""
    """Why its result should not be trusted until a TA has looked."""
    typed_id: str = ""
    """The id in the notebook, which decides the numbers of its problems."""
    id_doubt: str = ""
    accepted: str = ""
    """The digest of a held notebook whose grade a TA has let through."""
    notes: list[str] = []
    graded_with: GradedWith | None = None
    result: NotebookResult | None = None
    old_marks: list[OldMark] = []

    @property
    def hold(self) -> str:
        """Why its grade waits for a TA, if it does."""
        doubt = (
            self.doubt
            or self.id_doubt
            or ("The LMS has this as a draft, which was never submitted." if self.draft else "")
        )
        return doubt if self.accepted != self.digest else ""

    def old_mark(self, exercise: str) -> Mark | None:
        """The last mark that an earlier answer to this exercise had."""
        return next((old.mark for old in reversed(self.old_marks) if old.exercise == exercise), None)
