"""Edits that put in what was left out."""

import ast
from collections.abc import Iterator

import numpy as np

from reglab.checking.second_look.edits.syntax import REDUCTIONS, symbol
from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.running import numeric
from reglab.checking.second_look.sites import Sites, callee

# Steps that are left out, by the number of dimensions of what they apply to. `#` and `$` stand for that expression.
ANY_STEPS = [
    ("missing_power", 1.0, "#**2"), ("missing_root", 1.1, "_np.sqrt#"), ("sign", 1.35, "-#"),
    ("complement", 1.5, "1-#"), ("upside_down", 1.8, "1/#"), ("missing_abs", 1.7, "abs#"),
    ("constant_factor", 1.65, "2*#"), ("constant_factor", 1.65, "#/2"), ("missing_term", 1.6, "1+#"),
    ("missing_term", 1.6, "#-1"), ("scale", 1.9, "_np.exp#"), ("scale", 1.9, "_np.log#"),
    ("scale", 2.0, "1/(1+_np.exp(-#))"), ("scale", 2.2, "_np.log(#/(1-($)))"), ("constant_factor", 2.6, "4*#"),
    ("constant_factor", 2.6, "#/4"),
]  # fmt: skip


STEPS = {
    0: [("missing_term", 2.2, "#-2")],
    1: [
        ("missing_sum", 1.25, "_np.sum#"), ("missing_mean", 1.55, "_np.mean#"), ("centring", 1.3, "#-_np.mean($)"),
        ("diagonal_matrix", 1.6, "_np.diag#"), ("broadcast", 1.7, "#[:,None]"), ("order", 1.7, "#[::-1]"),
        ("one_entry", 1.9, "#[0]"), ("one_entry", 1.9, "#[1]"), ("missing_max", 2.0, "_np.max#"),
    ],
    2: [
        ("transpose", 1.0, "#.T"), ("missing_inverse", 1.2, "_np.linalg.inv#"), ("diagonal", 1.25, "_np.diag#"),
        ("missing_sum", 1.6, "_np.trace#"), ("missing_sum", 1.9, "_np.sum#"), ("centring", 1.5, "#-($).mean(0)"),
        ("identity", 1.7, "_np.eye(len($))-#"), ("matrix_root", 1.7, "_np.linalg.cholesky#"),
    ],
}  # fmt: skip


# An argument that the code never reads is far likelier than another to be the missing factor or term.
UNREAD = -0.95


