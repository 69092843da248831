"""A whole answer as chains of expressions that are joined by equals signs."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reglab.checking.derivation.expressions import CannotCheck, Node, shown_as
from reglab.checking.derivation.parsing import readings, usual_reading
from reglab.checking.derivation.remarks import without_remarks
from reglab.checking.derivation.spelling import WORDS, Text, normalised, rewritten
from reglab.checking.derivation.tokens import CLOSING, Token, spellings, tokens
from reglab.checking.derivation.typesetting import ACCENTS, GREEK, symbol
from reglab.checking.derivation.vocabulary import Vocabulary

MAX_CHARACTERS = 4000
MAX_LINES = 50
MAX_TOKENS = 300
"""In one expression."""
_OPERATORS = ("=", "+", "-", "*", "/")
Piece = tuple[bool, list[Token]]
"""Whether an equals sign comes before an expression, and its tokens."""


@dataclass
class Line:
    """One expression of a chain."""

    tree: Node
    start: int
    end: int
    follows: bool
    """Whether an equals sign joins it to the line before."""
    other_readings: Iterable[Node] = ()
    """Its less usual readings, which are parsed only if they are asked for."""
    defines: bool = False
    """Whether it gives the meaning of the student's own abbreviation, which is the line before."""


def _tokens(source: Text, known: Vocabulary, new: list[str]) -> Iterator[Token]:
    names = [*known.meanings, *new]
    # Where only sigma2 is declared, sigma is a name too, which the parser joins to its ^2.
    roots = {name[:-1]: name[:-1] for name in names if name.endswith("2") and name[:-1] in (*GREEK.values(), "s")}
    return tokens(source, {**spellings(*names), **roots})


def read_expression(text: str, known: Vocabulary) -> Node:
    """One expression that an author wrote."""
    found = [token for token in _tokens(normalised(text), known, []) if token.kind != "newline"]
    if not found:
        raise CannotCheck("An expression is empty.")
    return usual_reading(found, known)


def _pieces(found: list[Token]) -> Iterator[Piece]:
    """Cut the tokens into expressions: at `=`, `;` and `,`, and at the end of a row unless it runs on."""
    rows: list[list[Token]] = [[]]
    for token in found:
        if token.kind == "newline":
            rows.append([])
        else:
            rows[-1].append(token)
    piece: list[Token] = []
    follows, depth, after_gap = False, 0, False
    for row in rows:
        if row and piece:
            kinds = [token.kind for token in row]
            if kinds[0] == "=" and depth > 0:
                depth = 0
            runs_on = kinds[0] in _OPERATORS and (kinds[0] != "-" or not (after_gap or "=" in kinds))
            if not (runs_on or depth > 0 or piece[-1].kind in _OPERATORS):
                yield follows, piece
                piece, follows = [], False
        after_gap = not row
        for token in row:
            depth += (token.kind in CLOSING) - (token.kind in CLOSING.values())
            if depth > 0 or token.kind not in ("=", ";", ","):
                piece.append(token)
                continue
            if piece:
                yield follows, piece
            piece, follows = [], token.kind == "="
    if piece:
        yield follows, piece


def _with_abbreviations(typed: Text, known: Vocabulary) -> tuple[Text, list[str]]:
    """The text without its remarks, and the new names that stand alone before an equals sign, as in `M = I - H`."""
    source = without_remarks(typed, spellings(*known.meanings))
    letter = "|".join([*GREEK.values(), "[A-Z]{2,3}", "S_?[xy]{2}", "[A-Za-z]"])
    name = rf"((?:{letter})(?:_(?:{'|'.join(ACCENTS)}|[xy]{{2}}|[A-Z0]))?)(?:_i)?"
    # A name that is introduced in so many words is new, even if it differs from a symbol only by its case.
    introduced = re.findall(rf"\b(?i:let|write|define|put|set) +{name} *=", typed.text)
    taken = {*spellings(*known.meanings), *WORDS} - {"D", "V", "d", "e", "T", "delta", "P", *introduced}
    taken |= set(known.meanings)
    if "ell" not in taken and not re.search(r"(?m)^ *L ?(\(theta\))? *=", source.text):
        source = rewritten(source, r"\b(?:log|ln) ?L\b", "ell")
    # In `I(theta) = ...` and `MSE(T) = ...` the argument is only part of the name.
    for head, argument in re.findall(rf"(?m)(?:^|;) *{name} ?\((theta|mu|T|theta_hat)\) *=", source.text):
        if head not in {*taken, "V"} or (head, argument) == ("I", "theta"):
            source = rewritten(source, rf"\b{head} ?\({argument}\)", head)
            taken -= {head}
    names = [each for each in re.findall(rf"(?m)(?:^|[;,]) *{name} *=", source.text) if each not in taken]
    return source, [each for each in names if not (each.isupper() and each[1:] and taken.issuperset(each))]


def _defined_first(pieces: list[Piece], new: list[str]) -> list[Piece]:
    """The pieces, with an abbreviation that is given late, as after `where`, moved above the first chain to use it."""
    starts = [place for place, (follows, _) in enumerate(pieces) if not (follows and place)]
    chains: list[list[Piece]] = []
    for start, end in itertools.pairwise([*starts, len(pieces)]):
        name, *rest = (token.text for token in pieces[start][1])
        uses = [any(token.text == name for _, piece in chain for token in piece) for chain in chains]
        early = name in new and rest in ([], ["i"]) and any(uses) and chains[uses.index(True)][0][1][0].text != name
        chains.insert(uses.index(True) if early else len(chains), pieces[start:end])
    return [piece for chain in chains for piece in chain]


def read_lines(text: str, known: Vocabulary) -> Iterator[Line]:
    """The lines of an answer, one at a time, so that those before an error can still be judged."""
    source, new = _with_abbreviations(normalised(text), known)
    pieces = list(_pieces(list(_tokens(source, known, new))))
    if len(pieces) > MAX_LINES:
        raise CannotCheck(f"A derivation may have at most {MAX_LINES} lines.")
    naming: list[Token] = []
    for follows, piece in _defined_first(pieces, new):
        start, end = piece[0].start, piece[-1].end
        if len(piece) > MAX_TOKENS:
            raise CannotCheck(f"A line may have at most {MAX_TOKENS} symbols. Split it into parts.", start, end)
        undefined = [t for t in piece if t.kind == "name" and t.text in new and t.text not in known.meanings]
        if undefined == piece[:1] and not follows and not naming and [t.text for t in piece[1:]] in ([], ["i"]):
            naming = piece
            continue
        if undefined:
            raise CannotCheck("Say what this stands for before you use it.", undefined[0].start, undefined[0].end)
        trees = readings(piece, known)
        tree = next(trees)
        if naming:
            name, index = naming[0].text, "i" * len(naming[1:])
            if "".join(tree.free) != index or not follows:
                raise CannotCheck(
                    "An abbreviation and its meaning must have the same subscript: `i`, or none.", start, end
                )
            known = replace(known, meanings={**known.meanings, name: tree})
            yield Line(shown_as(tree, symbol(name, index), name), naming[0].start, naming[-1].end, False)
        yield Line(tree, start, end, follows, trees, defines=bool(naming))
        naming = []
