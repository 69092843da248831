"""One lesson as three notebooks: the student's, the worked one, and nbgrader's source."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, Literal

from reglab.authoring.lesson import BEGIN, END, Exercise, Lesson, Passage
from reglab.checking.saved_notebook import TEXT_STUB
from reglab.runner.cells import build_id, check_call, check_id, digest

Edition = Literal["student", "worked", "source"]
Cell = dict[str, Any]

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_LESSON_LINK = re.compile(r"\[([^\[\]]*)\]\((\w+)\.ipynb[^)]*\)")
_REGION = re.compile(rf"^([ \t]*)[^\n]*{BEGIN}.*?{END}[^\n]*\n?", re.DOTALL | re.MULTILINE)


def notebook(lesson: Lesson, edition: Edition, course: list[str], contents: str = "") -> dict[str, Any]:
    """One edition of a lesson's notebook, with links to the lessons in `course` and `contents` as its lesson map."""
    cells: list[Cell] = []
    seen: Counter[str] = Counter()
    items = [item for item in lesson.items if not item.extra]
    for item in [*items, Passage("markdown", _links(lesson.name, course))] if lesson.name in course else items:
        if isinstance(item, Exercise):
            cells.extend(_exercise_cells(item, edition))
        else:
            seen[item.source] += 1
            source = item.source.replace("<!-- lesson map -->", contents)
            cell = _cell(item.cell_type, digest(item.source * seen[item.source]), source)
            cells.append({**cell, "metadata": {"reglab": {"reveals": list(item.reveals)}}} if item.reveals else cell)
    versions = {exercise.name: version(exercise) for exercise in lesson.exercises if not exercise.extra}
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "reglab": {"lesson": lesson.name, "exercises": versions, "build": build_id(versions)},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_bytes(content: dict[str, Any]) -> bytes:
    """The notebook's file, laid out as Jupyter saves it."""
    cells = [{**cell, "source": cell["source"].splitlines(keepends=True)} for cell in content["cells"]]
    return (json.dumps({**content, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def without_links(text: str, kept: Collection[str] = ()) -> str:
    """Markdown in which links to notebooks are plain words, but for the notebooks that are `kept`."""
    return _LESSON_LINK.sub(lambda link: link[0] if link[2] in kept else link[1], text)


def points_text(points: float) -> str:
    """A number of points in words, as in "1 point" or "2.5 points"."""
    return f"{points:g} point{'' if points == 1 else 's'}"


def checksum(cell: Cell) -> str:
    """nbgrader's checksum of one of its cells. Importing nbgrader for it would cost a second."""
    flags = cell["metadata"]["nbgrader"]
    fields = [
        "".join(cell["source"]),
        cell["cell_type"],
        flags["grade"],
        flags["solution"],
        flags["locked"],
        flags["grade_id"],
    ]
    fields += [float(flags["points"])] if flags["grade"] else []
    return hashlib.md5("".join(map(str, fields)).encode(), usedforsecurity=False).hexdigest()


def version(exercise: Exercise) -> str:
    """A digest of what the student is asked, which rewrapping its lines does not change."""
    return digest(" ".join(f"{exercise.prompt} {stub(exercise)}".split()))


def stub(exercise: Exercise) -> str:
    """The answer cell as the student gets it."""
    if exercise.kind.by_hand:
        return TEXT_STUB
    return _REGION.sub("", _with_placeholder(exercise)).strip()


def _with_placeholder(exercise: Exercise) -> str:
    """The answer cell with a placeholder outside its markers, so that nbgrader's own release runs while blank."""
    if exercise.kind.is_function:
        line = "raise NotImplementedError  # replace this line with your answer"
        return _REGION.sub(lambda region: f"{region[0].rstrip()}\n{region[1]}{line}\n", exercise.source).strip()
    line = f"{exercise.name} = {exercise.kind.blank}"
    return _REGION.sub(lambda region: f"{line}\n{region[0]}", exercise.source, count=1)


def _exercise_cells(exercise: Exercise, edition: Edition) -> Iterator[Cell]:
    name, worth = exercise.name, exercise.record.points
    note = points_text(worth) if worth else "For no points"
    if exercise.stretch:
        note = f"Stretch exercise, {note}"
    if exercise.kind.by_hand:
        note += f', marked by a person. Double-click the cell below to write in it. For a nudge, run `hint("{name}")`'
    prompt = f"### Exercise {exercise.position}. {exercise.title}\n\n{exercise.prompt}\n\n*{note}.*"
    yield _cell("markdown", f"{name}-prompt", prompt)
    if exercise.shows:
        yield _cell("code", digest(exercise.shows), exercise.shows)
    marked = exercise.source if exercise.kind.by_hand else _with_placeholder(exercise)
    answer = {"student": stub(exercise), "worked": exercise.worked, "source": marked}[edition]
    if exercise.kind.by_hand:
        cell = _cell("markdown", name, answer, solution=True, points=worth)
        if edition != "source":
            # By the checksum of its blank, nbgrader's Validate knows a written answer that was never touched.
            cell["metadata"]["nbgrader"] |= {
                "cell_type": "markdown",
                "checksum": checksum({**cell, "source": TEXT_STUB}),
            }
        yield cell
        return
    yield _cell("code", name, answer, solution=True)
    test = check_call(name)
    if edition == "source":
        module, own = ("my_problem", ", student_id") if exercise.shows else ("notebook", "")
        test += (
            f"\n### BEGIN HIDDEN TESTS\nfrom reglab.checking.{module} import hidden_test\n"
            f'hidden_test("{name}", {name}, "{exercise.lesson}"{own})\n### END HIDDEN TESTS'
        )
    yield _cell("code", check_id(name), test, points=worth)


def _cell(cell_type: str, name: str, source: str, solution: bool = False, points: float | None = None) -> Cell:
    metadata: dict[str, Any] = {}
    if solution or points is not None:
        flags = {"grade": points is not None, "solution": solution, "locked": not solution, "task": False}
        worth = {} if points is None else {"points": points}
        metadata = {"deletable": False, "nbgrader": {"grade_id": name, "schema_version": 3, **flags, **worth}}
        if not solution:
            metadata["editable"] = False
    cell = {"cell_type": cell_type, "id": name, "metadata": metadata, "source": source}
    return {**cell, "execution_count": None, "outputs": []} if cell_type == "code" else cell


def _links(name: str, course: list[str]) -> str:
    """The last cell of a lesson, which leads to the lessons before and after it."""

    def link(other: str) -> str:
        return f"[Lesson {other[:2]}]({other}.ipynb)"

    place = course.index(name)
    before = [f"← {link(other)}" for other in course[1:place][-1:]]
    contents = [f"[Start here, and all lessons]({course[0]}.ipynb)"] if place else []
    after = [f"{link(other)} →" for other in course[place + 1 : place + 2]]
    return "---\n\n" + " · ".join([*before, *contents, *after])
