"""Say what went wrong in a run, beyond the verdicts: notes, errors, and any reason to hold the grade."""

import re
from collections.abc import Collection

from reglab.checking import evidence
from reglab.checking.key import Attempt, Failure
from reglab.runner.find_answers import Step
from reglab.runner.run_cells import Run
from reglab.runner.sandbox import Stopped

MAX_ERRORS = 20
MAX_NOTES_OF_A_KIND = 5
# Inside an answer, these come from what the grading machine lacks or denies.
LACKING = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")


def errors_in(steps: list[Step], quotable: Run, course_cells: bool) -> list[str]:
    """The errors at which Run All would stop: in the student's cells, and if asked for in the course's too."""
    errors = []
    for step in steps:
        cell = quotable.cells.get(step.number)
        counts = step.own or (course_cells and not step.source.startswith("check("))
        if counts and cell and cell.failure:
            whose = "" if step.own else " (one of the course's own)"
            errors.append(f"Cell {step.number}{whose}, {evidence.failure(cell.failure)}")
    return errors[:MAX_ERRORS]


def notes_on(
    steps: list[Step],
    scoring: Run,
    quotable: Run,
    stops: dict[str, Stopped],
    answer_cells: Collection[int | None],
    course_cells: bool,
) -> list[str]:
    """What the TA and the student should both know. Only the `quotable` run's own words are repeated."""
    left_out = [
        f"Cell {number} was left out. {cell.stopped.message}"
        for number, cell in scoring.cells.items()
        if cell.stopped and number not in answer_cells and cell.stopped.reason != "budget"
    ]
    failures = [failure for cell in quotable.cells.values() for failure in cell.excused]
    for answer in quotable.answers.values():
        calls = answer.result.calls if isinstance(answer.result, Attempt) else []
        failures += [call.failure for call in calls if call.failure]
    modules = sorted({failure.message[:100] for failure in failures if failure.kind == "ModuleNotFoundError"})
    lacking = [f"An import failed on the grading machine: {message}." for message in modules]
    waiting = [
        _cannot_use(step, failure, quotable)
        for step in (steps if course_cells else [])
        if (failure := quotable.cells[step.number].waiting) and failure.kind != "NotImplementedError"
        if not step.own and any(name in step.source for name in quotable.answers)
    ]
    others = [note for notes in (left_out, lacking, waiting) for note in notes[:MAX_NOTES_OF_A_KIND]]
    return [*(f"`{name}`: {stop.message}" for name, stop in stops.items()), *others]


def reason_to_hold(scoring: Run, stops: dict[str, Stopped], failures: dict[str, Failure], promised: list[str]) -> str:
    """Why some points may have been lost to the grader and not to the answers; empty if none were.

    `promised` are the answers that fail now, although their saved cards say Correct.
    """
    unset = {name for cell in scoring.cells.values() for name in cell.unset}
    excused = [failure for cell in scoring.cells.values() for failure in cell.excused]

    def through_the_grader(failure: Failure) -> bool:
        missing = re.match(r"name '(\w+)' is not defined", failure.message) if failure.kind == "NameError" else None
        return failure.kind in LACKING or failure in excused or bool(missing and missing[1] in unset)

    reasons = []
    if unrun := [name for name, stop in stops.items() if stop.reason == "budget"]:
        reasons.append(f"The notebook's time ran out before {_listed(unrun)} could be graded.")
    if denied := [name for name, failure in failures.items() if through_the_grader(failure)]:
        reasons.append(f"{_listed(denied)} failed for want of a module, a file or an input that the grader lacks.")
    if promised:
        reasons.append(
            f"The saved card of {_listed(promised)} says Correct, but a run from the top does not agree. "
            "Its cells may have been run out of order, or changed after the check."
        )
    return " ".join(reasons)


def _cannot_use(step: Step, failure: Failure, run: Run) -> str:
    words = [failure.function] if failure.function in run.answers else re.findall(r"\w+", failure.line)
    culprits = _listed([name for name in run.answers if name in words]) or "answers"
    cause = evidence.failure(failure)
    return f"Cell {step.number}, one of the course's own, cannot run with your {culprits}: {cause}"


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
