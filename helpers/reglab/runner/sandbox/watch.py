"""One child as the grader sees it, with the limits that are kept from outside."""

import contextlib
import os
import signal
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from reglab.checking.key import Task
from reglab.runner.sandbox import protocol, scratch
from reglab.runner.sandbox.launch import Launcher
from reglab.runner.sandbox.protocol import MB, Checking, Limits, Needs, Reply, Request, Stopped

TICK = 0.05
MAX_CHECKS = 5000
WALL_CLOCK_FACTOR, WALL_CLOCK_GRACE = 20, 60
SPENT = Stopped("budget", "The notebook used up all the time allowed for one submission.")


@dataclass
class Timer:
    """A request in progress. Most end before the first look, so only that look reads the CPU clock."""

    allowance: float
    cpu_at_start: float | None = None
    waited: float = 0
    elapsed: float = 0


class Child:
    """A running child: its pipes, its scratch folder and the time that it has used."""

    def __init__(self, launcher: Launcher, limits: Limits, budget: float) -> None:
        self._launcher, self._limits, self._budget = launcher, limits, budget
        self._scratch = Path(tempfile.mkdtemp(dir=launcher.setup.scratch_folders))
        self._libraries = launcher.libraries
        self._requests, self._replies = launcher.start(self._scratch, limits)
        # The child gives its id once it is confined, and before it has seen any student's code.
        self._pid = int.from_bytes(self._replies.read(protocol.HEADER_BYTES))
        if not self._pid:
            self._close_pipes()
            raise launcher.failure()
        self._process = psutil.Process(self._pid)
        self._cpu_at_birth = self._cpu = sum(self._process.cpu_times()[:2])
        self._memory_at_birth = self._process.memory_info().rss
        self._waited = 0.0
        self._timer: Timer | None = None
        self._lock = threading.Lock()
        self.stopped: Stopped | None = None
        self.in_check = 0
        """The number of the check that the latest request was in when it ended; 0 if it was in none."""

    @property
    def spent(self) -> float:
        """The seconds of CPU time and sleep that count against the submission."""
        return self._cpu - self._cpu_at_birth + self._waited

    def exchange(self, request: Request, tasks: dict[str, Task], allowance: float) -> Reply | Needs | Stopped:
        """Blocks until the child replies or dies. `look` sees to it that one of them happens."""
        self._timer, self.in_check = Timer(allowance), 0
        try:
            self._requests.write(protocol.frame(request))
            self._requests.flush()
            reply = self._read(request, tasks)
        except OSError:
            reply = protocol.CRASHED
        self._timer = None
        return self.stopped or self._scratch_breach() or reply

    def _read(self, request: Request, tasks: dict[str, Task]) -> Reply | Needs | Stopped:
        for _ in range(2 * MAX_CHECKS + 1):
            reply = protocol.read_reply(self._replies, request, tasks, self._limits)
            if isinstance(reply, Needs) and reply.library in self._libraries:
                return protocol.GARBLED
            if not isinstance(reply, Checking):
                return reply
            self.in_check = reply.number
        self.in_check = 0
        return Stopped("limit", f"The cell ran more than {MAX_CHECKS:,} checks.")

    def look(self) -> None:
        """Kill the child if it has passed a limit."""
        with self._lock:
            if self.stopped:
                return
            # A child that has just died is the business of `exchange`.
            with contextlib.suppress(psutil.Error, OSError), self._process.oneshot():
                self.stopped = self._time_breach() or self._size_breach()
            if self.stopped:
                self._kill()

    def end(self) -> None:
        """Kill the child and remove its scratch folder."""
        with self._lock:
            self.stopped = self.stopped or protocol.CRASHED
            with contextlib.suppress(psutil.Error):
                self._cpu = sum(self._process.cpu_times()[:2])
            self._kill()
        self._close_pipes()
        try:
            self._scratch.rmdir()
        except OSError:
            with contextlib.suppress(psutil.Error):
                while self._process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.001)
            with contextlib.suppress(OSError):
                scratch.remove(self._scratch)
        self._launcher.release(self._scratch, self._pid)

    def _time_breach(self) -> Stopped | None:
        timer, before = self._timer, self._cpu
        self._cpu = sum(self._process.cpu_times()[:2])
        if self.spent >= self._budget:
            return SPENT
        if timer is None:
            return None
        if timer.cpu_at_start is None:
            timer.cpu_at_start = self._cpu
        timer.elapsed += TICK
        # Waiting for a busy machine's processor or disk is not the student's doing. Sleeping is.
        if self._cpu == before and self._is_asleep():
            timer.waited += TICK
            self._waited += TICK
        backstop = WALL_CLOCK_FACTOR * timer.allowance + WALL_CLOCK_GRACE
        if max(self._cpu - timer.cpu_at_start, timer.waited) > timer.allowance or timer.elapsed > backstop:
            message = f"The code was stopped after {timer.allowance:.3g} s. Look for a loop that never ends."
            return Stopped("timeout", message)
        return None

    def _is_asleep(self) -> bool:
        # Windows calls every process running, so there an unmoving CPU clock has to do.
        return psutil.WINDOWS or self._process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)

    def _size_breach(self) -> Stopped | None:
        if self._process.memory_info().rss - self._memory_at_birth > self._limits.memory_mb * MB:
            return protocol.out_of_memory(self._limits)
        if self._process.num_threads() > self._limits.threads:
            return Stopped("limit", f"The code ran more than {self._limits.threads} threads at once.")
        held = 0
        with contextlib.suppress(OSError):
            held = scratch.deleted_but_open(self._pid)
        return self._scratch_breach(held)

    def _scratch_breach(self, held_bytes: int = 0) -> Stopped | None:
        limits = self._limits
        if not scratch.overfull(self._scratch, limits, held_bytes):
            return None
        message = f"The code wrote more than {limits.scratch_mb} MB or {limits.scratch_files} files."
        return Stopped("limit", message)

    def _kill(self) -> None:
        with contextlib.suppress(psutil.Error, ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._pid, signal.SIGKILL)

    def _close_pipes(self) -> None:
        self._replies.close()
        with contextlib.suppress(OSError):
            self._requests.close()
