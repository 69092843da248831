"""Records whose answers are made of labels. docs/authors.md shows each in use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from reglab.authoring.records.base import Checked
from reglab.checking.key import Key, Label, Truth


@dataclass(frozen=True)
class Right:
    """A right option, with the reason that it is right."""

    explanation: str


@dataclass(frozen=True)
class Wrong:
    """A wrong option or step, with the name of its mistake and what to tell a student who picks it."""

    name: str
    explanation: str


@dataclass(frozen=True, kw_only=True)
class Choice(Checked):
    """The record of a question that is answered by picking one option, or several."""

    kind = "choice"
    options: Mapping[str, Right | Wrong]
    many: bool = False
    """Whether the prompt says to pick all that apply."""

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add each option's explanation to the key, and which are wrong."""
        labels = {a: Label(o.explanation, o.name if isinstance(o, Wrong) else "") for a, o in self.options.items()}
        return replace(_with_labels(key, self.why, labels), many=self.many)

    def wrong_values(self) -> Sequence[object]:
        """The label of each wrong option."""
        return [label for label, option in self.options.items() if isinstance(option, Wrong)]


@dataclass(frozen=True, kw_only=True)
class Groups(Checked):
    """The record of a question that is answered by sorting labels into groups."""

    kind = "groups"
    groups: Sequence[str]
    """The labels that belong together, as in ["ad", "bce"]."""
    explanations: Mapping[str, str]

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add each label's group and explanation to the key."""
        labels = {a: Label(self.explanations[a], links=sorted(group)) for group in self.groups for a in group}
        return _with_labels(key, self.why, labels)

    def wrong_values(self) -> Sequence[object]:
        """The answer that puts every label in one list."""
        return [sorted(self.explanations)]


@dataclass(frozen=True)
class Step:
    """A step that belongs in a proof."""

    after: str = ""
    """The labels of the steps that this one uses."""
    too_soon: str = ""
    """What it still lacks when it comes before them."""


@dataclass(frozen=True, kw_only=True)
class Proof(Checked):
    """The record of a proof that is answered by picking its steps and putting them in order."""

    kind = "proof"
    steps: Mapping[str, Step | Wrong]
    points: float = 2

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add to the key what each step must follow, and which steps do not belong."""
        labels = {
            a: Label(s.explanation, s.name) if isinstance(s, Wrong) else Label(s.too_soon, links=list(s.after))
            for a, s in self.steps.items()
        }
        return _with_labels(key, self.why, labels)

    def answer_shown(self, prompt: str, worked_cell: str) -> str:
        """The proof assembled, from the steps that the prompt lists."""
        texts = dict(re.findall(r"^- \*\*\((\w)\)\*\* (.+(?:\n +.+)*)", prompt, re.MULTILINE))
        order = re.findall(r"""["'](\w)["']""", worked_cell)
        steps = [f"{n}. **({a})** {' '.join(texts[a].split())}" for n, a in enumerate(order, 1) if a in texts]
        return "\n".join([*steps, "", super().answer_shown(prompt, worked_cell)]).strip()

    def wrong_values(self) -> Sequence[object]:
        """The label of each step that does not belong."""
        return [label for label, step in self.steps.items() if isinstance(step, Wrong)]


@dataclass(frozen=True)
class Reason:
    """The reasons that justify one step, and what to tell a student who gives another."""

    accepted: str
    """The label of every reason that justifies the step."""
    otherwise: str


@dataclass(frozen=True, kw_only=True)
class Reasons(Checked):
    """The record of a question that is answered by giving a reason for each numbered step."""

    kind = "reasons"
    offered: str
    steps: Sequence[Reason]
    points: float = 2

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add the offered reasons to the key, and those that each step accepts."""
        labels = {str(n): Label(step.otherwise, links=list(step.accepted)) for n, step in enumerate(self.steps, 1)}
        return replace(key, truth=Truth(self.why, labels=labels), offered=sorted(self.offered), size=len(labels))


def _with_labels(key: Key, why: str, labels: dict[str, Label]) -> Key:
    return replace(key, truth=Truth(why, labels=dict(sorted(labels.items()))), offered=sorted(labels))
