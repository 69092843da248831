"""The marking scheme of one exercise, by kind. docs/authors.md shows each in use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reglab.checking.catalogue import CATALOGUE
from reglab.checking.key import Target

Answer = Callable[..., object]


def named(function: str) -> dict[str, str]:
    """A function from the catalogue, as an input to the student's function."""
    if function not in CATALOGUE:
        raise ValueError(f"the catalogue has no function called {function!r}")
    return {"function": function}


@dataclass(frozen=True)
class Mistake:
    """A runnable wrong answer. Whoever gives the same results gets the message."""

    name: str
    message: str
    answer: Answer


@dataclass(frozen=True, kw_only=True)
class Record:
    hints: Sequence[str]
    points: float = 1


@dataclass(frozen=True, kw_only=True)
class Checked(Record):
    why: str
    """One line on why the result matters, shown when the answer is correct."""


@dataclass(frozen=True, kw_only=True)
class Computed(Checked):
    reference: Answer
    mistakes: Sequence[Mistake]
    alternatives: Sequence[Answer] = ()
    parts: Sequence[str] = ()
    """Names for the items of a returned tuple, each of which earns its share of the points."""
    rtol: float = 2e-4
    atol: float = 1e-9


@dataclass(frozen=True, kw_only=True)
class Function(Computed):
    inputs: Callable[[np.random.Generator, int], Mapping[str, object]]
    """Arguments, in the signature's order, for case 0, 1, ... Case 0 is shown first: keep it small."""
    cases: int = 6
    up_to_constant_in: Sequence[str] = ()
    """For a log-likelihood: its parameters. Terms that hold none of them may be dropped."""
    points: float = 2


@dataclass(frozen=True, kw_only=True)
class Simulation(Computed):
    inputs: Callable[[np.random.Generator, int], Mapping[str, object]]
    """Every argument but the last, `rng`."""
    reference: Callable[..., Target]
    """Takes the inputs, without `rng`, and gives `share_of`, `draws_follow` or `result_follows`."""
    cases: int = 3
    points: float = 2


@dataclass(frozen=True, kw_only=True)
class Formula(Computed):
    symbols: Mapping[str, tuple[float, float]]
    """Each argument's range, in the signature's order. Integer ends give integer values."""
    up_to_constant_in: Sequence[str] = ()
    rtol: float = 1e-4


@dataclass(frozen=True, kw_only=True)
class Number(Computed):
    needs: Sequence[str] = ()
    """Earlier exercises that a student would naturally compute this with."""
    rtol: float = 5e-3


@dataclass(frozen=True)
class Right:
    explanation: str


@dataclass(frozen=True)
class Wrong:
    name: str
    explanation: str


@dataclass(frozen=True, kw_only=True)
class Choice(Checked):
    options: Mapping[str, Right | Wrong]
    many: bool = False
    """Whether the prompt says to pick all that apply."""


@dataclass(frozen=True, kw_only=True)
class Groups(Checked):
    groups: Sequence[str]
    """The labels that belong together, as in ["ad", "bce"]."""
    explanations: Mapping[str, str]


@dataclass(frozen=True)
class Step:
    after: str = ""
    """The labels of the steps that this one uses."""
    too_soon: str = ""
    """What it still lacks when it comes before them."""


@dataclass(frozen=True, kw_only=True)
class Proof(Checked):
    steps: Mapping[str, Step | Wrong]
    points: float = 2


@dataclass(frozen=True)
class Reason:
    accepted: str
    """The label of every reason that justifies the step."""
    otherwise: str


@dataclass(frozen=True, kw_only=True)
class Reasons(Checked):
    offered: str
    steps: Sequence[Reason]
    points: float = 2


@dataclass(frozen=True, kw_only=True)
class Written(Record):
    rubric: Mapping[str, float]
    """What earns a mark, and how much. The items add up to `points`."""
    points: float = 3
