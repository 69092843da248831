"""Where the course's own files are, and how to write a file without risking half of one."""

import os
import threading
from pathlib import Path

PACKAGE = Path(__file__).parent
HANDOUT_MANIFEST = ".reglab-handout.json"


def course_root() -> Path:
    """The folder that holds notebooks/, solutions/ and autograde_tests/: in the wheel, or the checkout."""
    carried = PACKAGE / "course"
    return carried if carried.is_dir() else PACKAGE.parent.parent


def write_atomic(path: Path, content: bytes) -> None:
    """Write a file under another name and then rename it, so that it is whole or not there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_if_changed(path: Path, content: bytes) -> None:
    """Write a file unless it already holds this content."""
    if not (path.exists() and path.read_bytes() == content):
        write_atomic(path, content)
