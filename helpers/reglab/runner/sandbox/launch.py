"""Get children to run student code in: by forking one warm interpreter, or by starting one for each."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import IO

import msgspec

from reglab.errors import Refusal
from reglab.runner.interpreter import LOG, Warm, start_interpreter
from reglab.runner.sandbox.protocol import Fork, Library, Limits, Load, Order, Release, Setup

# Forking after NumPy has loaded is unsafe on macOS, and Windows cannot fork.
CAN_FORK = sys.platform == "linux"

Pipes = tuple[IO[bytes], IO[bytes]]


class Launcher:
    """Starts one interpreter per child. It works everywhere, and takes a second or two each time."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        setup.scratch_folders.mkdir(exist_ok=True)
        self.log = Path(setup.folder, LOG)
        self.libraries: frozenset[Library] = frozenset()
        """The libraries that have been asked for, which every later child has."""
        self._spawned: dict[Path, subprocess.Popen[bytes]] = {}

    def start(self, scratch: Path, limits: Limits) -> Pipes:
        """Start a child in a scratch folder, and give the pipes for its requests and its replies."""
        arguments = msgspec.json.encode(self.setup).decode(), str(scratch)
        process = start_interpreter(Path(self.setup.folder), *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._spawned[scratch] = process
        assert process.stdin and process.stdout
        return process.stdin, process.stdout

    def load(self, library: Library) -> None:
        """See that no later child has to ask for a library. One that is not forked never does."""
        self.libraries |= {library}

    def release(self, scratch: Path, pid: int) -> None:
        """Let go of a child that has been killed."""
        if process := self._spawned.pop(scratch, None):
            process.wait()

    def close(self) -> None:
        """End every process that is left."""
        for process in list(self._spawned.values()):
            process.kill()
            process.wait()

    def failure(self) -> Refusal:
        """The refusal for an interpreter that stopped by itself, with its last words."""
        said = ""
        with contextlib.suppress(OSError):
            said = self.log.read_text("utf-8", "replace")[-1000:].strip()
        return Refusal(
            "The process that runs student code has stopped. Run the command again; "
            f"if this repeats, check the free memory and reinstall reglab.\n{said}".strip()
        )


class ForkingLauncher(Launcher):
    """Asks one warm process for children. When the control socket closes, it ends them all and exits."""

    def __init__(self, setup: Setup, warm: Warm) -> None:
        super().__init__(setup)
        self._control, self.warm, self._used = warm.control, warm.process, False
        # Should this fail, the first child is missing, which is reported with the cause.
        with contextlib.suppress(OSError):
            self._control.send(msgspec.msgpack.encode(setup))

    def start(self, scratch: Path, limits: Limits) -> Pipes:
        """Have a child forked, and give the pipes for its requests and its replies."""
        self._used = True
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        # Should this fail, the pipes are at their end, which the caller reports.
        with contextlib.suppress(OSError):
            socket.send_fds(
                self._control, [msgspec.msgpack.encode(Fork(str(scratch), limits))], [their_requests, their_replies]
            )
        os.close(their_requests)
        os.close(their_replies)
        return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")

    def release(self, scratch: Path, pid: int) -> None:
        """Let the warm process reap a child that has been killed."""
        self._send(Release(pid))

    def load(self, library: Library) -> None:
        """Have the warm process load a library before it forks again."""
        if library not in self.libraries:
            self._send(Load(library))
            super().load(library)

    def close(self) -> None:
        """End the warm process and its children."""
        self._control.close()
        if not self._used:
            self.warm.kill()
        self.warm.wait()

    def _send(self, order: Order) -> None:
        try:
            self._control.send(msgspec.msgpack.encode(order))
        except OSError as error:
            raise self.failure() from error
