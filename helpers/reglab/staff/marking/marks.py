"""The class's answers to one exercise, and the edits that TAs make to their marks."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reglab.checking.key import Key
from reglab.checking.verdict import points
from reglab.errors import Refusal
from reglab.staff.gradebook import Mark
from reglab.staff.marking.classwork import Classwork
from reglab.staff.marking.messages import MAX_COMMENT, Entry, MarkEdit, PriceEdit, Row, fingerprint

Marks = Mapping[str, Mapping[str, Mark]]


def answer_rows(work: Classwork, key: Key, marks: Marks) -> list[Row]:
    """A row for each student who had the exercise, in an order that is the same for all TAs and gives no name away."""
    rows = []
    for student, outline in work.outlines.items():
        if outcome := outline.outcomes.get(key.name):
            mark, needs = marks.get(student, {}).get(key.name, Mark()), outcome.verdict.status == "to_mark"
            stamp, name = f"{work.revision} {outline.revision}", outline.submission.sender.label
            automatic = None if needs else points(outcome.verdict, key)
            rows.append(Row(student, name, stamp, entry_of(mark), needs, automatic, mark.extra))
    return sorted(rows, key=lambda row: fingerprint(key.name, row.id))


def answer_version(work: Classwork, exercise: str, student: str) -> str:
    """A digest of an answer's words, the numbers that it was worked on, and what it is worth."""
    outline = work.outlines.get(student)
    if not outline or exercise not in outline.outcomes:
        return ""
    numbers = outline.submission.typed_id if exercise in work.assignment.draws else ""
    return fingerprint(outline.outcomes[exercise].answer, numbers, work.key(exercise).points)


def rubric_of(work: Classwork, exercise: str) -> dict[str, float]:
    """What each rubric item is now worth. An exercise that is scored automatically has none."""
    question, changed = work.assignment.written.get(exercise), work.book.rubric(work.assignment.name, exercise)
    return {item: changed.get(item, worth) for item, worth in question.rubric.items()} if question else {}


def entry_of(mark: Mark) -> Entry:
    """A stored mark, as the page shows and edits it."""
    typed = None if mark.source == "rubric" else mark.points
    zero = mark.source == "rubric" and not mark.ticked
    return Entry(mark.ticked, typed, zero, mark.comment or "", typed is not None and mark.source == "formgrader")


def save_mark(work: Classwork, edit: MarkEdit) -> None:
    """Store a whole mark, if the answer and the mark are still those that the TA saw."""
    name, key, new = work.assignment.name, work.key(edit.list), edit.now
    if not edit.version or edit.version != answer_version(work, key.name, edit.row):
        raise Refusal("This answer, or what it is worth, changed while you were marking it.")
    stored = work.book.marks(name, edit.row).get(edit.row, {}).get(key.name, Mark())
    old, rubric = entry_of(stored), rubric_of(work, key.name)
    if old == new:
        return
    if old != edit.was:
        where = " in Formgrader" if old.formgrader and old.typed != edit.was.typed else ""
        raise Refusal(f"Someone else changed this mark{where} before yours arrived.")
    if new.typed is not None and new.typed != old.typed:
        _check_range(new.typed, key)
    if not set(new.ticked) <= {*rubric, *old.ticked}:
        raise Refusal("The rubric changed while you were marking.")
    if len(new.comment) > MAX_COMMENT:
        raise Refusal(f"A comment may have at most {MAX_COMMENT:,} characters.")
    mark = replace(stored, comment=new.comment or None)
    if replace(new, comment="") != replace(old, comment=""):
        earned = _total(new.ticked, rubric, key) if new.ticked else 0.0 if new.zero else None
        by_hand = new.typed is not None
        mark = Mark(
            new.typed if by_hand else earned, mark.extra, mark.comment, new.ticked, "hand" if by_hand else "rubric"
        )
    work.book.set_mark(name, edit.row, key.name, mark)


def reprice(work: Classwork, edit: PriceEdit) -> None:
    """Change what a rubric item is worth, and with it every score that was not typed by hand."""
    book, name, key = work.book, work.assignment.name, work.key(edit.list)
    rubric = rubric_of(work, key.name)
    if rubric.get(edit.item) not in (edit.was, edit.now):
        raise Refusal("Someone else changed that rubric item before your points for it arrived.")
    _check_range(edit.now, key)
    rubric[edit.item] = edit.now
    book.set_rubric(name, key.name, book.rubric(name, key.name) | {edit.item: edit.now})
    for student, theirs in book.marks(name).items():
        if (mark := theirs.get(key.name)) and mark.source == "rubric" and edit.item in mark.ticked:
            book.set_mark(name, student, key.name, replace(mark, points=_total(mark.ticked, rubric, key)))


def _total(ticked: Sequence[str], rubric: Mapping[str, float], key: Key) -> float:
    return min(round(sum(worth for item, worth in rubric.items() if item in ticked), 4), key.points)


def _check_range(number: float, key: Key) -> None:
    if not 0 <= number <= key.points:
        raise Refusal(f"This exercise is worth {key.points:g}. Give a number from 0 to {key.points:g}.")
