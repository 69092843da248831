"""The review notebook, whose sheet of results is gathered from the lessons."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from reglab.authoring import results_sheet
from reglab.authoring.lesson import Lesson, Passage
from reglab.authoring.lesson_files import read_lesson
from reglab.authoring.notebooks import notebook, notebook_bytes

SOURCE, NAME, HEADING = "_review", "review", "## What to remember"


def review_files(root: Path, lessons: Iterable[Lesson], withheld: Collection[str] = ()) -> dict[str, bytes]:
    """The notebook and its sheet to print, with these lessons' results, less any that give a `withheld` answer away."""
    review = read_lesson(root, SOURCE)
    found = ((lesson, _results(lesson, withheld)) for lesson in lessons)
    sheet = "\n\n".join(f"### {lesson.name[:2]} · {lesson.title}\n\n{results}" for lesson, results in found if results)
    sheet = sheet or "*A lesson's results appear here once its answers are released.*"
    items = [replace(item, source=item.source.replace("<!-- results -->", sheet)) for item in review.items]
    content = notebook(replace(review, name=NAME, items=items), "student", [])
    return {f"{NAME}.ipynb": notebook_bytes(content), results_sheet.FILE: results_sheet.results_sheet(content)}


def _results(lesson: Lesson, withheld: Collection[str]) -> str:
    """The lists and tables of the lesson's summary, which leaves out its farewell and its credits."""
    prose = (
        item for item in lesson.items if isinstance(item, Passage) and item.cell_type == "markdown" and not item.extra
    )
    summary = itertools.dropwhile(lambda item: HEADING not in item.source, prose)
    shown = (item.source.rpartition(HEADING)[2] for item in summary if not set(item.reveals) & set(withheld))
    blocks = "\n\n".join(shown).split("\n\n")
    return "\n\n".join(block.strip("\n") for block in blocks if block.lstrip("\n").startswith(("- ", "|", "  ", "$$")))
