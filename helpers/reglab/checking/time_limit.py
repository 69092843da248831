"""Stop an answer that runs without end in a student's own Python, on any system, and point at its loop."""

import ast
import contextlib
import ctypes
import linecache
import threading
import time
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

from reglab.checking.verdict import MarkedCode

SECONDS_BETWEEN_LOOKS = 0.1


class _TimeIsUp(BaseException):
    """Raised inside the running code, where `except Exception` does not catch it."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeoutError out of a block that computes for longer than this."""
    thread, deadline = ctypes.c_ulong(threading.get_ident()), time.process_time() + seconds
    finished, struck = threading.Event(), threading.Event()

    def watch() -> None:
        # Windows has no timer signal. It strikes again and again, since a bare `except:` swallows one blow.
        while not finished.wait(SECONDS_BETWEEN_LOOKS):
            if time.process_time() > deadline:
                struck.set()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_TimeIsUp))

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        try:
            watcher.start()
            yield
        finally:
            finished.set()
            watcher.join()
        # The code may have swallowed the exception, and returned half a result.
        if struck.is_set():
            raise _TimeIsUp
    except _TimeIsUp as stop:
        finished.set()
        if not struck.is_set():
            raise  # It belongs to a limit further out.
        message = f"it was still running after {seconds:g} seconds"
        raise TimeoutError(message).with_traceback(stop.__traceback__) from None


def running_loop(stop: BaseException, namespace: Mapping[str, Any] | None) -> list[MarkedCode]:
    """The student's innermost `while` that was running at a stop, or else their outermost `for`, or else their line."""
    loops: list[tuple[ast.For | ast.While, str]] = []
    line = ""
    for frame, number in traceback.walk_tb(stop.__traceback__):
        if frame.f_globals is namespace and number and (lines := linecache.getlines(frame.f_code.co_filename)):
            line = "".join(lines[number - 1 : number])
            with contextlib.suppress(SyntaxError):
                loops += [
                    (node, lines[node.lineno - 1])
                    for node in ast.walk(ast.parse("".join(lines)))
                    if isinstance(node, ast.For | ast.While) and node.lineno <= number <= (node.end_lineno or 0)
                ]
    note = "It was stopped on this line."
    if whiles := [text for node, text in loops if isinstance(node, ast.While)]:
        line, note = whiles[-1], "This loop had not ended. See whether its test for stopping can ever be met."
    elif loops:
        line, note = loops[0][1], "This loop had not ended."
    return [MarkedCode(line.strip(), 0, len(line.strip()), note)] if line.strip() else []
