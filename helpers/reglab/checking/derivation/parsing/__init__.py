"""Read the tokens of one expression as a tree, by recursive descent. Nothing that is typed is ever run.

    expression = [sign] term {sign term}
    term       = factor {["*" | "/"] factor}
    factor     = atom {"'" | "^" exponent | subscript}
    atom       = number | symbol | bracketed | function | sum | derivative

How far a sum reaches, and whether `mu(x)` is a product, depend on what the symbols are, so the parser knows them.
"""

import functools
from collections.abc import Iterator, Sequence

from reglab.checking.derivation.expressions import CannotCheck, Node
from reglab.checking.derivation.parsing.grammar import Parser
from reglab.checking.derivation.tokens import Token
from reglab.checking.derivation.vocabulary import Vocabulary

MAX_AMBIGUITIES = 6


def usual_reading(tokens: Sequence[Token], vocabulary: Vocabulary) -> Node:
    """The usual reading of an expression."""
    return Parser(tokens, vocabulary, ()).whole()


def readings(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Node]:
    """The usual reading of an expression, and then others where it is ambiguous, as `a / b c` and `tr(I)` are.

    The vocabulary must never change afterwards, since readings are remembered.
    """
    try:
        tree, count = _remembered(tuple([(token.kind, token.text, token.spaced) for token in tokens]), vocabulary)
    except CannotCheck:
        usual_reading(tokens, vocabulary)  # The same error, with its place in this answer.
        raise
    yield tree
    # Each ambiguity is read the other way alone, and then all of them together.
    ambiguities = range(min(count, MAX_AMBIGUITIES))
    for unusual in [*([each] for each in ambiguities), *([ambiguities] if len(ambiguities) > 1 else [])]:
        try:
            yield Parser(tokens, vocabulary, unusual).whole()
        except CannotCheck:
            continue


@functools.lru_cache(maxsize=1024)
def _remembered(tokens: tuple[tuple[str, str, bool], ...], vocabulary: Vocabulary) -> tuple[Node, int]:
    """The usual reading and the number of ambiguities. Answers that differ still have lines in common."""
    parser = Parser([Token(kind, text, 0, 0, spaced) for kind, text, spaced in tokens], vocabulary, ())
    return parser.whole(), parser.ambiguities
