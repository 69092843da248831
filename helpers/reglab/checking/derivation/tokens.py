"""Split normalised text into names, numbers and marks."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reglab.checking.derivation.spelling import WORDS, Text

CLOSING = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """One name, number or mark, and its place in the typed text."""

    kind: str
    """One of name, word (built in), number, index (_i), letter (a bare i), unknown, newline, end, or the mark."""
    text: str
    start: int
    end: int
    spaced: bool = False
    """Whether a space comes before it."""


@functools.lru_cache(maxsize=128)
def spellings(*names: str) -> Mapping[str, str]:
    """The ways to type each name. An exact name wins over another name's variant, and so does a built-in word."""
    table: dict[str, str] = {}
    for name in names:
        other_case = name[0].swapcase() + name[1:] if len(name.split("_")[0]) == 1 else name
        subscripted = re.sub(r"(?<=[a-zA-Z])(?=\d)|(?<=^S)(?=[xy]{2}$)", "_", name)
        variants = [name, other_case, subscripted, name.replace("ell", "l")]
        if re.fullmatch("S[xy]{2}", name):
            variants.append(subscripted.upper())
        if f"{name.split('_')[0]}0" in names:  # beside mu0, the estimate mu_hat may keep the 0
            variants += [f"{name}_0", f"{name}0", name.replace("_", "0_"), name.replace("_", "_0_")] * ("_" in name)
        for variant in variants:
            table |= {variant: name, variant.replace("_", ""): name}
    return {text: name for text, name in table.items() if text not in WORDS} | {name: name for name in names}


def tokens(source: Text, names: Mapping[str, str]) -> Iterator[Token]:
    """The text's tokens. A run of letters is split into the longest names that are known, so `XY` is `X Y`."""
    text, place, spaced = source.text, 0, True
    pattern = re.compile(
        r"(\d+\.\d+|\.\d+|\d+)|_([ijk12]{1,2}(?!\d))|([A-Za-z]\w{0,30})|\*\*|\.T|\.\.\.|!=|[\s\S]", re.A
    )
    while found := pattern.match(text, place):
        kind, value, end = found[0], found[0], found.end()
        if found[1] or found[2]:
            kind, value = ("number", found[1]) if found[1] else ("index", found[2])
        elif found[3]:
            prefixes = (value[:length] for length in range(len(value), 0, -1))
            if known := next((prefix for prefix in prefixes if prefix in names or prefix in WORDS), ""):
                kind, value = ("name", names[known]) if known in names else ("word", WORDS[known])
                end = place + len(known)
            elif bare := re.match("[ijk]{1,2}", value):
                kind, value, end = "letter", bare[0], place + bare.end()
            else:
                kind = "unknown"
        kind = {"**": "^", "@": "*", ".T": "'", "!=": "≠", "\n": "newline"}.get(kind, kind)
        if not kind.isspace():
            yield Token(kind, value, source.spans[place][0], source.spans[end - 1][1], spaced)
        place, spaced = end, kind.isspace()
