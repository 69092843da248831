"""The student's verbs, and the hidden test that nbgrader runs."""

import contextlib
import gc
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from IPython import get_ipython
from msgspec.structs import replace

from reglab.checking.attempt import attempt
from reglab.checking.card import show_card, show_verdict
from reglab.checking.cell_history import CellHistory
from reglab.checking.course_cells import GuardCells, LeaningAnswer, OnceWritten, names_behind
from reglab.checking.judge import concealed, judge
from reglab.checking.key import Key
from reglab.checking.key_files import SECRET_KEYS, find_key, key_folders, key_paths, notebook_keys
from reglab.checking.kinds import kind_of
from reglab.checking.progress import show_progress
from reglab.checking.saved_notebook import written_answers
from reglab.checking.second_look import second_look
from reglab.checking.verdict import PASSING, Verdict, blame_earlier, points
from reglab.errors import nearest

# What this kernel has seen: the latest verdicts, in the order they came, the passes, the hints and the cells.
_verdicts: dict[str, Verdict] = {}
_passed: set[str] = set()
_hints_given: Counter[str] = Counter()
_history = CellHistory()
_shell = get_ipython()
# Found now, since a student may change the working folder later.
_folder = Path.cwd()
_key_folders = key_folders(_folder)
_notebook = ""
# Keys that were made in this kernel, for a student's own numbers. They come before any on disk.
drawn_keys: dict[str, Key] = {}


class Problem(Protocol):
    """A practice problem, which the verbs take in place of an exercise's name."""

    def check(self, answer: Any) -> None: ...
    def hint(self) -> None: ...
    def solution(self) -> None: ...


def use_keys(name: str) -> None:
    """Say which assignment this notebook is, since its exercises may be in a lesson too."""
    global _notebook
    _notebook = name


def notebook_name() -> str:
    """The name of the lesson or assignment that this kernel is running, or "" if nothing has shown it yet."""
    return _notebook or (_practice_key(next(reversed(_verdicts))).lesson if _verdicts else "")


def key_folders_here() -> list[Path]:
    """The folders in which this kernel looks for keys, the nearest first."""
    return _key_folders


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A full garbage collection scans every library, which takes several times as long as a check."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def check(name: str | Problem, answer: Any, *later_parts: Any) -> None:
    """Check your answer to the exercise called `name`, or to a practice problem, and show what was found."""
    if not isinstance(name, str):
        return _as_problem(name, "check").check([answer, *later_parts] if later_parts else answer)
    key = _practice_key(name)
    if later_parts:
        raise TypeError(f'Give one answer, as in check("{name}", {name}).')
    if kind_of(key).by_hand:
        return show_card("to_mark", "A person marks this one, from the text in its answer cell.")
    under_nbgrader = os.environ.get("NBGRADER_EXECUTION")
    verdict = _failed_cell(name) or _judged(key, answer)
    if _shell and not under_nbgrader and (run := _history.defined_by.get(name)):
        verdict = second_look(key, answer, verdict, run.source, _shell.user_ns)
    _verdicts.pop(name, None)
    _verdicts[name] = verdict
    if verdict.status == "correct":
        _passed.add(name)
    shown = _in_words(concealed(verdict, key) if under_nbgrader else verdict)
    show_verdict(shown, aside="" if under_nbgrader else _next_step(verdict, key))
    # Validation sees only exceptions. In autograding the hidden test decides, so nothing is raised.
    if under_nbgrader == "validate" and verdict.status not in PASSING:
        raise AssertionError(f"{name} does not pass yet ({verdict.status}). {shown.message}")


def hint(name: str | Problem) -> None:
    """Show the next hint for the exercise called `name`, or for a practice problem."""
    if not isinstance(name, str):
        return _as_problem(name, "hint").hint()
    key = _practice_key(name)
    hints = key.hints
    if not hints:
        return show_card("hint", "This exercise has no hints.")
    _hints_given[name] = number = min(_hints_given[name] + 1, len(hints))
    earlier = [f"**Hint {n}** was: {text}" for n, text in enumerate(hints[: number - 1], 1)]
    last = number == len(hints) and key.solution
    aside = f'That was the last hint. If you are still stuck, `solution("{name}")` shows the working.' if last else ""
    show_card("hint", hints[number - 1], heading=f"Hint {number} of {len(hints)}", notes=earlier, aside=aside)


