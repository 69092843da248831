"""What a generator writes on: it draws numbers, states the problem, and asks its parts."""

import itertools
import math
import random
import string
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reglab.checking.derivation import declarations
from reglab.checking.kinds.problem import OPTION_LETTERS, Formula, Part, PartMistake
from reglab.problems.plot import Plot
from reglab.problems.quantity import Number, Quantity, apply, quantity, roundable
from reglab.problems.text import tidy

Option = tuple[str, str]
"""An option's text, and what to say to a student who picks it."""

TOLERANCE = 0.01
LOOSEST_TOLERANCE = 0.04
SMALLEST_ANSWER, LARGEST_ANSWER = 1e-4, 1e6


class Redraw(Exception):
    """These numbers make a poor problem, so others are drawn. The message says why."""


@dataclass
class Question:
    """One part of a problem, as it is being written."""

    text: str
    hint: str
    working: str
    value: float
    formula: Formula
    within: float = 0.0
    options: list[str] = field(default_factory=list)
    mistakes: dict[str, tuple[Quantity, str]] = field(default_factory=dict)

    def part(self) -> Part:
        """The plain data that the judge needs."""
        mistakes = [PartMistake(name, wrong.formula, tidy(message)) for name, (wrong, message) in self.mistakes.items()]
        return Part(self.formula, self.within, mistakes)


@dataclass(frozen=True)
class WorkedDerivation:
    """A result to derive, with a chain of equalities that does it."""

    task: declarations.Problem
    chain: str
    hints: list[str]
    working: str


@dataclass(frozen=True)
class Picked:
    """The option that the student picks, for a later part that depends on it."""

    index: Quantity
    names: list[str]
    """Each option's mistake, in the order shown, with "" for the right one."""

    def value(self, right: Number, **wrong: Number) -> Quantity:
        """The number that goes with the option. Pass one for each, as they were passed to `choice`."""
        return apply("select", self.index, *(wrong[name] if name else right for name in self.names))


