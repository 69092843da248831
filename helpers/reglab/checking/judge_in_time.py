"""Judge an answer in the student's own Python, where it may never finish."""

import contextlib
from typing import Any

from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.checking.protected_answers import ProtectedAnswer
from reglab.checking.time_limit import running_loop, time_limit
from reglab.checking.verdict import Verdict

# Seconds of computing, and not of waiting, so that a busy shared server stops nobody's right answer.
SECONDS = 10.0
SECONDS_FOR_A_SIMULATION = 30.0


def judge_in_time(key: Key, answer: Any) -> Verdict:
    """The verdict on an answer, which is stopped if it computes for too long."""
    if type(answer) is ProtectedAnswer:
        answer.time_limit = 0
    try:
        with time_limit(_seconds(key)) if kind_of(key).is_function else contextlib.nullcontext():
            tried = attempt(answer, key.task)
    except TimeoutError as stop:
        message = f"`{key.name}` was still running after {_seconds(key):g} seconds, so the check stopped it."
        return stopped(key, answer, stop, message)
    return judge(key, tried)


def stopped(key: Key, answer: Any, stop: BaseException, message: str) -> Verdict:
    """The verdict on an answer that had to be stopped. Until its next check, every call of it has the same limit."""
    if type(answer) is ProtectedAnswer:
        answer.time_limit = _seconds(key)
    return Verdict("timeout", message, code=running_loop(stop, getattr(answer, "__globals__", None)))


def was_stopped(answer: Any) -> bool:
    """Whether the last check of this answer had to stop it."""
    return type(answer) is ProtectedAnswer and answer.time_limit > 0


def _seconds(key: Key) -> float:
    return SECONDS_FOR_A_SIMULATION if kind_of(key).is_random else SECONDS
