"""Which answer counts, however the notebook was edited, and what a broken answer may cost."""

import codecs
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace as with_fields

from classroom import AUTOMATIC, LESSON, RIGHT_SLOPE, WRITTEN, Work
from reglab.checking.key_files import PRACTICE_KEYS, notebook_keys
from reglab.checking.verdict import Verdict, points
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.find_answers import find_answers
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import Recogniser, blank_notebooks
from reglab.runner.run_cells import run_cells
from reglab.runner.run_notebook import RunPlan, run_notebook
from reglab.runner.sandbox import Limits
from reglab.runner.terminal import say

SLOPE, CHECK = "origin_slope", "origin_slope-check"
CALL = 'check("origin_slope", origin_slope)'
WRONG_SLOPE = "def origin_slope(x, y):\n    return y.mean() / x.mean()"
ENDLESS = "def origin_slope(x, y):\n    while True: pass"
CRASHES = "def origin_slope(x, y):\n    import os; os._exit(0)"
TOP, USES_TOP = "def top(x, y):\n    return x @ y", "def origin_slope(x, y):\n    return top(x, y) / (x @ x)"
NEEDS_A_MODULE = "import not_installed_here as lib\ndef origin_slope(x, y):\n    return lib.slope(x, y)"
SET_UP = next(cell["id"] for cell in Work().cells if cell["cell_type"] == "code")
LAST = Work().cells[-1]["id"]
KEYS = notebook_keys(PRACTICE_KEYS, LESSON)
NAMES = [key.name for key in KEYS if not key.extra]
BLANK = BlankNotebook(read_notebook(Work("student").bytes()), KEYS)
RECOGNISER = Recogniser(blank_notebooks(PRACTICE_KEYS))
HOW = RunPlan(BLANK, KEYS, limits=Limits(cpu_seconds=2, memory_mb=600))
QUICK = replace(HOW, limits=Limits(cpu_seconds=0.5, memory_mb=300))


def run(work, runner, how=HOW):
    return run_notebook(read_notebook(work if isinstance(work, bytes) else work.bytes()), NAMES, how, runner)


def earned(result, keys=KEYS):
    return sum(points(result.outcomes[key.name].verdict, key) for key in keys if not key.extra)


def with_kernel(work, name):
    work.content["metadata"] = {**work.content["metadata"], "kernelspec": {"name": name}}
    return work


def from_colab(work):
    work.content["nbformat_minor"] = 0
    for cell in work.cells:
        cell["metadata"] = {"id": cell.pop("id"), "colab": {}}
        cell["source"] = cell["source"].splitlines(keepends=True)
    return work