@dataclass
class Draft:
    """One draw of a problem. All its randomness must come from these methods, or from `random`."""

    random: random.Random
    statement: list[str | Plot] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    to_derive: WorkedDerivation | None = None

    def pick(self, *items: Any) -> Any:
        """One of the items."""
        return self.random.choice(items)

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high` inclusive, other than zero."""
        return self.integers(low, high, 1)[0]

    def integers(self, low: int, high: int, count: int) -> list[int]:
        """Different whole numbers from `low` to `high` inclusive, other than zero, in increasing order."""
        return sorted(self.random.sample([value for value in range(low, high + 1) if value], count))

    def decimal(self, low: float, high: float, step: float = 0.1) -> float:
        """A multiple of `step` from `low` to `high` inclusive, other than zero."""
        return round(step * self.integer(round(low / step), round(high / step)), 10)

    def require(self, condition: object, reason: str = "a requirement failed") -> None:
        """Start again with other numbers unless the condition holds."""
        if not condition:
            raise Redraw(reason)

    def say(self, *paragraphs: str | Plot) -> None:
        """Add paragraphs of Markdown, or a plot, to the statement that comes before the parts."""
        self.statement += [item if isinstance(item, Plot) else tidy(item, given=True) for item in paragraphs]

    def number(self, text: str, answer: Number, *, hint: str, working: str, within: float | None = None) -> Quantity:
        """Ask for a number, and return it so that later parts can be worked out, and marked, from the student's own.

        An answer passes within 1%, or more where rounding on the way can move it further. Give `within` for a count,
        a value that can be zero, or one that is read from a plot.
        """
        right, label = quantity(answer), string.ascii_lowercase[len(self.questions)]
        size = abs(right.value)
        self.require(math.isfinite(size), f"part ({label}) has no finite answer")
        if within is None:
            within = max(TOLERANCE * size, TOLERANCE / 2 * size + 1.1 * right.drift)
            self.require(SMALLEST_ANSWER < size < LARGEST_ANSWER, f"part ({label}) is zero, tiny or huge")
            self.require(within <= LOOSEST_TOLERANCE * size, f"part ({label}) is too sensitive to rounding")
        self._ask(Question(text, hint, working, right.value, right.formula, max(within, 1e-9)))
        return roundable(Quantity(right.value, label, right.drift))

    def mistake(self, name: str, value: Number, message: str) -> None:
        """Name a wrong answer to the number last asked for. A draw in which it looks like another is not used."""
        question, wrong = list(self.questions.values())[-1], quantity(value)
        self.require(math.isfinite(wrong.value), f"the mistake {name!r} has no finite value")
        others = {"the answer": question.value} | {other: q.value for other, (q, _) in question.mistakes.items()}
        for other, known in others.items():
            size = max(abs(known), abs(wrong.value), abs(question.value))
            # The allowance grows with the size of a value, unless the answer is about zero.
            scale = size / abs(question.value) if abs(question.value) > question.within else 1.0
            self.require(abs(wrong.value - known) > 2 * question.within * scale, f"{name!r} coincides with {other}")
        question.mistakes[name] = (wrong, message)

    def choice(self, text: str, *, hint: str, right: Option, **wrong: Option) -> Picked:
        """Ask for one option. Each wrong one is passed under its mistake's name, and the order is shuffled."""
        options = [("", right), *wrong.items()]
        self.require(2 <= len(options) <= len(OPTION_LETTERS), "a choice needs from two to eight options")
        texts = itertools.combinations((tidy(option[0]) for _, option in options), 2)
        self.require(all(first != second for first, second in texts), "two options are the same")
        self.random.shuffle(options)
        index = float([name for name, _ in options].index(""))
        question = Question(text, hint, right[1], index, index, options=[option[0] for _, option in options])
        question.mistakes = {name: (quantity(at), option[1]) for at, (name, option) in enumerate(options) if name}
        return Picked(Quantity(index, self._ask(question)), [name for name, _ in options])

    def decision(self, text: str, margin: Quantity, above: str, below: str, *, hint: str, working: str) -> None:
        """Ask which conclusion follows from the student's own numbers: `above` if the margin is positive."""
        self.require(abs(margin.value) > 3 * margin.drift + 1e-9, "the decision is too close to call")
        first = self.pick(0, 1)
        right, wrong = apply("if_positive", margin, first, 1 - first), apply("if_positive", margin, 1 - first, first)
        question = Question(text, hint, working, right.value, right.formula)
        question.options = [below, above] if first else [above, below]
        question.mistakes = {"wrong_conclusion": (wrong, "That is not the conclusion that the numbers lead to.")}
        self._ask(question)

    def derivation(
        self,
        chain: str,
        *,
        symbols: Mapping[str, declarations.Declaration],
        ending_in: Sequence[str],
        hints: Sequence[str],
        working: str,
        leniency: int = 0,
    ) -> None:
        """Make the whole problem a typed derivation, which starts at the first line of the worked `chain`."""
        chain = tidy(textwrap.dedent(chain).strip(), given=True)
        start = chain.partition("\n")[0]
        task = declarations.Problem(list(symbols.items()), start, ending_in=list(ending_in), leniency=leniency)
        self.to_derive = WorkedDerivation(task, chain, [tidy(hint) for hint in hints], tidy(working))
        self.say(
            f"Write a chain of equalities, with one idea in each step. Start from `{start}`, and end in a formula "
            f"that uses only {', '.join(f'`{name}`' for name in ending_in)} and numbers. "
            f"The symbols are typed {', '.join(f'`{name}`' for name in symbols)}."
        )

    def _ask(self, question: Question) -> str:
        question.text, question.options = tidy(question.text, given=True), [tidy(o, True) for o in question.options]
        label = string.ascii_lowercase[len(self.questions)]
        self.questions[label] = question
        return label
