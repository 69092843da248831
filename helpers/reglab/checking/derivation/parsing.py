"""The grammar of one expression, by recursive descent. Nothing that is typed is ever run.

    expression = [sign] term {sign term}
    term       = factor {["*" | "/"] factor}
    factor     = atom {"'" | "^" exponent | subscript}
    atom       = number | symbol | bracketed | function | sum | derivative

How far a sum reaches, and whether `mu(x)` is a product, depend on what the symbols are, so the parser knows them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.expressions import INDICES, Node, Slip, node, shown_as
from reglab.checking.derivation.spelling import Token
from reglab.checking.derivation.typesetting import fenced, latex, symbol

MAX_NESTING = 15
MAX_DIGITS = 6
MAX_FACTORS = 2000
"""Counting those that are read again after looking ahead."""
CLOSING = {"(": ")", "[": "]", "{": "}"}
_FACTOR_STARTS = ("number", "name", "word", "unknown", "letter", *CLOSING)


@dataclass
class Vocabulary:
    """The symbols that may be typed."""

    meanings: dict[str, Node] = field(default_factory=dict)
    """An indexed symbol's meaning has the free index i."""
    parameters: dict[str, tuple[Node, ...]] = field(default_factory=dict)
    sizes: list[str] = field(default_factory=list)
    random: set[str] = field(default_factory=set)
    condition: str = ""
    """The one random variable that may follow a bar."""

    def is_random(self, tree: Node) -> bool:
        """Whether the expression's value can differ between outcomes."""
        if tree.op in ("E", "Var", "Cov"):
            return bool(tree.name)
        return tree.name in self.random if tree.op == "symbol" else any(map(self.is_random, tree.args))


def readings(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Node]:
    """The usual reading of an expression, and then others where it is ambiguous, as `a / b c` and `tr(I)` are."""
    usual = _Parser(tokens, vocabulary, ())
    yield usual.whole()
    doubts = range(min(usual.doubts, 6))
    for unusual in [*([doubt] for doubt in doubts), *([doubts] if len(doubts) > 1 else [])]:
        try:
            yield _Parser(tokens, vocabulary, unusual).whole()
        except Slip:
            continue


