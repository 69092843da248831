"""A whole answer as chains of expressions that are joined by equals signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reglab.checking.derivation.expressions import Node, Slip, shown_as
from reglab.checking.derivation.parsing import CLOSING, Vocabulary, readings
from reglab.checking.derivation.spelling import WORDS, Text, Token, normalised, spellings, tokens
from reglab.checking.derivation.typesetting import ACCENTS, GREEK, symbol

MAX_CHARACTERS = 4000
MAX_LINES = 50
MAX_TOKENS = 300
"""In one expression."""
_OPERATORS = ("=", "+", "-", "*", "/")


@dataclass
class Line:
    """One expression of a chain."""

    tree: Node
    start: int
    end: int
    follows: bool
    """Whether an equals sign joins it to the line before."""
    other_readings: Iterator[Node]
    defines: bool = False
    """Whether it gives the meaning of the student's own abbreviation, which is the line before."""


def _tokens(source: Text, known: Vocabulary, new: list[str]) -> Iterator[Token]:
    names = [*known.meanings, *new]
    # Where only sigma2 is declared, sigma is a name too, which the parser joins to its ^2.
    roots = {name[:-1]: name[:-1] for name in names if name.endswith("2") and name[:-1] in (*GREEK.values(), "s")}
    return tokens(source, spellings(names) | roots)


def read_expression(text: str, known: Vocabulary) -> Node:
    """One expression that an author wrote."""
    found = [token for token in _tokens(normalised(text), known, []) if token.kind != "newline"]
    if not found:
        raise Slip("An expression is empty.")
    return next(readings(found, known))


def _pieces(found: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
    """Each expression's tokens, and whether an equals sign comes before it."""
    rows: list[list[Token]] = [[]]
    for token in found:
        if token.kind == "newline":
            rows.append([])
        else:
            rows[-1].append(token)
    piece: list[Token] = []
    sign, depth, after_gap = None, 0, False
    for row in rows:
        if row and piece:
            kinds = [token.kind for token in row]
            if kinds[0] == "=" and depth > 0:
                depth = 0
            runs_on = kinds[0] in _OPERATORS and (kinds[0] != "-" or not (after_gap or "=" in kinds))
            if not (runs_on or depth > 0 or piece[-1].kind in _OPERATORS):
                yield sign is not None, piece
                piece, sign = [], None
        after_gap = not row
        for token in row:
            depth += (token.kind in CLOSING) - (token.kind in CLOSING.values())
            if depth > 0 or token.kind not in ("=", ";", ","):
                piece.append(token)
                continue
            if piece:
                yield sign is not None, piece
            piece, sign = [], token if token.kind == "=" else None
    if piece:
        yield sign is not None, piece


def _abbreviations(source: Text, known: Vocabulary) -> list[str]:
    """The new names that stand alone before an equals sign, as in `M = I - H`."""
    taken = {*spellings(known.meanings), *WORDS} - {"D", "V", "d", "e", "T", "delta"}
    letter = "|".join([*GREEK.values(), "[A-Z]{2,3}", "S_?[xy]{2}", "[A-Za-z]"])
    pattern = rf"(?m)^ *((?:{letter})(?:_(?:{'|'.join(ACCENTS)}|[xy]{{2}}))?)(?:_i)? *="
    names = [name for name in re.findall(pattern, source.text) if name not in taken]
    return [name for name in names if not (name.isupper() and name[1:] and taken.issuperset(name))]


def read_lines(text: str, vocabulary: Vocabulary) -> Iterator[Line]:
    """The lines of an answer, one at a time, so that those before a slip can still be judged."""
    source = normalised(text)
    known = replace(vocabulary, meanings=dict(vocabulary.meanings))
    new = _abbreviations(source, known)
    pieces = list(_pieces(list(_tokens(source, known, new))))
    if len(pieces) > MAX_LINES:
        raise Slip(f"A derivation may have at most {MAX_LINES} lines.")
    naming: list[Token] = []
    for follows, piece in pieces:
        start, end = piece[0].start, piece[-1].end
        if len(piece) > MAX_TOKENS:
            raise Slip(f"A line may have at most {MAX_TOKENS} symbols. Split it into parts.", start, end)
        undefined = [t for t in piece if t.kind == "name" and t.text in new and t.text not in known.meanings]
        if undefined == piece[:1] and not follows and not naming and [t.text for t in piece[1:]] in ([], ["i"]):
            naming = piece
            continue
        if undefined:
            raise Slip("Say what this stands for before you use it.", undefined[0].start, undefined[0].end)
        trees = readings(piece, known)
        tree = next(trees)
        if naming:
            name, index = naming[0].text, "i" * len(naming[1:])
            if "".join(tree.free) != index or not follows:
                raise Slip("An abbreviation and its meaning must have the same subscript: `i`, or none.", start, end)
            known.meanings[name] = tree
            yield Line(shown_as(tree, symbol(name, index), name), naming[0].start, naming[-1].end, False, iter(()))
        yield Line(tree, start, end, follows, trees, defines=bool(naming))
        naming = []
