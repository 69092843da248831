"""Run a search in a throwaway copy of this process, which can change nothing outside itself and is soon killed."""

import contextlib
import gc
import io
import os
import select
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn

import numpy as np

EXTRA_MEMORY = 96 * 2**20
MAX_REPORTS = 2**20
# Audit events that reach beyond the process without needing a file descriptor.
FORBIDDEN = ("open", "os.", "shutil.", "subprocess.", "socket.", "ctypes.", "resource.", "signal.", "sqlite3.")


class TooSlow(BaseException):
    """Raised in code that has used up its time. `except Exception` in that code does not catch it."""


def last_report(search: Callable[[], Iterable[bytes]], seconds: float) -> bytes | None:
    """The last one-line report that the search gives within the time, or None. Without `fork`, nothing is run."""
    if not hasattr(os, "fork"):
        return None
    deadline = time.monotonic() + seconds
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        try:
            # Python warns of forking beside threads. A copy that deadlocks is killed like any other.
            with warnings.catch_warnings(action="ignore"):
                child = os.fork()
            if child == 0:
                _serve(search, writing, seconds)
        except OSError:
            return None
        finally:
            os.close(writing)
        received = b""
        try:
            while len(received) < MAX_REPORTS and select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
                if not (chunk := pipe.read(MAX_REPORTS)):
                    break
                received += chunk
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    whole = received.split(b"\n")[:-1]
    return whole[-1] if whole else None


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Inside the copy, raise TooSlow in a block that computes for longer than this."""
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _serve(search: Callable[[], Iterable[bytes]], pipe: int, seconds: float) -> NoReturn:
    try:
        _confine(pipe, seconds)
        for report in search():
            os.write(pipe, report + b"\n")
    finally:
        os._exit(0)


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def _too_slow(*_: object) -> NoReturn:
    raise TooSlow


def _refuse(event: str, _: object) -> None:
    if event.startswith(FORBIDDEN):
        raise PermissionError(event)


def _confine(pipe: int, seconds: float) -> None:
    import resource

    # NumPy loads this when it is first needed, and by then no file can be opened.
    import numpy.ma  # noqa: F401

    # Collecting would touch, and so copy, every page that is shared with the kernel.
    gc.freeze()
    sys.stdout = sys.stderr = sys.stdin = _Nowhere()
    if shell := sys.modules.get("IPython.core.interactiveshell"):
        # With no shell, `display` and `plt.show` only print.
        shell.InteractiveShell.clear_instance()
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGPROF, _too_slow)
    # The copy ends itself even if the kernel dies first.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds + 1)
    limits = {resource.RLIMIT_NOFILE: 0, resource.RLIMIT_FSIZE: 0, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        # BLAS reserves its buffers at the first product, and gives up if it cannot.
        np.ones((128, 128)) @ np.ones((128, 128))
        with open("/proc/self/statm") as sizes:  # noqa: PTH123
            limits[resource.RLIMIT_AS] = int(sizes.read().split()[0]) * resource.getpagesize() + EXTRA_MEMORY
    for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
        if descriptor != pipe:
            with contextlib.suppress(OSError):
                os.close(descriptor)
    for limit, value in limits.items():
        resource.setrlimit(limit, (value, value))
    sys.addaudithook(_refuse)