def solution(name: str | Problem) -> None:
    """Show the worked answer with its reasoning, once the exercise has passed or its last hint has been read."""
    if not isinstance(name, str):
        return _as_problem(name, "solution").solution()
    key = _practice_key(name)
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


def progress() -> None:
    """Show how this lesson's exercises stood when each was last checked."""
    if not (lesson := notebook_name()):
        return show_card("waiting", "No check has run since the kernel started. Choose Run ▸ Run All Cells.")
    keys = next(filter(None, (notebook_keys(folder, lesson) for folder in _key_folders)), [])
    verdicts = {name: _failed_cell(name) or verdict for name, verdict in _verdicts.items()}
    written = written_answers(_shell.user_ns if _shell else {}, _folder)
    here = [key for key in keys if not key.extra or key.name in verdicts or key.name in written]
    here = [drawn_keys.get(key.name, key) for key in here]
    show_progress(here, verdicts, written)


def hidden_test(name: str, answer: Any, assignment: str = "") -> float:
    """The points that an answer earns on the secret key. nbgrader reads a bare float as the cell's score."""
    for folder in Path.cwd().parents:
        if key := find_key(folder / SECRET_KEYS, name, assignment):
            return float(points(judge(key, attempt(answer, key.task)), key))
    raise FileNotFoundError("Hidden tests run only inside a course folder made by `reglab course`.")


def _judged(key: Key, answer: Any) -> Verdict:
    tried = attempt(answer, key.task)
    standing = {other: verdict.status for other, verdict in _verdicts.items()}
    return blame_earlier(judge(key, tried), key, tried, standing)


def _failed_cell(name: str) -> Verdict | None:
    """The verdict on an answer whose cell has just failed, when Python still holds an older or unfinished value."""
    run = _history.defined_by.get(name)
    if not (run and run.error):
        return None
    message = f"The cell that defines `{name}` failed when it was last run. Mend it, run it, then check again."
    return Verdict("error", message, diagnosis="cell_failed", evidence=run.error)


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
    if verdict.status == "to_mark" or verdict.diagnosis == "cell_failed":
        return ""
    return f'For a nudge, run `hint("{key.name}")` in a new cell.'


def _statuses(names: list[str], namespace: Mapping[str, Any]) -> dict[str, str]:
    # A lesson may supply a function that was an exercise in another.
    lesson = notebook_name()
    keys = [key for key in map(_find_key, names) if key and lesson in ("", key.lesson)]
    return {key.name: judge(key, attempt(namespace.get(key.name, ...), key.task)).status for key in keys}


def _leans_on_a_failing_answer(assigned: set[str], read: set[str]) -> bool:
    """Whether a cell that sets and reads these names answers one exercise by using another that did not pass."""
    failing = {name for name, verdict in _verdicts.items() if verdict.status not in PASSING} - assigned
    return bool(_shell and failing & set(names_behind(read, _shell.user_ns)) and any(map(_find_key, assigned)))


def _as_problem(problem: Problem, verb: str) -> Problem:
    if not callable(getattr(problem, verb, None)):
        example = 'check("origin_slope", origin_slope)' if verb == "check" else f'{verb}("origin_slope")'
        raise TypeError(f"Give the exercise's name in quotes, as in {example}.")
    return problem


def _find_key(name: str) -> Key | None:
    on_disk = (find_key(folder, name, _notebook) for folder in _key_folders)
    return drawn_keys.get(name) or next(filter(None, on_disk), None)


def _practice_key(name: str) -> Key:
    if key := _find_key(name):
        return key
    names = (path.stem for folder in _key_folders for path in key_paths(folder))
    otherwise = " For a problem from practice(), give the problem itself, without quotes, as in check(problem, ...)."
    raise LookupError(f"No exercise is called {name!r}.{nearest(name, names) or otherwise}")


once_written = OnceWritten(_statuses)
_leaning_answer = LeaningAnswer(_statuses, _history.count_as_failed)
if _shell:
    _history.follow(_shell)
    _guard = f"__import__('sys').modules[{__name__!r}]._leaning_answer"
    _shell.ast_transformers.append(GuardCells(_guard, _leans_on_a_failing_answer))
