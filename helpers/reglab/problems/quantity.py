"""Numbers that remember how they were worked out from earlier answers, so that marking can follow through."""

import functools
import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from reglab.checking.kinds.problem import Formula, evaluate


@dataclass(frozen=True)
class Quantity:
    """A number that records its arithmetic, and otherwise acts as a float in sums and in f-strings."""

    value: float
    formula: Formula
    drift: float = 0.0
    """How far the value can move if earlier answers, roots, logarithms and exponentials are rounded to 3 figures."""

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)

    def __add__(self, other: "Number") -> "Quantity":
        return apply("+", self, other)

    def __radd__(self, other: "Number") -> "Quantity":
        return apply("+", other, self)

    def __sub__(self, other: "Number") -> "Quantity":
        return apply("-", self, other)

    def __rsub__(self, other: "Number") -> "Quantity":
        return apply("-", other, self)

    def __mul__(self, other: "Number") -> "Quantity":
        return apply("*", self, other)

    def __rmul__(self, other: "Number") -> "Quantity":
        return apply("*", other, self)

    def __truediv__(self, other: "Number") -> "Quantity":
        return apply("/", self, other)

    def __rtruediv__(self, other: "Number") -> "Quantity":
        return apply("/", other, self)

    def __pow__(self, other: "Number") -> "Quantity":
        return apply("^", self, other)

    def __rpow__(self, other: "Number") -> "Quantity":
        return apply("^", other, self)

    def __neg__(self) -> "Quantity":
        return apply("-", 0, self)

    def __abs__(self) -> "Quantity":
        return apply("abs", self)


Number = float | Quantity


def quantity(number: Number) -> Quantity:
    """A plain number as a quantity that depends on nothing."""
    return number if isinstance(number, Quantity) else Quantity(float(number), float(number))


def apply(operation: str, *numbers: Number) -> Quantity:
    """Carry out one of the judge's operations, and record it."""
    operands = [quantity(number) for number in numbers]
    values = [operand.value for operand in operands]
    value, drift = evaluate([operation, *values], {}), 0.0
    for index, operand in enumerate(operands):
        if operand.drift:
            moved = [*values[:index], operand.value + operand.drift, *values[index + 1 :]]
            drift += abs(evaluate([operation, *moved], {}) - value)
    formulas = [operand.formula for operand in operands]
    fixed = all(isinstance(formula, float) for formula in formulas)
    return Quantity(value, value if fixed else [operation, *formulas], drift)


def roundable(number: Number) -> Quantity:
    """The same value, marked as one that a student may round to three figures before going on."""
    exact = quantity(number)
    return Quantity(exact.value, exact.formula, exact.drift + abs(float(f"{exact.value:.3g}") - exact.value))


def dot(*factors: Iterable[Any]) -> Any:
    """The sum of products, entry by entry: `dot(x, y)` is Σxy, and `dot(w, x, x)` is Σwx²."""
    terms = (functools.reduce(operator.mul, term) for term in zip(*factors, strict=True))
    # Not the built-in sum, whose rounding of floats changed in Python 3.12.
    return functools.reduce(operator.add, terms, 0)


def squares_about_mean(values: Sequence[float]) -> float:
    """The sum of the squared distances of the values from their mean."""
    return dot(values, values) - sum(values) ** 2 / len(values)


def exp(x: Number) -> Quantity:
    """The exponential."""
    return roundable(apply("exp", x))


def log(x: Number) -> Quantity:
    """The natural logarithm."""
    return roundable(apply("log", x))


def sqrt(x: Number) -> Quantity:
    """The square root."""
    return roundable(apply("^", x, 0.5))


def logistic(eta: Number) -> Quantity:
    """The inverse of the logit."""
    return 1 / (1 + exp(-eta))


def normal_cdf(z: Number) -> Quantity:
    """The standard Normal distribution function, which a student looks up with z to two decimal places."""
    exact = quantity(z)
    to_table = abs(round(exact.value, 2) - exact.value) if math.isfinite(exact.value) else 0.0
    return roundable(apply("normal_cdf", Quantity(exact.value, exact.formula, exact.drift + to_table)))
