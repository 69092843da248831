"""`reglab course`: set or update assignments in a course folder."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from reglab.authoring.notebooks import notebook_bytes
from reglab.checking import own_numbers
from reglab.checking.key_files import KEYS, SECRET_KEYS, key_text
from reglab.files import write_if_changed
from reglab.runner.course_text import fingerprints
from reglab.runner.notebook_file import read_notebook
from reglab.runner.sandbox import Runner
from reglab.staff.assignments.assignment import Assignment, Settings
from reglab.staff.assignments.material import Material
from reglab.staff.assignments.student_files import student_files, withheld_notebook
from reglab.staff.assignments.withheld import withheld_exercises
from reglab.staff.course_folder import Course


@dataclass(frozen=True)
class WasSet:
    """What setting one assignment came to."""

    assignment: Assignment
    change: str
    """One of "set", "updated" and "unchanged"."""
    brought_in: list[str]
    submissions: int


def set_assignments(course: Course, material: Material, names: Iterable[str], runner: Runner) -> list[WasSet]:
    """Freeze each assignment as its material now stands. If one is broken, none is changed."""
    # Grading an assignment that is already set need not wait for this to load.
    from reglab.staff.assignments.freeze import freeze, try_out

    book, ready = course.book, []
    for name in names:
        before, settings = book.assignment(name), book.settings(name)
        made_from = material.digest(name, course.seed)
        if before and made_from and made_from == before.made_from:
            ready.append((WasSet(before, "unchanged", [], len(book.students(name))), settings))
            continue
        lesson, stated, brought_in = material.notebook(name, course.seed)
        assignment = replace(freeze(lesson, material, course.seed, before.builds if before else []), from_file=stated)
        given_out = {"prose_given_out": _prose(assignment, before), "answers_given_out": _answers(assignment, before)}
        assignment = replace(assignment, made_from=made_from, earlier=_earlier(assignment, before), **given_out)
        settings = _with_changes_of_file(settings, before.from_file if before else {}, stated)
        same = before is not None and before.version == assignment.version
        if not same:
            try_out(assignment, lesson, runner, settings.limits)
        change = "set" if not before else "unchanged" if same and before.from_file == stated else "updated"
        ready.append((WasSet(assignment, change, brought_in, len(book.students(name))), settings))
    with book.transaction():
        for was_set, settings in ready:
            book.set_assignment(was_set.assignment)
            book.set_settings(was_set.assignment.name, settings)
    write_folders(course, [was_set.assignment for was_set, _ in ready])
    return [was_set for was_set, _ in ready]


def frozen(course: Course, material: Material, name: str, runner: Runner) -> Assignment:
    """The assignment as it was set. One that never was is set now."""
    return course.book.assignment(name) or set_assignments(course, material, [name], runner)[0].assignment


def change_settings(course: Course, assignment: Assignment, changes: dict[str, Any]) -> None:
    """Change some of one assignment's settings. Releasing its answers also changes what is in release/."""
    before = course.book.settings(assignment.name)
    if (after := replace(before, **changes)) != before:
        course.book.set_settings(assignment.name, after)
    if "answers_released" in changes:
        write_folders(course, [assignment])


def write_folders(course: Course, changed: list[Assignment]) -> None:
    """Write what nbgrader reads, for these assignments and the released ones, which may share exercises with them."""
    book, names = course.book, {assignment.name for assignment in changed}
    released = (name for name in book.assignment_names() if name not in names and book.settings(name).answers_released)
    for assignment in [*changed, *filter(None, map(book.assignment, released))]:
        _write_folders(course, assignment)


def _write_folders(course: Course, assignment: Assignment) -> None:
    name, secret = assignment.name, withheld_exercises(course.book, assignment)
    release = student_files(assignment, secret)
    # Both hold the same cells, so that nbgrader's own `generate_assignment` gives no more away.
    source = {**release, f"{name}.ipynb": notebook_bytes(withheld_notebook(assignment.source, secret))}
    for step, files in ("release", release), ("source", source):
        _mirror(course.folder / step / name, files, f"{KEYS}/{name}/*")
    keys = {f"{key.name}.json": key_text(key).encode() for key in assignment.secret}
    keys |= {f"{problem}{own_numbers.SUFFIX}": b"\n".join(draws) for problem, draws in assignment.draws.items()}
    _mirror(course.folder / SECRET_KEYS / name, keys, "*")


def _prose(now: Assignment, before: Assignment | None) -> list[str]:
    cells = (cell for each in (now, before) if each for cell in read_notebook(each.blank).cells)
    prose = fingerprints(cell for cell in cells if cell.cell_type != "code")
    return sorted(prose.union(before.prose_given_out if before else []))


def _earlier(now: Assignment, before: Assignment | None) -> list[Assignment]:
    if before and (
        before.differs_in(now) or any(before.draws.get(name, pool) != pool for name, pool in now.draws.items())
    ):
        return [
            *(each for each in before.earlier if each.version != before.version),
            replace(before, source=b"", earlier=[]),
        ]
    return before.earlier if before else []


def _answers(now: Assignment, before: Assignment | None) -> dict[str, dict[str, str]]:
    answers = {name: dict(versions) for name, versions in (before.answers_given_out if before else {}).items()}
    for each in filter(None, (before, now)):
        for key in each.secret:
            if key.truth and (version := each.builds[-1].get(key.name)):
                links = {name: label.links for name, label in key.truth.labels.items() if label.links}
                right = msgspec.json.encode([[target.value for target in key.truth.targets], links], order="sorted")
                answers.setdefault(key.name, {})[version] = hashlib.sha256(right).hexdigest()[:16]
    return answers


def _mirror(folder: Path, files: Mapping[str, bytes], ours: str) -> None:
    for path, content in files.items():
        write_if_changed(folder / path, content)
    for stale in folder.glob(ours):
        if stale.relative_to(folder).as_posix() not in files:
            stale.unlink()


def _with_changes_of_file(settings: Settings, was: Mapping[str, object], now: Mapping[str, object]) -> Settings:
    """An option given to `reglab grade` stands until the file says something new about it."""
    current, defaults = msgspec.to_builtins(settings), msgspec.to_builtins(Settings())
    changed = {name: now.get(name, defaults[name]) for name in {*was, *now} if was.get(name) != now.get(name)}
    return msgspec.convert(current | changed, Settings)
