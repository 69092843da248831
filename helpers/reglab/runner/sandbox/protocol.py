"""What passes between the grader and a child, and the reader that trusts none of it."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, get_args

import msgspec
from msgspec import Struct

from reglab.checking.key import Attempt, Failure, Task

MB = 2**20
HEADER_BYTES = 4
MAX_NESTING = 12
MAX_LISTED, MAX_REPORTED = 200, 20_000
Library = Literal["sympy", "scipy", "scipy.optimize", "scipy.stats", "matplotlib"]
LIBRARIES: tuple[Library, ...] = get_args(Library)


@dataclass(frozen=True)
class Limits:
    """What one submission may use. docs/confinement.md explains each."""

    cpu_seconds: float = 30
    submission_seconds: float = 120
    memory_mb: int = 1024
    scratch_mb: int = 64
    scratch_files: int = 1000
    result_mb: int = 8
    threads: int = 64


class Stopped(Struct, frozen=True):
    """Why the grader stopped some code, or lost it."""

    reason: Literal["timeout", "memory", "crash", "limit", "budget"]
    message: str


@dataclass(frozen=True)
class Check:
    """The last attempted `check` of one exercise in a cell."""

    result: Attempt | Stopped
    by_name: bool
    """Whether it received the variable that has the exercise's name."""


class CellResult(Struct, frozen=True):
    """What came of running one cell."""

    failure: Failure | None = None
    """The error that ended the cell, as it would in Jupyter."""
    stopped: Stopped | None = None
    excused: list[Failure] = []
    """Errors that come from being in the grader, after which the cell carried on."""
    unset: list[str] = []
    """The variables that those statements would have set."""
    waiting: Failure | None = None
    """The error that `with once_written:` passed over."""
    defined: list[str] = []
    """The exercises whose names the cell gave a value."""
    checks: dict[str, Check] = {}


class Setup(Struct, frozen=True):
    """All that a fresh interpreter is told. `folder` is private, and is removed at the end."""

    confined: bool
    hidden: list[str]
    folder: str
    grader: int
    jailed: bool = False
    """Whether a jail stands in for Landlock."""

    @property
    def scratch_folders(self) -> Path:
        """Where each child's scratch folder is made."""
        return Path(self.folder, "jail") if self.jailed else Path(self.folder)


class Fork(Struct, frozen=True, tag=True):
    """Asks the warm process for a child."""

    scratch: str
    limits: Limits


class Load(Struct, frozen=True, tag=True):
    """Asks the warm process to load a library, for every later child."""

    library: Library


class Release(Struct, frozen=True, tag=True):
    """Tells the warm process that it may reap a child."""

    pid: int


class Prepare(Struct, frozen=True, tag=True):
    """Gives a child its exercises and data files."""

    tasks: dict[str, Task]
    files: dict[str, bytes]
    """Paths under data/, or else the names of the package's own data files."""


class Run(Struct, frozen=True, tag=True):
    """Asks for one cell to be run."""

    source: str
    wanted: list[str] = []
    """The exercises whose checks are to be carried out."""
    skipped: list[int] = []
    """The numbers of the cell's checks that hung or crashed when it was last run."""


class RunAhead(Struct, frozen=True, tag=True):
    """Run cells one after another with no word to the grader, stopping where it may want to step in."""

    sources: list[str]
    wanted: list[str]
    seconds: float
    """No cell is started after this much CPU time."""


class Ask(Struct, frozen=True, tag=True):
    """Asks for an exercise's task to be put to the last value of its name."""

    name: str


class Restore(Struct, frozen=True, tag=True):
    """Asks for the last definition of an exercise's name to be undone."""

    name: str


class Checking(Struct, frozen=True, tag=True):
    """Sent in the middle of a cell: the number of the check that is starting, or 0 when it has ended."""

    number: int


class Checked(Struct, frozen=True):
    """What one `check` received."""

    number: int
    attempt: Attempt | None
    """None for a check that was skipped."""
    by_name: bool


class Ran(Struct, frozen=True, tag=True):
    """A child's own account of a cell, which becomes a `CellResult`."""

    failure: Failure | None = None
    excused: list[Failure] = []
    unset: list[str] = []
    waiting: Failure | None = None
    defined: list[str] = []
    checks: dict[str, Checked] = {}


class RanAhead(Struct, frozen=True, tag=True):
    """The reply to `RunAhead`, for as many of its cells as were run."""

    cells: list[Ran]


