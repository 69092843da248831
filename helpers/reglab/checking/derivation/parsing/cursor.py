"""Step through the tokens of an expression, and mark the place of an error."""

from collections.abc import Sequence

from reglab.checking.derivation.expressions import CannotCheck
from reglab.checking.derivation.tokens import CLOSING, Token
from reglab.checking.derivation.vocabulary import Vocabulary


class Cursor:
    """A place in a list of tokens, which the parser moves on, and moves back when it has looked ahead."""

    def __init__(self, tokens: Sequence[Token], vocabulary: Vocabulary) -> None:
        self.tokens = [*tokens, *[Token("end", "", tokens[-1].start, tokens[-1].end)] * 8]
        self.known = vocabulary
        self.place = 0

    def peek(self, ahead: int = 0) -> Token:
        """The next token, or one that is further ahead."""
        return self.tokens[self.place + ahead]

    def sees(self, *texts: str) -> bool:
        """Whether these tokens, given by kind or text, come next."""
        # This is a third of the time of reading, so it is a plain loop.
        for place, text in enumerate(texts, self.place):
            if text != (token := self.tokens[place]).kind and text != token.text:
                return False
        return True

    def take(self, *texts: str) -> bool:
        """Step over these tokens if they come next, and say whether they did."""
        if found := self.sees(*texts):
            self.place += len(texts)
        return found

    def next(self) -> Token:
        """Step over the next token, and give it."""
        token = self.peek()
        self.place += token.kind != "end"
        return token

    def close(self, opening: Token) -> None:
        """Step over the bracket that closes this one."""
        if self.sees("end") or (self.peek().kind in CLOSING.values() and not self.sees(CLOSING[opening.kind])):
            raise CannotCheck(
                f"This bracket is never closed by a `{CLOSING[opening.kind]}`.", opening.start, opening.end
            )
        if not self.take(CLOSING[opening.kind]):
            raise self.unexpected()

    def error(self, message: str) -> CannotCheck:
        """An error that marks the next token."""
        return CannotCheck(message, self.peek().start, self.peek().end)

    def unexpected(self) -> CannotCheck:
        """An error that says why the next token cannot stand here."""
        kind = self.peek().kind
        if kind in ("unknown", "letter"):
            names = (name + "_i" * bool(meaning.free) for name, meaning in self.known.meanings.items())
            listed = ", ".join(f"`{name}`" for name in names)
            return self.error(f"This is not one of the symbols here, which are {listed}.")
        if kind in CLOSING.values():
            return self.error("This bracket closes too soon, or has no partner.")
        messages = {
            "end": "The expression stops here, before it is complete.",
            "|": "A bar for conditioning belongs inside `E[...]`, `Var(...)` or `Cov(...)`.",
            "...": "In place of dots, write a sum, as in `sum_i x_i`.",
            "_": "A subscript may be `i`, `j`, `k`, `1` or `2`.",
        }
        messages |= dict.fromkeys("<>≈~≠", "Only equalities can be checked. Join the lines with `=`.")
        return self.error(messages.get(kind, "This cannot be read here."))
