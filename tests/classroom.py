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
from reglab.staff.assignments.material import Material, resolve
from reglab.staff.assignments.setting import set_assignments
from reglab.staff.course_folder import open_course
from reglab.staff.grade import Options, grade
from reglab.staff.gradebook import COURSE_ID
from reglab.staff.results.publish import Summary, publish
from worked import LESSONS, ROOT, lesson

LESSON = lesson("02").name
WRITTEN = "wild_point_explained"
AUTOMATIC = sum(
    exercise.record.points for exercise in lesson("02").exercises if not (exercise.kind.by_hand or exercise.extra)
)
RIGHT_SLOPE = "def origin_slope(x, y):\n    return x @ y / (x @ x)"

WORKED_ANSWERS = {exercise.name: exercise.worked for start in ("02", "03") for exercise in lesson(start).exercises}


class Work:
    """A notebook to edit. Each edit returns the notebook, so that edits chain."""

    def __init__(self, edition="worked", start="02"):
        self.content = notebook(lesson(start), edition, LESSONS)
        self.cells = self.content["cells"]
        if start == "02" and edition == "worked":
            # A number typed in, so that a test that breaks one exercise loses only that one.
            self.set("hubble_age", "hubble_age = 2.307")

    @classmethod
    def of(cls, path, worked=True):
        """A notebook that was handed out, with the worked answers of lessons 02 and 03 filled in."""
        work = cls("student")
        work.content = json.loads(path.read_bytes())
        work.cells = work.content["cells"]
        for cell in work.cells:
            cell["source"] = "".join(cell["source"])
            if worked and cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] = WORKED_ANSWERS.get(cell["id"], cell["source"])
        return work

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

    def grade(self, student, assignment=None):
        (row,) = (r for r in self.rows("grades.csv") if r["student"] == student and assignment in (None, r["lesson"]))
        return row

    def points(self, student, assignment=None):
        return float(self.grade(student, assignment)["points"])

    def score(self, student, exercise):
        (row,) = (r for r in self.rows("scores.csv") if (r["student"], r["exercise"]) == (student, exercise))
        return row

    def feedback(self, student, assignment="*"):
        (page,) = (self.folder / "results" / "feedback").glob(f"{assignment}/{student}.html")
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


def graded(path, folder, runner, roster=None, assignments=(), columns=(), accept=(), groups=None, **settings):
    """`reglab grade`. The settings are those of an assignment, such as timeout and due."""
    options = Options(
        list(assignments), roster, list(columns), {"timeout": 3.0} | settings, list(accept), groups=groups
    )
    return Results(folder, grade(path, folder, runner, options))


def set_up(folder, runner, *words):
    """`reglab course`."""
    with open_course(folder) as course:
        material = Material(folder)
        return set_assignments(course, material, [resolve(word, material.names) for word in words], runner)


def published(folder):
    """`reglab mark --publish`."""
    with open_course(folder) as course:
        return Results(folder, publish(course))


def stock_gradebook(folder):
    """The gradebook as nbgrader itself opens it."""
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{folder / 'gradebook.db'}", COURSE_ID)


def command(program, *arguments, cwd=None):
    """Run one of this environment's programs, as it would run with the environment activated."""
    scripts = sysconfig.get_path("scripts")
    environment = {**os.environ, "PATH": os.pathsep.join([scripts, os.environ["PATH"]])}
    line = [str(Path(scripts, program)), *map(str, arguments)]
    return subprocess.run(line, cwd=cwd, env=environment, capture_output=True, text=True, check=False)


def enter_mark(folder, student, cell, points, comment=None, assignment=LESSON):
    """What Formgrader does when a TA types a mark."""
    with stock_gradebook(folder) as book:
        grade = book.find_grade(cell, assignment, assignment, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        book.find_comment(cell.removesuffix("-check"), assignment, assignment, student).manual_comment = comment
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
