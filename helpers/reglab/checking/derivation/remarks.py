"""Tell the mathematics in an answer from the English around it, which is never judged."""

import difflib
import itertools
import re
from collections.abc import Collection, Iterable, Iterator

from reglab.checking.derivation.spelling import WORDS, Text

_WORD = re.compile(r"(?<![\w^'])(?:i\.e\.|e\.g\.|i\.i\.d\.|LIE\b|[A-Za-z][a-z]+(?:'s)?(?![\w(\[{^']))")
# Words that are short, or that could be taken for a product of symbols.
_COMMON = re.compile(
    r"a[nst]|and|any|all|are|b[ey]|but|can|def|do|for|ha[sd]|i[efnst]|its|let|no[tw]?|o[fnr]|put|se[et]|so|the[ny]?"
    r"|th(is|at|us)|to|up|use|via|we|which|with|equals|\w\..+",
    re.I,
)
# Words after which an equation is a new claim, and not a reason for the last step.
_LEADS_ON = re.compile(
    r"\b(so|then|hence|thus|therefore|but|while|we (get|have|obtain)|follows|giv|impl)|\w\w\. |^ *\. ", re.I
)
_JOINS = re.compile(r"\W*(and|also)?\W*", re.I)
# Words that may stand before the first expression of a chain.
_INTRODUCES = re.compile(
    r"(:|\b(so|then|hence|thus|therefore|now|first|next|finally|also|and|but|with|from|have|get|gives|is|consider"
    r"|compute),?) *$",
    re.I,
)
# Words after which an equation only states the goal.
_ANNOUNCES = re.compile(r"\b(claim|goal|want|wts|(to|must|will|shall) (show|prove))\b|^\W*(we )?(show|prove)\b", re.I)
# Words after which an equation is a reason.
_CITES = re.compile(r"\b(since|because|as|us(e|ing)|substitut\w+|plug\w*( in)?)( that)? *$", re.I)
_DEFINITION = re.compile(r" *(?![ijk] *=)[A-Za-z]\w* *=")
# A claim about some indices only, such as "for i != j", which is not judged.
_SOME_INDICES = re.compile(r"\b(for|if|when|whenever|unless)( all)? +[ijk] *(≠|!=|=) *[ijk]\b")


def without_remarks(source: Text, names: Iterable[str]) -> Text:
    """The mathematics alone, with a `;` wherever words part one chain from the next."""
    text, spans = "", []
    for start, end, apart in _mathematics(source.text, {*names, *WORDS}):
        if start < end:
            text += " ;"[apart] + source.text[start:end]
            spans += [source.spans[start], *source.spans[start:end]]
    return Text(text, spans)