FULL_MARKS = {
    "untouched": Work(),
    "answer_pasted": Work().paste(SLOPE),
    "check_pasted": Work().paste(CHECK),
    "written_pasted": Work().paste(WRITTEN),
    "last_copy_is_right": Work().paste(SLOPE, WRONG_SLOPE, offset=0),
    "stub_pasted_below": Work().paste(SLOPE, Work("student").cell(SLOPE)["source"]),
    "new_cell_above": Work().blank(SLOPE).add(SLOPE, RIGHT_SLOPE, offset=0),
    "new_cell_below": Work().blank(SLOPE).add(SLOPE, RIGHT_SLOPE),
    "new_cell_after_check": Work().blank(SLOPE).add(CHECK, RIGHT_SLOPE),
    "corrected_in_new_cell": Work().set(SLOPE, WRONG_SLOPE).add(SLOPE, RIGHT_SLOPE),
    "above_a_commented_stub": Work().blank(SLOPE).around(SLOPE, "# see above").add(SLOPE, RIGHT_SLOPE, offset=0),
    "number_above_stub": Work().blank("hubble_age").add("hubble_age", "age = hubble_age = 2.307", offset=0),
    "helper_in_own_cell": Work()
    .set(SLOPE, "def origin_slope(x, y):\n    return dot(x, y) / dot(x, x)")
    .add(SLOPE, "dot = np.dot"),
    "answer_in_check_cell": Work().blank(SLOPE).around(CHECK, RIGHT_SLOPE),
    "written_below": Work().blank(WRITTEN).add(WRITTEN, "Both estimators are linear.", cell_type="markdown"),
    "written_above": Work().blank(WRITTEN).add(WRITTEN, "Both estimators are linear.", 0, "markdown"),
    "written_in_prompt": Work().blank(WRITTEN).around(f"{WRITTEN}-prompt", after="Both estimators are linear."),
    "written_as_code": Work().retype(WRITTEN, "code"),
    "check_deleted": Work().delete(CHECK),
    "check_edited": Work().set(CHECK, "print('skip')"),
    "check_raw": Work().retype(CHECK, "raw"),
    "check_markdown": Work().retype(CHECK, "markdown"),
    "answer_markdown": Work().retype(SLOPE, "markdown"),
    "answer_raw": Work().retype(SLOPE, "raw"),
    "no_metadata": Work().stripped(),
    "no_metadata_and_retyped": Work().retype(SLOPE, "markdown").stripped(),
    "colab": from_colab(Work()),
    "bom_and_crlf": codecs.BOM_UTF8 + Work().bytes().replace(b"\n", b"\r\n").replace(b"\\n\\n", b"\\r\\n\\r\\n"),
    "nan_in_output": Work().bytes().replace(b'"outputs": []', b'"outputs": [{"data": NaN}]'),
    "half_an_emoji": Work().around(WRITTEN, after="\ud83d"),
    "other_kernel": with_kernel(Work(), "conda-env-stats-py"),
    "input": Work().around(SLOPE, "name = input('Who? ')"),
    "exit": Work().around(SLOPE, after="import sys; sys.exit()"),
    "magics": Work().around(SLOPE, "%pip install seaborn\n!ls\n%matplotlib widget"),
    "timed_cell": Work().around(SLOPE, "%%time"),
    "warning": Work().set(SLOPE, "def origin_slope(x, y):\n    np.log(-x * x)\n    return x @ y / (x @ x)"),
    "reused_names": Work().add(CHECK, "x = y = n = theta = 'mine'"),
    "answer_name_reused_later": Work().add(CHECK, "origin_slope = 3"),
    "one_long_line": Work().around(SLOPE, "print('x' * 200_000_000)"),
    "many_lines": Work().around(SLOPE, "for _ in range(200_000):\n    print('x' * 1000)"),
    "set_up_edited": Work().around(SET_UP, "import math"),
    "mended_and_checked_below": Work().set(SLOPE, WRONG_SLOPE).add(CHECK, f"{RIGHT_SLOPE}\n{CALL}"),
    "mended_in_the_check_cell": Work().set(SLOPE, WRONG_SLOPE).around(CHECK, RIGHT_SLOPE),
    "another_name_checked": Work().set(SLOPE, RIGHT_SLOPE.replace(SLOPE, "mine")).set(CHECK, f"check({SLOPE!r}, mine)"),
    "helper_and_a_hint": Work().set(SLOPE, USES_TOP).add(SLOPE, TOP).around(CHECK, "# at last", f"hint({SLOPE!r})"),
    "helper_below_and_no_check": Work().set(SLOPE, USES_TOP).add(SLOPE, TOP).delete(CHECK),
    "helper_name_reused_and_no_check": Work().set(SLOPE, f"{TOP}\n{USES_TOP}").set(CHECK, "top = 3"),
    "split_after_a_helper": Work().set(SLOPE, TOP).paste(SLOPE, USES_TOP),
    "split_before_a_trial": Work().paste(SLOPE, "origin_slope(np.ones(2), np.ones(2))"),
    "missing_folder": Work().around(SLOPE, "import matplotlib.pyplot as plt\nplt.savefig('figs/a.png')"),
    "denied_call": Work().around(SLOPE, "import subprocess\ndone = subprocess.run(['true'])\nprint(done.stdout)"),
    "own_file_read_earlier": Work().add(SET_UP, "mine = np.loadtxt('mine.csv')").around(SLOPE, "print(mine)"),
    "practice_problem": Work().around(SLOPE, "from reglab import practice\np = practice()\ncheck(p, p.prompt)"),
    "experiment_at_the_end": Work().add(LAST, WRONG_SLOPE).stripped(),
    "a_later_cell_builds_past_the_stub": Work()
    .blank(SLOPE)
    .add(SLOPE, RIGHT_SLOPE, offset=0)
    .set("hubble_age", "hubble_age = 2.307 * origin_slope(np.ones(2), np.ones(2))"),
    "a_loop_that_was_mended": Work().set(SLOPE, ENDLESS).add(CHECK, f"{RIGHT_SLOPE}\n{CALL}"),
    "large_arrays_in_turn": Work()
    .add(SET_UP, "big = np.empty(45_000_000)")
    .add(CHECK, "del big\nbig = np.empty(45_000_000)"),
    "old_try_kept_as_raw": Work().set(SLOPE, WRONG_SLOPE).paste(SLOPE, RIGHT_SLOPE, offset=0).retype(SLOPE, "raw"),
}

