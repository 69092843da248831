"""The student's verbs, and the hidden test that nbgrader runs."""

import contextlib
import functools
import gc
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any, Protocol

from IPython import get_ipython
from msgspec.structs import replace

from reglab.checking.attempt import attempt
from reglab.checking.card import show_card, show_verdict
from reglab.checking.cell_history import AfterDefinitions, CellHistory
from reglab.checking.cell_verdicts import failed_cell, with_history, with_r_habits
from reglab.checking.course_cells import GuardCells, LeaningAnswer, MadeFrom, OnceWritten
from reglab.checking.earlier_answers import can_spoil_others, comes_before, name_earlier_cause
from reglab.checking.judge import concealed, judge
from reglab.checking.judge_in_time import judge_in_time, stopped, was_stopped
from reglab.checking.key import Key
from reglab.checking.key_files import SECRET_KEYS, find_key, key_folders, key_paths
from reglab.checking.kinds import kind_of
from reglab.checking.names import names_behind, names_in, names_typed
from reglab.checking.plain_slips import leftover_placeholder, overwritten_builtin, with_notebook_variables
from reglab.checking.protected_answers import protect_answers, task_of, unprotected
from reglab.checking.saved_notebook import saved_file
from reglab.checking.second_look import second_look
from reglab.checking.second_look.wording import SLIPS
from reglab.checking.verdict import PASSING, Verdict, points
from reglab.errors import Refusal, nearest

# What this kernel has seen: the latest verdicts, in the order they came, the passes, the hints and the cells.
_verdicts: dict[str, Verdict] = {}
_passed: set[str] = set()
_hints_given: Counter[str] = Counter()
_history = CellHistory()
_made_from: MadeFrom = {}
_shell = get_ipython()
_namespace: dict[str, Any] = _shell.user_ns if _shell else {}
# Found now, since a student may change the working folder later.
_folder = Path.cwd()
_key_folders = key_folders(_folder)
_notebook = ""
# Stands for an argument that was left out, so that a card can say what is missing.
_MISSING: Any = object()
# No hint helps with these.
_NOT_MATHEMATICS = ("cell_failed", "renamed", "leftover_placeholder", "overwritten_builtin")
# Keys that were made in this kernel, for a student's own numbers. They come before any on disk.
drawn_keys: dict[str, Key] = {}


class Problem(Protocol):
    """A practice problem, which the verbs take in place of an exercise's name."""

    def check(self, answer: Any) -> None:
        """Mark an answer, and show what was found."""

    def hint(self) -> None:
        """Show the next hint."""

    def solution(self) -> None:
        """Show the worked solution."""


def use_keys(name: str) -> None:
    """Say which assignment this notebook is, since its exercises may be in a lesson too."""
    global _notebook
    _notebook = name
    _exercise_names.cache_clear()


def notebook_name() -> str:
    """The name of the lesson or assignment that this kernel is running, or "" if nothing has shown it yet."""
    return _notebook or (_practice_key(next(reversed(_verdicts))).lesson if _verdicts else "")


def key_folders_here() -> list[Path]:
    """The folders in which this kernel looks for keys, the nearest first."""
    return _key_folders


def notebook_file() -> Path:
    """Where this kernel's notebook is saved. There may be no such file."""
    return saved_file(_namespace, _folder)


def latest_verdicts() -> dict[str, Verdict]:
    """The verdict of each exercise's last check, or an error if its cell has failed to define it since."""
    return _verdicts | {name: failed_cell(name, _history) for name in _verdicts if _history.holds_a_leftover(name)}


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Put off garbage collection, since a full one takes several times as long as a check."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # Otherwise all that the check allocated would set one off at once, before its card had been sent.
            gc.collect(0)
            gc.enable()


@_collector_paused()
def check(name: str | Problem = _MISSING, answer: Any = _MISSING, *later_parts: Any) -> None:
    """Check your answer to the exercise called `name`, or to a practice problem, and show what was found."""
    if not isinstance(name, str):
        problem = _as_problem(name, "check")
        if answer is _MISSING:
            raise Refusal("Give your answer after the problem, as in check(problem, 0.5).")
        return problem.check([answer, *later_parts] if later_parts else answer)
    key = _practice_key(name, "check(problem, ...)")
    if later_parts or (answer is _MISSING and not kind_of(key).by_hand):
        raise Refusal(f'Give one answer, as in check("{name}", {name}).')
    if kind_of(key).by_hand:
        return show_card("to_mark", "A person marks this one, from the text in its answer cell.")
    under_nbgrader = os.environ.get("NBGRADER_EXECUTION")
    interrupted = False
    try:
        verdict = _verdict_for_card(key, answer, look_again=not under_nbgrader)
    except KeyboardInterrupt as stop:
        if under_nbgrader or not _shell:
            raise
        verdict, interrupted = stopped(key, answer, stop, "You interrupted the check before it had finished."), True
    _verdicts.pop(name, None)
    _verdicts[name] = verdict
    if verdict.status == "correct":
        _passed.add(name)
    shown = _in_words(concealed(verdict, key) if under_nbgrader else verdict)
    aside = "" if under_nbgrader else _next_step(verdict, key)
    show_verdict(shown, heading="Interrupted" if interrupted else "", aside=aside)
    if interrupted:
        raise Refusal  # Run All must stop too. With no message, it shows nothing more.
    # Validation sees only exceptions. In autograding the hidden test decides, so nothing is raised.
    if under_nbgrader == "validate" and verdict.status not in PASSING:
        raise AssertionError(f"{name} does not pass yet ({verdict.status}). {shown.message}")


