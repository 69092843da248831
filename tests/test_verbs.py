"""The student's verbs in IPython: what their cards say is true."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from classroom import Work
from reglab.checking.judge import withheld
from reglab.checking.key_files import PRACTICE_KEYS, find_key, key_text
from student_kernel import student_kernel

RIGHT = "def origin_slope(x, y):\n    return x @ y / (x @ x)"
CHECK = 'check("origin_slope", origin_slope)'
SLOPE, AGE, WRITTEN = (find_key(PRACTICE_KEYS, name) for name in ("origin_slope", "hubble_age", "wild_point_explained"))


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "hw.ipynb"))
    with student_kernel(tmp_path) as started:
        started.run("import numpy as np\nfrom reglab import check, hint, once_written, progress, solution, use_keys")
        yield started


@pytest.fixture
def assign(kernel, tmp_path):
    """Makes the kernel's notebook an assignment with the given keys."""

    def with_keys(*keys):
        (tmp_path / "keys/hw").mkdir(parents=True)
        for position, key in enumerate(keys, 1):
            text = key_text(replace(key, lesson="hw", position=position))
            (tmp_path / f"keys/hw/{key.name}.json").write_text(text, encoding="utf-8")
        kernel.run('use_keys("hw")')

    return with_keys


def test_a_check_before_its_answer_cell_is_not_attempted(kernel):
    shown = kernel.run(CHECK)
    assert shown.error is None and shown.text.startswith("○ Not attempted")
    assert "origin_slope" not in kernel.names
    assert kernel.run(f"{RIGHT}\n{CHECK}").text.startswith("✓ Correct")


@pytest.mark.parametrize(
    ("broken", "cell_id", "error"),
    [
        (RIGHT + ")", None, "SyntaxError"),
        (RIGHT.replace("    ", ""), None, "IndentationError"),
        (RIGHT.replace("def", "df"), "answer", "SyntaxError"),
        (f"import nmupy\n{RIGHT}", None, "ModuleNotFoundError"),
        (f"print(x)\n{RIGHT}", "answer", "NameError"),
    ],
)
def test_no_correct_for_a_cell_that_has_just_failed(kernel, broken, cell_id, error):
    kernel.run(RIGHT, "answer")
    assert kernel.run(CHECK).text.startswith("✓ Correct")
    assert kernel.run(broken, cell_id).error
    assert "Correct" not in kernel.run("progress()").text
    shown = kernel.run(CHECK).text
    assert shown.startswith("! Error. The cell that defines `origin_slope` failed") and error in shown
    kernel.run(RIGHT, "answer")
    assert kernel.run(CHECK).text.startswith("✓ Correct")


@pytest.mark.parametrize("other", ["origin_slope(1)", "origin_slope(1", "def f():\n    origin_slope = 1\n1 / 0"])
def test_a_failure_in_another_cell_is_not_held_against_an_answer(kernel, other):
    kernel.run(RIGHT, "answer")
    assert kernel.run(other, "other").error
    assert kernel.run(CHECK).text.startswith("✓ Correct")


def test_a_slip_is_marked_in_the_students_line_but_not_under_nbgrader(kernel, monkeypatch):
    kernel.run("def origin_slope(x, y):\n    return np.sum(x + y) / np.sum(x * x)")
    assert "<mark" in kernel.run(CHECK).html
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    shown = kernel.run(CHECK)
    assert "<mark" not in shown.html and isinstance(shown.error, AssertionError)


@pytest.mark.parametrize("way_in", [f"{RIGHT}\n{CHECK}", 'hint("origin_slope")'], ids=["a pass", "the last hint"])
def test_a_solution_opens_after(kernel, assign, way_in):
    assign(replace(SLOPE, hints=["One.", "Two."], solution="Divide by $S_{xx}$.\n\nThat is all."))
    kernel.run(f'{CHECK}\nhint("origin_slope")')
    closed = kernel.run('solution("origin_slope")')
    assert "one hint still to read" in closed.text and "Divide" not in closed.text + closed.html
    assert 'solution("origin_slope")' in kernel.run(way_in).text
    opened = kernel.run('solution("origin_slope")')
    assert "That is all." in opened.text and "<msub>" in opened.html


def test_a_withheld_solution_is_neither_shown_nor_advertised(kernel, assign):
    assign(withheld(replace(SLOPE, hints=["One."], solution="Divide.")))
    assert "solution(" not in kernel.run(f'{RIGHT}\n{CHECK}\nhint("origin_slope")').text
    assert "has not released" in kernel.run('solution("origin_slope")').text


def test_the_verbs_pass_a_problem_on_to_its_own_methods(kernel):
    kernel.run("from unittest.mock import Mock, call\np = Mock()\ncheck(p, 3.21); hint(p); solution(p)")
    assert kernel.run("assert p.mock_calls == [call.check(3.21), call.hint(), call.solution()]").error is None
    assert "in quotes" in str(kernel.run(f"{RIGHT}\nhint(origin_slope)").error)


