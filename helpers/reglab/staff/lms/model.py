"""What passes between the grader and its two ends."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

System = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "nbgrader", "folder"]
Problem = tuple[str, str]  # who or which path, and why a human is needed


class Sender(Struct, frozen=True):
    """The student or group that handed work in, as one system knows them."""

    system: System
    id: str
    name: str
    email: str = ""
    other_ids: tuple[str, ...] = ()  # from their row of a sheet

    @property
    def label(self) -> str:
        """The name and id, to show to a TA."""
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Submitted:
    """One file that was handed in, with all that is known of it."""

    sender: Sender
    origin: str  # the path inside the download
    time: datetime | None
    order: float | None  # greater is later, within one student
    late: bool | None
    feedback_name: str  # where the feedback page sits in a zip for Canvas or Moodle
    read: Callable[[], bytes]  # thread-safe while the download is open; may refuse this one file
    zipped: datetime | None = None  # its date in a zip
    assignment: str = ""  # the folder that names one, in nbgrader's layout
    members: tuple[Sender, ...] = ()  # who gets its grade, if it is a group's
    draft: bool = False  # uploaded, but never submitted


@dataclass(frozen=True)
class Download:
    """The files that an LMS gave, and what was wrong with them."""

    system: System
    files: list[Submitted]
    problems: list[Problem]
    single: bool = False  # one file, which a TA has picked out


@dataclass(frozen=True)
class Earned:
    """What one student is to be given in a sheet."""

    sender: Sender
    points: float | None
    max_points: float
    waiting: str = ""  # why there is no grade yet, as in "still to mark"


@dataclass(frozen=True)
class FilledSheet:
    """A sheet with one column filled in, and how that went."""

    content: bytes
    filled: int
    left: Counter[str]  # how many cells were left as they were, by reason
    problems: list[Problem]
    absent: list[str]  # the names of those who handed nothing in
