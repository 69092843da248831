"""Run a program on a key's cases, and watch the values of its expressions. This happens only in isolation."""

import ast
import functools
import math
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np

from reglab.checking.calling import arguments
from reglab.checking.second_look.isolation import TooSlow, cpu_limit
from reglab.checking.second_look.program import Program, Span

FILENAME = "<second look>"
# The extra time for each replicate or observation that a loop may go through.
SECONDS_PER_PASS = 3e-4
Case = Mapping[str, Any]


@dataclass(frozen=True)
class Trace:
    """What a program did on one case."""

    values: dict[Span, Any]
    """The first value of each expression, in the order in which they were computed."""
    arguments: dict[str, Any]
    result: Any
    error: BaseException | None
    stopped_at: Span | None
    seconds: float


class Runner:
    """Runs programs that define `name`, each in a fresh copy of the notebook's names."""

    def __init__(self, name: str, namespace: Mapping[str, Any]) -> None:
        self.name = name
        self.seconds = 0.5
        self.names = {**namespace, "_np": np, "_stats": sys.modules.get("scipy.stats")}
        _remember_quantiles()
        _refuse_infinities()
        # SymPy's functions take a hundred times as long on numbers as plain ones do.
        if (sympy := sys.modules.get("sympy")) and self.names.get("sp") is sympy:
            self.names["sp"] = SimpleNamespace(**{**vars(sympy), "exp": math.exp, "log": math.log, "sqrt": math.sqrt})

    def result(self, code: CodeType, case: Case, **extra: Any) -> Any:
        """What the program gives on a case, or the exception that it raises."""
        names = {**self.names, **extra}

        def answer() -> Any:
            exec(code, names)
            return names[self.name]

        return self.outcome(answer, case)

    def outcome(self, answer: Callable[[], Any], case: Case) -> Any:
        """Fetch an answer and, if there is a case, call it on that. An exception is returned, not raised."""
        try:
            passes = max([case.get("reps", 0), *(len(value) for value in case.values() if isinstance(value, list))])
            with cpu_limit(self.seconds + SECONDS_PER_PASS * passes):
                return answer()(*arguments(case).values()) if case else answer()
        except (Exception, SystemExit, TooSlow) as error:
            return error

    def limit_to(self, usual: float) -> None:
        """From now on, give up on a program that takes much longer than the student's own took."""
        self.seconds = min(0.012 + 5 * usual, 0.1)

    def trace(self, program: Program, case: Case, **extra: Any) -> Trace:
        """Run the program once, recording every expression's value."""
        values: dict[Span, Any] = {}

        def see(span: Span, value: Any) -> Any:
            if span not in values:
                values[span] = value.copy() if isinstance(value, np.ndarray | list) else value
            return value

        tree = _Watched(program).visit(ast.parse(program.text))
        began = time.thread_time()
        result = self.result(compile(tree, FILENAME, "exec"), case, _see=see, **extra)
        seconds = time.thread_time() - began
        if not isinstance(result, BaseException):
            return Trace(values, arguments(case), result, None, None, seconds)
        frames = [frame for frame in traceback.extract_tb(result.__traceback__) if frame.filename == FILENAME]
        place = None
        if frames and (last := frames[-1]).lineno and last.end_lineno and last.end_colno:
            place = program.offset(last.lineno, last.colno or 0), program.offset(last.end_lineno, last.end_colno)
        return Trace(values, arguments(case), None, result, place, seconds)


def compiled(text: str | None) -> CodeType | None:
    """The code of a text, or None if an edit has left it unreadable."""
    try:
        return compile(text, FILENAME, "exec") if text else None
    except SyntaxError:
        return None


def numeric(value: Any) -> np.ndarray | None:
    """A traced value as an array, if it is a number or an array of numbers."""
    if isinstance(value, int | float | np.generic | np.ndarray) or hasattr(value, "is_number"):
        try:
            return np.asarray(value, dtype=float)
        except (TypeError, ValueError, OverflowError):
            pass
    return None


class _Watched(ast.NodeTransformer):
    def __init__(self, program: Program) -> None:
        self.program = program

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        self.generic_visit(node)
        if not isinstance(node, ast.expr) or isinstance(node, ast.Starred | ast.Slice):
            return node
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return node
        span: Any = self.program.span(node)
        at = {name: getattr(node, name) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")}
        return ast.Call(ast.Name("_see", ast.Load(), **at), [ast.Constant(span, **at), node], [], **at)


def _remember_quantiles() -> None:
    """SciPy takes longer over one quantile than the rest of an answer takes."""

    def remembered(method: Callable[..., Any]) -> Callable[..., Any]:
        cached = functools.lru_cache(4096)(method)

        def call(*given: Any, **named: Any) -> Any:
            scalars = all(isinstance(value, int | float) for value in (*given, *named.values()))
            return (cached if scalars else method)(*given, **named)

        return call

    if stats := sys.modules.get("scipy.stats"):
        for law in (stats.norm, stats.t, stats.chi2):
            for name in ("ppf", "cdf", "isf", "sf"):
                setattr(law, name, remembered(getattr(law, name)))


def _refuse_infinities() -> None:
    """LAPACK's singular value routines never return from some infinite inputs, and cannot be interrupted."""

    def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda first, *given, **named: function(np.asarray_chkfinite(first), *given, **named)

    for module, name in ((np.linalg, "lstsq"), (np.linalg, "pinv"), (np.linalg, "svd"), (np, "polyfit")):
        setattr(module, name, guarded(getattr(module, name)))