def missing_steps(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits that put in a step that was left out, such as a square, a sum or a transpose."""
    value, shape = sites.value(node), sites.shape(node)
    if callee(node) == "lstsq":
        yield sites.wrap("whole_report", 1.0, node, "#[0]")
    if isinstance(value, dict) and "x" in value:
        yield sites.wrap("whole_report", 1.0, node, "#.x")
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2:
        yield sites.wrap("order", 1.1, node, "#[::-1]")
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2:
        if "reps" in sites.variables(node):
            yield sites.wrap("count_for_share", 1.0, node, "_np.array#/reps")
        yield sites.wrap("ends_scale", 1.4, node, "_np.exp#")
        yield sites.wrap("ends_scale", 1.4, node, "1/(1+_np.exp(-_np.array#))")
    if callee(node) in ("cov", "corrcoef"):
        yield sites.wrap("diagonal", 1.0, node, "#[0,1]")
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) and shape == ():
        yield sites.unwrap("one_entry_only", 1.7, node, node.value)
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield sites.unwrap("transpose", 0.95, node, node.value)
    if isinstance(node, ast.Attribute) and node.attr == "size":
        yield sites.rewrite("count", 1.2, node, "len(", node.value, ")")
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        # In a vector of weights or a gradient, often only the signs relative to each other matter.
        vectors = (outer for outer in sites.expressions if isinstance(outer, ast.List) and node in ast.walk(outer))
        yield sites.unwrap("sign", 1.0, node, node.operand, sites.program.span(next(vectors, node)))
    if shape is None or not _is_quantity(sites, node):
        return
    if isinstance(node, ast.Constant):
        if abs(value) > 2:
            yield from (sites.wrap(slip, cost + 0.4, node, pattern) for slip, cost, pattern in ANY_STEPS[:2])
        return
    if len(shape) == 2 and 1 in shape:
        yield sites.wrap("column", 1.0, node, "#.ravel()")
    parent = sites.parents[node]
    is_sign_test = isinstance(parent, ast.Compare) and sites.program.source(parent.comparators[-1]) == "0"
    # A power beside a power or a root is better told as a fault in the one that is there.
    beside_power = any(symbol(near) == "**" or callee(near) == "sqrt" for near in (node, parent))
    for slip, cost, pattern in [*ANY_STEPS, *STEPS.get(len(shape), [])]:
        # The sign or the constant of one factor is that of the whole product, which is the place to mark.
        if slip in ("sign", "constant_factor") and (
            symbol(parent) in ("*", "/", "@") or isinstance(parent, ast.Attribute)
        ):
            continue
        # These would only switch a sum or a test off.
        if (slip == "centring" and callee(parent) in REDUCTIONS) or (
            slip in ("missing_power", "missing_abs") and is_sign_test
        ):
            continue
        # Independent draws are alike either way round. It is what is done with them that has a direction.
        if slip == "transpose" and sites.program.source(node).startswith("rng.") and not isinstance(parent, ast.Return):
            continue
        # A power inside a logarithm is a factor outside it.
        if slip in ("missing_power", "missing_root") and callee(parent) == "log":
            continue
        if slip == "complement" and not np.all(np.abs(np.asarray(value, dtype=float) - 0.5) <= 0.5):
            continue
        cost += 0.6 * (len(shape) > 1 and slip != "sign" and (slip, cost, pattern) in ANY_STEPS)
        if slip == "missing_term" and isinstance(value, int):
            slip, cost = "count", cost - 0.2
        elif slip in ("missing_power", "missing_root") and beside_power:
            cost += 0.5
        elif slip == "missing_abs" and (callee(parent) in ("max", "all") or isinstance(parent, ast.Compare)):
            cost = 0.95
        elif slip == "sign" and isinstance(parent, ast.Lambda):
            cost = 0.9
        yield sites.wrap(slip, cost, node, pattern)


def missing_factors_and_terms(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits that multiply by, or add, one of the variables at hand."""
    if (
        not _is_quantity(sites, node)
        or isinstance(node, ast.Constant)
        or isinstance(sites.value(node), bool | np.bool_)
    ):
        return
    parent = sites.parents[node]
    if symbol(parent) not in ("*", "/") and not isinstance(parent, ast.UnaryOp):
        # A factor that a whole value lacks is told of the whole, though it may fit into a part of it too.
        is_whole = not isinstance(parent, ast.expr) or isinstance(parent, ast.Tuple)
        cost = 2.28 if is_whole else 2.3
        for text, extra in _quantities(sites, node):
            yield from (sites.wrap("missing_factor", cost + extra, node, f"#{op}{text}") for op in "*/")
        if is_whole:
            yield sites.wrap("percentage", 1.4, node, "#/100")
            if not sites.function_of(node) and parent is sites.program.tree.body[-1]:
                yield from (sites.wrap("units", 1.7, node, f"#*1e{power}") for power in (-9, -6, -3, 3, 6, 9))
            if "reps" in sites.variables(node) and isinstance(parent, ast.Return | ast.Tuple):
                yield sites.wrap("count_for_share", 1.0, node, "#/reps")
    if symbol(parent) not in ("+", "-"):
        for text, extra in _quantities(sites, node):
            if "sqrt" not in text and text != sites.program.source(node).lstrip("-"):
                yield from (
                    sites.wrap(
                        "missing_term", 2.4 + (extra if extra <= UNREAD + 0.3 else abs(extra) / 3), node, f"#{op}{text}"
                    )
                    for op in "-+"
                )


def _is_quantity(sites: Sites, node: ast.expr) -> bool:
    """Whether arithmetic on this expression could make sense: it is no index, size or count of passes."""
    parent = sites.parents[node]
    holder = sites.parents[parent] if isinstance(parent, ast.Tuple) else parent
    counts = callee(holder) in ("len", "range", "zeros", "ones", "eye", "empty", "reshape", "unique")
    counts |= any(isinstance(above, ast.Slice) for above in (parent, sites.parents.get(parent)))
    counts |= isinstance(holder, ast.keyword) and holder.arg in ("size", "axis", "ddof")
    counts |= isinstance(parent, ast.Attribute) and parent.attr in ("shape", "size")
    return sites.shape(node) is not None and not counts and getattr(holder, "slice", None) not in (node, parent)


def _quantities(sites: Sites, node: ast.expr) -> Iterator[tuple[str, float]]:
    """What an expression may lack as a factor or a term, each with an extra cost."""
    lengths, shape = set(), sites.shape(node) or ()
    for name, value in sites.variables(node).items():
        if name == "reps" or (array := numeric(value)) is None or array.shape not in ((), shape, shape[-1:]):
            continue
        if name in sites.unread:
            yield from [(name, UNREAD), (f"{name}**2", UNREAD + 0.3)]
            yield from [(f"_np.sqrt({name})", UNREAD + 0.3)] * isinstance(value, int)
        elif isinstance(value, int):
            lengths.add(value)
            yield from [(name, -0.5), (f"_np.sqrt({name})", -0.3)]
        else:
            yield from [(name, 0.0), (f"{name}**2", 0.3)]
    for name, value in sites.variables(node).items():
        if isinstance(value, np.ndarray) and value.ndim and len(value) not in lengths:
            lengths.add(len(value))
            yield from [(f"len({name})", -0.5), (f"_np.sqrt(len({name}))", -0.3)]
