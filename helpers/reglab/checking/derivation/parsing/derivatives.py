"""Read a derivative: `d/dtheta f`, `d^2 f/dtheta^2`, `diff(f, theta)`, `grad_theta f`, or the same in LaTeX."""

from typing import TYPE_CHECKING

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import CannotCheck, Node, shown_as
from reglab.checking.derivation.tokens import CLOSING
from reglab.checking.derivation.typesetting import symbol

if TYPE_CHECKING:
    from reglab.checking.derivation.parsing.grammar import Parser


def read_derivative(parser: "Parser", word: str) -> Node:
    """Read the variables and the expression that follow `d`, `diff` or `grad`."""
    began, body = parser.place - 1, None
    if word == "diff" and parser.sees("("):
        body, *variables = parser.arguments(",")
        if variables[1:] and variables[-1].name == "2":
            variables[-1] = variables[0]
    elif word == "d":
        twice = _twice(parser)
        if not (parser.sees("/") or parser.sees("}")):
            body = parser.factor()
        closing = "}" if parser.take("}", "{") else ")" if parser.take("/", "(") else ""
        if not closing and not parser.take("/"):
            raise CannotCheck(
                "Write a derivative as `d/dtheta (...)`.", parser.tokens[began].start, parser.tokens[began].end
            )
        variables = []
        while len(variables) <= twice and parser.take("d"):
            variables += [_variable(parser)] * (1 + _twice(parser))
            parser.take("'") or parser.take("^", "T")
        if len(variables) != 1 + twice or (closing and not parser.take(closing)):
            raise parser.error("Write a derivative as `d/dtheta (...)` or `d^2/dtheta^2 (...)`.")
    else:
        twice = _twice(parser)
        theta = parser.known.meanings.get("theta")
        variables = [_variable(parser) if parser.take("_") or not theta else shown_as(theta, r"\theta")]
        variables *= 1 + (twice or _twice(parser))
    if body is None and parser.sees(")") and parser.tokens[began - 1].kind == "(":
        # (d/dtheta) f: move the bracket to the end of what is differentiated.
        bracket = parser.tokens.pop(parser.place)
        body = _differentiated(parser)
        parser.tokens.insert(parser.place, bracket)
    body = body or _differentiated(parser)
    parser.began = began
    if not variables or any(each.op != "symbol" or each.free or each.switches for each in variables):
        raise CannotCheck("A derivative must be taken in a parameter, such as `theta`.")
    for variable in variables:
        body = ex.derivative(body, variable)
    return body


def _differentiated(parser: "Parser") -> Node:
    """Read what follows d/dtheta: a bracket alone, or else the rest of the term."""
    parser.take("*")
    if parser.peek().kind not in CLOSING:
        return parser.signed_term()
    began, first = parser.place, parser.factor()
    # The usual reading of d/dtheta (a) / b takes in b, and that of d/dtheta (a) b does not.
    divided = parser.sees("/")
    if (parser.factor_follows() or parser.sees("*") or divided) and divided != parser.read_unusually():
        parser.place = began
        return parser.term()
    return first


def _twice(parser: "Parser") -> bool:
    """Step over the 2 of a second derivative if it comes next, and say whether it did."""
    return parser.square() or (not parser.peek().spaced and parser.take("2"))


def _variable(parser: "Parser") -> Node:
    if parser.peek().text not in parser.known.meanings:
        raise parser.error("A derivative must be taken in a parameter, such as `theta`.")
    name = parser.next().text
    return shown_as(parser.known.meanings[name], symbol(name), name)
