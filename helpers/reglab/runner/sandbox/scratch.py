"""Measure and remove a folder that student code has had its way with."""

import os
import tempfile
from pathlib import Path

from reglab.runner.sandbox.linux import reading_as
from reglab.runner.sandbox.protocol import MB, Limits

LONGEST_PATH = 600


def overfull(folder: Path, limits: Limits, held_bytes: int = 0) -> bool:
    """Whether the folder holds more files or bytes than the limits allow."""
    files, size, pending = 0, held_bytes, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if files > limits.scratch_files:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            # A folder too deep or too private to measure could hold anything.
            return True
    return size > limits.scratch_mb * MB


def deleted_but_open(pid: int) -> int:
    """Bytes in files that a process holds open with no name. Only Linux tells."""
    process = Path(f"/proc/{pid}")
    owner = process.stat()
    # Root in a container may not look into another user's process, but may act as that user.
    with reading_as(owner.st_uid, owner.st_gid):
        held = [descriptor.stat() for descriptor in (process / "fd").iterdir()]
    return sum(status.st_size for status in held if status.st_nlink == 0)


def remove(folder: Path) -> None:
    """Unlike shutil.rmtree, copes with any depth and any mode, by lifting deep folders to the top."""
    pending = [folder]
    while pending:
        inner = []
        for path in list(pending[-1].iterdir()):
            if path.is_symlink() or not path.is_dir():
                path.unlink()
                continue
            path.chmod(0o700)
            if len(str(path)) > len(str(folder)) + LONGEST_PATH:
                path.rename(Path(tempfile.mkdtemp(dir=folder), "d"))
            else:
                inner.append(path)
        if inner:
            pending += inner
        else:
            pending.pop().rmdir()
