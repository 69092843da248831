"""Labels sorted into groups that belong together."""

import itertools

from reglab.checking.key import Attempt, Key
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.labels import explained, letters, malformed, members, right
from reglab.checking.verdict import Verdict

EXAMPLE = 'a list of sets, such as `[{"a", "c"}, {"b"}]`, with every label exactly once'


def _judge(key: Key, attempt: Attempt) -> Verdict:
    groups = [letters(group) for group in members(attempt.calls[0].value)]
    labels = sorted(itertools.chain(*groups))
    if problem := malformed(key, labels, EXAMPLE, fits=labels == key.offered):
        return problem
    if (truth := key.truth) is None:
        return Verdict("to_mark")
    for group in groups:
        for first, second in itertools.combinations(sorted(group), 2):
            if second not in truth.labels[first].links:
                message = f"({first}) and ({second}) do not belong together."
                notes = [explained(truth, first), explained(truth, second)]
                return Verdict("wrong", message, "joined_different_things", notes=notes)
    for group in filter(None, groups):
        if len(group) < len(truth.labels[group[0]].links):
            message = f"Nothing is wrongly joined, but the group that holds ({group[0]}) has more members."
            return Verdict("wrong", message, "split_equal_things", notes=[explained(truth, group[0])])
    return right(truth, [explained(truth, label) for label in truth.labels])


KIND = Kind(_judge, single_answer=True)
