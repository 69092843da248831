"""Lock a child in: Landlock for files, and a seccomp allow-list for everything else."""

import ctypes
import errno
import os
import shutil
import struct
import sys
import tempfile
from pathlib import Path

from reglab.errors import Refusal
from reglab.runner.sandbox import landlock
from reglab.runner.sandbox.landlock import system_call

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


def unavailable(cause: str) -> Refusal:
    return Refusal(
        f"Student code cannot be confined here: {cause}. Grade on Linux 5.13 or later with Landlock and "
        "libseccomp, or pass --no-sandbox to run the code with access to all your files and the network."
    )


def require_confinement(with_landlock: bool = True) -> None:
    if sys.platform != "linux":
        raise unavailable("this is not Linux")
    try:
        if with_landlock:
            landlock.version()
    except OSError as error:
        raise unavailable("the kernel does not offer Landlock") from error
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError) as error:
        raise unavailable("libseccomp was not found (Debian calls it libseccomp2)") from error


class OtherUser:
    """File permissions in place of Landlock, for a container that has none and is used only once."""

    def __init__(self, hidden: list[Path], scratch_folders: Path, user: int) -> None:
        self._hidden, self._user = hidden, user
        scratch_folders.chmod(0o711)

    def enforce(self, scratch: str) -> None:
        os.chown(scratch, self._user, self._user)
        os.setgroups([])
        os.setgid(self._user)
        os.setuid(self._user)
        for path in self._hidden:
            if any(os.access(path, right) for right in (os.R_OK, os.W_OK, os.X_OK)):
                raise PermissionError(f"{path} is open to user {self._user}, so no student code was run")
        # Otherwise a student's imports would fail, and the student would get the blame.
        for needed in os.__file__, __file__, scratch:
            if not os.access(needed, os.R_OK):
                raise PermissionError(f"User {self._user} cannot read {needed}, so no student code was run")


class Confinement:
    """Prepared once in the warm process, and enforced in each child while it has a single thread."""

    def __init__(self, hidden: list[Path], scratch_folders: Path, user: int | None = None) -> None:
        self._files = (
            landlock.FileRules(hidden, scratch_folders) if user is None else OtherUser(hidden, scratch_folders, user)
        )
        instructions = _compile_filter()
        self._instructions = ctypes.create_string_buffer(instructions)
        self._program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(self._instructions))

    def enforce(self, scratch: str) -> None:
        system_call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        self._files.enforce(scratch)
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
