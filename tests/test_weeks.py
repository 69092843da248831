"""No week can change another, and a grade that has been given out changes only in sight."""

import shutil
from types import SimpleNamespace

import pytest

import importers
from classroom import RIGHT_SLOPE, Work, edit, enter_mark, graded, hand_in, published, set_up, stock_gradebook
from downloads import download_files, write_zip
from own_course import CLASS, answered, canvas_sheet, canvas_zip, column, moodle_week, own_course
from reglab.checking.key_files import find_key
from reglab.errors import Refusal
from reglab.runner.cells import build_id
from reglab.staff.assignments.commands import hand_out_and_report, reveal_and_report
from reglab.staff.course_folder import open_course
from reglab.staff.grade import Options, grade
from reglab.staff.handout.write import Request
from reglab.staff.intake import choose_candidate
from test_handout import commit

ANN, BOB, CY = CLASS
WRONG = "def doubled(x):\n    return x"
WEEKS = {
    "hw1": 'exercises = ["doubled"]',
    "hw2": 'exercises = ["mean_distance"]',
    "hw3": 'exercises = "cars"',
}


@pytest.fixture(scope="module")
def term(tmp_path_factory, runner):
    course = own_course(tmp_path_factory.mktemp("term") / "course", **WEEKS)
    set_up(course, runner, *WEEKS)
    return course


@pytest.fixture
def course(term, tmp_path):
    return shutil.copytree(term, tmp_path / "course")


@pytest.fixture
def week(course, tmp_path, runner):
    """Grades a Canvas download of each student's notebooks, each time a later one."""
    uploads = iter(range(100))

    def grade(work, **options):
        upload = next(uploads)
        return graded(canvas_zip(tmp_path / f"{upload}.zip", work, upload), course, runner, **options)

    return grade


def everyone(course, name, **answers):
    return {student: answered(course, name, **answers) for student in CLASS}


def test_a_students_whole_folder_changes_only_this_week(course, week):
    before = week(everyone(course, "hw1")).rows("grades.csv")
    untouched = [Work.of(course / "release" / name / f"{name}.ipynb", worked=False) for name in ("hw1", "hw3")]
    results = week(everyone(course, "hw2") | {ANN: [*untouched, answered(course, "hw2"), Work("student")]})
    assert (list(results.summary.assignments), results.summary.triage) == (["hw2"], [])
    assert [row for row in results.rows("grades.csv") if row["lesson"] != "hw2"] == before


def test_last_weeks_work_corrected_is_kept_aside_and_no_other_column_is_written(course, week, tmp_path):
    week(
        everyone(course, "hw1", doubled=WRONG) | {BOB: answered(course, "hw1")},
        roster=canvas_sheet(tmp_path / "a" / "sheet.csv", hw1=None),
    )
    export = canvas_sheet(tmp_path / "b" / "sheet.csv", hw1=["0", "8", "0"], hw2=None)
    corrected = answered(course, "hw1")
    results = week(everyone(course, "hw2") | {ANN: [corrected, answered(course, "hw2")]}, roster=export)
    assert (results.points(ANN.number, "hw1"), results.rows("changes.csv")) == (0, [])
    assert (column(course, "hw1"), column(course, "hw2")) == (["0", "8", "0"], ["10"] * 3)
    ((who, why),) = results.summary.triage
    (kept,) = (course / "set_aside").rglob("*.ipynb")
    assert ANN.number in who and str(kept) in why and kept.read_bytes() == corrected.bytes()
    published(course)
    assert column(course, "hw1") == ["0", "8", "0"]


def test_where_the_assignment_is_not_evident_the_ta_is_asked(course, week):
    both = {student: [answered(course, "hw1"), answered(course, "hw2")] for student in CLASS}
    with pytest.raises(Refusal, match=r"not evident.*hw\d \(3 of 3 students\).*--assignment"):
        week(both)
    assert not (course / "results").exists()
    assert list(week(both, assignments=["hw2"]).summary.assignments) == ["hw2"]
    assert len(week(both, assignments=["hw1", "HW2"]).rows("grades.csv")) == 6


def test_work_on_an_assignment_of_another_folder_is_not_taken_for_a_lesson(course, tmp_path, runner):
    with pytest.raises(Refusal, match="hw1, which is not set in this course folder"):
        graded(hand_in(tmp_path / "in", {"ann": answered(course, "hw1")}), tmp_path / "other", runner)


