"""Cards in a notebook: a verdict, a hint or a solution, as HTML with a plain-text twin."""

from collections.abc import Sequence

from IPython.display import display

from reglab.checking.verdict import Verdict
from reglab.checking.verdict_display import card_html, card_text, verdict_html, verdict_text


def show(html: str, text: str) -> None:
    """Put HTML in the cell's output, with the text for places that show none."""
    display({"text/html": str(html), "text/plain": text}, raw=True)


def show_card(
    look: str,
    message: str = "",
    *,
    heading: str = "",
    body: str = "",
    notes: Sequence[str] = (),
    evidence: str = "",
    aside: str = "",
) -> None:
    """Show a card with one of the LOOKS. All is Markdown but `evidence`, and only `body` may have paragraphs."""
    content = Verdict("blank", message, evidence=evidence, notes=list(notes))
    extras = {"heading": heading, "body": body, "aside": aside}
    show(card_html(look, content, **extras), card_text(look, content, **extras))


def show_verdict(verdict: Verdict, *, heading: str = "", aside: str = "") -> None:
    """Show a verdict's card."""
    show(verdict_html(verdict, heading=heading, aside=aside), verdict_text(verdict, heading=heading, aside=aside))
