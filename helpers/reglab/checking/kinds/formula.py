"""A formula: a function that is called on symbols, so that it can be shown back typeset."""

import contextlib
import io
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from reglab.checking.calling import NOT_REAL
from reglab.checking.key import Attempt, Call, Key, Task
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.function import attempt_function, judge_values
from reglab.checking.verdict import Verdict


def _attempt(answer: Any, task: Task) -> Attempt:
    calls, latex = _symbolic(answer, task)
    return replace(attempt_function(answer, task, calls), latex=latex)


def _judge(key: Key, attempt: Attempt) -> Verdict:
    verdict = judge_values(key, attempt)
    items = [item for call in attempt.calls for item in (call.value if isinstance(call.value, list) else [call.value])]
    if verdict.diagnosis == "form" and {"<type>": NOT_REAL} in items:
        message = (
            "Your formula does not come to a real number. Either it holds a symbol other than its own arguments, "
            "or it takes the root or logarithm of something negative."
        )
        return replace(verdict, message=message, diagnosis="not_real")
    return verdict


def _symbolic(function: Callable[..., Any], task: Task) -> tuple[list[Call], str]:
    """Call a formula once on symbols. One that only takes numbers (np.log, say) gives no calls here."""
    import sympy

    from reglab.checking.formula_values import value_at

    symbols = {
        name: sympy.Symbol(name, real=True, positive=all(case[name] > 0 for case in task.cases) or None)
        for name in task.cases[0]
    }
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            result = function(*symbols.values())
        several = isinstance(result, tuple | list)
        formula = sympy.Tuple(*result) if several else sympy.sympify(result, strict=True)
        formula = formula.doit(deep=True) if formula.has(sympy.Derivative, sympy.Integral) else formula
        points = [{symbols[name]: value for name, value in case.items()} for case in task.cases]
        calls = [Call(value_at(formula, point)) for point in points]
        if not task.typeset:
            return calls, ""
        # To print its own exp, SymPy first simplifies the exponent, which takes a tenth of a second.
        shown = formula.replace(sympy.exp, sympy.Function(r"\exp"))
        return calls, sympy.latex(shown, symbol_names={s: _typeset(n) for n, s in symbols.items()})[:2000]
    except (Exception, SystemExit):
        return [], ""


def _typeset(name: str) -> str:
    """Sxy as S with a subscript and sigma2 as a square; SymPy knows the Greek letters and the hats."""
    import sympy

    if name[0] == "S" and set(name[1:]) <= set("xy") and len(name) > 1:
        return f"S_{{{name[1:]}}}"
    if name in ("sigma2", "tau2", "s2"):
        return f"{{{_typeset(name[:-1])}^2}}"
    return str(sympy.latex(sympy.Symbol(name.replace("_hat", "hat").replace("_bar", "bar"))))


KIND = Kind(_judge, _attempt, is_function=True, is_computed=True)
