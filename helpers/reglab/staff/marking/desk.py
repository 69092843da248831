"""One TA's place in the marking: what each request from the page does, and what the page then shows."""

from pathlib import Path
from typing import Any

from jinja2 import Template

from reglab.checking.prose import prose
from reglab.errors import Refusal
from reglab.staff.course_folder import Course, locked
from reglab.staff.marking.pile import Answer, Pile, piles
from reglab.staff.results.publish import Summary, publish

TEMPLATES = Path(__file__).with_name("templates")
_old_mark = Template((TEMPLATES / "old_mark.html").read_text(encoding="utf-8"), autoescape=True)
SOURCES = {
    "rubric": "Saved.",
    "hand": "Typed by hand, so ticks do not change it. Empty the box to use the ticks.",
    "formgrader": "Marked in Formgrader. Clear the mark to use the rubric instead.",
}


def publish_marks(course: Course) -> Summary:
    with locked(course.folder):
        return publish(course)


class Desk:
    pile: Pile
    student: str
    seen: Answer
    """What the page was last sent."""

    def __init__(self, course: Course) -> None:
        self.course, self.book = course, course.book
        self.piles = piles(self.book)
        if not self.piles:
            raise Refusal(f"{course.folder} holds no written answers. Run `reglab grade` on a download first.")
        self.names = False
        self._unsaved: tuple[str, str] | None = None
        self._open(next((pile for pile in self.piles if pile.unmarked()), self.piles[0]))

    def handle(self, action: str, value: Any = None) -> dict[str, Any]:
        """Do one thing, and give the view that follows."""
        notice = problem = ""
        try:
            if action == "comment":
                self._unsaved = (self._unsaved or value)[0], value[1]
            self._save_comment()
            notice = self._do(action, value) or ""
        except (Refusal, OSError) as error:
            problem = str(error)
        return {**self._view(), "notice": notice, "problem": problem}

    def _save_comment(self) -> None:
        """A comment that met a locked gradebook is tried again before anything else can happen."""
        if self._unsaved:
            try:
                self.pile.comment(self.seen, *self._unsaved)
            except Refusal as refusal:
                if "could not be written" in str(refusal):
                    raise
                text, self._unsaved = self._unsaved[1], None
                raise Refusal(f"{refusal} You had written: {text}") from None
            self._unsaved = None

    def _do(self, action: str, value: Any) -> str | None:
        pile, students = self.pile, list(self.pile.sheets)
        place = students.index(self.student)
        match action:
            case "question":
                self._open(self.piles[int(value)])
            case "next" | "previous":
                self.student = students[(place + (1 if action == "next" else -1)) % len(students)]
            case "place":
                self.student = students[min(max(int(value or 1), 1), len(students)) - 1]
            case "unmarked":
                return self._next_unmarked(students[place + 1 :] + students[: place + 1])
            case "names":
                self.names = value
            case "tick":
                pile.tick(self.seen, list(pile.rubric())[value[0]], value[1])
            case "score":
                pile.score(self.seen, value)
            case "zero" | "clear":
                pile.reset(self.seen, 0 if action == "zero" else None)
            case "reprice":
                if value[1] is None:
                    raise Refusal("Give the item a number of points. It may be 0.")
                count = pile.reprice(list(pile.rubric())[value[0]], value[1])
                return f"Item {value[0] + 1} is now worth {value[1]:g} for the whole class. Scores updated: {count}."
            case "publish":
                return self._publish()
        return None

    def _open(self, pile: Pile) -> None:
        unmarked = pile.unmarked() or pile.sheets
        self.pile, self.student = pile, next(student for student in pile.sheets if student in unmarked)
        self._left = [len(each.unmarked()) for each in self.piles]

    def _next_unmarked(self, onward: list[str]) -> str:
        if unmarked := self.pile.unmarked():
            self.student = next(student for student in onward if student in unmarked)
            return ""
        if other := next((pile for pile in self.piles if pile.unmarked()), None):
            self._open(other)
            return "That question is finished. This is the next one."
        return "Every answer is marked."

    def _publish(self) -> str:
        summary = publish_marks(self.course)
        # Work may have been graded since the piles were made.
        self.piles = piles(self.book) or self.piles
        same = next((pile for pile in self.piles if pile.key == self.pile.key), self.piles[0])
        student = self.student
        self._open(same)
        if student in same.sheets:
            self.student = student
        return "\n".join([f"Results are up to date in {self.course.results}", *summary.sheets])

    def _view(self) -> dict[str, Any]:
        pile, rubric = self.pile, self.pile.rubric()
        self.seen = pile.answer(self.student)
        entry, mark, name = self.seen.entry, self.seen.mark, pile.key.name
        number = self.piles.index(pile)
        self._left[number] = left = len(pile.unmarked())
        old, offered = entry.old_mark(name), round(sum(rubric.values()), 4)
        return {
            "questions": [
                f"{each.scheme.name}: {each.key.title} ({f'{count} left' if count else 'done'})"
                for each, count in zip(self.piles, self._left, strict=True)
            ],
            "question": number,
            "prompt": prose(pile.scheme.prompts[name]),
            "model": prose(pile.scheme.written[name].model_answer),
            "place": list(pile.sheets).index(self.student) + 1,
            "count": len(pile.sheets),
            "left": left,
            "names": self.names,
            "who": entry.sender.label if self.names else "",
            "answer": prose(self.seen.text),
            "old": _old_mark.render(old=old, prose=prose) if old else "",
            "rubric": [[prose(item), points, item in mark.ticked] for item, points in rubric.items()],
            "balance": ""
            if offered == pile.key.points
            else f"The items add up to {offered:g}. No score goes above {pile.key.points:g}.",
            "score": mark.points,
            "most": pile.key.points,
            "extra": f"+ {mark.extra:g} extra credit" if mark.extra else "",
            "source": "" if mark.points is None else mark.source,
            "state": "Not marked yet." if mark.points is None else SOURCES[mark.source],
            "comment": self._unsaved[1] if self._unsaved else mark.comment or "",
        }
