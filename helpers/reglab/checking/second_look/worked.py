"""What the worked answer's own values say about a student's code. None of those values is ever shown.

A graft puts one of them in place of a part of that code. If this mends the code, the mistake lies in that part.
"""

import ast
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from reglab.checking.compare import Array
from reglab.checking.key import Key
from reglab.checking.second_look.program import Edit, Program, Span, as_program, bound_in
from reglab.checking.second_look.running import Case, Runner, Trace, numeric
from reglab.checking.second_look.sites import Sites, size

# A part that holds more of the code than this is too large for marking it to help.
LARGEST_SHARE = 0.72
# The first lets 1.96 stand for the exact quantile, but among thousands of values one or two meet it by luck.
NEAR, EXACT = 5e-5, 2e-7
# A graft costs at least this where the code may well be right: on a bare name, or a value that the worked answer has.
SOUND_GRAFT = 2.35


@dataclass(frozen=True)
class Worked:
    """The values that the worked answer computes on its way."""

    values: list[dict[Span, Any]]
    """For each case, the values of the worked answer's expressions that do not depend on chance."""
    landmarks: Array = field(default_factory=lambda: np.zeros(0))
    """The total size of each value that it computes on one case, in a simulation of one replicate."""
    landmark_case: int = 0

    def met_by(self, trace: Trace, rtol: float = NEAR) -> set[int]:
        """The landmarks that a run on that case also reaches."""
        return set(np.flatnonzero(self._meets(trace, rtol).any(axis=0)).tolist())

    def sound_in(self, trace: Trace) -> list[Span]:
        """The expressions that reach a landmark in that run."""
        spans = [span for span, value in trace.values.items() if numeric(value) is not None]
        return list(itertools.compress(spans, map(any, self._meets(trace, NEAR))))

    def _meets(self, trace: Trace, rtol: float) -> np.ndarray:
        return np.abs(_totals(trace)[:, None] / self.landmarks - 1) < rtol


def worked_program(key: Key) -> Program | None:
    """The worked answer, which ends the key's solution. A key for credit has none."""
    blocks = re.findall(r"(?s)```python\n(.*?)```", key.solution)
    return as_program(blocks[-1]) if blocks else None


def worked_values(program: Program | None, runner: Runner, cases: list[Case], probe: int) -> Worked:
    """Run the worked answer on every case."""
    if not program:
        return Worked([{} for _ in cases])
    traces = [runner.trace(program, case) for case in cases]
    sites, once = Sites(program, traces[probe]), traces[probe]
    if "reps" in cases[probe]:
        once = runner.trace(program, {**cases[probe], "reps": 1})
    spans: dict[bytes, Span] = {}
    for node in sites.expressions:
        span, value = program.span(node), numeric(sites.value(node))
        if (
            value is None
            or isinstance(node, ast.Name | ast.Constant)
            or not _same(value, numeric(once.values.get(span)))
        ):
            continue
        # To graft the answer itself would show nothing.
        if not any(_is_result(form, sites.trace.result) for form in (value, np.sqrt(value))):
            spans.setdefault(value.tobytes(), span)
    values = [{span: np.array(numeric(t.values.get(span)), dtype=float)[()] for span in spans.values()} for t in traces]
    totals = _totals(once)
    return Worked(values, np.unique(totals[totals % 1 > 0].astype(np.float32)).astype(float), probe)


def spare_sound_code(sites: Sites, worked: Worked, probe: int, edits: Iterable[Edit]) -> list[Edit]:
    """Make it dearer to change a variable whose value the worked answer has too. The slip is likelier in its use."""
    assigned = [node for node in sites.expressions if isinstance(sites.parents[node], ast.Assign)]
    sound = {sites.program.span(node) for node in assigned if _is_sound(sites, node, worked.values[probe])}
    return [replace(e, cost=e.cost + 0.6, in_sound_code=True) if e.lies_in(sound) else e for e in edits]


