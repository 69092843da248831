"""A course folder: a standard nbgrader one, with the gradebook and the secret seed."""

import contextlib
import difflib
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import filelock

from reglab.errors import Refusal
from reglab.files import HANDOUT_MANIFEST, write_atomic
from reglab.staff.gradebook import COURSE_ID, Gradebook

NBGRADER_CONFIG = f"""from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{COURSE_ID}"
# The lessons carry their own stubs, which run while blank.
c.ClearSolutions.code_stub = {{"python": ""}}
c.OverwriteCells.add_missing_cells = True
"""
GITIGNORE = "# This folder holds answers, secret keys and grades. Empty this file only in a private repository.\n*\n"


@dataclass(frozen=True)
class Course:
    """An open course folder."""

    folder: Path
    book: Gradebook
    seed: int

    @property
    def results(self) -> Path:
        """The folder of sheets, feedback and the report."""
        return self.folder / "results"

    def regrade_command(self, assignment: str) -> str:
        """The command that grades an assignment's stored notebooks again."""
        return f"reglab grade {self.folder / 'submitted'} --course {self.folder} --assignment {assignment}"

    def notebook_path(self, step: str, student: str, assignment: str) -> Path:
        """Where nbgrader expects a student's notebook, at a step such as "submitted"."""
        return self.folder.joinpath(step, student, assignment, f"{assignment}.ipynb")


@contextlib.contextmanager
def open_course(folder: Path, create: bool = True, lock: bool = True) -> Iterator[Course]:
    """Open a course folder, upgrading it if need be. With `lock`, a second command is refused meanwhile."""
    if not (create or _is_course(folder)):
        meant = f" Did you mean {other}?" if (other := _course_meant(folder)) else ""
        raise Refusal(f"There is no course folder at {folder}.{meant} `reglab course` and `reglab grade` make one.")
    is_new, was_course = not folder.exists(), _is_course(folder)
    refuse_mistyped(folder)
    with contextlib.ExitStack() as stack:
        (folder / "secret").mkdir(mode=0o700, parents=True, exist_ok=True)
        if lock:
            stack.enter_context(_locked(folder))
        book = stack.enter_context(Gradebook(folder))
        course = Course(folder, book, _seed(folder, book))
        _write_if_missing(folder / "nbgrader_config.py", NBGRADER_CONFIG)
        keep_out_of_git(folder)
        if book.is_version_1():
            from reglab.staff.upgrade import upgrade

            upgrade(course)
        try:
            yield course
        except Refusal:
            # Otherwise the mistyped name would pass for a course the next time.
            if is_new and not book.assignment_names():
                stack.close()
                shutil.rmtree(folder)
            raise
    if not was_course:
        print(f"This is a new course folder, with secret inputs of its own: {folder.absolute()}", file=sys.stderr)


def refuse_mistyped(folder: Path) -> None:
    """Refuse to start a course where an existing one was probably meant, which would split a term's marks."""
    if _is_course(folder):
        return
    refuse_handout(folder)
    if not folder.exists() and (other := _course_meant(folder)):
        raise Refusal(
            f"There is no course folder at {folder}. Did you mean {other}? "
            "To start another course there, make the folder first."
        )
    if inside := next(folder.glob("*/secret/seed"), None):
        raise Refusal(f"{folder} is not a course folder, but holds one. Did you mean {inside.parents[1]}?")


def refuse_handout(path: Path) -> None:
    """Refuse a place for secret keys or grades if it is in a handout, which students are given."""
    for place in (path.resolve(), *path.resolve().parents):
        if (place / HANDOUT_MANIFEST).exists():
            raise Refusal(f"{place} is a handout, which students are given. Keep secret keys and grades outside it.")


def keep_out_of_git(folder: Path) -> None:
    """Hide a course folder from a repository around it, which may be the one that students are given."""
    if not (folder / ".git").exists():
        _write_if_missing(folder / ".gitignore", GITIGNORE)


def _is_course(folder: Path) -> bool:
    return (folder / "gradebook.db").exists()


def _course_meant(folder: Path) -> Path | None:
    """A course that holds this path, or whose own differs from it by a slip in one name."""
    if around := next(filter(_is_course, folder.resolve().parents), None):
        return around
    typed = next((path for path in [*reversed(folder.parents), folder] if not path.exists()), folder)
    beside = {path.name.casefold(): path / folder.relative_to(typed) for path in typed.parent.glob("*")}
    # Names such as course2 and stats-2027 are given to a second course on purpose.
    words = re.sub(r"[\W_]*\d+", "", name := typed.name.casefold())
    names = [each for each in beside if each == name or re.sub(r"[\W_]*\d+", "", each) != words]
    # So are names with a word added, such as my-course.
    names = [each for each in names if abs(len(each) - len(name)) < 3]
    return next(filter(_is_course, map(beside.__getitem__, difflib.get_close_matches(name, names, 9, 0.8))), None)


def _seed(folder: Path, book: Gradebook) -> int:
    path = folder / "secret" / "seed"
    if not path.exists() and (book.assignment_names() or book.is_version_1()):
        raise Refusal(
            f"{path} is missing, and the secret inputs of this course's assignments come from it. Restore "
            "secret/ from a backup. If there is none, put any long number in that file: assignments that are set "
            "keep their inputs until you update them."
        )
    _write_if_missing(path, f"{secrets.randbits(128)}\n")
    seed = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not (seed.isdecimal() and int(seed)):
        raise Refusal(f"{path} should hold one long number. Restore it from a backup.")
    return int(seed)


def _write_if_missing(path: Path, text: str) -> None:
    if not path.exists():
        write_atomic(path, text.encode())


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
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
