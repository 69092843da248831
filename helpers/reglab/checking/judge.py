"""The one judge: a key and an attempt give a verdict, in the notebook, under nbgrader and in the grader."""

import numpy as np
from msgspec.structs import replace

from reglab.checking.key import Attempt, Key
from reglab.checking.kinds import kind_of
from reglab.checking.verdict import Verdict


def judge(key: Key, attempt: Attempt) -> Verdict:
    """Compare what an answer did with what its key expects."""
    if not attempt.calls:
        return Verdict("blank")
    if len(attempt.calls) != max(len(key.task.cases), 1):
        return Verdict("error", "The results did not come back whole.")
    with np.errstate(all="ignore"):
        verdict = kind_of(key).judge(key, attempt)
    return replace(verdict, latex=verdict.latex or attempt.latex)


def withheld(key: Key) -> Key:
    """The key as students get it until the answers are released."""
    return replace(key, solution="", truth=None if kind_of(key).single_answer else key.truth)


def concealed(verdict: Verdict, key: Key) -> Verdict:
    """The verdict as feedback gives it until the answers are released."""
    kind = kind_of(key)
    if not kind.single_answer or verdict.diagnosis == "form" or verdict.status not in ("correct", "partial", "wrong"):
        return verdict
    harmless = kind.harmless_mistakes and verdict.mistake
    notes = [] if verdict.status == "correct" else verdict.notes
    return replace(verdict, message=verdict.message if harmless else "", evidence="", notes=notes, rows=[], code=[])