def test_an_assignment_pasted_into_another_is_found(course, week):
    pasted = Work()
    pasted.cells += answered(course, "hw1").cells
    assert week(everyone(course, "hw1") | {ANN: pasted}).points(ANN.number) == 2


def test_a_forged_build_is_held_until_a_ta_lets_it_through(course, week, tmp_path):
    forged = answered(course, "hw3")
    forged.cells[:] = [forged.cells[1], forged.cell("doubled")]
    claim = forged.content["metadata"]["reglab"]
    claim["exercises"] = {"doubled": claim["exercises"]["doubled"]}
    claim["build"] = build_id(claim["exercises"])
    results = week({ANN: forged}, roster=canvas_sheet(tmp_path / "sheet.csv", hw3=None))
    assert (results.grade(ANN.number)["status"], results.grade(ANN.number)["points"]) == ("held", "")
    assert column(course, "hw3")[0] == "" and f"--accept {ANN.number}" in results.summary.triage[0][1]
    assert week({ANN: forged}, accept=[ANN.number]).grade(ANN.number)["max_points"] == "6"
    assert column(course, "hw3")[0] == "3.33"


def test_accepting_all_lets_through_the_doubts_of_today_and_no_later_one(course, week, runner):
    def forged(work):
        work.cells[:] = [work.cells[1], work.cell("doubled")]
        work.content["metadata"]["reglab"]["exercises"] = {"doubled": "forged"}
        return work

    work = {ANN: forged(answered(course, "hw3")), BOB: answered(course, "hw3"), CY: forged(answered(course, "hw3"))}

    def statuses(**options):
        return [row["status"] for row in week(work, **options).rows("grades.csv")]

    assert statuses() == ["held", "to_mark", "held"]
    assert statuses(accept=["all"]) == statuses() == ["graded", "to_mark", "graded"]
    set_up(own_course(course, hw3='exercises = ["doubled", "why_curved", "origin_slope"]'), runner, "hw3")
    assert statuses() == ["held", "to_mark", "held"]


def test_a_build_that_was_given_out_is_graded_out_of_what_it_had(course, week, runner):
    early = answered(course, "hw1")
    set_up(own_course(course, hw1='exercises = ["doubled", "mean_distance"]'), runner, "hw1")
    results = week({ANN: early, BOB: answered(course, "hw1", mean_distance=None)})
    assert [(row["points"], row["max_points"]) for row in results.rows("grades.csv")] == [("2", "2"), ("2", "3")]
    assert "lacks `mean_distance`" in results.summary.triage[0][1]


def test_options_and_changed_material_reach_no_other_week(course, week, runner):
    week(everyone(course, "hw1"), timeout=4)
    own_course(course, hw1='exercises = ["doubled"]\npoints = {doubled = 9}')
    edit(course / "autograde_tests" / "cars.py", "2 * x", "3 * x")
    reveal_and_report(course, "hw3", True)
    results = week(everyone(course, "hw2"), timeout=2, answers_released=True)
    assert results.summary.ran == 3 and results.points(ANN.number, "hw1") == 2
    assert week(everyone(course, "hw1"), timeout=4).summary.ran == 0
    assert "share them out" in results.feedback(ANN.number, "hw2")
    assert "solution" not in results.feedback(ANN.number, "hw1")


def test_an_update_changes_grades_only_when_they_are_run_again_and_lists_each(course, week, runner):
    week({ANN: answered(course, "hw3", doubled=WRONG)})
    enter_mark(course, ANN.number, "why_curved", 2, "Good.", "hw3")
    assert published(course).points(ANN.number) == 3
    set_up(own_course(course, hw3='exercises = "cars"\npoints = {why_curved = 6}'), runner, "hw3")
    waiting = published(course)
    assert waiting.points(ANN.number) == 3 and "keep their old results" in waiting.summary.triage[0][1]
    results = graded(course / "submitted", course, runner, assignments=["hw3"])
    (row,) = results.rows("changes.csv")
    assert (row["student"], row["lesson"], row["old"], row["new"]) == (ANN.number, "hw3", "3 of 6", "5 of 9")
    assert row["why"] == "the assignment was updated: why_curved 2 of 3 to 4 of 6" == results.summary.changes[0][1].why
    assert published(course).summary.changes == []


