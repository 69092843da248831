"""Slips that are certain from the text or the exception, most of them habits from R, with edits that undo them."""

import ast
import builtins
import difflib
import re
import sys
from collections.abc import Iterator

import numpy as np

from reglab.checking.r_habits import R_NAMES
from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.sites import Sites, callee, joined


def habit(sites: Sites) -> Edit | None:
    """The edit that undoes a slip that is certain, wherever that slip was typed."""
    program, stopped_at = sites.program, sites.trace.stopped_at
    if carets := [node for node in sites.expressions if _is_power(sites, node)]:
        places = [program.text.index("^", program.span(node.left)[1]) for node in carets]  # type: ignore[attr-defined]
        return joined([Edit("caret", 0, ((at, at + 1),), ((at, at + 1, 0, "**"),)) for at in places])
    for node in sites.expressions:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub) and (one := _idle_one(sites, node)):
            start, end = program.span(one)[0], program.span(node)[1]
            return Edit("missing_brackets", 0, ((start, end),), ((start, start, 0, "("), (end, end, 0, ")")))
    for loop in ast.walk(program.tree):
        # A loop that cannot begin a second pass is meant only if it can skip to one.
        if isinstance(loop, ast.For | ast.While) and isinstance(last := loop.body[-1], ast.Return):
            start = program.span(last)[0]
            margin = start - last.col_offset + loop.col_offset
            can_skip = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if len(loop.body) > 1 and program.text[margin:start].isspace() and not can_skip:
                return Edit("early_return", 0, (program.span(last),), ((margin, start, 0, ""),))
    for node in sites.expressions if stopped_at else []:
        # Python marks a method's call from the method's name, so only the end is compared.
        start, end = program.span(node)
        is_here = stopped_at and end == stopped_at[1] and start <= stopped_at[0]
        if is_here and (edit := next(_habits(sites, node), None)):
            return edit
    return None


def _is_power(sites: Sites, node: ast.expr) -> bool:
    """Whether this is a `^` between numbers. Between truth values it means what Python means by it."""
    match node:
        case ast.BinOp(_, ast.BitXor(), right):
            return not isinstance(right, ast.Compare) and np.asarray(sites.value(right)).dtype != bool
    return False


def _may_be_a_function(sites: Sites, node: ast.expr) -> bool:
    """Whether a name that holds a value may have been a function's, until something was assigned to it."""
    if not isinstance(node, ast.Name):
        return isinstance(node, ast.Attribute) and sites.shape(node.value) is None
    homes = builtins, np, sys.modules.get("scipy.special")
    known = node.id in R_NAMES or any(callable(getattr(home, node.id, None)) for home in homes)
    return node.id not in sites.trace.arguments and (known or not sites.is_own(node.id))


def _idle_one(sites: Sites, node: ast.BinOp) -> ast.expr | None:
    """The 1 of `p / 1 - p`. Nobody means to divide by 1, but `v * 1 + w` may be a variance of 1 written out."""
    match node.left:
        case ast.BinOp(left, ast.Mult() | ast.Div() as op, ast.Constant(1) as one):
            between = sites.program.text[sites.program.span(one)[0] : sites.program.span(node.right)[0]]
            is_idle = isinstance(op, ast.Div) or sites.program.source(left).endswith(sites.program.source(node.right))
            if is_idle and re.fullmatch(r"1 *[-+] *", between):
                return one
    return None


def _habits(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    program, error = sites.program, sites.trace.error
    if type(error) is NameError and isinstance(node, ast.Name):
        yield from _unknown_name(sites, node)
    if isinstance(node, ast.BoolOp) and "truth value" in str(error) and len(node.values) == 2:
        symbol = "&" if isinstance(node.op, ast.And) else "|"
        yield sites.rewrite("array_logic", 0, node, "((", node.values[0], f"){symbol}(", node.values[1], "))")
    if not isinstance(node, ast.Call) or program.span(node) in sites.trace.values:
        return
    name, given, called = callee(node), node.args, sites.value(node.func)
    if called is not None and not callable(called):
        if (given and sites.shape(node.func) is None) or _may_be_a_function(sites, node.func):
            return
        if not given:
            yield sites.unwrap("not_a_method", 0, node, node.func)
        elif len(given) == 1 and not (sites.shape(node.func) and isinstance(sites.value(given[0]), int)):
            yield sites.rewrite("missing_times", 0, node, node.func, "*(", given[0], ")")
        else:
            yield sites.rewrite("round_index", 0, node, node.func, f"[{','.join(map(program.source, given))}]")
    elif name == "solve" and len(given) == 1 and not node.keywords:
        yield sites.rewrite("solve", 0, node, "_np.linalg.inv(", given[0], ")")
    elif name in ("column_stack", "hstack", "vstack", "zeros", "ones", "empty", "array") and len(given) > 1:
        if isinstance(error, TypeError) and not isinstance(given[0], ast.Tuple | ast.List):
            yield sites.rewrite("one_argument", 0, node, node.func, f"(({','.join(map(program.source, given))}))")
    elif name == "column_stack" and given and len(columns := getattr(given[0], "elts", [])) > 1:
        if () in map(sites.shape, columns):
            yield sites.rewrite("recycling", 0, node, "_np.column_stack(_np.broadcast_arrays(*", given[0], "))")
    elif given and sites.shape(given[0]) and hasattr(np, name):
        library = program.source(node.func).partition(".")[0]
        if library in ("math", "sp"):
            yield _everywhere(sites, "single_numbers", node.func, f"_np.{name}")


def _unknown_name(sites: Sites, node: ast.Name) -> Iterator[Edit]:
    is_called = getattr(sites.parents[node], "func", None) is node
    if node.id in R_NAMES and (is_called or node.id.isupper()):
        yield _everywhere(sites, f"r:{node.id}", node, R_NAMES[node.id][1])
    elif hasattr(np, node.id) and (is_called or node.id == "pi"):
        yield _everywhere(sites, "library_name", node, f"_np.{node.id}")
    elif is_called and hasattr(np.linalg, node.id):
        yield _everywhere(sites, "library_name", node, f"_np.linalg.{node.id}")
    elif node.id in ("n", "p"):
        arrays = [(name, value) for name, value in sites.trace.arguments.items() if isinstance(value, np.ndarray)]
        for name, value in sorted(arrays, key=lambda pair: -pair[1].ndim)[:1]:
            if node.id == "n" or value.ndim == 2:
                yield _everywhere(sites, "undefined", node, f"{name}.shape[{'np'.index(node.id)}]")
    else:
        names = {name.lower(): name for name in sites.variables(node)}
        for near in difflib.get_close_matches(node.id.lower(), names, 1, 0.75):
            yield _everywhere(sites, "undefined", node, names[near])


def _everywhere(sites: Sites, slip: str, node: ast.expr, text: str) -> Edit:
    typed = sites.program.source(node)
    return joined(
        [sites.rewrite(slip, 0, other, text) for other in sites.expressions if sites.program.source(other) == typed]
    )
