"""What can be set: our lessons, the instructor's own, and the assignment files that draw on them."""

import hashlib
import re
from functools import cache, cached_property
from pathlib import Path

from reglab.authoring.compose import Part, StillUsed, compose, pick, whole
from reglab.authoring.lesson import Exercise, Lesson
from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.lesson_map import check_header
from reglab.errors import Refusal, nearest
from reglab.files import PACKAGE, course_root, write_atomic
from reglab.staff.assignments.assignment_file import AssignmentFile, read_assignment_file


class Material:
    """Our lessons and those of the course folder `own`, where one of the same name takes the place of ours."""

    def __init__(self, own: Path | None, ours: Path = course_root()) -> None:  # noqa: B008
        self.own, self.ours = own and own.absolute(), ours
        roots = [ours, *filter(None, [self.own])]
        self.roots = {name: root for root in roots for name in lesson_names(root)}
        self.files = {path.stem: path for path in sorted(self.own.glob("assignments/[!.]*.toml"))} if self.own else {}
        self.lesson = cache(self._read_lesson)

    @property
    def names(self) -> list[str]:
        """Every lesson and assignment file."""
        return list(dict.fromkeys([*self.roots, *self.files]))

    def notebook(self, name: str, seed: int = 0) -> tuple[Lesson, dict[str, object], list[str]]:
        """What an assignment holds, the settings that its file states, and the exercises that had to be brought in."""
        if name in self.files:
            return self._composed(read_assignment_file(self.files[name]), seed)
        if name not in self.roots:
            raise Refusal(f"{name} cannot be updated, because assignments/{name}.toml is gone. Put it back.")
        lesson = self.lesson(name)
        if name not in lesson_names(self.ours):
            lesson = compose(name, lesson.title, "", "", [whole(lesson, set(), set())], {})
        return lesson, {}, []

    def digest(self, name: str, seed: int) -> str:
        """A digest of all that an assignment is made from, or nothing if that cannot be known."""
        # There is none beside an instructor's own code, which may read anything.
        own = [path for part in ("solutions", "problems") for path in (self.own or self.ours).glob(f"{part}/*.py")]
        if own or name not in self.names:
            return ""
        file = self.files[name].read_bytes() if name in self.files else b""
        return hashlib.sha256(repr((name, seed, file, self._shared_digest)).encode()).hexdigest()

    @cached_property
    def _shared_digest(self) -> str:
        from importlib.metadata import version

        folders = [PACKAGE, self.ours / "solutions", self.ours / "autograde_tests", (self.own or self.ours) / "data"]
        paths = sorted(path for top in folders for path in top.rglob("*") if path.is_file() and path.suffix != ".pyc")
        digest = hashlib.sha256(repr([*map(version, ("numpy", "scipy", "sympy", "matplotlib")), *paths]).encode())
        for path in paths:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def copy(self, wanted: str) -> list[Path]:
        """Copy one of our lessons or example assignments into the course folder, to be changed there."""
        assert self.own
        examples = [path.stem for path in sorted(self.ours.glob("assignments/*.toml"))]
        name = resolve(wanted, [*lesson_names(self.ours), *examples])
        paths = [Path(part, f"{name}.py") for part in ("solutions", "autograde_tests")]
        paths = [Path("assignments", f"{name}.toml")] if name in examples else paths
        for path in paths:
            if (self.own / path).exists():
                raise Refusal(f"{self.own / path} is there already, and was left as it is.")
        for path in paths:
            write_atomic(self.own / path, (self.ours / path).read_bytes())
        return paths

    def _read_lesson(self, name: str) -> Lesson:
        lesson = read_lesson(self.roots[name], name)
        if lesson.about:
            check_header(lesson)
        return lesson

    @cached_property
    def _homes(self) -> dict[str, str]:
        """The lesson of each exercise, found without running any record. The instructor's own come last, and win."""
        paths = [root / "solutions" / f"{name}.py" for name, root in self.roots.items()]
        paths.sort(key=lambda path: path.parents[1] == self.own)
        named = re.compile(rb"""^# %%.*\bexercise=["'](\w+)""", re.MULTILINE)
        return {name.decode(): path.stem for path in paths for name in named.findall(path.read_bytes())}

    def _composed(self, file: AssignmentFile, seed: int) -> tuple[Lesson, dict[str, object], list[str]]:
        picked: dict[str, set[str]] = {}
        entire = set()
        homes = {name.lower(): name for name in self._homes}
        for word in file.exercises:
            if word.lower() in homes:
                picked.setdefault(self._homes[homes[word.lower()]], set()).add(homes[word.lower()])
            elif len(lessons := fitting_names(word, list(self.roots))) == 1:
                picked.setdefault(lessons[0], set())
                entire.add(lessons[0])
            else:
                hint = nearest(word, [*self._homes, *self.roots])
                raise file.refusal(word, f"no exercise or lesson is called {word!r}.{hint}")
        droppable = {e.name.lower(): e.name for name in entire for e in self.lesson(name).exercises}
        for word in file.drop:
            if word.lower() not in droppable:
                raise file.refusal(word, f"{word!r} is in no whole lesson that is set here.{nearest(word, droppable)}")
        dropped = {droppable[word.lower()] for word in file.drop}
        try:
            parts = [
                whole(self.lesson(name), names, dropped) if name in entire else pick(self.lesson(name), names)
                for name, names in picked.items()
            ]
        except StillUsed as error:
            advice = (
                f"Keep it for no points, with {error.dropped} = 0 under [points], or drop the exercise that uses it."
            )
            raise file.refusal(error.dropped, f"{error}. {advice}") from None
        if file.problems:
            parts.append(self._problems(file, seed))
        names = [item.name for part in parts for item in part.items if isinstance(item, Exercise)]
        if twice := next((name for name in names if names.count(name) > 1), ""):
            raise file.refusal("exercises", f"two things here are called {twice!r}. Rename yours")
        spelt = {name.lower(): name for name in names}
        for name in file.points.keys() - spelt.keys():
            raise file.refusal(name, f"{name!r} has points, but is not in this assignment.{nearest(name, names)}")
        points = {spelt[name]: worth for name, worth in file.points.items()}
        lesson = compose(file.path.stem, file.title, file.due, file.intro, parts, points)
        if not any(exercise.record.points for exercise in lesson.exercises):
            raise file.refusal("exercises", "nothing here is worth any points")
        return lesson, file.settings, [name for part in parts for name in part.brought_in if name not in points]

    def _problems(self, file: AssignmentFile, seed: int) -> Part:
        # Loaded only here, since most assignments have no problems and the bank is large.
        from reglab.authoring.own_numbers import problems_part
        from reglab.problems.bank import generators

        known = {name.lower(): generator for name, generator in generators(self.own).items()}
        for word in (word for word in file.problems if word.lower() not in known):
            raise file.refusal(word, f"no problem is called {word!r}.{nearest(word, known)}")
        return problems_part(
            file.path.stem, [known[name] for name in dict.fromkeys(map(str.lower, file.problems))], seed
        )


def resolve(word: str, names: list[str]) -> str:
    """The one name that a word means: itself in any case, a lesson by its number, or an assignment's file."""
    fitting = fitting_names(word, names)
    if len(fitting) == 1:
        return fitting[0]
    problem = f"{word!r} fits several." if fitting else f"Nothing is called {word!r}.{nearest(word, names)}"
    raise Refusal(f"{problem} The assignments and lessons are: {', '.join(fitting or names)}.")


def fitting_names(word: str, names: list[str]) -> list[str]:
    """Every name that a word could mean."""
    word = Path(word).name.lower().removesuffix(".toml")
    start = word.zfill(2) + "_" if word.isdecimal() else word
    exact = [name for name in names if name.lower() == word]
    return exact or [name for name in names if re.match(r"\d\d_", start) and name.startswith(start)]
