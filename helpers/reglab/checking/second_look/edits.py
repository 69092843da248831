"""The small edits that undo common slips. Costs run from 1, for the commonest, to about 3."""

import ast
import itertools
from collections.abc import Iterator
from types import ModuleType

import numpy as np

from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.running import numeric
from reglab.checking.second_look.sites import Sites, callee, joined, size

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**", ast.FloorDiv: "//",
    ast.BitAnd: "&", ast.BitOr: "|", ast.And: "and", ast.Or: "or",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip

# What was typed, what may have been meant, the slip and its cost.
OPERATORS = [
    ("+", "-", "sign", 1.0), ("-", "+", "sign", 1.0), ("*", "/", "times_or_divide", 1.2),
    ("/", "*", "times_or_divide", 1.2), ("*", "@", "matrix_product", 1.0), ("@", "*", "entrywise_product", 1.3),
    ("*", "**", "operator", 1.6), ("**", "*", "operator", 1.9), ("+", "*", "operator", 2.0),
    ("*", "+", "operator", 2.0), ("-", "/", "operator", 2.0), ("/", "-", "operator", 2.0),
    ("//", "/", "whole_division", 1.0), ("&", "|", "logic", 1.0), ("|", "&", "logic", 1.0),
    ("and", "or", "logic", 1.0), ("or", "and", "logic", 1.0),
    ("<", ">", "direction", 1.2), (">", "<", "direction", 1.2), ("<=", ">=", "direction", 1.2),
    (">=", "<=", "direction", 1.2), ("<", "<=", "tie", 1.3), (">", ">=", "tie", 1.3), ("<=", "<", "tie", 1.3),
    (">=", ">", "tie", 1.3), ("==", "!=", "direction", 1.6), ("!=", "==", "direction", 1.6),
    ("==", ">=", "comparison", 2.0), (">=", "==", "comparison", 1.8), (">", "==", "comparison", 2.0),
]  # fmt: skip

# Functions that are taken for one another.
CONFUSED = [
    ("sum_or_mean", 1.0, ["sum", "mean"]),
    ("variance_or_sd", 1.0, ["var", "std"]),
    ("law_function", 1.1, ["ppf", "cdf", "pdf", "sf", "logpdf"]),
    ("log_base", 1.0, ["log", "log10", "log2"]),
    ("function", 1.6, ["exp", "log"]),
    ("function", 1.4, ["expit", "logit"]),
    ("function", 1.4, ["min", "max"]),
    ("function", 1.4, ["argmin", "argmax", "max"]),
    ("function", 1.4, ["any", "all"]),
    ("function", 1.4, ["zeros", "ones", "eye"]),
    ("function", 1.4, ["dot", "outer", "multiply"]),
    ("function", 1.6, ["trace", "sum", "diag"]),
    ("function", 1.1, ["mean", "median"]),
    ("function", 0.95, ["abs", "square"]),
    ("function", 1.6, ["sqrt", "square"]),
    ("function", 1.6, ["uniform", "normal", "exponential"]),
    ("stacking", 1.2, ["array", "column_stack", "vstack", "hstack", "concatenate", "stack"]),
]
REDUCTIONS = {"sum", "mean", "var", "std", "max", "min", "argmax", "argmin", "average"}
# Functions that are applied once too often.
NEEDLESS = {
    "sqrt": "extra_root", "round": "rounding", "int": "rounding", "abs": "extra_step", "exp": "extra_step",
    "log": "extra_step", "inv": "extra_step", "expit": "extra_step", "diag": "extra_step", "sum": "extra_sum",
    "mean": "extra_sum", "sort": "extra_step", "sorted": "extra_step", "unique": "extra_step", "reshape": "column",
    "astype": "rounding", "square": "extra_power",
}  # fmt: skip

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


def small_edits(sites: Sites) -> Iterator[Edit]:
    """Every small edit that suits the program and the values that it computed."""
    for node in sites.expressions:
        if _is_called(sites, node):
            continue
        for family in (_steps, _factors_and_terms, _operators, _brackets, _calls, _options, _names, _numbers):
            yield from family(sites, node)
    yield from _statements(sites)


