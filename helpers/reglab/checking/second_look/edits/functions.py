"""Edits to the functions that are called."""

import ast
import itertools
from collections.abc import Iterator

import numpy as np

from reglab.checking.second_look.edits.syntax import REDUCTIONS, around, operand_of, symbol
from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.sites import Sites, callee

# Functions that are taken for one another.
CONFUSED = [
    ("sum_or_mean", 1.0, ["sum", "mean"]),
    ("sum_or_mean", 1.0, ["sum", "average"]),
    ("variance_or_sd", 0.95, ["var", "std"]),
    ("law_function", 1.1, ["ppf", "cdf", "pdf", "sf", "logpdf"]),
    ("log_base", 1.0, ["log", "log10", "log2"]),
    ("function", 1.6, ["exp", "log"]),
    ("function", 1.4, ["expit", "logit"]),
    ("function", 1.4, ["min", "max"]),
    ("function", 1.4, ["argmin", "argmax", "max"]),
    ("function", 1.4, ["any", "all"]),
    ("function", 1.4, ["zeros", "ones", "eye"]),
    ("function", 1.4, ["dot", "outer", "multiply"]),
    ("function", 0.9, ["tile", "repeat"]),
    ("function", 1.6, ["trace", "sum", "diag"]),
    ("function", 1.1, ["mean", "median"]),
    ("function", 0.95, ["abs", "square"]),
    ("function", 1.6, ["sqrt", "square"]),
    ("function", 1.6, ["uniform", "normal", "exponential"]),
    ("stacking", 1.2, ["array", "column_stack", "vstack", "hstack", "concatenate", "stack"]),
]


# Functions that are applied once too often.
NEEDLESS = {
    "sqrt": "extra_root", "round": "rounding", "int": "rounding", "abs": "extra_step", "exp": "extra_step",
    "log": "extra_step", "inv": "extra_step", "expit": "extra_step", "diag": "extra_step", "sum": "extra_sum",
    "mean": "extra_sum", "sort": "extra_step", "sorted": "extra_step", "unique": "extra_step", "reshape": "column",
    "astype": "rounding", "square": "extra_power",
}  # fmt: skip


