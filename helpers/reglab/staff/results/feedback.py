"""The page that a student gets back."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

import msgspec

from reglab.checking.judge import concealed
from reglab.checking.verdict import Verdict, points
from reglab.files import write_atomic
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Grade, Mark, Submission
from reglab.staff.results.pages import templates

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


def feedback_zip(pages: Iterable[tuple[str, Path]]) -> bytes:
    """Zip each page under its feedback name, if it has one. Pages that share a name are numbered."""
    content = io.BytesIO()
    seen: dict[str, int] = {}
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in pages:
            if not name:
                continue
            seen[name] = count = seen.get(name, 0) + 1
            path = PurePosixPath(name)
            member = zipfile.ZipInfo(name if count == 1 else str(path.with_stem(f"{path.stem}-{count}")))
            member.external_attr = 0o644 << 16
            archive.writestr(member, page.read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()
