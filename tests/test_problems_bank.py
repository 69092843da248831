"""Every generator, over many draws: a few by default, and a thousand with --slow."""

import random
import re
from collections import Counter

import msgspec
import pytest
from scipy import stats

from problems import solvers
from problems.by_hand import exact_and_by_hand, rounded
from problems.printed import Printed
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge, withheld
from reglab.checking.key_files import PRACTICE_KEYS, key_paths, key_text
from reglab.checking.kinds.problem import OPTION_LETTERS, evaluate, parts_of, right_answer, right_values
from reglab.checking.prose import prose
from reglab.problems import Plot, Problem, generators, quantiles

BANK = generators()
IN_PARTS = [name for name, found in BANK.items() if found.draw(0).key.task.kind == "problem"]
each_generator = pytest.mark.parametrize("name", IN_PARTS)
few_or_many = pytest.mark.parametrize("draws", [12, pytest.param(1000, marks=pytest.mark.slow)])


def marked(key, answer):
    return judge(key, attempt(answer, key.task))


@pytest.fixture
def plots(monkeypatch):
    """The plots in the order that they were shown. Their pictures are not drawn."""
    shown = []
    monkeypatch.setattr(Plot, "markdown", lambda plot: shown.append(plot) or plot.description)
    return shown


def test_every_lesson_has_enough_generators():
    counts = Counter(found.lesson for found in BANK.values())
    assert len(BANK) >= 64
    assert all(counts[f"{lesson:02}"] >= 4 for lesson in range(1, 16))


@few_or_many
@each_generator
def test_the_answer_agrees_with_a_second_route_and_no_mistake_passes(name, draws, plots):
    prompts, answers, letters = set(), Counter(), Counter()
    for seed in range(draws):
        problem = BANK[name].draw(seed)
        key, right, values = problem.key, right_answer(problem.key), right_values(problem.key)
        solved = getattr(solvers, name)(Printed(problem.prompt, plots[-1] if plots else None))
        assert marked(key, solved).status == "correct", (seed, solved, right)
        for at, (label, part) in enumerate(parts_of(key).items()):
            is_option = isinstance(right[at], str)
            assert solved[at] == (right[at] if is_option else pytest.approx(right[at], abs=part.within / 5)), seed
            letters[label, right[at]] += is_option
            for mistake in part.mistakes:
                value = evaluate(mistake.formula, values)
                verdict = marked(key, [*right[:at], OPTION_LETTERS[int(value)] if is_option else value])
                assert (verdict.rows[at].look, verdict.mistake) == ("wrong", mistake.name), seed
        assert not re.search(r"\b(nan|inf|None|np\.\w+)\b|\d{8}|\de-\d|[-+] -\d", problem.prompt + key.solution), seed
        prompts.add((problem.prompt, (plots and tuple(plots[-1].y)) or ()))
        answers[str(right)] += 1
    assert len(prompts) >= min(draws // 2, 30)
    if draws >= 1000:
        assert max(answers.values()) < 0.35 * draws
        for (label, _), count in (+letters).items():
            assert count < draws * (1 / key.details["options"][label] + 0.06)


@pytest.mark.parametrize("name", [name for name in IN_PARTS if BANK[name].key(BANK[name].draft(0)).details["options"]])
def test_no_wording_of_an_option_is_nearly_always_the_right_one(name):
    asked = [question for seed in range(200) for question in BANK[name].draft(seed).questions.items()]
    right = Counter((label, re.sub(r"\d+%", "", q.options[int(q.value)])) for label, q in asked if q.options)
    assert max(right.values()) < 0.7 * 200, right


@few_or_many
@each_generator
def test_an_answer_that_was_rounded_on_the_way_passes(name, draws):
    source, compared = random.Random(name), 0
    for _ in range(draws):
        exact, by_hand = exact_and_by_hand(BANK[name], source)
        # Rounding may also have changed a number that the generator prints, which makes another problem.
        if [s for s in exact.statement if isinstance(s, str)] == [s for s in by_hand.statement if isinstance(s, str)]:
            compared += 1
            answer = [
                OPTION_LETTERS[int(q.value)] if q.options else rounded(q.value, 3) for q in by_hand.questions.values()
            ]
            assert marked(BANK[name].key(exact), answer).status == "correct", (exact.statement, answer)
    assert compared >= draws / 2


@pytest.mark.parametrize("name", BANK)
def test_a_draw_is_plain_data_that_is_the_same_every_time_and_can_be_typeset(name):
    problem = BANK[name].draw("ada")
    assert msgspec.json.decode(msgspec.json.encode(problem), type=Problem) == problem == BANK[name].draw("ada")
    key = problem.key
    assert key.hints and key.solution and "formula" not in key_text(withheld(key))
    for text in (problem.prompt, key.solution, *key.hints):
        assert "$" not in prose(text) and "<code>\\" not in prose(text)


def test_the_tables_of_quantiles_are_right():
    for df, row in quantiles.T.items():
        assert list(row.values()) == pytest.approx(stats.t.ppf([0.95, 0.975, 0.995], df), abs=5e-4)
    for df, row in quantiles.CHI_SQUARED.items():
        assert list(row.values()) == pytest.approx(stats.chi2.ppf(list(row), df), abs=5e-4)
    for (top, bottom), value in quantiles.F.items():
        assert value == pytest.approx(stats.f.ppf(0.95, top, bottom), abs=5e-3)
    assert list(quantiles.Z.values()) == pytest.approx(stats.norm.ppf([0.95, 0.975, 0.995]), abs=5e-4)


def test_no_generator_has_the_name_of_an_exercise():
    assert not set(BANK) & {path.stem for path in key_paths(PRACTICE_KEYS)}


@few_or_many
@pytest.mark.parametrize("name", sorted(set(BANK) - set(IN_PARTS)))
def test_a_derivation_passes_when_worked_and_ends_where_the_prompt_leads(name, draws):
    problems = {
        problem.prompt: problem for problem in map(BANK[name].draw, range(draws // 4 if draws < 100 else draws))
    }
    assert len(problems) >= min(draws // 6, 30)
    for problem in problems.values():
        start, *steps, end = problem.key.solution.split("```text\n")[1].splitlines()[:-1]
        assert marked(problem.key, "\n".join([start, *steps, end])).status == "correct", problem.prompt
        assert marked(problem.key, f"{start}\n{end}").status == "partial"
        assert marked(problem.key, "\n".join([start, *steps, f"= 2 ({end[2:]})"])).status == "wrong"
        assert end[2:] not in key_text(withheld(problem.key))
        found, expected = getattr(solvers, name)(Printed(problem.prompt), end[2:])
        assert found == pytest.approx(expected)
