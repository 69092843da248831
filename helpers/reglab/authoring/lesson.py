"""A lesson as data: its passages and its exercises."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reglab.authoring.records import Record
from reglab.checking.kinds import KINDS
from reglab.checking.kinds.base import Kind

BEGIN, END = "BEGIN SOLUTION", "END SOLUTION"


@dataclass(frozen=True)
class Passage:
    """A cell that belongs to no exercise."""

    cell_type: str
    source: str
    name: str = ""
    """What exercises call it in their `uses`. Several cells may share one."""
    uses: tuple[str, ...] = ()
    reveals: tuple[str, ...] = ()
    """The exercises whose answers it gives away."""
    extra: bool = False
    """Whether it is left out of the lesson's notebook, and kept for assignments."""
    halfway: bool = False
    """Whether the second half of the lesson starts here."""


@dataclass(frozen=True)
class Exercise:
    """One exercise: its prompt, its answer cell, its record and the reasoning of its solution."""

    name: str
    lesson: str
    position: int
    title: str
    prompt: str
    source: str
    """The answer cell, markers included."""
    record: Record
    record_file: Path
    where: str
    """The record's file and line."""
    uses: tuple[str, ...] | None = None
    """The passages and exercises that it needs. None, where they are not declared, means every passage above it."""
    reasoning: str = ""
    stretch: bool = False
    second_half: bool = False
    extra: bool = False
    shows: str = ""
    """A cell to go under the prompt, which shows each student their own numbers."""

    @property
    def kind(self) -> Kind:
        """How answers to it are taken and judged."""
        return KINDS[self.record.kind]

    @property
    def worked(self) -> str:
        """The answer cell with its answer, and without the markers."""
        return "\n".join(line for line in self.source.split("\n") if BEGIN not in line and END not in line).strip()


@dataclass(frozen=True)
class Lesson:
    """A lesson or an assignment, with its passages and exercises in order."""

    name: str
    title: str
    about: dict[str, Any]
    """From the header: minutes, needs, summary and topics."""
    items: list[Passage | Exercise]

    @property
    def exercises(self) -> list[Exercise]:
        """Every exercise, the extra ones included."""
        return [item for item in self.items if isinstance(item, Exercise)]

    @property
    def set_up(self) -> Passage | None:
        """The first code cell, which holds the imports."""
        return next((item for item in self.items if isinstance(item, Passage) and item.cell_type == "code"), None)