def _is_called(sites: Sites, node: ast.expr) -> bool:
    return getattr(sites.parents[node], "func", None) is node or isinstance(sites.value(node), ModuleType)


def _symbol(node: ast.AST | None) -> str:
    return SYMBOLS.get(type(node.op), "") if isinstance(node, ast.BinOp) else ""


def _is_quantity(sites: Sites, node: ast.expr) -> bool:
    """Whether arithmetic on this expression could make sense: it is no index, size or count of passes."""
    parent = sites.parents[node]
    holder = sites.parents[parent] if isinstance(parent, ast.Tuple) else parent
    counts = callee(holder) in ("len", "range", "zeros", "ones", "eye", "empty", "reshape", "unique")
    counts |= any(isinstance(above, ast.Slice) for above in (parent, sites.parents.get(parent)))
    counts |= isinstance(holder, ast.keyword) and holder.arg in ("size", "axis", "ddof")
    counts |= isinstance(parent, ast.Attribute) and parent.attr in ("shape", "size")
    return sites.shape(node) is not None and not counts and getattr(holder, "slice", None) not in (node, parent)


def _steps(sites: Sites, node: ast.expr) -> Iterator[Edit]:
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
        yield sites.unwrap("sign", 1.0, node, node.operand)
    if shape is None or not _is_quantity(sites, node):
        return
    if isinstance(node, ast.Constant):
        if abs(value) > 2:
            yield from (sites.wrap(slip, cost + 0.2, node, pattern) for slip, cost, pattern in ANY_STEPS[:2])
        return
    if len(shape) == 2 and 1 in shape:
        yield sites.wrap("column", 1.0, node, "#.ravel()")
    parent = sites.parents[node]
    # A power beside a power or a root is better told as a fault in the one that is there.
    beside_power = any(_symbol(near) == "**" or callee(near) == "sqrt" for near in (node, parent))
    for slip, cost, pattern in [*ANY_STEPS, *STEPS.get(len(shape), [])]:
        # The sign or the constant of one factor is that of the whole product, which is the place to mark.
        if slip in ("sign", "constant_factor") and (
            _symbol(parent) in ("*", "/", "@") or isinstance(parent, ast.Attribute)
        ):
            continue
        cost += 0.6 * (len(shape) > 1 and slip != "sign" and (slip, cost, pattern) in ANY_STEPS)
        if slip == "missing_term" and isinstance(value, int):
            slip, cost = "count", cost - 0.4
        elif slip in ("missing_power", "missing_root") and beside_power:
            cost += 0.5
        elif slip == "sign" and isinstance(parent, ast.Lambda):
            cost = 0.9
        yield sites.wrap(slip, cost, node, pattern)


def _quantities(sites: Sites, node: ast.expr) -> Iterator[tuple[str, float]]:
    """What an expression may lack as a factor or a term, each with an extra cost."""
    lengths = set()
    for name, value in sites.variables(node).items():
        if (array := numeric(value)) is None or array.shape not in (
            (),
            sites.shape(node),
            (sites.shape(node) or ())[-1:],
        ):
            pass
        elif name in sites.unread:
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


