"""What the judge says of one answer."""

from typing import Literal

from msgspec import Struct

from reglab.checking.key import Key

Status = Literal["correct", "partial", "wrong", "blank", "error", "timeout", "to_mark"]
PASSING = ("correct", "to_mark")
# The diagnosis of a correct function whose result has an axis of length one that was not asked for.
EXTRA_AXIS = "extra_axis"

# A symbol and a word for each status, so that colour never stands alone.
LOOKS: dict[str, tuple[str, str, str]] = {
    "correct": ("✓", "Correct", "#1a9850"),
    "partial": ("◐", "Partly right", "#d98200"),
    "wrong": ("✗", "Not yet", "#d98200"),
    "error": ("!", "Error", "#d73027"),
    "timeout": ("!", "Ran too long", "#d73027"),
    "blank": ("○", "Not attempted", "#8a8f98"),
    "to_mark": ("✎", "Marked later", "#3d85c6"),
    "hint": ("?", "Hint", "#3d85c6"),
    "solution": ("≡", "Solution", "#8560b5"),
    "practice": ("✎", "Practice", "#3d85c6"),
    "waiting": ("○", "Waiting", "#8a8f98"),
    "unchecked": ("·", "Not checked yet", "#8a8f98"),
    "unwritten": ("○", "Blank when last saved", "#d98200"),
    "lost_picture": ("!", "Picture missing", "#d98200"),
    "unseen": ("✎", "Marked by a person", "#8a8f98"),
}


class Row(Struct, frozen=True, omit_defaults=True):
    """One line of a student's working, typeset, with what was found about it."""

    latex: str
    """A line that carries on from the one above starts with its relation, as in "= a + b"."""
    text: str
    """The line as it was typed, for places that show no mathematics."""
    note: str = ""
    look: str = "correct"
    """A name in LOOKS."""


class MarkedCode(Struct, frozen=True):
    """A line that the student typed, with the characters from `start` to `end` marked."""

    line: str
    start: int
    end: int
    note: str = ""


class Verdict(Struct, frozen=True, omit_defaults=True):
    """`message` and `notes` are our prose and never quote an input or a result; `evidence` is plain text that may."""

    status: Status
    message: str = ""
    mistake: str = ""
    diagnosis: str = ""
    evidence: str = ""
    latex: str = ""
    share: float = 0.0
    notes: list[str] = []
    rows: list[Row] = []
    code: list[MarkedCode] = []


def points(verdict: Verdict, key: Key) -> float:
    """The points that a verdict earns."""
    return round(key.points * verdict.share, 4)
