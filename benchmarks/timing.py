"""Time a command of this environment, and watch the memory of its whole process tree."""

import contextlib
import subprocess
import threading
from dataclasses import dataclass
from time import perf_counter

import psutil

from classroom import command


@dataclass
class Timing:
    seconds: float
    megabytes: float
    result: subprocess.CompletedProcess


def tree_megabytes(processes, measure):
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += getattr(process.memory_full_info() if measure == "pss" else process.memory_info(), measure)
    return total / 2**20


@contextlib.contextmanager
def peak_memory(processes, every=0.5, measure="pss"):
    """Gives a list whose largest item is the peak. The default measure counts a page that is shared once."""
    samples, done = [0.0], threading.Event()

    def watch():
        while not done.wait(every):
            samples.append(tree_megabytes(processes(), measure))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def timed(program, *arguments, cwd=None, memory=False):
    with peak_memory(lambda: psutil.Process().children(recursive=True) if memory else []) as samples:
        began = perf_counter()
        result = command(program, *arguments, cwd=cwd)
        seconds = perf_counter() - began
    # reglab's status 1 means that the work was done and something needs a look.
    assert result.returncode in ((0, 1) if program == "reglab" else (0,)), result.stderr
    return Timing(seconds, max(samples), result)
