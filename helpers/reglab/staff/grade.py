"""`reglab grade`: collect, recover, run, judge, record, report."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console
from rich.progress import track

from reglab.checking.key_files import PRACTICE_KEYS
from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.runner.find_answers import BlankNotebook
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import exercise_lessons
from reglab.runner.run_notebook import RunPlan, run_notebook
from reglab.runner.sandbox import Runner
from reglab.staff.autograded import autograded_notebook
from reglab.staff.course import Course, Scheme
from reglab.staff.entry import Entry
from reglab.staff.gradebook import Book
from reglab.staff.intake import take_in
from reglab.staff.lms import collect
from reglab.staff.publish import Summary, keep_roster, publish

BATCH = 25


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)
    due: datetime | None = None
    jobs: int | None = None
    reveal: bool | None = None
    """Whether feedback explains single answers. None keeps the course's last choice."""


def grade(path: Path, course: Course, runner: Runner, options: Options) -> Summary:
    sheet = options.roster.read_bytes() if options.roster else b""
    with collect(path) as download, course.claimed() as book:
        met = take_in(download, course, book, exercise_lessons(PRACTICE_KEYS), options.due)
        book.set_setting("download_problems", download.problems)
        if options.reveal is not None:
            book.set_setting("reveal", options.reveal)
        if options.roster:
            keep_roster(course, book, options.roster.name, sheet, sorted(met), options.columns)
        ran = _grade_stale(course, book, runner, options.jobs or os.cpu_count() or 1)
        return replace(publish(course, book), ran=ran)


def _grade_stale(course: Course, book: Book, runner: Runner, jobs: int) -> int:
    """Grade every entry whose file, lesson or limits have changed, whichever download it came in."""
    schemes: dict[str, Scheme] = {}
    stale = []
    for entry in book.entries():
        if not entry.held:
            if entry.lesson not in schemes:
                schemes[entry.lesson] = course.scheme(entry.lesson, book)
            written = course.notebook_path("autograded", entry.student, entry.lesson).exists()
            if entry.stamp != _stamp(entry, schemes[entry.lesson], runner) or not written:
                stale.append(entry)
    handouts = {name: BlankNotebook(read_notebook(scheme.handout), scheme.practice) for name, scheme in schemes.items()}

    def grade_one(before: Entry) -> tuple[Entry, Entry]:
        scheme = schemes[before.lesson]
        try:
            notebook = read_notebook(course.notebook_path("submitted", before.student, before.lesson).read_bytes())
        except (Refusal, FileNotFoundError) as error:
            return before, replace(before, held="unreadable", notes=[f"The copy in submitted/ is damaged: {error}"])
        assessment = run_notebook(
            notebook,
            [key.name for key in scheme.secret if not key.extra],
            RunPlan(handouts[before.lesson], scheme.practice, scheme.secret),
            runner,
        )
        after = replace(before, assessment=assessment, stamp=_stamp(before, scheme, runner))
        path = course.notebook_path("autograded", after.student, after.lesson)
        write_atomic(path, autograded_notebook(after, scheme))
        return before, after

    pool = ThreadPoolExecutor(jobs)
    try:
        futures = as_completed([pool.submit(grade_one, entry) for entry in stale])
        shown = track(futures, "Grading", total=len(stale), console=Console(stderr=True), transient=True)
        for lesson, batch in _batches(future.result() for future in shown):
            book.save([after for _, after in batch if after.held])
            if graded := [pair for pair in batch if not pair[1].held]:
                book.record(lesson, schemes[lesson].secret, graded)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return len(stale)


def _stamp(entry: Entry, scheme: Scheme, runner: Runner) -> str:
    return f"{entry.digest} {scheme.stamp} {runner.limits.cpu_seconds:g} {runner.limits.memory_mb}"


def _batches(graded: Iterable[tuple[Entry, Entry]]) -> Iterator[tuple[str, list[tuple[Entry, Entry]]]]:
    waiting = defaultdict(list)
    for pair in graded:
        lesson = pair[0].lesson
        waiting[lesson].append(pair)
        if len(waiting[lesson]) == BATCH:
            yield lesson, waiting.pop(lesson)
    yield from waiting.items()
