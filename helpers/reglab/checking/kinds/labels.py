"""What the kinds whose answers are made of labels have in common."""

import re
from typing import Any

from reglab.checking.key import Key, Truth
from reglab.checking.verdict import Verdict


def members(value: Any) -> list[Any]:
    """The items of a list or a set, or else the value alone."""
    items = value.get("<set>") if isinstance(value, dict) else value
    return items if isinstance(items, list) else [value]


def lost_order(value: Any, example: str) -> Verdict | None:
    """The verdict on a set that was given where the order counts, if it is one."""
    if not (isinstance(value, dict) and "<set>" in value):
        return None
    message = f"Curly brackets make a set, which has no order and no repeats. Write the answer as {example}."
    return Verdict("wrong", message, diagnosis="form")


def letters(value: Any) -> list[str]:
    """Labels as people type them: "B", "(b)", "a, c", "a and c", "cab", or any container of those."""
    items = members(value)
    if not all(isinstance(item, str) for item in items):
        return ["?"]
    return re.findall(r"\w", re.sub(r"\s(and|then)\s", " ", " ".join(items).lower()))


def malformed(key: Key, labels: list[str], example: str, fits: bool) -> Verdict | None:
    """The verdict on an answer of the wrong form, if it is one. `fits` is the kind's own test of the form."""
    if labels and set(labels) <= set(key.offered) and fits:
        return None
    message = f"Write the answer as {example}. The labels run from {key.offered[0]} to {key.offered[-1]}."
    return Verdict("wrong", message, diagnosis="form")


def explained(truth: Truth, label: str) -> str:
    """A label with its explanation."""
    return f"**({label})** {truth.labels[label].explanation}"


def right(truth: Truth, notes: list[str]) -> Verdict:
    """The verdict on a right answer."""
    return Verdict("correct", truth.why, share=1.0, notes=notes)
