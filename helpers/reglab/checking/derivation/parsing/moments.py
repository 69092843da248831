"""Read an expectation, a variance, a covariance, a correlation or a standard deviation."""

from typing import TYPE_CHECKING

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import CannotCheck, Node, node, shown_as
from reglab.checking.derivation.tokens import CLOSING
from reglab.checking.derivation.typesetting import latex, symbol

if TYPE_CHECKING:
    from reglab.checking.derivation.parsing.grammar import Parser


def read_moment(parser: "Parser", word: str) -> Node:
    """Read the arguments and any condition that follow `E`, `Var`, `Cov`, `Corr` or `SD`."""
    began, given = parser.place - 1, ""
    parser.take("_", "theta") or parser.take("_", parser.known.condition or "theta")
    if parser.peek().kind in CLOSING:
        opened, opening, args = parser.place, parser.next(), [parser.expression()]
        while parser.take(","):
            args.append(parser.expression())
        given = _condition(parser) if parser.take("|") else ""
        parser.close(opening)
        # Textbooks write E(X - m)^2 and E(Y - mu)(Y - mu)' for the mean of the whole product.
        bare = word == "E" and opening.kind == "(" and not given and args[0].op in ("plus", "minus")
        if bare and (parser.sees("^") or parser.sees("'") or parser.sees("(")) and not parser.read_unusually():
            parser.place = opened
            args = [_random_factors(parser)]
    else:
        args = [parser.factor()]
    parser.began = began
    if len(args) not in {"Cov": (1, 2), "Corr": (2,)}.get(word, (1,)):
        raise CannotCheck(f"`{word}` takes {'two arguments' if word in ('Cov', 'Corr') else 'one argument'}.")
    if word in ("E", "Var", "Cov"):
        return ex.moment(word, args, given)
    if not all(map(ex.is_number, args)):
        raise CannotCheck(f"`{word}` takes numbers, and not vectors.")
    spreads = [node("sqrt", ex.moment("Var", [each], given)) for each in args]
    both = ex.moment("Cov", args, given)
    meaning = spreads[0] if word == "SD" else ex.over(both, ex.times(*spreads))
    return shown_as(meaning, latex(both).replace("Cov", word, 1))


def _random_factors(parser: "Parser") -> Node:
    """Read the rest of a term, as far as its last random factor."""
    factors = list(parser.factors())
    last = max((n for n, (_, factor, _) in enumerate(factors) if parser.known.is_random(factor)), default=0)
    parser.place = factors[last][2]
    return ex.product([(divides, factor) for divides, factor, _ in factors[: last + 1]])


def _condition(parser: "Parser") -> str:
    """Read what follows a bar, and give the random variable there. Conditioning on what is fixed changes nothing."""
    given = ""
    while True:
        began = parser.place
        if parser.take("...") or parser.take("name", "_", "n"):
            pass
        elif (tree := parser.term()).name == parser.known.condition and tree.op == "symbol":
            given = tree.name
        elif parser.known.is_random(tree):
            parser.began = began
            raise CannotCheck(f"In this exercise you can condition only on ${symbol(parser.known.condition)}$.")
        if parser.take("="):
            parser.term()
        if not parser.take(","):
            return given
