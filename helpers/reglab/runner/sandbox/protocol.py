"""What passes between the grader and a child, and the reader that trusts none of it."""

from dataclasses import dataclass
from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from reglab.checking.key import Attempt, Failure, Task

MB = 2**20
HEADER_BYTES = 4
MAX_NESTING = 12


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 30
    submission_seconds: float = 120
    memory_mb: int = 1024
    output_bytes: int = 20_000
    scratch_mb: int = 64
    scratch_files: int = 1000
    result_mb: int = 8
    threads: int = 64


class Stopped(Struct, frozen=True):
    reason: Literal["timeout", "memory", "crash", "limit", "budget"]
    message: str


class CellResult(Struct, frozen=True):
    output: str = ""
    failure: Failure | None = None
    stopped: Stopped | None = None
    skipped: list[str] = []


class Setup(Struct, frozen=True):
    """All that a fresh interpreter is told. `folder` holds the scratch folders."""

    confined: bool
    hidden: list[str]
    folder: str
    grader: int
    user: int | None = None


class Fork(Struct, frozen=True):
    """Asks the warm process for a child."""

    scratch: str
    limits: Limits


class Run(Struct, frozen=True, tag=True):
    source: str
    files: dict[str, bytes] = {}
    """To put in place first: paths under data/, or else the names of the package's own data files."""


class Ask(Struct, frozen=True, tag=True):
    name: str
    task: Task


class Ran(Struct, frozen=True, tag=True):
    output: str
    failure: Failure | None
    skipped: list[str]


class Answered(Struct, frozen=True, tag=True):
    attempt: Attempt | None


class OutOfMemory(Struct, frozen=True, tag=True):
    pass


CRASHED = Stopped("crash", "The code crashed Python or made it quit.")
GARBLED = Stopped("crash", "The code interfered with the grader, so its result could not be read.")
_REPLY = msgspec.msgpack.Decoder(Ran | Answered | OutOfMemory)


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped("memory", f"The code needed more than {limits.memory_mb} MB of memory.")


def frame(message: Any) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def read_reply(stream: IO[bytes], request: Run | Ask, limits: Limits) -> Ran | Answered | Stopped:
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
        case Run(), Ran() if len(reply.output) <= limits.output_bytes:
            return reply
        case Ask(), Answered() if reply.attempt is None or _fits(reply.attempt, request.task):
            return reply
    return GARBLED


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
    inner: list[Any] = []
    for item in items:
        if isinstance(item, list):
            inner += item
        elif isinstance(item, dict):
            if not all(isinstance(name, str) for name in item):
                return False
            inner += item.values()
    return _is_plain(inner, depth + 1)
