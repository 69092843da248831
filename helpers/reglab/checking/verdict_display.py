"""The one rendering of a verdict, as HTML and as plain text: for cards, feedback pages, the terminal and graders."""

import re
from collections.abc import Iterator

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from reglab.checking.prose import card_formula, card_line, card_prose
from reglab.checking.verdict import LOOKS, Row, Verdict

_RELATION = re.compile(r"\s*&?\s*(=|<|>|\\(?:[lgn]eq?|approx)(?![A-Za-z]))?(.*)", re.DOTALL)


def _relation_and_rest(row: Row) -> tuple[str, str]:
    found = _RELATION.fullmatch(row.latex)
    assert found
    return found[1] or "", found[2].strip()


def _is_chain(rows: list[Row]) -> bool:
    """Whether the rows are a chain, whose lines messages name by number, and not a problem's lettered parts."""
    return any(_relation_and_rest(row)[0] for row in rows)


templates = Environment(
    loader=PackageLoader("reglab.checking"), autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False
)
templates.filters.update(line=card_line, prose=card_prose, formula=card_formula, relation_and_rest=_relation_and_rest)
templates.globals.update(looks=LOOKS, is_chain=_is_chain)
_CARD = templates.get_template("card.html")


def verdict_html(verdict: Verdict, *, heading: str = "", aside: str = "") -> Markup:
    """The whole card, which needs no style sheet or script. `heading` replaces the status's own word."""
    return card_html(verdict.status, verdict, heading=heading, aside=aside)


def verdict_text(verdict: Verdict, *, heading: str = "", aside: str = "") -> str:
    """The whole card as plain text. Only its first line starts at the margin, whatever a student's text holds."""
    return card_text(verdict.status, verdict, heading=heading, aside=aside)


def card_html(look: str, content: Verdict, *, heading: str = "", body: str = "", aside: str = "") -> Markup:
    """A card with any of the LOOKS. `body` is Markdown of any length, and `aside` a last line in small print."""
    heading = heading or LOOKS[look][1]
    return Markup(_CARD.render(look=look, content=content, heading=heading, body=body, aside=aside))


def card_text(look: str, content: Verdict, *, heading: str = "", body: str = "", aside: str = "") -> str:
    """The plain-text twin of `card_html`."""
    symbol, word, _ = LOOKS[look]
    first = f"{symbol} {heading or word}. {content.message}".strip()
    parts = [first, body, *_working_lines(content), content.evidence, *content.notes, aside]
    lines = "\n".join(filter(None, parts)).splitlines()
    # A terminal would obey escape codes.
    return "\n  ".join("".join(letter if letter.isprintable() else " " for letter in line) for line in lines)


def _working_lines(content: Verdict) -> Iterator[str]:
    width = max((len(row.text) for row in content.rows if len(row.text) <= 60), default=0)
    numbered = _is_chain(content.rows)
    for number, row in enumerate(content.rows, 1):
        margin = f"{number:2} " if numbered else ""
        yield f"{margin}{LOOKS[row.look][0]} {row.text:{width}}   {row.note}".rstrip()
    for marked in content.code:
        yield marked.line
        yield f"{' ' * marked.start}{'^' * max(marked.end - marked.start, 1)} {marked.note}".rstrip()