def hint(name: str | Problem = _MISSING) -> None:
    """Show the next hint for the exercise called `name`, or for a practice problem."""
    if not isinstance(name, str):
        return _as_problem(name, "hint").hint()
    key = _practice_key(name, "hint(problem)")
    hints = key.hints
    if not hints:
        return show_card("hint", "This exercise has no hints.")
    _hints_given[name] = number = min(_hints_given[name] + 1, len(hints))
    earlier = [f"**Hint {n}** was: {text}" for n, text in enumerate(hints[: number - 1], 1)]
    last = number == len(hints) and key.solution
    aside = f'That was the last hint. If you are still stuck, `solution("{name}")` shows the working.' if last else ""
    show_card("hint", hints[number - 1], heading=f"Hint {number} of {len(hints)}", notes=earlier, aside=aside)


def solution(name: str | Problem = _MISSING) -> None:
    """Show the worked answer with its reasoning, once the exercise has passed or its last hint has been read."""
    if not isinstance(name, str):
        return _as_problem(name, "solution").solution()
    key = _practice_key(name, "solution(problem)")
    unread = len(key.hints) - _hints_given[name]
    if not key.solution:
        message = f'Your instructor has not released this solution. Meanwhile, `hint("{name}")` may help.'
        show_card("waiting", message, heading="Not released")
    elif unread > 0 and name not in _passed:
        when = "after its last hint" if kind_of(key).by_hand else "once your answer passes, or after its last hint"
        left = "one hint" if unread == 1 else f"{unread} hints"
        message = f'This solution opens {when}. You have {left} still to read: run `hint("{name}")`.'
        show_card("waiting", message, heading="Try a hint first")
    else:
        show_card("solution", key.title, body=key.solution)


def hidden_test(name: str, answer: Any, assignment: str = "") -> float:
    """The points that an answer earns on the secret key. nbgrader reads a bare float as the cell's score."""
    for folder in Path.cwd().parents:
        if key := find_key(folder / SECRET_KEYS, name, assignment):
            return float(points(judge(key, attempt(answer, key.task)), key))
    raise FileNotFoundError("Hidden tests run only inside a course folder made by `reglab course`.")


def _verdict_for_card(key: Key, answer: Any, look_again: bool) -> Verdict:
    """The grader's verdict on the value that a check received, with what only a notebook can add to it."""
    name = key.name
    # The history is of the exercise's name, and a check may be given some other value.
    by_name = answer is _namespace.get(name, ...)
    verdict = Verdict("blank") if by_name and _history.holds_a_leftover(name) else judge_in_time(key, answer)
    verdict = with_history(verdict, name, _history, _is_exercise) if by_name else verdict
    if verdict.status in (*PASSING, "blank") or verdict.diagnosis in ("renamed", "leftover_placeholder"):
        return verdict
    has_failed = verdict.diagnosis == "cell_failed"
    runs = _history.defined_by if has_failed else _history.defined_by | _history.value_from
    source = runs[name].source if by_name and name in runs else ""
    used = names_in(answer.__code__) if isinstance(answer, FunctionType) else names_typed(source)
    uses = [other for other in names_behind(used, _namespace) if other != name]
    if overwritten := overwritten_builtin(verdict, uses, _namespace):
        return overwritten
    earlier = _judge_now(_before([name], [*uses, *key.needs]), _namespace) if _shell else {}
    # An edit here could only make up for the fault in an earlier answer, and would blame code that may be right.
    if look_again and source and not any(can_spoil_others(earlier[other]) for other in earlier if other in uses):
        verdict = second_look(key, unprotected(answer), verdict, source, _namespace)
    if verdict.diagnosis == "cell_failed" and not verdict.code:
        verdict = with_r_habits(verdict, key, source)
    # After a cell that failed, the function in hand is an older one than the student is looking at.
    if not (has_failed or any(mark.note.startswith(SLIPS["global"]) for mark in verdict.code)):
        verdict = with_notebook_variables(verdict, answer, key.truth.spare if key.truth else [])
    for other in filter(None, map(_find_key, filter(_is_exercise, set(uses) - _namespace.keys()))):
        if other.lesson != key.lesson and f"name '{other.name}' is not defined" in verdict.evidence:
            note = f"`{other.name}` belongs to another notebook, and each starts afresh. Copy its code into this cell."
            verdict = replace(verdict, notes=[note, *verdict.notes])
    return name_earlier_cause(verdict, key, uses, earlier)


