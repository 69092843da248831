"""Read a sum or a product over an index."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import INDICES, CannotCheck, Node, node, shown_as
from reglab.checking.derivation.tokens import CLOSING
from reglab.checking.derivation.typesetting import latex
from reglab.checking.derivation.vocabulary import Vocabulary

if TYPE_CHECKING:
    from reglab.checking.derivation.parsing.grammar import Parser


def read_sum(parser: "Parser", word: str) -> Node:
    """Read what follows `sum` or `prod`, which reaches to the last factor of its term that holds its index."""
    began = parser.place - 1
    indices, restriction, upper = _limits(parser)
    outer = list(parser.summing)
    parser.summing += list(indices) or [""]
    if restriction and restriction[1] not in outer and parser.read_unusually():
        indices += restriction[1]
    opened, body = parser.place, None
    if parser.peek().kind in CLOSING and not parser.peek().spaced and not indices:
        body = parser.bracketed()
        # In sum(x_i - xbar)^2 the brackets are the square's; in sum(x_i^2)^2 they are the sum's.
        squared_inside = parser.sees("^") and body.op in ("plus", "minus")
        if squared_inside or not (parser.sees("^") or parser.sees("'") or not parser.subscripted):
            parser.place, body = opened, None
    if body is None:
        factors = []
        for factor in parser.factors():
            factors.append(factor)
            if parser.peek(parser.peek().kind in ("*", "/")).text == word and factor[1].free and not indices:
                break
        own = set(indices) or set(INDICES) - set(outer) or set(INDICES)
        last = max((n for n, (_, factor, _) in enumerate(factors) if own & set(factor.free)), default=0)
        parser.place, parser.began = factors[last][2], opened
        body = ex.product([(divides, factor) for divides, factor, _ in factors[: last + 1]])
        if parser.peek().kind in ("+", "-") and _stray_index_follows(parser, own) and parser.read_unusually():
            parser.place = opened
            body = parser.expression()
    parser.summing, parser.began = outer, began
    if not indices and not body.free and body.shape[1] == "1" and body.shape != ex.NUMBER:
        body = shown_as(ex.entry(body, "i"), f"{{{latex(body, 'plus', 'minus', 'times')}}}_i")
    indices = indices or min(set(body.free) - set(outer) or body.free or "i")
    for index in indices:
        body, restriction = summed(parser.known, word, body, index, restriction, upper), ""
    return body


def summed(known: Vocabulary, word: str, body: Node, index: str, restriction: str, upper: str) -> Node:
    """The sum or the product of `body` over one index."""
    size = body.free.get(index) or upper or next(iter(known.sizes), "")
    if not size or upper not in ("", size):
        raise CannotCheck(f"This index runs to ${size}$." if size else "There is nothing to sum over in this exercise.")
    if word == "prod" and not ex.is_number(body):
        raise CannotCheck("`prod` takes numbers.")
    if restriction and body.free.get(restriction[1], size) != size:
        raise CannotCheck("These two indices have different ranges.")
    free: Mapping[str, str] = {**body.free, **dict.fromkeys(restriction[1:], size)}
    free = {other: runs_to for other, runs_to in free.items() if other != index}
    return node(word, body, node("size", name=size), name=restriction, index=index, shape=body.shape, free=free)


def _limits(parser: "Parser") -> tuple[str, str, str]:
    """Read the indices of a sum, any restriction such as "≠j", and its upper limit."""
    indices, restriction, upper = parser.subscript(True), "", ""
    if parser.take("_", "{") or parser.take("_", "("):
        opening = parser.peek(-1)
        while parser.sees("letter"):
            indices += parser.next().text
            parser.take(",")
        if parser.peek().kind in ("≠", "<", ">") and parser.peek(1).text in tuple(INDICES) and indices:
            restriction = parser.next().kind + parser.next().text
        parser.take("=", "1")
        if not indices or not parser.take(CLOSING[opening.kind]):
            raise parser.error("Write the range of a sum as `sum_i`, `sum_{i=1}^n` or `sum_{i != j}`.")
    if parser.take("^"):
        upper = parser.peek(parser.sees("{")).text
        if upper not in parser.known.sizes or not (parser.take(upper) or parser.take("{", upper, "}")):
            raise parser.error("A sum must run over the whole of its range.")
    if set(indices) - set(INDICES):
        raise CannotCheck("The index of a sum may be `i`, `j` or `k`.")
    return indices, restriction, upper


def _stray_index_follows(parser: "Parser", indices: Collection[str]) -> bool:
    """Whether the next term has one of these indices before any sum of its own."""
    for token in parser.tokens[parser.place :]:
        if token.text in ("sum", "prod"):
            break
        if token.kind == "index" and token.text in indices:
            return True
    return False
