"""`practice()`: show a fresh problem in a notebook, and answer `check`, `hint` and `solution` for it."""

import math
import random
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from IPython.display import display

from reglab.checking.attempt import attempt
from reglab.checking.card import show_card, show_verdict
from reglab.checking.judge import judge, withheld
from reglab.checking.kinds.problem import answer_form
from reglab.errors import Refusal
from reglab.problems.bank import Generator, Problem, Seed, find_generator, generators, instructions
from reglab.problems.schedule import HISTORY_FILE, Schedule

# Loaded with the notebook's other imports, so that the first problem with a picture is as prompt as the rest.
for _module in ("matplotlib.figure", "matplotlib.backends.backend_agg", "reglab.explore.style"):
    import_module(_module)

_HELP = "`hint(problem)` gives a nudge, and `solution(problem)` shows the working."
_LEFT_OVER = (
    "This looks like your answer to an earlier problem, so it has not been marked. Type your answer to this one, or "
    "run the cell again if it is the same."
)
SECONDS_TO_READ = 3.0
"""An answer that comes sooner than this after a fresh problem was typed before it."""
# Found now, since a student may change the working folder later.
_schedule = Schedule(Path.cwd() / HISTORY_FILE)
Topic = str | int


@dataclass(repr=False)
class Practice:
    """A problem that is being worked on. Give it to `check`, `hint` and `solution`."""

    problem: Problem
    call: str
    """The call that shows this problem again."""
    read_by: float = -math.inf
    """The time before which the student cannot have read it."""
    hints_given: int = 0
    recorded: bool = False

    def __repr__(self) -> str:
        return self.call

    def check(self, answer: Any) -> None:
        """Mark an answer, and show what was found."""
        key = self.problem.key
        if not key.parts and isinstance(answer, list) and len(answer) == 1:
            (answer,) = answer  # The review notebook's cell has brackets, whatever the problem.
        tried = attempt(answer, key.task)
        verdict = judge(key, tried)
        if verdict.status != "blank" and self._is_left_over(answer):
            return show_card("blank", _LEFT_OVER)
        if key.parts and (form := judge(withheld(key), tried)).diagnosis == "form":
            return show_verdict(form, aside=f"Nothing was marked. Answer with `check(problem, {answer_form(key)})`.")
        next_step = "`solution(problem)` shows our working." if verdict.status == "correct" else _HELP
        show_verdict(verdict, aside=next_step)
        if verdict.status == "correct":
            self._record("right")
        elif verdict.status in ("wrong", "partial") and verdict.diagnosis not in ("form", "unfinished", "leap"):
            self._record("missed")

    def hint(self) -> None:
        """Show the next hint."""
        hints = self.problem.key.hints
        self.hints_given = min(self.hints_given + 1, len(hints))
        *earlier, latest = hints[: self.hints_given]
        show_card("hint", latest, heading=f"Hint {self.hints_given} of {len(hints)}", notes=earlier)

    def solution(self) -> None:
        """Show the worked solution. A problem that was not yet solved will come back."""
        show_card("solution", self.problem.key.title, body=self.problem.key.solution)
        self._record("missed")

    def _is_left_over(self, answer: Any) -> bool:
        """Whether the answer was typed for an earlier problem, and is still in the cell."""
        too_soon, self.read_by = time.monotonic() < self.read_by, -math.inf
        return _schedule.note_answer(self.call, repr(answer)) or too_soon

    def _record(self, outcome: str) -> None:
        if not self.recorded:
            _schedule.record(self.problem.key.name, outcome)
        self.recorded = True


def practice(*topics: Topic | Iterable[Topic], seed: Seed | None = None, course: str | Path | None = None) -> Practice:
    """Show a fresh problem: on the lessons with these numbers, by its own name, or with no argument from any.

    The same `seed` gives the same problem. `course` is a folder whose `problems/` holds more generators.
    """
    if course and not Path(course).is_dir():
        raise Refusal(f"There is no course folder at {Path(course).resolve()}.")
    lists = (topic if isinstance(topic, Iterable) and not isinstance(topic, str) else [topic] for topic in topics)
    pool = _pool([str(topic) for listed in lists for topic in listed], generators(Path(course) if course else None))
    is_fresh = seed is None
    if seed is None:
        chosen, seed = _schedule.next(pool), random.SystemRandom().randrange(1, 100_000)
    else:
        chosen = random.Random(str(seed)).choice(pool)
    problem = chosen.draw(seed)
    where = f", course={str(course)!r}" if course else ""
    call = f'practice("{chosen.name}", seed={seed!r}{where})'
    form = answer_form(problem.key) if problem.key.parts else '"""your lines"""'
    how = f"{instructions(problem.key)} Answer with `check(problem, {form})`."
    again = f"*Lesson {chosen.lesson}.* To see this one again: `{call}`"
    _show(f"**{chosen.title}**\n\n{problem.prompt}\n\n> {how.strip()}  \n> {again}")
    return Practice(problem, call, time.monotonic() + SECONDS_TO_READ if is_fresh else -math.inf)


def _pool(topics: list[str], known: dict[str, Generator]) -> list[Generator]:
    """The generators on any of the topics, or all if there is none."""
    pool = {} if topics else known
    for typed in topics:
        topic = re.sub(r"(?i)^lesson[ _]*(?=\d)", "", typed.strip())
        if topic[:1].isdigit():
            lesson = topic.partition("_")[0].zfill(2)
            if not (found := {name: own for name, own in known.items() if own.lesson == lesson}):
                lessons = ", ".join(sorted({own.lesson for own in known.values()}))
                raise Refusal(f"Lesson {topic} has no problems. These lessons do: {lessons}.")
            pool |= found
        else:
            pool[topic] = find_generator(topic, known)
    return list(pool.values())


def _show(markdown: str) -> None:
    in_words = re.sub(r"!(\[.*?\])\(data:[^)]*\)", r"\1", markdown)
    display({"text/markdown": markdown, "text/plain": in_words}, raw=True)
