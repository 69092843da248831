"""A function of arrays and numbers, which is called on several inputs."""

import dis
from types import CodeType
from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.checking import calling, diagnose, evidence
from reglab.checking.compare import agree, dimensions_asked, judged_parts, split_parts
from reglab.checking.key import Attempt, Call, Failure, Key, KnownMistake, Task
from reglab.checking.kinds.base import Kind
from reglab.checking.names import names_behind, names_in
from reglab.checking.verdict import EXTRA_AXIS, Verdict


def attempt_function(answer: Any, task: Task, calls: list[Call] | None = None) -> Attempt:
    """Call the answer on every case, unless the `calls` have been made some other way."""
    if not callable(answer):
        message = "it must be a function, written with def, but that name now holds something else"
        return Attempt([Call(failure=Failure("TypeError", message))] * len(task.cases))
    calls = calls or [calling.call(answer, case) for case in task.cases]
    code = getattr(answer, "__code__", None)
    if not isinstance(code, CodeType):
        return Attempt(calls)
    failures = {(call.failure.kind, call.failure.function) if call.failure else None for call in calls}
    if failures == {("NotImplementedError", code.co_name)}:
        return Attempt()
    uses = names_behind(names_in(code), getattr(answer, "__globals__", {}))
    return Attempt(calls, unread=unread_arguments(code), uses=sorted(uses))


def judge_values(
    key: Key, attempt: Attempt, relations: diagnose.Relations = diagnose.relations_across_cases
) -> Verdict:
    """Compare each case's result with the expected one, and then with each named mistake's."""
    truth = key.truth
    assert truth
    got = judged_parts([call.value for call in attempt.calls], key)
    expected = judged_parts([target.value for target in truth.targets], key)
    table = np.array([agree(a, b, truth) for a, b in zip(got, expected, strict=True)])
    if table.all():
        return right_results(key, attempt)

    def made(mistake: KnownMistake) -> bool:
        # Most mistakes are ruled out by the first case, so the cases are read only a pair at a time.
        values = [target.value for target in mistake.targets]
        theirs = (parts for start in range(0, len(values), 2) for parts in judged_parts(values[start : start + 2], key))
        rows = zip(attempt.calls, got, mistake.targets, theirs, strict=True)
        return all(call.failure if t.raises else all(agree(a, b, truth)) for call, a, t, b in rows)

    failing = [int(index) for index in np.flatnonzero(~table.all(axis=1))]
    shown = evidence.failing_case(key, attempt.calls, got, expected, diagnose.case_to_show(got, expected, failing))
    if mistake := next(filter(made, truth.mistakes), None):
        verdict = Verdict("wrong", mistake.message, mistake.name, evidence=shown)
    elif error := raised(key, attempt):
        return error
    else:
        name, message = diagnose.explain(key, attempt, got, expected, failing, relations)
        verdict = Verdict("wrong", message, diagnosis=name, evidence=shown)
    passing = [name for name, right in zip(key.parts, np.ravel(table.all(axis=0)), strict=False) if right]
    if not passing or any(call.changed for call in attempt.calls):
        return verdict
    note = "Already right: " + ", ".join(f"`{name}`" for name in passing) + "."
    return replace(verdict, status="partial", share=len(passing) / len(key.parts), notes=[note])


def raised(key: Key, attempt: Attempt) -> Verdict | None:
    """The verdict on an answer that raised an exception, if it did."""
    for index, call in enumerate(attempt.calls):
        if call.failure:
            name, message = diagnose.explain_failure(call.failure, key)
            shown = f"{evidence.inputs(key, index)}\n{evidence.failure(call.failure)}".strip()
            return Verdict("error", message, diagnosis=name, evidence=shown)
    return None


def right_results(key: Key, attempt: Attempt) -> Verdict:
    """The verdict on an answer whose numbers are right, which may still change an argument or have an extra axis."""
    assert key.truth
    calls = list(zip(key.task.cases, attempt.calls, strict=False))
    if changed := [name for case, call in calls for name in case if name in call.changed]:
        message = (
            f"The result is right, but your function changes its argument `{changed[0]}`. This notebook hands it "
            "copies, but anywhere else it would spoil the caller's data. Operators such as `-=` and assignments such "
            "as `a[i] = ...` work in place: make a new array instead."
        )
        return Verdict("wrong", message, diagnosis="changed_argument")
    correct = Verdict("correct", key.truth.why, share=1.0)
    names = [f"`{part}`" for part in key.parts] or ["result"]
    pieces = split_parts(attempt.calls[0].value, key.parts) if calls else []
    for name, piece, asked in zip(names, pieces, dimensions_asked(key), strict=False):
        if _axes(piece) > asked:
            form = {0: "a single number", 1: "a one-dimensional array"}.get(asked, f"an array with {asked} axes")
            note = (
                f"Your {name} has an extra axis of length one, as a column has, where {form} is asked for. That costs "
                f"nothing here, but it can break code that builds on it. `{'np.squeeze()' if asked else '.item()'}` "
                "removes it."
            )
            return replace(correct, diagnosis=EXTRA_AXIS, notes=[note])
    return correct


def _axes(numbers: Any) -> int:
    """How many axes a right result has. Its first entries tell, and a simulation has thousands."""
    return 1 + _axes(numbers[0] if numbers else 0) if isinstance(numbers, list) else np.ndim(numbers)


def unread_arguments(code: CodeType) -> list[str]:
    """The arguments that a function's code never reads."""
    read = set(code.co_cellvars)
    for instruction in dis.get_instructions(code):
        if "LOAD_FAST" in instruction.opname:
            read.update(np.ravel(instruction.argval).tolist())
    return [name for name in code.co_varnames[: code.co_argcount] if name not in read]


KIND = Kind(judge_values, attempt_function, is_function=True, is_computed=True)
