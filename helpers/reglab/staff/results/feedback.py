"""The page that a student gets back."""

import hashlib
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

import msgspec

from reglab.checking.judge import concealed
from reglab.checking.verdict import Verdict, points
from reglab.files import write_atomic
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Grade, Mark, Submission
from reglab.staff.results.pages import templates
from reglab.staff.zip_file import zipped

_LOOK = hashlib.sha256(
    b"".join(p.read_bytes() for p in sorted(Path(__file__).with_name("templates").iterdir()))
).hexdigest()


def write_feedback(
    path: Path,
    grade: Grade,
    submission: Submission,
    marks: Mapping[str, Mark],
    assignment: Assignment,
    withheld: set[str],
) -> None:
    """Write a student's page. It ends with a digest of what it shows, and is made again only when that changes."""
    parts = [grade, submission.result, sorted(marks.items()), assignment.version, sorted(withheld), _LOOK]
    shown = msgspec.json.encode(parts)
    stamp = f"\n<!-- {hashlib.sha256(shown).hexdigest()[:16]} -->\n".encode()
    if path.exists() and path.read_bytes().endswith(stamp):
        return
    assignment = assignment.for_student(submission.typed_id)
    keys, exercises = {key.name: key for key in assignment.secret}, []
    for score in grade.scores:
        assert submission.result
        key, outcome = keys[score.exercise], submission.result.outcomes[score.exercise]
        mark = marks.get(score.exercise, Mark())
        verdict = concealed(outcome.verdict, key) if key.name in withheld else outcome.verdict
        # The judge's explanation would contradict a TA who has overruled it.
        overruled = mark.points not in (None, points(verdict, key)) or verdict.status != score.status
        verdict = Verdict(score.status) if overruled else verdict
        exercises.append((key, score, outcome.answer, verdict, mark))
    errors = submission.result.errors if submission.result and grade.scores else []
    page = templates.get_template("feedback.html").render(
        grade=grade, assignment=assignment, exercises=exercises, errors=errors, withheld=withheld
    )
    write_atomic(path, page.encode() + stamp)


def write_feedback_zip(path: Path, pages: Iterable[tuple[str, Path]]) -> None:
    """Zip each page under its feedback name, unless that has been done. Pages that share a name are numbered."""
    members, seen = {}, Counter[str]()
    for name, page in pages:
        seen[name] += 1
        numbered = PurePosixPath(name).with_stem(f"{PurePosixPath(name).stem}-{seen[name]}")
        members[name if seen[name] == 1 else str(numbered)] = page.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as old:
            if {m.filename: m.CRC for m in old.infolist()} == {n: zlib.crc32(page) for n, page in members.items()}:
                return
    write_atomic(path, zipped(members, level=1))
