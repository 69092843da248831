"""Expressions as trees that know their shape, their free indices and the ideas on which their value depends."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

Shape = tuple[str, str]
NUMBER: Shape = ("1", "1")
ANY_SQUARE: Shape = ("?", "?")
"""A multiple of an identity matrix that takes its size from its neighbours."""
ANY_SHAPE: Shape = ("0", "0")
"""A zero, which does the same."""
SIZELESS = (NUMBER, ANY_SQUARE, ANY_SHAPE)
INDICES = "ijk"
MAX_HEIGHT = 80
MAX_NODES = 2000

# The laws that a world can switch off. Each definition and assumption is a switch too.
ADAM, KNOWN, CYCLIC, INVERSE = "Adam", "known", "cyclic", "inverse"
CALCULUS, VARIANCE, LOGS, LINEARITY, EXPANDING = "calculus", "variance", "logs", "linearity", "expanding"
CONDITIONING = frozenset({ADAM, KNOWN})
_LAWS = {
    "E": LINEARITY, "Var": VARIANCE, "Cov": VARIANCE, "tr": CYCLIC, "inverse": INVERSE, "derivative": CALCULUS,
    "log": LOGS, "exp": LOGS, "power": EXPANDING, "times": EXPANDING, "over": EXPANDING,
}  # fmt: skip


class CannotCheck(Exception):
    """Text that is unreadable, ill-shaped or too large. `start` and `end` are its place in the answer, once known."""

    def __init__(self, message: str, start: int = -1, end: int = -1) -> None:
        super().__init__(message)
        self.message, self.start, self.end = message, start, end


class Node(Struct, frozen=True, eq=False, gc=False):
    """An operation and its arguments, or a leaf such as a symbol."""

    op: str
    args: tuple["Node", ...] = ()
    name: str = ""
    index: str = ""
    shape: Shape = NUMBER
    free: Mapping[str, str] = {}
    """The size over which each free index runs."""
    switches: frozenset[str] = frozenset()
    """The laws, definitions and assumptions on which its value may depend."""
    key: str = ""
    """The same for two nodes that were typed alike, but for spelling and brackets."""
    height: int = 0
    size: int = 1
    derivatives: int = 0
    """How deeply derivatives are nested in it."""
    latex: str = ""
    """How to show it, where that is not as its tree says."""
    bracketed: bool = False
    """Whether it was typed in brackets."""
    stands_for: str = ""
    """The declared symbol that was typed for it."""


def node(
    op: str,
    *args: Node,
    name: str = "",
    index: str = "",
    shape: Shape = NUMBER,
    free: Mapping[str, str] | None = None,
    switches: frozenset[str] = frozenset(),
) -> Node:
    """A node, which inherits its arguments' free indices unless `free` is given."""
    height, size, derivatives = 0, 1, 0
    for each in args:
        height, size, derivatives = max(height, each.height), size + each.size, max(derivatives, each.derivatives)
        switches |= each.switches
    height, derivatives = height + 1, derivatives + (op == "derivative")
    if height > MAX_HEIGHT or size > MAX_NODES:
        raise CannotCheck("This expression is too long to check. Split it into parts.")
    if derivatives > 2:
        raise CannotCheck("Only first and second derivatives can be checked.")
    if op in _LAWS:
        switches |= {_LAWS[op]}
    key = f"{op}:{name}:{index}({','.join([a.key for a in args])})"
    free = free_indices(*args) if free is None else free
    return Node(op, args, name, index, shape, free, switches, key, height, size, derivatives)


def free_indices(*nodes: Node) -> dict[str, str]:
    """The free indices of several expressions together."""
    free: dict[str, str] = {}
    for each in nodes:
        for index, size in each.free.items():
            if (known := free.setdefault(index, size)) != size:
                raise CannotCheck(f"The index ${index}$ runs to ${known}$ in one place and to ${size}$ in another.")
    return free


def shown_as(meaning: Node, latex: str, stands_for: str = "") -> Node:
    """The same expression, typeset as one unit in the given way."""
    return replace(meaning, latex=latex, bracketed=False, stands_for=stands_for)


def walk(tree: Node) -> list[Node]:
    """The tree's nodes, outermost first."""
    parts, pending = [], [tree]
    while pending:
        parts.append(part := pending.pop())
        pending += part.args[::-1]
    return parts


def described(shape: Shape) -> str:
    """A shape in words."""
    if shape in SIZELESS:
        return "a square matrix" if shape == ANY_SQUARE else "a number"
    kind = "column" if shape[1] == "1" else "row" if shape[0] == "1" else "matrix"
    return rf"a {kind} (${shape[0]} \times {shape[1]}$)"


def common_shape(a: Shape, b: Shape) -> Shape | None:
    """The shape in which two things can be added or compared, if there is one."""
    for one, other in ((a, b), (b, a)):
        if one in (other, ANY_SHAPE) or (one == ANY_SQUARE and other[0] == other[1] and other not in SIZELESS):
            return other
    return None


def is_number(tree: Node) -> bool:
    """Whether it is neither a vector nor a matrix."""
    return tree.shape in (NUMBER, ANY_SHAPE)


def number(digits: str) -> Node:
    """A number that was typed in digits."""
    return node("number", name=digits, shape=NUMBER if float(digits) else ANY_SHAPE)


def identity(size: str = "?") -> Node:
    """An identity matrix."""
    return node("identity", name=size, shape=(size, size))


def sized(tree: Node) -> Shape:
    """The expression's shape, in which a zero counts as a number."""
    return NUMBER if tree.shape == ANY_SHAPE else tree.shape


def negative(tree: Node) -> Node:
    """The expression with a minus sign before it."""
    return node("negative", tree, shape=tree.shape)


