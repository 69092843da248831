"""A standard nbgrader course folder, with the secret keys beside it."""

import contextlib
import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct

from reglab.authoring.build import contents_for
from reglab.authoring.keys import PRACTICE_SEED, make_key
from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.authoring.records import Written
from reglab.checking.key import Key
from reglab.checking.key_files import SECRET_KEYS, key_text
from reglab.errors import Refusal
from reglab.files import course_root, write_atomic, write_if_changed
from reglab.staff.gradebook import COURSE_ID, Book

CONFIG = f"""from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{COURSE_ID}"
# The lessons carry their own stubs, which run while blank.
c.ClearSolutions.code_stub = {{"python": ""}}
c.OverwriteCells.add_missing_cells = True
"""


class Question(Struct, frozen=True):
    model_answer: str
    rubric: dict[str, float]


class Scheme(Struct, frozen=True):
    """All that grading and marking need of one lesson."""

    lesson: str
    title: str
    stamp: str
    """Changes when anything that could change a score does."""
    handout: bytes
    prompts: dict[str, str]
    secret: list[Key]
    practice: list[Key]
    written: dict[str, Question]


@dataclass(frozen=True)
class Course:
    folder: Path
    root: Path = course_root()  # noqa: RUF009
    """Where the lessons come from."""

    @property
    def results(self) -> Path:
        return self.folder / "results"

    def notebook_path(self, step: str, student: str, lesson: str) -> Path:
        return self.folder / step / student / lesson / f"{lesson}.ipynb"

    @contextlib.contextmanager
    def claimed(self) -> Iterator[Book]:
        """Make the folder if need be, and hold it against a second grader."""
        (self.folder / "secret").mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / "secret" / "grading.lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise Refusal(f"Another `reglab` is already working in {self.folder}. Wait for it to finish.") from None
        with contextlib.ExitStack() as stack:
            stack.callback(lock.release)
            first_contents = {"nbgrader_config.py": CONFIG, "secret/seed": f"{secrets.randbits(128)}\n"}
            for name, content in first_contents.items():
                if not (self.folder / name).exists():
                    write_atomic(self.folder / name, content.encode())
            yield stack.enter_context(Book(self.folder))

    def stored_scheme(self, lesson: str) -> Scheme:
        """The lesson as it stood when it was last graded."""
        return msgspec.msgpack.decode(self._scheme_path(lesson).read_bytes(), type=Scheme)

    def scheme(self, lesson: str, book: Book) -> Scheme:
        """The lesson as it stands now. If it has changed, its files and its gradebook rows are updated."""
        seed = int((self.folder / "secret" / "seed").read_text())
        package = Path(__file__).parent.parent
        inputs = [self.root / part / f"{lesson}.py" for part in ("solutions", "autograde_tests")]
        inputs += sorted(path for part in ("checking", "authoring", "runner") for path in (package / part).glob("*.py"))
        stamp = hashlib.sha256(b"".join([str(seed).encode(), *map(Path.read_bytes, inputs)])).hexdigest()
        # A scheme that is missing, or that another version wrote, is simply made again.
        with contextlib.suppress(FileNotFoundError, msgspec.MsgspecError):
            if (stored := self.stored_scheme(lesson)).stamp == stamp and book.has_lesson(lesson):
                return stored
        return self._install(lesson, seed, stamp, book)

    def _scheme_path(self, lesson: str) -> Path:
        return self.folder / "secret" / "schemes" / f"{lesson}.msgpack"

    def _install(self, name: str, seed: int, stamp: str, book: Book) -> Scheme:
        names, lesson = lesson_names(self.root), read_lesson(self.root, name)
        contents = contents_for(self.root, lesson, names)
        source, handout = (notebook(lesson, edition, names, contents) for edition in ("source", "student"))
        scheme = Scheme(
            name,
            lesson.title,
            stamp,
            notebook_bytes(handout),
            {exercise.name: exercise.prompt for exercise in lesson.exercises},
            [make_key(exercise, seed) for exercise in lesson.exercises],
            [make_key(exercise, PRACTICE_SEED) for exercise in lesson.exercises],
            {
                exercise.name: Question(exercise.worked, dict(exercise.record.rubric))
                for exercise in lesson.exercises
                if isinstance(exercise.record, Written)
            },
        )
        for key in scheme.secret:
            write_if_changed(self.folder / SECRET_KEYS / name / f"{key.name}.json", key_text(key).encode())
        write_if_changed(self.notebook_path("source", ".", name), notebook_bytes(source))
        write_if_changed(self.notebook_path("release", ".", name), scheme.handout)
        book.set_lesson(name, source, handout)
        write_atomic(self._scheme_path(name), msgspec.msgpack.encode(scheme))
        return scheme


def make_course(course: Course, wanted: list[str] | None = None) -> list[str]:
    names = lesson_names(course.root, wanted)
    with course.claimed() as book:
        for name in names:
            course.scheme(name, book)
    return names
