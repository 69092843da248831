"""A slip of the hand is named for what it is, and no other exercise is blamed for it."""

from pathlib import Path

import pytest

from classroom import RIGHT_SLOPE, Work
from reglab.checking.key_files import PRACTICE_KEYS, notebook_keys
from reglab.checking.plain_slips import leftover_placeholder
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.files import course_root
from reglab.runner.check_command import check_notebook, print_check
from reglab.runner.sandbox import Limits, Runner
from reglab.start import FIRST_PAGE, WORK_FOLDER, enclosing_work_folder
from student_kernel import student_kernel
from test_careless_student import SET_UP, WORKED, answer, graded
from worked import LESSONS, code_cells, lesson

LEFT_IN = "def origin_slope(x, y):\n    raise NotImplementedError  # replace\n\n    # mine\n    return x @ y / (x @ x)"


@pytest.fixture
def kernel(tmp_path):
    with student_kernel(tmp_path) as started:
        started.run(SET_UP)
        yield started


def checked(tmp_path, runner, work):
    (path := tmp_path / "work.ipynb").write_bytes(work.bytes())
    return check_notebook(path, runner)


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("logistic_score", WORKED["logistic_score"].replace("(X, y,", "(x, y,"), "reads the notebook's `X`, and never"),
        (
            "logistic_standard_errors",
            WORKED["logistic_standard_errors"].replace("@ theta_hat", "@ theta"),
            "notebook's",
        ),
        ("two_newton_steps", "two_newton_steps = theta[5], 1", "IndexError"),
        ("logistic_score", "def logistic_score(X, y, theta): return halving_step(X, y, theta)", "not written yet"),
    ],
)
def test_no_later_exercise_is_blamed(kernel, name, source, said):
    answer(kernel, "halving_step", "def halving_step(X, y, theta):\n    raise NotImplementedError")
    kernel.run("with once_written:\n    X, theta = np.ones((23, 2)), np.ones(1)\n    halving_step(X, X, theta)")
    shown = kernel.run(source, name).text + kernel.run(f'check("{name}", {name})').text
    assert said in shown and "`halving_step`" not in shown


def test_after_a_syntax_error_nothing_is_said_of_the_function_that_the_cell_held_before(kernel):
    kernel.run("def origin_slope(x, y):\n    return known @ y\nknown = hubble.distance", "origin_slope")
    assert "never uses" in kernel.run('check("origin_slope", origin_slope)').text
    kernel.run("def origin_slope(x, y):\n    return x %*% y", "origin_slope")
    assert "never uses" not in kernel.run('check("origin_slope", origin_slope)').text


def test_an_answer_from_another_lesson_is_not_called_unwritten(kernel):
    kernel.run("def origin_residuals(x, y):\n    return y - origin_slope(x, y) * x", "origin_residuals")
    shown = kernel.run('check("origin_residuals", origin_residuals)').text
    assert "`origin_slope` belongs to another notebook" in shown and "not written" not in shown


def test_numpy_on_symbols_is_named_when_it_shows_only_in_a_derivative(kernel):
    body = "ell = -theta * x - y / np.exp(theta * x); return ell, sp.diff(ell, theta), sp.diff(ell, theta, 2)"
    kernel.run(f"import sympy as sp\ndef lifetime_derivatives(theta, x, y): {body}", "lifetime_derivatives")
    assert "do not take symbols" in kernel.run('check("lifetime_derivatives", lifetime_derivatives)').text


def test_feedback_blames_neither_a_later_exercise_nor_a_local_variable(runner):
    verdicts = graded(
        runner,
        "10",
        logistic_score="def logistic_score(X, y, theta): return logistic_hessian(X, theta)",
        logistic_hessian="def logistic_hessian(X, theta):\n    logistic_score = theta\n    return logistic_score",
    )
    assert not any("earlier work" in verdict_text(verdict) for verdict in verdicts.values())


def test_a_leftover_placeholder_is_named_on_the_card_and_in_later_cells(kernel):
    assert "`raise NotImplementedError` is still in the cell" in answer(kernel, "origin_slope", LEFT_IN).text
    assert "does not pass yet" in kernel.run("with once_written:\n    origin_slope(1, 2)").text
    assert "undoes the answer" in answer(kernel, "hubble_age", "hubble_age = 2.307\nhubble_age = ...  # dots").text


def test_feedback_names_a_leftover_placeholder_and_keeps_the_code(tmp_path, runner):
    outcome = checked(tmp_path, runner, Work().set("origin_slope", LEFT_IN))[1].outcomes["origin_slope"]
    assert outcome.answer == LEFT_IN
    for verdict in outcome.verdict, graded(runner, "02", origin_slope=LEFT_IN)["origin_slope"]:
        assert verdict.status == "error" and "Delete that line" in verdict.message


