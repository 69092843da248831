"""Markdown for a problem: tables, matrices and printouts, and numbers written as a person would write them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

MOST_FIGURES_GIVEN = 7
_LONG_NUMBER = re.compile(r"(?<![\d.])(\d+\.\d{6,}(e[-+]\d+)?|\d+(\.\d+)?e[-+]\d+|\d+\.0(?!\d))")
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\(Var|Cov|Corr|tr|se|logit)(?![a-zA-Z])", r"\\operatorname{\1}"),
        (r"\\(RSS|TSS)(?![a-zA-Z])", r"\\mathrm{\1}"),
        # Signs: "+ -2" and "- -2", and brackets for a negative factor.
        (r"\+ -(?=\d)", "- "),
        (r"- -(?=\d)", "+ "),
        (r"(\\times |/)(-\d+(\.\d+)?)", r"\1(\2)"),
        # "1x" as "x", and "(3)^2" as "3^2".
        (r"(?<![\w.^])1(?=[xXYZH])", ""),
        (r"(?<![\w')}])\((\d+(\.\d+)?)\)\^", r"\1^"),
    ]
]


def tidy(text: str, given: bool = False) -> str:
    r"""Shorten floats, mend "+ -2" and "1x", and spell out \Var and the like. Printouts are left as they are.

    A worked value is cut to four figures. A `given` one is shown whole, or refused, since the answer is worked from it.
    """

    def shortened(found: re.Match[str]) -> str:
        value = round(float(found[0]), 10)
        if value == float(f"{value:.{MOST_FIGURES_GIVEN if given or value >= 1000 else 5}g}"):
            return np.format_float_positional(value, trim="-")
        if given:
            raise ValueError(f"the prompt shows {found[0]}. Round it first, and work from the rounded number")
        return np.format_float_positional(value, precision=4, fractional=False, trim="-")

    pieces = text.split("```")
    for index in range(0, len(pieces), 2):
        pieces[index] = _LONG_NUMBER.sub(shortened, pieces[index])
        for pattern, replacement in _TIDYING:
            pieces[index] = pattern.sub(replacement, pieces[index])
    return "```".join(pieces)


def table(rows: Mapping[str, Sequence[Any]]) -> str:
    """A table with a heading at the left of each row. A single row is written as a sentence."""
    if len(rows) == 1:
        ((name, values),) = rows.items()
        return f"The values of {name} are ${listed(values)}$."
    cells = [[name, *(re.sub("^-", "−", f"{value}") for value in values)] for name, values in rows.items()]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|:--|" + "--:|" * (len(cells[0]) - 1), *lines[1:]])


def listed(values: Iterable[Any]) -> str:
    """The values with commas between them."""
    return ", ".join(f"{value}" for value in values)


def matrix(rows: Iterable[Iterable[Any]]) -> str:
    """A matrix in LaTeX, for use between dollar signs."""
    body = r" \\ ".join(" & ".join(f"{value}" for value in row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def column(values: Iterable[Any]) -> str:
    """A column vector in LaTeX, for use between dollar signs."""
    return matrix([value] for value in values)


def printout(headings: Sequence[str], rows: Mapping[str, Sequence[str]], *footer: str) -> str:
    """A table of coefficients in fixed-width text, as software prints it."""
    lines = [f"{name:<12}" + "".join(f"{cell:>12}" for cell in row) for name, row in {"": headings, **rows}.items()]
    return "\n".join(["```text", *lines, *([""] if footer else []), *footer, "```"])


def products(*factors: Iterable[Any]) -> str:
    """The sum of products that `dot` works out, written in LaTeX."""
    return " + ".join(r" \times ".join(f"{value}" for value in term) for term in zip(*factors, strict=True))
