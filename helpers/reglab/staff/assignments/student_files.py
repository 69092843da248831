"""An assignment as students get it: its notebook, keys and data, less whatever is withheld."""

import json
from collections.abc import Collection
from typing import Any

from reglab.authoring.notebooks import notebook_bytes, without_links
from reglab.checking import own_numbers
from reglab.checking.judge import withheld
from reglab.checking.key_files import BLANK_NOTEBOOK, KEYS, key_text
from reglab.staff.assignments.assignment import Assignment


def withheld_notebook(blank: bytes, exercises: Collection[str], linked: Collection[str] = ()) -> dict[str, Any]:
    """The notebook without the cells that give away the answers of these exercises, or links but to `linked`."""
    content = json.loads(blank)
    cells = [
        {**cell, "source": without_links("".join(cell["source"]), linked)}
        for cell in content["cells"]
        if not any(name in exercises for name in cell["metadata"].get("reglab", {}).get("reveals", []))
    ]
    return {**content, "cells": cells}


def student_files(
    assignment: Assignment, secret: Collection[str], linked: Collection[str] = (), extras: Collection[str] = ()
) -> dict[str, bytes]:
    """Each file by its path, without the answers of the `secret` exercises, or any extra key but the `extras`."""
    name, content = assignment.name, withheld_notebook(assignment.blank, secret, linked)
    files = {path: data for path, data in assignment.files.items() if path.startswith("data/")}
    files[f"{name}.ipynb"] = notebook_bytes(content)
    files[f"{KEYS}/{name}/{BLANK_NOTEBOOK}"] = json.dumps(content, sort_keys=True).encode() + b"\n"
    for key in assignment.practice:
        if not key.extra or key.name in extras:
            files[f"{KEYS}/{name}/{key.name}.json"] = key_text(withheld(key) if key.name in secret else key).encode()
    for problem, lines in assignment.draws.items():
        files[f"{KEYS}/{name}/{problem}{own_numbers.SUFFIX}"] = b"\n".join(
            map(_withheld_draw, lines) if problem in secret else lines
        )
    return files


def _withheld_draw(line: bytes) -> bytes:
    prompt, key = own_numbers.read_draw(line)
    return own_numbers.draw_line(prompt, withheld(key))
