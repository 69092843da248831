"""What every record has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from reglab.checking.key import Key

Answer = Callable[..., object]


@dataclass(frozen=True, kw_only=True)
class Record:
    """The marking scheme of one exercise."""

    kind: ClassVar[str]
    """The name of its module in `reglab.checking.kinds`."""
    hints: Sequence[str]
    points: float = 1

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add what this kind needs to a key. `worked` is the code between the solution markers."""
        return key

    def worth(self, points: float) -> Self:
        """The same record for other points."""
        return replace(self, points=points)

    def answer_shown(self, prompt: str, worked_cell: str) -> str:
        """The worked answer as Markdown, which follows the reasoning in the solution."""
        return f"```python\n{worked_cell}\n```"

    def wrong_values(self) -> Sequence[object]:
        """Wrong answers that are plain values, for sample classes and tests."""
        return ()


@dataclass(frozen=True, kw_only=True)
class Checked(Record):
    """The record of an exercise that the judge marks."""

    why: str
    """One line on why the result matters, shown when the answer is correct."""