def test_progress_shows_core_stretch_the_place_to_stop_and_no_points(kernel, assign):
    plain = dict(stretch=False, second_half=False, extra=False)
    assign(
        replace(SLOPE, title="Slope", points=0, **plain),
        replace(AGE, title="Age", points=2, **plain | dict(stretch=True, second_half=True)),
    )
    kernel.run(f"{RIGHT}\n{CHECK}")
    assert kernel.run("progress()").text.split("\n") == [
        "0 of 2 checked points",
        "Core: 1 of 1 done. Stretch: 0 of 1.",
        "✓ 1. Slope: Correct (no points)",
        "A good place to stop. The second half starts here.",
        "· 2. Age: Not checked yet (stretch)",
    ]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda work: work, "Blank when last saved"),
        (lambda work: work.set(WRITTEN.name, " \n"), "Blank when last saved"),
        (lambda work: work.set(WRITTEN.name, "Far points pull."), "Marked later"),
        (lambda work: work.add(WRITTEN.name, "Far points pull.", cell_type="markdown"), "Marked later"),
        (lambda work: work.add(WRITTEN.name, "# far points pull the hardest"), "Marked later"),
        (lambda work: work.add(WRITTEN.name, f'hint("{WRITTEN.name}")'), "Blank when last saved"),
        (None, "Marked by a person"),
    ],
)
def test_progress_finds_a_written_answer_where_the_grader_does(kernel, tmp_path, edit, said):
    if edit:
        (tmp_path / "hw.ipynb").write_bytes(edit(Work("student", "02")).bytes())
    kernel.run(f"{RIGHT}\n{CHECK}")
    assert f"{WRITTEN.title}: {said}" in kernel.run("progress()").text


@pytest.mark.parametrize(
    "answer",
    [
        "origin_slope = None",
        "def origin_slope(x, y): return n",
        "def origin_slope(x, y): print(1)",
        "def origin_slope(x, y): return x * y",
        "def origin_slope(x): return 1",
        "def origin_slope(x, y): raise SystemExit",
        "def origin_slope(x, y): raise NotImplementedError",
        "",
    ],
)
def test_a_lessons_own_cell_names_the_answer_that_stopped_it(kernel, answer):
    kernel.run(f"{answer}\nhubble_age = {AGE.truth.targets[0].value}\nfit = lambda x: origin_slope(x, x)")
    first = "with once_written:\n    age = hubble_age\n    slope = fit(np.ones(3))\n    text = f'{slope:.2f}'"
    for cell in first, "with once_written:\n    print(text)":
        shown = kernel.run(cell)
        assert shown.error is None and "your `origin_slope`" in shown.text and "hubble_age" not in shown.text


def test_a_lessons_own_cell_waits_for_a_blank_number(kernel):
    shown = kernel.run("hubble_age = ...\nwith once_written:\n    print(1 / hubble_age)")
    assert shown.error is None and shown.text.startswith("○ Waiting. This cell uses your `hubble_age`")


def test_an_answer_cell_that_uses_a_failing_answer_gives_a_note_and_is_not_called_correct(kernel):
    age = "hubble_age = origin_slope(np.ones(2), np.ones(2))\nhubble_age"
    kernel.run(f"hubble_age = {AGE.truth.targets[0].value}\ndef origin_slope(x, y): return n\n{CHECK}")
    shown = kernel.run(age)
    assert shown.error is None and "your `origin_slope`, which does not pass" in shown.text
    assert "`hubble_age` failed" in kernel.run('check("hubble_age", hubble_age)').text

    # The student's own experiments keep their tracebacks, as does a slip once the function has been mended.
    assert kernel.run("trial = origin_slope(1, 2)").error
    kernel.run(RIGHT)
    assert kernel.run(age.replace("np.", "pn.")).error
    assert kernel.run(age).error is None and kernel.names["_"] == 1


def test_an_interrupt_gets_through_a_lessons_own_cell(kernel):
    assert isinstance(kernel.run("with once_written:\n    raise KeyboardInterrupt").error, KeyboardInterrupt)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_outside_a_notebook_an_authors_own_slip_is_raised():
    result = python(f"from reglab import once_written\n{RIGHT}\nwith once_written:\n    origin_slope(misspelt, 1)")
    assert "NameError" in result.stderr


def test_a_check_leaves_the_garbage_collector_as_it_was():
    state = "print(gc.isenabled(), gc.get_freeze_count())"
    lines = python(f"import gc\n{state}\nfrom reglab import check\n{RIGHT}\n{CHECK}\n{state}").stdout.splitlines()
    assert len(lines) > 2 and lines[0] == lines[-1]
