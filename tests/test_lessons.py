"""What must hold for every lesson. A new lesson joins by existing; select one with `-k 02_`."""

import contextlib
import inspect
import itertools
import re
import warnings

import numpy as np
import pytest

from reglab.authoring import records
from reglab.authoring.build import build
from reglab.authoring.keys import make_key
from reglab.authoring.notebooks import stub
from reglab.checking.attempt import attempt
from reglab.checking.calling import arguments, plain
from reglab.checking.judge import judge, withheld
from reglab.checking.key_files import key_text
from reglab.checking.kinds import kind_of
from reglab.checking.protected_answers import protect_answers, task_of
from reglab.runner.cells import is_display_only
from worked import LESSONS, ROOT, code_cells, lesson, prose, run_cells, worked

pytestmark = pytest.mark.parametrize("name", LESSONS)


@pytest.fixture(params=[range(8), pytest.param(range(8, 60), marks=pytest.mark.slow)], ids=["seeds", "sweep"])
def seeds(request):
    return request.param


def checked(name):
    return [exercise for exercise in lesson(name).exercises if not exercise.kind.by_hand]


def of_kind(name, kind):
    return [exercise for exercise in checked(name) if isinstance(exercise.record, kind)]


def verdict(key, answer):
    return judge(key, attempt(answer, key.task))


def as_answer(key, function):
    return function if kind_of(key).is_function or isinstance(function, str) else function()


def test_right_answers_pass_and_each_mistake_gets_its_own_message(name, seeds):
    faults = []
    for exercise, seed in itertools.product(checked(name), seeds):
        key, record = make_key(exercise, seed), exercise.record
        right = [worked(name)[exercise.name]]
        right += [as_answer(key, other) for other in getattr(record, "alternatives", ())]
        for number, answer in enumerate(right):
            if (found := verdict(key, answer)).status != "correct":
                faults.append(f"{exercise.name}, seed {seed}: right answer {number} got {found}")
        for mistake in getattr(record, "mistakes", ()):
            found = verdict(key, as_answer(key, mistake.answer))
            if found.mistake != mistake.name or found.share == 1:
                faults.append(f"{exercise.name}, seed {seed}: {mistake.name} got {found}")
    assert not faults, "\n".join(faults[:12])


def test_nonsense_earns_nothing(name):
    for exercise, seed in itertools.product(checked(name), range(2)):
        key = make_key(exercise, seed)
        nonsense = [None, np.nan, np.inf, np.array([]), [], "", "yes!", object(), np.full(3, np.nan)]
        if kind_of(key).is_function:
            nonsense += [0, 1, 0.5, 0.95, (0, 0), np.zeros(3), key.truth.targets[0].value]
        for value in nonsense:
            answer = (lambda *args, value=value: value) if kind_of(key).is_function else value
            found = verdict(key, answer)
            assert found.share == 0, (exercise.name, value)


def test_remembered_practice_results_fail_on_fresh_inputs(name):
    for exercise in of_kind(name, records.Function | records.Formula):
        practice = make_key(exercise, 0)
        given = [repr(list(arguments(case).values())) for case in practice.task.cases]
        table = {text: target.value for text, target in zip(given, practice.truth.targets, strict=True)}
        results = itertools.cycle(table.values())
        assert (
            verdict(practice, lambda *args, results=results: next(results)).share == 1
            or exercise.record.kind == "formula"
        )
        remembering = lambda *args, table=table, results=results: table.get(repr(list(args)), next(results))  # noqa: E731
        assert verdict(make_key(exercise, 1), remembering).status in ("wrong", "partial"), exercise.name


def test_every_option_and_distractor_is_named(name):
    for exercise in of_kind(name, records.Choice | records.Proof):
        record, key = exercise.record, make_key(exercise, 0)
        options = record.options if isinstance(record, records.Choice) else record.steps
        wrong = {label: option for label, option in options.items() if isinstance(option, records.Wrong)}
        assert wrong, f"{exercise.name} needs a wrong option or a distractor"
        for label, option in wrong.items():
            assert verdict(key, label).mistake == option.name
        if isinstance(record, records.Proof):
            assert all(step.too_soon for step in options.values() if getattr(step, "after", ""))
            assert verdict(key, sorted(set(options) - set(wrong))).share == 0, "shuffle the steps"
        else:
            assert record.many or len(options) - len(wrong) == 1