def test_no_untouched_cell_has_a_leftover_placeholder():
    twice = "def f():\n    raise NotImplementedError()\n    raise NotImplementedError\nprint(1)"
    cells = [twice, *(cell for name in LESSONS for cell in code_cells(name[:2], "student"))]
    assert not any(leftover_placeholder(cell.partition(" ")[0] if " = ..." in cell else "f", cell) for cell in cells)


def test_an_overwritten_builtin_is_named_and_the_advice_works(kernel):
    kernel.run("sum = 0")
    shown = answer(kernel, "origin_slope", "def origin_slope(x, y): return sum(x * y) / sum(x * x)")
    assert "built-in `sum`" in shown.text and "<mark" not in shown.html
    assert "built-in" not in answer(kernel, "hubble_age", "hubble_age = sum + 1").text
    kernel.run("del sum")
    assert kernel.run('check("origin_slope", origin_slope)').text.startswith("✓")


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ('check("origin_slope")', 'check("origin_slope", origin_slope)'),
        ("check(len)", "in quotes"),
        ("check()", "in quotes"),
        ("hint()", "in quotes"),
        ("solution()", "in quotes"),
        ('progress("01")', "nothing in its brackets"),
        ('check(practice("slope_from_table"))', "Give your answer"),
        ('hint("slope_from_table")', "hint(problem)"),
    ],
)
def test_a_verb_that_is_called_wrongly_says_how_to_call_it(kernel, call, said):
    shown = kernel.run(call)
    assert isinstance(shown.error, Refusal) and said in shown.text


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("one_number_per_row", 'one_number_per_row <- "c"', "R's assignment"),
        ("separation_proof", 'separation_proof = c("b", "e")', "`c` is R's name"),
        ("hubble_age", "hubble_age = 2.3 * 10^9", "`^` is not a power"),
    ],
)
def test_habits_from_r_are_named_outside_functions(kernel, name, source, said):
    assert said in answer(kernel, name, source).text


def test_truth_values_are_shown_as_such(kernel):
    shown = answer(kernel, "logistic_mle_exists", "def logistic_mle_exists(x, y): return True").text
    assert "yours:    True" in shown and "expected: False" in shown


def test_a_lost_picture_is_reported_before_handing_in(tmp_path, runner, kernel, capsys):
    name = next(key.name for key in notebook_keys(PRACTICE_KEYS, lesson("02").name) if key.task.kind == "written")
    work = Work().set(name, "My working: ![p](attachment:p.png)")
    assert not print_check(*checked(tmp_path, runner, work))
    assert f"`{name}` links to a picture" in capsys.readouterr().out
    kernel.names["__vsc_ipynb_file__"] = "work.ipynb"
    answer(kernel, "origin_slope", RIGHT_SLOPE)
    assert "Picture missing" in kernel.run("progress()").text
    work.cell(name)["attachments"] = {"p.png": {"image/png": "AAAA"}}
    assert not checked(tmp_path, runner, work)[1].notes
    assert "Picture missing" not in kernel.run("progress()").text


@pytest.mark.slow
def test_the_check_command_waits_for_an_endless_loop_once(tmp_path):
    endless = Work().set("origin_slope", "def origin_slope(x, y):\n    while True: pass")
    with Runner(Limits(1, 30), confined=False) as runner:
        _, result = checked(tmp_path, runner, endless)
    assert result.outcomes["origin_slope"].verdict.status == "timeout"
    assert not [note for note in result.notes if "left out" in note]


def test_the_review_notebook_has_nothing_to_hand_in(runner):
    with pytest.raises(Refusal, match="no exercises to hand in"):
        check_notebook(course_root() / "notebooks" / "review.ipynb", runner)


@pytest.mark.parametrize(
    ("name", "asked", "is_used"),
    [
        ("regression-lab", WORK_FOLDER, True),
        ("mine", WORK_FOLDER, True),
        ("mine", Path("mine"), True),
        ("mine", Path("second-copy"), False),
        ("notebooks", WORK_FOLDER, False),
    ],
)
def test_starting_inside_the_work_folder_makes_no_copy_within_it(tmp_path, monkeypatch, name, asked, is_used):
    (tmp_path / name / "keys").mkdir(parents=True)
    (tmp_path / name / FIRST_PAGE).touch()
    for place in tmp_path / name, tmp_path / name / "keys":
        monkeypatch.chdir(place)
        assert enclosing_work_folder(asked) == (tmp_path / name if is_used else None)
