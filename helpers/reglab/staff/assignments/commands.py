"""The instructor's commands, and what they print."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from reglab.authoring.lesson_files import lesson_names
from reglab.errors import Refusal
from reglab.files import course_root
from reglab.runner.sandbox import Runner
from reglab.runner.terminal import say
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.material import Material, fitting_names, resolve
from reglab.staff.assignments.setting import change_settings, frozen, set_assignments
from reglab.staff.assignments.withheld import FIRST_LESSON_COUNTS, still_counting
from reglab.staff.course_folder import Course, open_course, refuse_mistyped
from reglab.staff.handout.write import Request, write_handout
from reglab.staff.results.publish import publish
from reglab.staff.results.summary import print_summary


@contextlib.contextmanager
def opened(folder: Path, word: str, runner: Runner) -> Iterator[tuple[Course, Assignment]]:
    """A course folder, and the frozen assignment that a word names."""
    with open_course(folder) as course:
        material = Material(folder)
        name = resolve(word, list(dict.fromkeys([*material.names, *course.book.assignment_names()])))
        yield course, frozen(course, material, name, runner)


def set_and_report(folder: Path, words: list[str], runner: Runner) -> None:
    """Set or update the named assignments, or all, and say what changed."""
    _refuse_assignment_as_folder(folder, f"reglab course FOLDER {' '.join([folder.name, *words])}")
    with open_course(folder) as course:
        material = Material(folder)
        known = list(dict.fromkeys([*material.names, *course.book.assignment_names()]))
        names = list(dict.fromkeys(resolve(word, known) for word in words)) or material.names
        for done in set_assignments(course, material, names, runner):
            assignment, name = done.assignment, done.assignment.name
            counts = {"exercise": len(assignment.keys), "point": sum(key.points for key in assignment.keys)}
            worth = ", ".join(f"{count:g} {word}{'s' * (count != 1)}" for word, count in counts.items())
            say(f"{name}: {done.change} ({worth})")
            if done.brought_in:
                say(f"Brought in for no points, because others build on them: {', '.join(done.brought_in)}", 2)
            if words and not course.book.settings(name).answers_released:
                for other, shared in _released_elsewhere(course, assignment).items():
                    say(f"Its students may have seen the answers of {', '.join(shared)}, which {other} has too.", 2)
            if done.change == "updated" and done.submissions:
                say(f"Its grades stay as they are until you run: {course.regrade_command(name)}", 2)
            if done.change == "updated":
                _name_outdated_copies(folder, name)
            if words and name == lesson_names(material.ours)[0]:
                course.book.set_value(FIRST_LESSON_COUNTS, True)
                if not course.book.settings(name).answers_released:
                    say("It now counts, so handouts withhold its answers. One that you gave out earlier has them.", 2)
                    say(f"To keep it as practice: reglab reveal {name} --course {folder}", 2)
    say(f"Hand out the folders in {folder / 'release'}, or run `reglab handout`. Keep the rest to yourself.")


def reveal_and_report(folder: Path, word: str, released: bool) -> None:
    """Release or withhold an assignment's answers, and publish the feedback that this changes."""
    with open_course(folder, create=False) as course:
        name = resolve(word, course.book.assignment_names())
        assignment = course.book.assignment(name)
        assert assignment
        change_settings(course, assignment, {"answers_released": released})
        state = "released" if released else "withheld"
        say(f"The answers of {name} are {state}. Run `reglab handout` again to pass that on.")
        for other, shared in still_counting(course.book, assignment).items() if released else ():
            say(f"Still withheld, until you run `reglab reveal {other}` too: {', '.join(shared)}.", 2)
        sharing = [name, *_released_elsewhere(course, assignment)]
        if graded := [each for each in sharing if course.book.students(each)]:
            print_summary(publish(course, graded), folder)


def hand_out_and_report(folder: Path, request: Request, course_folder: Path | None, runner: Runner) -> None:
    """Write a handout, and say whose answers it holds."""
    if not request.wanted:
        _refuse_assignment_as_folder(folder, f"reglab handout FOLDER {folder.name}", course_folder)
    if course_folder and not course_folder.is_dir():
        refuse_mistyped(course_folder)
        raise Refusal(f"There is no course folder at {course_folder}. Make it with `reglab course`.")
    with open_course(course_folder) if course_folder else contextlib.nullcontext() as course:
        handout = write_handout(folder, request, Material(course_folder), course, runner)
    for state, heading in (False, "Answers withheld"), (True, "Answers released"):
        names = [name for name, released in handout.released.items() if released == state]
        say(f"{heading}: {', '.join(name for name in names if name not in handout.still_withheld) or 'none'}")
    for name, exercises in handout.still_withheld.items():
        say(f"Answers partly released: {name}. Withheld while another assignment has them: {', '.join(exercises)}")
    for name in handout.kept:
        say(f"Your own {name} was kept. Delete it and run this again to get the current one.")
    if handout.links:
        say(f"Binder: {handout.links.binder}")
        say(f"JupyterHub: {handout.links.hub}")
    say(f"Commit {folder} and publish it.")


def _refuse_assignment_as_folder(folder: Path, meant: str, course: Path | None = None) -> None:
    """With its folder left out, a command would take the assignment's name for it, and act on every lesson."""
    files = [*Path().glob("*/assignments/*.toml"), *course_root().glob("assignments/*.toml")]
    names = [*Material(course or Path()).names, *(path.stem for path in files)]
    numbered = re.fullmatch(r"(hw|homework|ps|pset|quiz|lab|week|assignment)[-_]?\d+", folder.name, re.IGNORECASE)
    if not folder.exists() and len(folder.parts) == 1 and (numbered or fitting_names(folder.name, names)):
        raise Refusal(
            f"{folder} looks like an assignment, but the folder comes first: {meant}. "
            "If it is the folder's name, make the folder first."
        )


def _name_outdated_copies(folder: Path, name: str) -> None:
    for command, copy in ("gradescope", f"secret/gradescope/{name}.zip"), ("print", f"paper/{name}"):
        if (folder / copy).exists():
            say(f"{folder / copy} is now out of date. Write it again: reglab {command} {name} --course {folder}", 2)


def _released_elsewhere(course: Course, assignment: Assignment) -> dict[str, list[str]]:
    """The exercises that it shares with each other assignment whose answers are released."""
    book, own = course.book, {key.name for key in assignment.keys}
    names = (name for name in book.assignment_names() if name != assignment.name)
    others = filter(None, (book.assignment(name) for name in names if book.settings(name).answers_released))
    shared = {other.name: [key.name for key in other.keys if key.name in own] for other in others}
    return {name: exercises for name, exercises in shared.items() if exercises}
