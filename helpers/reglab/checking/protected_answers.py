"""Keep what one answer does from spoiling the rest of a lesson, in the same way in a notebook and in the grader."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Mapping
from types import FrameType, FunctionType
from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.checking.calling import plain
from reglab.checking.compare import as_array, dimensions_asked, split_parts
from reglab.checking.key import Key, Task
from reglab.checking.time_limit import time_limit


class ProtectedAnswer:
    """Stands for a student's function, which gets copies of the caller's arrays and lists.

    The course's own cells get its result as the exercise asked for it, whichever form the check accepted.
    """

    __wrapped__: FunctionType

    def __init__(self, function: FunctionType, task: Task) -> None:
        functools.update_wrapper(self, function)
        self._task = task
        self.time_limit = 0.0
        """Set once a check has had to stop the function, so that it cannot hang the cells below."""

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        """Call the student's function."""
        __tracebackhide__ = True
        with time_limit(self.time_limit) if self.time_limit else contextlib.nullcontext():
            result = self.__wrapped__(*map(_copy, arguments), **{name: _copy(v) for name, v in options.items()})
        return _as_asked(result, self._task) if _is_the_courses(sys._getframe(1)) else result

    # To `isinstance`, `inspect`, `pickle` and `print`, it is the function itself.
    __class__ = FunctionType  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> str:
        return self.__wrapped__.__qualname__

    def __repr__(self) -> str:
        return repr(self.__wrapped__)


def task_of(key: Key) -> Task:
    """The key's task, with the form in which a function's result is asked for."""
    # A formula is called on symbols, and its result is left as it is.
    if key.task.kind not in ("function", "simulation"):
        return key.task
    return replace(key.task, parts=key.parts, dimensions=dimensions_asked(key))


def protect_answers(namespace: dict[str, Any], tasks: Mapping[str, Task]) -> None:
    """Put a ProtectedAnswer in place of each function that answers one of the tasks, which come from `task_of`."""
    for name, task in tasks.items():
        if type(answer := namespace.get(name)) is FunctionType:
            namespace[name] = ProtectedAnswer(answer, task)


def unprotected(answer: Any) -> Any:
    """The answer as the student wrote it."""
    return answer.__wrapped__ if type(answer) is ProtectedAnswer else answer


def _copy(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.copy(order="K")
    return argument.copy() if isinstance(argument, list) else argument


def _is_the_courses(caller: FrameType | None) -> bool:
    """Whether a call comes from a `with once_written:` cell, and not from inside another answer or a check."""
    while caller and caller.f_globals.get("__package__") != __package__:
        if not caller.f_code.co_flags & inspect.CO_NEWLOCALS:
            return "once_written" in caller.f_code.co_names
        caller = caller.f_back
    return False


def _as_asked(result: Any, task: Task) -> Any:
    if not task.dimensions:
        return result
    if not task.parts:
        return _with_dimensions(result, task.dimensions[0])
    pieces = split_parts(result if isinstance(result, dict | tuple) else plain(result), task.parts)
    return tuple(map(_with_dimensions, pieces, task.dimensions)) if pieces else result


def _with_dimensions(value: Any, dimensions: int) -> Any:
    if (type(value) is np.ndarray or isinstance(value, float | int | np.number)) and np.ndim(value) == dimensions:
        return value
    # Truth values and integers are kept, which `plain` would turn into decimals.
    numbers = value if as_array(value) is not None else plain(value)
    if as_array(numbers) is None:
        return value
    array = np.array(numbers)
    spare = [axis for axis, length in enumerate(array.shape) if length == 1]
    return array.squeeze(tuple(spare[: max(array.ndim - dimensions, 0)]))[()]
