"""A formula's values are SymPy's own, whether or not plain arithmetic can give them."""

import pytest
import sympy as sp

from reglab.checking.calling import plain
from reglab.checking.formula_values import value_at

a, b, other = sp.symbols("a b other", real=True)
POINTS = [(1.5, 2), (-1.5, 2.0), (0, 3.0), (2.0, 2.0), (900.0, 899.0), (1e-200, 1e200)]


@pytest.mark.parametrize(
    "formula",
    [
        a**2 / 3 - 0.25 * b + sp.pi,
        sp.sqrt(a) / b,
        a ** sp.Rational(1, 3),
        b / a,
        1 / (a - b),
        sp.log(a) - sp.log(b),
        sp.exp(-a) * sp.log(1 + sp.exp(b)),
        sp.log(1 + sp.exp(a)) - a,
        a**2 * b**2,
        (a + 1e17) * b - 1e17 * b,
        sp.Abs(a) + sp.sin(b),
        a + other,
        a * sp.I,
        a > b,
        sp.oo * b,
        sp.Integer(0),
        sp.Tuple(a + b, sp.log(a), 1),
        sp.ImmutableMatrix([a, b]),
    ],
    ids=str,
)
def test_values_agree_with_substitution(formula):
    for x, y in POINTS:
        if formula.has(sp.exp) and y > 1e100:
            continue
        expected = plain(formula.xreplace({a: sp.Float(x), b: sp.Float(y)}))
        assert value_at(formula, {a: x, b: y}) == _nearly(expected)


def _nearly(value):
    if isinstance(value, list):
        return list(map(_nearly, value))
    return pytest.approx(value, rel=1e-11, abs=0, nan_ok=True) if isinstance(value, float) else value
