"""The bank of problems. A file of generators imports what it needs from here."""

from reglab.checking.derivation.declarations import Defined, Fixed, Random
from reglab.problems.bank import Generator, Problem, draw, generator, generators
from reglab.problems.draft import Draft
from reglab.problems.plot import Plot
from reglab.problems.quantity import Quantity, dot, exp, log, logistic, normal_cdf, roundable, sqrt
from reglab.problems.text import column, matrix, printout, products, table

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
    "printout",
    "products",
    "roundable",
    "sqrt",
    "table",
]
