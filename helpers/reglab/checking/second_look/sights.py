"""What can be seen to be wrong in one run of the code, when no edit accounts for it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import is_dataclass

import numpy as np

from reglab.checking.r_habits import R_SYNTAX
from reglab.checking.second_look.placing import uses
from reglab.checking.second_look.program import Span
from reglab.checking.second_look.running import numeric
from reglab.checking.second_look.sites import Sites, callee
from reglab.checking.second_look.wording import DOTS, NOT_FINITE, OTHER_GENERATOR, SLIPS
from reglab.checking.verdict import MarkedCode

STOPPED = ("exception", "exception_clue", "cell_failed")


def r_syntax(cell: str) -> list[MarkedCode]:
    """The first use in a cell of each piece of R's syntax. This needs no run, and no cell that Python can read."""
    lines = [line.partition("#")[0].strip() for line in cell.splitlines()]
    marks = []
    for pattern, note in R_SYNTAX.items():
        if found := next(filter(None, (re.search(pattern, line) for line in lines)), None):
            marks.append(MarkedCode(found.string, *found.span(1), note))
    return marks


def sights(sites: Sites, diagnosis: str) -> Iterator[tuple[Span, str]]:
    """Places where something certainly goes wrong, each with what happened there."""
    program, trace = sites.program, sites.trace
    for node in sites.expressions:
        value, span = sites.value(node), program.span(node)
        if (
            value is Ellipsis
            and isinstance(node, ast.Constant)
            and not isinstance(sites.parents[node], ast.Tuple | ast.Subscript)
        ):
            yield span, DOTS
        is_data = isinstance(value, np.ndarray) or is_dataclass(value)
        if sites.is_global(node) and is_data and sites.unread:
            yield span, SLIPS["global"]
        if "rng" in trace.arguments and program.source(node).startswith("np.random.") and callee(node):
            yield span, OTHER_GENERATOR
        if diagnosis == "miscounts" and callee(node) == "range" and "reps" in program.source(node):
            yield span, SLIPS["range"]
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult | ast.Mult):
            shapes = {sites.shape(node.left), sites.shape(node.right)}
            if (shape := sites.shape(node)) and shapes == {shape[:1], (shape[0], 1)} and shape[0] > 1:
                yield span, "A column of shape (n, 1) meets a vector of shape (n,) here, which gives an n by n table."
    if trace.stopped_at and diagnosis in STOPPED and not _own_variables(sites, trace.stopped_at):
        yield trace.stopped_at, f"Python stopped here.{_shapes_at(sites, trace.stopped_at)}"


def where_it_shows(sites: Sites, diagnosis: str) -> str:
    """A sentence on where an error or a NaN arises, if that gets no mark because the slip may be in an earlier line."""
    place = sites.trace.stopped_at
    if place and diagnosis in STOPPED and (names := _own_variables(sites, place)):
        cause = f"The cause is either there, or in how you made {' or '.join(names)}."
        return f"Python stopped at {_quoted(sites, place)}.{_shapes_at(sites, place)} {cause}"
    for span, value in sites.trace.values.items() if diagnosis == "not_finite" else ():
        if (array := numeric(value)) is not None and not np.isfinite(array).all():
            called = next((callee(node) for node in sites.expressions if sites.program.span(node) == span), "")
            return f"On some inputs {_quoted(sites, span)} {NOT_FINITE[called]}." if called in NOT_FINITE else ""
    return ""


def _quoted(sites: Sites, place: Span) -> str:
    return f"`{' '.join(sites.program.text[slice(*place)].replace('`', '').split())}`"


def _own_variables(sites: Sites, place: Span) -> list[str]:
    inside = (node for node in sites.expressions if place[0] <= sites.program.span(node)[0] < place[1])
    written, _ = uses(sites.program)
    return list(dict.fromkeys(f"`{node.id}`" for node in inside if isinstance(node, ast.Name) and written[node.id]))


def _shapes_at(sites: Sites, place: Span) -> str:
    for node in sites.expressions:
        if isinstance(node, ast.BinOp) and sites.program.span(node) == place:
            left, right = sites.shape(node.left), sites.shape(node.right)
            return f" The two sides have shapes {left} and {right}." if left and right else ""
    return ""
