"""What the page and the server say to each other. An edit names what it is for, and what it was made on."""

import hashlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

MAX_COMMENT = 20_000
DECISIONS = "needs a human"
"""The name of the list that is no exercise's."""
Id = Annotated[str, Meta(min_length=1, max_length=64)]
Choice = Literal["open", "accepted", "dismissed"]


class Entry(Struct, frozen=True):
    """The whole of a mark as a TA enters it. What its ticks add up to is left out, since items can be repriced."""

    ticked: tuple[str, ...] = ()
    typed: float | None = None
    zero: bool = False
    comment: str = ""
    formgrader: bool = False
    """Whether `typed` was typed in Formgrader."""


class MarkEdit(Struct, frozen=True, tag="mark"):
    """A change to one mark."""

    id: Id
    assignment: str
    list: str
    row: str
    version: str
    """Of the answer that was on screen."""
    was: Entry
    now: Entry


class PriceEdit(Struct, frozen=True, tag="price"):
    """A change to what one rubric item is worth."""

    id: Id
    assignment: str
    list: str
    item: str
    was: float
    now: float


class DecisionEdit(Struct, frozen=True, tag="decision"):
    """A decision on something that needs a human."""

    id: Id
    assignment: str
    row: str
    version: str
    was: Choice
    now: Choice


Edit = MarkEdit | PriceEdit | DecisionEdit


class Seat(Struct, frozen=True):
    """Where one page is."""

    page: Id
    turn: int
    """Rises with each request, so that one that comes late is known."""
    assignment: str = ""
    list: str = ""
    row: str = ""
    reserved: tuple[str, ...] = ()
    """The unmarked rows that it will go to next, which no other page is given."""
    mood: Literal["working", "waiting", "hidden", "leaving"] = "working"
    """A page is waiting when it has no row to show until it is given one."""


class Request(Struct, frozen=True):
    """What a page sends: where it is, and its unsaved edits."""

    seat: Seat
    edits: list[Edit] = []
    cards: dict[str, str] = {}
    """The stamp of each card of this list that the page already has."""
    overview: bool = False
    """Whether to count the lists of every assignment."""


class Row(Struct, frozen=True):
    """One answer or decision in a list."""

    id: str
    name: str
    stamp: str
    """Changes when its card does."""
    entry: Entry | Choice
    needs: bool = True
    """Whether it waits for a TA until something is entered."""
    automatic: float | None = None
    extra: float | None = None

    @property
    def waits(self) -> bool:
        """Whether a TA has yet to deal with it."""
        entry = self.entry
        if isinstance(entry, str):
            return entry == "open"
        return self.needs and not (entry.ticked or entry.zero or entry.typed is not None)


class Card(Struct, frozen=True):
    """What is shown of one row, as HTML that holds no script."""

    stamp: str
    version: str
    body: str
    reference: str
    old: Entry | None = None
    """The mark that an earlier answer had."""


class Heading(Struct, frozen=True):
    """One list: the answers to an exercise, or an assignment's decisions."""

    assignment: str
    list: str
    title: str
    kind: Literal["written", "automatic", "decisions"]
    points: float = 0
    left: int = 0


class Reply(Struct, frozen=True):
    """What a page is sent back."""

    refusals: dict[str, str]
    """For each edit, why it was not saved. Empty if it was."""
    headings: list[Heading]
    heading: Heading | None = None
    rubric: list[tuple[str, str, float]] = []
    """Each item's text, HTML and points."""
    rows: list[Row] = []
    cards: dict[str, Card] = {}
    reserved: tuple[str, ...] = ()
    share: int = 0
    """How many of its reserved rows the page should keep."""
    open_elsewhere: list[str] = []


class Chosen(Struct, frozen=True):
    """Which of a student's notebooks counts."""

    assignment: str
    student: str
    digest: str


def fingerprint(*parts: object) -> str:
    """A short digest of plain data."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]
