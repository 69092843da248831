"""Small failing inputs and exceptions, written out as plain text."""

from typing import Any

import numpy as np

from reglab.checking.compare import Array, Parts, as_array, summary
from reglab.checking.key import Call, Failure, Key, Target


def show(value: Any) -> str:
    """A plain value on one short line."""
    if isinstance(value, dict) and "<set>" in value:
        return "a set"
    if isinstance(value, dict):
        return str(value.get("function") or value.get("<type>") or ("a generator" if "seed" in value else "a dict"))
    array = value if isinstance(value, np.ndarray) else as_array(value)
    if array is None:
        return repr(value)[:200]
    digits: Any = {"float_kind": lambda number: f"{number + 0.0:.5g}"}
    text = np.array2string(array, separator=", ", formatter=digits, threshold=24, max_line_width=10_000)
    return text.replace("\n", "") + (f"  (shape {array.shape})" if array.size > 24 else "")


def inputs(key: Key, index: int) -> str:
    """One case's arguments, a line each."""
    case = key.task.cases[index] if key.task.cases else {}
    return "\n".join(f"{name} = {show(value)}" for name, value in case.items() if name != "rng")


def failure(error: Failure) -> str:
    """An exception, under the student's line that raised it."""
    where = f"line {error.line_number}" + (f" (in {error.function})" if error.function.isidentifier() else "")
    return (f"{where}:  {error.line}\n" if error.line_number else "") + f"{error.kind}: {error.message}"


def result(call: Call, parts: Parts) -> str:
    """What a call gave: its parts if they could be read, or else its value or its exception."""
    return failure(call.failure) if call.failure else _parts(parts) if parts else show(call.value)


def failing_case(key: Key, calls: list[Call], got: list[Parts], expected: list[Parts], index: int) -> str:
    """A case's inputs, with the student's result and the right one."""
    call, yours = calls[index], result(calls[index], got[index])
    if key.in_pairs and index % 2:
        before, after = key.task.cases[index - 1 : index + 1]
        moves = ", ".join(f"{name} = {show(after[name])}" for name in after if after[name] != before[name])
        change = f"On moving to {moves}\nyours changes by:    {yours}"
        return f"{inputs(key, index - 1)}\n{change}\nit should change by: {_parts(expected[index])}"
    if _is_yes_or_no(expected):
        yours = str(bool(call.value)) if call.value in (0, 1) else yours
        return f"{inputs(key, index)}\nyours:    {yours}\nexpected: {bool(np.any(expected[index] or []))}"
    wanted = "a finite number" if key.in_pairs else _parts(expected[index])
    return f"{inputs(key, index)}\nyours:    {show(call.value) if key.in_pairs else yours}\nexpected: {wanted}"


def failing_simulation(key: Key, call: Call, target: Target, index: int) -> str:
    """A case's inputs, with the statistic that is furthest from its band."""
    observed = summary(as_array(call.value), target)
    if observed is None or target.cuts is None or np.isnan(observed).any():
        band = (
            f"\nexpected: between {show(target.low)} and {show(target.high)}"
            if observed is not None and target.cuts is None
            else ""
        )
        return f"{inputs(key, index)}\nyours:    {show(call.value)}{band}"
    worst = np.unravel_index(np.argmax(np.abs(observed - target.value)), observed.shape)
    cut, wanted = np.array(target.cuts)[worst], np.array(target.value)[worst]
    which = "your draws" if observed.shape[1] == 1 else "one linear combination of your columns"
    found = f"{observed[worst]:.1%} of {which} fell at or below {cut:.4g}; about {wanted:.1%} should"
    return f"{inputs(key, index)}\n{found}"


def _is_yes_or_no(expected: list[Parts]) -> bool:
    """Whether every case asks for one truth value, which a key holds as 1 or 0."""
    return all(parts and len(parts) == 1 and not parts[0].ndim and parts[0] in (0, 1) for parts in expected) and (
        len({float(parts[0]) for parts in expected if parts}) == 2
    )


def _parts(parts: list[Array] | None) -> str:
    shown = [show(part) for part in parts or []]
    return shown[0] if len(shown) == 1 else f"({', '.join(shown)})"
