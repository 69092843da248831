"""A choice of one option, or of all that hold."""

from reglab.checking.key import Attempt, Key
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.labels import explained, letters, malformed, right
from reglab.checking.verdict import Verdict

EXAMPLE = '`"a"`, or a set such as `{"a", "c"}` when several may hold'


def _judge(key: Key, attempt: Attempt) -> Verdict:
    picked = set(letters(attempt.calls[0].value))
    if problem := malformed(key, sorted(picked), EXAMPLE, fits=True):
        return problem
    if not key.many and len(picked) > 1:
        return Verdict("wrong", "Exactly one option is right here: pick one.", diagnosis="form")
    if (truth := key.truth) is None:
        return Verdict("to_mark")
    for label in sorted(picked):
        if mistake := truth.labels[label].mistake:
            return Verdict("wrong", explained(truth, label), mistake)
    if any(not option.mistake and label not in picked for label, option in truth.labels.items()):
        return Verdict("wrong", "Everything you picked holds, but you have left something out.", "left_one_out")
    return right(truth, [explained(truth, label) for label in truth.labels])


KIND = Kind(_judge, single_answer=True)
