"""Run one notebook and judge its answers."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from reglab.checking import evidence
from reglab.checking.diagnose import explain_failure
from reglab.checking.earlier_answers import comes_before, name_earlier_cause
from reglab.checking.judge import judge
from reglab.checking.key import Attempt, Call, Failure, Key, Task
from reglab.checking.kinds import kind_of
from reglab.checking.names import names_typed
from reglab.checking.plain_slips import leftover_placeholder
from reglab.checking.protected_answers import task_of
from reglab.checking.verdict import PASSING, Verdict
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.cells import check_call, strings_in
from reglab.runner.course_cells import require_course_cells_run
from reglab.runner.demonstrations import without_demonstrations
from reglab.runner.find_answers import Plan, Step, assigns, find_answers
from reglab.runner.notebook_file import Notebook
from reglab.runner.run_cells import Run, run_cells
from reglab.runner.run_notes import errors_in, notes_on, reason_to_hold
from reglab.runner.sandbox import Limits, Runner, Session, Stopped
from reglab.runner.saved_cards import shown_correct

FRESH_INPUTS_ONLY = "This passes on the practice inputs but not on fresh ones. Work from the arguments alone."
MAX_SHOWN = 20_000
MAX_OTHER_CELLS = 50


class Outcome(Struct, frozen=True):
    """A student's answer to one exercise, and the verdict on it."""

    answer: str
    verdict: Verdict


class NotebookResult(Struct, frozen=True):
    """All that grading found in one notebook."""

    outcomes: dict[str, Outcome]
    """One for each exercise that was asked for, in order."""
    notes: list[str]
    """What the TA and the student should both know."""
    errors: list[str]
    """Errors at which Run All would stop."""
    other_code: list[str]
    """The student's code cells that are no part of an answer."""
    hold: str = ""
    """Why the points are too doubtful to give out until a TA has looked; empty if they are not."""
    other_text: list[str] = []
    """The student's Markdown that is no part of an answer."""


@dataclass(frozen=True)
class RunPlan:
    """All that is the same for every notebook of one assignment."""

    blank: BlankNotebook
    practice: list[Key]
    secret: list[Key] | None = None
    """These decide the points. Without them, the practice keys do."""
    files: dict[str, bytes] = field(default_factory=dict)
    limits: Limits | None = None
    blank_runs_in: list[Runner] = field(default_factory=list, init=False, repr=False, compare=False)
    """The runners in which the blank notebook has been seen to run."""

    @functools.cached_property
    def practice_tasks(self) -> dict[str, Task]:
        """The task of each exercise in a run that can be quoted."""
        return {key.name: task_of(key) for key in self.practice}

    @functools.cached_property
    def scoring_tasks(self) -> dict[str, Task]:
        """The task of each exercise in the run that decides the points. A secret result is never shown."""
        return {key.name: replace(task_of(key), typeset=False) for key in self.secret or []} or self.practice_tasks


@dataclass(frozen=True)
class _Finding:
    """What one run showed of one exercise."""

    verdict: Verdict
    cell: int | None = None
    """The cell that holds the answer, or that failed to define it."""
    attempt: Attempt = field(default_factory=Attempt)
    failure: Failure | None = None
    stopped: Stopped | None = None


