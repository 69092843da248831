"""A term played in random order: no mark is lost, no other week moves, and no given grade changes out of sight."""

import contextlib
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from classroom import Results, graded, set_up
from downloads import write_zip
from own_course import CLASS, answered, canvas_sheet, canvas_zip, column, own_course
from reglab.staff.course_folder import open_course
from reglab.staff.gradebook import Gradebook, Mark
from reglab.staff.results.publish import publish

NAMES = ["hw1", "hw2"]
WEEK = st.sampled_from(NAMES)
WORK = st.fixed_dictionaries(
    {
        "doubled": st.sampled_from(["def doubled(x):\n    return 2 * x", "def doubled(x):\n    return x"]),
        "why_curved": st.sampled_from([None, "Energy.", "Friction."]),
    }
)
# The command is stopped at its n-th write, to a file or to the gradebook.
STOP_AT = st.none() | st.none() | st.integers(1, 30)


class Interrupted(BaseException):
    pass


@contextlib.contextmanager
def stopped_at(count):
    writes = iter(range(1, 10**6))

    def counting(real):
        def write(*arguments, **options):
            if next(writes) == count:
                raise Interrupted
            return real(*arguments, **options)

        return write

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Interrupted):
        patch.setattr(Path, "replace", counting(Path.replace))
        patch.setattr(Gradebook, "_put", counting(Gradebook._put))
        yield


