"""The steps of a proof, put in order."""

from reglab.checking.key import Attempt, Key
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.labels import explained, letters, lost_order, malformed, right
from reglab.checking.verdict import Verdict

EXAMPLE = 'a list of different labels in order, such as `["c", "a", "b"]`'


def _judge(key: Key, attempt: Attempt) -> Verdict:
    order = letters(value := attempt.calls[0].value)
    if problem := lost_order(value, EXAMPLE) or malformed(key, order, EXAMPLE, fits=len(set(order)) == len(order)):
        return problem
    if (truth := key.truth) is None:
        return Verdict("to_mark")
    for position, label in enumerate(order):
        step = truth.labels[label]
        if step.mistake:
            return Verdict("wrong", f"Step ({label}) does not belong. {step.explanation}", step.mistake)
        if not set(step.links) <= set(order[:position]):
            return Verdict("wrong", f"Step ({label}) comes too soon. {step.explanation}", "step_too_soon")
    if any(not step.mistake and label not in order for label, step in truth.labels.items()):
        return Verdict("wrong", "Every step so far is sound, but the proof is not finished.", "unfinished_proof")
    return right(truth, [explained(truth, label) for label, step in truth.labels.items() if step.mistake])


KIND = Kind(_judge, single_answer=True)
