"""`reglab check`: what the grader will find in a saved notebook, judged on the practice keys."""

from pathlib import Path

from reglab.checking.key import Key
from reglab.checking.key_files import PRACTICE_KEYS, notebook_keys
from reglab.checking.verdict import LOOKS, points
from reglab.files import course_root
from reglab.runner.find_answers import BlankNotebook
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import exercise_lessons, recognise
from reglab.runner.run_notebook import NotebookResult, RunPlan, run_notebook
from reglab.runner.sandbox import Runner
from reglab.runner.terminal import say


def check_notebook(path: Path, runner: Runner) -> tuple[list[Key], NotebookResult]:
    notebook = read_notebook(path.read_bytes())
    lesson = recognise(notebook, exercise_lessons(PRACTICE_KEYS))
    keys = notebook_keys(PRACTICE_KEYS, lesson)
    handout = BlankNotebook(read_notebook((course_root() / "notebooks" / f"{lesson}.ipynb").read_bytes()), keys)
    return keys, run_notebook(notebook, [key.name for key in keys if not key.extra], RunPlan(handout, keys), runner)


def print_check(keys: list[Key], assessment: NotebookResult) -> bool:
    """Gives whether the notebook is ready to hand in."""
    found = [(key, assessment.outcomes[key.name].verdict) for key in keys if key.name in assessment.outcomes]
    for key, verdict in found:
        symbol, word, _ = LOOKS[verdict.status]
        say(f"{symbol} {key.position}. {key.name}: {word}")
        if verdict.status != "correct":
            for text in filter(None, [verdict.message, verdict.evidence, *verdict.notes]):
                say(text, 4)
    earned, total = sum(points(v, key) for key, v in found), sum(key.points for key, _ in found if key.truth)
    say(f"\n{earned:g} of {total:g} checked points, on the practice inputs.")
    for text in [*assessment.notes, *(f"Run All would stop here. {error}" for error in assessment.errors)]:
        say(text)
    finished = all(verdict.status in ("correct", "to_mark") for _, verdict in found)
    return finished and not assessment.notes and not assessment.errors
