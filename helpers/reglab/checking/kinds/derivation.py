"""A derivation: a chain of equalities, typed as text, of which every line is checked."""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from reglab.checking.derivation.chains import MAX_CHARACTERS
from reglab.checking.derivation.declarations import Problem
from reglab.checking.derivation.judging import judge_text
from reglab.checking.key import Attempt, Call, Key, Task
from reglab.checking.kinds.base import Kind
from reglab.checking.verdict import Verdict

BLANK = 'r"""\n# Write your derivation here, and begin each new line with =\n"""'


def _attempt(answer: Any, task: Task) -> Attempt:
    if not isinstance(answer, str):
        return Attempt([Call()])
    # One character too many is enough for the judge to refuse it.
    text = str(answer)[: MAX_CHARACTERS + 1]
    written = len(text) > MAX_CHARACTERS or re.sub("#.*", "", text).strip()
    return Attempt([Call(text.encode(errors="replace").decode())] if written else [])


def _judge(key: Key, attempt: Attempt) -> Verdict:
    text = attempt.calls[0].value
    if not isinstance(text, str):
        return Verdict("wrong", 'Write the derivation as text, between `r"""` and `"""`.', diagnosis="form")
    verdict = judge_text(msgspec.convert(key.details, Problem), text)
    if verdict.status == "partial" and not verdict.share:
        return replace(verdict, notes=[*verdict.notes, "As it stands, this earns no points."])
    return replace(verdict, message=key.truth.why) if key.truth and verdict.status == "correct" else verdict


KIND = Kind(_judge, _attempt, blank=BLANK)