class Answered(Struct, frozen=True, tag=True):
    """The reply to `Ask`."""

    attempt: Attempt


class OutOfMemory(Struct, frozen=True, tag=True):
    """The reply to any request that ran out of memory."""


class Needs(Struct, frozen=True, tag=True):
    """The reply to any request whose code imports a library that the child was forked without. It is the last."""

    library: Library


Order = Fork | Load | Release
Request = Prepare | Run | RunAhead | Ask | Restore
Reply = Ran | RanAhead | Answered

CRASHED = Stopped("crash", "The code crashed Python or made it quit.")
GARBLED = Stopped("crash", "The code interfered with the grader, so its result could not be read.")
_REPLY = msgspec.msgpack.Decoder(Reply | Checking | OutOfMemory | Needs)


def libraries_named(code: str) -> frozenset[Library]:
    """A guess at the large libraries that some code needs, from the lines that import."""
    lines = " ".join(line for line in code.split("\n") if line.startswith(("import ", "from ")))
    return frozenset(library for library in LIBRARIES if all(word in lines for word in library.split(".")))


def out_of_memory(limits: Limits) -> Stopped:
    """The stop for code that passed the limit on memory."""
    return Stopped("memory", f"The code needed more than {limits.memory_mb} MB of memory.")


def frame(message: Any) -> bytes:
    """A message as it is sent: its length, then itself."""
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def read_reply(
    stream: IO[bytes], request: Request, tasks: dict[str, Task], limits: Limits
) -> Reply | Checking | Needs | Stopped:
    """Student code can write anything to this stream. Whatever does not answer `request` is a Stopped."""
    header = stream.read(HEADER_BYTES)
    if len(header) < HEADER_BYTES:
        return CRASHED
    size = int.from_bytes(header)
    if size > limits.result_mb * MB:
        return Stopped("limit", f"The code's result was larger than {limits.result_mb} MB.")
    try:
        reply = _REPLY.decode(stream.read(size))
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        return GARBLED
    match request, reply:
        case _, OutOfMemory():
            return out_of_memory(limits)
        case (Run(), Checking()) | (_, Needs()):
            return reply
        case Run(), Ran() if _answers_run(reply, request, tasks):
            return reply
        case RunAhead(), RanAhead() if 0 < len(reply.cells) <= len(request.sources):
            if all(_answers_run(cell, Run("", request.wanted), tasks) for cell in reply.cells):
                return reply
        case Prepare() | Restore(), Ran():
            return Ran()
        case Ask(), Answered() if _fits(reply.attempt, tasks[request.name]):
            return reply
    return GARBLED


def _answers_run(reply: Ran, request: Run, tasks: dict[str, Task]) -> bool:
    failures = [failure for failure in (reply.failure, reply.waiting, *reply.excused) if failure]
    # These are kept for every cell, so their size must not be the student's to choose.
    texts = [*reply.unset, *(text for f in failures for text in (f.kind, f.message, f.line, f.function))]
    return (
        len(texts) <= MAX_LISTED
        and sum(map(len, texts)) <= MAX_REPORTED
        and len(reply.defined) == len(tasks.keys() & reply.defined)
        and reply.checks.keys() <= set(request.wanted)
        and all(
            _fits(check.attempt, tasks[name]) if check.attempt else check.number in request.skipped
            for name, check in reply.checks.items()
        )
    )


def _fits(attempt: Attempt, task: Task) -> bool:
    expected = len(task.cases) or 1
    return len(attempt.calls) in (0, expected) and _is_plain([call.value for call in attempt.calls])


def _is_plain(items: list[Any], depth: int = 0) -> bool:
    """Only what `plain` makes, though msgpack can also carry bytes, dates and extension types."""
    kinds = set(map(type, items)) - {float, str, type(None)}
    if not kinds:
        return True
    if depth > MAX_NESTING or kinds - {list, dict}:
        return False
    # A simulation's result is thousands of rows, which should not be looked at one by one.
    if set(map(type, items)) == {list}:
        return _is_plain(list(itertools.chain.from_iterable(items)), depth + 1)
    inner: list[Any] = []
    for item in items:
        if isinstance(item, list):
            inner += item
        elif isinstance(item, dict):
            if not all(isinstance(name, str) for name in item):
                return False
            inner += item.values()
    return _is_plain(inner, depth + 1)
