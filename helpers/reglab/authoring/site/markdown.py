"""A notebook's or the manual's Markdown as the website's HTML, with its mathematics typeset and its code coloured."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import pygments
from jinja2 import Environment, PackageLoader
from markdown_it.token import Token
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from reglab.authoring.site.flowchart import arrows
from reglab.checking.prose import markdown_parser, raw_mathml

LONG_FORMULA = 30
SIGN = r"(?<=\s)(?:[=+]|\\approx)(?=\s)"
_GAP = r"\\qquad\b"
_BRACKET = r"(?P<opens>\\left\b|\\begin\b|[{(\[])|(?P<closes>\\right\b|\\end\b|[})\]])"
_THEN_PUNCTUATION = re.compile(r"</math></span></span>([.,;:?)]+)")
templates = Environment(
    loader=PackageLoader("reglab.authoring.site"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
parts: Any = templates.get_template("parts.html").module


def markdown_html(text: str, addresses: Mapping[str, str]) -> Markup:
    """Markdown as HTML, in which a link leads to its file's place in `addresses`, or else becomes plain words."""
    html = _markdown.render(text, {"addresses": addresses})
    # Otherwise a line could start with the full stop that follows a formula.
    return Markup(_THEN_PUNCTUATION.sub(r"</math>\1</span></span>", html))


def code_html(source: str, language: str = "python") -> Markup:
    """A block of code, in colour if the language is known."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return Markup(pygments.highlight(source, lexer, HtmlFormatter()))


def anchor(heading: str) -> str:
    """The id of a heading. Jupyter's and GitHub's anchors for that heading give the same one."""
    return re.sub(r"[^\w-]", "", heading.strip().lower().replace(" ", "-"))


def cut_before(sign: str, latex: str) -> list[str]:
    """A long formula in pieces, cut wherever the pattern `sign` is found outside all brackets."""
    depth, cuts = 0, [0]
    # A change of style would not reach the later pieces.
    may_cut = len(latex) > LONG_FORMULA and "style" not in latex
    for found in re.finditer(f"{_BRACKET}|{sign}", latex if may_cut else ""):
        depth += bool(found["opens"]) - bool(found["closes"])
        if not depth and not found.lastgroup:
            cuts.append(found.start())
    return [latex[start:end] for start, end in zip(cuts, [*cuts[1:], len(latex)], strict=True)]


def _typeset(latex: str, block: bool) -> str:
    """Browsers never break a line inside MathML, so a long formula is set as pieces that a phone can wrap."""

    def pieces(clause: str) -> list[Markup]:
        first, *rest = cut_before(SIGN, clause)
        # The empty group keeps the space before the sign.
        return [Markup(raw_mathml(piece, block)) for piece in [first, *(f"{{}} {piece}" for piece in rest)]]

    if block:
        return parts.display([pieces(re.sub(f"^{_GAP}", "", clause)) for clause in cut_before(_GAP, latex)])
    return parts.formula(pieces(latex))


def _address(link: str, addresses: Mapping[str, str]) -> str | None:
    """Where a link leads on the site, or None if the site lacks that file."""
    split = urlsplit(link)
    if split.scheme or split.netloc:
        return link
    page = addresses.get(PurePosixPath(unquote(split.path)).name) if split.path else ""
    return None if page is None else quote(page) + (f"#{anchor(unquote(split.fragment))}" if split.fragment else "")


def _link_open(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    if address := _address(str(tokens[at].attrs["href"]), env["addresses"]):
        tokens[at].attrs["href"] = address
    else:
        tokens[at].hidden = next(token for token in tokens[at:] if token.type == "link_close").hidden = True
    return renderer.renderToken(tokens, at, options, env)


def _image(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    address = _address(str(tokens[at].attrs["src"]), env["addresses"]) or ""
    return parts.image(address, tokens[at].content, elsewhere=bool(urlsplit(address).netloc))


def _fence(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    source, language = tokens[at].content, tokens[at].info.strip()
    steps = arrows(source) if language == "mermaid" else []
    return parts.flowchart(steps) if steps else code_html(source, language)


def _header_cell(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    if not tokens[at + 1].content:  # A screen reader would announce a header with no words.
        tokens[at].tag = tokens[at + 2].tag = "td"
    only_formula = [child.type for child in tokens[at + 1].children or ()] == ["math_inline"]
    return renderer.renderToken(tokens, at, options, env) + (str(parts.column_of()) if only_formula else "")


_markdown = markdown_parser(_typeset).disable("replacements")
_markdown.options.update(html=True, typographer=True)
for _name, _rule in {"link_open": _link_open, "image": _image, "fence": _fence, "th_open": _header_cell}.items():
    _markdown.add_render_rule(_name, _rule)
_markdown.add_render_rule("table_open", lambda *_: '<div class="table-wrapper"><table>')
_markdown.add_render_rule("table_close", lambda *_: "</table></div>\n")
