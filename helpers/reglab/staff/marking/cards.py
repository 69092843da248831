"""What the page shows of one answer or decision. Students' text goes through `prose` or is escaped."""

import base64
import re
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from reglab.checking.prose import prose
from reglab.checking.verdict_display import verdict_html
from reglab.errors import Refusal
from reglab.runner.notebook_file import Cell, read_notebook
from reglab.runner.run_notebook import MAX_OTHER_CELLS, MAX_SHOWN
from reglab.staff.course_folder import Course
from reglab.staff.gradebook import Submission
from reglab.staff.intake import candidate_path
from reglab.staff.marking.classwork import Classwork
from reglab.staff.marking.decisions import Decision
from reglab.staff.marking.marks import answer_version, entry_of
from reglab.staff.marking.messages import Card, Row, fingerprint

_PICTURE = r"data:(image/(?:png|jpeg|gif|webp));base64,([\w+/=]*)"
templates = Environment(loader=PackageLoader("reglab.staff.marking"), autoescape=True, trim_blocks=True)
templates.filters.update(prose=prose, number="{:g}".format)
templates.globals["verdict_html"] = verdict_html


def answer_card(work: Classwork, exercise: str, row: Row) -> Card:
    """A student's answer and verdict, with the prompt and solution that belong to their own numbers."""
    submission = work.whole(row.id)
    assert submission.result
    assignment = work.assignment.for_student(submission.typed_id)
    key, old = next(key for key in assignment.secret if key.name == exercise), submission.old_mark(exercise)
    shown = dict(assignment=assignment, key=key, submission=submission, outcome=submission.result.outcomes[exercise])
    body, reference = (templates.get_template(name).render(shown, old=old) for name in ("answer.html", "question.html"))
    version = answer_version(work, exercise, row.id)
    return Card(row.stamp, version, _with_picture_links(body, submission), reference, entry_of(old) if old else None)


def decision_card(course: Course, work: Classwork, decision: Decision) -> Card:
    """Why a decision is needed, and what a TA needs to see to make it."""
    submission = work.outlines[decision.id].submission if decision.grade else None
    files = _differences(course, submission) if submission and decision.kind == "files" else []
    body = templates.get_template("decision.html").render(
        decision=decision,
        submission=submission,
        files=files,
        titles={key.name: key.title for key in work.assignment.secret},
        most_cells=MAX_OTHER_CELLS,
        most_shown=MAX_SHOWN,
    )
    return Card(decision.row.stamp, decision.version, body, "")


def find_picture(submission: Submission, name: str) -> tuple[str, bytes] | None:
    """The media type and content of the picture that a card links to."""
    result = submission.result
    texts = [*(outcome.answer for outcome in result.outcomes.values()), *result.other_text] if result else []
    for found in (found for text in texts for found in re.finditer(_PICTURE, text)):
        if fingerprint(found[2]) == name:
            # A picture that was cut short still shows as far as it goes.
            letters = re.sub(r"[^A-Za-z0-9+/]", "", found[2])
            return found[1], base64.b64decode(letters + "A" * (-len(letters) % 4))
    return None


def _with_picture_links(html: str, submission: Submission) -> str:
    """Photographs are fetched apart, so that one of many megabytes holds up no mark."""

    def link(found: re.Match[str]) -> str:
        query = {"assignment": submission.assignment, "student": submission.student, "name": fingerprint(found[2])}
        return Markup('<img tabindex="0" src="picture?{}"').format(escape(urlencode(query)))

    return re.sub(f'<img src="{_PICTURE}"', link, html)


def _differences(course: Course, submission: Submission) -> list[tuple[str, str, list[Cell], str]]:
    """Each candidate's name and digest, the cells that not all candidates have, and why it is unreadable if it is."""
    read: list[tuple[str, str, list[Cell], str]] = []
    for name, digest in submission.candidates:
        try:
            read.append(
                (name, digest, read_notebook(candidate_path(course, submission, digest).read_bytes()).cells, "")
            )
        except (Refusal, OSError) as error:
            read.append((name, digest, [], str(error)))
    common = set.intersection(*({cell.source for cell in cells} for _, _, cells, _ in read))
    return [(name, digest, [c for c in cells if c.source not in common], why) for name, digest, cells, why in read]
