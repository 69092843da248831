"""One slip costs one exercise, and every card says what happened, in the notebook and in the grader alike."""

import inspect
import pickle
import sys

import pytest

from classroom import RIGHT_SLOPE, WORKED_ANSWERS, Work
from reglab.checking import judge_in_time, time_limit
from reglab.checking.judge import concealed
from reglab.checking.key_files import PRACTICE_KEYS, find_key, notebook_keys
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.cells import check_call
from reglab.runner.notebook_file import read_notebook
from reglab.runner.run_notebook import RunPlan, run_notebook
from student_kernel import student_kernel
from worked import lesson

SET_UP = """
import numpy as np
from scipy.special import expit
from reglab import check, data, explore, hint, my_problem, once_written, practice, progress, solution
hubble = data.hubble()
"""
CHECK = check_call("origin_slope")
IN_PLACE = "def origin_slope(x, y):\n    y *= x\n    return y.sum() / (x @ x)"
WORKED = {exercise.name: exercise.worked for exercise in lesson("10").exercises}
COLUMN = WORKED["irls_step"] + "[:, None]"
ENDLESS_FIT = """def fit_logistic(X, y):
    theta, change = np.zeros(X.shape[1]), 1
    while change > 1e-8:
        for _ in range(3):
            theta = irls_step(X, y, theta)
    return theta"""


@pytest.fixture
def kernel(tmp_path):
    with student_kernel(tmp_path) as started:
        started.run(SET_UP)
        yield started


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(judge_in_time, "SECONDS", 0.05)
    monkeypatch.setattr(time_limit, "SECONDS_BETWEEN_LOOKS", 0.01)


def answer(kernel, name, source):
    kernel.run(source, name)
    return kernel.run(check_call(name), f"{name}-check")


def graded(runner, start, **answers):
    work, keys = Work(start=start), notebook_keys(PRACTICE_KEYS, lesson(start).name)
    for name, source in answers.items():
        work.set(name, source)
    how = RunPlan(BlankNotebook(read_notebook(Work("student", start).bytes()), keys), keys, secret=keys)
    outcomes = run_notebook(read_notebook(work.bytes()), list(answers), how, runner).outcomes
    return {name: outcome.verdict for name, outcome in outcomes.items()}


@pytest.mark.parametrize("call", ["origin_slope(hubble.distance, y)", "origin_slope(x=hubble.distance, y=y)"])
def test_a_function_that_works_in_place_spoils_no_data_even_in_its_own_cell(kernel, call):
    shown = answer(kernel, "origin_slope", f"{IN_PLACE}\ny = hubble.velocity\nslope = {call}")
    assert "changes its argument `y`" in shown.text
    assert kernel.names["slope"] == pytest.approx(423.94, abs=0.005)
    assert kernel.run("assert (y == data.hubble().velocity).all()").error is None


def test_in_the_grader_it_costs_only_its_own_exercise(runner):
    tried = f"{IN_PLACE}\norigin_slope(hubble.distance, hubble.velocity)"
    verdicts = graded(runner, "02", origin_slope=tried, hubble_age=WORKED_ANSWERS["hubble_age"])
    assert verdicts["origin_slope"].diagnosis == "changed_argument" and verdicts["hubble_age"].status == "correct"


def test_a_protected_answer_still_looks_like_its_function(kernel):
    kernel.run(RIGHT_SLOPE)
    function = kernel.names["origin_slope"]
    assert inspect.isfunction(function) and repr(function).startswith("<function")
    assert str(inspect.signature(function)) == "(x, y)" and inspect.getsource(function).strip() == RIGHT_SLOPE
    assert pickle.loads(pickle.dumps(function)) is function


def test_an_endless_loop_is_stopped_and_marked_and_hangs_no_later_cell(kernel, impatient):
    kernel.run(WORKED["irls_step"])
    shown = answer(kernel, "fit_logistic", ENDLESS_FIT)
    assert shown.error is None and shown.text.startswith("! Ran too long. `fit_logistic` was still running")
    assert ">while change &gt; 1e-8:</mark>" in shown.html
    later = kernel.run("with once_written:\n    fit_logistic(np.ones((2, 1)), np.arange(2))")
    assert later.error is None and "your `fit_logistic`, which does not pass" in later.text
    assert "Ran too long" in kernel.run("progress()").text


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "for _ in range(10**15): x = x + 0",
        "try:\n        while True: x = x + 0\n    except:\n        return 0",
        "while True:\n        try: np.linalg.inv(np.zeros((2, 2)))\n        except Exception: pass",
    ],
)
def test_no_kind_of_loop_outlasts_the_check(kernel, impatient, body):
    assert answer(kernel, "origin_slope", f"def origin_slope(x, y):\n    {body}").text.startswith("! Ran too long")


def test_an_interrupt_gives_a_card_and_stops_run_all(kernel):
    source = "def origin_slope(x, y):\n    while x.any():\n        raise KeyboardInterrupt"
    shown = answer(kernel, "origin_slope", source)
    assert shown.text.startswith("! Interrupted") and "while x.any():" in shown.text
    assert isinstance(shown.error, Refusal) and shown.html.count("reglab-card") == 1


def test_a_column_passes_with_a_note_and_is_named_when_it_breaks_a_later_answer(kernel, runner):
    shown = answer(kernel, "irls_step", COLUMN).text
    assert shown.startswith("✓ Correct") and "extra axis" in shown
    later = answer(kernel, "fit_logistic", WORKED["fit_logistic"])
    verdicts = graded(runner, "10", irls_step=COLUMN, fit_logistic=WORKED["fit_logistic"])
    assert verdicts["irls_step"].share == 1 and "<mark" not in later.html
    for text in later.text, verdict_text(verdicts["fit_logistic"]):
        assert "`irls_step` returns the right numbers in another shape" in text
    kernel.run("with once_written:\n    fit = fit_logistic(np.vander(np.arange(4.0), 2), np.arange(4) % 2)")
    kernel.run(WORKED["logistic_hessian"])
    shown = kernel.run("with once_written:\n    logistic_hessian(np.eye(2), fit)").text
    assert "Start with your `irls_step`" in shown and "hessian" not in shown


