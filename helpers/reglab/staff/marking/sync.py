"""Answer the page's one regular request: save its edits, note where it is, and send what it lacks."""

import time

from msgspec.structs import replace

from reglab.checking.prose import prose
from reglab.errors import Refusal
from reglab.staff.course_folder import Course
from reglab.staff.marking.cards import answer_card, decision_card
from reglab.staff.marking.classwork import Classwork, ClassworkCache
from reglab.staff.marking.decisions import decide, decisions_of
from reglab.staff.marking.marks import Marks, answer_rows, reprice, rubric_of, save_mark
from reglab.staff.marking.messages import DECISIONS, Card, Edit, Heading, MarkEdit, PriceEdit, Reply, Request, Row
from reglab.staff.marking.seats import AHEAD, take_seat

KINDS = ["written", "decisions", "automatic"]


def sync(course: Course, cache: ClassworkCache, request: Request, now: float | None = None) -> Reply:
    """Save a page's edits and give what it should show, in one transaction, so that the reply follows the edits."""
    book, seat = course.book, request.seat
    with book.transaction():
        refusals = {edit.id: _apply(cache, edit) for edit in request.edits}
        names = [n for n in book.assignment_names() if request.overview or n == seat.assignment]
        works = {name: cache.get(name) for name in names if book.students(name)}
        marks = {name: book.marks(name) for name in works}
        headings = [heading for name, work in works.items() for heading in _headings(work, marks[name])]
        heading = next(
            (each for each in headings if (each.assignment, each.list) == (seat.assignment, seat.list)), None
        )
        if not heading:
            return Reply(refusals, headings)
        work, theirs = works[seat.assignment], marks[seat.assignment]
        decisions = {each.id: each for each in decisions_of(work, theirs)} if seat.list == DECISIONS else {}
        rows = [each.row for each in decisions.values()]
        rows = rows if seat.list == DECISIONS else answer_rows(work, work.key(seat.list), theirs)
        allotted = take_seat(book, seat, rows, time.time() if now is None else now)
        cards: dict[str, Card] = {
            row.id: decision_card(course, work, decisions[row.id]) if decisions else answer_card(work, seat.list, row)
            for row in _within_reach(rows, seat.row, allotted.reserved, heading)
            if request.cards.get(row.id) != row.stamp and seat.mood != "leaving"
        }
        rubric = [(item, str(prose(item)), worth) for item, worth in rubric_of(work, seat.list).items()]
    return Reply(
        refusals, headings, heading, rubric, rows, cards, allotted.reserved, allotted.share, allotted.open_elsewhere
    )


def _apply(cache: ClassworkCache, edit: Edit) -> str:
    """Why the edit was refused, if it was. One that has come before ends as it did then, and changes nothing."""
    if (refusal := cache.book.edit_outcome(edit.id)) is not None:
        return refusal
    try:
        work, refusal = cache.get(edit.assignment), ""
        if isinstance(edit, MarkEdit):
            save_mark(work, edit)
        elif isinstance(edit, PriceEdit):
            reprice(work, edit)
        else:
            decide(work, edit)
    except Refusal as error:
        refusal = str(error)
    cache.book.set_edit_outcome(edit.id, refusal)
    return refusal


def _headings(work: Classwork, marks: Marks) -> list[Heading]:
    name, headings = work.assignment.name, []
    had = {exercise for outline in work.outlines.values() for exercise in outline.outcomes}
    for key in (key for key in work.assignment.secret if key.name in had and key.points):
        heading = Heading(name, key.name, key.title, "automatic", key.points)
        if key.name in work.assignment.written:
            heading = replace(heading, kind="written", left=sum(row.waits for row in answer_rows(work, key, marks)))
        headings.append(heading)
    left = sum(decision.choice == "open" for decision in decisions_of(work, marks))
    headings.append(Heading(name, DECISIONS, "Needs a human", "decisions", left=left))
    return sorted(headings, key=lambda heading: KINDS.index(heading.kind))


def _within_reach(rows: list[Row], current: str, reserved: tuple[str, ...], heading: Heading) -> list[Row]:
    """The rows that a few quick keys could lead to."""
    start = next((place for place, row in enumerate(rows) if row.id == current), 0)
    onward = rows[start:] + rows[:start]
    lost_points = [row for row in onward if row.automatic is not None and row.automatic < heading.points]
    near = {row.id for row in (*onward[: AHEAD + 1], *onward[-AHEAD:], *lost_points[:AHEAD])}
    return [row for row in onward if row.id in near or row.id in reserved]
