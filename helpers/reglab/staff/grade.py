"""`reglab grade`: take a download in, run what is new, and publish the results."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reglab.checking.key_files import PRACTICE_KEYS
from reglab.errors import Refusal
from reglab.files import course_root
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import Recogniser, blank_notebooks
from reglab.runner.sandbox import Runner
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.material import Material, resolve
from reglab.staff.assignments.setting import change_settings, frozen
from reglab.staff.course_folder import Course, open_course
from reglab.staff.gradebook import Gradebook, GradedWith, Submission, reason_held
from reglab.staff.intake import set_aside, take_in, take_out
from reglab.staff.lms import Sheet, collect, read_groups, with_owners
from reglab.staff.lms.owners import handed_in_apart, with_names
from reglab.staff.people import person_ids
from reglab.staff.results.formgrader import write_for_formgrader
from reglab.staff.results.pages import compile_templates
from reglab.staff.results.publish import Summary, publish
from reglab.staff.results.sheets import keep_export, remembered_rosters
from reglab.staff.results.triage import undismissed
from reglab.staff.run_submission import run_submission
from reglab.staff.sort_download import examine, sort_download
from reglab.staff.student_ids import check_ids

BATCH = 25
# A job spends part of its time waiting for a fork or for the judge.
SPARE_JOBS = 2
SEVERAL_HANDED_IN = (
    "Several of this group each handed in, so each has only their own grade. "
    "If this is not group work, grade it again with --no-groups."
)


@dataclass(frozen=True)
class Options:
    """What the TA gave `reglab grade`, besides the download and the course folder."""

    assignments: list[str] = field(default_factory=list)
    roster: Path | None = None
    columns: list[str] = field(default_factory=list)
    """Each is HEADER, or NAME=HEADER."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Fields of `Settings` to change, for the assignments that are graded and no others."""
    accept: list[str] = field(default_factory=list)
    """Students whose held grades are to go through, or "all"."""
    jobs: int | None = None
    groups: Path | None = None
    no_groups: bool = False
    """Whether to forget the groups that were given before."""
    remove: list[str] = field(default_factory=list)
    """Students whose submissions were graded by mistake."""


def grade(path: Path, folder: Path, runner: Runner, options: Options, ours: Path = course_root()) -> Summary:  # noqa: B008
    """Grade the download at `path`. An assignment that was never set is set first, from the lessons in `ours`."""
    export = options.roster.read_bytes() if options.roster else b""
    sheet = Sheet(export) if options.roster else None
    groups = read_groups(options.groups.read_bytes()) if options.groups else {}
    with collect(path) as download, open_course(folder) as course:
        book, material = course.book, Material(folder, ours)
        were_set = {name: assignment for name in book.assignment_names() if (assignment := book.assignment(name))}
        blanks = blank_notebooks(PRACTICE_KEYS) | {name: read_notebook(a.blank) for name, a in were_set.items()}
        recogniser, known = Recogniser(blanks), list(dict.fromkeys([*were_set, *material.roots]))
        apart = handed_in_apart(download.files, groups)
        alone, rosters = set(chain(*apart)), [] if sheet else remembered_rosters(course)
        groups = {student: ids for student, ids in groups.items() if student not in alone}
        handed_in = [
            with_names(file, rosters) for file in with_owners(download.files, sheet.roster if sheet else None, groups)
        ]
        named = [resolve(word, [*known, *material.files.keys() - set(known)]) for word in options.assignments]
        if never_set := [name for name in named if name not in known]:
            raise Refusal(
                f"{never_set[0]} has not been set. Run `reglab course {folder} {never_set[0]}`, and hand it out."
            )
        chosen, strays = sort_download([examine(file, recogniser) for file in handed_in], named, known)
        if not any(chosen.values()) and not all(book.students(name) for name in chosen or [""]):
            why = f"It holds {strays[0].found.names[0]}." if strays and strays[0].found else ""
            why = why or " ".join(f"{who}: {what}" for who, what in download.problems[:3])
            raise Refusal(f"{path} holds no submissions{''.join(f' of {name}' for name in named[:1])}. {why}".strip())
        columns = _columns(options.columns, list(chosen), known)
        problems = [*download.problems, *set_aside(course, strays, list(chain(*chosen.values())))]
        problems += [(", ".join(ids), SEVERAL_HANDED_IN) for ids in apart]
        ran = 0
        for name, files in chosen.items():
            if name not in were_set:
                # They load on another core while the assignment is being set.
                runner.load({library for file in files for library in file.libraries})
            assignment = frozen(course, material, name, runner)
            change_settings(
                course, assignment, options.settings | ({"column": columns[name]} if name in columns else {})
            )
            grouped = book.submissions(name) if options.no_groups or alone else ()
            book.save(
                [replace(s, members=[]) for s in grouped if s.members and (options.no_groups or s.sender.id in alone)]
            )
            own = take_in(course, name, files, chosen_by_ta=download.single)
            if not (download.single or path.resolve().is_relative_to(folder.resolve())):
                book.set_value(f"download problems {name}", [*problems, *own])
            ran += run_what_changed(course, assignment, runner, options.jobs or (os.cpu_count() or 1) + SPARE_JOBS)
        for submission in [s for word in options.remove for s in _named(book, list(chosen), word, "--remove")]:
            take_out(course, submission)
        for word in options.accept:
            found = _held(book, list(chosen)) if word == "all" else _named(book, list(chosen), word, "--accept")
            book.save([replace(s, accepted=s.digest) for s in found])
        if options.roster:
            keep_export(course, options.roster.name, export, list(chosen))
        summary, problems = publish(course, list(chosen)), undismissed(book, chosen, problems)
        return replace(summary, ran=ran, triage=list(dict.fromkeys([*problems, *summary.triage])))