def test_two_exports_of_one_name_are_both_filled(course, week, tmp_path):
    week(everyone(course, "hw1"), roster=canvas_sheet(tmp_path / "a" / "sheet.csv", hw1=None))
    week(everyone(course, "hw2"), roster=canvas_sheet(tmp_path / "b" / "sheet.csv", hw1=None, hw2=None))
    assert column(course, "hw1") == column(course, "hw2") == ["10"] * 3
    enter_mark(course, ANN.number, "doubled-check", 1, assignment="hw1")
    published(course)
    assert column(course, "hw1") == ["5", "10", "10"]
    shutil.rmtree(course / "results")
    week(everyone(course, "hw2"))
    assert (column(course, "hw1"), column(course, "hw2")) == (["5", "10", "10"], ["10"] * 3)


def test_three_weeks_from_moodle_are_one_class_and_three_sheets(course, tmp_path, runner):
    for number, name in enumerate(WEEKS, 1):
        work = everyone(course, name, why_curved=None)
        download, sheet = moodle_week(tmp_path / name, number, work if number < 3 else {ANN: work[ANN]})
        results = graded(download, course, runner, roster=sheet)
    assert {row["student"] for row in results.rows("grades.csv")} == {student.email for student in CLASS}
    assert len(list((course / "submitted").iterdir())) == 3
    sheets = "hw1-sheet.csv", "hw2-sheet.csv", "sheet.csv"
    assert [column(course, "Grade", sheet) for sheet in sheets] == [["10"] * 3, ["10"] * 3, ["5", "", ""]]
    report = (course / "results" / "report.html").read_text()
    assert report.count("Missing 1.") == 2 and "Falling behind: 50% after an average of 100%" in report
    emailed = hand_in(tmp_path, {f"late/{BOB.email}.ipynb": answered(course, "hw3", why_curved=None)})
    graded(emailed / "late" / f"{BOB.email}.ipynb", course, runner)
    assert column(course, "Grade") == ["5", "5", ""]


def test_moodle_weeks_without_a_worksheet_are_joined_by_a_name_that_is_unique(course, tmp_path, runner):
    for number, name in enumerate(["hw1", "hw2"], 1):
        results = graded(moodle_week(tmp_path / name, number, everyone(course, name))[0], course, runner)
    assert {row["student"] for row in results.rows("grades.csv")} == {"1701", "1702", "1703"}


def test_mondays_zip_after_tuesdays_reverts_nothing(course, tmp_path, runner):
    first, second = (answered(course, "hw3", why_curved=text) for text in ("Monday's words.", "Tuesday's words."))
    monday, tuesday = (
        write_zip(tmp_path / f"{n}.zip", download_files("moodle", {ANN: work.bytes()}))
        for n, work in enumerate([first, second])
    )
    graded(monday, course, runner)
    enter_mark(course, ANN.number, "why_curved", 1, assignment="hw3")
    graded(tuesday, course, runner)
    enter_mark(course, ANN.number, "why_curved", 3, assignment="hw3")
    results = graded(monday, course, runner)
    assert results.points(ANN.number) == 6 and "older than the file that counts" in results.summary.triage[0][1]
    chosen = hand_in(tmp_path, {f"chosen/{ANN.number}.ipynb": first}) / "chosen" / f"{ANN.number}.ipynb"
    assert graded(chosen, course, runner).points(ANN.number) == 4
    assert graded(tuesday, course, runner).points(ANN.number) == 4


def test_a_grade_typed_into_the_filled_sheet_is_kept(course, week, tmp_path):
    export = canvas_sheet(tmp_path / "sheet.csv", hw1=None)
    week({ANN: answered(course, "hw1"), BOB: answered(course, "hw1")}, roster=export)
    filled = course / "results" / "filled-sheet.csv"
    filled.write_text(filled.read_text().replace("4701,A,10", "4701,A,7").replace("4703,A,", "4703,A,4"))
    results = week(
        {ANN: answered(course, "hw1", doubled=WRONG), BOB: answered(course, "hw1", doubled=WRONG)}, roster=export
    )
    assert column(course, "hw1") == ["7", "0", "4"] and "holds 7, which somebody typed" in results.summary.triage[0][1]
    week(everyone(course, "hw2"), roster=canvas_sheet(export, hw1=None, hw2=None))
    assert column(course, "hw1") == ["7", "0", "4"]


