"""The side that runs student code: get ready once, then answer the grader's requests."""

import asyncio
import json
import os
import random
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec
import numpy as np
import numpy.random

from reglab.data import table
from reglab.runner.sandbox.libraries import Missing
from reglab.runner.sandbox.protocol import (
    HEADER_BYTES,
    Answered,
    Ask,
    Checking,
    Library,
    Needs,
    OutOfMemory,
    Prepare,
    Ran,
    RanAhead,
    Reply,
    Request,
    Restore,
    Run,
    RunAhead,
    frame,
)
from reglab.runner.sandbox.shell import Shell
from reglab.runner.sandbox.verbs import Recorder

REQUEST = msgspec.msgpack.Decoder(Request)
OUT_OF_MEMORY = frame(OutOfMemory())


def settle(shell: Shell, scratch: str) -> None:
    """Move into the scratch folder, and seed all randomness so that a regrade repeats."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)
    sys.stdout = sys.stderr = shell.stream
    random.seed(0)
    np.random.seed(0)
    # Where every generator that is given no seed, default_rng() among them, gets one.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
    # The loop needs a socket pair, which cannot be made once the child is confined.
    shell.loop = asyncio.new_event_loop()
    asyncio.set_event_loop(shell.loop)


def serve(shell: Shell, recorder: Recorder, requests: IO[bytes], replies: IO[bytes], forked: bool) -> None:
    """Answer the grader's requests until it has no more. A child that was not forked imports libraries itself."""
    os.dup2(1, 2)
    pid = os.getpid()

    def announce(message: Checking | Needs) -> None:
        if os.getpid() == pid:
            replies.write(frame(message))
            replies.flush()

    def ask_for(library: Library) -> None:
        if os.getpid() == pid:
            announce(Needs(library))
            # Until it is killed. Were it to exit, an import in a thread could pass for a crash between requests.
            threading.Event().wait()

    recorder.announce = announce
    if forked:
        sys.meta_path.insert(0, Missing(ask_for))
    reply = pid.to_bytes(HEADER_BYTES)
    # Unconfined code can fork, and only the original may answer.
    while os.getpid() == pid:
        replies.write(reply)
        replies.flush()
        size = int.from_bytes(requests.read(HEADER_BYTES))
        if not size:
            return
        try:
            reply = _encode(_answer(shell, recorder, REQUEST.decode(requests.read(size))))
        except MemoryError:
            reply = OUT_OF_MEMORY


def _answer(shell: Shell, recorder: Recorder, request: Request) -> Reply:
    match request:
        case Prepare():
            recorder.tasks = shell.tasks = request.tasks
            _put_in_place(request.files)
        case Run():
            recorder.start_cell(request.wanted, request.skipped)
            return _run(shell, recorder, request.source)
        case RunAhead():
            return RanAhead(list(_run_ahead(shell, recorder, request)))
        case Ask():
            return Answered(recorder.ask(request.name))
        case Restore():
            recorder.restore(request.name)
    return Ran()


def _run(shell: Shell, recorder: Recorder, source: str) -> Ran:
    ran = shell.run_student_cell(source)
    return msgspec.structs.replace(ran, defined=recorder.newly_defined(), checks=recorder.checks)


def _run_ahead(shell: Shell, recorder: Recorder, request: RunAhead) -> Iterator[Ran]:
    end = time.process_time() + request.seconds
    for source in request.sources:
        defined = set(recorder.defined)
        recorder.start_cell(request.wanted, [], announced=False)
        yield (ran := _run(shell, recorder, source))
        # The grader may undo a second definition before the next cell.
        if defined.intersection(ran.defined) or time.process_time() > end:
            return


def _put_in_place(files: dict[str, bytes]) -> None:
    for name, content in files.items():
        if name.startswith("data/"):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        else:
            table.FROZEN[name] = content


def _encode(reply: Reply) -> bytes:
    try:
        return frame(reply)
    except UnicodeEncodeError:
        # Python's strings can hold half of a surrogate pair; msgpack's cannot.
        text = json.dumps(msgspec.to_builtins(reply), ensure_ascii=False)
        return frame(json.loads(text.encode(errors="replace")))
