"""Answer keys and attempts: the plain data that the judge compares."""

from typing import Any

from msgspec import Struct


class Task(Struct, frozen=True, omit_defaults=True):
    """What to put to a student's answer. It holds no expected result, so student code may see it."""

    kind: str
    """The name of a module in `kinds`."""
    cases: list[dict[str, Any]] = []
    typeset: bool = True
    parts: list[str] = []
    dimensions: list[int] = []
    """The names of the result's parts, and how many axes each has. They are not stored: `task_of` fills them in."""


class Failure(Struct, frozen=True):
    """An exception, placed at the innermost line that the student wrote."""

    kind: str
    message: str
    line_number: int = 0
    line: str = ""
    function: str = ""


class Call(Struct, frozen=True, omit_defaults=True):
    """What one call of an answer gave or raised, and what else it did."""

    value: Any = None
    failure: Failure | None = None
    changed: list[str] = []
    printed: bool = False
    drew: bool = False


class Attempt(Struct, frozen=True, omit_defaults=True):
    """What an answer did with a task. No calls means that it was left blank."""

    calls: list[Call] = []
    latex: str = ""
    unread: list[str] = []
    uses: list[str] = []
    miscounts: bool = False
    """Whether a simulation runs one replicate more or fewer than it is asked for."""


class Target(Struct, frozen=True, omit_defaults=True):
    """One case's expected result. A simulation's is a band, on its draws' shares below `cuts` if given."""

    value: Any = None
    raises: bool = False
    low: Any = None
    high: Any = None
    cuts: Any = None
    directions: Any = None
    shape: list[int] | None = None


class KnownMistake(Struct, frozen=True):
    """A named mistake, with its message and what it gives on each case."""

    name: str
    message: str
    targets: list[Target]


class Label(Struct, frozen=True, omit_defaults=True):
    """An option or a proof step. `links` holds its group, its prerequisites or its accepted reasons."""

    explanation: str
    mistake: str = ""
    links: list[str] = []


class Truth(Struct, frozen=True, omit_defaults=True):
    """The part of a key that says what is right, which work for credit may withhold."""

    why: str
    targets: list[Target] = []
    mistakes: list[KnownMistake] = []
    labels: dict[str, Label] = {}
    rtol: float = 0.0
    atol: float = 0.0
    spare: list[str] = []
    """Arguments that a right answer can do without."""


class Key(Struct, frozen=True, omit_defaults=True):
    """All that is needed to check one exercise. With `truth` withheld, only the form can be checked."""

    name: str
    lesson: str
    """The name of the notebook that holds the exercise: a lesson's, or an assignment's."""
    position: int
    title: str
    points: float
    hints: list[str]
    task: Task
    truth: Truth | None = None
    parts: list[str] = []
    needs: list[str] = []
    offered: list[str] = []
    many: bool = False
    size: int = 0
    in_pairs: bool = False
    solution: str = ""
    """The worked answer and its reasoning, as Markdown. It is empty while answers are withheld."""
    stretch: bool = False
    """Whether the exercise is beyond the lesson's core."""
    second_half: bool = False
    """Whether it comes after the lesson's place to stop."""
    extra: bool = False
    """Whether it is left out of the notebook, and kept for assignments and earlier builds."""
    details: dict[str, Any] = {}
    """Plain data that only this kind of exercise needs. It is never withheld."""