def test_a_grade_leaves_the_sheet_while_its_work_is_in_doubt(course, week, tmp_path):
    week({ANN: answered(course, "hw1")}, roster=canvas_sheet(tmp_path / "sheet.csv", hw1=None))
    results = week({ANN: [answered(course, "hw1", doubled=WRONG), answered(course, "hw1")]})
    assert results.grade(ANN.number)["status"] == "ambiguous" and column(course, "hw1")[0] == ""
    assert [(row["old"], row["new"]) for row in results.rows("changes.csv")] == [("2 of 2", "")]


def test_a_grade_that_the_lms_already_held_is_kept_and_listed_until_its_cell_is_emptied(course, week, tmp_path):
    week({ANN: answered(course, "hw1")}, roster=canvas_sheet(tmp_path / "sheet.csv", hw1=["3", "", ""]))
    assert "holds 3, which somebody typed" in published(course).summary.triage[0][1]
    assert column(course, "hw1")[0] == "3"
    edit(course / "results" / "filled-sheet.csv", "4701,A,3", "4701,A,")
    assert published(course).summary.triage == [] and column(course, "hw1")[0] == "10"
    shutil.rmtree(course / "results")
    assert published(course).summary.triage == [] and column(course, "hw1")[0] == "10"


def test_the_sheet_to_upload_has_no_cell_but_this_assignments_grades(course, week, tmp_path):
    export = canvas_sheet(tmp_path / "sheet.csv", hw1=["", "0", ""], hw2=["1", "2", "3"])
    week({ANN: answered(course, "hw1")}, roster=export)
    edit(course / "results" / "filled-sheet.csv", "4703,A,", "4703,A,4")
    published(course)
    header, rows = importers.table((course / "results" / "upload" / "hw1" / "sheet.csv").read_bytes())
    assert header == ["Student", "ID", "Section", "hw1 (901)"]
    assert [(row[1], row[3]) for row in rows] == [("", "10"), ("4701", "10"), ("4703", "4")]


def test_a_notebook_whose_question_and_answer_have_changed_is_held_but_not_for_a_reworded_one(course, week, runner):
    work = {ANN: answered(course, "hw1")}
    edit(course / "solutions" / "cars.py", "Return twice", "Please return twice")
    set_up(course, runner, "hw1")
    assert week(work).grade(ANN.number)["status"] == "graded"
    edit(course / "solutions" / "cars.py", "return twice", "return thrice")
    edit(course / "solutions" / "cars.py", "x + x", "3 * x")
    edit(course / "autograde_tests" / "cars.py", "2 * x", "3 * x")
    set_up(course, runner, "hw1")
    results = week(work | {BOB: answered(course, "hw1", doubled="def doubled(x): return 3 * x")})
    assert results.grade(ANN.number)["status"] == "held" and results.points(BOB.number) == 2
    assert "right answer of `doubled` have changed" in results.summary.triage[0][1]


def test_a_lost_seed_is_refused(course, week):
    shutil.rmtree(course / "secret")
    with pytest.raises(Refusal, match="seed is missing"):
        week(everyone(course, "hw1"))
    assert not (course / "secret" / "seed").exists()


def test_the_report_notes_written_answers_that_are_alike_and_touches_no_score(course, week):
    model = "braking has to remove kinetic energy which grows as the square of the speed"
    texts = {ANN: "It is the ENERGY.", BOB: "it is  the energy", CY: model}
    results = week({student: answered(course, "hw3", why_curved=text) for student, text in texts.items()})
    report = (course / "results" / "report.html").read_text()
    assert "identical: sample (4701); sample (4702)" in report and "equal to the model answer: sample (4703)" in report
    assert {(row["status"], row["points"]) for row in results.rows("grades.csv")} == {("to_mark", "3")}


def test_answers_are_released_one_assignment_at_a_time(course, tmp_path, runner):
    def key(name, exercise):
        return find_key(handout / "notebooks" / "keys", exercise, name)

    handout = tmp_path / "handout"
    hand_out_and_report(handout, Request(["hw2"]), course, runner)
    package = {path: path.read_bytes() for path in (handout / "helpers").rglob("*.*")}
    assert key("hw2", "mean_distance").truth is None and (handout / "notebooks" / "data" / "cars.csv").exists()
    for name in "hw2", "hw3":
        reveal_and_report(course, name, True)
    hand_out_and_report(handout, Request(["hw1"]), course, runner)
    assert "share them out" in key("hw2", "mean_distance").solution and not key("hw1", "doubled").solution
    assert {path: path.read_bytes() for path in (handout / "helpers").rglob("*.*")} == package
    with pytest.raises(Refusal, match="--course"):
        hand_out_and_report(handout, Request([]), None, runner)
    commit(handout)
    reveal_and_report(course, "hw3", False)
    with pytest.raises(Refusal, match="would withhold, such as that of mean_distance"):
        hand_out_and_report(handout, Request(["hw3"]), course, runner)


