"""Read a declared symbol, such as `x_i`, `sigma^2` or `g'(theta)`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import CannotCheck, Node, node, shown_as
from reglab.checking.derivation.typesetting import fenced, latex, symbol

if TYPE_CHECKING:
    from reglab.checking.derivation.parsing.grammar import Parser


def read_symbol(parser: "Parser") -> Node:
    """Read a declared symbol, with its subscript and, if it is a function, its primes and arguments."""
    began, name = parser.place, parser.next().text
    # Where only sigma2 is declared, the token sigma must be followed by its ^2.
    squared = name not in parser.known.meanings
    name += "2" * squared
    meaning, parameters = parser.known.meanings[name], parser.known.parameters.get(name, ())
    index, primes, indexed = "", 0, bool(meaning.free)
    for _ in range(2):  # The subscript may come before or after the primes and the square.
        index = index or (parser.subscript(True) if indexed else "")
        while parameters and ex.is_number(meaning) and parser.prime():
            meaning, primes = ex.derivative(meaning, parameters[-1]), primes + 1
        squared = squared and not parser.square()
    if squared:
        raise CannotCheck(f"Here this is known only by its square, ${symbol(name)}$.")
    if ex.is_number(meaning) and parser.sees("'", "'"):
        raise parser.error("A prime here would be a transpose. For a derivative, write `d/dtheta (...)`.")
    given = _call(parser, parameters) if parameters else []
    parser.began = began
    moved = [(old, new) for old, new in zip(parameters, given, strict=False) if old.key != new.key]
    for old, new in moved:
        if parser.known.is_random(old) or ex.common_shape(old.shape, new.shape) != old.shape:
            raise CannotCheck(f"This function cannot be taken at that argument. Write it at ${latex(old)}$.")
    if moved:
        free = {} if any(old.free for old, _ in moved) else meaning.free
        free = {**free, **ex.free_indices(*(new for _, new in moved))}
        names = " ".join(old.name for old, _ in moved)
        meaning = node("at", meaning, *(new for _, new in moved), name=names, shape=meaning.shape, free=free)
    # In mu(x_i) the argument carries the index, so the name takes none.
    placed = any(old.free for old in parameters[: len(given)])
    if indexed and not placed:
        if len(index) == 2 and index[0] == index[1]:
            index = index[0]
        index = index or (parser.summing[-1] or "i" if parser.summing and not parser.subscripted else "")
        if len(index) > 1:
            raise CannotCheck("This symbol takes one index.")
        meaning = ex.reindexed(meaning, index) if index else ex.stacked(meaning)
    shown = symbol(name, index, primes) + (fenced(", ".join(map(latex, given))) if given else "")
    return shown_as(meaning, shown, name)


def _call(parser: "Parser", parameters: Sequence[Node]) -> list[Node]:
    """Read a function's arguments. Where they may be left out, a bracket after it may be a factor instead."""
    optional = all(parameter.name in parser.known.meanings for parameter in parameters)
    if parser.peek().kind not in ("(", "["):
        if optional:
            return []
        raise parser.error("This function needs its argument, in brackets.")
    began, spaced = parser.place, parser.peek().spaced
    given = parser.arguments(",", "|", ";")
    if len(given) > len(parameters):
        parser.began = began
        raise CannotCheck(f"This function takes at most {len(parameters)} argument(s).")
    compound = given[0].op in ("plus", "minus") or (spaced and given[0].name != parameters[0].name)
    if optional and len(given) == 1 and compound and not parser.read_unusually():
        parser.place = began
        return []
    if len(given) == 1 and given[0].key == parameters[-1].key and parser.peek(began - parser.place - 1).kind != "name":
        return given if len(parameters) == 1 else []
    return given
