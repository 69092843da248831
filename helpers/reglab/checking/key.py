"""Answer keys and attempts: the plain data that the judge compares."""

import json
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

Kind = Literal["function", "simulation", "formula", "number", "choice", "groups", "proof", "reasons", "written"]
CALLED: tuple[Kind, ...] = ("function", "simulation", "formula")
PRACTICE_KEYS = Path(__file__).parent / "keys"
SECRET_KEYS = Path("secret", "keys")


class Task(Struct, frozen=True, omit_defaults=True):
    """What to put to a student's answer. It holds no expected result, so student code may see it."""

    kind: Kind
    cases: list[dict[str, Any]] = []
    typeset: bool = True


class Failure(Struct, frozen=True):
    """An exception, placed at the innermost line that the student wrote."""

    kind: str
    message: str
    line_number: int = 0
    line: str = ""
    function: str = ""


class Call(Struct, frozen=True, omit_defaults=True):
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
    name: str
    message: str
    targets: list[Target]


class Label(Struct, frozen=True, omit_defaults=True):
    """An option or a proof step. `links` holds its group, its prerequisites or its accepted reasons."""

    explanation: str
    mistake: str = ""
    links: list[str] = []


class Truth(Struct, frozen=True, omit_defaults=True):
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


def key_text(key: Key) -> str:
    # The standard library writes NaN and infinity, which mistakes produce; msgspec's JSON does not.
    return json.dumps(msgspec.to_builtins(key), ensure_ascii=False, separators=(",", ":")) + "\n"


def read_key(path: Path) -> Key:
    return msgspec.convert(json.loads(path.read_bytes()), Key)


def find_key(folder: Path, name: str) -> Key | None:
    path = next(folder.glob(f"*/{name}.json"), None) if name.isidentifier() else None
    return read_key(path) if path else None


def lesson_keys(folder: Path, lesson: str) -> list[Key]:
    return sorted(map(read_key, (folder / lesson).glob("*.json")), key=lambda key: key.position)
