"""nbgrader's own tables, written as its commands would. Unlike them, this can add an exercise after grading."""

import contextlib
import json
import sqlite3
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from reglab.authoring.notebooks import checksum
from reglab.checking.verdict import points
from reglab.runner.cells import check_id
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook.submission import Mark, Submission

COURSE_ID = "regression_lab"
SCHEMA = Path(__file__).with_name("nbgrader_schema.sql")
_SUBMITTED = """
    submitted_notebook
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
"""
_NOTEBOOK_OF = (
    f"SELECT submitted_notebook.id FROM {_SUBMITTED} WHERE assignment.name = :assignment AND student_id = :student"
)
_CELLS_OF = """
    SELECT base_cell.id FROM base_cell JOIN notebook ON notebook.id = base_cell.notebook_id
    WHERE notebook.name = :assignment AND base_cell.name IN (:exercise, :check)
"""


def create(path: Path) -> None:
    """Make an empty gradebook, under another name first, so that an interruption leaves none half made."""
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(draft)) as db:
        db.executescript(f"BEGIN; {SCHEMA.read_text('utf-8')} COMMIT;")
    draft.replace(path)


def set_assignment(db: sqlite3.Connection, assignment: Assignment) -> None:
    """Record the cells, as `nbgrader generate_assignment` does."""
    name, (source, blank) = assignment.name, (json.loads(text) for text in (assignment.source, assignment.blank))
    db.execute("INSERT OR IGNORE INTO course VALUES (?)", [COURSE_ID])
    parent = _row(db, "assignment", {"name": name}, course_id=COURSE_ID)
    kernel = json.dumps(source["metadata"]["kernelspec"])
    notebook = _row(db, "notebook", {"name": name, "assignment_id": parent}, kernelspec=kernel)
    db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
    # An exercise that was removed keeps its rows, and so its marks, but is worth nothing.
    cells = "SELECT id FROM base_cell WHERE notebook_id = ?"
    db.execute(f"UPDATE grade_cells SET max_score = 0 WHERE id IN ({cells})", [notebook])
    for full, stub in zip(source["cells"], blank["cells"], strict=True):
        if not (flags := full["metadata"].get("nbgrader")):
            continue
        cell, where = stub if flags["solution"] else full, {"name": flags["grade_id"], "notebook_id": notebook}
        kept = {"source": "".join(cell["source"]), "checksum": checksum(cell), "locked": flags["locked"]}
        _row(db, "source_cell", where, cell_type=cell["cell_type"], **kept)
        if flags["grade"]:
            row = _row(db, "base_cell", {**where, "type": "GradeCell"}), flags["points"], cell["cell_type"]
            db.execute("INSERT OR REPLACE INTO grade_cells (id, max_score, cell_type) VALUES (?, ?, ?)", row)
        if flags["solution"]:
            db.execute(
                "INSERT OR IGNORE INTO solution_cells VALUES (?)",
                [_row(db, "base_cell", {**where, "type": "SolutionCell"})],
            )
    worthless = f"SELECT id FROM grade_cells WHERE max_score = 0 AND id IN ({cells})"
    db.execute(f"UPDATE grade SET auto_score = 0, needs_manual_grade = 0 WHERE cell_id IN ({worthless})", [notebook])


def set_due(db: sqlite3.Connection, assignment: str, due: datetime | None) -> None:
    """Record the due date, which Formgrader shows."""
    db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [_utc(due), assignment])


