"""No right answer fails and no wrong one passes, among answers written without sight of the records."""

import pytest

from unplanned_answers import NUMBERS, SETS, is_specific, verdicts

pytestmark = pytest.mark.parametrize("folder", SETS.values(), ids=SETS)


@pytest.mark.parametrize("number", NUMBERS, ids="{}_".format)
@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_unplanned_answers_are_judged_rightly(folder, number, seed):
    assert [pair for pair in verdicts(folder, number, "RIGHT", seed) if pair[1].status != "correct"] == []
    assert [name for name, verdict in verdicts(folder, number, "WRONG", seed) if verdict.status == "correct"] == []


def test_most_unplanned_mistakes_get_a_specific_message(folder):
    specific = [is_specific(verdict) for number in NUMBERS for _, verdict in verdicts(folder, number, "WRONG")]
    assert sum(specific) >= 0.8 * len(specific)
