"""What the rest of the package may ask about a kind of exercise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reglab.checking.calling import call
from reglab.checking.key import Attempt, Key, Task
from reglab.checking.verdict import Verdict


def attempt_value(answer: Any, task: Task) -> Attempt:
    """Write down an answer that is a value, and not a function."""
    return Attempt([call(lambda: answer, {})])


@dataclass(frozen=True)
class Kind:
    """How one kind of exercise is attempted and judged."""

    judge: Callable[[Key, Attempt], Verdict]
    attempt: Callable[[Any, Task], Attempt] = attempt_value
    is_function: bool = False
    """Whether the student writes a function, which is called on inputs."""
    is_computed: bool = False
    """Whether the answer is code that gives numbers, in which a second look can search for the slip."""
    is_random: bool = False
    """Whether those numbers are drawn at random, and held to bands."""
    single_answer: bool = False
    """Whether an instant verdict would let a student guess, so that work for credit withholds it."""
    harmless_mistakes: bool = False
    """Whether a named mistake can be explained without giving the single answer away."""
    by_hand: bool = False
    """Whether a person marks it."""
    blank: str = "...  # replace the dots with your answer"
    """What the answer cell assigns before it is attempted, where the answer is a value."""
