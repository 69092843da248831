"""Find the generators, and draw a problem from one as plain data."""

import functools
import random
import runpy
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import msgspec
from msgspec import Struct

from reglab.checking.key import Key, Target, Task, Truth
from reglab.checking.kinds.problem import OPTION_LETTERS
from reglab.errors import Refusal, error_line, nearest
from reglab.problems.draft import Draft, Question, Redraw
from reglab.problems.plot import Plot
from reglab.problems.text import tidy

MOST_REDRAWS = 500
Seed = int | str


class Problem(Struct, frozen=True):
    """One draw of a generator, as plain data: its prompt, and a key by which the judge marks an answer."""

    prompt: str
    """Markdown, with any picture inside it. It holds neither the title nor the seed."""
    key: Key


@dataclass(frozen=True)
class Generator:
    """A function that writes a problem on a draft, with the lesson that it belongs to."""

    name: str
    lesson: str
    title: str
    write: Callable[[Draft], None]

    def draft(self, seed: Seed) -> Draft:
        """The first draft from this seed whose numbers make a good problem."""
        source, reason = random.Random(f"{self.name} {seed}"), ""
        with _blamed_on(Path(self.write.__code__.co_filename)):
            for _ in range(MOST_REDRAWS):
                draft = Draft(source)
                try:
                    self.write(draft)
                    draft.require(draft.questions or draft.to_derive, "it asks nothing")
                    draft.require(not (draft.questions and draft.to_derive), "a derivation came with other parts")
                    return draft
                except Redraw as redraw:
                    reason = str(redraw)
        raise Refusal(f"{self.name} gave no usable problem in {MOST_REDRAWS} draws. In the last, {reason}.")

    def draw(self, seed: Seed) -> Problem:
        """The problem for this seed, which is the same every time."""
        draft = self.draft(seed)
        return Problem(_prompt(draft), self.key(draft))

    def key(self, draft: Draft) -> Key:
        """The key to a draft, worth one point for each part, or two for a derivation."""
        key = functools.partial(Key, name=self.name, lesson=self.lesson, position=1, title=self.title)
        if asked := draft.to_derive:
            return key(
                points=2.0,
                hints=asked.hints,
                task=Task("derivation"),
                truth=Truth(""),
                solution=f"{asked.working}\n\n```text\n{asked.chain}\n```",
                details=msgspec.json.decode(msgspec.json.encode(asked.task)),
            )
        questions = draft.questions
        prefix = {label: f"**({label})** " if len(questions) > 1 else "" for label in questions}
        return key(
            points=float(len(questions)),
            hints=[prefix[label] + tidy(question.hint) for label, question in questions.items()],
            task=Task("problem"),
            truth=Truth("", [Target(msgspec.to_builtins(question.part())) for question in questions.values()]),
            parts=list(questions),
            solution="\n\n".join(prefix[label] + _worked(question) for label, question in questions.items()),
            details={"options": {label: len(q.options) for label, q in questions.items() if q.options}},
        )


def generator(lesson: str, title: str) -> Callable[[Callable[[Draft], None]], Generator]:
    """Make a function a generator for the lesson with this number. The function's name becomes its name."""
    return lambda write: Generator(write.__name__, str(lesson).zfill(2), title, write)


def generators(course: Path | None = None) -> dict[str, Generator]:
    """Every generator by its name: the bank's, then those in `problems/*.py` of a course folder."""
    found = dict(_bank())
    for path in sorted(Path(course, "problems").glob("[!._]*.py")) if course else []:
        with _blamed_on(path):
            namespace = runpy.run_path(str(path))
        for own in _generators_among(namespace.values()):
            if found.setdefault(own.name, own) is not own:
                raise Refusal(f"{path}: there is already a generator called {own.name!r}. Rename this one.")
    return found


def find_generator(name: str, known: Mapping[str, Generator]) -> Generator:
    """The generator of this name, or a refusal that offers the nearest."""
    if name not in known:
        raise Refusal(f"No problem is called {name!r}.{nearest(name, known)}")
    return known[name]


def draw(name: str, seed: Seed, course: Path | None = None) -> Problem:
    """The problem that the named generator gives for this seed."""
    return find_generator(name, generators(course)).draw(seed)


def instructions(key: Key) -> str:
    """How exact the answers to a problem must be, to print below its prompt. It is empty if none is a number."""
    numbers = set(key.parts) - set(key.details.get("options", {}))
    return "Give numbers to three significant figures or more, and keep four on the way." if numbers else ""


@functools.cache
def _bank() -> dict[str, Generator]:
    modules = (
        import_module(f"{__package__}.{path.stem}") for path in sorted(Path(__file__).parent.glob("lesson_*.py"))
    )
    return {found.name: found for module in modules for found in _generators_among(vars(module).values())}


def _generators_among(values: Iterable[object]) -> list[Generator]:
    return [value for value in values if isinstance(value, Generator)]


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Report an error in a file of generators by its line there."""
    try:
        yield
    except Exception as error:
        raise Refusal(f"{path}:{error_line(error, path)}: {type(error).__name__}: {error}") from error


def _prompt(draft: Draft) -> str:
    paragraphs = [item.markdown() if isinstance(item, Plot) else item for item in draft.statement]
    for label, question in draft.questions.items():
        paragraphs.append(f"**({label})** {question.text}" if len(draft.questions) > 1 else question.text)
        if question.options:
            paragraphs.append("\n".join(f"- **{OPTION_LETTERS[at]}.** {o}" for at, o in enumerate(question.options)))
    return "\n\n".join(paragraphs)


def _worked(question: Question) -> str:
    if question.options:
        return tidy(f"{question.working} The answer is **{OPTION_LETTERS[int(question.value)]}**.")
    return tidy(rf"{question.working} The answer is $\mathbf{{{round(question.value, 12) + 0.0}}}$.")
