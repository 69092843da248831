"""Lessons, and the namespaces that running them leaves behind."""

import contextlib
import functools
import io
import json
import linecache
from dataclasses import replace

from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.notebooks import notebook
from reglab.files import course_root
from reglab.runner.cells import is_display_only

ROOT = course_root()
LESSONS = lesson_names(ROOT)


@functools.cache
def lesson(start):
    return read_lesson(ROOT, lesson_names(ROOT, [start])[0])


def run_cells(sources):
    namespace = {"__name__": "__main__"}
    for number, source in enumerate(sources):
        filename = f"<cell {number}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(source, filename, "exec"), namespace)
    return namespace


def code_cells(start, edition, extras=False):
    whole = replace(lesson(start), items=[replace(item, extra=False) for item in lesson(start).items])
    cells = notebook(whole if extras else lesson(start), edition, LESSONS)["cells"]
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


@functools.cache
def worked(start):
    """Every name that the worked lesson defines. worked("02")["origin_slope"] is that function."""
    return run_cells(source for source in code_cells(start, "worked", extras=True) if not is_display_only(source))


def prose(start):
    """All the Markdown of the worked lesson, on one line, for testing the figures that it quotes."""
    cells = notebook(lesson(start), "worked", LESSONS)["cells"]
    return " ".join(" ".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown").split())


def published(fit):
    """The values of one fit that others have published."""
    return json.loads((ROOT / "tests" / "data" / "reference_fits.json").read_bytes())[fit]["values"]
