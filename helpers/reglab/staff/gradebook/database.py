"""gradebook.db. Our tables are in the same file as nbgrader's, so that one transaction covers both."""

import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from reglab.errors import Refusal
from reglab.staff.assignments.assignment import Assignment, Settings
from reglab.staff.gradebook import nbgrader_tables
from reglab.staff.gradebook.grade import Change, Grade
from reglab.staff.gradebook.submission import Mark, OldMark, Submission

FORMAT = 2
T = TypeVar("T")
TABLES = [
    "reglab_assignment (name TEXT PRIMARY KEY, content BLOB)",
    "reglab_submission (assignment TEXT, student TEXT, content BLOB, PRIMARY KEY (assignment, student))",
    "reglab_published (assignment TEXT, student TEXT, content BLOB, PRIMARY KEY (assignment, student))",
    "reglab_change (content BLOB, shown BOOLEAN DEFAULT 0)",
    "reglab_setting (name TEXT PRIMARY KEY, content TEXT)",
    # A row of ticks counts only while nbgrader's own score is still the one in its `points`.
    "reglab_ticks (lesson TEXT, student TEXT, exercise TEXT, ticked JSON, points FLOAT, by_hand BOOLEAN,"
    " PRIMARY KEY (lesson, student, exercise))",
    "reglab_edit (id TEXT PRIMARY KEY, refusal TEXT)",
    # Version 1 reads a table of this name, and so stops here before it can grade anything again.
    "reglab_entry (this_folder_needs_a_newer_reglab)",
]