def _factors_and_terms(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    if (
        not _is_quantity(sites, node)
        or isinstance(node, ast.Constant)
        or isinstance(sites.value(node), bool | np.bool_)
    ):
        return
    parent = sites.parents[node]
    if _symbol(parent) not in ("*", "/") and not isinstance(parent, ast.UnaryOp):
        for text, extra in _quantities(sites, node):
            yield from (sites.wrap("missing_factor", 2.3 + extra, node, f"#{op}{text}") for op in "*/")
        if not isinstance(parent, ast.expr) or isinstance(parent, ast.Tuple):
            yield sites.wrap("percentage", 1.4, node, "#/100")
            if "reps" in sites.variables(node) and isinstance(parent, ast.Return | ast.Tuple):
                yield sites.wrap("count_for_share", 1.0, node, "#/reps")
    if _symbol(parent) not in ("+", "-"):
        for text, extra in _quantities(sites, node):
            if "sqrt" not in text and text != getattr(node, "id", ""):
                yield from (
                    sites.wrap(
                        "missing_term", 2.4 + (extra if extra <= UNREAD + 0.3 else abs(extra) / 3), node, f"#{op}{text}"
                    )
                    for op in "-+"
                )


def _operators(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    match node:
        case (
            ast.BinOp(left, op, right) | ast.BoolOp(op, [left, right]) | ast.Compare(left, [op], [right])  # type: ignore[misc]
        ):
            typed = SYMBOLS.get(type(op), "")
        case _:
            return
    for old, new, slip, cost in OPERATORS:
        if old == typed and (new != "@" or () not in (sites.shape(left), sites.shape(right))):
            start = sites.program.text.index(typed, sites.program.span(left)[1])
            mark = (start, sites.program.span(node)[1]) if slip == "sign" else None
            yield sites.rewrite(slip, cost, node, "((", left, f") {new} (", right, "))", mark=mark)
    first, second = sites.program.source(left), sites.program.source(right)
    if slip := {"-": "subtraction_order", "/": "upside_down", "@": "product_order"}.get(typed, ""):
        yield sites.rewrite(slip, 1.25, node, f"(({second}){typed}({first}))")
    if typed == "/" and isinstance(left, ast.BinOp) and _symbol(left) == "*":
        mark = sites.program.span(left.right)[0], sites.program.span(node)[1]
        flipped = f")*({second})/({sites.program.source(left.right)}))"
        yield sites.rewrite("upside_down", 1.3, node, "((", left.left, flipped, mark=mark)
    if typed in ("*", "@") and len(sites.shape(left) or ()) == len(sites.shape(right) or ()) == 1:
        yield sites.rewrite("outer_product", 1.5, node, "_np.outer(", left, ",", right, ")")
    if len(sites.shape(left) or ()) == 2 and typed == "**" and second.strip("() ") in ("-1", "-1.0"):
        yield sites.rewrite("matrix_inverse", 0.9, node, "_np.linalg.inv(", left, ")")
    if len(sites.shape(right) or ()) == 2 and typed == "/":
        inverse = ("(_np.linalg.inv(", right, "))")
        yield (
            sites.rewrite("matrix_inverse", 0.9, node, *inverse)
            if first == "1"
            else sites.rewrite("matrix_inverse", 1.0, node, f"_np.dot(_np.linalg.inv({second}),{first})")
        )
    if len(sites.shape(right) or ()) == 2 and typed in ("-", "+") and first in ("1", "1.0"):
        yield sites.rewrite("one_for_identity", 0.9, left, f"_np.eye(len({second}))", mark=sites.program.span(node))
    if typed == "**" and first == "10":
        yield sites.rewrite("log_base", 1.0, left, "_np.e", mark=sites.program.span(node))
    if typed == "**":
        yield sites.unwrap("extra_root" if sites.value(right) == 0.5 else "extra_power", 1.05, node, left)
    elif typed in ("+", "-", "*", "/", "@"):
        for kept, dropped in ((left, right), (right, left)):
            if dropped is right or typed in ("+", "*", "@"):
                slip = "extra_term" if typed in "+-" else "extra_factor"
                slip = "extra_centring" if typed == "-" and callee(dropped) == "mean" else slip
                if isinstance(dropped, ast.Constant):
                    slip = "percentage" if dropped.value == 100 else "extra_constant"
                cost = 1.3 if size(dropped) <= 3 else 1.7 if size(dropped) <= size(kept) else 2.6
                cost = cost if slip in ("extra_term", "extra_factor") else 1.1
                yield sites.unwrap(slip, cost, node, kept, sites.program.span(dropped))
            elif first == "1":
                yield sites.unwrap("complement" if typed == "-" else "upside_down", 1.3, node, kept)


def _brackets(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    program = sites.program

    def bracketed(inner: ast.AST) -> bool:
        start, end = program.span(inner)
        return program.text[:start].rstrip().endswith("(") and program.text[end:].lstrip().startswith(")")

    def operands(inner: ast.expr, top: bool = False) -> list[tuple[int, int]]:
        start, end = program.span(inner)
        if not top and bracketed(inner):
            return [(program.text.rindex("(", 0, start), program.text.index(")", end) + 1)]
        return operands(inner.left) + operands(inner.right) if isinstance(inner, ast.BinOp) else [(start, end)]

    if not isinstance(node, ast.BinOp):
        return
    parent = sites.parents[node]
    if not isinstance(parent, ast.BinOp) or bracketed(node):
        groups = {program.span(inner) for inner in ast.walk(node) if isinstance(inner, ast.BinOp)}
        for (start, _), (_, end) in itertools.combinations(operands(node, top=True), 2):
            is_exponent = program.text[:start].rstrip().endswith("**")
            if (start, end) not in groups and not (is_exponent and any(map(str.isalpha, program.text[start:end]))):
                splices = ((start, start, start - end, "("), (end, end, end - start, ")"))
                yield Edit("missing_brackets", 1.0, ((start, end),), splices)
    if isinstance(parent, ast.BinOp | ast.UnaryOp) and bracketed(node):
        start, end = operands(node)[0]
        yield Edit("brackets", 1.45, ((start, end),), ((start, start + 1, 0, " "), (end - 1, end, 0, " ")))
    op, left, right = _symbol(node), node.left, node.right
    # An operation that belongs inside a function's brackets, or inside a power.
    if inside := _operand(sites, left):
        before, after = _around(sites, left, inside)
        slip = "square_or_sum_first" if op == "**" and callee(left) in REDUCTIONS else "scope"
        yield sites.rewrite(
            slip, 1.15 + 0.3 * (op != "**"), node, f"{before}((", inside, f"){op}(", right, f")){after}"
        )
    if inside := _operand(sites, right):
        before, after = _around(sites, right, inside)
        yield sites.rewrite("scope", 1.6, node, f"{before}((", left, f"){op}(", inside, f")){after}")
    if (first := _operand(sites, left)) and inside and _around(sites, left, first) == (before, after):
        yield sites.rewrite("term_by_term", 1.3, node, f"{before}((", first, f"){op}(", inside, f")){after}")
    if op == "**" and isinstance(left, ast.BinOp) and _symbol(left) in ("+", "-", "*", "/", "@"):
        power, inner = f"**({program.source(right)})", _symbol(left)
        for one, other in ((power, power), ("", power), (power, "")):
            yield sites.rewrite("power_scope", 1.45, node, "((", left.left, f"){one}{inner}(", left.right, f"){other})")
    if op in ("+", "-") and all(_symbol(side) == "**" for side in (left, right)):
        bases = left.left, right.left  # type: ignore[attr-defined]
        yield sites.rewrite("term_by_term", 1.3, node, "(((", bases[0], f"){op}(", bases[1], "))**2)")
    if op == "+":
        yield sites.rewrite("added_sds", 1.7, node, "_np.hypot(", left, ",", right, ")")


def _operand(sites: Sites, node: ast.expr) -> ast.expr | None:
    """What a call such as `np.sqrt(x)` or `x.sum()` works on."""
    if not isinstance(node, ast.Call):
        return None
    if isinstance(node.func, ast.Attribute) and sites.shape(node.func.value) is not None:
        return node.func.value
    return node.args[0] if node.args and not isinstance(node.args[0], ast.GeneratorExp | ast.Starred) else None


def _around(sites: Sites, node: ast.AST, inner: ast.AST) -> tuple[str, str]:
    (start, end), (first, last) = sites.program.span(node), sites.program.span(inner)
    return sites.program.text[start:first], sites.program.text[last:end]


def _calls(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    name, whole, operand = callee(node), sites.program.span(node), _operand(sites, node)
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
    if operand and name == "var":
        yield sites.rewrite("extra_centring", 1.6, node, "_np.mean((", operand, ")**2)")
    if operand and name == "len" and len(sites.shape(operand) or ()) == 2:
        yield sites.rewrite("count", 1.2, node, "(", operand, ").shape[1]")
    if operand and name in ("mean", "sum") and len(shape := sites.shape(operand) or ()) == 1:
        for weights, value in sites.variables(node).items():
            if getattr(value, "shape", None) == shape and np.isclose(np.sum(value), 1):
                yield sites.rewrite("weights", 1.3, node, "_np.dot(", operand, f",{weights})")
    if operand and name == "sqrt" and len(sites.shape(operand) or ()) == 2:
        yield sites.rewrite("matrix_root", 1.3, node, "_np.linalg.cholesky(", operand, ")")
    if isinstance(operand, ast.BinOp) and (op := _symbol(operand)) and operand in node.args:
        before, after = _around(sites, node, operand)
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


def _quantiles(sites: Sites, node: ast.Call) -> Iterator[Edit]:
    if callee(node) not in ("ppf", "cdf", "isf") or not node.args:
        return
    level, whole = node.args[0], sites.program.span(node)
    if "level" in sites.variables(node):
        yield sites.rewrite("tail", 0.9, level, "(1+level)/2", mark=whole)
    elif not isinstance(sites.value(level), np.ndarray):
        yield sites.rewrite("tail", 0.9, level, "0.975", mark=whole)
    if "norm" not in sites.program.source(node.func):
        yield sites.rewrite("law", 1.2, node, f"_stats.norm.{callee(node)}(", level, ")")
        return
    for freedom in _degrees_of_freedom(sites, node):
        yield sites.rewrite("law", 1.2, node, f"_stats.t.{callee(node)}(", level, f",{freedom})")


def _degrees_of_freedom(sites: Sites, node: ast.expr) -> Iterator[str]:
    for name, value in sites.variables(node).items():
        if isinstance(value, np.ndarray) and value.ndim and name in sites.trace.arguments:
            yield f"len({name})-1" if value.ndim == 1 else f"len({name})-{name}.shape[1]"
        elif name == "n":
            yield "n-1"


def _options(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Call) or not (name := callee(node)):
        return
    shape = sites.shape(operand) or () if (operand := _operand(sites, node)) else ()
    options = [("ddof", "ddof", ["0", "1"])] if name in ("var", "std", "cov") else []
    options += [("rowvar", "axis", ["False"])] if name == "cov" else []

    if name in REDUCTIONS and len(shape) > 1:
        options += [("axis", "axis", [*map(str, range(len(shape))), "None"]), ("keepdims", "broadcast", ["True"])]
    whole = start, end = sites.program.span(node)
    given = {keyword.arg: keyword.value for keyword in node.keywords}
    comma = "," if node.args or node.keywords else ""
    for option, slip, values in options:
        for value in values:
            if option in given:
                yield sites.rewrite(slip, 0.95, given[option], value, mark=whole)
            else:
                yield Edit(slip, 0.95, (whole,), ((end - 1, end, 0, f"{comma}{option}={value})"),))
    if name in ("normal", "standard_normal") and sites.shape(node) == () and "size" not in given:
        for variable, value in sites.variables(node).items():
            if isinstance(value, int) or (isinstance(value, np.ndarray) and value.ndim):
                count = variable if isinstance(value, int) else f"len({variable})"
                yield Edit("one_draw", 1.3, ((start, end),), ((end - 1, end, 0, f"{comma}size={count})"),))


def _names(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    root = node.value if isinstance(node, ast.Attribute) else node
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
            yield sites.rewrite("count", 1.9, node, f"len({name})")
        elif other.ndim <= len(shape) + 1:
            yield sites.rewrite("variable", 2.1, node, name)


def _numbers(sites: Sites, node: ast.expr) -> Iterator[Edit]:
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
    elif _symbol(parent) == "**" and getattr(parent, "right", None) is node:
        for power in {2, 3, 4, value + 1} - {value}:
            yield sites.rewrite("power", 1.4, node, str(power), mark=sites.program.span(parent))
    else:
        if 1.6 < value < 2.6 and (value != 2 or _symbol(parent) == "*"):
            level = "level" if "level" in sites.variables(node) else "0.95"
            slip = "typed_multiplier" if level == "level" else "multiplier"
            yield sites.rewrite(slip, 1.0, node, f"_stats.norm.ppf((1+{level})/2)" if level == "level" else "1.959964")
            for freedom in _degrees_of_freedom(sites, node):
                yield sites.rewrite(slip, 1.3, node, f"_stats.t.ppf((1+{level})/2,{freedom})")
        if callee(parent) == "range" and value < 50 and len(parent.args) == 1:  # type: ignore[attr-defined]
            yield sites.rewrite("too_few_steps", 1.2, node, "100", mark=sites.program.span(parent))
        elif 0 < value <= 0.1 and isinstance(parent, ast.Compare):
            yield sites.rewrite("too_few_steps", 1.2, node, "1e-9", mark=sites.program.span(parent))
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


def _statements(sites: Sites) -> Iterator[Edit]:
    program = sites.program
    for node in ast.walk(program.tree):
        parent = sites.parents.get(node)
        match node:
            case ast.Return() if isinstance(parent, ast.For | ast.While) and parent.body[-1] is node:
                start = program.span(node)[0]
                yield Edit(
                    "early_return",
                    0.9,
                    (program.span(node),),
                    ((start - node.col_offset + parent.col_offset, start, 0, ""),),
                )
            case ast.Expr(value) if isinstance(parent, ast.FunctionDef) and parent.body[-1] is node:
                shown = value.args if isinstance(value, ast.Call) and callee(value) == "print" else [value]
                text = ",".join(program.source(item) for item in shown if not isinstance(item, ast.Constant))
                yield sites.rewrite("no_return", 0.5, node, f"return {text}")
            case ast.Assign([ast.Name(name)], value) if isinstance(parent, ast.FunctionDef) and parent.body[-1] is node:
                yield sites.rewrite("no_return", 0.5, node, f"{name}=(", value, f");return {name}")
            case ast.Assign([ast.Name(name)], value) if isinstance(parent, ast.For | ast.While | ast.If):
                yield sites.rewrite("overwritten", 1.2, node, f"{name}={name}+(", value, ")")
            case ast.Assign([ast.Tuple([one, other]) as both]):
                yield sites.rewrite("order", 1.1, both, f"{program.source(other)},{program.source(one)}")
            case ast.AugAssign(target, op, value):
                for new in {"+": ["-=", "="], "-": ["+="], "*": ["+=", "/="], "/": ["*="]}.get(
                    SYMBOLS.get(type(op), ""), []
                ):
                    yield sites.rewrite(
                        "sign" if new in "+= -=" and new != "=" else "operator",
                        1.2,
                        node,
                        target,
                        f"{new}(",
                        value,
                        ")",
                    )
            case ast.If() if program.source(node).startswith("elif"):
                start = program.span(node)[0]
                yield Edit("elif", 1.1, ((start, start + 4),), ((start, start + 2, 0, ""),))
            case ast.FunctionDef():
                yield from _swapped_arguments(sites, node)
        if isinstance(node, ast.For | ast.While):
            yield from _moved_into_loop(sites, node)


def _swapped_arguments(sites: Sites, function: ast.FunctionDef) -> Iterator[Edit]:
    uses = [node for node in ast.walk(function) if isinstance(node, ast.Name) and sites.shape(node) is not None]
    for one, other in itertools.combinations([argument.arg for argument in function.args.args], 2):
        swap = {one: other, other: one}
        chosen = [node for node in uses if node.id in swap]
        if len({node.id for node in chosen}) == 2 and len(set(map(sites.shape, chosen))) == 1:
            yield joined([sites.rewrite("roles", 1.55, node, swap[node.id]) for node in chosen])


def _moved_into_loop(sites: Sites, loop: ast.For | ast.While) -> Iterator[Edit]:
    """Do again, on every pass, one to three neighbouring assignments that stand before the loop."""
    program, siblings = sites.program, getattr(sites.parents[loop], "body", [])
    earlier = siblings[: siblings.index(loop)] if loop in siblings else []
    start = program.span(loop.body[0])[0]
    for first, count in itertools.product(range(len(earlier)), (1, 2, 3)):
        moved = earlier[first : first + count]
        if len(moved) == count and all(isinstance(node, ast.Assign) for node in moved):
            text = "".join(f"{program.source(node)}\n{' ' * loop.body[0].col_offset}" for node in moved)
            yield Edit(
                "outside_loop", 1.3 + count / 10, tuple(map(program.span, moved)), ((start, start, -(10**6), text),)
            )
