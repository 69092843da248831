"""Call a student's function, and write down what happened as plain data."""

import contextlib
import io
import itertools
import linecache
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from reglab.checking.catalogue import CATALOGUE
from reglab.checking.key import Call, Failure

MAX_ITEMS = 200_000
MAX_DEPTH = 6
# Stands for a SymPy expression that does not come to one.
NOT_REAL = "not a real number"
MAX_TEXT = 500


def arguments(case: Mapping[str, Any]) -> dict[str, Any]:
    """Fresh, live arguments from a key's plain ones."""

    def revive(value: Any) -> Any:
        if isinstance(value, dict):
            return np.random.default_rng(value["seed"]) if "seed" in value else CATALOGUE[value["function"]]
        return np.array(value) if isinstance(value, list) else value

    return {name: revive(value) for name, value in case.items()}


def plain(value: Any, depth: int = 0) -> Any:
    """Any reasonable container or number as lists, floats and text; a set as such; the rest as its type's name."""
    if value is None or isinstance(value, str):
        return value and str(value)[:MAX_TEXT]
    # The usual types go first, as a new process is slow to answer its first questions about abstract ones.
    if type(value) in (float, np.float64):
        return float(value)
    if depth < MAX_DEPTH:
        if type(value) in (list, tuple):
            return [plain(item, depth + 1) for item in _capped(value)]
        if type(value) is not np.ndarray and isinstance(value, Mapping):
            return {str(name): plain(item, depth + 1) for name, item in _capped(value.items())}
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            if array.size > MAX_ITEMS:
                return {"<type>": f"huge array of shape {array.shape}"}
            if array.dtype.kind in "biuf":
                return array.astype(float, copy=False).tolist()
            value = array.tolist()
            if isinstance(value, str):
                return plain(value)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            items = [plain(item, depth + 1) for item in _capped(value)]
            is_unordered = isinstance(value, set | frozenset) and len(items) > 1
            return {"<set>": sorted(items, key=str)} if is_unordered else items
    if isinstance(value, complex) and value.imag == 0:
        value = value.real
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        return float(value)
    return {"<type>": NOT_REAL if hasattr(type(value), "free_symbols") else type(value).__name__}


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


def call(function: Callable[..., Any], case: Mapping[str, Any]) -> Call:
    """Call the function on one case's arguments, with its printing kept off the screen."""
    given = arguments(case)
    before = {name: _state(value) for name, value in given.items()}
    printed = io.StringIO()
    value, failure = None, None
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
            value = plain(function(*given.values()))
    except (Exception, SystemExit) as error:
        failure = failure_of(error, getattr(function, "__globals__", None))
    moved = [name for name, value in given.items() if _state(value) != before[name]]
    changed = [name for name in moved if isinstance(given[name], np.ndarray)]
    return Call(value, failure, changed=changed, printed=printed.tell() > 0, drew=len(moved) > len(changed))


def _state(value: Any) -> Any:
    if isinstance(value, np.random.Generator):
        return str(value.bit_generator.state), str(value.bit_generator.seed_seq)
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else None
