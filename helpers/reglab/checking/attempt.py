"""Put a task to a student's answer, and write down what happened as plain data."""

import contextlib
import dis
import inspect
import io
import itertools
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping
from types import CodeType
from typing import Any

import numpy as np

from reglab.checking.catalogue import CATALOGUE
from reglab.checking.key import CALLED, Attempt, Call, Failure, Task

MAX_ITEMS = 200_000
MAX_DEPTH = 6
MAX_TEXT = 500


def attempt(answer: Any, task: Task) -> Attempt:
    if answer is Ellipsis:
        return Attempt()
    # Any warning would cost the student the exercise under nbgrader.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        if task.kind not in CALLED:
            return Attempt([_call(lambda: answer, {})])
        if not callable(answer):
            message = "it must be a function, written with def, but that name now holds something else"
            return Attempt([Call(failure=Failure("TypeError", message))] * len(task.cases))
        calls, latex = _symbolic(answer, task) if task.kind == "formula" else ([], "")
        calls = calls or [_call(answer, case) for case in task.cases]
    code = getattr(answer, "__code__", None)
    if not isinstance(code, CodeType):
        return Attempt(calls, latex)
    failures = {(call.failure.kind, call.failure.function) if call.failure else None for call in calls}
    if failures == {("NotImplementedError", code.co_name)}:
        return Attempt()
    return Attempt(calls, latex, _unread(code), sorted(_global_names(code)))


def arguments(case: Mapping[str, Any]) -> dict[str, Any]:
    """Fresh, live arguments from a key's plain ones."""

    def revive(value: Any) -> Any:
        if isinstance(value, dict):
            return np.random.default_rng(value["seed"]) if "seed" in value else CATALOGUE[value["function"]]
        return np.array(value) if isinstance(value, list) else value

    return {name: revive(value) for name, value in case.items()}


def plain(value: Any, depth: int = 0) -> Any:
    """Any reasonable container or number as lists, floats and text; anything else as its type's name."""
    if value is None or isinstance(value, str):
        return value and str(value)[:MAX_TEXT]
    if depth < MAX_DEPTH:
        if isinstance(value, Mapping):
            return {str(name): plain(item, depth + 1) for name, item in _capped(value.items())}
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            if array.size > MAX_ITEMS:
                return {"<type>": f"huge array of shape {array.shape}"}
            if array.dtype.kind in "biuf":
                return array.astype(float).tolist()
            value = array.tolist()
            if isinstance(value, str):
                return plain(value)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            items = [plain(item, depth + 1) for item in _capped(value)]
            return sorted(items, key=str) if isinstance(value, set | frozenset) else items
    if isinstance(value, complex) and value.imag == 0:
        value = value.real
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        return float(value)
    return {"<type>": type(value).__name__}


def failure_of(error: BaseException, namespace: Mapping[str, Any] | None) -> Failure:
    """Describe an exception at the innermost frame that runs in the student's namespace."""
    kind, message = type(error).__name__, str(error)[:MAX_TEXT]
    own = [(f, n) for f, n in traceback.walk_tb(error.__traceback__) if f.f_globals is namespace]
    if not own:
        return Failure(kind, message)
    frame, number = own[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()[:MAX_TEXT]
    return Failure(kind, message, number, line, frame.f_code.co_name)


def _capped(items: Iterable[Any]) -> Iterable[Any]:
    return itertools.islice(items, MAX_ITEMS)


def _call(function: Callable[..., Any], case: Mapping[str, Any]) -> Call:
    given = arguments(case)
    before = {name: _state(value) for name, value in given.items()}
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
            value = plain(function(*given.values()))
    except (Exception, SystemExit) as error:
        return Call(failure=failure_of(error, getattr(function, "__globals__", None)))
    moved = [name for name, value in given.items() if _state(value) != before[name]]
    changed = [name for name in moved if isinstance(given[name], np.ndarray)]
    return Call(value, changed=changed, printed=printed.tell() > 0, drew=len(moved) > len(changed))


def _state(value: Any) -> Any:
    if isinstance(value, np.random.Generator):
        return str(value.bit_generator.state), str(value.bit_generator.seed_seq)
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else None


def _symbolic(function: Callable[..., Any], task: Task) -> tuple[list[Call], str]:
    """Call a formula once on symbols. One that only takes numbers (np.log, say) gives no calls here."""
    import sympy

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
        points = [{symbols[name]: sympy.Float(value) for name, value in case.items()} for case in task.cases]
        calls = [Call(plain(formula.xreplace(point))) for point in points]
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


def _unread(code: CodeType) -> list[str]:
    read = set(code.co_cellvars)
    for instruction in dis.get_instructions(code):
        if "LOAD_FAST" in instruction.opname:
            read.update(np.ravel(instruction.argval).tolist())
    return [name for name in code.co_varnames[: code.co_argcount] if name not in read]


def _global_names(code: CodeType) -> set[str]:
    inner = (_global_names(constant) for constant in code.co_consts if inspect.iscode(constant))
    return set(code.co_names).union(*inner)