class _Parser:
    def __init__(self, tokens: Sequence[Token], vocabulary: Vocabulary, unusual: Collection[int]) -> None:
        self.tokens = [*tokens, *[Token("end", "", tokens[-1].start, tokens[-1].end)] * 8]
        self.known, self.unusual = vocabulary, unusual
        self.place = self.depth = self.doubts = self.bars = self.factors_read = 0
        self.summing: list[str] = []
        self.subscripted = any(token.kind in ("index", "letter") for token in tokens)
        self.began = 0
        """The token at which the piece now being built began, for marking a slip of shape."""

    def whole(self) -> Node:
        try:
            tree = self.expression()
            if self.peek().kind != "end":
                raise self.unexpected()
        except Slip as slip:
            if slip.start < 0:
                slip.start, slip.end = self.tokens[self.began].start, self.tokens[max(self.place - 1, self.began)].end
            raise
        return tree

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.place + ahead]

    def sees(self, *texts: str) -> bool:
        # This is a third of the time of reading, so it is a plain loop.
        for place, text in enumerate(texts, self.place):
            if text != (token := self.tokens[place]).kind and text != token.text:
                return False
        return True

    def take(self, *texts: str) -> bool:
        """Step over these tokens, given by kind or text, if they come next."""
        if found := self.sees(*texts):
            self.place += len(texts)
        return found

    def next(self) -> Token:
        token = self.peek()
        self.place += token.kind != "end"
        return token

    def slip(self, message: str) -> Slip:
        return Slip(message, self.peek().start, self.peek().end)

    def unexpected(self) -> Slip:
        kind = self.peek().kind
        if kind in ("unknown", "letter"):
            names = (name + "_i" * bool(meaning.free) for name, meaning in self.known.meanings.items())
            listed = ", ".join(f"`{name}`" for name in names)
            return self.slip(f"This is not one of the symbols here, which are {listed}.")
        if kind in CLOSING.values():
            return self.slip("This bracket closes too soon, or has no partner.")
        messages = {
            "end": "The expression stops here, before it is complete.",
            "|": "A bar for conditioning belongs inside `E[...]`, `Var(...)` or `Cov(...)`.",
            "...": "In place of dots, write a sum, as in `sum_i x_i`.",
            "_": "A subscript may be `i`, `j`, `k`, `1` or `2`.",
        }
        messages |= dict.fromkeys("<>≈~≠", "Only equalities can be checked. Join the lines with `=`.")
        return self.slip(messages.get(kind, "This cannot be read here."))

    def in_doubt(self) -> bool:
        """Note an ambiguity, and say whether to read it in the less usual way."""
        self.doubts += 1
        return self.doubts - 1 in self.unusual

    def expression(self) -> Node:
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
        return _negative(self.term()) if self.take("-") else self.term()

    def term(self) -> Node:
        began = self.place
        factors = [(divides, factor) for divides, factor, _ in self.factors()]
        self.began = began
        return _multiplied(factors)

    def factors(self) -> Iterator[tuple[bool, Node, int]]:
        """Each factor of a term: whether it divides, the factor, and the place after it."""
        yield False, self.factor(), self.place
        while self.peek().kind in ("*", "/") or self.factor_follows():
            divides = self.take("/")
            self.take("*")
            factor = _negative(self.factor()) if self.take("-") else self.factor()
            if divides and self.factor_follows() and self.glued() != self.in_doubt():
                factor = ex.times(factor, self.factor())
                while self.factor_follows() and (self.glued() or self.unusual):
                    factor = ex.times(factor, self.factor())
            yield divides, factor, self.place

    def glued(self) -> bool:
        """Whether two names touch, as in `/np`."""
        return not self.peek().spaced and self.peek().kind == self.peek(-1).kind == "name"

    def factor_follows(self) -> bool:
        if self.sees("|", "|"):
            return not self.bars
        return self.peek().kind in _FACTOR_STARTS

    def factor(self) -> Node:
        began = self.place
        self.depth += 1
        self.factors_read += 1
        if self.factors_read > MAX_FACTORS:
            raise self.slip("This is too tangled to read. Split it into parts.")
        if self.depth > MAX_NESTING:
            raise self.slip(f"Brackets and functions may be nested at most {MAX_NESTING} deep.")
        tree = self.postfixed(self.atom(), began)
        self.depth -= 1
        return tree

    def postfixed(self, tree: Node, began: int) -> Node:
        while True:
            self.began = began
            if self.prime() or any(self.take("^", *form) for form in (["T"], ["{", "T", "}"], ["(", "T", ")"])):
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
        return self.take("'") or self.take("^", "'") or self.take("^", "{", "'", "}")

    def exponent(self) -> Node:
        negative = self.take("-")
        self.began = self.place
        tree = self.digits() if self.sees("number") else self.bracketed() if self.peek().kind in CLOSING else None
        tree = tree or self.factor()
        return _negative(tree) if negative else tree

    def subscript(self, expected: bool) -> str:
        """The indices typed as `_i`, or where some are expected, as in `xi`, `x[i]` or `H[i, j]`."""
        token = self.peek()
        if token.kind == "index" or (expected and token.kind == "letter" and not token.spaced):
            return self.next().text
        began = self.place
        if expected and (self.take("[", "letter", "]") or self.take("[", "letter", ",", "letter", "]")):
            return "".join(each.text for each in self.tokens[began : self.place] if each.kind == "letter")
        return ""

    def digits(self) -> Node:
        if len(self.peek().text) > MAX_DIGITS:
            raise self.slip(f"A number may have at most {MAX_DIGITS} digits.")
        return ex.number(self.next().text)

    def atom(self) -> Node:
        self.began, token = self.place, self.peek()
        if token.kind == "number":
            return self.digits()
        if token.kind in CLOSING:
            tree = self.bracketed()
            return tree if token.kind == "{" else replace(tree, brackets=1)
        if self.take("|", "|"):
            self.bars += 1
            tree = self.expression()
            self.bars -= 1
            if not self.take("|", "|"):
                raise self.slip("A length that opens with `||` must close with `||`.")
            return _norm(tree)
        if self.take("|"):
            tree = self.expression()
            if not self.take("|"):
                raise Slip("This bar has no partner.", token.start, token.end)
            return node("abs", tree) if ex.is_number(tree) else _norm(tree)
        if token.kind == "name":
            return self.name()
        if token.kind == "word":
            return self.word()
        raise self.unexpected()

    def bracketed(self) -> Node:
        opening = self.next()
        tree = self.expression()
        self.close(opening)
        return tree

    def close(self, opening: Token) -> None:
        if self.sees("end") or (self.peek().kind in CLOSING.values() and not self.sees(CLOSING[opening.kind])):
            raise Slip(f"This bracket is never closed by a `{CLOSING[opening.kind]}`.", opening.start, opening.end)
        if not self.take(CLOSING[opening.kind]):
            raise self.unexpected()

    def arguments(self, *separators: str) -> list[Node]:
        opening, found = self.next(), [self.expression()]
        while any(map(self.take, separators)):
            found.append(self.expression())
        self.close(opening)
        return found

    def name(self) -> Node:
        """A declared symbol, with its subscript and, if it is a function, its primes and arguments."""
        began, name = self.place, self.next().text
        squared = name not in self.known.meanings
        name += "2" * squared
        meaning, parameters = self.known.meanings[name], self.known.parameters.get(name, ())
        index, primes, indexed = "", 0, bool(meaning.free)
        for _ in range(2):
            index = index or (self.subscript(True) if indexed else "")
            while parameters and ex.is_number(meaning) and self.prime():
                meaning, primes = ex.derivative(meaning, parameters[-1]), primes + 1
            squared = squared and not (self.take("^", "2") or self.take("^", "{", "2", "}"))
        if squared:
            raise Slip(f"Here this is known only by its square, ${symbol(name)}$.")
        if ex.is_number(meaning) and self.sees("'", "'"):
            raise self.slip("A prime here would be a transpose. For a derivative, write `d/dtheta (...)`.")
        given = self.call(parameters) if parameters else []
        self.began = began
        moved = [(old, new) for old, new in zip(parameters, given, strict=False) if old.key != new.key]
        for old, new in moved:
            if self.known.is_random(old) or ex.common_shape(old.shape, new.shape) != old.shape:
                raise Slip(f"This function cannot be taken at that argument. Write it at ${latex(old)}$.")
        if moved:
            free = {} if any(old.free for old, _ in moved) else meaning.free
            free = {**free, **ex.free_indices(*(new for _, new in moved))}
            names = " ".join(old.name for old, _ in moved)
            meaning = node("at", meaning, *(new for _, new in moved), name=names, shape=meaning.shape, free=free)
        placed = any(old.free for old in parameters[: len(given)])
        if indexed and not placed:
            if len(index) == 2 and index[0] == index[1]:
                index = index[0]
            index = index or (self.summing[-1] or "i" if self.summing and not self.subscripted else "")
            if len(index) > 1:
                raise Slip("This symbol takes one index.")
            meaning = ex.reindexed(meaning, index) if index else ex.stacked(meaning)
        shown = symbol(name, index, primes) + (fenced(", ".join(map(latex, given))) if given else "")
        return shown_as(meaning, shown, name)

    def call(self, parameters: Sequence[Node]) -> list[Node]:
        """A function's arguments. Where they may be left out, a bracket after it may be a factor instead."""
        optional = all(parameter.name in self.known.meanings for parameter in parameters)
        if self.peek().kind not in ("(", "["):
            if optional:
                return []
            raise self.slip("This function needs its argument, in brackets.")
        began, spaced = self.place, self.peek().spaced
        given = self.arguments(",", "|", ";")
        if len(given) > len(parameters):
            self.began = began
            raise Slip(f"This function takes at most {len(parameters)} argument(s).")
        compound = given[0].op in ("plus", "minus") or (spaced and given[0].name != parameters[0].name)
        if optional and len(given) == 1 and compound and not self.in_doubt():
            self.place = began
            return []
        if len(given) == 1 and given[0].key == parameters[-1].key and self.peek(began - self.place - 1).kind != "name":
            return given if len(parameters) == 1 else []
        return given

    def word(self) -> Node:
        began, word = self.place, self.next().text
        match word:
            case "E" | "Var" | "Cov" | "Corr" | "SD":
                return self.moment(word)
            case "sum" | "prod":
                return self.sum(word)
            case "d" | "grad" | "diff":
                return self.derivative(word)
            case "frac":
                if self.sees("d") or self.sees("{", "d"):
                    self.take("{")
                    self.next()
                    return self.derivative("d")
                top, bottom = self.atom(), self.atom()
                self.began = began
                return ex.over(top, bottom)
            case "I":
                size = self.peek(self.sees("_")).text
                if size in self.known.sizes and not self.peek().spaced and (self.take("_", size) or self.take(size)):
                    return shown_as(ex.identity(size), f"I_{{{size}}}", "I")
                sized = self.sees("index") and self.known.sizes
                return shown_as(ex.identity(self.known.sizes[0] if sized else "?"), "I", "I")
            case "delta" if self.sees("index") and self.known.sizes:
                indices = self.next().text
                return shown_as(ex.entry(ex.identity(self.known.sizes[0]), indices), rf"\delta_{{{indices}}}")
            case "e" if self.take("^"):
                exponent = self.exponent()
                return shown_as(node("exp", exponent, shape=_sized(exponent)), f"e^{{{latex(exponent)}}}")
            case "pi":
                return shown_as(ex.number("3.141592653589793"), r"\pi")
            case "e" | "T" | "delta":
                self.place = began
                self.tokens[began] = self.peek()._replace(kind="unknown")
                raise self.unexpected()
        argument = self.bracketed() if self.peek().kind in CLOSING else self.factor()
        self.began = began
        return self.function(word, argument)

    def function(self, word: str, argument: Node) -> Node:
        match word:
            case "tr" if argument.shape == ex.ANY_SQUARE and self.known.sizes:
                size = self.known.sizes[len(self.known.sizes) > 1 and self.in_doubt()]
                if argument.op == "identity":
                    return ex.trace(shown_as(ex.identity(size), f"I_{{{size}}}", "I"))
                return ex.trace(shown_as(ex.times(argument, ex.identity(size)), latex(argument)))
            case "tr":
                return ex.trace(argument)
            case "rank":
                return node("rank", argument)
            case "inv":
                return ex.power(argument, _negative(ex.number("1")))
            case "transpose":
                return ex.transpose(argument)
            case "norm":
                return _norm(argument)
            case "diag":
                column = ex.stacked(argument) if argument.free else argument
                if column.shape[1] != "1" or column.shape == ex.NUMBER:
                    raise Slip("`diag` takes a column, or its entry with the subscript `i`.")
                return shown_as(node("diag", column, shape=(column.shape[0],) * 2), _applied(word, argument))
            case "mean":
                entry = argument if argument.free else ex.entry(argument, "i")
                total = self.summed("sum", entry, min(entry.free), "", "")
                return shown_as(ex.over(total, node("size", name=total.args[1].name)), _applied(word, argument))
        if "1" not in _sized(argument):
            raise Slip(f"`{word}` takes a number, and this is {ex.described(argument.shape)}.")
        return node(word, argument, shape=_sized(argument))

    def moment(self, word: str) -> Node:
        began, given = self.place - 1, ""
        self.take("_", "theta") or self.take("_", self.known.condition or "theta")
        if self.peek().kind in CLOSING:
            opened, opening, args = self.place, self.next(), [self.expression()]
            while self.take(","):
                args.append(self.expression())
            given = self.condition() if self.take("|") else ""
            self.close(opening)
            # Textbooks write E(X - m)^2 and E(Y - mu)(Y - mu)' for the mean of the whole product.
            bare = word == "E" and opening.kind == "(" and not given and args[0].op in ("plus", "minus")
            if bare and (self.sees("^") or self.sees("'") or self.sees("(")) and not self.in_doubt():
                self.place = opened
                args = [self.random_factors()]
        else:
            args = [self.factor()]
        self.began = began
        if len(args) not in {"Cov": (1, 2), "Corr": (2,)}.get(word, (1,)):
            raise Slip(f"`{word}` takes {'two arguments' if word in ('Cov', 'Corr') else 'one argument'}.")
        if word in ("E", "Var", "Cov"):
            return ex.moment(word, args, given)
        if not all(map(ex.is_number, args)):
            raise Slip(f"`{word}` takes numbers, and not vectors.")
        spreads = [node("sqrt", ex.moment("Var", [each], given)) for each in args]
        both = ex.moment("Cov", args, given)
        meaning = spreads[0] if word == "SD" else ex.over(both, ex.times(*spreads))
        return shown_as(meaning, latex(both).replace("Cov", word, 1))

    def random_factors(self) -> Node:
        """The rest of a term, as far as its last random factor."""
        factors = list(self.factors())
        last = max((n for n, (_, factor, _) in enumerate(factors) if self.known.is_random(factor)), default=0)
        self.place = factors[last][2]
        return _multiplied([(divides, factor) for divides, factor, _ in factors[: last + 1]])

    def condition(self) -> str:
        """What follows a bar. Conditioning on what is fixed changes nothing."""
        given = ""
        while True:
            began = self.place
            if self.take("...") or self.take("name", "_", "n"):
                pass
            elif (tree := self.term()).name == self.known.condition and tree.op == "symbol":
                given = tree.name
            elif self.known.is_random(tree):
                self.began = began
                raise Slip(f"In this exercise you can condition only on ${symbol(self.known.condition)}$.")
            if self.take("="):
                self.term()
            if not self.take(","):
                return given

    def limits(self) -> tuple[str, str, str]:
        """The indices of a sum, any restriction such as "≠j", and its upper limit."""
        indices, restriction, upper = self.subscript(True), "", ""
        if self.take("_", "{") or self.take("_", "("):
            opening = self.peek(-1)
            while self.sees("letter"):
                indices += self.next().text
                self.take(",")
            if self.peek().kind in ("≠", "<", ">") and self.peek(1).text in tuple(INDICES) and indices:
                restriction = self.next().kind + self.next().text
            self.take("=", "1")
            if not indices or not self.take(CLOSING[opening.kind]):
                raise self.slip("Write the range of a sum as `sum_i`, `sum_{i=1}^n` or `sum_{i != j}`.")
        if self.take("^"):
            upper = self.peek(self.sees("{")).text
            if upper not in self.known.sizes or not (self.take(upper) or self.take("{", upper, "}")):
                raise self.slip("A sum must run over the whole of its range.")
        if set(indices) - set(INDICES):
            raise Slip("The index of a sum may be `i`, `j` or `k`.")
        return indices, restriction, upper

    def sum(self, word: str) -> Node:
        """A sum reaches to the last factor of its term that holds its index."""
        began = self.place - 1
        indices, restriction, upper = self.limits()
        outer = list(self.summing)
        self.summing += list(indices) or [""]
        if restriction and restriction[1] not in outer and self.in_doubt():
            indices += restriction[1]
        opened, body = self.place, None
        if self.peek().kind in CLOSING and not self.peek().spaced and not indices:
            body = self.bracketed()
            # In sum(x_i - xbar)^2 the brackets are the square's; in sum(x_i^2)^2 they are the sum's.
            squared_inside = self.sees("^") and body.op in ("plus", "minus")
            if squared_inside or not (self.sees("^") or self.sees("'") or not self.subscripted):
                self.place, body = opened, None
        if body is None:
            factors = []
            for factor in self.factors():
                factors.append(factor)
                if self.peek(self.peek().kind in ("*", "/")).text == word and factor[1].free and not indices:
                    break
            own = set(indices) or set(INDICES) - set(outer) or set(INDICES)
            last = max((n for n, (_, factor, _) in enumerate(factors) if own & set(factor.free)), default=0)
            self.place, self.began = factors[last][2], opened
            body = _multiplied([(divides, factor) for divides, factor, _ in factors[: last + 1]])
            if self.peek().kind in ("+", "-") and self.stray_index_follows(own) and self.in_doubt():
                self.place = opened
                body = self.expression()
        self.summing, self.began = outer, began
        if not indices and not body.free and body.shape[1] == "1" and body.shape != ex.NUMBER:
            body = shown_as(ex.entry(body, "i"), f"{{{latex(body, 'plus', 'minus', 'times')}}}_i")
        indices = indices or min(set(body.free) - set(outer) or body.free or "i")
        for index in indices:
            body, restriction = self.summed(word, body, index, restriction, upper), ""
        return body

    def stray_index_follows(self, indices: Collection[str]) -> bool:
        """Whether the next term has one of these indices before any sum of its own."""
        for token in self.tokens[self.place :]:
            if token.text in ("sum", "prod"):
                break
            if token.kind == "index" and token.text in indices:
                return True
        return False

    def summed(self, word: str, body: Node, index: str, restriction: str, upper: str) -> Node:
        size = body.free.get(index) or upper or next(iter(self.known.sizes), "")
        if not size or upper not in ("", size):
            raise Slip(f"This index runs to ${size}$." if size else "There is nothing to sum over in this exercise.")
        if word == "prod" and not ex.is_number(body):
            raise Slip("`prod` takes numbers.")
        if restriction and body.free.get(restriction[1], size) != size:
            raise Slip("These two indices have different ranges.")
        free: Mapping[str, str] = {**body.free, **dict.fromkeys(restriction[1:], size)}
        free = {other: runs_to for other, runs_to in free.items() if other != index}
        return node(word, body, node("size", name=size), name=restriction, index=index, shape=body.shape, free=free)

    def derivative(self, word: str) -> Node:
        """`d/dtheta f`, `d^2 f/dtheta^2`, `diff(f, theta)`, `grad_theta f`, or the same in LaTeX."""
        began, body = self.place - 1, None
        if word == "diff" and self.sees("("):
            body, *variables = self.arguments(",")
            if variables[1:] and variables[-1].name == "2":
                variables[-1] = variables[0]
        elif word == "d":
            twice = self.twice()
            if not (self.sees("/") or self.sees("}")):
                body = self.factor()
            closing = "}" if self.take("}", "{") else ")" if self.take("/", "(") else ""
            if not closing and not self.take("/"):
                raise Slip("Write a derivative as `d/dtheta (...)`.", self.tokens[began].start, self.tokens[began].end)
            variables = []
            while len(variables) <= twice and self.take("d"):
                variables += [self.variable()] * (1 + self.twice())
                self.take("'") or self.take("^", "T")
            if len(variables) != 1 + twice or (closing and not self.take(closing)):
                raise self.slip("Write a derivative as `d/dtheta (...)` or `d^2/dtheta^2 (...)`.")
        else:
            twice = self.twice()
            theta = self.known.meanings.get("theta")
            variables = [self.variable() if self.take("_") or not theta else shown_as(theta, r"\theta")]
            variables *= 1 + (twice or self.twice())
        if body is None and self.sees(")") and self.tokens[began - 1].kind == "(":
            # (d/dtheta) f: move the bracket to the end of what is differentiated.
            bracket = self.tokens.pop(self.place)
            body = self.differentiated()
            self.tokens.insert(self.place, bracket)
        body = body or self.differentiated()
        self.began = began
        if not variables or any(each.op != "symbol" or each.free or each.switches for each in variables):
            raise Slip("A derivative must be taken in a parameter, such as `theta`.")
        for variable in variables:
            body = ex.derivative(body, variable)
        return body

    def differentiated(self) -> Node:
        """What follows d/dtheta: a bracket alone, or else the rest of the term."""
        self.take("*")
        if self.peek().kind not in CLOSING:
            return self.signed_term()
        began, first = self.place, self.factor()
        if (self.factor_follows() or self.sees("*") or self.sees("/")) and self.sees("/") != self.in_doubt():
            self.place = began
            return self.term()
        return first

    def twice(self) -> bool:
        return self.take("^", "2") or self.take("^", "{", "2", "}") or (not self.peek().spaced and self.take("2"))

    def variable(self) -> Node:
        if self.peek().text not in self.known.meanings:
            raise self.slip("A derivative must be taken in a parameter, such as `theta`.")
        name = self.next().text
        return shown_as(self.known.meanings[name], symbol(name), name)


def _sized(tree: Node) -> ex.Shape:
    return ex.NUMBER if tree.shape == ex.ANY_SHAPE else tree.shape


def _applied(word: str, argument: Node) -> str:
    return symbol(word) + fenced(latex(argument))


def _negative(tree: Node) -> Node:
    return node("negative", tree, shape=tree.shape)


def _norm(tree: Node) -> Node:
    if _sized(tree)[1] != "1":
        raise Slip(f"Only a column has a length, and this is {ex.described(tree.shape)}.")
    return shown_as(node("sqrt", ex.times(ex.transpose(tree), tree)), rf"\| {latex(tree)} \|")


def _multiplied(factors: list[tuple[bool, Node]]) -> Node:
    """The factors from left to right, except that a run which makes a number, as in `A Y' Y`, may go first."""
    (_, tree), *rest = factors
    while rest:
        divides, factor = rest.pop(0)
        if not divides and not ex.product_shape(tree.shape, factor.shape) and factor.shape[0] == "1":
            while rest and not rest[0][0] and not ex.is_number(factor):
                factor = ex.times(factor, rest.pop(0)[1])
        tree = ex.over(tree, factor) if divides else ex.times(tree, factor)
    return tree