def test_only_the_courses_cells_get_a_result_in_another_form_than_it_was_returned(kernel):
    kernel.run(f"{COLUMN}\ncase = np.ones((2, 1)) + np.eye(2), np.arange(2), np.zeros(2)")
    kernel.run("own = irls_step(*case)\nwith once_written:\n    ours = irls_step(*case)")
    assert (kernel.names["own"].shape, kernel.names["ours"].shape) == ((2, 1), (2,))


@pytest.mark.parametrize(
    ("source", "cell_id", "said"),
    [(f"{RIGHT_SLOPE}\n1 / 0", "origin_slope", "after it had defined it"), ("origin_slope = 1 / 0", "new", "earlier")],
)
def test_a_cell_that_fails_leaves_the_value_that_the_grader_would_score(kernel, source, cell_id, said):
    kernel.run(RIGHT_SLOPE, "origin_slope")
    assert kernel.run(source, cell_id).error
    shown = kernel.run(CHECK).text
    assert shown.startswith("✓ Correct") and said in shown and "ZeroDivisionError" in shown
    assert ": Correct" in kernel.run("progress()").text


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ('hint("origin_slop")', "Did you mean 'origin_slope'?"),
        ('solution("typo")', "No exercise is called"),
        ('check("origin_slope", 1, 2)', "Give one answer"),
        ("hint(3)", "in quotes"),
        ('problem = practice("99")', "has no problems"),
    ],
)
def test_a_refusal_is_a_card_with_no_traceback(kernel, call, said):
    kernel.shell.showtraceback = lambda *arguments, **options: pytest.fail("a traceback was shown")
    assert said in kernel.run(call).text


def test_under_nbgrader_a_refusal_keeps_the_traceback_that_denies_the_points(tmp_path, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with student_kernel(tmp_path) as kernel:
        tracebacks = []
        kernel.shell.showtraceback = lambda *arguments, **options: tracebacks.append(sys.exception())
        kernel.run("from reglab import check")
        assert tracebacks == [kernel.run('check("no_key", 1)').error]


def test_a_figure_waits_for_a_function_that_is_not_defined(kernel):
    shown = kernel.run("explore.one_wild_point(origin_slope)")
    assert shown.error is None and shown.text.startswith("○ Waiting. This cell uses your `origin_slope`")


@pytest.mark.parametrize(
    ("before", "name", "cell_id", "said"),
    [
        ("", "slope", "origin_slope", "! Error. The answer cell defines `slope`, but not `origin_slope`"),
        (RIGHT_SLOPE, "slope", "origin_slope", "! Error. The answer cell defines `slope`, but not `origin_slope`"),
        ("", "Origin_slop", None, "You have defined `Origin_slop`"),
        ("", "slope", None, "Write your answer in the cell above"),
    ],
)
def test_a_misspelt_name_is_pointed_out(kernel, before, name, cell_id, said):
    kernel.run(before, cell_id)
    kernel.run(RIGHT_SLOPE.replace("origin_slope", name), cell_id)
    assert said in kernel.run(CHECK).text


def test_an_answer_under_another_name_is_judged_if_the_check_is_given_it(kernel):
    kernel.run("origin_slope = ...", "origin_slope")
    kernel.run(RIGHT_SLOPE.replace("origin_slope", "mine"), "origin_slope")
    assert kernel.run('check("origin_slope", mine)').text.startswith("✓ Correct")


def test_an_earlier_answer_is_named_as_it_stands_now_even_through_a_helper(kernel):
    kernel.run("def irls_step(X, y, theta): return theta\ndef step(*given): return irls_step(*given)")
    fit = WORKED["fit_logistic"].replace("irls_step", "step")
    assert "earlier work, and your `irls_step` does not pass yet" in answer(kernel, "fit_logistic", fit).text
    kernel.run(check_call("irls_step"))
    kernel.run(WORKED["irls_step"])
    assert "earlier work" not in answer(kernel, "fit_logistic", fit.replace("return theta", "return -theta")).text


@pytest.mark.parametrize("age", ["hubble_age = hubble.distance.mean()", "def hubble_age(): return hubble.mean"])
def test_an_attribute_is_not_taken_for_the_variable_of_its_name(kernel, age):
    kernel.run("def mean(): return origin_slope(1, 2)")
    assert "built on" not in answer(kernel, "hubble_age", age).text


def test_sharing_data_with_a_cell_that_uses_a_wrong_answer_is_not_building_on_it(kernel):
    answer(kernel, "origin_slope", "def origin_slope(x, y): return 7.0")
    kernel.run("with once_written:\n    x = hubble.distance\n    print(origin_slope(x, x))")
    assert "built on" not in answer(kernel, "hubble_age", "hubble_age = x.mean()").text


@pytest.mark.parametrize(
    ("age", "said"),
    [(WORKED_ANSWERS["hubble_age"], "Fix `origin_slope` first"), ("hubble_age = 9  # origin_slope", "If you worked")],
)
def test_feedback_names_the_earlier_answer_even_before_answers_are_released(runner, age, said):
    verdicts = graded(runner, "02", origin_slope="def origin_slope(x, y): return 7.0", hubble_age=age)
    assert said in verdict_text(concealed(verdicts["hubble_age"], find_key(PRACTICE_KEYS, "hubble_age")))
