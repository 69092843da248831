"""Problems from the bank as exercises of an assignment, each with a pool of draws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from reglab.authoring.compose import Part
from reglab.authoring.lesson import BEGIN, END, Exercise, Lesson, Passage
from reglab.authoring.records import Record
from reglab.checking.key import Key
from reglab.checking.kinds.problem import right_answer
from reglab.errors import Refusal
from reglab.problems.bank import Generator, Problem, instructions
from reglab.runner.cells import digest

MOST_DRAWS, MOST_BYTES = 1000, 4 * 2**20
TITLE = "Problems with your own numbers"
ASK_FOR_ID = (
    "Your id decides your numbers, so type it before you start: your student number, username or email, as your "
    "course's site has it. If you change it, the problems change."
)
ID_CELL = 'student_id = ...  # replace the dots with your id in quotes, as in "s1234567"'


@dataclass(frozen=True, kw_only=True)
class Drawn(Record):
    """The record of a problem with own numbers. Its key is that of its first draw."""

    kind = "problem"
    draws: Sequence[Problem]

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        return next(self.placed(key))[1]

    def placed(self, key: Key) -> Iterator[tuple[str, Key]]:
        """Each draw's prompt and key, with the place and the points that this key has in its assignment."""
        for draw in self.draws:
            prompt = "\n\n".join(filter(None, [draw.prompt, instructions(draw.key)]))
            yield prompt, replace(draw.key, lesson=key.lesson, position=key.position, points=key.points)


def problems_part(assignment: str, generators: list[Generator], seed: int) -> Part:
    """The cell for the student's id, and an exercise for each generator."""
    items: list[Passage | Exercise] = [Passage("markdown", ASK_FOR_ID), Passage("code", ID_CELL)]
    for generator in generators:
        name, draws = generator.name, _pool(generator, f"{seed} {assignment}")
        first = draws[0].key
        # The digest makes other numbers another build, so that work on the old ones is held.
        numbers = digest("".join(draw.prompt for draw in draws))
        how = 'Run the next cell to see your problem. Give its parts in order, as in `[1.25, "B"]`.'
        source = f"### {BEGIN}\n{name} = {right_answer(first)!r}\n### {END}"
        record = Drawn(hints=first.hints, points=first.points, draws=draws)
        items.append(
            Exercise(
                name,
                assignment,
                0,
                generator.title,
                f"{how}<!-- {numbers} -->",
                source,
                record,
                Path(),
                name,
                shows=f'my_problem("{name}", student_id)',
            )
        )
    return Part(Lesson("", TITLE, {}, []), items, [])


def _pool(generator: Generator, seed: str) -> list[Problem]:
    """Different draws: as many as there are, up to a thousand, or fewer where each has a picture."""
    draws: dict[str, Problem] = {}
    size = 0
    for number in range(MOST_DRAWS):
        draw = generator.draw(f"{seed} {number}")
        if draw.key.task.kind != Drawn.kind:
            raise Refusal(f"{generator.name} has no numbers to give each student. It is for practice only.")
        draws.setdefault(draw.prompt, draw)
        if (size := size + len(draw.prompt)) > MOST_BYTES:
            break
    return list(draws.values())
