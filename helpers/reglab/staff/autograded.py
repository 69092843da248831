"""The notebook that Formgrader shows: our own cells, holding the student's answers made inert."""

import json
from typing import Any

from reglab.checking.prose import inert_markdown
from reglab.checking.verdict import points
from reglab.runner.cells import check_id
from reglab.staff.course import Scheme
from reglab.staff.entry import Entry


def autograded_notebook(entry: Entry, scheme: Scheme) -> bytes:
    assert entry.assessment
    handout = json.loads(scheme.handout)
    template = {cell["id"]: cell for cell in handout["cells"]}
    notes = [*entry.notes, *entry.assessment.notes]
    cells = [_cell("markdown", "title", inert_markdown("\n\n".join([f"# {scheme.title}", *notes])))]
    for key in scheme.secret:
        outcome = entry.assessment.outcomes.get(key.name)
        answer = outcome.answer if outcome else ""
        cells.append(template[f"{key.name}-prompt"])
        if key.task.kind == "written":
            cells.append({**template[key.name], "source": inert_markdown(answer or "*No answer.*")})
            continue
        report = "This exercise was not in the student's notebook."
        if outcome:
            verdict = outcome.verdict
            heading = f"{verdict.status}: {points(verdict, key):g} of {key.points:g}"
            report = "\n".join(filter(None, [heading, verdict.message, verdict.evidence]))
        cells.append({**template[key.name], "source": answer})
        output = {"output_type": "stream", "name": "stdout", "text": report}
        cells.append({**template[check_id(key.name)], "outputs": [output]})
    if entry.assessment.other_code:
        cells.append(_cell("markdown", "other", "## Other cells that the student added or changed"))
        cells += [_cell("code", f"other-{n}", source) for n, source in enumerate(entry.assessment.other_code)]
    return json.dumps({**handout, "cells": cells}).encode()


def _cell(cell_type: str, name: str, source: str) -> dict[str, Any]:
    code: dict[str, Any] = {"execution_count": None, "outputs": []} if cell_type == "code" else {}
    return {"cell_type": cell_type, "id": name, "metadata": {}, "source": source, **code}