def calls(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits that change, drop or rearrange a call."""
    if not isinstance(node, ast.Call):
        return
    name, whole, operand = callee(node), sites.program.span(node), operand_of(sites, node)
    end = sites.program.span(node.func)[1]
    for slip, cost, names in CONFUSED:
        for other in names if name in names else []:
            prefix = "_np." if isinstance(node.func, ast.Name) and hasattr(np, other) else ""
            if other != name:
                yield Edit(slip, cost, (whole,), ((end - len(name), end, 0, prefix + other),))
    if operand and name in NEEDLESS:
        yield sites.unwrap(NEEDLESS[name], 1.05 if NEEDLESS[name] in ("extra_root", "rounding") else 1.5, node, operand)
    if operand and name in ("zeros_like", "empty_like", "copy", "array", "full"):
        yield sites.wrap("integer_array", 0.9, node, "#.astype(float)")
    if name in ("logpdf", "pdf", "cdf") and len(node.args) == 2 and not node.keywords:
        yield sites.rewrite("location", 1.2, node.args[1], "0,", node.args[1], mark=whole)
    if name == "exponential":
        for given in [*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg == "scale")]:
            yield sites.wrap("rate_for_mean", 0.65, given, "1/#")
    if operand and name == "var":
        yield sites.rewrite("extra_centring", 1.6, node, "_np.mean((", operand, ")**2)")
    if operand and name == "len" and len(sites.shape(operand) or ()) == 2:
        yield sites.rewrite("count", 1.2, node, "(", operand, ").shape[1]")
    if (
        operand
        and name in ("mean", "sum")
        and len(shape := sites.shape(operand) or ()) == 1
        and not sites.is_own("rng")
    ):
        for weights, value in sites.variables(node).items():
            if getattr(value, "shape", None) == shape and np.isclose(np.sum(value), 1):
                yield sites.rewrite("weights", 1.3, node, "_np.dot(", operand, f",{weights})")
    if operand and name == "sqrt" and len(sites.shape(operand) or ()) == 2:
        yield sites.rewrite("matrix_root", 1.3, node, "_np.linalg.cholesky(", operand, ")")
        inner = operand_of(sites, operand) or operand if callee(operand) == "abs" else operand
        yield sites.rewrite("matrix_root", 1.2, node, "_np.linalg.cholesky(", inner, ").T")
    if name == "range" and len(node.args) == 2 and not isinstance(node.args[0], ast.Constant):
        yield sites.rewrite("range_start", 1.2, node.args[0], "0", mark=whole)
    if isinstance(operand, ast.BinOp) and (op := symbol(operand)) and operand in node.args:
        before, after = around(sites, node, operand)
        left, right = operand.left, operand.right
        slip = "square_or_sum_first" if op == "**" and name in REDUCTIONS else "scope"
        yield sites.rewrite(slip, 1.4, node, f"({before}", left, f"{after}{op}(", right, "))")
        yield sites.rewrite("scope", 1.5, node, "((", left, f"){op}{before}", right, f"{after})")
        yield sites.rewrite("scope", 1.8, node, f"({before}", left, f"{after}{op}{before}", right, f"{after})")
    for pair in itertools.combinations(node.args[:4], 2):
        swap = [sites.rewrite("", 0, a, sites.program.source(b)).splices[0] for a, b in (pair, pair[::-1])]
        yield Edit("argument_order", 1.35, (whole,), tuple(swap))
    if isinstance(node.func, ast.Name) and name in sites.trace.arguments:
        for other in (other for other, value in sites.trace.arguments.items() if callable(value) and other != name):
            yield sites.rewrite("given_function", 1.1, node.func, other, mark=whole)
    yield from _quantiles(sites, node)


def options(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits to the options of a call, such as `axis` and `ddof`."""
    if not isinstance(node, ast.Call) or not (name := callee(node)):
        return
    shape = sites.shape(operand) or () if (operand := operand_of(sites, node)) else ()
    options = [("ddof", "ddof", ["0", "1"])] if name in ("var", "std", "cov") else []
    options += [("rowvar", "axis", ["False"])] if name == "cov" else []

    if name in REDUCTIONS and len(shape) > 1:
        axes = [*map(str, range(len(shape))), "None", f"{len(shape) - 1},keepdims=True"]
        options += [("axis", "axis", axes), ("keepdims", "broadcast", ["True"])]
    whole = start, end = sites.program.span(node)
    given = {keyword.arg: keyword.value for keyword in node.keywords}
    comma = "," if node.args or node.keywords else ""
    for option, slip, values in options:
        # To keep a dimension also mends a faulty product further down, which is then the likelier slip.
        cost = 1.55 if option == "keepdims" else 0.95
        for value in values:
            if option in given and sites.program.source(given[option]) == value.partition(",")[0]:
                continue
            if option in given:
                yield sites.rewrite(slip, cost, given[option], value, mark=whole)
            else:
                slip = "no_axis" if option == "axis" and sites.shape(node) == () else slip
                yield Edit(slip, cost, (whole,), ((end - 1, end, 0, f"{comma}{option}={value})"),))
    if name in ("normal", "standard_normal") and sites.shape(node) == () and "size" not in given:
        for variable, value in sites.variables(node).items():
            if isinstance(value, int) or (isinstance(value, np.ndarray) and value.ndim):
                count = variable if isinstance(value, int) else f"len({variable})"
                yield Edit("one_draw", 1.3, ((start, end),), ((end - 1, end, 0, f"{comma}size={count})"),))


def _quantiles(sites: Sites, node: ast.Call) -> Iterator[Edit]:
    if callee(node) not in ("ppf", "cdf", "isf") or not node.args:
        return
    level, whole = node.args[0], sites.program.span(node)
    if "level" in sites.variables(node):
        slip = "typed_multiplier" if isinstance(level, ast.Constant) else "tail"
        yield sites.rewrite(slip, 0.9, level, "(1+level)/2", mark=whole)
    elif not isinstance(sites.value(level), np.ndarray):
        yield sites.rewrite("tail", 0.9, level, "0.975", mark=whole)
    if "norm" not in sites.program.source(node.func):
        yield sites.rewrite("law", 1.4, node, f"_stats.norm.{callee(node)}(", level, ")")
        return
    for freedom in degrees_of_freedom(sites, node):
        yield sites.rewrite("law", 1.2, node, f"_stats.t.{callee(node)}(", level, f",{freedom})")


def degrees_of_freedom(sites: Sites, node: ast.expr) -> Iterator[str]:
    """Expressions for the degrees of freedom that a t quantile might need."""
    for name, value in sites.variables(node).items():
        if isinstance(value, np.ndarray) and value.ndim and name in sites.trace.arguments:
            yield f"len({name})-1" if value.ndim == 1 else f"len({name})-{name}.shape[1]"
        elif name == "n":
            yield "n-1"
