"""Problems from the bank as exercises of an assignment, each with a pool of draws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from reglab.authoring.compose import Part
from reglab.authoring.lesson import BEGIN, END, Exercise, Lesson, Passage
from reglab.authoring.records import Record
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from reglab.checking.key import Key
from reglab.checking.kinds.problem import right_answer
from reglab.errors import Refusal
from reglab.problems.bank import Generator, Problem, instructions
from reglab.runner.cells import digest

MOST_DRAWS, MOST_BYTES = 1000, 4 * 2**20
# Fewer, since the worked chain of each is judged when the assignment is set.
MOST_DERIVATIONS = 100
TITLE = "Problems with your own numbers"
ASK_FOR_ID = (
    "Your id decides your numbers, so type it before you start: your student number, username or email, as your "
    "course's site has it. If you change it, the problems change."
)
ID_CELL = 'student_id = ...  # replace the dots with your id in quotes, as in "s1234567"'


@dataclass(frozen=True, kw_only=True)
class Drawn(Record):
    """The record of a problem with own numbers."""

    kind = "problem"
    draws: Sequence[Problem]

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """The key of the first draw, which is the one that a notebook with no id has."""
        return next(self.placed(key))[1]

    def placed(self, key: Key) -> Iterator[tuple[str, Key]]:
        """Each draw's prompt and key, with the place and the points that this key has in its assignment."""
        for draw in self.draws:
            prompt = "\n\n".join(filter(None, [draw.prompt, instructions(draw.key)]))
            yield prompt, replace(draw.key, lesson=key.lesson, position=key.position, points=key.points)


@dataclass(frozen=True, kw_only=True)
class DrawnDerivation(Drawn):
    """The record of a problem with own numbers whose answer is a typed derivation."""

    kind = "derivation"


def problems_part(assignment: str, generators: list[Generator], seed: int) -> Part:
    """The cell for the student's id, and an exercise for each generator."""
    exercises = [_exercise(assignment, generator, f"{seed} {assignment}") for generator in generators]
    return Part(Lesson("", TITLE, {}, []), [Passage("markdown", ASK_FOR_ID), Passage("code", ID_CELL), *exercises], [])


def _exercise(assignment: str, generator: Generator, seed: str) -> Exercise:
    name, draws = generator.name, _pool(generator, seed)
    first = draws[0].key
    if asked := generator.draft(f"{seed} 0").to_derive:
        record_type: type[Drawn] = DrawnDerivation
        how, answer = "Type your chain of equalities between the quotes.", f'r"""\n{asked.chain}\n"""'
    else:
        record_type, how, answer = Drawn, 'Give its parts in order, as in `[1.25, "B"]`.', repr(right_answer(first))
    # The digest makes other numbers another build, so that work on the old ones is held.
    numbers = digest("".join(draw.prompt for draw in draws))
    return Exercise(
        name=name,
        lesson=assignment,
        position=0,
        title=generator.title,
        prompt=f"Run the next cell to see your problem. {how}<!-- {numbers} -->",
        source=f"### {BEGIN}\n{name} = {answer}\n### {END}",
        record=record_type(hints=first.hints, points=first.points, draws=draws),
        record_file=Path(),
        where=name,
        shows=f'my_problem("{name}", student_id)',
    )


def _pool(generator: Generator, seed: str) -> list[Problem]:
    """As many different draws as there are, up to a thousand, or fewer where each has a picture or a derivation."""
    draws: dict[str, Problem] = {}
    size = 0
    for number in range(MOST_DRAWS):
        draw = generator.draw(own_seed := f"{seed} {number}")
        is_derivation = draw.key.task.kind == DrawnDerivation.kind
        if draws and draw.key.task.kind != next(iter(draws.values())).key.task.kind:
            raise Refusal(
                f"{generator.name} asks for a derivation in some draws and not in others, and an assignment has "
                "the same answer cell for everyone. Split it into two generators."
            )
        if is_derivation and draw.prompt not in draws:
            _check_worked_chain(generator, own_seed, draw.key)
        draws.setdefault(draw.prompt, draw)
        size += len(draw.prompt)
        if size > MOST_BYTES or (is_derivation and len(draws) == MOST_DERIVATIONS):
            break
    return list(draws.values())


def _check_worked_chain(generator: Generator, seed: str, key: Key) -> None:
    """Refuse a draw whose own chain does not earn full points, since its student might then have no way to."""
    asked = generator.draft(seed).to_derive
    assert asked
    if (verdict := judge(key, attempt(asked.chain, key.task))).status != "correct":
        raise Refusal(
            f"{generator.name} cannot be set, because this worked chain of its own does not earn full points. "
            f"{verdict.message}\n{asked.chain}\nMend the chain or, if it is called a leap, raise its `leniency=`."
        )