def add(op: str, a: Node, b: Node) -> Node:
    """A sum or a difference: `op` is "plus" or "minus"."""
    if not (shape := common_shape(a.shape, b.shape)):
        raise CannotCheck(
            f"The shapes do not fit: this adds or subtracts {described(a.shape)} and {described(b.shape)}."
        )
    return node(op, a, b, shape=shape)


def product_shape(a: Shape, b: Shape) -> Shape | None:
    """The shape of a product, if the factors fit."""
    if ANY_SHAPE in (a, b):
        return ANY_SHAPE
    if NUMBER in (a, b) or ANY_SQUARE in (a, b):
        return b if a == NUMBER or (a == ANY_SQUARE and b != NUMBER) else a
    return (a[0], b[1]) if a[1] == b[0] else None


def times(a: Node, b: Node) -> Node:
    """A product of numbers or matrices."""
    if not (shape := product_shape(a.shape, b.shape)):
        raise CannotCheck(
            f"The shapes do not fit: this multiplies {described(a.shape)} by {described(b.shape)}. "
            "Check the order and the transposes."
        )
    return node("times", a, b, shape=shape)


def over(a: Node, b: Node) -> Node:
    """A quotient."""
    if not is_number(b):
        raise CannotCheck(f"This divides by {described(b.shape)}. For the inverse of a matrix, write `A^-1`.")
    return node("over", a, b, shape=a.shape)


def product(factors: list[tuple[bool, Node]]) -> Node:
    """The product of factors that each multiply or divide, in which a run that makes a number may go first."""
    (_, tree), *rest = factors
    while rest:
        divides, factor = rest.pop(0)
        # So A Y' Y is A (Y' Y), though A and Y' do not fit.
        if not divides and not product_shape(tree.shape, factor.shape) and factor.shape[0] == "1":
            while rest and not rest[0][0] and not is_number(factor):
                factor = times(factor, rest.pop(0)[1])
        tree = over(tree, factor) if divides else times(tree, factor)
    return tree


def transpose(a: Node) -> Node:
    """A transpose."""
    return node("transpose", a, shape=(a.shape[1], a.shape[0]))


def power(a: Node, exponent: Node) -> Node:
    """A power of a number, or a whole power or the inverse of a square matrix."""
    if not is_number(exponent):
        raise CannotCheck(f"An exponent must be a number, and this is {described(exponent.shape)}.")
    if is_number(a):
        return node("power", a, exponent)
    if a.shape[0] != a.shape[1]:
        raise CannotCheck(
            f"Only a number or a square matrix has powers or an inverse, and this is {described(a.shape)}."
        )
    if exponent.op == "negative" and exponent.args[0].key == number("1").key:
        return node("inverse", a, shape=a.shape)
    if exponent.op != "number" or exponent.name not in ("1", "2", "3", "4"):
        raise CannotCheck("A matrix may be raised only to the powers -1, 1, 2, 3 and 4.")
    return node("power", a, exponent, shape=a.shape)


def moment(op: str, args: list[Node], given: str) -> Node:
    """An expectation, a variance or a covariance, conditional on the variable `given` if one is named."""
    shape = args[0].shape
    if op != "E":
        if wide := [a for a in args if a.shape[1] != "1" and not is_number(a)]:
            raise CannotCheck(f"`{op}` takes numbers or columns, and this is {described(wide[0].shape)}.")
        zero = ANY_SHAPE in (args[0].shape, args[-1].shape)
        shape = ANY_SHAPE if zero else (shape[0], args[-1].shape[0])
    return node(op, *args, name=given, shape=shape, switches=CONDITIONING if given else frozenset())


def trace(a: Node) -> Node:
    """A trace."""
    if a.shape[0] != a.shape[1]:
        raise CannotCheck(f"Only a square matrix has a trace, and this is {described(a.shape)}.")
    return node("tr", a)


def stacked(a: Node) -> Node:
    """The column or the matrix whose row i is this expression."""
    if list(a.free) != ["i"] or "1" not in a.shape:
        raise CannotCheck("This needs a subscript, as in `x_i`.")
    return node("stack", a, shape=(a.free["i"], a.shape[0] if a.shape[1] == "1" else a.shape[1]), free={})


def reindexed(a: Node, index: str) -> Node:
    """An expression in i, with another index or a digit in the place of i."""
    if index == "i":
        return a
    return node("reindex", a, index=index, shape=a.shape, free={index: a.free["i"]} if index in INDICES else {})


def entry(a: Node, indices: str) -> Node:
    """An entry of a vector or a matrix, or a row of a matrix."""

    def unit(index: str, size: str) -> Node:
        return node("unit", name=size, index=index, shape=(size, "1"), free={index: size} if index in INDICES else {})

    column = transpose(a) if a.shape[0] == "1" else a
    if a.shape in SIZELESS or len(indices) > 2 - (column.shape[1] == "1"):
        raise CannotCheck(f"This is {described(a.shape)}, so that subscript does not fit.")
    row = times(transpose(unit(indices[0], column.shape[0])), column)
    return times(row, unit(indices[1], a.shape[1])) if indices[1:] else row


def derivative(a: Node, variable: Node) -> Node:
    """A derivative. In a column, that of a number is a column, and that of a vector has a row for each entry."""
    shape = a.shape
    if variable.shape != NUMBER:
        if variable.shape[1] != "1" or not ("1" in shape or is_number(a)):
            raise CannotCheck("Only a number or a vector can be differentiated in a vector.")
        shape = variable.shape if is_number(a) else (shape[shape[0] == "1"], variable.shape[0])
    return node("derivative", a, variable, shape=shape)
