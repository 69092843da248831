"""Model-written answers in tests/unplanned/, which the records did not plan for.

The numbered files hold right and wrong answers to each lesson. slips.txt holds wrong answer cells, with the places
that are at fault bracketed, so that a card's marks can be compared with them.
"""

import re
import runpy
from dataclasses import dataclass
from pathlib import Path

from reglab.authoring.keys import make_key
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from worked import lesson

FOLDER = Path(__file__).parent / "unplanned"
FILES = sorted(FOLDER.rglob("[0-9][0-9].py"))


def verdicts(path, which, seed=0):
    """(exercise and position, verdict) for each answer in the RIGHT or WRONG table of one lesson."""
    exercises = {exercise.name: exercise for exercise in lesson(path.stem).exercises}
    for name, answers in runpy.run_path(str(path))[which].items():
        key = make_key(exercises[name], seed)
        for position, answer in enumerate(answers):
            yield f"{name}[{position}]", judge(key, attempt(answer, key.task))


@dataclass(frozen=True)
class Slipped:
    exercise: str
    bracketed: str

    @property
    def source(self):
        return re.sub("[«»]", "", self.bracketed)

    def is_at_fault(self, mark):
        """Whether a mark overlaps a bracketed place."""
        for line in map(str.strip, self.bracketed.splitlines()):
            if re.sub("[«»]", "", line) == mark.line:
                for count, place in enumerate(re.finditer("«.*?»", line)):
                    if mark.start < place.end() - 2 * count - 2 and place.start() - 2 * count < mark.end:
                        return True
        return False

    def is_quoted_in(self, message):
        """Whether a message says that Python stopped at, or that a NaN came from, code that holds a bracketed place."""
        quoted = re.findall(r"(?:stopped at|On some inputs) `(.+?)`", message)
        places = re.findall("«(.*?)»", self.bracketed)
        return any(place in code or code in place for code in quoted for place in places)


def slipped_answers():
    """The answers in slips.txt."""
    text = (FOLDER / "slips.txt").read_text(encoding="utf-8")
    return [Slipped(*found) for found in re.findall(r"(?ms)^## (\w+): .*?\n(.*?)(?=^## |\Z)", text)]
