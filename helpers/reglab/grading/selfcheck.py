"""`reglab check`: what the grader will find in a saved notebook, judged on the practice keys."""

from pathlib import Path

from reglab.checking.key import PRACTICE_KEYS, Key, lesson_keys
from reglab.files import course_root
from reglab.grading.assess import Assessment, assess
from reglab.grading.recover import Handout, recover
from reglab.grading.run import Runner
from reglab.grading.submission import exercise_lessons, read_notebook, recognise


def check_notebook(path: Path, runner: Runner) -> tuple[list[Key], Assessment]:
    notebook = read_notebook(path.read_bytes())
    lesson = recognise(notebook, exercise_lessons(PRACTICE_KEYS))
    keys = lesson_keys(PRACTICE_KEYS, lesson)
    handout = Handout(read_notebook((course_root() / "notebooks" / f"{lesson}.ipynb").read_bytes()), keys)
    return keys, assess(recover(notebook, handout), runner, keys)