def grafts(sites: Sites, worked: Worked, probe: int) -> Iterator[Edit]:
    """For each modest part of the code, an edit for each of the worked answer's values that could go there."""
    values = worked.values[probe]
    weights = {node: sum(map(size, _feeding(sites, node))) for node in sites.expressions}
    whole = max(weights.values(), default=0)
    forms = ["", "**2", "**.5", *(f"{op}{count}" for count in _counts(sites) for op in "*/")]
    for node, weight in weights.items():
        own, parent = numeric(sites.value(node)), sites.parents[node]
        if own is not None and not isinstance(node, ast.Constant) and (weight > 1 or not own.ndim):
            yield from _additions(sites, node, own.shape, values)
        if own is None or weight > LARGEST_SHARE * whole or _is_result(own, sites.trace.result):
            continue
        if isinstance(getattr(parent, "op", None), ast.Pow) and isinstance(node, ast.Constant):
            continue
        # A variable that is wrong is blamed where it is defined, and one that is sound where it is used.
        is_sound, is_variable = _is_sound(sites, node, values), size(node) == 1 and weight > 1
        if (is_variable and not is_sound) or (is_sound and isinstance(parent, ast.Assign)):
            continue
        # The slip could as well be in the earlier line.
        if _has_unproven_source(sites, node, values):
            continue
        cost = (SOUND_GRAFT if is_sound or weight == 1 else 1.85) + min(weight, 24) / 50
        # To put in a value that the part holds already is only to cut out the rest of it.
        held = [numeric(sites.value(inner)) for inner in ast.walk(node) if isinstance(inner, ast.expr)]
        fitting = (span for span, value in values.items() if np.shape(value) == own.shape)
        for span in (span for span in fitting if not any(_same(values[span], inner) for inner in held)):
            for form in forms:
                yield sites.rewrite("part", cost + 0.8 * bool(form), node, f"(_worked[{span}]{form})")


def _additions(sites: Sites, node: ast.expr, shape: tuple[int, ...], values: dict[Span, Any]) -> Iterator[Edit]:
    """Edits that supply a whole term or factor that was left out."""
    parent = type(getattr(sites.parents[node], "op", None))
    for span, value in values.items():
        # To take a part from itself, or divide it by itself, is only to cut it out.
        if np.shape(value) not in ((), shape) or _same(np.abs(value), np.abs(np.asarray(numeric(sites.value(node))))):
            continue
        if parent not in (ast.Add, ast.Sub):
            yield from (sites.wrap("missing_term", 2.45, node, f"#{op}_worked[{span}]") for op in "+-")
        if parent not in (ast.Mult, ast.Div):
            yield from (sites.wrap("missing_factor", 2.65, node, f"#{op}_worked[{span}]") for op in "*/")


def is_graft(edit: Edit) -> bool:
    """Whether an edit puts in a value from the worked answer."""
    return edit.slip == "part"


def _totals(trace: Trace) -> Array:
    arrays = [array for array in map(numeric, trace.values.values()) if array is not None]
    return np.array([np.abs(array).sum() for array in arrays])


def _is_sound(sites: Sites, node: ast.expr, values: dict[Span, Any]) -> bool:
    own = numeric(sites.value(node))
    return own is not None and any(_same(own, value) for value in values.values())


def _counts(sites: Sites) -> list[str]:
    """A student may use sums where the worked answer uses means."""
    return [f"len({name})" for name, value in sites.trace.arguments.items() if getattr(value, "ndim", 0)][:1]


def _same(one: Any, other: Any) -> bool:
    return (
        other is not None and np.shape(one) == np.shape(other) and bool(np.allclose(one, other, rtol=1e-4, atol=1e-12))
    )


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


def _has_unproven_source(sites: Sites, node: ast.expr, values: dict[Span, Any]) -> bool:
    """Whether a part reads the result of an earlier calculation, and the worked answer has no such value."""
    sources = [source for source in _sources(sites, node) if source is not node and size(source) > 2]
    return any(sites.shape(source) is not None and not _is_sound(sites, source, values) for source in sources)
