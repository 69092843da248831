"""Take one assignment's files into the course folder: whose each is, and which of a student's counts."""

import dataclasses
import hashlib
import re
import shutil
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.files import write_if_changed
from reglab.runner.recognise import different_copies
from reglab.staff.course_folder import Course
from reglab.staff.gradebook import Submission
from reglab.staff.lms import Problem, Sender, Submitted
from reglab.staff.people import person_ids
from reglab.staff.results.formgrader import timestamp
from reglab.staff.safe_text import folder_name
from reglab.staff.sort_download import File

BY_HAND = ("folder", "nbgrader")


def take_in(course: Course, assignment: str, files: list[File], chosen_by_ta: bool) -> list[Problem]:
    """Record the files. One that a TA has picked out counts, even if it was superseded before."""
    students = _Students(course, assignment)
    by_student: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if chosen_by_ta:
            students.require_id(file.submitted)
        by_student[students.folder_of(file.submitted)].append(file)
    problems: list[Problem] = []
    with course.book.transaction():
        for student, own in by_student.items():
            first = own[0].submitted
            before = course.book.submission(assignment, student)
            after = _updated(
                course, before or Submission(student, assignment, first.sender), own, chosen_by_ta, problems
            )
            if after != before:
                course.book.save([after])
    return problems


def take_out(course: Course, submission: Submission) -> None:
    """Remove a submission and its marks. Its notebook is kept in superseded/."""
    who = submission.student, submission.assignment
    if (notebook := course.notebook_path("submitted", *who)).exists():
        _keep_superseded(course, submission, notebook.read_bytes())
    for folder in filter(
        Path.exists, (course.notebook_path(step, *who).parent for step in ("submitted", "autograded"))
    ):
        shutil.rmtree(folder)
        if not any(folder.parent.iterdir()):
            folder.parent.rmdir()
    (course.results / "feedback" / submission.assignment / f"{submission.student}.html").unlink(missing_ok=True)
    course.book.remove(submission)


def candidate_path(course: Course, submission: Submission, digest: str) -> Path:
    """Where a notebook of the student's that does not count is kept."""
    return course.folder / "superseded" / submission.student / submission.assignment / f"{digest[:12]}.ipynb"


def choose_candidate(course: Course, assignment: str, student: str, digest: str) -> None:
    """Make one of an ambiguous submission's notebooks the one that counts. Choosing it again changes nothing."""
    with course.book.transaction():
        before = course.book.submission(assignment, student)
        if before and not before.trouble and before.digest == digest:
            return
        if not before or digest not in (candidate for _, candidate in before.candidates):
            raise Refusal("That file is no longer on offer: another was chosen, or a newer one was handed in.")
        after = replace(before, digest=digest, trouble="", candidates=[], notes=[])
        _store_notebook(course, after, candidate_path(course, before, digest).read_bytes())
        course.book.save([after])


def set_aside(course: Course, strays: list[File], graded: list[File]) -> list[Problem]:
    """Keep work on other assignments out of the gradebook, and say where it is."""
    problems, have_work = [], {file.submitted.sender for file in graded if file.found}
    for file in strays:
        sender, origin = file.submitted.sender, file.submitted.origin
        if not file.found:
            problems.append((sender.label, f"{origin} was not graded. {file.unreadable}"))
        elif not (file.found.untouched and sender in have_work):
            other = file.found.names[0]
            path = (
                course.folder / "set_aside" / folder_name(other) / file.digest[:12] / f"{folder_name(sender.id)}.ipynb"
            )
            write_if_changed(path, file.submitted.read())
            only = "" if sender in have_work else " This download has no other work of theirs."
            problems.append((sender.label, f"{origin} is work on {other}, so it was only kept, as {path}.{only}"))
    return problems


