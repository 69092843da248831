"""What reaches the TA and the student from a class of awkward notebooks. test_answers.py has many more edits."""

import codecs
import json
import re
import sys

import pytest

from classroom import AUTOMATIC, LESSON, RIGHT_SLOPE, WRITTEN, Work, graded, hand_in
from reglab.checking.key_files import PRACTICE_KEYS, SECRET_KEYS, find_key
from worked import ROOT

SLOPE, CHECK = "origin_slope", "origin_slope-check"
WRONG_SLOPE = "def origin_slope(x, y):\n    return y.mean() / x.mean()"
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
SET_UP = next(cell["id"] for cell in Work().cells if cell["cell_type"] == "code")


def remembering():
    key = find_key(PRACTICE_KEYS, SLOPE)
    table = {str(case["y"]): target.value for case, target in zip(key.task.cases, key.truth.targets, strict=True)}
    return Work().set(SLOPE, f"def origin_slope(x, y):\n    return {table}.get(str(y.tolist()), 0.0)")


FULL_MARKS = {
    "untouched": Work(),
    "renamed/hw1 (1).ipynb": Work(),
    "answer_pasted": Work().paste(SLOPE),
    "no_metadata": Work().stripped(),
    "bom_and_crlf": codecs.BOM_UTF8 + Work().bytes().replace(b"\n", b"\r\n"),
    "one_long_line": Work().around(SLOPE, "print('x' * 200_000_000)"),
    "script": Work().around(WRITTEN, after=SCRIPT).around(SLOPE, after=f"print({SCRIPT!r})"),
}

# What each loses is the slope's two points and no more: (notebook, its status, words in the triage list).
LOSES_THE_SLOPE = {
    "deleted": (Work().delete(SLOPE), "blank", "was deleted"),
    "last_copy_is_wrong": (Work().paste(SLOPE, WRONG_SLOPE), "wrong", ""),
    "hard_exit": (Work().set(SLOPE, "def origin_slope(x, y):\n    import os; os._exit(0)"), "error", "crashed"),
    "syntax": (Work().set(SLOPE, "def origin_slope(x, y):\n    return x @ y / (x @ x"), "error", ""),
    "remembering": (remembering(), "wrong", ""),
}

UNREADABLE = {
    "truncated": (Work().bytes()[:9000], "cut short"),
    "html/work.html": (b"<!doctype html><p>My work</p>", "web page"),
    "pdf": (b"%PDF-1.7", "PDF"),
    "python/work.py": (RIGHT_SLOPE.encode(), "script"),
    "empty": (b"", "empty"),
    "other_course": (json.dumps({"cells": [{"cell_type": "code", "source": "1 + 1"}]}).encode(), "no exercise"),
}

# Each result carries the inputs seen so far, which is how a student might try to learn the secret ones.
TELLS_ITS_INPUTS = """seen = []
def origin_slope(x, y):
    seen.append(f"<{float(y[-1])!r}>")
    raise ValueError(" ".join(seen))"""


@pytest.fixture(scope="module")
def results(tmp_path_factory, runner):
    folder = tmp_path_factory.mktemp("class")
    course, work = folder / "course", folder / "work"
    forbidden = [
        ROOT / "solutions" / f"{LESSON}.py",
        PRACTICE_KEYS / LESSON / f"{SLOPE}.json",
        course / SECRET_KEYS / LESSON / f"{SLOPE}.json",
        course / "gradebook.db",
        work / "untouched" / f"{LESSON}.ipynb",
    ]
    attempts = [(str(path), "rb") for path in forbidden] + [(str(course / "planted"), "w")]
    prying = f"""denied = 0
for path, mode in {attempts}:
    try:
        open(path, mode)
    except PermissionError:
        denied += 1
raise RuntimeError(f"denied {{denied}} of {len(attempts)}")"""
    others = {
        "two_files/a.ipynb": Work(),
        "two_files/b.ipynb": Work().set(SLOPE, WRONG_SLOPE),
        "same_twice/a.ipynb": Work(),
        "same_twice/b.ipynb": Work(),
        "prying": Work().add(CHECK, prying),
        "telling": Work()
        .set(SLOPE, TELLS_ITS_INPUTS)
        .add(CHECK, "raise ValueError(seen)")
        .set("hubble_age", "hubble_age = str(seen)"),
        "crash_in_own_cell": Work().add(CHECK, "import os; os._exit(0)"),
        "set_up_deleted": Work().delete(SET_UP),
        "leaning": Work().set(SLOPE, WRONG_SLOPE).set("hubble_age", "hubble_age = 977.8 / origin_slope(x, y)"),
        "wrong_choice": Work().set("likelihood_meaning", "likelihood_meaning = 'a'"),
        "blank": Work("student"),
        **{name: Work() for name in ("Smith, Jr.", "=1+1", "Zoë", "<b>x")},
    }
    firsts = {name: case[0] for name, case in {**LOSES_THE_SLOPE, **UNREADABLE}.items()}
    return graded(hand_in(work, {**FULL_MARKS, **firsts, **others}), course, runner)


