"""Expressions as LaTeX, so that a student sees how each line was understood."""

import re

from reglab.checking.derivation.expressions import Node

_GREEK_NAMES = (
    "alpha beta gamma delta eps zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Sigma Phi Omega ell"
)
GREEK = dict(zip("αβγδεζηθκλμνξπρστφχψωΓΔΘΛΣΦΩℓ", _GREEK_NAMES.split(), strict=True))
ACCENTS = ("hat", "bar", "tilde")
_SUMS = ("plus", "minus", "negative")
_OPEN_ENDED = ("sum", "prod", "derivative")


def symbol(name: str, index: str = "", primes: int = 0) -> str:
    """A name such as theta_hat, x_new or sigma2."""
    base, *parts = name.split("_")
    squared = len(base) > 1 and base.endswith("2")
    base = base.removesuffix("2") if squared else base
    if digits := re.fullmatch(r"(\D+)(\d+)", base) or re.fullmatch("(S)([xy]{2})", base):
        base, parts = digits[1], [digits[2], *parts]
    text = _word(base)
    for accent in (part for part in parts if part in ACCENTS):
        text = rf"\{accent}{{{text}}}"
    below = [part if len(part) < 3 else _word(part) for part in (*parts, index) if part and part not in ACCENTS]
    above = r"\prime " * primes + "2" * squared
    return text + (f"_{{{','.join(below)}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _word(word: str) -> str:
    if word in GREEK.values():
        return r"\varepsilon" if word == "eps" else rf"\{word}"
    return word if len(word) == 1 else rf"\mathrm{{{word}}}"


def fenced(text: str, opening: str = "(", closing: str = ")") -> str:
    """In brackets, which grow only around something tall."""
    if re.search(r"\\(frac|sum|prod)", text):
        return rf"\left{opening} {text} \right{closing}"
    return f"{opening}{text}{closing}"


def latex(tree: Node, *needs_brackets: str) -> str:
    """The expression, in brackets if it was typed so or if its operation is among those named."""
    text = _bare(tree)
    return fenced(text) if tree.bracketed or (tree.op in needs_brackets and not tree.latex) else text


def _raised(tree: Node, exponent: str) -> str:
    base = latex(tree, *_SUMS, *_OPEN_ENDED, "times", "over", "power", "transpose", "inverse")
    # A power sits above a symbol's subscript, unless something is there already.
    return (base if tree.stands_for and "^" not in base else f"{{{base}}}") + f"^{{{exponent}}}"


def _left_factor(tree: Node) -> str:
    """A factor that something follows, which must not seem to fall under its sum or derivative."""
    if tree.op == "times" and not tree.bracketed and not tree.latex:
        return _product(tree, followed=True)
    return latex(tree, "plus", "minus", *_OPEN_ENDED)


def _product(tree: Node, followed: bool = False) -> str:
    left, right = tree.args
    second = latex(right, *_SUMS, *(_OPEN_ENDED if followed else ()))
    return _left_factor(left) + (r" \cdot " if second[0].isdigit() else r" \, ") + second


def _bare(tree: Node) -> str:
    if tree.latex:
        return tree.latex
    args = tree.args
    match tree.op:
        case "number":
            return tree.name
        case "plus" | "minus":
            return f"{latex(args[0])} {'+' if tree.op == 'plus' else '-'} {latex(args[1], *_SUMS)}"
        case "negative":
            return f"-{latex(args[0], *_SUMS)}"
        case "times":
            return _product(tree)
        case "over":
            return rf"\frac{{{_bare(args[0])}}}{{{_bare(args[1])}}}"
        case "power":
            return _raised(args[0], _bare(args[1]))
        case "transpose" | "inverse":
            return _raised(args[0], r"\top" if tree.op == "transpose" else "-1")
        case "E" | "Var" | "Cov":
            inside = ", ".join(map(_bare, args)) + (rf" \mid {symbol(tree.name)}" if tree.name else "")
            return "E" + fenced(inside, "[", "]") if tree.op == "E" else _word(tree.op) + fenced(inside)
        case "sqrt":
            return rf"\sqrt{{{_bare(args[0])}}}"
        case "abs":
            return fenced(_bare(args[0]), "|", "|")
        case "sum" | "prod":
            below = tree.index + (rf" \neq {tree.name[1]}" if tree.name.startswith("≠") else "")
            below += f" {tree.name[0]} {tree.name[1]}" if tree.name.startswith(("<", ">")) else ""
            return rf"\{tree.op}_{{{below}}} {latex(args[0], *_SUMS)}"
        case "derivative":
            return rf"\frac{{\partial}}{{\partial {_bare(args[1])}}} {latex(args[0], *_SUMS, 'times')}"
    return _word(tree.op) + fenced(_bare(args[0]))