class _Students:
    """Finds the submission that a sender already has, under whichever of their ids a file comes."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        senders, self._groups = {}, {}
        self._members: dict[str, Submission] = {}
        for submission in course.book.submissions(assignment):
            senders[submission.student] = submission.sender
            # Canvas files a group's work under whichever member uploaded last.
            self._groups[frozenset(member.id for member in submission.members)] = submission.student
            self._members |= {name: submission for who in submission.members for name in _names_of(who)}
        published = course.book.published()
        self._known = {(sender.system, sender.id): student for student, sender in senders.items()}
        self._emails = {sender.email.casefold(): student for student, sender in senders.items() if sender.email}
        # Every name by which a TA might mean a student: the id in grades.csv, the LMS's, and the folder's.
        people = sorted(person_ids(published).items(), key=lambda item: item[0][0] == assignment)
        self._typed = {person: student for (_, student), person in people if "/" not in student}
        self._typed |= {name: student for student, sender in senders.items() for name in sender.other_ids}
        self._typed |= {name: submission.student for name, submission in self._members.items()}
        self._typed |= {name: student for student, sender in senders.items() for name in (sender.id, student)}

    def require_id(self, file: Submitted) -> None:
        """Refuse a lone file that would add a student named after a piece of work to an LMS's class."""
        name = file.sender.id
        stranger = file.sender.system in BY_HAND and name not in self._typed and not file.sender.other_ids
        like_an_id = re.fullmatch(r"\w[\w.@+-]*", name) and self._assignment.casefold() not in name.casefold()
        if stranger and not like_an_id and any(system not in BY_HAND for system, _ in self._known):
            raise Refusal(
                f"A lone notebook is filed under its name, and no student is called {name!r}. "
                "Rename it to the student's id, as in results/grades.csv or the LMS, and grade it again."
            )

    def folder_of(self, file: Submitted) -> str:
        sender, group = file.sender, frozenset(member.id for member in file.members)
        found = self._known.get((sender.system, sender.id)) or self._emails.get(sender.email.casefold())
        found = (self._groups.get(group) if group else None) or found
        found = found or self._of_same_group(file)
        if not found and sender.system in BY_HAND:
            found = self._typed.get(sender.id) or self._emails.get(sender.id.casefold())
        # A folder that stock nbgrader knows keeps its name, which is its id in the gradebook.
        stock = sender.system == "nbgrader" and re.fullmatch(r"\w[\w.@-]*", sender.id, re.ASCII)
        if not found and stock and (self._course.folder / "submitted" / sender.id).is_dir():
            return sender.id
        return found or folder_name(
            sender.email.casefold() if sender.system == "moodle" and sender.email else sender.id
        )

    def _of_same_group(self, file: Submitted) -> str | None:
        """A group has one submission, whichever member's file came first, and whether or not --groups was given."""
        sender = file.sender
        if sender.system in BY_HAND:
            theirs = self._members.get(sender.id.casefold())
            return theirs.student if theirs and not self._emails.get(sender.id.casefold()) else None
        if sender.system == "canvas" and (theirs := self._members.get(sender.id)) and theirs.sender.name == sender.name:
            return theirs.student
        by_hand = (self._known.get(("folder", name)) for member in file.members for name in _names_of(member))
        return next(filter(None, by_hand), None)


def _names_of(member: Sender) -> list[str]:
    return [name.casefold() for name in (member.id, member.email) if name]


def _updated(
    course: Course, before: Submission, files: list[File], chosen_by_ta: bool, problems: list[Problem]
) -> Submission:
    handed = files[0].submitted
    after = replace(before, seen=list(dict.fromkeys([*before.seen, *(file.digest for file in files)])))
    # The course's own copy, or a file from the TA, knows less about the student than the LMS did.
    from_lms = handed.sender.system not in BY_HAND or handed.sender.system == before.sender.system
    if from_lms:
        again = (handed.sender.system, handed.sender.id) == (before.sender.system, before.sender.id)
        # A sheet may have told us more about them than this download does.
        sender = before.sender if again and not (handed.sender.other_ids or handed.sender.email) else handed.sender
        after = replace(after, sender=sender, feedback_name=before.feedback_name or handed.feedback_name)
        after = replace(after, members=list(handed.members) or before.members)
    latest, notes = _latest(files)
    chosen = latest[0] if len(latest) == 1 else None
    handed = (chosen or files[-1]).submitted
    if before.members and handed.sender.system == "folder" and not handed.members:
        notes.append(f"{handed.origin} came under one member's name, and counts for the whole group.")
    order = max((file.submitted.order for file in files if file.submitted.order is not None), default=None)
    ordered = order is not None and before.order is not None and handed.sender.system == before.sender.system
    later = ordered and order > before.order  # type: ignore[operator]
    current = bool(chosen and chosen.digest == before.digest)
    if not (chosen_by_ta or later or (current and not before.trouble)):
        if ordered and order < before.order:  # type: ignore[operator]
            return after
        # With nothing from the LMS to go by, work that was superseded stays so.
        older = not ordered and handed.zipped and before.zipped and handed.zipped < before.zipped
        if after.seen == before.seen or (older and not before.trouble):
            if chosen and not (before.trouble or current or ordered):
                path = _keep_superseded(course, before, handed.read())
                problems.append(
                    (
                        after.sender.label,
                        f"{handed.origin} is older than the file that counts, so it was only kept, as {path}.",
                    )
                )
            return after
    if from_lms:
        if handed.sender.system == "moodle":
            handed = _without_outdated_time(course, before, handed, current, problems)
        time = handed.time or (before.time if current else None)
        late = before.late if handed.late is None and current else handed.late
        after = replace(after, order=order, zipped=before.zipped if current else handed.zipped, time=time, late=late)
        draft = before.draft if current and handed.late is None and not handed.draft else handed.draft
        after = replace(after, feedback_name=handed.feedback_name or after.feedback_name, draft=draft)
    blank = chosen and chosen.found and not (chosen.found.worked or chosen_by_ta or current)
    if worked := _work_before(course, before, files) if blank else []:
        notes = [
            f"The latest file, {handed.origin}, has no answers, but an earlier one has. Choose one in `reglab mark`."
        ]
    if worked or not chosen:
        offered = [*worked, *((file.submitted.origin, file.submitted.read()) for file in latest)]
        for _, content in offered:
            _keep_superseded(course, before, content)
        candidates = [(origin, hashlib.sha256(content).hexdigest()) for origin, content in offered]
        return replace(after, trouble="ambiguous" if latest else "unreadable", candidates=candidates, notes=notes)
    _store_notebook(course, after, handed.read())
    return replace(
        after,
        digest=chosen.digest,
        trouble="",
        candidates=[],
        notes=before.notes if current and not (from_lms or before.trouble) else notes,
    )


