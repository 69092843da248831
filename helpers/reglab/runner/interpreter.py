"""Start fresh interpreters with nothing of the grader's in them. This imports little, so that it can come first."""

import os
import site
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from reglab.files import PACKAGE

LOG = "home/errors.txt"
ENVIRONMENT = {
    "PATH": os.defpath,
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Each further arena would reserve 64 MB of the address space that the memory limit counts.
    "MALLOC_ARENA_MAX": "1",
}
NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT")
BOOT = """
import gc, os, sys
gc.disable()
sys.path.append(sys.argv.pop(1))
os.environ["MPLCONFIGDIR"] = sys.argv.pop(1)
from reglab.runner.sandbox.warm import main
main()
"""


class Warm(NamedTuple):
    """An interpreter that loads the libraries, and then waits for orders. Without any, it removes its folder."""

    folder: Path
    control: socket.socket
    process: subprocess.Popen[bytes]


_started_early: list[Warm] = []


def start_early() -> None:
    """Start the warm process that the next runner will take."""
    _started_early.append(warm_process())


def warm_process() -> Warm:
    """The warm process that was started early, or else a new one."""
    if _started_early:
        return _started_early.pop()
    folder = new_folder()
    control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        process = start_interpreter(folder, str(folder), stdin=theirs, stdout=subprocess.DEVNULL)
    return Warm(folder, control, process)


def new_folder() -> Path:
    """A temporary folder for one runner, with a home for its interpreters."""
    folder = Path(tempfile.mkdtemp(prefix="reglab-")).resolve()
    (folder / "home").mkdir()
    return folder


def start_interpreter(folder: Path, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    """Start an interpreter whose home and log are in a runner's folder."""
    home = folder / "home"
    environment = ENVIRONMENT | dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(home))
    environment |= {name: os.environ[name] for name in NEEDED_TO_START if name in os.environ}
    if site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    # Matplotlib would otherwise list the machine's fonts at every start.
    fonts = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "reglab", "matplotlib")
    command = [sys.executable, "-P", "-c", BOOT, str(PACKAGE.resolve().parent), str(fonts.resolve()), *arguments]
    with (folder / LOG).open("ab") as log:
        return subprocess.Popen(command, env=environment, cwd=home, stderr=log, start_new_session=True, **streams)
