"""A lesson runs to `progress()` with no traceback, whatever any one answer does."""

import ast
import contextlib
import random
import signal

import numpy as np
import pytest

from reglab.authoring.notebooks import notebook, stub
from student_kernel import student_kernel
from worked import LESSONS, lesson

CPU_SECONDS = 30
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def raises(*arguments):
    return n  # noqa: F821


def wrong_answers(exercise):
    """Sources for the answer cell, by description. `replacement` stands for the value beside each."""
    as_answer = (lambda function: function) if exercise.kind.is_function else (lambda function: function())
    values = {
        "None": None,
        "a function that raises": raises,
        "no result": as_answer(lambda *arguments: None),
        "a wrong shape": as_answer(lambda *arguments: np.ones((2, 7))),
        "NaN": as_answer(lambda *arguments: np.nan),
        "zero": as_answer(lambda *arguments: 0),
        "text": as_answer(lambda *arguments: "a"),
    }
    for mistake in getattr(exercise.record, "mistakes", ()):
        values[mistake.name] = as_answer(mistake.answer) if callable(mistake.answer) else mistake.answer
    replaced = {label: (f"{exercise.name} = replacement", value) for label, value in values.items()}
    return {"blank": (stub(exercise), None), **replaced}


@contextlib.contextmanager
def stopped_if_endless():
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def names_in(source):
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def faults_in(name, folder, choose):
    """Run the worked lesson, then again with each chosen wrong answer, running only the cells that it can reach."""
    cells = [cell for cell in notebook(lesson(name), "worked", LESSONS)["cells"] if cell["cell_type"] == "code"]
    exercises = [exercise for exercise in lesson(name).exercises if not exercise.kind.by_hand and not exercise.extra]
    faults = []
    with student_kernel(folder) as kernel:
        fresh, changes = dict(kernel.names), []
        for cell in cells:
            before = dict(kernel.names)
            shown = kernel.run(cell["source"])
            assert not shown.error and "could not finish" not in shown.text, (cell["source"], shown)
            changes.append({k: v for k, v in kernel.names.items() if k not in before or before[k] is not v})
        trials = [(exercise, *answer) for exercise in exercises for answer in wrong_answers(exercise).items()]
        for exercise, label, (answer, value) in choose(trials):
            kernel.names.clear()
            kernel.names.update(fresh, replacement=value)
            reached, last = set(), ""
            for cell, changed in zip(cells, changes, strict=True):
                source = answer if cell["id"] == exercise.name else cell["source"]
                if cell["id"] != exercise.name and not names_in(source) & {*reached, "progress"}:
                    kernel.names.update(changed)
                    continue
                reached |= {variable for variable in changed if not variable.startswith("_")}
                with stopped_if_endless():
                    shown = kernel.run(source)
                last = shown.html
                if shown.error:
                    faults.append(f"{exercise.name} as {label}: {shown.error!r:.120} in {source[:70]!r}")
                    break
            else:
                assert "reglab-progress" in last
    return faults


@pytest.mark.parametrize("name", ["02", "10"])
def test_a_sample_of_wrong_answers(name, tmp_path):
    faults = faults_in(name, tmp_path, lambda trials: random.Random(0).sample(trials, 15))
    assert not faults, "\n".join(faults)


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_every_wrong_answer(name, tmp_path):
    faults = faults_in(name, tmp_path, list)
    assert not faults, "\n".join(faults)