def _work_before(course: Course, before: Submission, files: list[File]) -> list[tuple[str, bytes]]:
    """The names and contents of a student's notebooks that have answers: in this download, or else the one graded."""
    if worked := different_copies([(file, file.found) for file in files if file.found and file.found.worked]):
        return [(file.submitted.origin, file.submitted.read()) for file in worked]
    stored = course.notebook_path("submitted", before.student, before.assignment)
    answered = before.result and any(outcome.verdict.status != "blank" for outcome in before.result.outcomes.values())
    return [("the notebook that was graded before", stored.read_bytes())] if answered and stored.exists() else []


def _without_outdated_time(
    course: Course, before: Submission, handed: Submitted, current: bool, problems: list[Problem]
) -> Submitted:
    """Only Moodle's worksheet has times, and one that was exported before a resubmission has the earlier file's."""
    name = f"outdated times {before.assignment} {before.student}"
    outdated = course.book.value(name, list[datetime], [])
    if before.time and not current:
        course.book.set_value(name, outdated := [*outdated, before.time])
    if not outdated or handed.time not in (None, *outdated):
        return handed
    if not (current and before.time):
        why = "This was handed in again, and only a new worksheet says when, or whether it is a draft."
        problems.append((before.sender.label, f"{why} Export the grading worksheet again, and give it with --roster."))
    return dataclasses.replace(handed, time=None, late=None, draft=False)


def _store_notebook(course: Course, submission: Submission, content: bytes) -> None:
    path = course.notebook_path("submitted", submission.student, submission.assignment)
    if replaced := path.exists() and (earlier := path.read_bytes()) != content:
        _keep_superseded(course, submission, earlier)
    write_if_changed(path, content)
    if submission.time:
        write_if_changed(path.with_name("timestamp.txt"), timestamp(submission.time))
    elif replaced and submission.sender.system not in BY_HAND:
        path.with_name("timestamp.txt").unlink(missing_ok=True)


def _latest(files: list[File]) -> tuple[list[File], list[str]]:
    """The different notebooks that could be the one that counts, and what a TA should know of the others."""
    notes = [f"{file.submitted.origin}: {file.unreadable}" for file in files if file.unreadable]
    readable = [(file, file.found) for file in files if file.found]
    attempts = {found.cells for _, found in readable}
    # Only a time tells attempts apart. Canvas numbers each file, but zips one attempt alone.
    if readable and all(times := [file.submitted.time for file, _ in readable]):
        readable = [pair for pair in readable if pair[0].submitted.time == max(filter(None, times))]
    latest = different_copies(readable)
    if len(latest) > 1:
        names = " and ".join(file.submitted.origin for file in latest)
        notes.append(f"Nothing says which of {names} is the latest. Choose one in `reglab mark`.")
    elif len(attempts) > 1 and len({file.submitted.time for file in files if file.found}) > 1:
        notes.append(f"There are {len(attempts)} attempts. The latest, {latest[0].submitted.origin}, was graded.")
    return latest, notes


def _keep_superseded(course: Course, submission: Submission, content: bytes) -> Path:
    path = candidate_path(course, submission, hashlib.sha256(content).hexdigest())
    write_if_changed(path, content)
    return path
