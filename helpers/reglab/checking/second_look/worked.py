"""Edits that put a value from the worked answer in place of one part of the student's code.

If that mends the code, the mistake lies in that part, whatever it is. The value itself is never shown.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from reglab.checking.key import Key
from reglab.checking.second_look.program import Edit, Span, as_program, bound_in
from reglab.checking.second_look.running import Case, Runner, numeric
from reglab.checking.second_look.sites import Sites, size

# A part that holds more of the code than this is too large for marking it to help.
LARGEST_SHARE = 0.72


@dataclass(frozen=True)
class Worked:
    cases: list[dict[Span, Any]]
    """For each case, the values of the worked answer's expressions that do not depend on chance."""
    parts: list[Span]
    """Those that are worth putting into the student's code."""


def worked_values(key: Key, runner: Runner, cases: list[Case], probe: int) -> Worked:
    """Run the worked answer, which ends the key's solution. A key for credit has none."""
    blocks = re.findall(r"(?s)```python\n(.*?)```", key.solution)
    if not blocks:
        return Worked([{} for _ in cases], [])
    program = as_program(blocks[-1])
    traces = [runner.trace(program, case) for case in cases]
    sites = Sites(program, traces[probe])
    other = traces[probe]
    if "rng" in cases[probe]:
        other = runner.trace(program, {**cases[probe], "rng": {"seed": 0}, "reps": cases[probe].get("reps", 0) + 1})
    parts: dict[bytes, Span] = {}
    for node in sites.expressions:
        span, value = program.span(node), numeric(sites.value(node))
        if value is not None and size(node) > 1 and np.array_equal(value, numeric(other.values.get(span))):  # type: ignore[arg-type]
            parts.setdefault(value.tobytes(), span)
    floats = [
        {span: np.array(numeric(trace.values.get(span)), dtype=float)[()] for span in parts.values()}
        for trace in traces
    ]
    return Worked(floats, list(parts.values()))


def grafts(sites: Sites, worked: Worked, probe: int) -> Iterator[Edit]:
    """For each modest part of the code that matches nothing in the worked answer, each value that could go there."""
    values = worked.cases[probe]
    weights = {node: sum(map(size, _feeding(sites, node))) for node in sites.expressions}
    whole = max(weights.values(), default=0)
    counts = _counts(sites)
    for node, weight in weights.items():
        own, parent = numeric(sites.value(node)), sites.parents[node]
        if own is None or weight > LARGEST_SHARE * whole or _is_result(own, sites.trace.result):
            continue
        if isinstance(node, ast.Name) and weight > 1:
            continue  # The expression that it was given is tried in its place.
        if isinstance(getattr(parent, "op", None), ast.Pow) and isinstance(node, ast.Constant):
            continue
        is_sound = weight > 1 and any(_same(own, value) for value in values.values())
        for span in worked.parts:
            if np.shape(values[span]) == own.shape and not _same(own, values[span]):
                cost = 1.85 + min(weight, 30) / 50 + 0.7 * is_sound + 0.3 * (weight == 1)
                places = (sites.program.span(node), *_suspects(sites, node, values))
                for factor, extra in [
                    ("", 0.0),
                    *((f"{op}{count}", 0.8) for count in counts for op in "*/"),
                    ("*-1", 0.9),
                    ("**2", 0.9),
                    ("**.5", 0.9),
                ]:
                    edit = sites.rewrite("part", cost + extra, node, f"(_worked[{span}]{factor})")
                    yield Edit("part" if len(places) == 1 else "part_and_sources", edit.cost, places, edit.splices)


def _counts(sites: Sites) -> list[str]:
    """A student may use sums where the worked answer uses means."""
    return [f"len({name})" for name, value in sites.trace.arguments.items() if getattr(value, "ndim", 0)][:1]


def _same(one: Any, other: Any) -> bool:
    return np.shape(one) == np.shape(other) and bool(np.allclose(one, other, rtol=1e-4, atol=1e-12))


def _is_result(value: Any, result: Any) -> bool:
    pieces = [result, *result] if isinstance(result, tuple | list) and len(result) < 4 else [result]
    return any(_same(value, piece) for piece in map(numeric, pieces) if piece is not None)


def _sources(sites: Sites, node: ast.expr) -> list[ast.expr]:
    """The expressions that were assigned to the variables that this one reads."""
    names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    scope = sites.function_of(node) or sites.program.tree
    assignments = [inner for inner in ast.walk(scope) if isinstance(inner, ast.Assign | ast.AugAssign)]
    return [inner.value for inner in assignments if bound_in([inner]) & names]


def _feeding(sites: Sites, node: ast.expr) -> list[ast.expr]:
    found = [node]
    for expression in found:
        found += [source for source in _sources(sites, expression) if source not in found]
    return found


def _suspects(sites: Sites, node: ast.expr, values: dict[Span, Any]) -> list[Span]:
    """The earlier lines that feed a part, back to those whose values the worked answer has too."""
    found = [node]
    for expression in found:
        for source in _sources(sites, expression):
            own = numeric(sites.value(source))
            unmatched = own is not None and not any(_same(own, value) for value in values.values())
            if source not in found and unmatched and size(source) > 2:
                found.append(source)
    return [sites.program.span(source) for source in found[1:]]
