"""Edits to variables and numbers."""

import ast
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from types import ModuleType

import numpy as np

from reglab.checking.second_look.edits.functions import degrees_of_freedom
from reglab.checking.second_look.edits.syntax import symbol
from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.running import numeric
from reglab.checking.second_look.sites import Sites, callee


def names(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits that put one variable for another."""
    root = node.value if isinstance(node, ast.Attribute) else node
    if isinstance(node, ast.Attribute) and is_dataclass(table := sites.value(root)):
        for column in fields(table):
            if column.name != node.attr and numeric(getattr(table, column.name)) is not None:
                yield sites.rewrite("data_column", 1.3, node, root, f".{column.name}")
    shape, is_global = sites.shape(node), sites.is_global(root)
    if shape is None or not (isinstance(node, ast.Name) or is_global) or isinstance(sites.value(root), ModuleType):
        return
    for name, value in sites.variables(node).items():
        if (other := numeric(value)) is None or name == getattr(node, "id", ""):
            continue
        if is_global and other.ndim == len(shape):
            yield sites.rewrite("global", 0.9, node, name)
        elif other.shape == shape:
            yield sites.rewrite("variable", 1.5, node, name)
        elif other.ndim == 1 and not shape and not isinstance(sites.value(node), float):
            yield sites.rewrite("variable", 1.9, node, f"len({name})")
        elif other.ndim <= len(shape) + 1:
            yield sites.rewrite("variable", 2.1, node, name)


def numbers(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits to a number that was typed in."""
    if not isinstance(node, ast.Constant) or not isinstance(value := node.value, int | float):
        return
    parent = sites.parents[node]
    holder = sites.parents[parent] if isinstance(parent, ast.Tuple | ast.UnaryOp) else parent
    if isinstance(value, bool):
        yield sites.rewrite("direction", 1.5, node, str(not value))
    elif isinstance(holder, ast.Subscript):
        for step, slip in ((-1, "index_from_one"), (1, "index")):
            slip = "count" if getattr(holder.value, "attr", "") == "shape" else slip
            yield sites.rewrite(slip, 1.0 + 0.3 * (step > 0), node, str(value + step), mark=sites.program.span(holder))
    elif isinstance(holder, ast.Assign | ast.Return) and not sites.function_of(node) and not 1.6 < value < 2.01:
        return  # Stepping through bare numbers would only be guessing the answer.
    elif symbol(parent) == "**" and getattr(parent, "right", None) is node:
        for power in {2, 3, 4, value + 1} - {value}:
            yield sites.rewrite("power", 1.4, node, str(power), mark=sites.program.span(parent))
    else:
        if 1.6 < value < 2.6 and (value != 2 or symbol(parent) == "*"):
            level = "level" if "level" in sites.variables(node) else "0.95"
            slip = "typed_multiplier" if level == "level" else "multiplier"
            yield sites.rewrite(slip, 1.0, node, f"_stats.norm.ppf((1+{level})/2)" if level == "level" else "1.959964")
            for freedom in degrees_of_freedom(sites, node):
                yield sites.rewrite(slip, 1.3, node, f"_stats.t.ppf((1+{level})/2,{freedom})")
        if isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.Eq) and not sites.is_own("rng"):
            yield from (sites.wrap("label", 1.0, node, pattern) for pattern in ("#-1", "#+1"))
        if isinstance(parent, ast.List) and value:
            yield sites.wrap("sign", 1.1, node, "-#")
        if callee(parent) == "range" and value < 50 and len(parent.args) == 1:  # type: ignore[attr-defined]
            yield sites.rewrite("too_few_steps", 0.85, node, "100", mark=sites.program.span(parent))
        elif 0 < value <= 0.1 and isinstance(parent, ast.Compare):
            yield sites.rewrite("too_few_steps", 0.85, node, "1e-9", mark=sites.program.span(parent))
        nearby = {value - 1, value + 1} if isinstance(value, int) else {0, 1}
        slip = "range" if callee(parent) == "range" else "number"
        cost, mark = (0.9, sites.program.span(parent)) if slip == "range" else (1.45, None)
        yield from (sites.rewrite(slip, cost, node, f"({other})", mark=mark) for other in sorted(nearby - {value}))
        for other in sorted({value * 2, value / 2, value * 10, value / 10, 1, 2} - nearby - {value}):
            yield sites.rewrite("number", 1.28 if {value, other} == {2, 4} else 2.1, node, str(other))
        for name, other in sites.variables(node).items():
            if sites.shape(node) == getattr(numeric(other), "shape", None):
                yield sites.rewrite("typed_number", 1.55, node, name)
            elif isinstance(value, int) and name in sites.trace.arguments and isinstance(other, np.ndarray):
                yield from (sites.rewrite("typed_number", 1.55, node, f"{name}.shape[{n}]") for n in range(other.ndim))
