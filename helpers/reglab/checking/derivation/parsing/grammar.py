"""The operators and brackets of an expression. Each name and built-in word is handed to its own reader."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import CannotCheck, Node, node, shown_as
from reglab.checking.derivation.parsing.built_ins import norm, read_built_in
from reglab.checking.derivation.parsing.cursor import Cursor
from reglab.checking.derivation.parsing.symbols import read_symbol
from reglab.checking.derivation.tokens import CLOSING, Token
from reglab.checking.derivation.typesetting import latex
from reglab.checking.derivation.vocabulary import Vocabulary

MAX_NESTING = 15
MAX_DIGITS = 6
MAX_FACTORS = 2000
"""Counting those that are read again after looking ahead."""
_FACTOR_STARTS = ("number", "name", "word", "unknown", "letter", *CLOSING)
_TRANSPOSES = (["T"], ["{", "T", "}"], ["(", "T", ")"])


class Parser(Cursor):
    """Makes one reading of an expression."""

    def __init__(self, tokens: Sequence[Token], vocabulary: Vocabulary, unusual: Collection[int]) -> None:
        super().__init__(tokens, vocabulary)
        self.unusual = unusual
        """Which ambiguities, numbered in the order that they are met, to read in the less usual way."""
        self.depth = self.ambiguities = self.open_norms = self.factors_read = 0
        self.summing: list[str] = []
        """The index of each sum that is being read, or "" where none was typed."""
        self.subscripted = any(token.kind in ("index", "letter") for token in tokens)
        self.began = 0
        """The first token of the piece now being built, from which an error with no place of its own is marked."""

    def whole(self) -> Node:
        """Read all the tokens as one expression."""
        try:
            tree = self.expression()
            if self.peek().kind != "end":
                raise self.unexpected()
        except CannotCheck as error:
            if error.start < 0:
                error.start, error.end = self.tokens[self.began].start, self.tokens[max(self.place - 1, self.began)].end
            raise
        return tree

    def read_unusually(self) -> bool:
        """Count an ambiguity, and say whether to read it in the less usual way."""
        self.ambiguities += 1
        return self.ambiguities - 1 in self.unusual

    def expression(self) -> Node:
        """Read terms that are added or subtracted."""
        began = self.place
        self.take("+")
        tree = self.signed_term()
        while self.peek().kind in ("+", "-"):
            op = "plus" if self.next().kind == "+" else "minus"
            term = self.signed_term()
            self.began = began
            tree = ex.add(op, tree, term)
        return tree

    def signed_term(self) -> Node:
        """Read a term, with any minus sign before it."""
        return ex.negative(self.term()) if self.take("-") else self.term()

    def term(self) -> Node:
        """Read factors that are multiplied or divided."""
        began = self.place
        factors = [(divides, factor) for divides, factor, _ in self.factors()]
        self.began = began
        return ex.product(factors)

    def factors(self) -> Iterator[tuple[bool, Node, int]]:
        """Read each factor of a term, and give whether it divides, the factor, and the place after it."""
        yield False, self.factor(), self.place
        while self.peek().kind in ("*", "/") or self.factor_follows():
            divides = self.take("/")
            self.take("*")
            factor = ex.negative(self.factor()) if self.take("-") else self.factor()
            if divides and self.factor_follows() and self.names_touch() != self.read_unusually():
                factor = ex.times(factor, self.factor())
                while self.factor_follows() and (self.names_touch() or self.unusual):
                    factor = ex.times(factor, self.factor())
            yield divides, factor, self.place

    def names_touch(self) -> bool:
        """Whether the next name touches the last, as in `/np`."""
        return not self.peek().spaced and self.peek().kind == self.peek(-1).kind == "name"

    def factor_follows(self) -> bool:
        """Whether the next token starts another factor, with no sign between."""
        if self.sees("|", "|"):
            return not self.open_norms
        return self.peek().kind in _FACTOR_STARTS

    def factor(self) -> Node:
        """Read an atom, with its transposes, powers and subscripts."""
        began = self.place
        self.depth += 1
        self.factors_read += 1
        if self.factors_read > MAX_FACTORS:
            raise self.error("This is too tangled to read. Split it into parts.")
        if self.depth > MAX_NESTING:
            raise self.error(f"Brackets and functions may be nested at most {MAX_NESTING} deep.")
        tree = self.postfixed(self.atom(), began)
        self.depth -= 1
        return tree

    def postfixed(self, tree: Node, began: int) -> Node:
        """Apply to a tree the transposes, powers and subscripts that follow it."""
        while True:
            self.began = began
            if self.prime() or (self.sees("^") and any(self.take("^", *form) for form in _TRANSPOSES)):
                tree = ex.transpose(tree)
            elif self.take("^"):
                exponent = self.exponent()
                self.began = began
                tree = ex.power(tree, exponent)
            elif indices := self.subscript(tree.shape not in ex.SIZELESS):
                base = latex(tree, "transpose", "inverse", "power")
                tree = shown_as(ex.entry(tree, indices), f"{{{base}}}_{{{indices}}}", tree.stands_for)
            else:
                return tree

    def prime(self) -> bool:
        """Step over a prime if one comes next, and say whether it did."""
        return self.take("'") or self.take("^", "'") or self.take("^", "{", "'", "}")

    def exponent(self) -> Node:
        """Read what follows a `^`."""
        negative = self.take("-")
        self.began = self.place
        tree = self.digits() if self.sees("number") else self.bracketed() if self.peek().kind in CLOSING else None
        tree = tree or self.factor()
        return ex.negative(tree) if negative else tree

    def subscript(self, expected: bool) -> str:
        """Read the indices typed as `_i`, or where some are expected, as in `xi`, `x[i]` or `H[i, j]`."""
        token = self.peek()
        if token.kind == "index" or (expected and token.kind == "letter" and not token.spaced):
            return self.next().text
        began = self.place
        if expected and (self.take("[", "letter", "]") or self.take("[", "letter", ",", "letter", "]")):
            return "".join(each.text for each in self.tokens[began : self.place] if each.kind == "letter")
        return ""

    def digits(self) -> Node:
        """Read a number."""
        if len(self.peek().text) > MAX_DIGITS:
            raise self.error(f"A number may have at most {MAX_DIGITS} digits.")
        return ex.number(self.next().text)

    def atom(self) -> Node:
        """Read a number, a name, a built-in word, or an expression in brackets or bars."""
        self.began, token = self.place, self.peek()
        if token.kind == "number":
            return self.digits()
        if token.kind in CLOSING:
            tree = self.bracketed()
            return tree if token.kind == "{" else replace(tree, bracketed=True)
        if self.take("|", "|"):
            self.open_norms += 1
            tree = self.expression()
            self.open_norms -= 1
            if not self.take("|", "|"):
                raise self.error("A length that opens with `||` must close with `||`.")
            return norm(tree)
        if self.take("|"):
            tree = self.expression()
            if not self.take("|"):
                raise CannotCheck("This bar has no partner.", token.start, token.end)
            return node("abs", tree) if ex.is_number(tree) else norm(tree)
        if token.kind == "name":
            return read_symbol(self)
        if token.kind == "word":
            return read_built_in(self)
        raise self.unexpected()

    def bracketed(self) -> Node:
        """Read an expression in brackets."""
        opening = self.next()
        tree = self.expression()
        self.close(opening)
        return tree

    def arguments(self, *separators: str) -> list[Node]:
        """Read a list of expressions in brackets."""
        opening, found = self.next(), [self.expression()]
        while any(map(self.take, separators)):
            found.append(self.expression())
        self.close(opening)
        return found

    def square(self) -> bool:
        """Step over a `^2` if one comes next, and say whether it did."""
        return self.take("^", "2") or self.take("^", "{", "2", "}")
