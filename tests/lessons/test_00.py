"""Lesson 00: what it invites the reader to try does what it says."""

import re

import numpy as np

from reglab import explore
from reglab.authoring.keys import make_key
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from worked import lesson, prose, worked


def test_the_suggested_wrong_answer_gets_its_own_message():
    exercise = lesson("00").exercises[0]
    suggestion = re.search(r"`return (.+?)`", exercise.prompt)[1]
    key = make_key(exercise, 0)
    answer = eval(f"lambda y, guess: {suggestion}", {"np": np})
    assert judge(key, attempt(answer, key.task)).mistake == "misses_not_squared"


def test_the_sliders_can_reach_the_score_asked_for():
    _, caption = explore.guess_the_line.scene().draw(dict(intercept=5, slope=7))
    score = int(re.search(r"add up to (\d+)", caption)[1])
    assert score < int(re.search(r"score below (\d+)", prose("00"))[1])


def test_only_the_chosen_expression_gives_the_heights():
    names = dict(worked("00"))
    options = dict(re.findall(r"\*\*\((\w)\)\*\* `(.+)`", lesson("00").exercises[1].prompt))

    def gives_heights(expression):
        try:
            return np.array_equal(eval(expression, names), 5 + 7 * names["weeks"])
        except ValueError:
            return False

    assert [label for label, text in options.items() if gives_heights(text)] == [names["one_number_per_row"]]
