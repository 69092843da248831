"""The side that runs student code: get ready once, then answer the grader's requests."""

import asyncio
import importlib
import json
import os
import random
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import msgspec
import numpy as np

import reglab
from reglab.checking.attempt import attempt
from reglab.checking.key import Task
from reglab.data import table
from reglab.runner.sandbox.protocol import HEADER_BYTES, Answered, Ask, OutOfMemory, Ran, Run, frame
from reglab.runner.sandbox.shell import Shell

PRELOADED = """
    scipy.stats scipy.optimize scipy.special scipy.linalg scipy.integrate sympy reglab.data
    reglab.checking.notebook sympy.physics.units matplotlib.backends.backend_agg IPython.display
"""
REHEARSAL = """
%time pass
import sympy
def formula(a, Sxx):
    return sympy.diff(sympy.log(a) * sympy.sqrt(Sxx) + sympy.exp(-a**2 / 2) / sympy.pi, a)
"""
REQUEST = msgspec.msgpack.Decoder(Run | Ask)
OUT_OF_MEMORY = frame(OutOfMemory())


def silence_helpers() -> None:
    """Checks, hints and explorables have no audience here, and no keys."""

    def nothing(*arguments: Any, **options: Any) -> None:
        pass

    def explorable(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return nothing

    explore = sys.modules["reglab.explore"] = ModuleType("reglab.explore")
    vars(explore)["__getattr__"] = explorable
    vars(reglab).update(check=nothing, hint=nothing, progress=nothing, use_keys=nothing, explore=explore)


def rehearse(shell: Shell) -> None:
    """Do once, before any fork, the imports and first calls that each child would otherwise pay for."""
    for name in PRELOADED.split():
        importlib.import_module(name)
    before = dict(shell.user_ns)
    shell.run_student_cell(REHEARSAL)
    attempt(shell.user_ns["formula"], Task("formula", [{"a": -1.5, "Sxx": 2.0}, {"a": 0.5, "Sxx": 3.0}]))
    shell.run_student_cell("import matplotlib.pyplot as plt\nplt.subplots()[1].plot([0, 1])")
    shell.user_ns.clear()
    shell.user_ns.update(before)


def settle(shell: Shell, scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)
    sys.stdout = sys.stderr = shell.stream
    random.seed(0)
    np.random.seed(0)
    # The loop needs a socket pair, which cannot be made once the child is confined.
    shell.loop = asyncio.new_event_loop()
    asyncio.set_event_loop(shell.loop)


def serve(shell: Shell, requests: IO[bytes], replies: IO[bytes]) -> None:
    os.dup2(1, 2)
    pid = os.getpid()
    reply = pid.to_bytes(HEADER_BYTES)
    # Unconfined code can fork, and only the original may answer.
    while os.getpid() == pid:
        replies.write(reply)
        replies.flush()
        size = int.from_bytes(requests.read(HEADER_BYTES))
        if not size:
            return
        try:
            reply = _encode(_answer(shell, REQUEST.decode(requests.read(size))))
        except MemoryError:
            reply = OUT_OF_MEMORY


def _answer(shell: Shell, request: Run | Ask) -> Ran | Answered:
    if isinstance(request, Run):
        _put_in_place(request.files)
        return shell.run_student_cell(request.source)
    if request.name not in shell.user_ns:
        return Answered(None)
    result = attempt(shell.user_ns[request.name], request.task)
    if any(call.failure and call.failure.kind.endswith("MemoryError") for call in result.calls):
        raise MemoryError
    return Answered(result)


def _put_in_place(files: dict[str, bytes]) -> None:
    for name, content in files.items():
        if name.startswith("data/"):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        else:
            table.FROZEN[name] = content


def _encode(reply: Ran | Answered) -> bytes:
    try:
        return frame(reply)
    except UnicodeEncodeError:
        # Python's strings can hold half of a surrogate pair; msgpack's cannot.
        text = json.dumps(msgspec.to_builtins(reply), ensure_ascii=False)
        return frame(json.loads(text.encode(errors="replace")))
