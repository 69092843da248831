"""The student's verbs, and the hidden test that nbgrader runs."""

import gc
import os
from collections import Counter
from pathlib import Path
from types import TracebackType
from typing import Any

from reglab.checking.attempt import attempt
from reglab.checking.calling import failure_of
from reglab.checking.card import show_card, show_progress, show_verdict
from reglab.checking.judge import concealed, judge
from reglab.checking.key import Key
from reglab.checking.key_files import SECRET_KEYS, find_key, key_folders, key_paths, notebook_keys
from reglab.checking.kinds import kind_of
from reglab.checking.verdict import Verdict, blame_earlier, points
from reglab.errors import nearest

# The libraries loaded so far will never be garbage, and scanning them can stall a check for a tenth of a second.
gc.freeze()

# What this kernel has seen: the latest verdicts, in the order they came, and the hints given.
_verdicts: dict[str, Verdict] = {}
_hints_given: Counter[str] = Counter()
# Found now, since a student may change the working folder later.
_key_folders = key_folders(Path.cwd())
_notebook = ""


def use_keys(name: str) -> None:
    """Say which assignment this notebook is, since its exercises may be in a lesson too."""
    global _notebook
    _notebook = name


def check(name: str, answer: Any) -> None:
    """Check your answer to the exercise called `name`, and show what was found."""
    key = _practice_key(name)
    if kind_of(key).by_hand:
        return show_card("to_mark", "A person marks this one, from the text in its answer cell.")
    tried = attempt(answer, key.task)
    standing = {other: verdict.status for other, verdict in _verdicts.items()}
    verdict = blame_earlier(judge(key, tried), key, tried, standing)
    _verdicts.pop(name, None)
    _verdicts[name] = verdict
    under_nbgrader = os.environ.get("NBGRADER_EXECUTION")
    show_verdict(concealed(verdict, key) if under_nbgrader else verdict, key)
    # Validation sees only exceptions. In autograding the hidden test decides, so nothing is raised.
    if under_nbgrader == "validate" and verdict.status not in ("correct", "to_mark"):
        raise AssertionError(f"{name} does not pass yet ({verdict.status}). {concealed(verdict, key).message}")


def hint(name: str) -> None:
    """Show the next hint for the exercise called `name`."""
    hints = _practice_key(name).hints
    _hints_given[name] = number = min(_hints_given[name] + 1, len(hints))
    earlier = [f"**Hint {n}** was: {text}" for n, text in enumerate(hints[: number - 1], 1)]
    show_card("hint", hints[number - 1], heading=f"Hint {number} of {len(hints)}", notes=earlier)


def progress() -> None:
    """Show how this lesson's exercises stood when each was last checked."""
    if not _verdicts:
        return show_card("waiting", "No check has run since the kernel started. Choose Run ▸ Run All Cells.")
    lesson = _practice_key(next(reversed(_verdicts))).lesson
    keys = next(filter(None, (notebook_keys(folder, lesson) for folder in _key_folders)))
    show_progress([key for key in keys if not key.extra or key.name in _verdicts], _verdicts)


class _OnceWritten:
    """`with once_written:` lets a cell wait, without a traceback, for a function that is still a stub."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not (isinstance(error, NotImplementedError) and trace):
            return False
        stub = failure_of(error, trace.tb_frame.f_globals).function
        show_card("waiting", f"This cell uses your `{stub}`. Write that above, then run this cell again.")
        return True


once_written = _OnceWritten()


def hidden_test(name: str, answer: Any, assignment: str = "") -> float:
    """The points that an answer earns on the secret key. nbgrader reads a bare float as the cell's score."""
    for folder in Path.cwd().parents:
        if key := find_key(folder / SECRET_KEYS, name, assignment):
            return float(points(judge(key, attempt(answer, key.task)), key))
    raise FileNotFoundError("Hidden tests run only inside a course folder made by `reglab course`.")


def _practice_key(name: str) -> Key:
    if not isinstance(name, str):
        raise TypeError('Give the exercise\'s name in quotes, as in hint("origin_slope").')
    for folder in _key_folders:
        if key := find_key(folder, name, _notebook):
            return key
    names = (path.stem for folder in _key_folders for path in key_paths(folder))
    raise LookupError(f"No exercise is called {name!r}.{nearest(name, names)}")
