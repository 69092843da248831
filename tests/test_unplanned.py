"""No right answer fails and no wrong one passes, among answers written without sight of the records."""

import os

import pytest

from reglab.checking import second_look
from student_cells import checked
from unplanned_answers import FILES, slipped_answers, verdicts


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.stem}_{path.parent.name}")
@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_unplanned_answers_are_judged_rightly(path, seed):
    assert [pair for pair in verdicts(path, "RIGHT", seed) if pair[1].status != "correct"] == []
    assert [name for name, verdict in verdicts(path, "WRONG", seed) if verdict.status == "correct"] == []


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="the second look needs fork")
def test_marks_fall_on_the_places_that_are_at_fault(monkeypatch):
    monkeypatch.setattr(second_look, "WALL_SECONDS", 60)
    cards = [(answer, checked(answer.exercise, answer.source).verdict) for answer in slipped_answers()]
    assert [answer.exercise for answer, verdict in cards if verdict.status == "correct"] == []
    unnamed = [(answer, verdict) for answer, verdict in cards if not verdict.mistake]
    located = [answer for answer, verdict in unnamed if any(map(answer.is_at_fault, verdict.code))]
    astray = [answer.exercise for answer, verdict in unnamed if verdict.code and answer not in located]
    # A slip that could be on several lines is told in words, with no mark.
    unmarked = [(answer, verdict) for answer, verdict in unnamed if not verdict.code]
    told = [a for a, verdict in unmarked if verdict.diagnosis == "second_look" or a.is_quoted_in(verdict.message)]
    named = len(cards) - len(unnamed)
    print(f"Of {len(cards)}: {named} named, {len(located)} marked, {len(told)} told unmarked, {len(astray)} astray")
    assert len(located) >= 0.6 * len(unnamed) and named + len(located) + len(told) >= 0.8 * len(cards)
    assert len(astray) <= 0.02 * len(unnamed), astray
