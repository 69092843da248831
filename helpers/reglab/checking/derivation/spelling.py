"""Rewrite the LaTeX, Unicode and Python spellings of a thing as one plain spelling."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from reglab.checking.derivation.typesetting import ACCENTS, GREEK


class Text(NamedTuple):
    """Rewritten text, with the span of the original from which each character came."""

    text: str
    spans: list[tuple[int, int]]


_SYNONYMS = {
    "E": "E Expect", "Var": "Var var VAR V", "Cov": "Cov cov COV", "Corr": "Corr corr Cor cor", "SD": "SD sd",
    "tr": "tr Tr trace Trace", "inv": "inv solve", "transpose": "transpose", "diag": "diag",
    "log": "log ln", "exp": "exp",
    "sqrt": "sqrt", "abs": "abs", "norm": "norm", "mean": "mean", "sum": "sum Sum SUM Sigma", "prod": "prod Prod",
    "frac": "frac", "d": "d partial", "diff": "diff D", "grad": "grad nabla", "e": "e", "pi": "pi", "I": "I",
    "rank": "rank", "T": "T", "delta": "delta",
}  # fmt: skip
WORDS = {spelling: word for word, spellings in _SYNONYMS.items() for spelling in spellings.split()}
_CHARACTERS = {
    **GREEK, "ϵ": "eps", "ϑ": "theta", "µ": "mu", "ϕ": "phi", "∑": " sum", "∏": " prod", "Π": " prod", "∂": " d",
    "∇": " grad", "√": " sqrt", "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "÷": "/", "′": "'",
    "’": "'", "″": "''", "⊤": "T", "∣": "|", "‖": "||", "∥": "||", "𝔼": "E", "½": "(1/2)", "…": "...", "⋯": "...",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "_hat", "\N{COMBINING MACRON}": "_bar", "\N{COMBINING OVERLINE}": "_bar",
    "\N{COMBINING TILDE}": "_tilde", "\N{ZERO WIDTH SPACE}": "", "¼": "(1/4)", "≡": "=", "≔": "=", "≜": "=",
    "—": " -- ", "←": " -- ", "∵": " since ", **dict.fromkeys("⇒⟹⇔⟺→∴", " so "), **dict.fromkeys("∎□■✓✔•", " "),
}  # fmt: skip
_COMMANDS = {
    "cdot": "*", "times": "*", "mid": "|", "vert": "|", "lvert": "|", "rvert": "|", "Vert": "||", "lVert": "||",
    "rVert": "||", "top": "T ", "intercal": "T ", "prime": "'", "neq": "≠", "ne": "≠", "dfrac": "frac",
    "tfrac": "frac", "ldots": "...", "cdots": "...", "dots": "...", "because": " since ", "quad": "   ", "qquad": "   ",
    "forall": " for all ", **dict.fromkeys(["equiv", "coloneqq", "triangleq"], "="),
    **dict.fromkeys(["approx", "sim", "propto", "le", "leq", "ge", "geq"], "≈"),
    **dict.fromkeys(["implies", "iff", "Rightarrow", "Longrightarrow", "Leftrightarrow", "therefore"], " so "),
    **dict.fromkeys(["qed", "square", "blacksquare", "Box", "checkmark", "nonumber", "notag", "boxed"], " "),
}  # fmt: skip
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
# What Python makes of a backslash and a letter, and the LaTeX commands that begin with that letter.
_ESCAPES = {
    "\t": "t(?=heta|op|imes|ext|au|ilde|frac|r[({ ])", "\r": "r(?=ight|ho|[vV]ert)", "\n": r"n(?=abla|eq\b)",
    "\b": "b", "\v": "v", "\f": "f", "\a": "a",
}  # fmt: skip


def with_backslashes(text: str) -> str:
    r"""The text as it was typed, where Python took the start of \theta or \bar for an escape."""
    for character, rest in _ESCAPES.items():
        text = re.sub(character + rest[1:], rf"\\{rest[0]}", text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def rewritten(old: Text, pattern: str, new: str | Callable[[re.Match[str]], str]) -> Text:
    """The text with each match replaced."""
    pieces, spans, done = [], [], 0
    for found in re.finditer(pattern, old.text):
        start, end = found.span()
        piece = new if isinstance(new, str) else new(found)
        # Padding must not make a wide space, which sets off a remark.
        if piece[:2].strip() and old.text[start - 1 : start] == " ":
            piece = piece.removeprefix(" ")
        if piece[-2:].strip() and old.text[end : end + 1] == " ":
            piece = piece.removesuffix(" ")
        pieces += [old.text[done:start], piece]
        spans += old.spans[done:start] + [(old.spans[start][0], old.spans[end - 1][1])] * len(piece)
        done = end
    return Text("".join(pieces) + old.text[done:], spans + old.spans[done:]) if pieces else old


def _character(found: re.Match[str]) -> str:
    if found[0] == "≠":
        return "≠"
    parts = found[0] if found[0] in _CHARACTERS else unicodedata.normalize("NFKD", found[0])
    return "".join(_CHARACTERS.get(part, part) for part in parts)


def _script(found: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKD", found[0]).replace("−", "-")
    if found[1]:
        return f"_{plain} "
    return "".join(f"^{{{part}}}" for part in re.split("(T)", plain) if part)


def normalised(typed: str) -> Text:
    """The text in plain ASCII spelling, without its comments and LaTeX layout."""
    text = Text(typed, [(place, place + 1) for place in range(len(typed))])
    accent = rf"(?:wide)?({'|'.join(ACCENTS)}|overline)"
    rules: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
        # R's matrix product, then comments, the numbers of lines, and references to them.
        (r"%\*%", "*"),
        (r"(?:#|%|//|\\tag).*", ""),
        (r"(?m)^[ \t]*(?:\(\d+\)|\d+[.):]|\([a-c]\)|\(i+\)) +(?![-+*/^])|\bQED\b|\bQ\.E\.D\.|`|\t", " "),
        (r"(?m)(?<=  )\((?:\d|\*+)\) *$|(?:(?<=[bB]y)|(?<=[fF]rom)|(?<=and)|(?<=[uU]sing)) \((?:\d|\*+)\)", ","),
    ]
    if not typed.isascii():  # Unicode subscripts and superscripts, then all other characters.
        rules += [("([₀-₉ᵢⱼₖₙₚₓ]+)|[⁰¹²³⁴-⁹⁻ᵀⁿ]+", _script), (r"[^\x00-\x7f]", _character)]
    if re.search(r"[\\$&]", typed):
        rules += [
            # LaTeX: annotations and words in a formula, and fractions with no braces.
            (rf"\\(?:overset|stackrel|underset) *{_GROUP} *(?:\{{ *= *\}}|=)", "="),
            (rf"\\(?:under|over)brace *({_GROUP}) *[_^] *(?:{_GROUP}|\w)", lambda m: m[1]),
            (r"\\(?:text[a-z]*|mbox) *\{([^{}]*[ (][^{}]*)\}", lambda m: f" {m[1]} "),
            (r"\\[dt]?frac *(\d) *(\w)", lambda m: f"frac{{{m[1]}}}{{{m[2]}}}"),
            # Layout, sizes, spaces and fonts.
            (r"\\\\|&&|\\(?:begin|end|label)\{[\w:]+\*?\}", "   "),
            (r"\\(?:left|right|[bB]igg?[lrm]?|middle|displaystyle|limits)(?![a-zA-Z])", " "),
            (r"\\[,;:! \[\]()]|[$&]", " "),
            (r"\\(?:math[a-z]+|operatorname|text[a-z]*|boldsymbol|bm) *(?:\{ *(\\?\w+) *\})?", _unstyled),
            # Escaped brackets, accents, and all other commands.
            (r"\\[{}|]", lambda m: {"{": "(", "}": ")", "|": "||"}[m[0][1]]),
            (rf"\\{accent} *(?:\{{ *\\?([A-Za-z]+)(_\w)? *\}}|\\([A-Za-z]+)|([A-Za-z]))", _accented),
            (r"\\([A-Za-z]+)", lambda m: _COMMANDS.get(m[1], m[1])),
        ]
    rules += [
        # hat(theta) as theta_hat, then other names for eps, sigma^2 and a transpose.
        (rf"(?<![A-Za-z_]){accent}(?:\( *([A-Za-z]+)(_\w)? *\)|_([A-Za-z]+)()?)", _accented),
        (r"(?:var)?epsilon", "eps"),
        (r"sigma(?:2|_?sq)\b", "sigma^2"),
        (r"(?<=\^)t\b|(?<=\^\{)t(?=\})", "T"),
        (r"\bt(?=\()", "transpose"),
        # Subscripts: i = 1 to n as _i, those that say nothing (||x||_2, 0_n), I_{n x n}, braces, and Y_i_hat.
        (r"(?:_ ?[{(]?|\()([ijk]) *= *1 *(?:\.\.\.?|to|:|, *\.\.\. *,|\^) *n\b(?: ?[})])?", lambda m: f"_{m[1]} "),
        (r" for [ijk] in range\(n\)|(?<=\|\|)_2|(?<=\b0)_(?:\{[^{}]*\}|[a-z])", ""),
        (r"(?<=I_)\{(\w) *[*x] *\1\}", lambda m: m[1]),
        (r"_\{ *(\w+)(?: *, *(\w))? *\}", lambda m: f"_{m[1]}{m[2] or ''} "),
        (r"(_[ijk])(_hat|_bar)", lambda m: m[2] + m[1]),
        # Python's modules, := and ==, arrows, and "= RHS".
        (r"np\.(?:linalg\.)?|math\.|:(?==)", ""),
        (r"<?=?=>|-?->|==", lambda m: "=" if m[0] == "==" else " so "),
        (r"(?m)(?:^.*\b[LR]HS *)?= *[LR]HS\b(?! *=)", ""),
    ]
    for pattern, new in rules:
        text = rewritten(text, pattern, new)
    return text


def _unstyled(found: re.Match[str]) -> str:
    """What a font command holds. A word stays a word, and is not run into its neighbours."""
    held = found[1] or ""
    return f" {held} " if held[1:] and held.isalpha() and held not in WORDS else held


def _accented(found: re.Match[str]) -> str:
    base = found[2] or found[4] or found[5]
    return f" {base}_{'bar' if found[1] == 'overline' else found[1]}{found[3] or ''}"
