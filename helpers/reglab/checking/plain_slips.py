"""Slips that show in an answer's text or in the notebook's variables, and need no search to find."""

import builtins
import itertools
import re
from collections.abc import Iterable, Mapping
from types import FunctionType
from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.checking.earlier_answers import listed
from reglab.checking.kinds.function import unread_arguments
from reglab.checking.names import names_in
from reglab.checking.verdict import Verdict

_RAISE = "raise NotImplementedError"
_CODE_LINE = re.compile(r"^[ \t]*+[^#\s].*+", re.MULTILINE)


def leftover_placeholder(name: str, source: str) -> Verdict | None:
    """The verdict on a cell that gives a blank answer because its placeholder was left beside the student's work."""
    lines = _CODE_LINE.findall(source)
    for line, below in itertools.pairwise(lines):
        margin, found, _ = line.partition(_RAISE)
        if found and margin.isspace() and below.startswith(margin) and _RAISE not in below:
            return _leftover(_RAISE, "stops your function before the code below it can run")
    values = [line.partition("=")[2].partition("#")[0].strip() for line in lines if re.match(rf"{name} *=", line)]
    if values[-1:] == ["..."] and set(values) != {"..."}:
        return _leftover(f"{name} = ...", "undoes the answer above it")
    return None


def _leftover(line: str, effect: str) -> Verdict:
    message = f"The line `{line}` is still in the cell, and it {effect}. Delete that line."
    return Verdict("error", message, diagnosis="leftover_placeholder")


def overwritten_builtin(verdict: Verdict, uses: Iterable[str], namespace: Mapping[str, Any]) -> Verdict | None:
    """The verdict on an answer that stopped at calling a built-in function whose name now holds a value."""
    for name in uses:
        is_hidden = callable(vars(builtins).get(name)) and name in namespace
        if is_hidden and f"{type(namespace[name]).__name__}' object is not callable" in verdict.evidence:
            message = (
                f"Your answer uses Python's built-in `{name}`, but a cell has overwritten that name with a variable. "
                f"Give the variable another name, run `del {name}`, then run your answer's cell and check again."
            )
            return Verdict("error", message, diagnosis="overwritten_builtin", evidence=verdict.evidence)
    return None


def with_notebook_variables(verdict: Verdict, answer: Any, spare: Iterable[str]) -> Verdict:
    """The verdict with a note, if the function reads the notebook's arrays and ignores an argument that it needs."""
    if not isinstance(answer, FunctionType):
        return verdict
    unread = [name for name in unread_arguments(answer.__code__) if name not in spare]
    read = dict.fromkeys(names_in(answer.__code__))
    arrays = [name for name in read if isinstance(answer.__globals__.get(name), np.ndarray)]
    if not (unread and arrays):
        return verdict
    note = (
        f"Your function reads the notebook's {listed(arrays)}, and never uses its argument `{unread[0]}`. "
        "The check passes other data, so work from the arguments alone."
    )
    return replace(verdict, notes=[note, *verdict.notes])