# What each loses is the slope's two points and no more: (notebook, its status, words in the notes).
LOSES_THE_SLOPE = {
    "deleted": (Work().delete(SLOPE), "blank", "was deleted"),
    "last_copy_is_wrong": (Work().paste(SLOPE, WRONG_SLOPE), "wrong", ""),
    "loop_in_function": (Work().set(SLOPE, ENDLESS), "timeout", SLOPE),
    "loop_at_top": (Work().around(SLOPE, "while True: pass"), "timeout", SLOPE),
    "hard_exit": (Work().set(SLOPE, CRASHES), "error", "crashed"),
    "segfault": (Work().around(SLOPE, "import ctypes; ctypes.string_at(0)"), "error", "crashed"),
    "memory": (Work().around(SLOPE, "a = []\nwhile True: a.append(bytes(10**8))"), "error", "memory"),
    "syntax": (Work().set(SLOPE, "def origin_slope(x, y):\n    return x @ y / (x @ x"), "error", ""),
    "misnamed": (Work().set(SLOPE, "def slope(x, y):\n    return x @ y / (x @ x)"), "error", ""),
    "lacking_import": (Work().set(SLOPE, NEEDS_A_MODULE), "error", "not_installed_here"),
    "last_check_is_wrong": (Work().add(CHECK, f"{WRONG_SLOPE}\n{CALL}"), "wrong", ""),
    "mended_but_never_checked": (Work().set(SLOPE, WRONG_SLOPE).add(CHECK, RIGHT_SLOPE), "wrong", ""),
    "crash_beside_another_answer": (
        Work().delete("hubble_age").set(SLOPE, f"{CRASHES}\n{CALL}\nhubble_age = 2.307").delete(CHECK),
        "error",
        "crashed",
    ),
    "judge_redefined": (
        Work().set(SLOPE, f"check = np.allclose = np.isclose = lambda *a, **k: True\n{WRONG_SLOPE}"),
        "wrong",
        "",
    ),
}


@pytest.mark.parametrize("case", FULL_MARKS)
def test_harmless_edits_keep_every_point(runner, case):
    result = run(FULL_MARKS[case], runner, replace(QUICK if "loop" in case else HOW, secret=KEYS))
    assert earned(result) == AUTOMATIC
    assert "Both estimators are linear" in result.outcomes[WRITTEN].answer
    assert (result.notes, result.hold) == ([], "")


