"""The Linux calls that Python's own library lacks."""

import contextlib
import ctypes
import os
import signal
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

PR_SET_PDEATHSIG, MADV_COLLAPSE = 1, 25
OVERLAYFS_MAGIC = 0x794C7630
CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)
# The effective, permitted and inheritable sets, for capabilities 0 to 31 and then 32 to 63.
CAPABILITY_SETS = struct.Struct("6I")

_LIBC = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def system_call(name: str, *arguments: object) -> int:
    """Call a function of the C library, and raise its error."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_LIBC, name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def capabilities() -> int:
    """Which of the first 32 of root's powers this thread has, one bit for each."""
    sets = ctypes.create_string_buffer(CAPABILITY_SETS.size)
    system_call("capget", CAPABILITY_HEADER, sets)
    return int(CAPABILITY_SETS.unpack(sets.raw)[0])


def keep_capabilities(bits: int) -> None:
    """Give up for good all of this thread's capabilities but these."""
    system_call("capset", CAPABILITY_HEADER, CAPABILITY_SETS.pack(bits, bits, 0, 0, 0, 0))


def is_overlay(path: Path) -> bool:
    """Whether the path is on a layered file system, as a container's own files are."""
    facts = ctypes.create_string_buffer(256)
    system_call("statfs", os.fsencode(path), facts)
    return bool(struct.unpack_from("l", facts)[0] == OVERLAYFS_MAGIC)


def die_with_parent() -> None:
    """Have the kernel kill this process when its parent ends. A change of user cancels it."""
    system_call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def use_huge_pages() -> None:
    """Move this process's own memory to huge pages, which halves the cost of a fork and of the child's exit."""
    for region in Path("/proc/self/maps").read_text("utf-8", "replace").splitlines():
        addresses, rights, _, _, inode, *_ = region.split()
        start, end = (int(address, 16) for address in addresses.split("-"))
        if rights == "rw-p" and inode == "0":
            # Linux before 6.1 refuses, and so does any that has no huge page to spare.
            with contextlib.suppress(OSError):
                system_call("madvise", start, end - start, MADV_COLLAPSE)


@contextlib.contextmanager
def reading_as(user: int, group: int) -> Iterator[None]:
    """Open files as another user, in this thread alone."""
    own_group, own_user = system_call("setfsgid", group), system_call("setfsuid", user)
    try:
        yield
    finally:
        system_call("setfsuid", own_user)
        system_call("setfsgid", own_group)
