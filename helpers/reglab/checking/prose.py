"""Markdown and LaTeX, anyone's, as HTML and MathML that need no script and can hold none."""

import contextlib
import functools
import re
from collections.abc import Callable
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA = 3000
MAX_PROSE = 50_000
_TAGS = "p br hr em strong s code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td img div span"
_MATH_TAGS = (
    "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose "
    "msub msup msubsup munder mover munderover mtable mtr mtd"
)
_MATH_ATTRIBUTES = (
    "display displaystyle scriptlevel mathvariant stretchy symmetric largeop movablelimits form accent accentunder "
    "linethickness lspace rspace minsize maxsize columnspan"
)
_MATH_STYLES = "font-family text-align justify-items padding-left padding-right border-left border-right border-top"
# Chromium lays out mathematics well only in a font made for it, and on Linux it looks for just one by itself.
_MATH_FONTS = "'Latin Modern Math', 'STIX Two Math', 'Cambria Math', 'Noto Sans Math', 'DejaVu Math TeX Gyre', math"
_PRIMED = re.compile(r"<msup>(<mi>[^<]*</mi>)<mo>([′″‴])</mo></msup>")
_MACRO = re.compile(r"\\([egx]?def|let|(re)?new(command|environment)|provide|Declare)")
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]*")
_WITH_SPARE = Markup(
    '<span style="display: none; all: unset">{}</span><math style="display: none"><annotation>{}</annotation></math>'
)
_cleaner = nh3.Cleaner(
    tags={*_TAGS.split(), *_MATH_TAGS.split()},
    attributes={
        "img": {"src", "alt"},
        "mspace": {"width"},
        "mtd": {"style"},
        "*": set(_MATH_ATTRIBUTES.split()),
    },
    filter_style_properties=set(_MATH_STYLES.split()),
    set_tag_attribute_values={"math": {"style": f"font-family: {_MATH_FONTS}"}},
    url_schemes={"data"},
    # A picture from the web would tell its owner who is marking, and would not show offline.
    attribute_filter=lambda tag, name, value: value if name != "src" or _PICTURE.fullmatch(value) else None,
)
_converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


@functools.lru_cache(maxsize=4096)
def raw_mathml(latex: str, block: bool) -> str:
    """LaTeX as MathML that has not been cleaned, or as code if it cannot be read."""
    # Macros can expand without end.
    if len(latex) <= MAX_FORMULA and not _MACRO.search(latex):
        # Python's strings can hold half of a surrogate pair, which cannot be passed on.
        with contextlib.suppress(LatexError, UnicodeEncodeError):
            mathml = _converter.convert_with_local_state(latex, displaystyle=block)
            # A font's prime is small and raised already, and as a superscript Chromium would leave only a speck.
            return _PRIMED.sub(r'<mrow>\1<mo lspace="0.05em" rspace="0">\2</mo></mrow>', mathml)
    return f"<code>{escape(latex)}</code>"


def card_formula(latex: str, block: bool = False) -> Markup:
    """A formula for a cell's output, which stays readable after JupyterLab has sanitised it.

    In a notebook that it does not trust, JupyterLab drops MathML's tags and any `all` rule. The MathML's text is then
    hidden, and the LaTeX is left bare for JupyterLab's own typesetter.
    """
    dollars = "$$" if block else "$"
    return _WITH_SPARE.format(Markup(_cleaner.clean(raw_mathml(latex, block))), dollars + latex + dollars)


def markdown_parser(typeset: Callable[[str, bool], str]) -> MarkdownIt:
    """A Markdown parser that hands each formula to `typeset`."""

    def between_dollars(latex: str, options: dict[str, Any]) -> str:
        return str(typeset(latex, bool(options["display_mode"])))

    parser = MarkdownIt("js-default")
    parser.use(dollarmath_plugin, renderer=between_dollars, double_inline=True, allow_labels=False)
    return parser.use(amsmath_plugin, renderer=lambda latex: str(typeset(latex, True)))


def _spell_out_links(state: StateCore) -> None:
    """No link is live, so its address follows its words as text. One to a neighbouring file would mean nothing."""
    for block in state.tokens:
        address = ""
        for token in block.children or []:
            if token.type == "link_open":
                address = "" if token.info == "auto" else str(token.attrs["href"])
            elif token.type == "link_close" and ":" in address:
                token.type, token.content = "text", f" ({address})"


_markdown = markdown_parser(raw_mathml)
_markdown.core.ruler.push("spell_out_links", _spell_out_links)
# Without links and pictures, Markdown gives nothing that needs cleaning.
_card_markdown = markdown_parser(card_formula).disable(["link", "image", "autolink", "reference"])


def card_line(text: str) -> Markup:
    """A sentence or two of Markdown and mathematics for a card, with no paragraph around it."""
    return Markup(_card_markdown.renderInline(text))


def card_prose(text: str) -> Markup:
    """Paragraphs, lists, tables and code for a card."""
    return Markup(_card_markdown.render(text))


def prose(text: str) -> Markup:
    """Anyone's Markdown, with its attached pictures, for a page of ours."""
    return _remembered(text) if len(text) < 5000 else _rendered(text)


def _rendered(text: str) -> Markup:
    # The parser reads an address one character at a time, so each picture is set aside, and put back once.
    pictures: dict[str, str] = {}

    def set_aside(picture: re.Match[str]) -> str:
        stand_in = f"data:image/png;base64,{len(pictures)}"
        pictures[stand_in] = picture[0]
        return stand_in

    words = _PICTURE.sub(set_aside, text)
    if len(words) > MAX_PROSE:
        shown = (Markup('<img src="{}" alt="An attached picture">').format(picture) for picture in pictures.values())
        return Markup("<pre>{}</pre>").format(words) + Markup().join(shown)
    html = _cleaner.clean(_markdown.render(words))
    return Markup(_PICTURE.sub(lambda stand_in: pictures.pop(stand_in[0], stand_in[0]), html))


_remembered = functools.lru_cache(maxsize=2048)(_rendered)


def formula(latex: str) -> Markup:
    """Anyone's LaTeX, on a line of its own."""
    return Markup(_cleaner.clean(raw_mathml(latex, True)))


def inert_markdown(text: str) -> str:
    """Rendered already, on one line, so that a page's own Markdown and MathJax find nothing more to do."""
    html = str(prose(text)).replace("\n", "&#10;").replace("\r", "")
    html = re.sub(r"[$\\`*_\[]", lambda found: f"&#{ord(found[0])};", html)
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