def test_an_exercise_in_two_notebooks_is_withheld_while_either_counts(course, tmp_path, runner):
    reveal_and_report(course, "hw2", True)
    hand_out_and_report(tmp_path / "handout", Request(["hw2", "hw3"]), course, runner)
    assert "share them out" not in "".join(path.read_text() for path in tmp_path.glob("handout/notebooks/**/*.*"))


def test_releasing_last_week_gives_nothing_away_that_counts_this_week(course, week, tmp_path, runner, capsys):
    def shown():
        hand_out_and_report(tmp_path / "handout", Request(["hw2"]), course, runner)
        places = course / "results" / "feedback", course / "release" / "hw2", tmp_path / "handout" / "notebooks"
        return [any(b"share them out" in path.read_bytes() for path in place.rglob("*.*")) for place in places]

    week(everyone(course, "hw2"))
    reveal_and_report(course, "hw2", True)
    assert "`reglab reveal hw3` too: mean_distance" in capsys.readouterr().out and not any(shown())
    reveal_and_report(course, "hw3", True)
    assert all(shown())


def test_a_broken_lesson_is_not_handed_out(course, tmp_path, runner):
    edit(course / "solutions" / "cars.py", "return x + x", "return x")
    with pytest.raises(Refusal, match="cars is broken"):
        hand_out_and_report(tmp_path / "handout", Request(["cars"]), course, runner)
    assert not (tmp_path / "handout").exists()


def test_last_weeks_worksheet_given_by_mistake_is_forgotten(course, tmp_path, runner):
    (first, old), (second, new) = (moodle_week(tmp_path / f"w{n}", n, everyone(course, f"hw{n}")) for n in (1, 2))
    graded(first, course, runner, roster=old.rename(old.with_name("old.csv")))
    mistaken = graded(second, course, runner, roster=old.with_name("old.csv")).summary
    assert any("Every column is another assignment's" in why for _, why in mistaken.triage)
    assert not graded(second, course, runner, roster=new).summary.triage


@pytest.mark.parametrize("name", ["hw1", "Di homework", "di_hw1"])
def test_a_lone_file_that_is_not_named_for_a_student_adds_nobody(course, week, tmp_path, runner, name):
    week(everyone(course, "hw1"))
    (path := tmp_path / f"{name}.ipynb").write_bytes(answered(course, "hw1").bytes())
    with pytest.raises(Refusal, match="Rename it"):
        graded(path, course, runner)
    assert len(graded(path.rename(tmp_path / "4999.ipynb"), course, runner).rows("grades.csv")) == len(CLASS) + 1


def test_the_term_lists_a_student_who_never_hands_anything_in(course, week, tmp_path):
    work = {student: its for student, its in everyone(course, "hw1").items() if student != CY}
    week(work, roster=canvas_sheet(tmp_path / "sheet.csv", hw1=None))
    assert (course / "results" / "report.html").read_text(encoding="utf-8").count("Has handed nothing in.") == 1


def test_next_weeks_worksheet_given_by_mistake_stays_free_for_next_week(course, tmp_path, runner):
    (first, _), (second, new) = (moodle_week(tmp_path / f"w{n}", n, everyone(course, f"hw{n}")) for n in (1, 2))
    assert "worksheet?" in graded(first, course, runner, roster=new).summary.triage[0][1]
    assert not graded(second, course, runner, roster=new).summary.triage
    assert column(course, "Grade") == ["10"] * 3


def test_an_override_is_held_when_the_answer_that_it_builds_on_is_mended(course, week, runner):
    set_up(own_course(course, hw4='exercises = ["origin_slope", "hubble_age"]'), runner, "hw4")
    age = "hubble_age = 977.8 / origin_slope(hubble.distance, hubble.velocity)"
    ratio = "def origin_slope(x, y):\n    return y.mean() / x.mean()"
    wrong, mended = (answered(course, "hw4", origin_slope=code, hubble_age=age) for code in (ratio, RIGHT_SLOPE))
    assert week({ANN: wrong}).points(ANN.number) == 0
    enter_mark(course, ANN.number, "hubble_age-check", 0.5, assignment="hw4")
    results = week({ANN: mended})
    assert results.grade(ANN.number)["status"] == "held"
    assert "gave it 0.5, and now scores 1" in results.summary.triage[0][1]
    assert week({ANN: mended}, accept=[ANN.number]).points(ANN.number) == 3