def run_notebook(notebook: Notebook, exercises: Collection[str], how: RunPlan, runner: Runner) -> NotebookResult:
    """Find a student's answers to the named exercises, run them, and judge them."""
    plan = find_answers(notebook, how.blank, [key for key in how.practice if key.name in exercises])
    if how.secret:
        # A student's own `reglab check` runs them all, to say which of them an answer stops.
        plan.steps = without_demonstrations(plan.steps)
    keys = [key for key in how.secret or how.practice if key.name in plan.answers]
    coded = [key for key in keys if not kind_of(key).by_hand]
    with _session(how, runner, coded, how.scoring_tasks) as session:
        scoring = run_cells(session, plan.steps, [key.name for key in coded])
    troubled = any(cell.failure or cell.stopped or cell.excused for cell in scoring.cells.values())
    if troubled and runner not in how.blank_runs_in:
        with runner.session(how.limits, how.files) as session:
            require_course_cells_run(how.blank, how.practice, session)
        how.blank_runs_in.append(runner)
    found = {key.name: _finding(key, scoring, plan.steps) for key in coded}
    quotable, told = _run_for_feedback(plan, scoring, found, how, runner) if how.secret else (scoring, {})
    outcomes, shown = {}, set()
    for key in keys:
        if not (finding := found.get(key.name)):
            text = plan.answers[key.name]
            outcomes[key.name] = Outcome(text, Verdict("to_mark" if text else "blank"))
            continue
        verdict = finding.verdict
        if how.secret and not finding.stopped:
            verdict = _told_safely(verdict, told.get(key.name))
        cells = _answer_cells(key.name, finding, plan.steps)
        shown.update(cells)
        text = "\n\n".join(step.source[:MAX_SHOWN] for step in cells)[:MAX_SHOWN]
        if verdict.status not in PASSING:
            uses = finding.attempt.uses if kind_of(key).is_function and finding.attempt.calls else names_typed(text)
            earlier = {other.name: found[other.name].verdict for other in coded if comes_before(other, key)}
            verdict = name_earlier_cause(verdict, key, uses, earlier)
        outcomes[key.name] = Outcome(text, verdict)
    stops = {name: finding.stopped for name, finding in found.items() if finding.stopped}
    failures = {name: finding.failure for name, finding in found.items() if finding.failure}
    answer_cells = {finding.cell for finding in found.values() if finding.stopped}
    failing = (name for name in found if outcomes[name].verdict.status not in PASSING)
    # One that is right only on the practice inputs gets the card that it should, and is in no doubt.
    unexplained = [name for name in failing if outcomes[name].verdict.diagnosis != "fresh_inputs_only"]
    promised = sorted(shown_correct(notebook).intersection(unexplained)) if unexplained else []
    return NotebookResult(
        outcomes,
        [*plan.notes, *notes_on(plan.steps, scoring, quotable, stops, answer_cells, course_cells=not how.secret)],
        errors_in(plan.steps, quotable, course_cells=not how.secret),
        [step.source[:MAX_SHOWN] for step in plan.steps if step.own and step not in shown][:MAX_OTHER_CELLS],
        reason_to_hold(scoring, stops, failures, promised),
        plan.other_text,
    )


def _session(how: RunPlan, runner: Runner, keys: list[Key], tasks: dict[str, Task]) -> Session:
    return runner.session(how.limits, how.files, {key.name: tasks[key.name] for key in keys})


def _finding(key: Key, run: Run, steps: list[Step]) -> _Finding:
    if answer := run.answers.get(key.name):
        if isinstance(answer.result, Stopped):
            return _stopped(answer.result, answer.cell)
        verdict = judge(key, answer.result)
        failure = next((call.failure for call in answer.result.calls if call.failure), None)
        return _Finding(verdict, answer.cell, answer.result, failure if verdict.status != "correct" else None)
    meant = [step for step in steps if step.own and (step.tag == key.name or assigns(key.name, step.source))]
    for step in reversed(meant):
        cell = run.cells[step.number]
        if cell.stopped:
            return _stopped(cell.stopped, step.number)
        if failure := cell.failure or (cell.excused[0] if cell.excused and key.name in cell.unset else None):
            diagnosis, message = explain_failure(failure, key)
            verdict = Verdict("error", message, diagnosis=diagnosis, evidence=evidence.failure(failure))
            return _Finding(verdict, step.number, failure=failure)
        if leftover := leftover_placeholder(key.name, step.source):
            return _Finding(leftover, step.number)
    has_code = [step for step in meant if re.search(r"^[ \t]*+[^#\s]", step.source, re.MULTILINE)]
    if has_code and key.name not in run.defined:
        message = f"The answer cell does not define `{key.name}`. Keep the name as it was given."
        return _Finding(Verdict("error", message), has_code[-1].number)
    return _Finding(Verdict("blank"))


