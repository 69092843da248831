"""`reglab gradescope`: one lesson's autograder, as the zip that Gradescope takes."""

import io
import stat
import zipfile
from pathlib import Path

import msgspec

from reglab.authoring.lesson_files import lesson_names
from reglab.authoring.package import installable_copy, is_script
from reglab.checking.key_files import PRACTICE_KEYS
from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.runner.recognise import exercise_lessons
from reglab.staff.autograder import ASSIGNMENT, Assignment
from reglab.staff.course import Course

SCRIPTS = [Path(__file__).parent / "templates" / name for name in ("setup.sh", "run_autograder")]
VISIBILITIES = ("after_published", "after_due_date", "visible")
README = "A Gradescope autograder, written by `reglab gradescope`. It holds secret keys: do not hand it out.\n"


def write_autograder(
    course: Course, wanted: str, out: Path | None = None, visibility: str = VISIBILITIES[0]
) -> tuple[Path, Assignment]:
    if visibility not in VISIBILITIES:
        raise Refusal(f"--visibility takes one of {', '.join(VISIBILITIES)}.")
    lesson, *others = lesson_names(course.root, [wanted])
    if others:
        raise Refusal(f"An autograder grades one lesson, and {wanted!r} fits several. Give its two digits.")
    out = out or course.folder / "secret" / "gradescope" / f"{lesson}.zip"
    if out.exists() and not _is_autograder(out):
        raise Refusal(f"{out} exists, and is not an autograder to replace. Give --out a new file's name.")
    with course.claimed() as book:
        scheme = course.scheme(lesson, book)
    owners = exercise_lessons(PRACTICE_KEYS) | {key.name: lesson for key in scheme.secret}
    assignment = Assignment(lesson, scheme.handout, scheme.secret, scheme.practice, owners, visibility)
    files = installable_copy(README) | {script.name: script.read_bytes() for script in SCRIPTS}
    write_atomic(out, _zipped({**files, ASSIGNMENT: msgspec.msgpack.encode(assignment)}))
    return out, assignment


def _is_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return ASSIGNMENT in archive.namelist()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry, script = zipfile.ZipInfo(name), is_script(content)
            # Modes count only in a zip that says it came from Unix, and a script must have Unix line endings.
            entry.create_system = 3
            entry.external_attr = (stat.S_IFREG | (0o755 if script else 0o644)) << 16
            archive.writestr(entry, content.replace(b"\r\n", b"\n") if script else content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