def _columns(typed: list[str], graded: list[str], known: list[str]) -> dict[str, str]:
    columns = {}
    for text in typed:
        word, _, header = text.partition("=")
        try:
            columns[resolve(word, known) if header else ""] = header or text
        except Refusal:
            columns[""] = text
    if "" in columns and len(graded) > 1:
        raise Refusal(f'Write --column "NAME=HEADER", where NAME is one of: {", ".join(graded)}.')
    return {name or graded[0]: header for name, header in columns.items()}


def _named(book: Gradebook, assignments: list[str], word: str, option: str) -> list[Submission]:
    people = person_ids(book.published())

    def ids(s: Submission) -> list[str | None]:
        return [s.student, people.get((s.assignment, s.student)), *(sender.id for sender in (s.sender, *s.members))]

    if found := [s for name in assignments for s in book.submissions(name) if word in ids(s)]:
        return found
    raise Refusal(f"{option}: nobody with the id {word!r} has handed in {' or '.join(assignments)}.")


def _held(book: Gradebook, assignments: list[str]) -> Iterator[Submission]:
    for assignment in filter(None, map(book.assignment, assignments)):
        marks = book.marks(assignment.name)
        yield from (
            s for s in book.submissions(assignment.name) if reason_held(s, assignment, marks.get(s.student, {}))
        )


def run_what_changed(course: Course, assignment: Assignment, runner: Runner, jobs: int) -> int:
    """Run every submission whose file, assignment or limits have changed, whichever download it came in."""
    book, settings = course.book, course.book.settings(assignment.name)
    plan = assignment.run_plan(settings.limits)

    def graded_with(submission: Submission) -> GradedWith:
        return GradedWith(submission.digest, assignment.version, settings.timeout, settings.memory)

    def run(before: Submission) -> Submission:
        try:
            notebook = read_notebook(course.notebook_path("submitted", before.student, assignment.name).read_bytes())
        except (Refusal, FileNotFoundError) as error:
            return replace(before, trouble="unreadable", notes=[f"The copy in submitted/ is damaged: {error}"])
        ran = run_submission(notebook, assignment, plan, runner)
        after = replace(
            before, result=ran.result, doubt=ran.doubt, typed_id=ran.typed_id, graded_with=graded_with(before)
        )
        write_for_formgrader(course, ran.assignment, after)
        return after

    changed = [
        replace(s, result=None)
        for s in book.submissions(assignment.name)
        if not s.trouble
        and (
            s.graded_with != graded_with(s) or not course.notebook_path("autograded", s.student, s.assignment).exists()
        )
    ]
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = as_completed([pool.submit(run, submission) for submission in changed])
        # This thread has nothing else to do until the first notebook has run.
        compile_templates()
        shown = iter(_with_progress_bar(futures, len(changed)))
        while batch := [future.result() for future in islice(shown, BATCH)]:
            damaged = ((s, book.submission(s.assignment, s.student)) for s in batch if s.trouble)
            book.save([replace(s, result=stored and stored.result) for s, stored in damaged])
            book.save_results(assignment, [submission for submission in batch if not submission.trouble])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if assignment.draws:
        check_ids(book, assignment)
    return len(changed)


def _with_progress_bar(futures: Iterable[Future[Submission]], total: int) -> Iterable[Future[Submission]]:
    if total < 2 or not sys.stderr.isatty():
        return futures
    # Slow to load, so only when there is a bar to show.
    from rich.console import Console
    from rich.progress import track

    return track(futures, "Grading", total=total, console=Console(stderr=True), transient=True)