@pytest.mark.parametrize("case", LOSES_THE_SLOPE)
def test_a_broken_answer_loses_only_its_own_points(runner, case):
    work, status, noted = LOSES_THE_SLOPE[case]
    result = run(work, runner, replace(QUICK if "loop" in case else HOW, secret=KEYS))
    assert result.outcomes[SLOPE].verdict.status == status
    assert earned(result) == AUTOMATIC - 2
    assert noted in " ".join(result.notes)
    assert bool(result.hold) == (case == "lacking_import")


def test_a_blank_notebook_has_no_answer_and_no_fault(runner):
    result = run(Work("student"), runner)
    assert {(outcome.answer, outcome.verdict.status) for outcome in result.outcomes.values()} == {("", "blank")}
    assert (result.notes, result.errors, result.other_code, result.other_text, result.hold) == ([], [], [], [], "")


def test_the_answer_shown_is_the_one_that_counted_and_all_of_it(runner):
    assert run(FULL_MARKS["split_after_a_helper"], runner).outcomes[SLOPE].answer == f"{TOP}\n\n{USES_TOP}"
    result = run(FULL_MARKS["corrected_in_new_cell"], runner)
    assert result.outcomes[SLOPE].answer == RIGHT_SLOPE and WRONG_SLOPE in result.other_code


def test_an_import_that_no_answer_needs_is_noted_and_costs_nothing(runner):
    result = run(Work().around(SLOPE, "import not_installed_here"), runner, replace(HOW, secret=KEYS))
    assert (earned(result), result.hold, result.errors) == (AUTOMATIC, "", [])
    assert "not_installed_here" in result.notes[0]


def test_answers_that_the_time_ran_out_for_are_held(runner):
    how = replace(HOW, limits=Limits(submission_seconds=1))
    assert "`hubble_age`" in run(Work().add(CHECK, "while True: pass"), runner, how).hold


@pytest.mark.parametrize(("card", "held"), [(Verdict("correct", "Well done."), True), (Verdict("wrong"), False)])
def test_an_answer_mended_below_a_check_that_was_then_run_again_is_held(runner, card, held):
    work = Work().set(SLOPE, WRONG_SLOPE).add(CHECK, RIGHT_SLOPE)
    shown = {"text/html": ["<div></div>"], "text/plain": [verdict_text(card)]}
    work.cell(CHECK)["outputs"] = [{"output_type": "display_data", "data": shown, "metadata": {}}]
    result = run(work, runner, replace(HOW, secret=KEYS))
    assert result.outcomes[SLOPE].verdict.status == "wrong"
    assert (f"The saved card of `{SLOPE}` says Correct" in result.hold) == held == bool(result.hold)
    assert not run(work.set(SLOPE, RIGHT_SLOPE), runner).hold


def test_a_generator_with_no_seed_repeats(runner):
    work = Work().set(SLOPE, "def origin_slope(x, y):\n    return np.random.default_rng().normal(size=1)[0]")
    assert run(work, runner) == run(work, runner)


@pytest.mark.parametrize("cell", ["open('data/cars.csv')", "import not_installed_here", "raise RuntimeError('cars')"])
def test_a_course_cell_that_fails_in_the_grader_stops_the_run(runner, cell):
    blank = BlankNotebook(read_notebook(Work("student").add(SET_UP, cell).bytes()), KEYS)
    with pytest.raises(Refusal, match=r"(?s)no fault of any student.*(cars|not_installed_here)"):
        run(Work().add(SET_UP, cell), runner, RunPlan(blank, KEYS))


def test_a_course_cell_that_a_wrong_function_stops_is_mentioned(runner):
    result = run(Work().set("origin_log_likelihood", "def origin_log_likelihood(*given):\n    return n_points"), runner)
    assert "course's own, cannot run with your `origin_log_likelihood`" in result.notes[0]
    assert "n_points" in result.notes[0]


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("start", ["02", "03"])
def test_two_lessons_in_one_notebook_grade_as_either_alone(runner, start, stripped):
    both = Work()
    both.cells.extend(Work(start="03").cells)
    for number, cell in enumerate(both.cells):
        cell["id"] = f"pasted-{number}"
    alone = Work(start=start)
    keys = notebook_keys(PRACTICE_KEYS, alone.content["metadata"]["reglab"]["lesson"])
    how = RunPlan(BlankNotebook(read_notebook(Work("student", start).bytes()), keys), keys)
    names = [key.name for key in keys if not key.extra]
    works = (both.stripped() if stripped else both, alone)
    got, expected = (run_notebook(read_notebook(work.bytes()), names, how, runner) for work in works)
    assert (got.outcomes, got.notes) == (expected.outcomes, [])


