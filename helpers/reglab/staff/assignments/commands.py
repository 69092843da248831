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
from reglab.staff.assignments.withheld import still_counting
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
                for other, shared in _released_elsewhere(course, assignment).items():
                    say(f"Its students may have seen the answers of {', '.join(shared)}, which {other} has too.", 2)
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
        for other, shared in still_counting(course.book, assignment).items() if released else ():
            say(f"Still withheld, until you run `reglab reveal {other}` too: {', '.join(shared)}.", 2)
        sharing = [name, *_released_elsewhere(course, assignment)]
        if graded := [each for each in sharing if course.book.students(each)]:
            print_summary(publish(course, graded), folder)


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


def _released_elsewhere(course: Course, assignment: Assignment) -> dict[str, list[str]]:
    """The exercises that it shares with each other assignment whose answers are released."""
    book, own = course.book, {key.name for key in assignment.keys}
    names = (name for name in book.assignment_names() if name != assignment.name)
    others = filter(None, (book.assignment(name) for name in names if book.settings(name).answers_released))
    shared = {other.name: [key.name for key in other.keys if key.name in own] for other in others}
    return {name: exercises for name, exercises in shared.items() if exercises}
