"""The TA's side: grading again, resubmissions, interruptions, downloads in and sheets out."""

import errno
import sqlite3
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from classroom import (
    AUTOMATIC,
    LESSON,
    WRITTEN,
    Results,
    Work,
    command,
    copy_of_lessons,
    edit,
    enter_mark,
    graded,
    hand_in,
    set_up,
    stock_gradebook,
)
from downloads import write_sample, write_zip
from reglab.errors import Refusal
from reglab.staff.course_folder import open_course
from reglab.staff.times import parse_due

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
NEW_EXERCISE = '''# %% [markdown]
r"""
### One more

Pick (a) or (b).
"""

# %% exercise="one_more"
### BEGIN SOLUTION
one_more = "a"
### END SOLUTION

# %%
progress()'''
NEW_RECORD = 'one_more = Choice(options={"a": Right("."), "b": Wrong("other", ".")}, why=".", hints=["."])\n\nSUMS ='


def test_a_changed_lesson_updates_scores_and_keeps_marks(tmp_path, runner):
    root = course = copy_of_lessons(tmp_path / "course")
    work = hand_in(tmp_path / "work", {"ann": Work().set("hubble_age", "hubble_age = 2.27"), "bob": Work()})
    assert graded(work, course, runner).points("ann") == AUTOMATIC - 1
    enter_mark(course, "ann", WRITTEN, 2, "Say *why* it is linear.")
    enter_mark(course, "bob", "origin_slope-check", 0.5)
    assert graded(work, course, runner).summary.ran == 0

    records = root / "autograde_tests" / f"{LESSON}.py"
    edit(records, 'needs=["origin_slope"],', "rtol=0.02,")
    edit(records, "SUMS =", NEW_RECORD)
    edit(root / "solutions" / f"{LESSON}.py", "# %%\nprogress()", NEW_EXERCISE)
    set_up(course, runner, "02")
    results = graded(
        hand_in(tmp_path / "late", {"cy": Work.of(course / "release" / LESSON / f"{LESSON}.ipynb")}), course, runner
    )
    assert results.summary.ran == 3
    assert (results.points("ann"), results.points("bob")) == (AUTOMATIC + 2, AUTOMATIC - 1.5)
    assert [(c.student, c.why) for _, c in results.summary.changes] == [
        ("ann", "the assignment was updated: hubble_age 0 of 1 to 1 of 1")
    ]
    assert "Say <em>why</em> it is linear." in results.feedback("ann")
    assert results.score("cy", "one_more")["status"] == "blank"
    with stock_gradebook(course) as book:
        assert book.find_submission(LESSON, "ann").score == AUTOMATIC + 2


def test_a_resubmission_keeps_the_marks_of_unchanged_answers_only(tmp_path, runner):
    course = tmp_path / "course"
    graded(hand_in(tmp_path / "first", {"ann": Work(), "bob": Work()}), course, runner)
    for student in ("ann", "bob"):
        enter_mark(course, student, WRITTEN, 2.5, "Good.")
    again = {"ann": Work().blank("linear_models"), "bob": Work().set(WRITTEN, "I have thought again.")}
    results = graded(hand_in(tmp_path / "second", again), course, runner)
    assert results.points("ann") == AUTOMATIC - 1 + 2.5
    assert results.score("bob", WRITTEN)["status"] == "to_mark"
    assert "old mark, 2.5" in results.triage("bob")
    assert [path.read_bytes() for path in (course / "superseded" / "bob").rglob("*.ipynb")] == [Work().bytes()]
    with stock_gradebook(course) as book:
        assert book.find_grade(WRITTEN, LESSON, LESSON, "bob").needs_manual_grade
        assert not book.find_grade(WRITTEN, LESSON, LESSON, "ann").needs_manual_grade


def test_grading_the_courses_own_copies_changes_nothing(tmp_path, runner):
    course = tmp_path / "course"
    first = graded(hand_in(tmp_path / "work", {"Zoë Sample": Work()}), course, runner).rows("grades.csv")
    again = graded(course / "submitted", course, runner)
    assert (again.summary.ran, again.rows("grades.csv")) == (0, first)


def test_the_latest_attempt_counts_and_lateness_costs_nothing(tmp_path, runner):
    def attempt(day):
        return f"ps1_ann_attempt_2027-02-{day}-12-00-00_ps1.ipynb"

    course, due = tmp_path / "course", parse_due("2027-02-13")
    both = write_zip(tmp_path / "both.zip", {attempt(15): Work().bytes(), attempt(11): Work("student").bytes()})
    results = graded(both, course, runner, due=due)
    assert (results.points("ann"), results.grade("ann")["late"], results.grade("ann")["attempts"]) == (
        AUTOMATIC,
        "yes",
        "2",
    )
    assert "2 attempts" in results.summary.triage[0][1]
    older = write_zip(tmp_path / "older.zip", {attempt(11): Work("student").bytes()})
    assert graded(older, course, runner).points("ann") == AUTOMATIC


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace", "gradescope"])
def test_a_download_goes_through_to_the_filled_sheet(tmp_path, runner, system):
    notebooks = {"Ann Sample": Work().blank(WRITTEN).bytes(), "Bob Sample": Work().bytes(), "Cy Sample": b"%PDF"}
    sample = write_sample(system, tmp_path, notebooks, absent=["Di Sample"])
    results = graded(sample.download, tmp_path / "course", runner, roster=sample.sheet)
    assert results.points("sample_1@example.edu" if system == "moodle" else sample.ids["Ann Sample"]) == AUTOMATIC
    original, filled = (
        sample.sheet.read_bytes(),
        (results.folder / "results" / f"filled-{sample.sheet.name}").read_bytes(),
    )
    grades = sample.grades(filled)
    assert float(grades["Ann Sample"]) == round(10 * AUTOMATIC / (AUTOMATIC + 3), 2)
    assert grades == {**sample.grades(original), "Ann Sample": grades["Ann Sample"]}
    typed = grades["Ann Sample"].encode("utf-16-le" if system == "blackboard" else "utf-8")
    assert filled.replace(typed, b"", 1) == original
    assert all(f"1 {reason}" in results.summary.sheets[0] for reason in ("absent", "unreadable", "still to mark"))
    if system in ("canvas", "moodle"):
        with zipfile.ZipFile(results.folder / "results" / f"feedback-{LESSON}.zip") as archive:
            assert len(archive.namelist()) == 3


