"""The record of a question that a person marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reglab.authoring.records.base import Record
from reglab.checking.key import Key


@dataclass(frozen=True, kw_only=True)
class Written(Record):
    """The record of a question that a person marks by a rubric."""

    kind = "written"
    rubric: Mapping[str, float]
    """What earns a mark, and how much. The items add up to `points`."""
    points: float = 3

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """The key as it is, once the rubric is seen to add up to the points."""
        if abs(sum(self.rubric.values()) - self.points) > 1e-3:
            raise ValueError(f"the rubric must add up to {self.points:g} points")
        return key

    def worth(self, points: float) -> Self:
        """The same record for other points, with its rubric scaled to match."""
        rubric = {item: round(share * points / (self.points or 1), 4) for item, share in self.rubric.items()}
        return replace(self, points=points, rubric=rubric)

    def answer_shown(self, prompt: str, worked_cell: str) -> str:
        """The model answer and the rubric, as Markdown."""
        items = "\n".join(f"- {item}" for item in self.rubric)
        return f"**A model answer.** {worked_cell}\n\n**A marker looks for:**\n\n{items}"
