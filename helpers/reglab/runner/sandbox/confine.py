"""Lock a child in: Landlock or a jail for files, and a seccomp allow-list for everything else."""

import ctypes
import errno
import os
import shutil
import struct
import sys
import tempfile
from pathlib import Path
from typing import Literal

from reglab.errors import Refusal
from reglab.runner.sandbox import jail, landlock
from reglab.runner.sandbox.linux import system_call
from reglab.runner.sandbox.protocol import Setup

# Sending and receiving serve the event loop's own socket pair. No other socket can be made.
ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile close
    close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64 sendto recvfrom
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2
    brk mmap munmap mremap mprotect msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall pause alarm getitimer setitimer nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom sysinfo uname
    getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp
"""
CLONE_THREAD = 0x10000
# MADV_NORMAL to MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE and MADV_NOHUGEPAGE.
ADVICE = (0, 1, 2, 3, 4, 8, 14, 15)
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
IN_A_CONTAINER = """\
Use the container, which needs Docker. Build it once, in a copy of the course's repository:
    docker build -t reglab .
Then, in the folder that holds the download and the course folder, with your own time zone and file names:
    docker run --rm -it -e TZ=Area/City -v "${PWD}:/work" reglab grade submissions.zip --course course
docs/laptops.md has the rest. Or pass --no-sandbox to run the code with access to all your files and the network."""


def choose_confinement() -> Literal["landlock", "jail"]:
    """How student code can be kept from files on this machine. Refuses if it cannot be confined."""
    if sys.platform != "linux":
        raise _unavailable("this is not Linux")
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError) as error:
        raise _unavailable("libseccomp was not found (Debian calls it libseccomp2)") from error
    if landlock.version():
        return "landlock"
    if missing := jail.missing_capabilities():
        raise _unavailable(f"the kernel does not offer Landlock, and a chroot needs root's {', '.join(missing)}")
    if os.statvfs(folder := tempfile.gettempdir()).f_flag & os.ST_NOEXEC:
        raise _unavailable(f"the kernel does not offer Landlock, and {folder} is mounted noexec (set TMPDIR)")
    return "jail"


def _unavailable(cause: str) -> Refusal:
    return Refusal(f"Student code cannot be confined here: {cause}.\n{IN_A_CONTAINER}")


class Confinement:
    """Prepared once in the warm process, and enforced in each child while it has a single thread."""

    def __init__(self, setup: Setup) -> None:
        kind = jail.Jail if setup.jailed else landlock.FileRules
        self._files = kind([Path(path) for path in setup.hidden], setup.scratch_folders)
        instructions = _compile_filter()
        self._instructions = ctypes.create_string_buffer(instructions)
        self._program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(self._instructions))

    def restrict_files(self, scratch: str, user: int) -> str:
        """Keep this process from files, and return the name that it must use for its scratch folder."""
        system_call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if isinstance(self._files, jail.Jail):
            return self._files.enforce(scratch, user)
        self._files.enforce(scratch)
        return scratch

    def restrict_calls(self) -> None:
        """Deny this process every system call that is not on the list."""
        system_call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, self._program, 0, 0)
        # Landlock cannot limit chmod to one folder, so it is denied everywhere. Copying should still work.
        shutil.copymode = shutil.copystat = lambda *arguments, **options: None


def _compile_filter() -> bytes:
    import fcntl
    import termios

    import pyseccomp as seccomp
    from pyseccomp import EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Arg) -> None:
        # A negative number is a call that this processor or this libseccomp lacks.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in ALLOWED.split():
        allow(name)
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for name, flags in ("open", 1), ("openat", 2):
        allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in os.O_WRONLY, os.O_RDWR:
            allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # A filter cannot see the flags of clone3. Told that it is missing, the C library uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    for advice in ADVICE:
        allow("madvise", Arg(2, EQ, advice))
    for command in ["DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW"]:
        allow("fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for request in termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS:
        allow("ioctl", Arg(1, EQ, request))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
