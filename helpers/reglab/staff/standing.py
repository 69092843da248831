"""An entry's score, once the TA's marks are laid over the automatic ones."""

from collections.abc import Mapping
from dataclasses import dataclass

from reglab.checking.key import Key
from reglab.checking.verdict import Status, points
from reglab.runner.run_notebook import Outcome
from reglab.staff.entry import Entry, Mark


@dataclass(frozen=True)
class Line:
    key: Key
    outcome: Outcome
    mark: Mark
    status: Status
    points: float | None
    """None while it waits to be marked."""


@dataclass(frozen=True)
class Standing:
    entry: Entry
    lines: list[Line]
    status: str
    """graded, to_mark, unreadable or ambiguous."""
    points: float | None
    max_points: float | None
    notes: list[str]


def standing_of(entry: Entry, keys: list[Key], marks: Mapping[str, Mark]) -> Standing:
    if entry.held or not entry.assessment or not entry.stamp.startswith(entry.digest):
        notes = entry.notes if entry.held else ["Grading was interrupted. Run `reglab grade` again."]
        return Standing(entry, [], entry.held or "ungraded", None, sum(key.points for key in keys) or None, notes)
    outcomes = entry.assessment.outcomes
    lines = [_line(key, outcomes[key.name], marks.get(key.name, Mark())) for key in keys if key.name in outcomes]
    notes = [*entry.notes, *entry.assessment.notes]
    for name, old in entry.old_marks.items():
        if old.points is not None and marks.get(name, Mark()).points is None:
            notes.append(f"`{name}` was changed after it was marked. Its old mark, {old.points:g}, no longer counts.")
    return Standing(
        entry,
        lines,
        "to_mark" if any(line.points is None for line in lines) else "graded",
        round(sum(line.points or 0.0 for line in lines), 4),
        sum(line.key.points for line in lines),
        notes,
    )


def _line(key: Key, outcome: Outcome, mark: Mark) -> Line:
    status, earned = outcome.verdict.status, points(outcome.verdict, key)
    if mark.points is not None:
        earned = mark.points
        status = "correct" if earned >= key.points else "partial" if earned > 0 else "wrong"
    return Line(key, outcome, mark, status, None if status == "to_mark" else earned + (mark.extra or 0.0))
