"""Measure and remove a folder that student code has had its way with."""

import os
import tempfile
from pathlib import Path

from reglab.runner.sandbox.protocol import MB, Limits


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
    size = 0
    for descriptor in Path(f"/proc/{pid}/fd").glob("*"):
        status = descriptor.stat()
        size += status.st_size if status.st_nlink == 0 else 0
    return size


def remove(folder: Path) -> None:
    """Unlike shutil.rmtree, copes with any depth and any mode, by lifting inner folders to the top."""
    pending = [folder]
    while pending:
        current = pending.pop()
        for path in list(current.iterdir()):
            if path.is_symlink() or not path.is_dir():
                path.unlink()
                continue
            path.chmod(0o700)
            pending.append(path if current == folder else path.rename(Path(tempfile.mkdtemp(dir=folder), "d")))
        if current != folder:
            current.rmdir()
            if current.parent != folder:
                current.parent.rmdir()
    folder.rmdir()
