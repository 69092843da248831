"""A submission's run: one child at a time, replaced and caught up whenever it is lost."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from reglab.checking.key import Attempt, Task
from reglab.runner.sandbox import launch, scratch
from reglab.runner.sandbox.confine import require_confinement
from reglab.runner.sandbox.protocol import Answered, Ask, CellResult, Limits, Ran, Run, Setup, Stopped
from reglab.runner.sandbox.watch import SPENT, TICK, Child

SHORTEST_ALLOWANCE = 1.0


class Runner:
    """Starts warming at once, in the background. Its sessions may be used from several threads."""

    def __init__(
        self,
        limits: Limits | None = None,
        confined: bool = True,
        hidden: Iterable[Path | str] = (),
        user: int | None = None,
    ) -> None:
        """Root may give the id of a `user`, whose lack of permissions then stands in for Landlock."""
        if confined:
            require_confinement(with_landlock=user is None)
        self.limits = limits or Limits()
        self._folder = Path(tempfile.mkdtemp(prefix="reglab-")).resolve()
        holes = [str(Path(path).resolve()) for path in hidden]
        setup = Setup(confined, holes, str(self._folder), os.getpid(), user)
        self.launcher = (launch.ForkingLauncher if confined or launch.CAN_FORK else launch.Launcher)(setup)
        self._children: set[Child] = set()
        self._closed = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        self._watchdog.join()
        self.launcher.close()
        with contextlib.suppress(OSError):
            scratch.remove(self._folder)

    def session(self, limits: Limits | None = None, files: dict[str, bytes] | None = None) -> "Session":
        """A new Python for one notebook, with an assignment's own limits and data files."""
        return Session(self, limits or self.limits, files or {})

    def start_child(self, limits: Limits, budget: float) -> Child:
        self._require_open()
        child = Child(self.launcher, limits, budget)
        self._children.add(child)
        return child

    def end_child(self, child: Child) -> None:
        self._children.discard(child)
        child.end()
        self._require_open()

    def _require_open(self) -> None:
        # A child that was lost because the grader is stopping must not count against a student.
        if self._closed.is_set():
            raise self.launcher.failure()

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            for child in self._children.copy():
                child.look()


class Session:
    def __init__(self, runner: Runner, limits: Limits, files: dict[str, bytes]) -> None:
        self._runner, self._limits = runner, limits
        self._child: Child | None = None
        self._survivors = [Run("", files)] if files else []
        self._budget = limits.submission_seconds
        self._allowance = limits.cpu_seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._end_child()

    def run(self, source: str) -> CellResult:
        request = Run(source.encode(errors="replace").decode())
        reply = self._request(request)
        if isinstance(reply, Stopped):
            return CellResult(stopped=reply)
        assert isinstance(reply, Ran)
        self._survivors.append(request)
        return CellResult(reply.output, reply.failure, None, reply.skipped)

    def ask(self, name: str, task: Task) -> Attempt | Stopped | None:
        reply = self._request(Ask(name, task))
        assert not isinstance(reply, Ran)
        return reply if isinstance(reply, Stopped) else reply.attempt

    def _request(self, request: Run | Ask) -> Ran | Answered | Stopped:
        if self._child and self._child.stopped:
            self._end_child()
        while self._child is None:
            if self._budget <= 0:
                return SPENT
            self._child = self._runner.start_child(self._limits, self._budget)
            self._replay()
        return self._exchange(request, self._allowance)

    def _replay(self) -> None:
        for position, cell in enumerate(self._survivors):
            if isinstance(self._exchange(cell, self._limits.cpu_seconds), Stopped):
                del self._survivors[position]
                return

    def _exchange(self, request: Run | Ask, allowance: float) -> Ran | Answered | Stopped:
        assert self._child
        reply = self._child.exchange(request, allowance)
        if isinstance(reply, Stopped):
            self._end_child()
            if reply.reason == "timeout":
                # Each endless loop gets less time than the last, so that some is left for the other work.
                self._allowance = min(self._allowance, max(self._budget / 3, SHORTEST_ALLOWANCE))
        return reply

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            self._runner.end_child(child)
            self._budget -= child.spent
