"""A record plus a seed gives an answer key."""

import re
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.authoring.laws import MAX_BANDS
from reglab.authoring.lesson import BEGIN, Exercise
from reglab.authoring.records import (
    Answer,
    Choice,
    Computed,
    Formula,
    Function,
    Groups,
    Number,
    Proof,
    Reasons,
    Simulation,
    Wrong,
)
from reglab.checking.attempt import arguments, attempt
from reglab.checking.compare import as_array, as_parts, summary
from reglab.checking.judge import judge
from reglab.checking.key import Attempt, Call, Key, KnownMistake, Label, Target, Task, Truth

PRACTICE_SEED = 0
FORMULA_POINTS = 5
DRAWS = 5


def make_key(exercise: Exercise, seed: int) -> Key:
    record = exercise.record
    key = Key(
        exercise.name, exercise.lesson, exercise.position, exercise.title,
        float(record.points), list(record.hints), Task("written"),
    )  # fmt: skip
    if isinstance(record, Computed):
        rng = np.random.default_rng([seed, zlib.crc32(exercise.name.encode())])
        worked_words = set(re.findall(r"\w+", exercise.source.partition(BEGIN)[2]))
        # Now and then the inputs happen to hide a mistake, which would then earn full marks for a whole term.
        for _ in range(DRAWS):
            drawn = _computed(key, record, rng, worked_words)
            if not (hidden := _hidden_mistake(drawn)):
                return drawn
        raise ValueError(f"the mistake {hidden!r} gives the right answer on these inputs")
    if isinstance(record, Choice):
        labels = {
            label: Label(option.explanation, option.name if isinstance(option, Wrong) else "")
            for label, option in record.options.items()
        }
        key = replace(key, task=Task("choice"), many=record.many)
    elif isinstance(record, Groups):
        labels = {a: Label(record.explanations[a], links=sorted(group)) for group in record.groups for a in group}
        key = replace(key, task=Task("groups"))
    elif isinstance(record, Proof):
        labels = {
            a: Label(s.explanation, s.name) if isinstance(s, Wrong) else Label(s.too_soon, links=list(s.after))
            for a, s in record.steps.items()
        }
        key = replace(key, task=Task("proof"))
    elif isinstance(record, Reasons):
        labels = {str(n): Label(s.otherwise, links=list(s.accepted)) for n, s in enumerate(record.steps, 1)}
        truth = Truth(record.why, labels=labels)
        return replace(key, task=Task("reasons"), truth=truth, offered=sorted(record.offered), size=len(labels))
    else:
        return key
    return replace(key, truth=Truth(record.why, labels=dict(sorted(labels.items()))), offered=sorted(labels))


def _computed(key: Key, record: Computed, rng: np.random.Generator, worked_words: set[str]) -> Key:
    task = _task(record, rng)
    if isinstance(record, Simulation):
        given = [{name: value for name, value in case.items() if name != "rng"} for case in task.cases]
        targets = [record.reference(*arguments(case).values()) for case in given]
        if sum(np.size(target.low) for target in targets) > MAX_BANDS:
            raise ValueError(f"a simulation may be held to at most {MAX_BANDS} bands")
        # The mistakes draw their own numbers, as a student who made them in another way would.
        theirs = replace(task, cases=[{**case, "rng": _seed(rng)} for case in task.cases])
        wrong = [_summaries(_results(m.answer, theirs), targets) for m in record.mistakes]
    else:
        targets = _results(record.reference, task, strict=True)
        wrong = [_results(mistake.answer, task) for mistake in record.mistakes]
    for mistake, results in zip(record.mistakes, wrong, strict=True):
        if all(result.raises for result in results):
            raise ValueError(f"the mistake {mistake.name!r} always raises, so it cannot be recognised")
    mistakes = [KnownMistake(m.name, m.message, results) for m, results in zip(record.mistakes, wrong, strict=True)]
    spare = [name for case in task.cases[:1] for name in case if name not in worked_words]
    key = replace(
        key,
        task=task,
        truth=Truth(record.why, targets, mistakes, rtol=record.rtol, atol=record.atol, spare=spare),
        parts=list(record.parts),
        in_pairs=isinstance(record, Function | Formula) and bool(record.up_to_constant_in),
    )
    if not isinstance(record, Simulation):
        expected = [as_parts(target.value, key.parts) for target in targets]
        if not all(parts and all(np.isfinite(part).all() for part in parts) for parts in expected):
            raise ValueError("the reference must give finite numbers, in as many parts as the record names")
        if isinstance(record, Number):
            return replace(key, needs=list(record.needs), size=sum(part.size for part in expected[0] or []))
    return key


def _hidden_mistake(key: Key) -> str:
    assert key.truth
    for mistake in key.truth.mistakes if key.task.kind != "simulation" else []:
        if judge(key, Attempt([Call(target.value) for target in mistake.targets])).status == "correct":
            return mistake.name
    return ""


def _task(record: Computed, rng: np.random.Generator) -> Task:
    if isinstance(record, Simulation):
        cases = [{**_plain(record.inputs(rng, case)), "rng": _seed(rng)} for case in range(record.cases)]
        return Task("simulation", cases)
    if isinstance(record, Function):
        task = Task("function", [_plain(record.inputs(rng, case)) for case in range(record.cases)])
    elif isinstance(record, Formula):
        points = [{name: _point(rng, *ends) for name, ends in record.symbols.items()} for _ in range(FORMULA_POINTS)]
        task = Task("formula", points)
    else:
        return Task("number")
    if not record.up_to_constant_in:
        return task

    def moved(case: dict[str, Any]) -> dict[str, Any]:
        # Shrinking keeps a variance positive and a probability below one.
        shrunk = {n: np.multiply(case[n], rng.uniform(0.5, 0.8, np.shape(case[n]))) for n in record.up_to_constant_in}
        return {**case, **_plain(shrunk)}

    return replace(task, cases=[twin for case in task.cases for twin in (case, moved(case))])


def _point(rng: np.random.Generator, low: float, high: float) -> float:
    if isinstance(low, int) and isinstance(high, int):
        return int(rng.integers(low, high + 1))
    return float(f"{rng.uniform(low, high):.4g}")


def _seed(rng: np.random.Generator) -> dict[str, int]:
    return {"seed": int(rng.integers(2**62))}


def _plain(case: Mapping[str, object]) -> dict[str, Any]:
    return {name: value if isinstance(value, dict) else np.asarray(value).tolist() for name, value in case.items()}


def _results(answer: Answer, task: Task, strict: bool = False) -> list[Target]:
    # Formulas are called on numbers here, which spares the grader SymPy unless a record asks for it.
    calls = attempt(answer, Task("function", task.cases or [{}])).calls
    for call in calls:
        if strict and call.failure:
            raise ValueError(f"the reference raised {call.failure.kind}: {call.failure.message}")
    return [Target(call.value, raises=call.failure is not None) for call in calls]


def _summaries(results: list[Target], bands: list[Target]) -> list[Target]:
    def summarised(result: Target, band: Target) -> Target:
        array = as_array(result.value)
        observed = summary(array, band)
        shape = None if array is None else list(array.shape)
        return Target(None if observed is None else observed.tolist(), result.raises, shape=shape)

    return list(map(summarised, results, bands))
