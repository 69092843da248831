"""From each LMS's download to a sheet and feedback that its importer would take, in groups and in translation."""

import shutil

import pytest

import importers
from classroom import Work, enter_mark, graded, hand_in, published, set_up
from downloads import csv_text, write_sample, write_zip
from own_course import CLASS, answered, own_course
from reglab.errors import Refusal
from reglab.staff.lms import read_groups
from reglab.staff.times import parse_due, recorded_time

ANN, BOB, CY = CLASS
DUE = parse_due("2026-09-24 12:00")
MOODLE = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,"
MOODLE += "Last modified (submission),Last modified (grade)"
CANVAS = [["Student", "ID", "Section", "hw1 (77)"], ["Points Possible", "", "", "20"]]
PEOPLE = ["One, Ann", "Two, Bob", "Three, Cy", "Four, Di"]


@pytest.fixture(scope="module")
def term(tmp_path_factory, runner):
    course = own_course(tmp_path_factory.mktemp("term") / "course", hw1='exercises = "cars"')
    set_up(course, runner, "hw1")
    return course


@pytest.fixture
def course(term, tmp_path):
    return shutil.copytree(term, tmp_path / "course")


@pytest.fixture
def good(course):
    """Worth 3 of 6, with nothing to mark."""
    return answered(course, "hw1", why_curved=None).bytes()


@pytest.fixture
def poor(course):
    """Worth 1 of 6."""
    return answered(course, "hw1", why_curved=None, doubled=None).bytes()


@pytest.fixture
def grade(course, tmp_path, runner):
    def run(files, sheet, **options):
        (tmp_path / "sheet.csv").write_text(sheet if isinstance(sheet, str) else csv_text(sheet), encoding="utf-8")
        return graded(write_zip(tmp_path / "in.zip", files), course, runner, tmp_path / "sheet.csv", **options)

    return run


def filled(course, name="sheet.csv"):
    return (course / "results" / f"filled-{name}").read_bytes()


def told(results):
    return " ".join(f"{who}: {why}" for who, why in results.summary.triage)


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace"])
def test_the_whole_round_trip(system, course, poor, tmp_path, runner):
    work = {ANN.name: answered(course, "hw1").bytes(), BOB.name: poor}
    sample = write_sample(system, tmp_path, work, absent=[CY.name], title="hw1", maximum=30)
    graded(sample.download, course, runner, sample.sheet)
    enter_mark(course, ANN.email if system == "moodle" else sample.ids[ANN.name], "why_curved", 2, "For Ann.", "hw1")
    assert published(course).summary.triage == []
    sheet, feedback = filled(course, sample.sheet.name), course / "results" / "feedback-hw1.zip"
    if system != "moodle":
        sheet = (course / "results" / "upload" / "hw1" / sample.sheet.name).read_bytes()
    if system == "canvas":
        grades = importers.canvas_grades(sheet, 5678)
        pages = importers.canvas_feedback(feedback, {"4701": "980001", "4702": "980002"})
    elif system == "moodle":
        grades, pages = importers.moodle_grades(sheet), importers.moodle_feedback(feedback)
    else:
        read = (
            importers.blackboard_grades(sheet, 1281892)
            if system == "blackboard"
            else importers.brightspace_grades(sheet, "hw1")
        )
        assert read == {ANN.username: 25, BOB.username: 5} and not feedback.exists()
        return
    assert grades == {ANN.number: 25, BOB.number: 5}
    assert {who: "For Ann." in page for who, page in pages.items()} == {ANN.number: True, BOB.number: False}


def moodle_teams(*teams):
    rows = [
        f"Participant {n},Student {'ABCD'[n - 1]},p{n}@example.org,Submitted for grading,{team},,12,-,-"
        for n, team in enumerate(teams, 1)
    ]
    return "\n".join([MOODLE, *rows])


def test_each_member_of_a_moodle_team_gets_its_grade_and_it_is_marked_once(course, grade, poor):
    files = {
        "Team Red_3_assignsubmission_file/w.ipynb": answered(course, "hw1").bytes(),
        "Team Blue_2_assignsubmission_file/w.ipynb": poor,
    }
    assert grade(files, moodle_teams("Team_Red", "Team_Red", "Team Blue", "Team Blue")).summary.to_mark == 1
    enter_mark(course, "3", "why_curved", 3, "For Red.", "hw1")
    results = published(course)
    assert importers.moodle_grades(filled(course)) == {"1": 12, "2": 12, "3": 2, "4": 2}
    assert [results.points(f"p{n}@example.org") for n in range(1, 5)] == [6, 6, 1, 1]
    pages = importers.moodle_feedback(course / "results" / "feedback-hw1.zip")
    assert {group: "For Red." in page for group, page in pages.items()} == {"3": True, "2": False}

    results = grade(files, moodle_teams("Team_Red", "Team Blue", "Team Blue", "Team Green"))
    assert importers.moodle_grades(filled(course)) == {"1": 12, "2": 2, "3": 2}
    assert (
        all(row["why"].startswith("it now goes to") for row in results.rows("changes.csv")) and results.summary.changes
    )


