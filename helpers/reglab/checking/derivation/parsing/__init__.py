"""Read the tokens of one expression as a tree, by recursive descent. Nothing that is typed is ever run.

    expression = [sign] term {sign term}
    term       = factor {["*" | "/"] factor}
    factor     = atom {"'" | "^" exponent | subscript}
    atom       = number | symbol | bracketed | function | sum | derivative

How far a sum reaches, and whether `mu(x)` is a product, depend on what the symbols are, so the parser knows them.
"""

from collections.abc import Iterator, Sequence

from reglab.checking.derivation.expressions import CannotCheck, Node
from reglab.checking.derivation.parsing.grammar import Parser
from reglab.checking.derivation.tokens import Token
from reglab.checking.derivation.vocabulary import Vocabulary

MAX_AMBIGUITIES = 6


def readings(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Node]:
    """The usual reading of an expression, and then others where it is ambiguous, as `a / b c` and `tr(I)` are."""
    usual = Parser(tokens, vocabulary, ())
    yield usual.whole()
    # Each ambiguity is read the other way alone, and then all of them together.
    ambiguities = range(min(usual.ambiguities, MAX_AMBIGUITIES))
    for unusual in [*([each] for each in ambiguities), *([ambiguities] if len(ambiguities) > 1 else [])]:
        try:
            yield Parser(tokens, vocabulary, unusual).whole()
        except CannotCheck:
            continue
