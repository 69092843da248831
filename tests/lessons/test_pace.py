"""The times that a lesson states follow from its words, figures and exercises."""

import re

import pytest

from reglab.authoring.lesson import Exercise
from worked import LESSONS, lesson

WORDS_A_MINUTE, MINUTES_A_FIGURE = 110, 2
MINUTES = dict(choice=3, simulation=10, derivation=10)
MINUTES |= dict.fromkeys(["number", "groups", "proof", "reasons"], 5)
MINUTES |= dict.fromkeys(["function", "formula", "written"], 7)
PACED = [name for name in LESSONS if "stretch_minutes" in lesson(name).about]


def reading_minutes(text):
    unfolded = re.sub(r"<details>.*?</details>", "", text, flags=re.DOTALL)
    return len(unfolded.split()) / WORDS_A_MINUTE


def minutes(item):
    if isinstance(item, Exercise):
        return MINUTES[item.record.kind] + reading_minutes(f"{item.title} {item.prompt}")
    if item.cell_type == "markdown":
        return reading_minutes(item.source)
    return MINUTES_A_FIGURE * item.source.count("explore.")


def core_and_stretch(name):
    items = [item for item in lesson(name).items if not item.extra]
    stretch = sum(minutes(item) for item in items if isinstance(item, Exercise) and item.stretch)
    return 5 * round((sum(map(minutes, items)) - stretch) / 5), 5 * round(stretch / 5)


@pytest.mark.parametrize("name", PACED)
def test_the_stated_times_follow_the_rule(name):
    about, opening = lesson(name).about, " ".join(lesson(name).items[0].source.split())
    core, stretch = core_and_stretch(name)
    assert (about["minutes"], about["stretch_minutes"]) == (core, stretch)
    assert f"about {core} minutes" in opening
    assert not stretch or f"{stretch} more" in opening
