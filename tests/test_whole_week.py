"""A homework from end to end, as an instructor, a student and a TA would run it. This needs a package index."""

import os
import shutil
import sys

import nbformat
import pytest

from classroom import WORKED_ANSWERS, Results, Work, enter_mark, stock_gradebook
from own_course import CLASS, RIGHT, canvas_sheet, canvas_zip, column, own_course
from started import started
from test_handout import UV, commit, run
from worked import ROOT

pytestmark = pytest.mark.slow
ANN, BOB, _ = CLASS
HW3 = """title = "Homework 3"
exercises = ["origin_slope", "hubble_age", "origin_residuals", "mean_distance", "why_curved"]
points = { origin_slope = 5 }
"""


def test_from_a_wheel_to_a_handout_to_a_student_and_into_the_sheet(tmp_path):
    def installed(name, requirement):
        run(*UV, "venv", "--no-project", "--python", sys.executable, name, cwd=tmp_path)
        run(*UV, "pip", "install", "--python", name, requirement, cwd=tmp_path)
        programs = tmp_path / name / "bin"
        variables = {"PATH": f"{programs}:{os.defpath}", "JUPYTER_PREFER_ENV_PATH": "1"}
        return lambda program, *rest, cwd=tmp_path, status=0: run(
            programs / program, *rest, cwd=cwd, status=status, **variables
        )

    run(*UV, "build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
    teacher = installed("teacher", next(tmp_path.glob("*.whl")))
    course, handout = own_course(tmp_path / "course", hw3=HW3), tmp_path / "handout"
    teacher("reglab", "handout", handout, "01", "--course", course)
    commit(handout)
    student = installed("student", f"git+{handout.as_uri()}")
    assert "needs the full course" in student("reglab", "course", "mine", status=2)

    # The homework is set after the student has installed the package.
    assert "hw3: set (5 exercises, 12 points)" in teacher("reglab", "course", course, "hw3")
    teacher("reglab", "handout", handout, "hw3", "--course", course)
    teacher("reglab", "gradescope", "hw3", "--course", course)
    stock = shutil.copytree(course, tmp_path / "stock")
    with started([tmp_path / "student" / "bin" / "reglab"], handout) as (_, api):
        assert "hw3.ipynb" in [item["name"] for item in api("contents")["content"]]
    mine = handout / "regression-lab" / "hw3.ipynb"
    notebook = nbformat.read(mine, 4)
    for cell in notebook.cells:
        cell.source = (WORKED_ANSWERS | RIGHT).get(cell.id, cell.source)
    nbformat.write(notebook, mine)
    student("jupyter", "nbconvert", "--execute", "--inplace", mine)
    cards = {cell.id: str(cell.get("outputs")) for cell in nbformat.read(mine, 4).cells}
    assert "Correct" in cards["origin_slope-check"] and "has the right form" in cards["mean_distance-check"]
    assert "origin_residuals: Correct" in student("reglab", "check", mine)

    flawed = Work.of(mine).set("origin_slope", "def origin_slope(x, y):\n    return y.mean() / x.mean()")
    work = {ANN: Work.of(mine), BOB: flawed.set("origin_residuals", "def origin_residuals(x, y):\n    return y")}
    download, sheet = canvas_zip(tmp_path / "download.zip", work), canvas_sheet(tmp_path / "sheet.csv", hw3=None)
    grade = "reglab", "grade", download, "--course", course, "--roster", sheet
    # Bob's answers were changed after their cards had been saved.
    assert "says Correct, but a run from the top does not agree" in teacher(*grade, status=1)
    assert "Graded: hw3 (Homework 3)" in teacher(*grade, "--accept", BOB.number)
    assert column(course, "hw3") == ["", "", ""]
    for each in work:
        enter_mark(course, each.number, "why_curved", 3, assignment="hw3")
    teacher("reglab", "mark", "--course", course, "--publish")
    assert column(course, "hw3") == ["10", "3.33", ""]

    shutil.copytree(course / "submitted", stock / "submitted")
    teacher("nbgrader", "autograde", "hw3", cwd=stock)
    with stock_gradebook(stock) as book:
        for each in work:
            theirs = book.find_submission_notebook("hw3", "hw3", each.number).grades
            automatic = {
                grade.name.removesuffix("-check"): grade.auto_score for grade in theirs if grade.name != "why_curved"
            }
            assert len(automatic) == 4
            assert automatic == {name: float(Results(course).score(each.number, name)["points"]) for name in automatic}
