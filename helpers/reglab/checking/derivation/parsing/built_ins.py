"""Read a built-in word, such as `tr`, `log` or `I`, with its argument."""

from typing import TYPE_CHECKING

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import CannotCheck, Node, node, shown_as
from reglab.checking.derivation.parsing.derivatives import read_derivative
from reglab.checking.derivation.parsing.moments import read_moment
from reglab.checking.derivation.parsing.sums import read_sum, summed
from reglab.checking.derivation.tokens import CLOSING
from reglab.checking.derivation.typesetting import fenced, latex, symbol

if TYPE_CHECKING:
    from reglab.checking.derivation.parsing.grammar import Parser


def read_built_in(parser: "Parser") -> Node:
    """Read a built-in word and what it applies to."""
    began, word = parser.place, parser.next().text
    match word:
        case "E" | "Var" | "Cov" | "Corr" | "SD":
            return read_moment(parser, word)
        case "sum" | "prod":
            return read_sum(parser, word)
        case "d" | "grad" | "diff":
            return read_derivative(parser, word)
        case "frac":
            if parser.sees("d") or parser.sees("{", "d"):
                parser.take("{")
                parser.next()
                return read_derivative(parser, "d")
            top, bottom = parser.atom(), parser.atom()
            parser.began = began
            return ex.over(top, bottom)
        case "I":
            size = parser.peek(parser.sees("_")).text
            if (
                size in parser.known.sizes
                and not parser.peek().spaced
                and (parser.take("_", size) or parser.take(size))
            ):
                return shown_as(ex.identity(size), f"I_{{{size}}}", "I")
            sized = parser.sees("index") and parser.known.sizes
            return shown_as(ex.identity(parser.known.sizes[0] if sized else "?"), "I", "I")
        case "delta" if parser.sees("index") and parser.known.sizes:
            indices = parser.next().text
            return shown_as(ex.entry(ex.identity(parser.known.sizes[0]), indices), rf"\delta_{{{indices}}}")
        case "e" if parser.take("^"):
            exponent = parser.exponent()
            return shown_as(node("exp", exponent, shape=ex.sized(exponent)), f"e^{{{latex(exponent)}}}")
        case "pi":
            return shown_as(ex.number("3.141592653589793"), r"\pi")
        case "e" | "T" | "delta":
            parser.place = began
            parser.tokens[began] = parser.peek()._replace(kind="unknown")
            raise parser.unexpected()
    argument = parser.bracketed() if parser.peek().kind in CLOSING else parser.factor()
    parser.began = began
    return _function(parser, word, argument)


def _function(parser: "Parser", word: str, argument: Node) -> Node:
    """The built-in function of this name, applied to its argument."""
    match word:
        case "tr" if argument.shape == ex.ANY_SQUARE and parser.known.sizes:
            size = parser.known.sizes[len(parser.known.sizes) > 1 and parser.read_unusually()]
            if argument.op == "identity":
                return ex.trace(shown_as(ex.identity(size), f"I_{{{size}}}", "I"))
            return ex.trace(shown_as(ex.times(argument, ex.identity(size)), latex(argument)))
        case "tr":
            return ex.trace(argument)
        case "rank":
            return node("rank", argument)
        case "inv":
            return ex.power(argument, ex.negative(ex.number("1")))
        case "transpose":
            return ex.transpose(argument)
        case "norm":
            return norm(argument)
        case "diag":
            column = ex.stacked(argument) if argument.free else argument
            if column.shape[1] != "1" or column.shape == ex.NUMBER:
                raise CannotCheck("`diag` takes a column, or its entry with the subscript `i`.")
            return shown_as(node("diag", column, shape=(column.shape[0],) * 2), _applied(word, argument))
        case "mean":
            entry = argument if argument.free else ex.entry(argument, "i")
            total = summed(parser.known, "sum", entry, min(entry.free), "", "")
            return shown_as(ex.over(total, node("size", name=total.args[1].name)), _applied(word, argument))
    if "1" not in ex.sized(argument):
        raise CannotCheck(f"`{word}` takes a number, and this is {ex.described(argument.shape)}.")
    return node(word, argument, shape=ex.sized(argument))


def norm(tree: Node) -> Node:
    """The length of a column."""
    if ex.sized(tree)[1] != "1":
        raise CannotCheck(f"Only a column has a length, and this is {ex.described(tree.shape)}.")
    return shown_as(node("sqrt", ex.times(ex.transpose(tree), tree)), rf"\| {latex(tree)} \|")


def _applied(word: str, argument: Node) -> str:
    return symbol(word) + fenced(latex(argument))
