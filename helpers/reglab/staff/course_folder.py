"""A course folder: a standard nbgrader one, with the gradebook and the secret seed."""

import contextlib
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import filelock

from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.staff.gradebook import COURSE_ID, Gradebook

NBGRADER_CONFIG = f"""from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{COURSE_ID}"
# The lessons carry their own stubs, which run while blank.
c.ClearSolutions.code_stub = {{"python": ""}}
c.OverwriteCells.add_missing_cells = True
"""


@dataclass(frozen=True)
class Course:
    """An open course folder."""

    folder: Path
    book: Gradebook
    seed: int

    @property
    def results(self) -> Path:
        return self.folder / "results"

    def notebook_path(self, step: str, student: str, assignment: str) -> Path:
        """Where nbgrader expects a student's notebook, at a step such as "submitted"."""
        return self.folder / step / student / assignment / f"{assignment}.ipynb"


@contextlib.contextmanager
def open_course(folder: Path, create: bool = True, lock: bool = True) -> Iterator[Course]:
    """Open a course folder, upgrading it if need be. With `lock`, a second command is refused meanwhile."""
    seed_file = folder / "secret" / "seed"
    if not (folder / "gradebook.db").exists() and not create:
        raise Refusal(f"{folder} holds no graded work. Give the --course folder that you gave `reglab grade`.")
    with contextlib.ExitStack() as stack:
        seed_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if lock:
            stack.enter_context(locked(folder))
        book = stack.enter_context(Gradebook(folder))
        if not seed_file.exists() and (book.assignment_names() or book.is_version_1()):
            raise Refusal(
                f"{seed_file} is missing, and the secret inputs of this course's assignments come from it. Restore "
                "secret/ from a backup. If there is none, put any long number in that file: assignments that are set "
                "keep their inputs until you update them."
            )
        for path, content in (
            (folder / "nbgrader_config.py", NBGRADER_CONFIG),
            (seed_file, f"{secrets.randbits(128)}\n"),
        ):
            if not path.exists():
                write_atomic(path, content.encode())
        if not (seed := seed_file.read_text(encoding="utf-8-sig", errors="replace").strip()).isdecimal() or not int(
            seed
        ):
            raise Refusal(f"{seed_file} should hold one long number. Restore it from a backup.")
        course = Course(folder, book, int(seed))
        if book.is_version_1():
            from reglab.staff.upgrade import upgrade

            upgrade(course)
        yield course


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder against a second command that grades or publishes."""
    lock = filelock.FileLock(folder / "secret" / "grading.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise Refusal(f"Another `reglab` is already working in {folder}. Wait for it to finish.") from None
    try:
        yield
    finally:
        lock.release()
