"""The fresh interpreter: a warm process that forks children, or, without fork, the child itself.

The warm process is sent only descriptors, process ids, and names of folders and libraries.
"""

import contextlib
import gc
import math
import os
import select
import signal
import socket
import sys
import threading
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import msgspec
import psutil

from reglab.runner.sandbox import jail, scratch
from reglab.runner.sandbox.confine import Confinement
from reglab.runner.sandbox.linux import die_with_parent, use_huge_pages
from reglab.runner.sandbox.protocol import MB, Fork, Limits, Load, Order, Release, Setup

if TYPE_CHECKING:
    from reglab.runner.sandbox.shell import Shell
    from reglab.runner.sandbox.verbs import Recorder

OPEN_FILES = 256
SETUP_BYTES = 2**16
FORKS_OF_A_CLASS = 20
ORDER = msgspec.msgpack.Decoder(Order)


def main() -> NoReturn:
    """Load what every notebook needs, then serve one notebook or fork a child for each."""
    # A warm process is given its runner's folder, and is sent its setup later.
    first, *own_scratch = sys.argv[1:]
    del sys.argv[1:]
    inward, outward = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    os.close(null)
    if own_scratch:
        setup = msgspec.json.decode(first, type=Setup)
        threading.Thread(target=_end_with_grader, args=[setup], daemon=True).start()
    from reglab.runner.sandbox import child, libraries
    from reglab.runner.sandbox.shell import Shell
    from reglab.runner.sandbox.verbs import Recorder

    shell = Shell.instance(folder=str(Path.cwd()))
    recorder = Recorder(shell)
    if own_scratch:
        libraries.load("matplotlib")
        gc.enable()
        child.settle(shell, own_scratch[0])
        child.serve(shell, recorder, os.fdopen(inward, "rb"), os.fdopen(outward, "wb"), forked=False)
    else:
        os.close(outward)
        control = socket.socket(fileno=inward)
        if message := control.recv(SETUP_BYTES):
            _fork_on_request(shell, recorder, msgspec.msgpack.decode(message, type=Setup), control)
        scratch.remove(Path(first))
    os._exit(0)


def _end_with_grader(setup: Setup) -> NoReturn:
    with contextlib.suppress(psutil.NoSuchProcess):
        grader = psutil.Process(setup.grader)
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            threading.Event().wait(0.2)
    with contextlib.suppress(OSError):
        scratch.remove(Path(setup.folder))
    os._exit(1)


def _fork_on_request(shell: "Shell", recorder: "Recorder", setup: Setup, control: socket.socket) -> None:
    from reglab.runner.sandbox import libraries

    confinement = Confinement(setup) if setup.confined else None
    own_pid = os.getpid()
    children: dict[int, int] = {}  # Each with the user that it would be in a jail.
    released: set[int] = set()
    forks = 0
    # Most lessons need SymPy, so it is worth loading while the grader is still starting.
    if not select.select([control], [], [], 0)[0]:
        libraries.load("sympy")
    own_size = _prepare_to_fork(many=False)
    while True:
        message, pipes, _, _ = socket.recv_fds(control, 4096, 2)
        if not message:
            break
        match order := ORDER.decode(message):
            case Load():
                libraries.load(order.library)
                own_size = _prepare_to_fork(many=forks >= FORKS_OF_A_CLASS)
            case Release():
                # Unreaped until the grader lets go, a child keeps its id and its CPU time can still be read.
                released.add(order.pid)
            case Fork():
                user = jail.free_user(children.values())
                if not (pid := os.fork()):
                    try:
                        control.close()
                        die_with_parent()
                        if os.getppid() == own_pid:
                            os.setsid()
                            _set_limits(order.limits, own_size + order.limits.memory_mb * MB)
                            _be_child(shell, recorder, confinement, order.scratch, user, pipes)
                    except BaseException:
                        traceback.print_exc(file=sys.__stderr__)
                    finally:
                        os._exit(0)
                children[pid] = user
                for pipe in pipes:
                    os.close(pipe)
                forks += 1
                if forks == FORKS_OF_A_CLASS:
                    own_size = _prepare_to_fork(many=True)
        reaped = {pid for pid in released if os.waitpid(pid, os.WNOHANG)[0]}
        released -= reaped
        children = {pid: children[pid] for pid in children.keys() - reaped}
    for pid in children:
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _prepare_to_fork(many: bool) -> int:
    """Make forks cheap, and give this process's size. For `many`, spend a fifth of a second that a class repays."""
    from reglab.runner.sandbox import libraries

    if many:
        libraries.rehearse()
        use_huge_pages()
    # A collection in a child would otherwise write to, and so copy, every page of objects.
    gc.freeze()
    return int(psutil.Process().memory_info().vms)


def _be_child(
    shell: "Shell", recorder: "Recorder", confinement: Confinement | None, folder: str, user: int, pipes: list[int]
) -> None:
    from reglab.runner.sandbox import child

    for pipe in pipes:
        os.set_inheritable(pipe, False)
    child.settle(shell, confinement.restrict_files(folder, user) if confinement else folder)
    if confinement:
        confinement.restrict_calls()
    gc.enable()
    child.serve(shell, recorder, os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"), forked=True)


def _set_limits(limits: Limits, address_space: int) -> None:
    import resource

    for kind, value in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_FSIZE, limits.scratch_mb * MB + 1),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
        # The grader keeps time. This holds even while the grader is suspended.
        (resource.RLIMIT_CPU, math.ceil(limits.submission_seconds) + 10),
    ):
        ceiling = resource.getrlimit(kind)[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(kind, (value, value))
