"""Which problem comes next: lessons are mixed, and what was missed comes back."""

import contextlib
import itertools
import random
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reglab.problems.bank import Generator

HISTORY_FILE = "practice_history.txt"
PROBLEMS_BETWEEN = 2
"""How many other problems come before one is seen again."""
ANSWERS_KEPT = 20
"""How many of the latest answers are recognised when they are given to another problem."""
_OUTCOME = re.compile(r"^[ \t]*+(\S++)[ \t]++(right|missed)[ \t]*$", re.MULTILINE)


@dataclass
class Schedule:
    """A student's practice so far, which chooses their next problem.

    Each line of its file is a generator's name and then `right` or `missed`, or else `answer` and two checksums.
    """

    path: Path
    source: random.Random = field(default_factory=random.Random)
    shown: list[Generator] = field(default_factory=list)
    unsaved: list[str] = field(default_factory=list)
    """Lines that the file could not take, as in a folder that is read-only."""
    last_was_a_retry: bool = False

    def record(self, name: str, outcome: str) -> None:
        """Remember how a draw of this generator went."""
        self._write(f"{name} {outcome}")

    def outcomes(self) -> list[tuple[str, str]]:
        """Every outcome so far, oldest first."""
        return _OUTCOME.findall(self._read())

    def note_answer(self, problem: str, answer: str) -> bool:
        """Remember that this problem was given this answer, and say whether it is left over from another problem."""
        mine, given = (f"{zlib.crc32(ascii(text).encode()):08x}" for text in (problem, answer))
        lines = (line.split() for line in reversed(self._read().splitlines()))
        latest = itertools.islice((words for words in lines if len(words) == 3 and words[0] == "answer"), ANSWERS_KEPT)
        given_to = {words[1] for words in latest if words[2] == given}
        if mine in given_to:
            return False
        self._write(f"answer {mine} {given}")
        return bool(given_to)

    def _write(self, line: str) -> None:
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")
        except OSError:
            self.unsaved.append(line)

    def _read(self) -> str:
        """The history's text. A file that is absent or damaged gives what it can."""
        saved = ""
        with contextlib.suppress(OSError):
            saved = self.path.read_text(encoding="utf-8", errors="replace")
        return "\n".join([saved, *self.unsaved])

    def next(self, pool: Sequence[Generator]) -> Generator:
        """Choose a missed problem that is due, or else the least practised, from the lesson visited longest ago."""
        outcomes, names = self.outcomes(), [found.name for found in self.shown]
        latest, turn = dict(outcomes), {name: at for at, name in enumerate(names)}
        rested = [found for found in pool if found.name not in names[-PROBLEMS_BETWEEN:]] or pool
        due = [found for found in rested if latest.get(found.name) == "missed"]
        # Misses are brought back on every other turn at most, so that a hard few cannot crowd out the rest.
        self.last_was_a_retry = bool(due) and not self.last_was_a_retry
        if self.last_was_a_retry:
            chosen = min(due, key=lambda found: (turn.get(found.name, -1), self.source.random()))
        else:
            times = Counter(name for name, _ in outcomes) | Counter(names)
            visited = {found.lesson: at for at, found in enumerate(self.shown)}
            chosen = min(rested, key=lambda f: (times[f.name], visited.get(f.lesson, -1), self.source.random()))
        self.shown.append(chosen)
        return chosen