class Term(RuleBasedStateMachine):
    def __init__(self, start, runner):
        super().__init__()
        self.folder, self.runner = Path(tempfile.mkdtemp(dir=start.parent)), runner
        self.course = shutil.copytree(start, self.folder / "course")
        self.sheet = canvas_sheet(self.folder / "sheet.csv", hw1=None, hw2=None)
        self.downloads = []
        self.marks = {}  # the share given to each (assignment, student, exercise, answer)
        self.given = {}  # the last grade seen in results/ for each (assignment, student), once there has been one
        self.cells = {}
        self.unfinished = set()

    @contextlib.contextmanager
    def command_on(self, name, stop_at, publishes=True):
        others = set(NAMES) - {name} - self.unfinished
        before = {other: self.results_of(other) for other in others}
        self.unfinished |= {name} if publishes else set()
        with stopped_at(stop_at):
            yield
            self.unfinished -= set(NAMES) if publishes else set()
        assert {other: self.results_of(other) for other in others} == before

    def rows(self, file):
        return Results(self.course).rows(file) if (self.course / "results" / file).exists() else []

    def column(self, name):
        return column(self.course, name) if (self.course / "results" / "filled-sheet.csv").exists() else [""] * 3

    def results_of(self, name):
        rows = [row for file in ("grades.csv", "scores.csv") for row in self.rows(file) if row["lesson"] == name]
        return rows, self.column(name), {p: p.read_bytes() for p in self.course.glob(f"results/feedback/{name}/*")}

    @initialize(lms=st.sampled_from(["canvas", "folder"]), work=st.lists(WORK, min_size=3, max_size=3))
    def first_week(self, lms, work):
        self.lms = lms
        self.grade_a_new_download("hw1", dict(zip(CLASS, work, strict=True)), False, 3.0, False, None)

    @rule(name=WEEK, written=st.sampled_from([3, 6, 1.5]), longer=st.booleans(), stop_at=STOP_AT)
    def set_or_update(self, name, written, longer, stop_at):
        exercises = ["doubled", "why_curved", *["mean_distance"] * longer]
        own_course(self.course, **{name: f"exercises = {exercises}\npoints = {{why_curved = {written}}}"})
        before = self.results_of(name)
        with self.command_on(name, stop_at, publishes=False):
            set_up(self.course, self.runner, name)
        assert self.results_of(name) == before

    @rule(
        name=WEEK,
        work=st.dictionaries(st.sampled_from(CLASS), WORK, min_size=1),
        stray=st.booleans(),
        timeout=st.sampled_from([3.0, 4.0]),
        reveal=st.booleans(),
        stop_at=STOP_AT,
    )
    def grade_a_new_download(self, name, work, stray, timeout, reveal, stop_at):
        notebooks = {student: [answered(self.course, name, **answers)] for student, answers in work.items()}
        if stray:
            next(iter(notebooks.values())).append(answered(self.course, NAMES[name == "hw1"], why_curved="Stray."))
        path = self.folder / f"{len(self.downloads)}.zip"
        if self.lms == "canvas":
            canvas_zip(path, notebooks, len(self.downloads))
        else:
            write_zip(
                path, {f"{s.number}/{n}.ipynb": w.bytes() for s, own in notebooks.items() for n, w in enumerate(own)}
            )
        self.downloads.append((name, path, [name] if stray and len(work) == 1 else []))
        self.grade(len(self.downloads) - 1, stop_at, timeout=timeout, answers_released=reveal)

    @rule(which=st.integers(0, 50), stop_at=STOP_AT)
    def grade_an_old_download(self, which, stop_at):
        self.grade(which % len(self.downloads), stop_at)

    def grade(self, which, stop_at, **options):
        name, path, named = self.downloads[which]
        with self.command_on(name, stop_at):
            graded(path, self.course, self.runner, self.sheet, named, **options)

    @precondition(lambda self: (self.course / "results" / "filled-sheet.csv").exists())
    @rule()
    def upload_and_export_again(self):
        canvas_sheet(self.sheet, **{name: self.column(name) for name in NAMES})

    @rule(
        name=WEEK,
        student=st.sampled_from(CLASS),
        exercise=st.sampled_from(["why_curved", "why_curved", "doubled"]),
        share=st.sampled_from([0, 0.5, 1]),
        stop_at=STOP_AT,
    )
    def mark_or_override(self, name, student, exercise, share, stop_at):
        with open_course(self.course) as course:
            submission = course.book.submission(name, student.number)
            if not (submission and submission.result):
                return
            worth = {key.name: key.points for key in course.book.assignment(name).secret}[exercise]
            course.book.set_mark(name, student.number, exercise, Mark(share * worth, comment=f"Share {share}."))
            self.marks[name, student.number, exercise, submission.result.outcomes[exercise].answer] = share
            with self.command_on(name, stop_at):
                publish(course, [name])

    @invariant()
    def every_answer_has_the_mark_that_it_was_given(self):
        with open_course(self.course) as course:
            for name in NAMES:
                worth = {key.name: key.points for key in course.book.assignment(name).secret}
                for submission in filter(lambda s: s.result, course.book.submissions(name)):
                    stored = course.book.marks(name).get(submission.student, {})
                    for exercise, outcome in submission.result.outcomes.items():
                        share = self.marks.get((name, submission.student, exercise, outcome.answer))
                        wanted = None if share is None else Mark(share * worth[exercise], comment=f"Share {share}.")
                        assert stored.get(exercise) == wanted and outcome.answer != "Stray."

    @invariant()
    def every_change_to_a_given_grade_has_its_row(self):
        changes = self.rows("changes.csv")
        for row in self.rows("grades.csv"):
            whose = row["lesson"], row["student"]
            now = f"{row['points']} of {row['max_points']}" if row["status"] == "graded" else ""
            rows = [change for change in changes if (change["lesson"], change["student"]) == whose]
            if whose in self.given and self.given[whose][0] != now:
                since = rows[self.given[whose][1] :]
                assert since[0]["old"] == self.given[whose][0] and now in [change["new"] for change in since]
            if row["lesson"] not in self.unfinished and (now or whose in self.given):
                self.given[whose] = now, len(rows)
        for name in NAMES:
            for student, cell in zip(CLASS, self.column(name), strict=True):
                if self.cells.get((name, student.number)) not in (None, "", cell):
                    assert [c for c in changes if (c["lesson"], c["student"]) == (name, student.number)]
                self.cells[name, student.number] = cell

    @invariant()
    def the_sheet_holds_every_final_grade(self):
        for row in self.rows("grades.csv"):
            if row["status"] == "graded" and row["lesson"] not in self.unfinished:
                cell = self.cells_of(row["lesson"])[row["student"]]
                assert float(cell) == round(10 * float(row["points"]) / float(row["max_points"]), 2)

    def cells_of(self, name):
        return dict(zip([student.number for student in CLASS], self.column(name), strict=True))

    def teardown(self):
        shutil.rmtree(self.folder)


@pytest.mark.parametrize("terms", [6, pytest.param(80, marks=pytest.mark.slow)])
def test_a_term_in_any_order(tmp_path, runner, terms):
    start = own_course(tmp_path / "start", **dict.fromkeys(NAMES, 'exercises = ["doubled", "why_curved"]'))
    set_up(start, runner, *NAMES)
    run_state_machine_as_test(
        lambda: Term(start, runner), settings=settings(max_examples=terms, stateful_step_count=20)
    )