def test_a_file_from_the_ta_replaces_an_unreadable_one_and_survives_the_old_download(tmp_path, runner):
    sample = write_sample("canvas", tmp_path, {"Ann Sample": b"%PDF", "Bob Sample": Work().bytes()})
    course, ann = tmp_path / "course", sample.ids["Ann Sample"]
    assert graded(sample.download, course, runner, roster=sample.sheet).grade(ann)["status"] == "unreadable"
    emailed = hand_in(tmp_path, {f"fixes/{ann}.ipynb": Work().blank(WRITTEN)}) / "fixes" / f"{ann}.ipynb"
    for path in (emailed, sample.download):
        results = graded(path, course, runner)
        assert (results.points(ann), results.summary.triage) == (AUTOMATIC, [])
        assert float(sample.grades((course / "results" / "filled-canvas.csv").read_bytes())["Ann Sample"]) == round(
            10 * AUTOMATIC / (AUTOMATIC + 3), 2
        )


@on_linux
def test_names_that_are_not_valid_text_do_not_stop_the_class(tmp_path, runner):
    work = hand_in(tmp_path / "work", {"Zo\udceb/\udceb.ipynb": Work(), "bob/\udceb.pdf": b"%PDF"})
    assert graded(work, tmp_path / "course", runner).summary.statuses == {"to_mark": 1, "unreadable": 1}


def test_a_second_grader_is_refused(tmp_path, runner):
    work = hand_in(tmp_path / "work", {"ann": Work()})
    with open_course(tmp_path / "course"), pytest.raises(Refusal, match="already working"):
        graded(work, tmp_path / "course", runner)


@pytest.mark.parametrize("full", ["files", "gradebook"])
def test_a_full_disk_leaves_earlier_results_intact(tmp_path, runner, monkeypatch, full):
    course = tmp_path / "course"
    graded(hand_in(tmp_path / "first", {"ann": Work()}), course, runner)
    before = {path: path.read_bytes() for path in (course / "results").rglob("*.*")}
    more = hand_in(
        tmp_path / "second",
        {"ann": Work("student").set("hubble_age", "hubble_age = 1"), **{f"s{n}": Work() for n in range(20)}},
    )

    def half_write(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    def with_no_more_pages(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(
            *((Path, "write_bytes", half_write) if full == "files" else (sqlite3, "connect", with_no_more_pages))
        )
        with pytest.raises((OSError, Refusal), match=r"No space|disk is full"):
            graded(more, course, runner)
    assert {path: path.read_bytes() for path in (course / "results").rglob("*.*")} == before
    assert graded(more, course, runner).points("ann") == 0


@on_linux
def test_a_killed_grader_leaves_no_child_and_the_next_run_finishes(tmp_path):
    course = tmp_path / "course"
    endless = Work().around("origin_slope", "import time; time.sleep(3600)")
    work = hand_in(tmp_path / "work", {f"s{n:02}": Work() for n in range(30)} | {"z": endless})
    arguments = ["grade", work, "--course", course, "--jobs", "1"]
    program = [sys.executable, "-c", "from reglab.cli import app; app()", *map(str, arguments)]

    def a_batch_is_stored():
        with open_course(course, lock=False) as opened:
            return any(submission.result for submission in opened.book.submissions(LESSON))

    with subprocess.Popen(program, stdout=subprocess.DEVNULL) as grader:
        while not ((course / "autograded" / "s29").exists() and a_batch_is_stored()):
            assert grader.poll() is None
            time.sleep(0.05)
        children = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    hand_in(work, {"z": Work()})
    _, alive = psutil.wait_procs(children, timeout=10)
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    finished = command("reglab", *arguments)
    assert finished.returncode == 0 and "Run this time: 6." in finished.stdout
    assert [float(row["points"]) for row in Results(course).rows("grades.csv")] == [AUTOMATIC] * 31


@on_linux
def test_exit_statuses_and_the_sample_class(tmp_path):
    assert command("reglab", "sample", tmp_path, "--students", 6).returncode == 0
    arguments = tmp_path / "submissions.zip", "--course", tmp_path / "course", "--roster", tmp_path / "sheet.csv"
    attention = command("reglab", "grade", *arguments)
    assert attention.returncode == 1 and "is a PDF" in attention.stdout and "4 still to mark" in attention.stdout
    (tmp_path / "empty").mkdir()
    refused = command("reglab", "grade", tmp_path / "empty", "--course", tmp_path / "course")
    assert refused.returncode == 2 and "no submissions" in refused.stderr and "Traceback" not in refused.stderr


def test_reglab_check_finds_an_answer_that_leans_on_a_deleted_cell(tmp_path):
    leaning = Work().set("origin_slope", "def origin_slope(x, y):\n    return dot(x, y) / dot(x, x)")
    hand_in(tmp_path, {"a/ready.ipynb": Work(), "a/leaning.ipynb": leaning})
    assert command("reglab", "check", tmp_path / "a" / "ready.ipynb").returncode == 0
    found = command("reglab", "check", tmp_path / "a" / "leaning.ipynb")
    assert found.returncode == 1 and "name 'dot' is not defined" in found.stdout