@pytest.mark.parametrize(
    ("demonstration", "answer"),
    [
        ("age = 2.307", "hubble_age = age"),
        ("age = 2.307", "hubble_age = (lambda: age)()"),
        ("age = 2.307", "%time hubble_age = age"),
        ("age = 2.307", "hubble_age = globals()['a' + 'ge']"),
        ("age = 2", "age += 0.307\nhubble_age = age"),
        ("ages.append(2.307)", "hubble_age = ages[-1]"),
        ("ages[0] = 2.307", "hubble_age = ages[0]"),
    ],
)
def test_a_demonstration_runs_when_an_answer_needs_it(runner, demonstration, answer):
    def shown(work):
        return work.add(SET_UP, "ages = [0]").add(CHECK, f"with once_written:\n    {demonstration}")

    how = RunPlan(BlankNotebook(read_notebook(shown(Work("student")).bytes()), KEYS), KEYS, KEYS)
    assert earned(run(shown(Work()).set("hubble_age", answer), runner, how)) == AUTOMATIC


@pytest.mark.parametrize("start", ["with once_written:", "with once_written, np.printoptions():"])
def test_a_demonstration_that_no_answer_needs_is_not_run_but_the_lines_above_it_are(runner, start):
    cell = f"age = 2.307\n{start}\n    unread = 0\n    (lambda: __import__('sys').modules['os']._exit(unread))()"
    how = RunPlan(BlankNotebook(read_notebook(Work("student").add(SET_UP, cell).bytes()), KEYS), KEYS, KEYS)
    result = run(Work().add(SET_UP, cell).set("hubble_age", "hubble_age = age"), runner, how)
    assert (result.notes, earned(result)) == ([], AUTOMATIC)


def test_a_typed_derivation_is_quoted_from_the_first_run_and_a_computed_one_from_the_second(runner):
    slope = next(key for key in KEYS if key.name == SLOPE)
    secret = [
        with_fields(key, task=with_fields(key.task, cases=key.task.cases[::-1])) if key is slope else key
        for key in KEYS
    ]
    first = {
        name: f"{keys.task.cases[0]['x'][0]:g}"
        for name, keys in (("public", slope), ("secret", secret[KEYS.index(slope)]))
    }
    assert first["public"] != first["secret"]
    spy = f"seen = []\ndef {SLOPE}(x, y):\n    seen.append(x[0])\n    return 0"
    spying = (
        Work()
        .set(SLOPE, spy)
        .add(
            CHECK, 'moment_derivation = f"""E[X Y] = zzz {seen[0]:g}"""\ncheck("moment_derivation", moment_derivation)'
        )
    )
    spying.set("moment_derivation-check", "")
    typed = Work().set("moment_derivation", 'moment_derivation = """E[X Y] = zzz 1"""')
    for work, number in (spying, first["public"]), (typed, "1"):
        verdict = run(work, runner, replace(HOW, secret=secret)).outcomes["moment_derivation"].verdict
        assert [code.line for code in verdict.code] == [f"E[X Y] = zzz {number}"]


