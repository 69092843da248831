"""Cards: a verdict, a hint or the lesson's standing, as HTML with a plain-text twin."""

import re
from collections.abc import Mapping, Sequence

from IPython.display import display
from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.checking.verdict import LOOKS, Status, Verdict, points

# One pattern for both, so that a power inside a code span is never read as bold.
_SPAN = re.compile(r"`([^`]+)`|(?<![\w)\]])\*\*(?=[\w(`$])(.+?)\*\*")


def inline(text: str) -> Markup:
    """Code spans and bold. Mathematics between dollar signs is left for the page to typeset."""

    def tagged(span: re.Match[str]) -> str:
        code, bold = span.groups()
        return f"<code>{code}</code>" if code else f"<strong>{_SPAN.sub(tagged, bold)}</strong>"

    return Markup(_SPAN.sub(tagged, str(escape(text))))


_templates = Environment(loader=PackageLoader("reglab.checking"), autoescape=True, trim_blocks=True)
_templates.filters["inline"] = inline
_CARD = _templates.get_template("card.html")


def show_card(
    look: str,
    message: str,
    *,
    heading: str = "",
    notes: Sequence[str] = (),
    evidence: str = "",
    latex: str = "",
    aside: str = "",
) -> None:
    symbol, word, colour = LOOKS[look]
    heading = heading or word
    html = _CARD.render(
        look=look, symbol=symbol, heading=heading, colour=colour, message=message,
        notes=notes, evidence=evidence, latex=latex, aside=aside,
    )  # fmt: skip
    text = "\n".join(filter(None, [f"{symbol} {heading}. {message}", *notes, evidence, aside]))
    display({"text/html": html, "text/plain": text}, raw=True)


def show_verdict(verdict: Verdict, key: Key) -> None:
    message, aside = verdict.message, ""
    if verdict.status == "blank":
        message = "Write your answer in the cell above, run that cell, then run this one."
    elif verdict.status == "to_mark":
        message = "Your answer has the right form. Whether it is right is decided when you hand in."
    if verdict.status not in ("correct", "to_mark"):
        aside = f'For a nudge, run `hint("{key.name}")` in a new cell.'
    show_card(verdict.status, message, notes=verdict.notes, evidence=verdict.evidence, latex=verdict.latex, aside=aside)


def show_progress(keys: list[Key], verdicts: Mapping[str, Verdict]) -> None:
    def look(key: Key) -> Status | str:
        if kind_of(key).by_hand:
            return "to_mark"
        return verdicts[key.name].status if key.name in verdicts else "unchecked"

    automatic = [key for key in keys if key.truth]
    earned = sum(points(verdicts[key.name], key) for key in automatic if key.name in verdicts)
    total = sum(key.points for key in automatic)
    heading = f"{earned:g} of {total:g} checked points"
    rows = [(key, *LOOKS[look(key)]) for key in keys]
    html = _templates.get_template("progress.html").render(heading=heading, earned=earned, total=total, rows=rows)
    lines = [f"{symbol} {key.position}. {key.title}: {word}" for key, symbol, word, _ in rows]
    display({"text/html": html, "text/plain": "\n".join([heading, *lines])}, raw=True)