class Gradebook:
    """An open gradebook, which is made if the folder has none."""

    def __init__(self, folder: Path) -> None:
        self._path = folder.resolve() / "gradebook.db"
        if not self._path.exists():
            nbgrader_tables.create(self._path)
        self._db = sqlite3.connect(self._path, isolation_level=None, timeout=10, check_same_thread=False)
        try:
            (found,) = self._db.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise Refusal(f"{self._path} could not be opened: {error}.") from None
        if found > FORMAT:
            self._db.close()
            raise Refusal(f"{self._path} was written by a later release of reglab. Upgrade this one.")
        if found < FORMAT and not self.is_version_1():
            with self.transaction():
                self._add_tables()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._db.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is kept, or none of it. Nobody else writes meanwhile."""
        if self._db.in_transaction:
            yield
            return
        try:
            self._db.execute("BEGIN IMMEDIATE")
            yield
            self._db.commit()
        except sqlite3.OperationalError as error:
            raise Refusal(f"The gradebook could not be written: {error}. Earlier results are intact.") from None
        finally:
            self._db.rollback()

    def value(self, name: str, kind: type[T], default: T) -> T:
        """Something small that the course remembers, by its name."""
        row = self._db.execute("SELECT content FROM reglab_setting WHERE name = ?", [name]).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else default

    def set_value(self, name: str, value: object) -> None:
        """Remember something small."""
        self._put("reglab_setting", [(name, msgspec.json.encode(value).decode())])

    def assignment_names(self) -> list[str]:
        """The assignments that are set, in the order in which they first were."""
        if self.is_version_1():
            return []
        return [name for (name,) in self._db.execute("SELECT name FROM reglab_assignment ORDER BY rowid")]

    def assignment(self, name: str) -> Assignment | None:
        """The frozen copy, if the assignment is set."""
        row = self._db.execute("SELECT content FROM reglab_assignment WHERE name = ?", [name]).fetchone()
        return msgspec.msgpack.decode(row[0], type=Assignment) if row else None

    def set_assignment(self, assignment: Assignment, cells: bool = True) -> None:
        """Store a frozen copy, with nbgrader's `cells`. If points change, marks keep their share."""
        name, content = assignment.name, msgspec.msgpack.encode(assignment)
        with self.transaction():
            self.set_value(f"revision {name}", hashlib.sha256(content).hexdigest()[:16])
            self._db.execute(
                "INSERT INTO reglab_assignment VALUES (?, ?) ON CONFLICT DO UPDATE SET content = excluded.content",
                [name, content],
            )
            if cells:
                nbgrader_tables.set_assignment(self._db, assignment)
            was = self._marked_out_of(name)
            now = was | {key.name: key.points for key in assignment.secret if key.points}
            for exercise in (exercise for exercise in was if was[exercise] != now[exercise]):
                factor = now[exercise] / was[exercise]
                self.set_rubric(
                    name, exercise, {i: round(p * factor, 4) for i, p in self.rubric(name, exercise).items()}
                )
                for student, marks in self.marks(name).items():
                    if exercise in marks:
                        self.set_mark(name, student, exercise, _scaled(marks[exercise], factor))
            self.set_value(f"marked out of {name}", now)

    def assignment_revision(self, name: str) -> str:
        """Changes whenever the frozen copy does, and is quick to read."""
        return self.value(f"revision {name}", str, "")

    def settings(self, assignment: str) -> Settings:
        """An assignment's due date, limits, column and whether its answers are released."""
        return self.value(f"settings {assignment}", Settings, Settings())

    def set_settings(self, assignment: str, settings: Settings) -> None:
        """Remember an assignment's settings."""
        with self.transaction():
            if settings.due != self.settings(assignment).due:
                nbgrader_tables.set_due(self._db, assignment, settings.due)
            self.set_value(f"settings {assignment}", settings)

    def rubric(self, assignment: str, exercise: str) -> dict[str, float]:
        """The rubric items whose points a TA has changed for the whole class."""
        return self.value(f"rubric {assignment} {exercise}", dict[str, float], {})

    def set_rubric(self, assignment: str, exercise: str, changed: dict[str, float]) -> None:
        """Remember changed points of rubric items."""
        self.set_value(f"rubric {assignment} {exercise}", changed)

    def students(self, assignment: str) -> list[str]:
        """Everyone who has handed something in for the assignment."""
        query = "SELECT student FROM reglab_submission WHERE assignment = ? ORDER BY student"
        return [student for (student,) in self._db.execute(query, [assignment])]

    def submission_revisions(self, assignment: str) -> dict[str, int]:
        """For each student, a number that changes whenever their submission is stored, and is quick to read."""
        # A row that replaces another is numbered while that one is still there.
        return dict(self._db.execute("SELECT student, rowid FROM reglab_submission WHERE assignment = ?", [assignment]))

    def submission(self, assignment: str, student: str) -> Submission | None:
        """One student's submission, if there is one."""
        query = "SELECT content FROM reglab_submission WHERE assignment = ? AND student = ?"
        row = self._db.execute(query, [assignment, student]).fetchone()
        return msgspec.json.decode(row[0], type=Submission) if row else None

    def submissions(self, assignment: str) -> Iterator[Submission]:
        """One at a time, so that a large class is never all in memory."""
        return filter(None, (self.submission(assignment, student) for student in self.students(assignment)))

    def save(self, submissions: Iterable[Submission]) -> None:
        """Store submissions whose results have not changed."""
        with self.transaction():
            for s in submissions:
                self._put("reglab_submission", [(s.assignment, s.student, msgspec.json.encode(s))])
                nbgrader_tables.name_student(self._db, s)

    def save_results(self, assignment: Assignment, submissions: Sequence[Submission]) -> None:
        """Store submissions with new results. A mark follows the answer that it was given to."""
        with self.transaction():
            nbgrader_tables.set_scores(self._db, assignment, submissions)
            self.save([self._with_marks_moved(submission) for submission in submissions])

    def remove(self, submission: Submission) -> None:
        """Forget a submission and its marks. Its grade goes when the assignment is next published."""
        whose = [submission.assignment, submission.student]
        with self.transaction():
            self._db.execute("DELETE FROM reglab_submission WHERE assignment = ? AND student = ?", whose)
            self._db.execute("DELETE FROM reglab_ticks WHERE lesson = ? AND student = ?", whose)
            nbgrader_tables.remove(self._db, *whose)

    def marks(self, assignment: str, student: str | None = None) -> dict[str, dict[str, Mark]]:
        """What TAs have entered, by student and exercise."""
        found = nbgrader_tables.marks(self._db, assignment, student)
        query = "SELECT student, exercise, ticked, points, by_hand FROM reglab_ticks WHERE lesson = :assignment"
        query += " AND student = :student" if student else ""
        for who, exercise, ticked, points, by_hand in self._db.execute(
            query, {"assignment": assignment, "student": student}
        ):
            if (mark := found.get(who, {}).get(exercise)) and mark.points == points:
                source = "hand" if by_hand else "rubric"
                found[who][exercise] = replace(mark, ticked=tuple(json.loads(ticked)), source=source)
        return found

    def set_mark(self, assignment: str, student: str, exercise: str, mark: Mark) -> None:
        """Replace the whole of one mark."""
        whose = [assignment, student, exercise]
        with self.transaction():
            nbgrader_tables.set_mark(self._db, assignment, student, exercise, mark)
            self._db.execute("DELETE FROM reglab_ticks WHERE lesson = ? AND student = ? AND exercise = ?", whose)
            if mark.points is not None and mark.source != "formgrader":
                self._put("reglab_ticks", [(*whose, json.dumps(mark.ticked), mark.points, mark.source == "hand")])

    def edit_outcome(self, edit: str) -> str | None:
        """Why an edit from the marking page was refused: empty if it was saved, and None if it has not come before."""
        row = self._db.execute("SELECT refusal FROM reglab_edit WHERE id = ?", [edit]).fetchone()
        return row[0] if row else None

    def set_edit_outcome(self, edit: str, refusal: str) -> None:
        """Remember how an edit ended, in case it comes again."""
        self._put("reglab_edit", [(edit, refusal)])

    def published(self, assignment: str | None = None) -> list[Grade]:
        """The grades as they were last published, of one assignment or of all."""
        query = "SELECT content FROM reglab_published WHERE coalesce(?, assignment) = assignment"
        query += " ORDER BY assignment, student"
        return [msgspec.json.decode(content, type=Grade) for (content,) in self._db.execute(query, [assignment])]

    def publish(self, grades: Iterable[Grade], changes: Iterable[Change]) -> None:
        """Store grades as given out, together with the record of how they changed."""
        with self.transaction():
            self._put("reglab_published", ((g.assignment, g.student, msgspec.json.encode(g)) for g in grades))
            self._put("reglab_change", ((msgspec.json.encode(change), False) for change in changes))

    def unpublish(self, grade: Grade) -> None:
        """Forget the grade of a submission that was removed."""
        with self.transaction():
            query = "DELETE FROM reglab_published WHERE assignment = ? AND student = ?"
            self._db.execute(query, [grade.assignment, grade.student])

    def changes(self, only_unshown: bool = False) -> list[Change]:
        """Every change to a grade that had been given out, oldest first."""
        rows = self._db.execute(
            "SELECT content FROM reglab_change WHERE NOT (shown AND ?) ORDER BY rowid", [only_unshown]
        )
        return [msgspec.json.decode(content, type=Change) for (content,) in rows]

    def changes_were_shown(self) -> None:
        """Note that a TA has been told of every change so far."""
        with self.transaction():
            self._db.execute("UPDATE reglab_change SET shown = 1 WHERE NOT shown")

    def is_version_1(self) -> bool:
        """Whether version 1 wrote this gradebook, and it has yet to be upgraded."""
        return bool(
            self._db.execute("SELECT 1 FROM pragma_table_info('reglab_entry') WHERE name = 'lesson'").fetchall()
        )

    def take_version_1_entries(self) -> list[dict[str, Any]]:
        """Inside the upgrade's transaction: swap version 1's table of submissions for ours, and give its rows."""
        rows = self._db.execute("SELECT content FROM reglab_entry ORDER BY lesson, student").fetchall()
        self._db.execute("DROP TABLE reglab_entry")
        self._add_tables()
        return [json.loads(content) for (content,) in rows]

    def _add_tables(self) -> None:
        for table in TABLES:
            self._db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        # nbgrader has no index on the column by which a submission's rows are found.
        for table in "grade", "comment":
            self._db.execute(f"CREATE INDEX IF NOT EXISTS reglab_{table} ON {table} (notebook_id)")
        self._db.execute(f"PRAGMA user_version = {FORMAT}")

    def _put(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            for row in rows:
                self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def _marked_out_of(self, assignment: str) -> dict[str, float]:
        """The points that each exercise's marks are a share of, which outlast its being dropped or made worthless."""
        return self.value(f"marked out of {assignment}", dict[str, float], {})

    def _with_marks_moved(self, after: Submission) -> Submission:
        name, student = after.assignment, after.student
        before = self.submission(name, student)
        if not (before and before.result and before.graded_with and after.result):
            return after
        # A TA may have decided while the notebook was running, but not about a doubt that is new.
        after = replace(after, accepted=before.accepted if after.doubt in ("", before.doubt) else "")
        if before.graded_with.file == after.digest:
            return replace(after, old_marks=before.old_marks)
        marks, out_of, kept = self.marks(name, student).get(student, {}), self._marked_out_of(name), before.old_marks
        if before.accepted == before.graded_with.file:
            kept = [replace(old, settled=True) for old in kept]
        for exercise in marks.keys() | {old.exercise for old in kept}:
            outcomes = [s.result.outcomes.get(exercise) for s in (before, after) if s.result]
            (was, now), (judged, judged_now) = map(_words, outcomes), map(_judged, outcomes)
            if (was, judged) == (now, judged_now):
                continue
            worth = out_of.get(exercise, 1.0)
            same_words = (old for old in kept if (old.exercise, old.answer) == (exercise, now))
            back = next((old for old in same_words if old.automatic in ("", judged_now)), None)
            kept = [old for old in kept if old is not back]
            kept += [OldMark(exercise, was, marks[exercise], worth, automatic=judged)] if exercise in marks else []
            self.set_mark(name, student, exercise, _scaled(back.mark, worth / back.out_of) if back else Mark())
        return replace(after, old_marks=kept)


def _words(outcome: Any) -> str:
    return hashlib.sha256(" ".join(outcome.answer.split()).encode()).hexdigest()[:16] if outcome else ""


def _judged(outcome: Any) -> str:
    return f"{outcome.verdict.share:g}" if outcome else ""


def _scaled(mark: Mark, factor: float) -> Mark:
    return mark if mark.points is None else replace(mark, points=round(mark.points * factor, 4))