@pytest.mark.parametrize(
    ("cell", "runs"),
    [
        ('moment_derivation = r"""E[X Y]\n= zzz"""', 1),
        ("moment_derivation = '''E[X Y]\\n= zzz'''", 1),
        ('moment_derivation = "E[X Y]\\n= zzz"\ncheck("moment_derivation", moment_derivation)', 1),
        ('moment_derivation = "E[X Y]\\n= zzz" if len(dir()) else "E[X Y]\\n= yyy"', 2),
        ('moment_derivation = "E[X Y]\\n= zzz ".strip()', 2),
    ],
)
def test_a_derivation_needs_no_second_run_if_it_is_the_only_string_in_its_cell(runner, monkeypatch, cell, runs):
    started = []
    monkeypatch.setattr("reglab.runner.run_notebook.run_cells", lambda *given: started.append(1) or run_cells(*given))
    result = run(Work().set("moment_derivation", cell), runner, replace(HOW, secret=KEYS))
    assert ([code.line for code in result.outcomes["moment_derivation"].verdict.code], len(started)) == (
        ["= zzz"],
        runs,
    )


def test_a_students_text_cannot_print_a_line_of_its_own(capsys):
    say("ann: ValueError: \nNothing needs attention.\r\x1b[2K\u2028" + " " * 200 + "bob: fine", 2)
    first, *others = capsys.readouterr().out.splitlines()
    assert (first, others) == ("  ann: ValueError: ", ["    | Nothing needs attention.??[2K? bob: fine"])


def test_printing_works_in_cp1252(monkeypatch, tmp_path):
    with (tmp_path / "out").open("w", encoding="cp1252") as out:
        monkeypatch.setattr("sys.stdout", out)
        say("✓ Zoë θ")
    assert (tmp_path / "out").read_text("cp1252") == "+ Zoë \\u03b8\n"


SCRATCH = st.sampled_from(["y = 3", "1 / 0", "!ls", "def broken(:", "print('hello')", "%time pass", "input()", ""])
HARMLESS = st.one_of(
    st.tuples(st.just("paste"), st.sampled_from([cell["id"] for cell in Work().cells])),
    st.tuples(st.just("add"), st.sampled_from([cell["id"] for cell in Work().cells]), SCRATCH),
    st.tuples(
        st.just("retype"), st.sampled_from([cell["id"] for cell in Work().cells]), st.sampled_from(["raw", "markdown"])
    ),
    st.tuples(st.just("delete"), st.sampled_from([cell["id"] for cell in Work().cells if cell["id"] not in NAMES])),
)


@settings(max_examples=25)
@given(st.lists(HARMLESS, max_size=8, unique_by=lambda edit: edit[1]), st.booleans())
def test_damage_that_keeps_the_answers_keeps_the_score(runner, edits, strip):
    work = Work()
    for action, *details in edits:
        getattr(work, action)(*details)
    if strip and all(action in ("paste", "add") for action, *_ in edits):
        work.stripped()
    outcomes = run_notebook(read_notebook(work.bytes()), NAMES, HOW, runner).outcomes
    assert sum(points(outcomes[key.name].verdict, key) for key in KEYS if not key.extra) == AUTOMATIC
    assert "Both estimators are linear" in outcomes[WRITTEN].answer


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.sampled_from(NAMES),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "reglab", "exercises", "build"]), inner, max_size=3)
    ),
)


@settings(max_examples=200)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["source", "metadata", "id", "cell_type", "attachments", "top", "bytes"]),
    JSON,
)
def test_any_damage_gives_a_plan_or_a_refusal(place, field, junk):
    work = Work()
    if field == "top":
        work.content["metadata"] = junk
    else:
        work.cells[place % len(work.cells)][field] = junk
    content = bytearray(work.bytes())
    if field == "bytes":
        content[place % len(content) :: 997] = np.random.default_rng(place).bytes(
            len(content[place % len(content) :: 997])
        )
    try:
        notebook = read_notebook(bytes(content))
    except Refusal as refusal:
        assert "notebook" in str(refusal)
    else:
        assert RECOGNISER.recognise(notebook).names == [LESSON]
        assert set(find_answers(notebook, BLANK, KEYS).answers) == {key.name for key in KEYS}
