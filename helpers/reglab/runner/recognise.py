"""Which lesson a notebook is, by what it holds."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from reglab.checking.key_files import key_paths
from reglab.errors import Refusal
from reglab.runner.notebook_file import Notebook


def exercise_lessons(keys: Path) -> dict[str, str]:
    return {path.stem: path.parent.name for path in key_paths(keys)}


def recognise(notebook: Notebook, lessons: Mapping[str, str]) -> str:
    """The lesson with the most exercises in this notebook. `lessons` maps each exercise to its own."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    found = likeliest_lesson([cell.tag for cell in notebook.cells], lessons)
    found = found or likeliest_lesson(re.findall(r"\w+", code), lessons)
    if not found:
        raise Refusal("The notebook holds no exercise of any lesson in this course.")
    return found


def likeliest_lesson(words: Iterable[str], lessons: Mapping[str, str]) -> str:
    votes = Counter(lessons[word] for word in sorted(set(words) & lessons.keys()))
    return max(votes, key=votes.__getitem__, default="")