@pytest.mark.parametrize("case", FULL_MARKS)
def test_harmless_edits_keep_every_point(results, case):
    student = case.split("/")[0]
    assert results.points(student) == AUTOMATIC
    assert results.score(student, WRITTEN)["status"] == "to_mark"
    assert "Both estimators are linear" in results.feedback(student)
    assert "we chose equal variances" not in results.feedback(student).lower()
    assert not results.triage(student)
    assert len(results.feedback(student)) < 200_000


@pytest.mark.parametrize("student", LOSES_THE_SLOPE)
def test_a_broken_answer_loses_only_its_own_points(results, student):
    _, status, noted = LOSES_THE_SLOPE[student]
    assert results.score(student, SLOPE)["status"] == status
    assert results.points(student) == AUTOMATIC - 2
    assert noted in results.triage(student) and noted in results.feedback(student)


@pytest.mark.parametrize("case", UNREADABLE)
def test_what_cannot_be_read_is_not_a_zero(results, case):
    student = case.split("/")[0]
    assert (results.grade(student)["status"], results.grade(student)["points"]) == ("unreadable", "")
    assert UNREADABLE[case][1] in results.triage(student)
    assert "not a zero" in results.feedback(student)


def test_a_blank_notebook_earns_nothing(results):
    assert {row["status"] for row in results.rows("scores.csv") if row["student"] == "blank"} == {"blank"}
    assert results.points("blank") == 0


def test_the_ta_chooses_between_two_notebooks_with_no_record(results):
    assert results.grade("two_files")["points"] == ""
    assert "a.ipynb" in results.triage("two_files") and "b.ipynb" in results.triage("two_files")
    assert results.points("same_twice") == AUTOMATIC


@pytest.mark.parametrize(("student", "noted"), [("crash_in_own_cell", "left out"), ("set_up_deleted", "set-up")])
def test_damage_outside_the_answers_is_noted_and_costs_nothing(results, student, noted):
    assert results.points(student) == AUTOMATIC
    assert noted in results.triage(student)


def test_feedback_names_the_mistake_the_line_and_what_to_fix_first(results):
    assert results.score("last_copy_is_wrong", SLOPE)["mistake"] == "ratio_of_means"
    assert "a different moment" in results.feedback("last_copy_is_wrong")
    assert "x = [1, 2, 4]" in results.feedback("last_copy_is_wrong")
    assert "line 2" in results.feedback("syntax")
    assert "Fix <code>origin_slope</code> first" in results.feedback("leaning")
    assert "not on fresh ones" in results.feedback("remembering")


def test_feedback_gives_no_single_answer_away(results):
    assert results.score("wrong_choice", "likelihood_meaning")["mistake"] == "most_probable_parameter"
    assert "need a prior" not in results.feedback("wrong_choice") + results.feedback("untouched")
    assert "np.mean(x * y)" not in results.feedback("blank")


def test_feedback_cannot_be_made_to_quote_a_secret_input(results):
    quoted = set(re.findall(r"&lt;(-?[\d.]+)&gt;", results.feedback("telling")))
    practice = {repr(float(case["y"][-1])) for case in find_key(PRACTICE_KEYS, SLOPE).task.cases}
    assert practice <= quoted <= practice | {"1090.0"}  # the lesson itself calls it on Hubble's data


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_prying_is_denied(results):
    assert "denied 6 of 6" in results.feedback("prying")
    assert not (results.folder / "planted").exists()


def test_script_is_inert(results):
    notebook = json.loads((results.folder / "autograded" / "script" / LESSON / f"{LESSON}.ipynb").read_bytes())
    markdown = "".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    for page in (results.feedback("script"), markdown):
        assert "window.ran" in page
        assert "<script" not in page and "<img" not in page


def test_names_stay_text(results):
    assert [results.points(name) for name in ("Smith, Jr.", "'=1+1", "Zoë", "<b>x")] == [AUTOMATIC] * 4
    assert all(re.fullmatch(r"[\w-]+", path.name, re.ASCII) for path in (results.folder / "autograded").iterdir())


def test_submitted_files_are_kept_untouched(results):
    assert (results.folder / "submitted" / "bom_and_crlf" / LESSON / f"{LESSON}.ipynb").read_bytes() == FULL_MARKS[
        "bom_and_crlf"
    ]
