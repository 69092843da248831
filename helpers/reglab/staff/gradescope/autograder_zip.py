"""`reglab gradescope`: one assignment's autograder, as the zip that Gradescope takes."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.staff.assignments.assignment import Assignment, WrittenQuestion
from reglab.staff.course_folder import Course, refuse_handout
from reglab.staff.gradescope.run import ASSIGNMENT, CODE_LENGTH, Autograder
from reglab.staff.handout.student_package import student_package
from reglab.staff.zip_file import zipped

ALSO_CARRIED = [
    "staff/__init__.py", "staff/gradescope/__init__.py", "staff/gradescope/run.py", "staff/assignments/__init__.py",
    "staff/assignments/assignment.py", "staff/assignments/builds.py", "staff/run_submission.py", "staff/make_jail.py",
]  # fmt: skip
SCRIPTS = [Path(__file__).parent / "templates" / name for name in ("setup.sh", "run_autograder")]
VISIBILITIES = ("after_published", "after_due_date", "visible")
README = "A Gradescope autograder, written by `reglab gradescope`. It holds secret keys: do not hand it out.\n"


def write_autograder(
    course: Course,
    assignment: Assignment,
    out: Path | None = None,
    visibility: str | None = None,
    accept: Sequence[str] = (),
) -> tuple[Path, Autograder]:
    """Write the zip, with the frozen keys but no solution or model answer."""
    book, name = course.book, assignment.name
    visibility = visibility or book.value(f"gradescope visibility {name}", str, VISIBILITIES[0])
    if not all(re.fullmatch(rf"[0-9a-f]{{{CODE_LENGTH}}}", code) for code in accept):
        raise Refusal(f"--accept takes the {CODE_LENGTH} characters that a held submission's results give.")
    accepted = sorted({*book.value(f"gradescope accepted {name}", list[str], []), *accept})
    if visibility not in VISIBILITIES:
        raise Refusal(f"--visibility takes one of {', '.join(VISIBILITIES)}.")
    out = out or course.folder / "secret" / "gradescope" / f"{name}.zip"
    refuse_handout(out)
    if out.exists() and not _is_autograder(out):
        raise Refusal(f"{out} exists, and is not an autograder to replace. Give --out a new file's name.")
    secret, practice = ([replace(k, solution="") for k in keys] for keys in (assignment.secret, assignment.practice))
    written = dict.fromkeys(assignment.written, WrittenQuestion("", {}))
    carried = replace(assignment, source=b"", secret=secret, practice=practice, written=written)
    autograder = Autograder(carried, book.settings(name), visibility, accepted)
    files = student_package(README, ALSO_CARRIED) | {script.name: script.read_bytes() for script in SCRIPTS}
    write_atomic(out, zipped({**files, ASSIGNMENT: msgspec.msgpack.encode(autograder)}))
    book.set_value(f"gradescope visibility {name}", visibility)
    book.set_value(f"gradescope accepted {name}", accepted)
    return out, autograder


def _is_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return ASSIGNMENT in archive.namelist()
