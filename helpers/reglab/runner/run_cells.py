"""Run a notebook's cells in order, and record which answer counts for each exercise.

The answer that counts is the one that the last attempted `check` of it receives. Only where no check was attempted
is it the last attempt that a cell left under the exercise's name.
"""

import functools
from collections.abc import Collection
from dataclasses import dataclass, field

from reglab.checking.key import Attempt
from reglab.runner.demonstrations import without_demonstrations
from reglab.runner.find_answers import Step
from reglab.runner.sandbox import CellResult, Session, Stopped
from reglab.runner.unused_imports import without_unused_imports


@dataclass(frozen=True)
class Answer:
    """The answer that counts for one exercise."""

    result: Attempt | Stopped
    """What it did with its task, or why it was stopped."""
    cell: int
    """The number of the cell that defined it."""
    checked_in: int | None = None
    """The number of the cell whose `check` received it, if one did."""


@dataclass
class Run:
    """What came of running a notebook's cells once."""

    cells: dict[int, CellResult] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)
    """The answer that counts, for each exercise that was attempted."""
    defined: set[str] = field(default_factory=set)
    """The exercises whose names were given a value, even a blank one."""


def run_cells(session: Session, steps: list[Step], wanted: Collection[str], untried: Collection[str] = ()) -> Run:
    """Run the steps and try the `wanted` answers. Those in `untried` are known to hang, and are never called."""
    run = Run()
    defined_in: dict[str, int] = {}

    @functools.cache
    def shortened() -> dict[str, str]:
        needed = {step.number: step.source for step in without_demonstrations(steps)}
        return {step.source: needed.get(step.number, "") for step in steps}

    def shorten(source: str) -> str:
        # A demonstration of an answer that has just been stopped would wait out the same loop again.
        if not any(isinstance(answer.result, Stopped) and name in source for name, answer in run.answers.items()):
            return source
        return shortened().get(source, source)

    sources = without_unused_imports([step.source for step in steps], wanted)
    for step, cell in zip(steps, session.run_all(sources, wanted, shorten), strict=True):
        run.cells[step.number] = cell
        for name in cell.defined:
            # A blank cell below an attempt does not undo it, for this exercise or for those that build on it.
            if name in defined_in and name not in cell.checks and name not in untried and _is_blank(session.ask(name)):
                session.restore(name)
            else:
                defined_in[name] = step.number
        for name, check in cell.checks.items():
            source = defined_in.get(name, step.number) if check.by_name else step.number
            run.answers[name] = Answer(check.result, source, step.number)
    for name in wanted:
        if name in defined_in and name not in run.answers and not _is_blank(result := session.ask(name)):
            run.answers[name] = Answer(result, defined_in[name])
    run.defined = set(defined_in)
    return run


def _is_blank(result: Attempt | Stopped) -> bool:
    return isinstance(result, Attempt) and not result.calls
