"""What users stored with version 1 opens whole. That release is run here, from the repository's history."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest

from classroom import (
    LESSON,
    WRITTEN,
    Results,
    Work,
    command,
    enter_mark,
    graded,
    hand_in,
    published,
    set_up,
)
from own_course import CLASS, column, moodle_week
from reglab.staff import upgrade
from reglab.staff.assignments.commands import hand_out_and_report
from reglab.staff.course_folder import open_course
from reglab.staff.handout.write import Request
from test_handout import commit
from version_1 import install_version_1
from worked import ROOT

pytestmark = pytest.mark.skipif(
    not (ROOT / ".git").exists() or sys.platform != "linux", reason="needs git's history, and Linux"
)
ANN, BOB, CY = CLASS
RESIDUALS = "03_residuals"
WORKED = """
import sys, pathlib
from reglab.start import copy_lessons
from reglab.files import course_root
copy_lessons(course_root(), pathlib.Path(sys.argv[1]), True)
"""
MARKING = """
import sys, pathlib
from reglab.grading.course import Course
from reglab.grading.marking.desk import Desk, open_book
course = Course(pathlib.Path(sys.argv[1]))
desk = Desk(course, open_book(course))
desk.handle("show")
for _ in range(3):
    for action in ("tick", [0, True]), ("tick", [2, True]), ("comment", ["", "Kept words."]), ("next", None):
        assert not desk.handle(*action)["problem"]
desk.handle("reprice", [0, 1.5])
"""


@pytest.fixture(scope="module")
def version_1(tmp_path_factory):
    """Runs that release's Python, with this environment's libraries, and gives what it printed."""
    return install_version_1(tmp_path_factory.mktemp("version_1"))


@pytest.fixture(scope="module")
def notebooks(version_1, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    version_1(folder, script=WORKED)
    return folder / "worked"


@pytest.fixture(scope="module")
def old_course(version_1, notebooks, tmp_path_factory):
    """Two weeks from Moodle, with ticks, comments, a changed rubric, an override and an unreadable file."""
    folder = tmp_path_factory.mktemp("old")
    course = folder / "course"
    for week, name in enumerate([LESSON, RESIDUALS], 1):
        work = {student: Work.of(notebooks / f"{name}.ipynb", worked=False) for student in CLASS}
        if week == 2:
            work[CY].bytes = lambda: b"%PDF"
        download, sheet = moodle_week(folder / name, week, work)
        version_1(
            "grade", download, "--course", course, "--roster", sheet.rename(sheet.with_stem(name)), "--timeout", "3"
        )
    version_1(course, script=MARKING)
    enter_mark(course, "1702", "origin_slope-check", 0.5, "Overruled.")
    version_1("mark", "--course", course, "--publish")
    return course


@pytest.fixture
def course(old_course, tmp_path):
    return shutil.copytree(old_course, tmp_path / "course")


def without_ids(rows):
    return [{field: value for field, value in row.items() if field != "student"} for row in rows]


def test_a_course_folder_opens_with_every_grade_mark_comment_and_override(course, old_course):
    before, results = Results(old_course), published(course)
    for file in "grades.csv", "scores.csv":
        assert without_ids(results.rows(file)) == without_ids(before.rows(file)) != []
    assert {row["student"] for row in results.rows("grades.csv")} == {student.email for student in CLASS}
    assert (
        column(course, "Grade", f"{LESSON}.csv")
        == column(old_course, "Grade", f"{LESSON}.csv")
        == ["9.75", "9", "9.75"]
    )
    feedback = results.feedback("1702", LESSON)
    assert all(words in feedback for words in ("Kept words.", "Overruled.", "Concludes that"))
    assert results.rows("changes.csv") == []
    with open_course(course) as opened:
        assert list(opened.book.rubric(LESSON, WRITTEN).values()) == [1.5]
        assert opened.book.settings(LESSON).timeout == 3


def test_its_downloads_grade_again_to_the_same_and_an_update_keeps_every_grade(course, old_course, runner):
    download = old_course.parent / LESSON / "moodle.zip"
    assert graded(download, course, runner).summary.ran == 0
    set_up(course, runner, "02")
    results = graded(download, course, runner)
    assert results.summary.ran == 3 and results.rows("changes.csv") == []
    assert [results.points(student.email, LESSON) for student in CLASS] == [19.5, 18, 19.5]


def test_a_change_straight_after_the_upgrade_reaches_the_sheet_in_sight(course):
    enter_mark(course, "1701", WRITTEN, 0)
    with open_course(course):
        enter_mark(course, "1703", WRITTEN, 1)
    results = published(course)
    assert [(row["old"], row["new"]) for row in results.rows("changes.csv")] == [
        ("19.5 of 20", "17 of 20"),
        ("19.5 of 20", "18 of 20"),
    ]
    assert column(course, "Grade", f"{LESSON}.csv") == ["8.5", "9", "9"]


def test_an_interrupted_upgrade_changes_nothing_and_version_1_cannot_regrade_afterwards(course, version_1, monkeypatch):
    def dump():
        with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as db:
            return list(db.iterdump())

    def fail_on_the_second(opened, assignment, grades, real=upgrade.fill_sheets):
        if assignment.name == RESIDUALS:
            raise KeyboardInterrupt
        return real(opened, assignment, grades)

    before = dump()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(upgrade, "fill_sheets", fail_on_the_second)
        published(course)
    assert dump() == before
    published(course)
    after = dump()
    version_1("grade", course / "submitted", "--course", course, statuses=[2])
    assert [line for line in dump() if "reglab_setting" not in line] == [
        line for line in after if "reglab_setting" not in line
    ]


@pytest.mark.parametrize("number", [n if n == 2 else pytest.param(n, marks=pytest.mark.slow) for n in range(15)])
def test_its_worked_notebooks_still_check_and_grade(notebooks, number, tmp_path, runner):
    (path,) = notebooks.glob(f"{number:02}_*.ipynb")
    checked = command("reglab", "check", path)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    work = {"kept": path.read_bytes(), "stripped": Work.of(path, worked=False).stripped()}
    results = graded(hand_in(tmp_path / "in", work), tmp_path / "course", runner)
    had = json.loads(path.read_bytes())["metadata"]["reglab"]["exercises"]
    for student in work:
        scores = {row["exercise"]: row["status"] for row in results.rows("scores.csv") if row["student"] == student}
        assert scores.keys() == had.keys() and set(scores.values()) <= {"correct", "to_mark"}


def test_its_handout_can_be_updated(version_1, notebooks, tmp_path, runner):
    handout = tmp_path / "handout"
    version_1("handout", handout, "02")
    commit(handout)
    hand_out_and_report(handout, Request(["03"]), None, runner)
    assert not [
        path
        for part in ("grading", "authoring", "checking/keys")
        for path in handout.glob(f"helpers/reglab/{part}/**/*.*")
    ]
    mine = shutil.copy(notebooks / f"{LESSON}.ipynb", handout / "notebooks" / "mine.ipynb")
    line = [sys.executable, "-c", "from reglab.cli import app; app()", "check", mine]
    said = subprocess.run(
        line, env=os.environ | {"PYTHONPATH": str(handout / "helpers")}, capture_output=True, text=True
    )
    assert "origin_slope: Correct" in said.stdout and "moment_equation_proof: Marked later" in said.stdout, said.stderr
