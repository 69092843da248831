"""Calling a student's function from a figure, when it may be unwritten or wrong."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from types import FunctionType
from typing import Any

import numpy as np

from reglab.checking.names import names_behind, names_in
from reglab.errors import Refusal

AGAIN = "run its cell, then run this cell again."
LARGEST = 1e12


class CannotDraw(Refusal):
    """A student's function is missing or gave nothing to draw. The frame shows the message, kindly."""


def student_result(
    function: Callable[..., Any], *arguments: Any, shape: tuple[int, ...] = (), finite: bool = True
) -> Any:
    """`function(*arguments)` as a float, or as a float array of the given `shape`.

    The function gets copies of arrays, so it cannot spoil the figure's data.
    Pass `finite=False` where a huge number, infinity or NaN is part of the story.
    """
    name = getattr(function, "__name__", "function")

    def cannot_draw(what_happened: str) -> CannotDraw:
        return CannotDraw(f"This picture uses your {name}, which {what_happened}. Put that right, {AGAIN}")

    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            result = function(*(a.copy() if isinstance(a, np.ndarray | list) else a for a in arguments))
    except NotImplementedError:
        raise CannotDraw(f"This picture is waiting for your {name}. Write it, {AGAIN}") from None
    except (Exception, SystemExit) as error:
        raise cannot_draw(f"stopped with {type(error).__name__}: {str(error)[:200]}") from None

    if result is None:
        raise cannot_draw("returned nothing, so it may lack a return")
    try:
        with warnings.catch_warnings(action="error"):  # Dropping an imaginary part only warns.
            numbers = np.array(result, dtype=float)
    except (TypeError, ValueError, OverflowError, Warning):
        raise cannot_draw(f"returned a {type(result).__name__} where it needs {_words(shape)}") from None
    if numbers.squeeze().shape != tuple(size for size in shape if size != 1):
        raise cannot_draw(f"returned {_words(numbers.shape)} where it needs {_words(shape)}")
    if finite and not np.isfinite(numbers).all():
        raise cannot_draw("returned NaN or infinity")
    if finite and (largest := np.abs(numbers).max(initial=0)) > LARGEST:
        raise cannot_draw(f"returned a number of size {largest:.0e}, far too large to draw")
    return numbers.reshape(shape) if shape else numbers.item()


def fingerprint(function: Callable[..., Any]) -> dict[str, object]:
    """Something that differs once the function is rewritten, or any function or value that it uses is changed."""
    namespace = getattr(function, "__globals__", {})
    used = [getattr(function, "__name__", ""), *(names_in(function.__code__) if hasattr(function, "__code__") else ())]
    return {name: _stand_in(namespace.get(name), namespace) for name in names_behind(used, namespace)}


def _stand_in(value: object, namespace: dict[str, Any]) -> object:
    if isinstance(value, FunctionType) and value.__globals__ is namespace:
        return value.__code__, [_stand_in(default, namespace) for default in value.__defaults__ or ()]
    if isinstance(value, np.ndarray):
        return hash(value.tobytes())
    return str(value) if isinstance(value, float | str) else id(value)


def _words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"
