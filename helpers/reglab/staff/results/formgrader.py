"""What Formgrader shows, under autograded/: our own cells, holding the student's answers made inert."""

import functools
import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from reglab.checking.judge import concealed
from reglab.checking.prose import inert_markdown
from reglab.checking.verdict import points
from reglab.checking.verdict_display import verdict_text
from reglab.files import write_atomic, write_if_changed
from reglab.runner.cells import check_id
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.course_folder import Course
from reglab.staff.gradebook import Submission

_parsed = functools.lru_cache(maxsize=1)(json.loads)


def write_for_formgrader(course: Course, assignment: Assignment, submission: Submission) -> None:
    """Write the notebook. `nbgrader generate_feedback` hands it to the student, so it gives no answer away."""
    result, blank = submission.result, _parsed(assignment.blank)
    assert result
    template = {cell["id"]: cell for cell in blank["cells"]}
    top = "\n\n".join([f"# {assignment.title}", *submission.notes, *result.notes])
    cells = [_cell("markdown", "title", inert_markdown(top))]
    for key in assignment.keys:
        outcome = result.outcomes.get(key.name)
        answer = outcome.answer if outcome else ""
        cells.append(template[f"{key.name}-prompt"])
        if key.name in assignment.draws:
            cells.append(_cell("markdown", f"{key.name}-numbers", inert_markdown(assignment.prompts[key.name])))
        if key.name in assignment.written:
            cells.append({**template[key.name], "source": inert_markdown(answer or "*No answer.*")})
            continue
        report = "This exercise was not in the student's notebook."
        if outcome:
            earned = (
                f"Automatic score, unless a TA changes it: {points(outcome.verdict, key):g} of {key.points:g} points."
            )
            report = verdict_text(concealed(outcome.verdict, key), aside=earned)
        cells.append({**template[key.name], "source": answer})
        output = {"output_type": "stream", "name": "stdout", "text": report}
        cells.append({**template[check_id(key.name)], "outputs": [output]})
    if result.other_code or result.other_text:
        cells.append(_cell("markdown", "other", "## Other cells that the student added or changed"))
        cells += [_cell("code", f"other-{n}", source) for n, source in enumerate(result.other_code)]
        cells += [_cell("markdown", f"text-{n}", inert_markdown(text)) for n, text in enumerate(result.other_text)]
    path = course.notebook_path("autograded", submission.student, assignment.name)
    write_atomic(path, json.dumps({**blank, "cells": cells}).encode())


def write_for_exchange(course: Course, submission: Submission) -> None:
    """Put the two files that `nbgrader release_feedback` reads beside the notebook. `collect` may have brought them."""
    who = submission.student, submission.assignment
    handed_in, graded = (course.notebook_path(step, *who) for step in ("submitted", "autograded"))
    if not (handed_in.exists() and graded.exists()):
        return
    # The secret names the feedback's file in a folder that all can read, so a stand-in must be as hard to guess.
    stand_ins = {
        "timestamp.txt": timestamp(submission.time or datetime.fromtimestamp(handed_in.stat().st_mtime, UTC)),
        "submission_secret.txt": hashlib.sha256(f"exchange {course.seed} {who}".encode()).hexdigest().encode(),
    }
    for name, stand_in in stand_ins.items():
        collected = handed_in.with_name(name)
        write_if_changed(graded.with_name(name), collected.read_bytes() if collected.exists() else stand_in)


def timestamp(time: datetime) -> bytes:
    """A time as nbgrader's timestamp.txt holds it."""
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f %Z").encode()


def _cell(cell_type: str, name: str, source: str) -> dict[str, Any]:
    code: dict[str, Any] = {"execution_count": None, "outputs": []} if cell_type == "code" else {}
    return {"cell_type": cell_type, "id": name, "metadata": {}, "source": source, **code}