def _in_words(verdict: Verdict) -> Verdict:
    """The verdict with a message for the two statuses that the judge leaves without one."""
    messages = {
        "blank": "Write your answer in the cell above, run that cell, then run this one.",
        "to_mark": "Your answer has the right form. Whether it is right is decided when you hand in.",
    }
    return replace(verdict, message=verdict.message or messages.get(verdict.status, ""))


def _next_step(verdict: Verdict, key: Key) -> str:
    if verdict.status == "correct":
        return f'To compare your working with ours, run `solution("{key.name}")`.' if key.solution else ""
    if verdict.status == "to_mark" or verdict.diagnosis in _NOT_MATHEMATICS:
        return ""
    return f'For a nudge, run `hint("{key.name}")` in a new cell.'


def _judge_now(names: list[str], namespace: Mapping[str, Any]) -> dict[str, Verdict]:
    """The verdict on the present answer to each of this notebook's exercises that is among the names."""
    answers = [(key, namespace.get(key.name, ...)) for key in filter(None, map(_own_key, names))]
    verdicts = {key.name: Verdict("timeout") if was_stopped(a) else judge_in_time(key, a) for key, a in answers}
    blank = (name for name, verdict in verdicts.items() if verdict.status == "blank" and name in _history.value_from)
    return verdicts | {n: leftover_placeholder(n, _history.value_from[n].source) or verdicts[n] for n in blank}


def _before(answered: Iterable[str], names: Iterable[str]) -> list[str]:
    """The exercises among `names` on which those among `answered` may be built. No later one is ever blamed."""
    keys = list(filter(None, map(_own_key, answered)))
    return [other.name for other in filter(None, map(_own_key, names)) if all(comes_before(other, k) for k in keys)]


def _judge_earlier(names: list[str], namespace: Mapping[str, Any]) -> dict[str, Verdict]:
    return _judge_now(_before(_history.running.names, names), namespace)


def _needs_a_guard(assigned: set[str], read: set[str]) -> bool:
    """Whether a cell that sets and reads these names is a figure or an answer, and uses an answer that is at fault."""
    if "explore" in read:
        return any(name not in _namespace and _is_exercise(name) for name in read)
    at_fault = {name for name, verdict in _verdicts.items() if can_spoil_others(verdict)} - assigned
    return any(map(_is_exercise, assigned)) and not at_fault.isdisjoint(names_behind(read, _namespace, _made_from))


def _on_definition(name: str) -> None:
    _history.note_value(name)
    if type(_namespace.get(name)) is FunctionType and (key := _own_key(name)):
        protect_answers(_namespace, {name: task_of(key)})


def _show_refusal(shell: Any, kind: type, refusal: Refusal, trace: Any, tb_offset: int | None = None) -> None:
    if str(refusal):
        show_card("error", str(refusal), heading="That did not work")


def _as_problem(problem: Problem, verb: str) -> Problem:
    if not callable(getattr(problem, verb, None)):
        example = 'check("origin_slope", origin_slope)' if verb == "check" else f'{verb}("origin_slope")'
        raise Refusal(f"Give the exercise's name in quotes, as in {example}.")
    return problem


@functools.cache
def _exercise_names() -> set[str]:
    return {path.stem for folder in _key_folders for path in key_paths(folder)}


def _is_exercise(name: str) -> bool:
    return name in drawn_keys or name in _exercise_names()


def _own_key(name: str) -> Key | None:
    # A lesson may supply a function that was an exercise in another.
    key = _find_key(name) if _is_exercise(name) else None
    return key if key and notebook_name() in ("", key.lesson) else None


def _find_key(name: str) -> Key | None:
    on_disk = (find_key(folder, name, _notebook) for folder in _key_folders)
    return drawn_keys.get(name) or next(filter(None, on_disk), None)


def _practice_key(name: str, for_a_problem: str = "check(problem, ...)") -> Key:
    if key := _find_key(name):
        return key
    otherwise = f"For a problem from practice(), give the problem itself, without quotes, as in {for_a_problem}."
    raise Refusal(f"No exercise is called {name!r}.{nearest(name, _exercise_names())} {otherwise}")


once_written = OnceWritten(_judge_now, _made_from)
_leaning_answer = LeaningAnswer(_judge_earlier, _made_from, _history.count_as_failed)
if _shell:
    _history.follow(_shell)
    _here = f"__import__('sys').modules[{__name__!r}]"
    _shell.ast_transformers.append(GuardCells(f"{_here}._leaning_answer", _needs_a_guard))
    _shell.ast_transformers.append(AfterDefinitions(f"{_here}._on_definition", _is_exercise))
    # nbgrader gives full marks to a test cell that shows no traceback.
    if not os.environ.get("NBGRADER_EXECUTION"):
        _shell.set_custom_exc((Refusal,), _show_refusal)
