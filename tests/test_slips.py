"""Commands typed in a hurry: a mistyped or forgotten folder, and copies that an update leaves behind."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from classroom import command, set_up
from own_course import own_course, write_files
from reglab.errors import Refusal
from reglab.staff.assignments.commands import hand_out_and_report, opened, reveal_and_report, set_and_report
from reglab.staff.assignments.material import Material
from reglab.staff.course_folder import open_course, refuse_mistyped
from reglab.staff.gradescope.autograder_zip import write_autograder
from reglab.staff.handout.write import Request


@pytest.fixture(scope="module")
def term(tmp_path_factory, runner):
    files = {"hw1": 'exercises = ["doubled", "mean_distance"]', "exam": 'exercises = ["mean_distance"]'}
    course = own_course(tmp_path_factory.mktemp("term") / "course", **files)
    set_up(course, runner, *files)
    return course


@pytest.fixture
def course(term, tmp_path, monkeypatch):
    shutil.copytree(term, tmp_path / "stats" / "course")
    monkeypatch.chdir(tmp_path / "stats")
    return Path("course")


@pytest.mark.parametrize("typed", ["coruse", "cours", "Course2x", "course/course", "../stat/course", "."])
def test_a_slip_in_the_folders_name_starts_no_second_course(course, typed):
    before = sorted(Path("..").rglob("*"))
    with pytest.raises(Refusal, match=r"Did you mean \S*course\?"), open_course(Path(typed)):
        pass
    assert sorted(Path("..").rglob("*")) == before


def test_a_second_course_can_be_started_on_purpose_and_is_announced(course, capsys):
    Path("courses").mkdir()
    for typed in "course2", "course-2028", "spring", "courses", "my-course":
        refuse_mistyped(Path(typed))
    with open_course(Path("spring")):
        pass
    assert "new course folder" in capsys.readouterr().err


def test_a_refused_command_leaves_no_new_folder(course, runner):
    with pytest.raises(Refusal, match="Nothing is called"), opened(Path("spring"), "hw1", runner):
        pass
    assert not Path("spring").exists()


@pytest.mark.parametrize("typed", ["hw1", "HW7", "exam", "exam.toml", "03", "quiz"])
def test_an_assignments_name_is_not_taken_for_the_folder(course, runner, typed):
    with pytest.raises(Refusal, match=f"reglab course FOLDER {typed}"):
        set_and_report(Path(typed), [], runner)
    with pytest.raises(Refusal, match=f"reglab handout FOLDER {typed}"):
        hand_out_and_report(Path(typed), Request([]), course, runner)
    assert not Path(typed).exists()


def test_a_repository_around_a_course_takes_none_of_it(course):
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""


def test_a_handout_says_which_answers_of_a_released_assignment_it_withholds(course, runner, capsys):
    reveal_and_report(course, "hw1", True)
    hand_out_and_report(Path("class"), Request(["hw1"]), course, runner)
    said = capsys.readouterr().out
    assert "Answers released: 00_start_here\n" in said
    assert "partly released: hw1. Withheld while another assignment has them: mean_distance\n" in said


def test_an_update_names_the_copies_that_it_leaves_behind(course, runner, capsys):
    (course / "paper" / "exam").mkdir(parents=True)
    own_course(course, exam='exercises = ["doubled"]')
    set_and_report(course, ["exam"], runner)
    said = capsys.readouterr().out
    assert "reglab print exam --course course" in said and "gradescope" not in said


def test_an_assignment_is_made_again_only_when_its_material_has_changed(tmp_path, runner, monkeypatch):
    course = write_files(tmp_path / "course", {"assignments/hw.toml": 'exercises = ["origin_slope"]'})
    set_up(course, runner, "hw")
    with monkeypatch.context() as patch:
        patch.delattr(Material, "notebook")
        assert set_up(course, runner, "hw")[0].change == "unchanged"
    digests = {Material(course).digest("hw", seed) for seed in (1, 2)}
    for file in "data/cars.csv", "assignments/hw.toml":
        digests.add(Material(write_files(course, {file: "changed"})).digest("hw", 1))
    assert len(digests) == 4 and Material(own_course(course)).digest("hw", 1) == ""


def test_a_handout_gets_no_course_no_autograder_and_no_printed_quiz_unasked(course, runner):
    (course / "paper" / "exam").mkdir(parents=True)
    hand_out_and_report(Path("public"), Request([]), course, runner)
    assert Path("public/notebooks/hw1.ipynb").exists() and not Path("public/notebooks/exam.ipynb").exists()
    with pytest.raises(Refusal, match="is a handout"), open_course(Path("public")):
        pass
    with pytest.raises(Refusal, match="is a handout"), opened(course, "hw1", runner) as (folder, assignment):
        write_autograder(folder, assignment, Path("public/hw1.zip"))


@pytest.mark.parametrize("counts", ["00", "intro"])
def test_the_first_lessons_answers_are_withheld_while_they_count(course, runner, counts):
    def solutions():
        hand_out_and_report(Path("class"), Request(["hw1"]), course, runner)
        return [
            path
            for path in Path("class/notebooks/keys").glob("00_*/*.json")
            if json.loads(path.read_bytes()).get("solution")
        ]

    set_and_report(own_course(course, intro='exercises = "00"'), [counts], runner)
    assert not solutions()
    reveal_and_report(course, counts, True)
    assert solutions()


@pytest.mark.slow
def test_printing_names_what_the_paper_lacks(course):
    assert (
        "is not printed, since it needs a student's answer"
        in command("reglab", "print", "02", "--course", course).stdout
    )