def test_an_id_whose_name_disagrees_is_never_trusted(course, grade, good):
    files = {"Student B_1_assignsubmission_file/w.ipynb": good, "Student C_3_assignsubmission_file/w.ipynb": good}
    results = grade(files, moodle_teams("", "", "").replace("Student A", "Someone Else"))
    assert importers.moodle_grades(filled(course)) == {"3": 6} and "under the name Someone Else" in told(results)


@pytest.mark.parametrize("folder", ["Participant_1", "Zoë O’Sample_20271234_1", "zoe osample_1"])
def test_a_name_that_is_hidden_numbered_or_unaccented_still_agrees(course, grade, good, folder):
    grade({f"{folder}_assignsubmission_file/w.ipynb": good}, moodle_teams("").replace("Student A", "Zoë O'Sample"))
    assert importers.moodle_grades(filled(course)) == {"1": 6}


def test_a_canvas_group_gets_nothing_until_its_members_are_known(course, grade, good, poor, tmp_path):
    files = {"teamred_101_9001_w.ipynb": good, "teamblue_103_9002_w.ipynb": poor}
    sheet = [*CANVAS, *([name, 101 + n, "S", ""] for n, name in enumerate(PEOPLE))]
    assert "under the name One, Ann. For group work, give --groups" in told(grade(files, sheet))
    assert importers.canvas_grades(filled(course), 77) == {}
    rows = [[name, 101 + n, "Team Red" if n < 2 else "Team Blue"] for n, name in enumerate(PEOPLE)]
    (groups := tmp_path / "groups.csv").write_text(csv_text([["name", "canvas_user_id", "group_name"], *rows]))
    assert told(grade(files, sheet, groups=groups)) == ""
    assert importers.canvas_grades(filled(course), 77) == {"101": 10, "102": 10, "103": 3.33, "104": 3.33}
    results = grade({"teamblue_104_9003_w.ipynb": good}, sheet, groups=groups)
    assert set(importers.canvas_grades(filled(course), 77).values()) == {10} and len(results.rows("grades.csv")) == 4


@pytest.mark.parametrize("lone_first", [False, True])
def test_a_group_has_one_submission_whichever_member_sends_it(course, grade, good, poor, tmp_path, runner, lone_first):
    sheet = [*CANVAS, *([name, 101 + n, "S", ""] for n, name in enumerate(PEOPLE))]
    (groups := tmp_path / "groups.csv").write_text("ID,Group\n101,Red\n102,Red")
    lone = hand_in(tmp_path, {"mail/102.ipynb": good}) / "mail" / "102.ipynb"
    if lone_first:
        graded(lone, course, runner)
    grade({"teamred_101_9001_w.ipynb": poor}, sheet, groups=groups)
    results = graded(lone, course, runner)
    assert [(row["student"], row["points"]) for row in results.rows("grades.csv")] == [("101", "3"), ("102", "3")]
    assert "counts for the whole group" in told(results) and len(results.summary.triage) == 1
    results = grade({"teamred_102_9002_w.ipynb": poor + b" "}, sheet)
    assert [(row["student"], row["points"]) for row in results.rows("grades.csv")] == [("101", "1"), ("102", "1")]


def test_a_moodle_resubmission_never_takes_the_earlier_files_time(course, grade, good, poor, tmp_path, runner):
    def worksheet(hour):
        row = ["Participant 1", "Student A", "", "Submitted for grading", "", "", 12, f"24 September 2026, {hour}", "-"]
        return [MOODLE.split(","), row]

    first, again = ({"Student A_1_assignsubmission_file/w.ipynb": work} for work in (poor, good))
    assert grade(first, worksheet("9:26 AM"), due=DUE).grade("1")["late"] == "no"
    without = graded(write_zip(tmp_path / "again.zip", again), course, runner)
    assert without.grade("1")["late"] == "unknown" and not list(course.glob("submitted/*/*/timestamp.txt"))
    outdated = grade(again, worksheet("9:26 AM"))
    assert outdated.grade("1")["late"] == "unknown" and "worksheet again" in told(without) == told(outdated)
    for hour in "9:26 PM", "9:26 AM":
        results = grade(again, worksheet(hour))
        assert (results.grade("1")["late"], told(results)) == ("yes", "")


def test_a_list_of_groups_as_people_save_it():
    assert read_groups(b"\xef\xbb\xbfProject teams\r\n\r\nID;Group\r\n1;Red\r\n2.0;red\r\n3;\r\n") == {
        "1": ["1", "2"],
        "2": ["1", "2"],
    }
    for text, said in (b"ID,Group\n1,Red\n1,Blue", "two groups"), (b"Name,Group\nAnn,Red", "column headed"):
        with pytest.raises(Refusal, match=said):
            read_groups(text)