def test_the_prose_of_an_earlier_build_is_not_taken_for_a_students_answer(course, week, runner):
    week({ANN: answered(course, "hw3", why_curved=None)})
    for exercises in '["why_curved"]', '["why_curved", "doubled"]':
        set_up(own_course(course, hw3=f"exercises = {exercises}"), runner, "hw3")
    assert graded(course / "submitted", course, runner, assignments=["hw3"]).grade(ANN.number)["status"] == "graded"


def test_the_term_table_notes_work_that_could_not_be_read(course, week):
    week({ANN: answered(course, "hw1"), BOB: SimpleNamespace(bytes=lambda: b"%PDF")})
    assert (course / "results" / "report.html").read_text(encoding="utf-8").count("Unreadable 1.") == 1


def test_an_earlier_grade_that_is_typed_back_into_the_lms_is_kept(course, week, tmp_path):
    week({ANN: answered(course, "hw1")}, roster=canvas_sheet(export := tmp_path / "sheet.csv", hw1=None))
    for in_the_lms in "10", "0", "10":
        work = {ANN: answered(course, "hw1", doubled=WRONG)}
        results = week(work, roster=canvas_sheet(export, hw1=[in_the_lms, "", ""]))
    assert column(course, "hw1")[0] == "10" and "somebody typed" in results.summary.triage[0][1]


def test_a_lone_notebook_may_bear_any_of_the_students_ids(course, week, tmp_path, runner):
    (sheet := tmp_path / "sheet.csv").write_text(f"Student,ID,SIS Login ID,hw1 (9)\nAnn Sample,{ANN.number},stu1,")
    week({ANN: answered(course, "hw1", doubled=WRONG)}, roster=sheet)
    lone = hand_in(tmp_path, {"mail/stu1.ipynb": answered(course, "hw1")}) / "mail" / "stu1.ipynb"
    assert [(r["student"], r["points"]) for r in graded(lone, course, runner).rows("grades.csv")] == [(ANN.number, "2")]


def test_an_answer_that_was_right_for_the_earlier_data_is_held(course, week, runner):
    typed = {ANN: "mean_distance = 19.2", BOB: None, CY: "mean_distance = 3.0"}
    work = {who: answered(course, "hw2", **({"mean_distance": text} if text else {})) for who, text in typed.items()}
    edit(course / "data" / "cars.csv", "20,52\n", "20,52\n25,84\n")
    set_up(course, runner, "hw2")
    edit(course / "solutions" / "cars.py", "Give the mean", "Please give the mean")
    set_up(course, runner, "hw2")
    results = week(work)
    assert [(row["status"], row["points"]) for row in results.rows("grades.csv")] == [
        ("held", ""),
        ("graded", "1"),
        ("graded", "0"),
    ]
    assert "`mean_distance` has changed, and this scored more before" in results.summary.triage[0][1]
    assert week(work, accept=["all"]).points(ANN.number) == 0


@pytest.mark.parametrize("name", ["sheet.csv", "later.csv"])
@pytest.mark.parametrize("in_the_lms", ["", "10"])
def test_a_typed_grade_outlasts_a_new_export_of_any_name(course, week, tmp_path, name, in_the_lms):
    week(everyone(course, "hw1"), roster=canvas_sheet(tmp_path / "sheet.csv", hw1=None))
    edit(course / "results" / "filled-sheet.csv", "4703,A,10", "4703,A,6")
    published(course)
    week(everyone(course, "hw1"), roster=canvas_sheet(tmp_path / name, hw1=[in_the_lms] * 3))
    (upload,) = (course / "results" / "upload" / "hw1").iterdir()
    assert [row[3] for row in importers.table(upload.read_bytes())[1][1:]] == ["10", "10", "6"]
    assert [path.name for path in (course / "results").glob("filled-*")] == [f"filled-{name}"]


