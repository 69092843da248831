"""`reglab handout`: write or update a repository for a class."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader

from reglab.authoring import review
from reglab.authoring.keys import PRACTICE_SEED
from reglab.authoring.lesson_files import lesson_names
from reglab.errors import Refusal
from reglab.files import HANDOUT_MANIFEST
from reglab.runner.sandbox import Runner
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.freeze import freeze, try_out
from reglab.staff.assignments.material import Material, resolve
from reglab.staff.assignments.setting import frozen
from reglab.staff.assignments.student_files import student_files
from reglab.staff.assignments.withheld import FIRST_LESSON_COUNTS, still_counting, withheld_exercises
from reglab.staff.course_folder import Course
from reglab.staff.handout.folder import file_digest, read_manifest, update_folder, write_manifest
from reglab.staff.handout.leaks import refuse_leaks
from reglab.staff.handout.links import Links, launch_links, web_address
from reglab.staff.handout.student_package import student_package

IGNORED = b"__pycache__/\n.ipynb_checkpoints/\n.venv/\n/regression-lab/\npractice_history.txt\n"
# An instructor's own version of these is kept. Any other changed file might hold answers, or break the package.
CUSTOMISABLE = ("README.md", "LICENSE", ".gitignore", "binder/")


class Manifest(msgspec.Struct, frozen=True):
    """What the last run chose, and the digest of each file that it wrote."""

    lessons: list[str] = []
    """The lessons and assignments that the handout holds."""
    url: str = ""
    hub: str = ""
    files: dict[str, str] = {}
    from_course: bool = False
    """Whether they are a course folder's frozen copies."""


@dataclass(frozen=True)
class Request:
    """The options of `reglab handout`."""

    wanted: list[str]
    """What to add. With nothing named, a new handout gets all that there is, and an old one keeps its own."""
    practice: bool = False
    url: str = ""
    hub: str = ""


@dataclass(frozen=True)
class Handout:
    """What a handout that has been written holds."""

    released: dict[str, bool]
    """Whether the answers of each notebook in it are."""
    still_withheld: dict[str, list[str]]
    """For a released notebook, any exercises whose answers are withheld because another assignment has them."""
    kept: list[str]
    """The instructor's own files, which were not updated."""
    links: Links | None


def write_handout(folder: Path, request: Request, material: Material, course: Course | None, runner: Runner) -> Handout:
    """Write a handout of a course's frozen assignments or, with no `course`, of our lessons as they now stand."""
    folder = folder.expanduser().resolve()
    before = read_manifest(folder / HANDOUT_MANIFEST, Manifest)
    url, hub = web_address(request.url or before.url, "--url"), web_address(request.hub or before.hub, "--hub")
    if hub and not url:
        raise Refusal("A JupyterHub link needs the repository's address too. Pass --url.")
    if before.from_course and not course:
        raise Refusal(f"{folder} holds a course folder's assignments. Name that folder with --course.")
    if request.practice and course:
        raise Refusal("With --course, answers are released one assignment at a time, by `reglab reveal NAME`.")
    were_set = course.book.assignment_names() if course else []
    known, first = list(dict.fromkeys([*material.names, *were_set])), lesson_names(material.ours)[0]
    chosen = [resolve(word, known) for word in [*before.lessons, *request.wanted]]
    # One that has been printed may be a quiz that is yet to be sat, so it goes out only by name.
    chosen = chosen or [
        name for name in were_set or known if not (course and (course.folder / "paper" / name).exists())
    ]
    names = [name for name in known if name in (first, *chosen)]
    links = launch_links(url, hub, first) if url else None

    # The first lesson holds the map of the others, and teaches `check` itself, so it answers back unless it counts.
    practice = "" if course and course.book.value(FIRST_LESSON_COUNTS, bool, False) else first
    assignments, released = [], {}
    for name in names:
        if course and name != practice:
            assignments.append(frozen(course, material, name, runner))
            released[name] = course.book.settings(name).answers_released
        else:
            lesson = material.lesson(name)
            linked = [other for other in names if other in lesson_names(material.ours)]
            assignments.append(freeze(lesson, material, PRACTICE_SEED, [], linked))
            try_out(assignments[-1], lesson, runner)
            released[name] = request.practice or name == first
    # An exercise that is in two notebooks is withheld from both, as long as either counts.
    secret = {key.name: key for a in assignments if not released[a.name] for key in a.practice}
    if course:
        counting = {name for a in assignments if a.name != practice for name in withheld_exercises(course.book, a)}
        counting.update(*still_counting(course.book, assignments[names.index(first)]).values())
        secret |= {key.name: key for a in assignments for key in a.practice if key.name in counting}
    release = "`reglab reveal`" if course else "--practice"
    refuse_leaks(folder, [key for a in assignments if not released[a.name] for key in a.keys], release)

    shared = {a.name: [key.name for key in a.keys if key.name in secret] for a in assignments if released[a.name]}
    still_withheld = {name: exercises for name, exercises in shared.items() if exercises}

    templates = Environment(loader=PackageLoader("reglab.staff.handout"), trim_blocks=True, keep_trailing_newline=True)
    in_full = {name: released[name] and name not in still_withheld for name in names}
    readme = templates.get_template("handout.md").render(assignments=assignments, released=in_full, links=links)
    files = {**student_package(readme), ".gitignore": IGNORED}
    # The keys of exercises that have left a lesson go only to a class whose notebooks may still have them.
    given_before = {Path(name).stem for name in before.files if "/keys/" in name}
    for assignment in assignments:
        _add(files, assignment, student_files(assignment, secret, [*names, review.NAME], given_before))
    past = [material.lesson(name) for name in names if released[name] and name in material.roots]
    files |= {f"notebooks/{name}": text for name, text in review.review_files(material.ours, past, secret).items()}

    kept = update_folder(folder, files, before.files, "handout", CUSTOMISABLE)
    digests = {name: file_digest(content) for name, content in files.items() if name not in kept}
    after = Manifest(names, url, hub, digests, from_course=course is not None)
    write_manifest(folder / HANDOUT_MANIFEST, after)
    return Handout(released, still_withheld, kept, links)


def _add(files: dict[str, bytes], assignment: Assignment, its_own: dict[str, bytes]) -> None:
    new = {f"notebooks/{path}": content for path, content in its_own.items()}
    new |= {f"helpers/reglab/data/{name}": data for name, data in assignment.files.items() if "/" not in name}
    for path, content in new.items():
        if file_digest(files.setdefault(path, content)) != file_digest(content):
            raise Refusal(
                f"{assignment.name} was set with another version of {Path(path).name} than the rest of this handout "
                "has. Update the older one with `reglab course`, or give the newer file a name of its own."
            )
