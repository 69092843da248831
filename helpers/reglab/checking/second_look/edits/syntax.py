"""What the edits need to know of Python's operators and calls."""

import ast

from reglab.checking.second_look.sites import Sites, callee

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**", ast.FloorDiv: "//",
    ast.BitAnd: "&", ast.BitOr: "|", ast.And: "and", ast.Or: "or",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip


REDUCTIONS = {"sum", "mean", "var", "std", "max", "min", "argmax", "argmin", "average"}


def symbol(node: ast.AST | None) -> str:
    """The symbol of a binary operation, and otherwise nothing."""
    return SYMBOLS.get(type(node.op), "") if isinstance(node, ast.BinOp) else ""


def operand_of(sites: Sites, node: ast.expr) -> ast.expr | None:
    """What a call such as `np.sqrt(x)` or `x.sum()` works on."""
    # The first argument of a draw is no operand: to move an array into it only changes how many are drawn.
    if not isinstance(node, ast.Call) or callee(node) == "normal":
        return None
    if isinstance(node.func, ast.Attribute) and sites.shape(node.func.value) is not None:
        return node.func.value
    return node.args[0] if node.args and not isinstance(node.args[0], ast.GeneratorExp | ast.Starred) else None


def around(sites: Sites, node: ast.AST, inner: ast.AST) -> tuple[str, str]:
    """The text of a node before and after a node inside it."""
    (start, end), (first, last) = sites.program.span(node), sites.program.span(inner)
    return sites.program.text[start:first], sites.program.text[last:end]
