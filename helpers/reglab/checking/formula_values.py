"""The value of a SymPy formula at given numbers, by plain arithmetic wherever that gives what SymPy would."""

import math
from collections.abc import Mapping
from typing import Any

import sympy

from reglab.checking.calling import plain

# Beyond these sizes a product of floats may overflow or lose digits, and one of SymPy's numbers does not.
SMALLEST, LARGEST = 1e-30, 1e30
# A sum that is a smaller share of its largest term than this is mostly rounding, which depends on the order.
LEAST_SHARE = 1e-4


def value_at(formula: sympy.Basic, point: Mapping[sympy.Symbol, float]) -> Any:
    """The formula's value as plain data, when its symbols have these values."""
    try:
        if isinstance(formula, sympy.Tuple):
            return [_value(part, point) for part in formula.args]
        return _value(formula, point)
    except (ArithmeticError, ValueError, LookupError, RecursionError):
        return plain(formula.xreplace({symbol: sympy.Float(value) for symbol, value in point.items()}))


def _value(part: Any, point: Mapping[sympy.Symbol, float]) -> float:
    """An ordinary real number. Anything else raises an error, and is left to SymPy."""
    if part.is_Symbol:
        return float(point[part])
    if part.is_Rational:
        value = part.p / part.q
    elif part.is_Float or part.is_NumberSymbol:
        value = float(part)
    else:
        value = _OPERATIONS[type(part)](*[_value(argument, point) for argument in part.args])
    if not SMALLEST < abs(value) < LARGEST:
        raise ArithmeticError
    return float(value)


def _sum(*terms: float) -> float:
    if abs(total := sum(terms)) < LEAST_SHARE * max(map(abs, terms)):
        raise ArithmeticError
    return total


_OPERATIONS: dict[type, Any] = {
    sympy.Add: _sum,
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Pow: math.pow,
    sympy.exp: math.exp,
    sympy.log: math.log,
}
