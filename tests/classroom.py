"""Model-written submissions of lesson 02, ways to edit them, and a way to read what the grader made of them."""

import copy
import csv
import json
import os
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from reglab.authoring.notebooks import notebook
from reglab.staff.course import Course
from reglab.staff.grade import Options, grade
from reglab.staff.gradebook import Book
from reglab.staff.publish import Summary
from worked import LESSONS, ROOT, lesson

LESSON = lesson("02").name
WRITTEN = "wild_point_explained"
AUTOMATIC = sum(exercise.record.points for exercise in lesson("02").exercises if not exercise.kind.by_hand)
RIGHT_SLOPE = "def origin_slope(x, y):\n    return x @ y / (x @ x)"


class Work:
    """A notebook to edit. Each edit returns the notebook, so that edits chain."""

    def __init__(self, edition="worked", start="02"):
        self.content = notebook(lesson(start), edition, LESSONS)
        self.cells = self.content["cells"]
        if start == "02" and edition == "worked":
            # A number typed in, so that a test that breaks one exercise loses only that one.
            self.set("hubble_age", "hubble_age = 2.307")

    def cell(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def set(self, name, source):
        self.cell(name)["source"] = source
        return self

    def around(self, name, before="", after=""):
        return self.set(name, "\n".join(filter(None, [before, self.cell(name)["source"], after])))

    def blank(self, name):
        return self.set(name, Work("student").cell(name)["source"])

    def add(self, name, source, offset=1, cell_type="code"):
        new = {"cell_type": cell_type, "id": f"new{len(self.cells)}", "metadata": {}, "source": source}
        self.cells.insert(self.cells.index(self.cell(name)) + offset, new)
        return self

    def paste(self, name, source=None, offset=1):
        twin = {**copy.deepcopy(self.cell(name)), "id": f"new{len(self.cells)}"}
        self.cells.insert(self.cells.index(self.cell(name)) + offset, {**twin, "source": source or twin["source"]})
        return self

    def retype(self, name, cell_type):
        self.cell(name)["cell_type"] = cell_type
        return self

    def delete(self, name):
        self.cells.remove(self.cell(name))
        return self

    def stripped(self):
        self.content["metadata"] = {}
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
        return self

    def bytes(self):
        return json.dumps(self.content, indent=1).encode()


@dataclass
class Results:
    folder: Path
    summary: Summary | None = None

    def rows(self, name):
        with (self.folder / "results" / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def grade(self, student):
        (row,) = (row for row in self.rows("grades.csv") if row["student"] == student)
        return row

    def points(self, student):
        return float(self.grade(student)["points"])

    def score(self, student, exercise):
        (row,) = (r for r in self.rows("scores.csv") if (r["student"], r["exercise"]) == (student, exercise))
        return row

    def feedback(self, student):
        (page,) = (self.folder / "results" / "feedback").glob(f"*/{student}.html")
        return page.read_text(encoding="utf-8")

    def triage(self, student):
        return " ".join(why for who, why in self.summary.triage if who.startswith(f"{student},"))


def hand_in(folder, work):
    """`work` maps "student" or "student/file name" to a Work or to bytes."""
    for name, content in work.items():
        path = folder / (name if "/" in name else f"{name}/{LESSON}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.bytes())
    return folder


def graded(path, folder, runner, root=ROOT, **options):
    return Results(folder, grade(path, Course(folder, root), runner, Options(**options)))


def command(program, *arguments, cwd=None):
    """Run one of this environment's programs, as it would run with the environment activated."""
    scripts = sysconfig.get_path("scripts")
    environment = {**os.environ, "PATH": os.pathsep.join([scripts, os.environ["PATH"]])}
    line = [str(Path(scripts, program)), *map(str, arguments)]
    return subprocess.run(line, cwd=cwd, env=environment, capture_output=True, text=True, check=False)


def enter_mark(folder, student, cell, points, comment=None):
    """What Formgrader does when a TA types a mark."""
    with Book(folder) as book:
        grade = book.nbgrader.find_grade(cell, LESSON, LESSON, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        book.nbgrader.find_comment(cell.removesuffix("-check"), LESSON, LESSON, student).manual_comment = comment
        book.db.commit()


def copy_of_lessons(folder):
    """Lesson 02 alone, in a root of its own that a test may edit."""
    for part in ("solutions", "autograde_tests"):
        (folder / part).mkdir(parents=True)
        shutil.copy(ROOT / part / f"{LESSON}.py", folder / part)
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
