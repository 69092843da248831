"""The instructor's commands, and what they print."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from reglab.errors import Refusal
from reglab.runner.sandbox import Runner
from reglab.runner.terminal import say
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.material import Material, resolve
from reglab.staff.assignments.setting import change_settings, frozen, set_assignments
from reglab.staff.course_folder import Course, open_course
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
    """`reglab course`."""
    with open_course(folder) as course:
        material = Material(folder)
        known = list(dict.fromkeys([*material.names, *course.book.assignment_names()]))
        names = list(dict.fromkeys(resolve(word, known) for word in words)) or material.names
        for done in set_assignments(course, material, names, runner):
            assignment, name = done.assignment, done.assignment.name
            worth = f"{len(assignment.keys)} exercises, {sum(key.points for key in assignment.keys):g} points"
            say(f"{name}: {done.change} ({worth})")
            if done.brought_in:
                say(f"Brought in for no points, because others build on them: {', '.join(done.brought_in)}", 2)
            if words and not course.book.settings(name).answers_released:
                _say_shared(course, assignment, released=True, what="Its students may have seen the answers of")
            if done.change == "updated" and done.submissions:
                again = f"reglab grade {folder / 'submitted'} --course {folder} --assignment {name}"
                say(f"Its grades stay as they are until you run: {again}", 2)
    say(f"Hand out the folders in {folder / 'release'}, or run `reglab handout`. Keep the rest to yourself.")


def reveal_and_report(folder: Path, word: str, released: bool) -> None:
    """`reglab reveal`."""
    with open_course(folder, create=False) as course:
        name = resolve(word, course.book.assignment_names())
        assignment = course.book.assignment(name)
        assert assignment
        change_settings(course, assignment, {"answers_released": released})
        state = "released" if released else "withheld"
        say(f"The answers of {name} are {state}. Run `reglab handout` again to pass that on.")
        if released:
            _say_shared(course, assignment, released=False, what="Its feedback now gives the answers of")
        if course.book.students(name):
            print_summary(publish(course, [name]), folder)


def hand_out_and_report(folder: Path, request: Request, course_folder: Path | None, runner: Runner) -> None:
    """`reglab handout`."""
    if course_folder and not course_folder.is_dir():
        raise Refusal(f"There is no course folder at {course_folder}. Make it with `reglab course`.")
    with open_course(course_folder) if course_folder else contextlib.nullcontext() as course:
        handout = write_handout(folder, request, Material(course_folder), course, runner)
    for state, heading in (False, "Answers withheld"), (True, "Answers released"):
        say(f"{heading}: {', '.join(name for name in handout.released if handout.released[name] == state) or 'none'}")
    for name in handout.kept:
        say(f"Your own {name} was kept. Delete it and run this again to get the current one.")
    if handout.links:
        say(f"Binder: {handout.links.binder}")
        say(f"JupyterHub: {handout.links.hub}")
    say(f"Commit {folder} and publish it.")


def _say_shared(course: Course, assignment: Assignment, released: bool, what: str) -> None:
    """Name the exercises that are also in another assignment whose answers are, or are not, released."""
    for name in course.book.assignment_names():
        if name != assignment.name and course.book.settings(name).answers_released == released:
            other = course.book.assignment(name)
            assert other
            if shared := [key.name for key in assignment.keys if key.name in {each.name for each in other.keys}]:
                say(f"{what} {', '.join(shared)}, which {name} has too.", 2)
