"""The bank of problems. A file of generators imports what it needs from here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reglab.checking.derivation.declarations import Defined, Fixed, Random
from reglab.problems.bank import Generator, Problem, draw, generator, generators
from reglab.problems.draft import Draft
from reglab.problems.plot import Plot
from reglab.problems.quantity import Quantity, dot, exp, log, logistic, normal_cdf, roundable, sqrt
from reglab.problems.text import column, matrix, printout, products, table

if TYPE_CHECKING:
    from reglab.problems.notebook import practice

__all__ = [
    "Defined",
    "Draft",
    "Fixed",
    "Generator",
    "Plot",
    "Problem",
    "Quantity",
    "Random",
    "column",
    "dot",
    "draw",
    "exp",
    "generator",
    "generators",
    "log",
    "logistic",
    "matrix",
    "normal_cdf",
    "practice",
    "printout",
    "products",
    "roundable",
    "sqrt",
    "table",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that drawing problems for a class needs no IPython.
    if name == "practice":
        return import_module("reglab.problems.notebook").practice
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
