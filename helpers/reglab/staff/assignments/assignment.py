"""An assignment as it was frozen when it was set."""

from datetime import datetime

from msgspec import Struct, json
from msgspec.structs import replace

from reglab.checking.key import Key, Truth
from reglab.checking.own_numbers import draw_number, read_draw
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.notebook_file import read_notebook
from reglab.runner.run_notebook import RunPlan
from reglab.runner.sandbox import Limits

Build = dict[str, str]
"""The version of each exercise that one build of a notebook has."""


class WrittenQuestion(Struct, frozen=True):
    """What a TA needs to mark one written answer."""

    model_answer: str
    rubric: dict[str, float]


class Settings(Struct, frozen=True):
    """What an assignment's file or a command's options can change without changing its notebook."""

    due: datetime | None = None
    timeout: float = 30
    memory: int = 1024
    column: str = ""
    """The header of its column in the grade sheet, where that is not evident."""
    answers_released: bool = False
    in_points: bool = False
    """Whether a TA has said that its column takes points, though the sheet calls it something unknown."""

    @property
    def limits(self) -> Limits:
        """The time and memory that one submission may use."""
        return Limits(self.timeout, 4 * self.timeout, self.memory)


class Assignment(Struct, frozen=True):
    """All that grading, marking and handing out need. It is stored, so a new field needs a default."""

    name: str
    title: str
    blank: bytes
    """The student's notebook, with the cells that give answers away still in it."""
    source: bytes
    """nbgrader's source notebook."""
    prompts: dict[str, str]
    secret: list[Key]
    practice: list[Key]
    written: dict[str, WrittenQuestion]
    files: dict[str, bytes]
    """The data that it reads: its own under data/, and the package's by their file names."""
    builds: list[Build]
    """Every build that students may have been given. The last is the present one."""
    version: str = ""
    """Changes when anything here does, or the code that runs and judges answers."""
    from_file: dict[str, object] = {}
    """The settings that its file stated."""
    draws: dict[str, list[bytes]] = {}
    """The pool of each problem with own numbers."""
    prose_given_out: list[str] = []
    """A fingerprint of each line of prose in any of its builds, so that none is taken for a student's writing."""
    answers_given_out: dict[str, dict[str, str]] = {}
    """By exercise and then by version of its prompt, a digest of the right answer that last went with that prompt."""
    earlier: "list[Assignment]" = []
    """Itself as it was before each change to what counts as right, which a notebook may have been worked on."""
    made_from: str = ""
    """A digest of its material. While that stays the same, it need not be made again."""

    @property
    def keys(self) -> list[Key]:
        """The secret keys of the exercises in its notebook."""
        return [key for key in self.secret if not key.extra]

    def differs_in(self, other: "Assignment") -> set[str]:
        """The exercises of both in which what counts as right is not the same."""
        theirs = {key.name: _what_is_right(key) for key in other.secret}
        return {key.name for key in self.secret if key.name in theirs and theirs[key.name] != _what_is_right(key)}

    def for_student(self, student_id: str) -> "Assignment":
        """The assignment with the prompts and keys of the numbers that belong to this id."""
        numbers = {name: draw_number(self.name, name, student_id, len(pool)) for name, pool in self.draws.items()}
        return self.with_draws(numbers) if numbers else self

    def with_draws(self, numbers: dict[str, int]) -> "Assignment":
        """The assignment with the prompt and key of the numbered draw of each problem."""
        own = {name: read_draw(self.draws[name][number]) for name, number in numbers.items()}
        secret, practice = (
            [own[k.name][1] if k.name in own else k for k in keys] for keys in (self.secret, self.practice)
        )
        prompts = self.prompts | {name: prompt for name, (prompt, _) in own.items()}
        return replace(self, secret=secret, practice=practice, prompts=prompts)

    def run_plan(self, limits: Limits | None = None) -> RunPlan:
        """What the runner needs to grade a notebook of this assignment."""
        blank = BlankNotebook(read_notebook(self.blank), self.practice, self.prose_given_out)
        return RunPlan(blank, self.practice, self.secret, self.files, limits)


def _what_is_right(key: Key) -> bytes:
    truth = key.truth or Truth("")
    links = {name: label.links for name, label in truth.labels.items() if label.links}
    return json.encode([key.task, key.details, truth.targets, links, truth.rtol, truth.atol], order="sorted")