def _stopped(stop: Stopped, cell: int) -> _Finding:
    verdict = Verdict("timeout" if stop.reason in ("timeout", "budget") else "error", stop.message)
    return _Finding(verdict, cell, stopped=stop)


def _answer_cells(name: str, finding: _Finding, steps: list[Step]) -> list[Step]:
    """The cell that defined the answer, with the other halves of an answer cell that was split."""
    return [
        step
        for step in steps
        if finding.cell is not None
        if step.number == finding.cell or (step.tag == name and step.own and not assigns(name, step.source))
    ]


def _run_for_feedback(
    plan: Plan, scoring: Run, found: dict[str, _Finding], how: RunPlan, runner: Runner
) -> tuple[Run, dict[str, Verdict]]:
    """Run again as far as feedback needs, in a process that never sees a secret input and so can be quoted."""
    keys = [key for key in how.practice if key.name in found]
    wanted = [key for key in keys if _needs_evidence(found[key.name], key)]
    told = {
        key.name: found[key.name].verdict
        for key in wanted
        if key in (how.secret or []) and _is_as_typed(key.name, found[key.name], plan.steps)
    }
    wanted = [key for key in wanted if key.name not in told]
    cells = scoring.cells
    ends = [
        step.number for step in plan.steps if step.own and (cells[step.number].failure or cells[step.number].excused)
    ]
    for key in wanted:
        answer = scoring.answers.get(key.name)
        end = answer.checked_in if answer else found[key.name].cell
        ends.append(plan.steps[-1].number if end is None else end)
    if not ends:
        return Run(), told
    steps = [step for step in plan.steps if step.number <= max(ends) and not cells[step.number].stopped]
    idle = {check_call(key.name) for key in keys} - {check_call(key.name) for key in wanted}
    steps = [step for step in steps if step.source not in idle]
    with _session(how, runner, keys, how.practice_tasks) as session:
        hanging = [name for name, finding in found.items() if finding.stopped]
        run = run_cells(session, steps, [key.name for key in wanted], hanging)
    return run, told | {key.name: _finding(key, run, steps).verdict for key in wanted}


def _is_as_typed(name: str, finding: _Finding, steps: list[Step]) -> bool:
    """Whether an answer is just the one string in its cell, and so can hold nothing secret."""
    source = next((step.source for step in steps if step.number == finding.cell), "")
    # The exercise's name is there if the check is in the same cell.
    strings = strings_in(source) - {name}
    return len(strings) == 1 and finding.attempt == Attempt([Call(strings.pop())])


def _needs_evidence(finding: _Finding, key: Key) -> bool:
    verdict = finding.verdict
    quotes = kind_of(key).is_function or verdict.status == "error" or verdict.rows or verdict.code
    return bool(quotes) and verdict.status in ("error", "wrong", "partial") and not finding.stopped


def _told_safely(scored: Verdict, told: Verdict | None) -> Verdict:
    """The verdict on the secret inputs, with all that quotes the student's results taken from the practice inputs."""
    if told is None:
        return replace(scored, latex="", evidence="", rows=[], code=[])
    if told.status == "correct":
        told = Verdict("wrong", FRESH_INPUTS_ONLY, diagnosis="fresh_inputs_only")
    quoted = replace(scored, evidence=told.evidence, latex=told.latex, rows=told.rows, code=told.code)
    if scored.mistake:
        return replace(quoted, diagnosis="")
    notes = told.notes if told.share == scored.share and told.status == scored.status else scored.notes
    return replace(quoted, message=told.message, diagnosis=told.diagnosis, notes=notes)
