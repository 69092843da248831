"""Marking a problem in parts, writing a generator, and `practice()`."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglab import check, hint, practice, solution
from reglab.checking import card
from reglab.checking.attempt import attempt
from reglab.checking.judge import concealed, judge, withheld
from reglab.checking.kinds.problem import right_answer
from reglab.errors import Refusal
from reglab.problems import draw, generator, generators, notebook, sqrt
from reglab.problems.schedule import Schedule
from reglab.problems.text import tidy


@generator("04", "A chain of parts")
def chain(p):
    p.say("Start from 36.")
    variance = p.number("A quarter of it?", 9, hint="Divide.", working="$36/4$.")
    p.mistake("multiplied", 144, "You multiplied.")
    sd = p.number("Its root?", sqrt(variance), hint="Take the root.", working="A root.")
    margin = p.number("Twice that?", 2 * sd, hint="Double it.", working="Doubled.")
    p.mistake("tripled", 3 * sd, "You tripled it.")
    p.decision("Above 10?", margin - 10, "Yes", "No", hint="Compare.", working="It is not.")


DRAFT = chain.draft(0)
KEY = chain.key(DRAFT)
YES, NO = ("AB"[DRAFT.questions["d"].options.index(word)] for word in ("Yes", "No"))


def marked(answer, key=KEY):
    return judge(key, attempt(answer, key.task))


@pytest.mark.parametrize(
    ("answer", "looks", "mistake"),
    [
        ([9, 3, 6, NO], "correct correct correct correct", ""),
        ((9.01, "3", 6.0, f"({NO.lower()})"), "correct correct correct correct", ""),
        ([144, 12, 24, YES], "wrong correct correct correct", "multiplied"),
        ([144, 3, 6, NO], "wrong correct correct correct", "multiplied"),
        ([100, 10, 30, YES], "wrong correct wrong correct", "tripled"),
        ([100, ..., 20], "wrong blank correct blank", ""),
        ([9, 3, 6, YES], "correct correct correct wrong", "wrong_conclusion"),
        (["18/2", "−3", "1/0"], "correct wrong wrong blank", ""),
        ({"(a)": 9, "C": "−12/−2"}, "correct blank correct blank", ""),
        ({"c": 6}, "blank blank correct blank", ""),
        (9, "correct blank blank blank", ""),
        ([0, 0, 0], "wrong wrong wrong blank", ""),
        ([1, 1], "wrong wrong blank blank", ""),
        ([-4, 2, float("nan"), "Z"], "wrong wrong wrong wrong", ""),
        ([9.2, 3, -6], "wrong correct wrong blank", ""),
    ],
)
def test_each_part_is_marked_on_the_students_own_earlier_values(answer, looks, mistake):
    verdict = marked(answer)
    assert (" ".join(row.look for row in verdict.rows), verdict.mistake) == (looks, mistake)
    assert verdict.share == looks.count("correct") / 4


@pytest.mark.parametrize("answer", [..., [...], [], None, [..., ...]])
def test_an_answer_with_nothing_in_it_is_blank(answer):
    assert marked(answer).status == "blank"


@pytest.mark.parametrize("answer", [[1, 2, 3, "A", 5], {"z": 1}, {"a": 9, "A": 1}])
def test_an_answer_that_does_not_fit_the_parts_is_shown_the_form(answer):
    verdict = marked(answer)
    assert verdict.diagnosis == "form" and '[number, number, number, "letter"]' in verdict.message


def test_a_withheld_key_checks_the_form_alone_and_concealed_feedback_shows_no_part():
    assert marked([9, 3, 6, NO], withheld(KEY)) == marked([1, 2, 5, YES], withheld(KEY))
    assert marked([9, 3, 6, NO], withheld(KEY)).status == "to_mark"
    assert marked([9, 3, "A", 1], withheld(KEY)).diagnosis == "form"
    hidden = concealed(marked([144, 12, 24, YES]), KEY)
    assert not (hidden.rows or hidden.notes or hidden.message)


@given(st.recursive(st.none() | st.floats() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=5)))
def test_any_answer_gets_a_verdict(answer):
    assert 0 <= marked(answer).share <= 1


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        (f"{0.1 + 0.2} and {2 / 3} and {4.0} and {3e-5} and 1.960", "0.3 and 0.6667 and 4 and 0.00003 and 1.960"),
        (r"$2 + -3x - -1Y \times -4$", r"$2 - 3x + Y \times (-4)$"),
        (r"$(3)^2 + (-3)^2 + g'(3)^2 + \Var X_1X_2$", r"$3^2 + (-3)^2 + g'(3)^2 + \operatorname{Var} X_1X_2$"),
        ("```\n2.0 1x\n```", "```\n2.0 1x\n```"),
    ],
)
def test_numbers_are_written_as_a_person_would(text, tidied):
    assert tidy(text) == tidied


def write_generators(course, source):
    (course / "problems").mkdir()
    (course / "problems" / "own.py").write_text(source, encoding="utf-8")


def test_the_example_in_the_manual_loads_from_a_course_folder(tmp_path, shown):
    manual = (Path(__file__).parent.parent / "docs" / "generators.md").read_text(encoding="utf-8")
    write_generators(tmp_path, re.search(r"```python\n(from reglab.problems import Draft.*?)```", manual, re.S)[1])
    (name,) = set(generators(tmp_path)) - set(generators())
    key = draw(name, 3, tmp_path).key
    assert marked(right_answer(key), key).status == "correct"
    assert practice(name, seed=3, course=tmp_path).problem.key == key


@pytest.mark.parametrize(
    ("name", "body", "complaint"),
    [
        ("own", "1 / 0", r"own.py:4: ZeroDivisionError"),
        ("own", "p.say(", r"own.py:4: SyntaxError"),
        ("own", "p.say(f'{1 / 3}')", r"own.py:4: .*Round it first"),
        ("own", "p.say('Nothing.')", "it asks nothing"),
        (
            "own",
            "p.number('?', 2, hint='', working=''); p.mistake('same', 2.01, '')",
            "'same' coincides with the answer",
        ),
        ("slope_from_table", "pass", "already a generator called 'slope_from_table'"),
    ],
)
def test_a_faulty_generator_is_refused_with_its_cause(tmp_path, name, body, complaint):
    write_generators(
        tmp_path, f"from reglab.problems import generator\n@generator(2, 'Own')\ndef {name}(p):\n    {body}\n"
    )
    with pytest.raises(Refusal, match=complaint):
        draw(name, 1, tmp_path)


def test_a_draw_is_the_same_in_another_process_and_loads_no_heavy_library():
    script = (
        "import sys; from reglab.problems import draw; print(ascii(draw('t_interval_by_hand', 5)));"
        "assert not {'scipy', 'matplotlib', 'sympy', 'IPython', 'reglab.authoring'} & set(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == ascii(draw("t_interval_by_hand", 5))


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """The plain text of all that is displayed, in a kernel whose history is kept in a temporary folder."""
    texts = []
    for module in (card, notebook):
        monkeypatch.setattr(module, "display", lambda bundle, raw: texts.append(bundle["text/plain"]))
    monkeypatch.setattr(notebook, "SECONDS_TO_READ", 0)
    restart_kernel(monkeypatch, tmp_path)
    return texts


def restart_kernel(monkeypatch, folder):
    monkeypatch.setattr(notebook, "_schedule", Schedule(folder / "history.txt", random.Random(0)))


def name_of(problem):
    return problem.problem.key.name


def test_the_verbs_take_a_problem(shown):
    problem = practice("slope_from_table", seed=12)
    assert "check(problem, [number, number])" in shown[-1] and repr(problem) in shown[-1]
    for _ in range(3):
        hint(problem)
    assert "Hint 2 of 2" in shown[-1]
    check(problem, right_answer(problem.problem.key))
    assert "Correct" in shown[-1]
    solution(problem)
    assert "The answer is" in shown[-1]
    check(problem, *right_answer(problem.problem.key))
    assert "Correct" in shown[-1]
    with pytest.raises(Refusal, match="give the problem itself"):
        solution("t_or_z")


@pytest.mark.parametrize(
    "topics",
    [(), ("07",), (7,), ([3, 7],), (range(7, 8),), ("Lesson 7",), ("07_matrix_least_squares",), ("03", "t_or_z")],
)
def test_a_seed_repeats_a_problem_and_so_does_the_call_that_it_shows(shown, topics):
    first = practice(*topics, seed=12)
    assert first.problem == practice(*topics, seed=12).problem == eval(repr(first)).problem
    assert not topics or first.problem.key.lesson in ("07", "03", "14")


def test_a_picture_is_carried_in_the_prompt_and_described_in_the_plain_text(shown):
    assert "](data:image/png;base64," in practice("read_residual_plot").problem.prompt
    assert "Residuals against x" in shown[-1] and "base64" not in shown[-1]


@pytest.mark.parametrize(("topic", "complaint"), [("00", "These lessons do: 01, 02"), ("t_or_zz", "mean 't_or_z'")])
def test_an_unknown_topic_is_refused_with_what_there_is(topic, complaint):
    with pytest.raises(Refusal, match=complaint):
        practice(topic)


def test_lessons_are_mixed_and_nothing_repeats_early(shown):
    keys = [practice().problem.key for _ in range(30)]
    assert len({key.lesson for key in keys[:15]}) == 15
    assert len({key.name for key in keys}) == 30


@pytest.mark.parametrize("miss", [lambda problem: check(problem, -right_answer(problem.problem.key)[0]), solution])
def test_a_miss_comes_back_after_a_restart_until_it_is_right_first_time(shown, monkeypatch, tmp_path, miss):
    problem = practice("slope_from_table")
    miss(problem)
    check(problem, right_answer(problem.problem.key))
    restart_kernel(monkeypatch, tmp_path)
    again = practice()
    assert name_of(again) == "slope_from_table"
    miss(again)
    *others, problem = (practice() for _ in range(3))
    assert name_of(problem) == "slope_from_table" and "slope_from_table" not in map(name_of, others)
    check(problem, right_answer(problem.problem.key))
    restart_kernel(monkeypatch, tmp_path)
    assert "slope_from_table" not in [name_of(practice()) for _ in range(10)]


def test_a_slip_of_form_or_a_part_left_for_later_is_no_miss(shown):
    problem = practice("slope_from_table")
    answer = right_answer(problem.problem.key)
    for tried in ([1, 2, 3], ["B", 2], "1.5, 2", ..., answer[0], answer):
        check(problem, tried)
    assert notebook._schedule.outcomes() == [("slope_from_table", "right")]


@pytest.mark.parametrize("restart", [False, True])
def test_an_answer_left_in_the_cell_is_no_miss_until_it_is_checked_again(shown, monkeypatch, tmp_path, restart):
    first = practice("slope_from_table", seed=1)
    answer = right_answer(first.problem.key)
    check(first, answer)
    for name in ("derive_information", "t_or_z", "line_from_sums"):
        if restart:
            restart_kernel(monkeypatch, tmp_path)
        check(problem := practice(name, seed=1), answer)
        assert "earlier problem" in shown[-1]
    assert notebook._schedule.outcomes() == [("slope_from_table", "right")]
    check(problem, answer)
    assert notebook._schedule.outcomes()[1:] == [("line_from_sums", "missed")]
    check(practice("slope_from_table", seed=1), answer)
    assert "Correct" in shown[-1]


def test_an_answer_that_was_typed_before_a_fresh_problem_is_no_miss(shown, monkeypatch):
    monkeypatch.setattr(notebook, "SECONDS_TO_READ", float("inf"))
    check(problem := practice("slope_from_table"), -1)
    assert "earlier problem" in shown[-1] and not notebook._schedule.outcomes()
    check(problem, -1)
    check(practice("line_from_sums", seed=1), -2)
    assert notebook._schedule.outcomes() == [("slope_from_table", "missed"), ("line_from_sums", "missed")]


def test_the_review_notebooks_brackets_suit_a_derivation(shown):
    for seed in (1, 2):
        check(problem := practice("derive_information", seed=seed), [...])
        assert "Not attempted" in shown[-1]
    check(problem, [problem.problem.key.solution.split("```")[1].removeprefix("text")])
    assert "Correct" in shown[-1]


def test_a_course_folder_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no course folder"):
        practice(course=tmp_path / "absent")


def test_practice_goes_on_with_a_history_that_is_damaged_or_cannot_be_written(shown, monkeypatch, tmp_path):
    (tmp_path / "history.txt").write_bytes(b"\xff\x00\nretired_generator missed\nt_or_z missed\nhalf a li")
    assert name_of(practice()) == "t_or_z"
    restart_kernel(monkeypatch, tmp_path / "absent")
    solution(practice("t_or_z"))
    assert "t_or_z" in [name_of(practice()) for _ in range(3)]
