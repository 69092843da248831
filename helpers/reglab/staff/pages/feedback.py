"""The page that a student gets back."""

import hashlib
from pathlib import Path

import msgspec

from reglab.checking.judge import concealed
from reglab.files import write_atomic
from reglab.staff.course import Scheme
from reglab.staff.pages import templates
from reglab.staff.standing import Standing


def feedback_page(standing: Standing, scheme: Scheme | None, reveal: bool) -> str:
    told = [
        (line, line.outcome.verdict if reveal else concealed(line.outcome.verdict, line.key)) for line in standing.lines
    ]
    return templates.get_template("feedback.html").render(standing=standing, scheme=scheme, told=told)


def write_feedback(path: Path, standing: Standing, scheme: Scheme | None, reveal: bool) -> None:
    """The page ends with a digest of what it shows, so that it is made again only when that changes."""
    shown = msgspec.json.encode([standing.entry, [line.mark for line in standing.lines], reveal])
    stamp = f"\n<!-- {hashlib.sha256(shown).hexdigest()[:16]} -->\n".encode()
    if not (path.exists() and path.read_bytes().endswith(stamp)):
        write_atomic(path, feedback_page(standing, scheme, reveal).encode() + stamp)
