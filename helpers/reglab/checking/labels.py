"""Judge answers made of labels: choices, groups, the order of a proof, and its reasons."""

import itertools
import re
from collections.abc import Callable
from typing import Any

from reglab.checking.key import Key, Kind, Truth
from reglab.checking.verdict import Verdict

EXAMPLES: dict[Kind, str] = {
    "choice": '`"a"`, or a set such as `{"a", "c"}` when several may hold',
    "groups": 'a list of sets, such as `[{"a", "c"}, {"b"}]`, with every label exactly once',
    "proof": 'a list of different labels in order, such as `["c", "a", "b"]`',
    "reasons": 'a list with one reason for each step in order, such as `["c", "a", "c"]`',
}


def judge_labels(key: Key, value: Any) -> Verdict:
    kind = key.task.kind
    if kind == "reasons" and isinstance(value, dict):
        value = [value.get(str(step)) for step in range(1, len(value) + 1)]
    groups = [_letters(group) for group in (value if kind == "groups" and isinstance(value, list) else [value])]
    if problem := _form_problem(key, list(itertools.chain(*groups))):
        return Verdict("wrong", problem, diagnosis="form")
    if key.truth is None:
        return Verdict("to_mark")
    return JUDGES[kind](key, key.truth, groups)


def _letters(value: Any) -> list[str]:
    """Labels as people type them: "B", "(b)", "a, c", "a and c", "cab", or any container of those."""
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        return ["?"]
    return re.findall(r"\w", re.sub(r"\s(and|then)\s", " ", " ".join(items).lower()))


def _form_problem(key: Key, labels: list[str]) -> str:
    kind = key.task.kind
    repeats = len(set(labels)) < len(labels)
    if (
        not labels
        or not set(labels) <= set(key.offered)
        or (kind in ("proof", "groups") and repeats)
        or (kind == "groups" and len(labels) < len(key.offered))
        or (kind == "reasons" and len(labels) != key.size)
    ):
        return f"Write the answer as {EXAMPLES[kind]}. The labels run from {key.offered[0]} to {key.offered[-1]}."
    if kind == "choice" and not key.many and len(set(labels)) > 1:
        return "Exactly one option is right here: pick one."
    return ""


def _right(truth: Truth, notes: list[str]) -> Verdict:
    return Verdict("correct", truth.why, share=1.0, notes=notes)


def _explained(truth: Truth, label: str) -> str:
    return f"**({label})** {truth.labels[label].explanation}"


def _choice(key: Key, truth: Truth, groups: list[list[str]]) -> Verdict:
    picked = set(groups[0])
    for label in sorted(picked):
        if mistake := truth.labels[label].mistake:
            return Verdict("wrong", _explained(truth, label), mistake)
    if any(not option.mistake and label not in picked for label, option in truth.labels.items()):
        return Verdict("wrong", "Everything you picked holds, but you have left something out.", "left_one_out")
    return _right(truth, [_explained(truth, label) for label in truth.labels])


def _groups(key: Key, truth: Truth, groups: list[list[str]]) -> Verdict:
    for group in groups:
        for first, second in itertools.combinations(sorted(group), 2):
            if second not in truth.labels[first].links:
                message = f"({first}) and ({second}) do not belong together."
                notes = [_explained(truth, first), _explained(truth, second)]
                return Verdict("wrong", message, "joined_different_things", notes=notes)
    for group in filter(None, groups):
        if len(group) < len(truth.labels[group[0]].links):
            message = f"Nothing is wrongly joined, but the group that holds ({group[0]}) has more members."
            return Verdict("wrong", message, "split_equal_things", notes=[_explained(truth, group[0])])
    return _right(truth, [_explained(truth, label) for label in truth.labels])


def _proof(key: Key, truth: Truth, groups: list[list[str]]) -> Verdict:
    order = groups[0]
    for position, label in enumerate(order):
        step = truth.labels[label]
        if step.mistake:
            return Verdict("wrong", f"Step ({label}) does not belong. {step.explanation}", step.mistake)
        if not set(step.links) <= set(order[:position]):
            return Verdict("wrong", f"Step ({label}) comes too soon. {step.explanation}", "step_too_soon")
    if any(not step.mistake and label not in order for label, step in truth.labels.items()):
        return Verdict("wrong", "Every step so far is sound, but the proof is not finished.", "unfinished_proof")
    return _right(truth, [_explained(truth, label) for label, step in truth.labels.items() if step.mistake])


def _reasons(key: Key, truth: Truth, groups: list[list[str]]) -> Verdict:
    for (number, step), given in zip(truth.labels.items(), groups[0], strict=True):
        if given not in step.links:
            message = f"Reason ({given}) does not justify step {number}. {step.explanation}"
            return Verdict("wrong", message, f"wrong_reason_for_step_{number}")
    return _right(truth, [])


JUDGES: dict[Kind, Callable[[Key, Truth, list[list[str]]], Verdict]] = {
    "choice": _choice,
    "groups": _groups,
    "proof": _proof,
    "reasons": _reasons,
}