def test_groups_given_by_mistake_can_be_forgotten(course, week, tmp_path, runner):
    (groups := tmp_path / "groups.csv").write_text(f"ID,Group\n{ANN.number},A\n{BOB.number},A")
    week({ANN: answered(course, "hw1")}, groups=groups, roster=canvas_sheet(tmp_path / "sheet.csv", hw1=None))
    assert column(course, "hw1") == ["10", "10", ""]
    ((_, change),) = grade(course / "submitted", course, runner, Options(no_groups=True)).changes
    assert column(course, "hw1") == ["10", "", ""] and "no longer to Bob Sample" in change.why


def test_members_who_each_hand_in_keep_their_own_grades(course, week, tmp_path):
    (groups := tmp_path / "groups.csv").write_text(f"ID,Group\n{ANN.number},A\n{BOB.number},A")
    work = {ANN: answered(course, "hw1")}
    week(work, groups=groups, roster=canvas_sheet(tmp_path / "sheet.csv", hw1=None))
    results = week(work | {BOB: answered(course, "hw1", doubled=WRONG)}, groups=groups)
    assert column(course, "hw1") == ["10", "0", ""] and "each handed in" in results.summary.triage[0][1]


@pytest.mark.parametrize("others", [[], [ANN]])
def test_a_student_who_was_added_by_mistake_can_be_removed(course, week, tmp_path, runner, others):
    for student in others:
        week({student: answered(course, "hw1")})
    graded(hand_in(tmp_path, {"mail/x9.ipynb": answered(course, "hw1")}) / "mail" / "x9.ipynb", course, runner)
    grade(course / "submitted", course, runner, Options(["hw1"], remove=["x9"]))
    results = published(course)
    assert [row["student"] for row in results.rows("grades.csv")] == [student.number for student in others]
    assert [(row["student"], row["old"]) for row in results.rows("changes.csv")] == [("x9", "2 of 2")]
    assert [path.parts[-2] for path in course.rglob("x9*")] == ["superseded"]
    with stock_gradebook(course) as book:
        assert len(book.students) == len(others)


def test_a_remembered_sheet_names_the_students_of_a_later_download(course, week, tmp_path):
    week({ANN: answered(course, "hw1")}, roster=canvas_sheet(tmp_path / "sheet.csv", hw1=None))
    assert week({BOB: answered(course, "hw1")}).grade(BOB.number)["name"] == "Bob Sample"


@pytest.mark.parametrize("graded_before", [True, False])
def test_a_blank_notebook_does_not_replace_work_until_a_ta_says_so(course, tmp_path, runner, graded_before):
    first, second = (
        {f"hw1_ann_attempt_2027-01-0{day}-10-00-00_hw1.ipynb": answered(course, "hw1", **answers).bytes()}
        for day, answers in ((1, {}), (2, {"doubled": None}))
    )
    if graded_before:
        graded(write_zip(tmp_path / "first.zip", first), course, runner)
    download = write_zip(tmp_path / "download.zip", second if graded_before else first | second)
    assert graded(download, course, runner).grade("ann")["status"] == "ambiguous"
    with open_course(course) as opened:
        choose_candidate(opened, "hw1", "ann", opened.book.submission("hw1", "ann").candidates[0][1])
    assert graded(download, course, runner).points("ann") == 2


def test_an_unreadable_file_among_last_weeks_work_is_no_attempt_at_this_weeks(course, week, tmp_path, runner):
    graded(
        hand_in(tmp_path / "now", {"ann/a.ipynb": answered(course, "hw2"), "cy/c.ipynb": answered(course, "hw2")}),
        course,
        runner,
    )
    last_week = hand_in(tmp_path / "then", {"ann/a.ipynb": b"%PDF", "cy/c.ipynb": answered(course, "hw1")})
    results = graded(last_week, course, runner, assignments=["hw2"])
    assert [(row["status"], row["attempts"]) for row in results.rows("grades.csv")] == [("graded", "1")] * 2


def test_a_canvas_sheet_with_its_columns_reversed_keeps_its_maximum_and_its_ids(course, week, tmp_path):
    rows = [
        ["Student", "ID", *"abcdefgh", "hw1 (9)"],
        ["Points Possible", *[""] * 9, "5"],
        ["Ann Sample", ANN.number, *[""] * 9],
    ]
    (sheet := tmp_path / "sheet.csv").write_text("\n".join(",".join(reversed(row)) for row in rows))
    assert week({ANN: answered(course, "hw1")}, roster=sheet).summary.triage == []
    assert (course / "results" / "upload" / "hw1" / "sheet.csv").read_text().splitlines()[
        -1
    ] == f"5,{ANN.number},Ann Sample"
