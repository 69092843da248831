"""A submission's run: one child at a time, replaced and caught up whenever it is lost."""

import contextlib
import math
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Self

from reglab.checking.key import Attempt, Task
from reglab.errors import Refusal
from reglab.runner.interpreter import new_folder, warm_process
from reglab.runner.sandbox import launch, scratch
from reglab.runner.sandbox.confine import choose_confinement
from reglab.runner.sandbox.protocol import (
    Answered,
    Ask,
    CellResult,
    Check,
    Library,
    Limits,
    Needs,
    Prepare,
    Ran,
    RanAhead,
    Reply,
    Request,
    Restore,
    Run,
    RunAhead,
    Setup,
    Stopped,
    libraries_named,
)
from reglab.runner.sandbox.watch import SPENT, TICK, Child

SHORTEST_ALLOWANCE = 1.0
MAX_STOPPED_CHECKS = 20
RUN_AHEAD_SECONDS, RUN_AHEAD_CELLS = 2.0, 100


class Runner:
    """Starts warming at once, in the background. Its sessions may be used from several threads."""

    def __init__(self, limits: Limits | None = None, confined: bool = True, hidden: Iterable[Path | str] = ()) -> None:
        jailed = confined and choose_confinement() == "jail"
        self.limits = limits or Limits()
        warm = warm_process() if confined or launch.CAN_FORK else None
        self._folder = warm.folder if warm else new_folder()
        holes = [str(Path(path).resolve()) for path in hidden]
        setup = Setup(confined, holes, str(self._folder), os.getpid(), jailed)
        self.launcher = launch.ForkingLauncher(setup, warm) if warm else launch.Launcher(setup)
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

    def load(self, libraries: Iterable[Library]) -> None:
        """Start loading libraries that will be needed. Any other is loaded when a notebook first imports it."""
        for library in libraries:
            self.launcher.load(library)

    def session(
        self, limits: Limits | None = None, files: dict[str, bytes] | None = None, tasks: dict[str, Task] | None = None
    ) -> "Session":
        """A new Python for one notebook, with an assignment's own limits, data files and exercises."""
        return Session(self, limits or self.limits, Prepare(tasks or {}, files or {}))

    def start_child(self, limits: Limits, budget: float) -> Child:
        """Start a child, and watch it until it is ended."""
        self._require_open()
        child = Child(self.launcher, limits, budget)
        self._children.add(child)
        return child

    def end_child(self, child: Child) -> None:
        """End a child, and refuse if the runner itself is closing."""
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
    """One notebook's Python. What hangs or crashes in it is left out, and the rest carries on."""

    def __init__(self, runner: Runner, limits: Limits, preparation: Prepare) -> None:
        self._runner, self._limits, self._preparation = runner, limits, preparation
        self._stopped_in_check = 0
        self._child: Child | None = None
        self._survivors: list[Run | Restore] = []
        self._answered: list[tuple[Request, float]] = []  # All that the present child has done, with its allowances.
        self._budget = limits.submission_seconds
        self._allowance = limits.cpu_seconds
        self._may_run_ahead = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._end_child()

    def run_all(
        self, sources: list[str], wanted: Collection[str] = (), shorten: Callable[[str], str] = str
    ) -> Iterator[CellResult]:
        """Run cells as `run` would, but many to a request. Only after a second definition may the caller step in.

        Once anything has had to be stopped, each cell is passed through `shorten` just before it runs.
        """
        sources, done = [source.encode(errors="replace").decode() for source in sources], 0
        self._runner.load(libraries_named("\n".join(sources)))
        while done < len(sources) and self._may_run_ahead:
            cells = self._run_ahead(sources[done:], list(wanted))
            self._survivors += map(Run, sources[done : done + len(cells)])
            done += len(cells)
            yield from (_result(cell, {}) for cell in cells)
        yield from (self.run(shorten(source), wanted) for source in sources[done:])

    def _run_ahead(self, sources: list[str], wanted: list[str]) -> list[Ran]:
        """Nothing says which cell passed a limit, so after any stop the cells go one at a time, and at no cost."""
        if self._catch_up():
            assert self._child
            allowance, left = min(RUN_AHEAD_SECONDS, self._allowance), self._budget - self._child.spent
            request = RunAhead(sources[:RUN_AHEAD_CELLS], wanted, allowance / 4)
            if isinstance(reply := self._send(request, allowance), RanAhead):
                return reply.cells
            self._end_child()
            self._budget = left
        self._may_run_ahead = False
        return []

    def run(self, source: str, wanted: Collection[str] = ()) -> CellResult:
        """Run a cell, and carry out its checks of the `wanted` exercises."""
        source = source.encode(errors="replace").decode()
        stops: dict[int, Stopped] = {}
        # A check that hangs or crashes costs its own exercise. The cell runs again without it.
        while isinstance(reply := self._request(Run(source, list(wanted), list(stops))), Stopped):
            number = self._stopped_in_check
            if not number or number in stops or len(stops) == MAX_STOPPED_CHECKS or reply.reason == "budget":
                return CellResult(stopped=reply)
            stops[number] = reply
        assert isinstance(reply, Ran)
        self._survivors.append(Run(source))
        return _result(reply, stops)

    def ask(self, name: str) -> Attempt | Stopped:
        """Put an exercise's task to the last value that a cell gave its name. With none, the attempt is blank."""
        reply = self._request(Ask(name))
        assert isinstance(reply, Answered | Stopped)
        return reply if isinstance(reply, Stopped) else reply.attempt

    def restore(self, name: str) -> None:
        """Give an exercise's name back the value that it had before its last definition."""
        self._request(Restore(name))
        self._survivors.append(Restore(name))

    def _request(self, request: Request) -> Reply | Stopped:
        return self._exchange(request, self._allowance) if self._catch_up() else SPENT

    def _catch_up(self) -> bool:
        """See that there is a child which has run the cells so far, unless the time is spent."""
        if self._child and self._child.stopped:
            self._end_child()
        while self._child is None:
            if self._budget <= 0:
                return False
            self._child, self._answered = self._runner.start_child(self._limits, self._budget), []
            self._replay()
        return True

    def _replay(self) -> None:
        stop = self._exchange(self._preparation, self._limits.cpu_seconds)
        if isinstance(stop, Stopped):
            if stop.reason != "budget":
                raise Refusal(f"The assignment's data files could not be put in place for grading. {stop.message}")
            return
        for position, cell in enumerate(self._survivors):
            if isinstance(self._exchange(cell, self._limits.cpu_seconds), Stopped):
                del self._survivors[position]
                return

    def _exchange(self, request: Request, allowance: float) -> Reply | Stopped:
        assert self._child
        reply = self._send(request, allowance)
        if isinstance(reply, Stopped):
            self._stopped_in_check = self._child.in_check
            self._end_child()
            if reply.reason == "timeout":
                # Each endless loop gets less time than the last, so that some is left for the other work.
                self._allowance = min(self._allowance, max(self._budget / 3, SHORTEST_ALLOWANCE))
        return reply

    def _send(self, request: Request, allowance: float) -> Reply | Stopped:
        """Put a request to the child. If it lacks a library, all its work is repeated in one that does not."""
        assert self._child
        while isinstance(reply := self._child.exchange(request, self._preparation.tasks, allowance), Needs):
            if stop := self._start_again_with(reply.library):
                return stop
        if isinstance(request, RunAhead) and isinstance(reply, RanAhead):
            request = RunAhead(request.sources[: len(reply.cells)], request.wanted, math.inf)
        self._answered.append((request, allowance))
        return reply

    def _start_again_with(self, library: Library) -> Stopped | None:
        """Replace the child, whose time is not counted. Checks are repeated too, as they can change its state."""
        assert self._child
        self._runner.load([library])
        lacking, self._child = self._child, None
        self._runner.end_child(lacking)
        answered, self._answered = self._answered, []
        self._child = self._runner.start_child(self._limits, self._budget)
        for request, allowance in answered:
            # A request that only just kept to its allowance must not be stopped this time.
            if isinstance(reply := self._send(request, 2 * allowance), Stopped):
                self._child.in_check = 0
                return reply
        self._answered = answered
        return None

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            self._runner.end_child(child)
            self._budget -= child.spent


def _result(ran: Ran, stops: dict[int, Stopped]) -> CellResult:
    checks = {name: Check(check.attempt or stops[check.number], check.by_name) for name, check in ran.checks.items()}
    return CellResult(ran.failure, None, ran.excused, ran.unset, ran.waiting, ran.defined, checks)