def _mathematics(text: str, spellings: Collection[str]) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each stretch of mathematics, and whether words part it from the one before."""
    english = _English(spellings)
    place, definitions = 0, []
    for line in text.split("\n"):
        continued = text[place + len(line) :].lstrip().startswith("=")
        continuing = text[:place].rstrip().endswith(("=", "+", "-"))
        outer, asides = _outermost(line), []
        for group in re.finditer(r"(?<![^\s=])[(\[{]~+[)\]}]", outer):
            if english.is_aside(line[group.start() + 1 : group.end() - 1]):
                outer = outer[: group.start()] + " " * len(group[0]) + outer[group.end() :]
                asides.append(group.span())
        words = english.words(outer)
        runs = _runs(outer, words, continued, continuing) if words else [(0, len(outer.rstrip(" .,;")), False)]
        for start, end, apart in runs:
            if apart and re.search(r"\bwhere +$", outer[: start + 1]) and _DEFINITION.match(outer, start):
                definitions.append((place + start, place + end, True))  # last, since the chain may go on below
                continue
            edges = [start, *(edge for aside in asides if start <= aside[0] < end for edge in aside), end]
            for first, last in zip(edges[::2], edges[1::2], strict=True):
                yield place + first, place + last, apart and first == start
        place += len(line) + 1
        yield place - 1, min(place, len(text)), False
    yield from definitions


def _runs(line: str, words: list[re.Match[str]], continued: bool, continuing: bool) -> Iterator[tuple[int, int, bool]]:
    """The equations among a line's words, but for those that only announce the goal or give a reason for a step."""
    if _SOME_INDICES.search(line) and not line.lstrip().startswith("="):
        return
    marks = re.finditer(r"[,;:]|(?<!\.)\.(?!\S)|<?--+(?= *[A-Za-z]{3})|<-", line)
    breaks = sorted([(0, 0), *(found.span() for found in (*words, *marks)), (len(line), len(line))])
    begun, in_reason, done = False, False, 0
    for (_, start), (end, _) in itertools.pairwise(breaks):
        run, said = line[start:end], line[done:start]
        if any(word.start() == end for word in words):
            # A remark may be set off by a dash, or by a wide space if it begins with a symbol.
            run = re.sub(r"(?<=[^-+*/=\s])(  +[\w(][^=]*(?<! )| +[-|]) $", "", run) if run.strip(" =") else run
        if _ANNOUNCES.search(said) and not begun:
            return
        if "=" in run:
            if begun and not _JOINS.fullmatch(said):
                in_reason = not (_LEADS_ON.search(said) or (said.endswith("where") and _DEFINITION.match(run)))
            done = end
            # Between two lines of a chain, an equation may be only the reason for the next step.
            between = continued and not begun and "=" not in line[end:] and said.strip() and run.split()[0] != "="
            if in_reason or (between and (_CITES.search(said) or line[end:].rstrip().endswith((",", ":")))):
                continue
            label = re.search(r"([A-Za-z]+) *$", said)
            follows = run.lstrip().startswith("=")
            if follows and label and not _COMMON.fullmatch(label[1]):  # as in `cross term = ...`
                yield start + run.index("=") + 1, start + len(run), True
            else:
                yield start, start + len(run), bool(said.strip()) and not follows
            begun = True
        elif not begun and run.strip():
            opens_chain = (
                continued and re.search(r"[(\[]", run) and not line[end:].strip(" .,") and _INTRODUCES.search(said)
            )
            if opens_chain or (not said.strip() and (continuing or (continued and re.search(r"[(\[]", run)))):
                yield start, start + len(run), bool(said.strip())
                begun, done = True, end


def _outermost(text: str) -> str:
    """The text with `~` for whatever is inside brackets."""
    depth, kept = 0, []
    for character in text:
        depth = max(depth - (character in ")]}"), 0)
        kept.append("~" if depth else character)
        depth += character in "([{"
    return "".join(kept)


class _English:
    """Tells words of English from the symbols of one exercise."""

    def __init__(self, spellings: Collection[str]) -> None:
        self.long = [each for each in spellings if len(each) > 3]
        self.pieces = {*spellings, *"ijk"} - {"e", "d", "t"}

    def is_symbols(self, word: str) -> bool:
        """Whether a word is symbols run together, as `dtheta` and `Meps` are, or is a symbol misspelt."""
        ends = {0, int(word[0].isupper() or word[0] == "d")}
        for end in range(1, len(word) + 1):
            ends |= {end for start in ends if word[start:end] in self.pieces}
        return len(word) in ends or bool(difflib.get_close_matches(word, self.long, 1, 0.8))

    def words(self, text: str) -> list[re.Match[str]]:
        """The words of English. One alone beside an operator is an unknown symbol, which the parser will mark."""
        found = [
            word
            for word in _WORD.finditer(text)
            if _COMMON.fullmatch(word[0]) or (2 < len(word[0]) < 30 and not self.is_symbols(word[0]))
        ]
        if len(found) == 1 and not _COMMON.fullmatch(found[0][0]):
            before, after = text[: found[0].start()], text[found[0].end() :]
            if re.search(r"(?<![-<])[-+*/=] *$", before) or re.match(r" *[-+*/]", after):
                return []
        return found

    def is_aside(self, inside: str) -> bool:
        """Whether a bracket holds a reason, as `(H is symmetric)` and `(H X = X)` do."""
        outer = _outermost(inside)
        return bool(self.words(outer)) or ("=" in outer and "|" not in outer.partition("=")[0])