def test_prompts_offer_the_labels_and_signatures_that_records_use(name):
    for exercise in checked(name):
        key = make_key(exercise, 0)
        for label in key.offered:
            assert f"({label})" in exercise.prompt, (exercise.name, label)
        if kind_of(key).is_function:
            assert list(inspect.signature(worked(name)[exercise.name]).parameters) == list(key.task.cases[0])


def test_records_are_complete(name):
    for exercise in lesson(name).exercises:
        record = exercise.record
        assert 1 <= len(record.hints) <= 3, exercise.name
        assert len(exercise.reasoning.split()) >= 20, f"{exercise.name} needs a solution that teaches"
        if isinstance(record, records.Computed):
            assert len({mistake.name for mistake in record.mistakes}) == len(record.mistakes) >= 2, exercise.name
            assert all(re.fullmatch(r"[a-z][a-z0-9_]{3,}", mistake.name) for mistake in record.mistakes)
            assert isinstance(record, records.Number) or len(record.alternatives) >= 2, exercise.name
        assert len(key_text(make_key(exercise, 0))) < 100_000, f"{exercise.name}: use smaller inputs"


def test_the_lesson_has_enough_to_do(name):
    assert checked(name)
    exercises = lesson(name).exercises
    if lesson(name).about["minutes"] >= 60:
        assert any("explore." in source for source in code_cells(name, "student"))
        assert len(checked(name)) >= 8
        assert len({type(exercise.record) for exercise in checked(name)}) >= 3
        assert 1 <= len(exercises) - len(checked(name)) <= 2


def test_the_blank_notebook_runs_and_earns_nothing(name):
    namespace = run_cells(code_cells(name, "student", extras=True))
    for exercise in checked(name):
        assert verdict(make_key(exercise, 0), namespace[exercise.name]).status == "blank", exercise.name


def test_the_worked_notebook_runs_without_warnings(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("error", SyntaxWarning)
        assert {exercise.name for exercise in checked(name)} <= set(run_cells(code_cells(name, "worked", extras=True)))


def test_demonstrations_run_with_every_right_answer(name):
    """A check accepts lists, and an optimiser's array of one number, so the cells that follow must too."""
    cells = [source for source in code_cells(name, "worked", extras=True) if not is_display_only(source)]
    faults = []
    for exercise in of_kind(name, records.Function | records.Simulation):
        answer = worked(name)[exercise.name]
        tasks = {exercise.name: task_of(make_key(exercise, 0))}
        in_lists = lambda *args, answer=answer: plain(answer(*args))  # noqa: E731
        for other, source in itertools.product([in_lists, *exercise.record.alternatives], cells):
            if "once_written" in source and f"{exercise.name}(" in source:
                names = {**worked(name), exercise.name: other, "once_written": contextlib.nullcontext()}
                protect_answers(names, tasks)
                try:
                    exec(source, names)
                except Exception as error:
                    faults.append(f"{exercise.name}: {error!r}")
    assert not faults, "\n".join(faults)


def test_answers_survive_the_reuse_of_short_names(name):
    clobber = "x = y = n = X = p = t = i = k = theta = sigma = rng = None"
    cells = [source for source in code_cells(name, "worked", extras=True) if not is_display_only(source)]
    answers = {exercise.worked for exercise in checked(name)}
    namespace = run_cells([f"{clobber}\n{source}" if source in answers else source for source in cells if source])
    exec(clobber, namespace)
    for exercise in checked(name):
        assert verdict(make_key(exercise, 0), namespace[exercise.name]).status == "correct", exercise.name


def test_generated_files_are_current_and_hold_no_worked_answer(name):
    assert build(ROOT, [name], check=True) == []
    shipped = "\n".join(code_cells(name, "student"))
    shipped += "".join(key_text(withheld(make_key(exercise, 0))) for exercise in lesson(name).exercises)
    for exercise in checked(name):
        answer = [line.strip() for line in exercise.worked.split("\n") if line.strip() not in stub(exercise)]
        assert answer, exercise.name
        assert not all(line.removeprefix("return ") in shipped for line in answer), exercise.name


def test_links_lead_to_lessons(name):
    assert set(re.findall(r"\]\((\w+)\.ipynb", prose(name))) <= {*LESSONS, "review"}