def set_scores(db: sqlite3.Connection, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    """Record the automatic scores, as `nbgrader autograde` does. Marks stay."""
    notebook, parent = db.execute("SELECT id, assignment_id FROM notebook WHERE name = ?", [assignment.name]).fetchone()
    rows = db.execute("SELECT type, name, id FROM base_cell WHERE notebook_id = ?", [notebook])
    cells = {(kind, name.removesuffix(check_id(""))): cell for kind, name, cell in rows}
    grades, comments = [], []
    for submission in submissions:
        assert submission.result
        student, outcomes = submission.student, submission.result.outcomes
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
        time = {"timestamp": _utc(submission.time)} if submission.time else {}
        handed_in = _row(db, "submitted_assignment", {"assignment_id": parent, "student_id": student}, **time)
        theirs = _row(db, "submitted_notebook", {"assignment_id": handed_in, "notebook_id": notebook})
        for key in assignment.keys:
            verdict = outcomes[key.name].verdict if key.name in outcomes else None
            waits = bool(verdict and verdict.status == "to_mark" and key.points)
            score = points(verdict, key) if verdict and not waits else None
            grades.append((uuid.uuid4().hex, theirs, cells["GradeCell", key.name], score, waits))
            comments.append((uuid.uuid4().hex, theirs, cells["SolutionCell", key.name]))
    db.executemany(
        """INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_score = excluded.auto_score,
            needs_manual_grade = excluded.needs_manual_grade AND manual_score IS NULL""",
        grades,
    )
    db.executemany("INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)", comments)


def marks(db: sqlite3.Connection, assignment: str, student: str | None) -> dict[str, dict[str, Mark]]:
    """The scores and comments that TAs have entered, by student and exercise."""
    found: dict[str, dict[str, Mark]] = {}
    fields = {"points": "grade.manual_score", "extra": "grade.extra_credit", "comment": "comment.manual_comment"}
    one = "AND student_id = :student" if student else ""
    for field, column in fields.items():
        table = column.partition(".")[0]
        query = f"""
            SELECT student_id, base_cell.name, {column} FROM {_SUBMITTED}
            JOIN {table} ON {table}.notebook_id = submitted_notebook.id JOIN base_cell ON base_cell.id = cell_id
            WHERE assignment.name = :assignment AND {column} IS NOT NULL {one}
        """
        for who, cell, value in db.execute(query, {"assignment": assignment, "student": student}):
            theirs, name = found.setdefault(who, {}), cell.removesuffix(check_id(""))
            theirs[name] = replace(theirs.get(name, Mark()), **{field: value})
    return found


def set_mark(db: sqlite3.Connection, assignment: str, student: str, exercise: str, mark: Mark) -> None:
    """Record a TA's score and comment, as Formgrader does."""
    values = {"assignment": assignment, "student": student, "exercise": exercise, "check": check_id(exercise)}
    values |= {"points": mark.points, "extra": mark.extra, "comment": mark.comment}  # type: ignore[dict-item]
    whose = f"WHERE notebook_id IN ({_NOTEBOOK_OF}) AND cell_id IN ({_CELLS_OF})"
    unmarked = "needs_manual_grade = :points IS NULL AND auto_score IS NULL"
    db.execute(f"UPDATE grade SET manual_score = :points, extra_credit = :extra, {unmarked} {whose}", values)
    db.execute(f"UPDATE comment SET manual_comment = :comment {whose}", values)


def remove(db: sqlite3.Connection, assignment: str, student: str) -> None:
    """Delete a submission's rows, and the student's if it was their only one."""
    for (notebook,) in db.execute(_NOTEBOOK_OF, {"assignment": assignment, "student": student}).fetchall():
        for table in "grade", "comment":
            db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", [notebook])
        parent = db.execute("DELETE FROM submitted_notebook WHERE id = ? RETURNING assignment_id", [notebook])
        db.execute("DELETE FROM submitted_assignment WHERE id = ?", parent.fetchall()[0])
    db.execute(
        "DELETE FROM student WHERE id = ? AND id NOT IN (SELECT student_id FROM submitted_assignment)", [student]
    )


def name_student(db: sqlite3.Connection, submission: Submission) -> None:
    """Fill in what Formgrader lacks of a student's name. What an instructor has entered there stays."""
    name = submission.sender.name
    last, _, first = name.partition(", ") if ", " in name else name.rpartition(" ")[::-1]
    db.execute(
        """UPDATE student SET first_name = coalesce(nullif(first_name, ''), ?),
        last_name = coalesce(nullif(last_name, ''), ?), email = coalesce(nullif(email, ''), ?) WHERE id = ?""",
        [*map(_plain_text, (first, last, submission.sender.email)), submission.student],
    )


def _plain_text(text: str) -> str:
    # Formgrader puts names in its pages, and `nbgrader export` in its CSV file, as they are.
    return "".join(letter for letter in text if letter.isalnum() or letter in " .@_-’").lstrip("@-")


def _row(db: sqlite3.Connection, table: str, where: Mapping[str, object], **values: object) -> str:
    """The id of the row with these unique columns, which is made or updated."""
    columns = ["id", *where, *values]
    updates = ", ".join(f"{name} = excluded.{name}" for name in values or where)
    query = f"""INSERT INTO {table} ({", ".join(columns)}) VALUES ({", ".join("?" * len(columns))})
        ON CONFLICT ({", ".join(where)}) DO UPDATE SET {updates} RETURNING id"""
    return str(db.execute(query, [uuid.uuid4().hex, *where.values(), *values.values()]).fetchall()[0][0])


def _utc(time: datetime | None) -> str | None:
    return time and time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")  # type: ignore[return-value]
