"""Notice when a grade that has been given out changes, and say why."""

from datetime import datetime

from reglab.staff.gradebook import Change, Grade


def change_between(old: Grade | None, new: Grade) -> Change | None:
    """The change from the grade that was last published, if anyone could have seen that one or an earlier one."""
    if not (old and old.was_given) or (old.given == new.given and _ids(old) == _ids(new)):
        return None
    was, now = ({score.exercise: (score.points, score.max_points) for score in g.scores} for g in (old, new))
    moved = [name for name in {**was, **now} if was.get(name) != now.get(name)] if was and now else []
    details = ", ".join(
        f"{name} {_shown(was.get(name)) or 'none'} to {_shown(now.get(name)) or 'none'}" for name in moved
    )
    why = f"{_cause(old, new)}: {details}" if details else _cause(old, new)
    return Change(datetime.now().astimezone(), new.student, new.assignment, _shown(old.given), _shown(new.given), why)


def removal_of(old: Grade) -> Change:
    """The change that is recorded when a submission is removed."""
    why = "it was removed, and its notebook is in superseded/"
    return Change(datetime.now().astimezone(), old.student, old.assignment, _shown(old.given), "", why)


def _cause(old: Grade, new: Grade) -> str:
    was, now = old.graded_with, new.graded_with
    if _ids(old) != _ids(new):
        keep = new.members or [new.sender]
        lost = "; ".join(member.label for member in old.members if member.id not in {who.id for who in keep})
        taken = lost and f", and no longer to {lost}, whose grade you must clear in the LMS if it was uploaded"
        return f"it now goes to {'; '.join(who.label for who in keep)}{taken}"
    if new.status in ("unreadable", "ambiguous") or not (was and now) or was.file != now.file:
        return "another file was handed in" + ("" if new.given else f", whose status is {new.status}")
    if was.version != now.version:
        return "the assignment was updated"
    if was != now:
        return "the limits were changed"
    return (
        "a TA changed a mark"
        if old.scores and new.scores
        else "it is held"
        if new.status == "held"
        else "it is no longer held"
    )


def _shown(points: tuple[float | None, float] | None) -> str:
    return f"{points[0]:g} of {points[1]:g}" if points and points[0] is not None else ""


def _ids(grade: Grade) -> set[str]:
    return {member.id for member in grade.members}
