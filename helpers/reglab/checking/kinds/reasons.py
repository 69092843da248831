"""A reason for each numbered step of a proof."""

from reglab.checking.key import Attempt, Key
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.labels import letters, lost_order, malformed, right
from reglab.checking.verdict import Verdict

EXAMPLE = 'a list with one reason for each step in order, such as `["c", "a", "c"]`'


def _judge(key: Key, attempt: Attempt) -> Verdict:
    value = attempt.calls[0].value
    if problem := lost_order(value, EXAMPLE):
        return problem
    if isinstance(value, dict):
        value = [value.get(str(step)) for step in range(1, len(value) + 1)]
    given = letters(value)
    if problem := malformed(key, given, EXAMPLE, fits=len(given) == key.size):
        return problem
    if (truth := key.truth) is None:
        return Verdict("to_mark")
    for (number, step), reason in zip(truth.labels.items(), given, strict=True):
        if reason not in step.links:
            message = f"Reason ({reason}) does not justify step {number}. {step.explanation}"
            return Verdict("wrong", message, f"wrong_reason_for_step_{number}")
    return right(truth, [])


KIND = Kind(_judge, single_answer=True)
