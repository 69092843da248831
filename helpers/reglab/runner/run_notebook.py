"""Run one recovered notebook and judge its answers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from reglab.checking import evidence
from reglab.checking.diagnose import explain_failure
from reglab.checking.judge import judge
from reglab.checking.key import Attempt, Failure, Key
from reglab.checking.kinds import kind_of
from reglab.checking.verdict import Verdict, blame_earlier
from reglab.runner.find_answers import BlankNotebook, Plan, Step, find_answers
from reglab.runner.notebook_file import Notebook
from reglab.runner.sandbox import CellResult, Limits, Runner, Session, Stopped

FRESH_INPUTS_ONLY = "This passes on the practice inputs but not on fresh ones. Work from the arguments alone."
MAX_SHOWN = 20_000


class Outcome(Struct, frozen=True):
    answer: str
    verdict: Verdict


class NotebookResult(Struct, frozen=True):
    outcomes: dict[str, Outcome]
    """One for each exercise that the notebook's build had, in order."""
    notes: list[str]
    """What the TA and the student should both know."""
    errors: list[str]
    """Errors in the student's cells, at which Run All would stop."""
    other_code: list[str]


@dataclass
class _Run:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    attempts: dict[str, Attempt] = field(default_factory=dict)
    cells: dict[int, CellResult] = field(default_factory=dict)
    stopped: dict[str, Stopped] = field(default_factory=dict)


@dataclass(frozen=True)
class RunPlan:
    """All that is the same for every notebook of one assignment."""

    blank: BlankNotebook
    practice: list[Key]
    secret: list[Key] | None = None
    """These decide the points. Without them, the practice keys do."""
    files: dict[str, bytes] = field(default_factory=dict)
    limits: Limits | None = None


def run_notebook(notebook: Notebook, exercises: Collection[str], how: RunPlan, runner: Runner) -> NotebookResult:
    """Find a student's answers to the named exercises, run them, and judge them."""
    practice, secret = how.practice, how.secret
    plan = find_answers(notebook, how.blank, [key for key in practice if key.name in exercises])
    start = partial(runner.session, how.limits, how.files)
    keys = {key.name: key for key in secret or practice if key.name in plan.answers}
    if secret:
        keys = {name: replace(key, task=replace(key.task, typeset=False)) for name, key in keys.items()}
    scoring = telling = _run(plan, plan.steps, start, keys)
    if secret:
        telling = _run_for_feedback(plan, start, practice, scoring)
    standing = {name: verdict.status for name, verdict in scoring.verdicts.items()}
    outcomes = {}
    for name, key in keys.items():
        answer = plan.answers[name]
        if kind_of(key).by_hand:
            outcomes[name] = Outcome(answer, Verdict("to_mark" if answer else "blank"))
            continue
        verdict = scoring.verdicts[name]
        if secret and name not in scoring.stopped:
            verdict = _told_safely(verdict, telling.verdicts.get(name), key)
        verdict = blame_earlier(verdict, key, scoring.attempts.get(name, Attempt()), standing)
        outcomes[name] = Outcome(answer[:MAX_SHOWN], verdict)
    own = [step for step in plan.steps if step.own and step.source.strip()]
    failures = {s.number: result.failure for s in own if (result := telling.cells.get(s.number)) and result.failure}
    return NotebookResult(
        outcomes,
        [*plan.notes, *_notes(plan, scoring, telling)],
        [f"Cell {number}, {evidence.failure(failure)}" for number, failure in failures.items()][:20],
        [step.source[:MAX_SHOWN] for step in own if step.number not in plan.cells.values()][:50],
    )


def _run(plan: Plan, steps: list[Step], start: Callable[[], Session], keys: dict[str, Key]) -> _Run:
    run = _Run()
    with start() as session:
        for step in steps:
            if step.source.strip():
                run.cells[step.number] = replace(session.run(step.source), output="")
            for name in filter(keys.__contains__, step.then_take):
                key, cell = keys[name], run.cells.get(plan.cells.get(name, -1), CellResult())
                unparsed = cell.failure and cell.failure.kind in ("SyntaxError", "IndentationError", "TabError")
                reply = cell.stopped or (None if unparsed else session.ask(name, key.task))
                if isinstance(reply, Stopped) and plan.answers[name]:
                    run.stopped[name] = reply
                    status = "timeout" if reply.reason in ("timeout", "budget") else "error"
                    run.verdicts[name] = Verdict(status, reply.message)  # type: ignore[arg-type]
                elif isinstance(reply, Attempt) and (reply.calls or not cell.failure):
                    run.attempts[name], run.verdicts[name] = reply, judge(key, reply)
                else:
                    run.verdicts[name] = _undefined(key, plan.answers[name], cell.failure)
    return run


def _undefined(key: Key, answer: str, failure: Failure | None) -> Verdict:
    if failure:
        name, message = explain_failure(failure, key)
        return Verdict("error", message, diagnosis=name, evidence=evidence.failure(failure))
    if answer and key.name not in answer:
        return Verdict("error", f"The answer cell does not define `{key.name}`. Keep the name as it was given.")
    return Verdict("blank")


def _run_for_feedback(plan: Plan, start: Callable[[], Session], practice: list[Key], scoring: _Run) -> _Run:
    """Feedback quotes only this second run, in a process that never saw a secret input."""

    def needs_telling(key: Key) -> bool:
        verdict = scoring.verdicts.get(key.name)
        failed = ("error", "wrong", "partial") if kind_of(key).is_function else ("error",)
        return verdict is not None and verdict.status in failed and key.name not in scoring.stopped

    keys = {key.name: key for key in practice if needs_telling(key)}
    steps, last = [], 0
    for step in plan.steps:
        before = scoring.cells.get(step.number, CellResult())
        steps.append(Step(step.number, "", step.own, step.then_take) if before.stopped else step)
        if (step.own and before.failure) or keys.keys() & step.then_take:
            last = len(steps)
    return _run(plan, steps[:last], start, keys)


def _told_safely(scored: Verdict, told: Verdict | None, key: Key) -> Verdict:
    if told is None:
        return replace(scored, latex="", evidence="")
    if told.status == "correct":
        told = Verdict("wrong", FRESH_INPUTS_ONLY, diagnosis="fresh_inputs_only")
    message = scored.message if scored.mistake else told.message
    diagnosis = "" if scored.mistake else told.diagnosis
    return replace(scored, message=message, diagnosis=diagnosis, evidence=told.evidence, latex=told.latex)


def _notes(plan: Plan, scoring: _Run, telling: _Run) -> list[str]:
    notes = [f"`{name}`: {stop.message}" for name, stop in scoring.stopped.items()]
    for number, cell in scoring.cells.items():
        if cell.stopped and number not in plan.cells.values() and cell.stopped.reason != "budget":
            notes.append(f"Cell {number} was left out. {cell.stopped.message}")
    failures = [cell.failure for cell in telling.cells.values()]
    failures += [call.failure for attempt in telling.attempts.values() for call in attempt.calls]
    lacking = {failure.message[:100] for failure in failures if failure and failure.kind == "ModuleNotFoundError"}
    return notes + [f"An import failed on the grading machine: {message}." for message in sorted(lacking)[:5]]
