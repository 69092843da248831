"""Edits to operations and their brackets."""

import ast
import itertools
from collections.abc import Iterator

from reglab.checking.second_look.edits.syntax import REDUCTIONS, SYMBOLS, around, operand_of, symbol
from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.sites import Sites, callee, size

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


def operators(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits that change an operation, or drop one of its sides."""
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
    slip = {"-": "subtraction_order", "/": "upside_down", "@": "product_order"}.get(typed, "")
    # To turn `1 - p` round only supplies a minus sign that is missing from somewhere else.
    if slip and (typed, first) != ("-", "1"):
        yield sites.rewrite(slip, 1.25, node, f"(({second}){typed}({first}))")
    if typed == "/" and isinstance(left, ast.BinOp) and symbol(left) == "*":
        mark = sites.program.span(left.right)[0], sites.program.span(node)[1]
        flipped = f")*({second})/({sites.program.source(left.right)}))"
        yield sites.rewrite("upside_down", 1.3, node, "((", left.left, flipped, mark=mark)
        # Python groups `z * v / n` from the left, so `v / n` is no expression of its own.
        rooted = ("((", left.left, ")*_np.sqrt((", left.right, ")/(", right, ")))")
        yield sites.rewrite("missing_root", 1.15, node, *rooted, mark=mark)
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
    if typed == "**" and first == "10" and not second.strip("()-").isdigit():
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
                cost = 1.3 if size(dropped) <= 3 else 1.6 if size(dropped) <= size(kept) or typed in "+-" else 2.6
                cost = cost if slip in ("extra_term", "extra_factor") else 1.1
                yield sites.unwrap(slip, cost, node, kept, sites.program.span(dropped))
            elif first == "1":
                yield sites.unwrap("complement" if typed == "-" else "upside_down", 1.3, node, kept)


def brackets(sites: Sites, node: ast.expr) -> Iterator[Edit]:
    """Edits that change what an operation applies to."""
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
    op, left, right = symbol(node), node.left, node.right
    # An operation that belongs inside a function's brackets, or inside a power.
    if inside := operand_of(sites, left):
        before, after = around(sites, left, inside)
        slip = "square_or_sum_first" if op == "**" and callee(left) in REDUCTIONS else "scope"
        yield sites.rewrite(
            slip, 1.15 + 0.3 * (op != "**"), node, f"{before}((", inside, f"){op}(", right, f")){after}"
        )
    if inside := operand_of(sites, right):
        before, after = around(sites, right, inside)
        yield sites.rewrite("scope", 1.6, node, f"{before}((", left, f"){op}(", inside, f")){after}")
    if (first := operand_of(sites, left)) and inside and around(sites, left, first) == (before, after):
        yield sites.rewrite("term_by_term", 1.3, node, f"{before}((", first, f"){op}(", inside, f")){after}")
    if op == "**" and isinstance(left, ast.BinOp) and symbol(left) in ("+", "-", "*", "/", "@"):
        power, inner = f"**({program.source(right)})", symbol(left)
        for one, other in ((power, power), ("", power), (power, "")):
            yield sites.rewrite("power_scope", 1.45, node, "((", left.left, f"){one}{inner}(", left.right, f"){other})")
    if op in ("+", "-") and all(symbol(side) == "**" for side in (left, right)):
        bases = left.left, right.left  # type: ignore[attr-defined]
        yield sites.rewrite("term_by_term", 1.3, node, "(((", bases[0], f"){op}(", bases[1], "))**2)")
    if op == "+":
        yield sites.rewrite("added_sds", 1.7, node, "_np.hypot(", left, ",", right, ")")