def test_two_files_in_a_canvas_zip_are_not_two_attempts(course, grade, good, poor):
    blank = Work.of(course / "release" / "hw1" / "hw1.ipynb", worked=False).bytes()
    files = {
        "oneann_101_1_a.ipynb": good,
        "oneann_101_9002_b.ipynb": blank,
        "twobob_102_9003_a.ipynb": good,
        "twobob_102_9004_b.ipynb": poor,
    }
    results = grade(files, [*CANVAS, *([name, 101 + n, "S", ""] for n, name in enumerate(PEOPLE))])
    assert importers.canvas_grades(filled(course), 77) == {"101": 10} and results.grade("102")["status"] == "ambiguous"


def test_moodles_drafts_are_held_and_its_lateness_is_read_or_said_to_be_unknown(course, grade, good):
    states = [
        ("Draft (not submitted)", "-"),
        ("Submitted for grading - 2 days 3 hours late", "-"),
        ("Submitted for grading", "Thursday, 24 September 2026, 9:26 PM"),
        ("Submitted for grading", "Thursday, 24 September 2026, 9:26 AM"),
    ]
    rows = [
        [f"Participant {n}", f"Student {'ABCD'[n]}", "", status, "", "", 12, time, "-"]
        for n, (status, time) in enumerate(states)
    ]
    files = {f"Student {'ABCD'[n]}_{n}_assignsubmission_file/w.ipynb": good for n in range(4)}
    results = grade(files, [MOODLE.split(","), *rows], due=DUE)
    assert [(row["status"], row["late"]) for row in results.rows("grades.csv")] == [
        ("held", "unknown"), ("graded", "yes"), ("graded", "yes"), ("graded", "no"),
    ]  # fmt: skip
    assert "draft" in told(results) and "Lateness is unknown for 1" in results.summary.sheets[-1]
    rows[0][3] = "Submitted for grading"
    assert grade(files, [MOODLE.split(","), *rows]).grade("0")["status"] == "graded"


def test_a_timestamp_with_a_zones_name(course, good, tmp_path, runner):
    stamps = {
        "ann": "2026-09-24 13:30:00.000000 CEST",
        "bob": "2026-09-24 08:30:00.000000 EDT",
        "cy": "2026-09-24 08:30:00.000000 QQT",
    }
    files = {
        f"{who}/hw1/{name}": content
        for who, stamp in stamps.items()
        for name, content in [("w.ipynb", good), ("timestamp.txt", stamp.encode())]
    }
    results = graded(hand_in(tmp_path / "submitted", files), course, runner, due=recorded_time("2026-09-24 12:00 UTC"))
    assert [row["late"] for row in results.rows("grades.csv")] == ["no", "yes", "unknown"]


def blackboard(word, good, poor):
    stem = f"Lab 2_s101_{word}_2026-09-2"
    return {
        f"{stem}0-10-00-00_w.ipynb": poor,
        f"{stem}1-10-00-00_w.ipynb": good,
        f"{stem}1-10-00-00.txt": b"Naam: Ann One (20271234) (s101)",
    }


@pytest.mark.parametrize("word", ["poging", "Versuch", "尝试"])
def test_blackboard_in_another_language(course, grade, good, poor, word):
    sheet = [
        ["Achternaam", "Voornaam", "Gebruikersnaam", "hw1 [Totaal aantal punten: 20 Score] |123"],
        ["One", "Ann", "s101", ""],
    ]
    assert grade(blackboard(word, good, poor), sheet).grade("s101")["attempts"] == "2"
    assert filled(course).decode().split()[-1] == "One,Ann,s101,10"


def test_a_column_of_an_unknown_kind_is_written_only_when_a_ta_says_that_it_takes_points(course, grade, good, poor):
    sheet = [
        ["Last Name", "First Name", "Username", "hw1 [Puntos totales: 100 Escala Chilena] |123"],
        ["One", "Ann", "s101", ""],
    ]
    for options in {}, {"columns": ["hw1"]}:
        assert "--in-points" in told(grade(blackboard("attempt", good, poor), sheet, **options))
        assert not (course / "results" / "filled-sheet.csv").exists()
    grade(blackboard("attempt", good, poor), sheet, in_points=True)
    assert filled(course).decode().split()[-1] == "One,Ann,s101,50"


def test_a_student_number_among_the_fields_of_a_brightspace_name(course, grade, good):
    sheet = [
        ["Username", "Last Name", "First Name", "hw1 Points Grade", "End-of-Line Indicator"],
        ["#a", "One", "Ann", "", "#"],
    ]
    grade({"397063-2557369 - Ann One - 20271234 - Sep 24, 2026 926 PM/w.ipynb": good}, sheet)
    assert importers.brightspace_grades(filled(course), "hw1") == {"a": 3}
