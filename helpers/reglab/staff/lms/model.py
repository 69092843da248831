"""What passes between the grader and its two ends."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

System = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "nbgrader", "folder"]
Problem = tuple[str, str]  # who or which path, and why a human is needed


class Sender(Struct, frozen=True):
    system: System
    id: str
    name: str
    email: str = ""

    @property
    def label(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Submitted:
    sender: Sender
    origin: str  # the path inside the download
    time: datetime | None
    order: tuple | None  # greater is later, within one student
    late: bool | None
    feedback_name: str  # where the feedback page sits in a zip for Canvas or Moodle
    read: Callable[[], bytes]  # thread-safe while the download is open; may refuse this one file


@dataclass(frozen=True)
class Download:
    system: System
    files: list[Submitted]
    problems: list[Problem]


@dataclass(frozen=True)
class Score:
    sender: Sender
    points: float | None
    max_points: float
    reason: str = ""  # "unreadable" or "to_mark" keeps the points out of the sheet


@dataclass(frozen=True)
class FilledSheet:
    content: bytes
    filled: int
    left: dict[str, int]  # "absent", "excused", "unreadable", "still to mark": those that occur
    problems: list[Problem]
