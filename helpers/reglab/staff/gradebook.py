"""nbgrader's gradebook, through its own models, with three tables of ours beside them."""

import json
import os
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC
from pathlib import Path
from typing import Any, Self

import msgspec
import nbformat
import sqlalchemy as sql
from msgspec.structs import replace
from nbgrader import api
from nbgrader.utils import compute_checksum
from sqlalchemy.dialects.sqlite import insert

from reglab.checking.key import Key
from reglab.checking.verdict import points
from reglab.errors import Refusal
from reglab.runner.cells import check_id
from reglab.staff.entry import Entry, Mark

COURSE_ID = "regression_lab"

# In the same file as nbgrader's tables, so that one transaction covers both.
TABLES = sql.MetaData()
ENTRIES = sql.Table(
    "reglab_entry",
    TABLES,
    sql.Column("lesson", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("content", sql.LargeBinary),
)
SETTINGS = sql.Table(
    "reglab_setting", TABLES, sql.Column("name", sql.Text, primary_key=True), sql.Column("content", sql.Text)
)
TICKS = sql.Table(
    "reglab_ticks",
    TABLES,
    sql.Column("lesson", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("exercise", sql.Text, primary_key=True),
    sql.Column("ticked", sql.JSON),
    # The score that `reglab mark` gave. The row counts only while nbgrader's own score is still this one.
    sql.Column("points", sql.Float),
    sql.Column("by_hand", sql.Boolean),
)
GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__


class Book:
    def __init__(self, folder: Path) -> None:
        path = folder.resolve() / "gradebook.db"
        try:
            if not path.exists():
                _create(path)
            self.nbgrader = api.Gradebook(_url(path), COURSE_ID)
            TABLES.create_all(self.nbgrader.engine)
        except sql.exc.DatabaseError as error:
            raise Refusal(f"{path} could not be opened: {error.orig}.") from None
        self.db = self.nbgrader.db
        # nbgrader has no index on the column by which a submission's rows are found.
        for table in (GRADES, COMMENTS):
            self.db.execute(sql.text(f"CREATE INDEX IF NOT EXISTS reglab_{table.name} ON {table.name} (notebook_id)"))
        self.db.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.nbgrader.close()
        if isinstance(error, sql.exc.OperationalError):
            raise Refusal(f"The gradebook could not be written: {error.orig}. Earlier results are intact.") from None

    def setting(self, name: str, default: Any) -> Any:
        text = self.db.scalar(sql.select(SETTINGS.c.content).where(SETTINGS.c.name == name))
        return default if text is None else json.loads(text)

    def set_setting(self, name: str, value: Any) -> None:
        self.db.execute(SETTINGS.insert().prefix_with("OR REPLACE"), {"name": name, "content": json.dumps(value)})
        self.db.commit()

    def students(self) -> list[tuple[str, str]]:
        """Every (lesson, student) with an entry, in order."""
        columns = ENTRIES.c.lesson, ENTRIES.c.student
        return [(lesson, student) for lesson, student in self.db.execute(sql.select(*columns).order_by(*columns))]

    def entry(self, lesson: str, student: str) -> Entry | None:
        content = self.db.scalar(sql.select(ENTRIES.c.content).filter_by(lesson=lesson, student=student))
        return None if content is None else msgspec.json.decode(content, type=Entry)

    def entries(self, lesson: str | None = None) -> Iterator[Entry]:
        """One at a time, so that a large class is never all in memory."""
        return filter(None, (self.entry(*pair) for pair in self.students() if lesson in (None, pair[0])))

    def save(self, entries: Sequence[Entry]) -> None:
        rows = [{"lesson": e.lesson, "student": e.student, "content": msgspec.json.encode(e)} for e in entries]
        if rows:
            self.db.execute(ENTRIES.insert().prefix_with("OR REPLACE"), rows)
        self.db.commit()

    def forget(self, lesson: str, student: str) -> None:
        self.db.execute(ENTRIES.delete().filter_by(lesson=lesson, student=student))

    def has_lesson(self, lesson: str) -> bool:
        return self.db.scalar(sql.select(api.Notebook.id).filter_by(name=lesson)) is not None

    def set_lesson(self, lesson: str, source: dict[str, Any], handout: dict[str, Any]) -> None:
        """What `generate_assignment` records. Unlike it, this can add an exercise after grading has begun."""
        book = self.nbgrader
        book.update_or_create_assignment(lesson, course_id=COURSE_ID)
        notebook = book.update_or_create_notebook(
            lesson, lesson, kernelspec=json.dumps(source["metadata"]["kernelspec"])
        )
        old = {(type(row), row.name): row for row in (*notebook.grade_cells, *notebook.solution_cells)}
        old |= {(type(row), row.name): row for row in notebook.source_cells}

        def keep(model: type, name: str, **values: Any) -> None:
            row = old.pop((model, name), None) or model(name=name, notebook=notebook)
            for column, value in values.items():
                setattr(row, column, value)
            self.db.add(row)

        with self.db.no_autoflush:
            for full, blank in zip(source["cells"], handout["cells"], strict=True):
                if flags := full["metadata"].get("nbgrader"):
                    cell, name = nbformat.from_dict(blank if flags["solution"] else full), flags["grade_id"]
                    kept = {"source": cell.source, "checksum": compute_checksum(cell), "locked": flags["locked"]}
                    keep(api.SourceCell, name, cell_type=cell.cell_type, **kept)
                    if flags["grade"]:
                        keep(api.GradeCell, name, cell_type=cell.cell_type, max_score=flags["points"])
                    if flags["solution"]:
                        keep(api.SolutionCell, name)
        # An exercise that was removed keeps its rows, and so its marks, but is worth nothing.
        for row in old.values():
            if isinstance(row, api.SourceCell):
                self.db.delete(row)
            elif isinstance(row, api.GradeCell):
                row.max_score = 0
                cleared = {"auto_score": 0, "needs_manual_grade": False}
                self.db.execute(GRADES.update().where(GRADES.c.cell_id == row.id).values(cleared))
        self.db.commit()

    def marks(self, lesson: str, student: str | None = None) -> dict[str, dict[str, Mark]]:
        """What TAs have entered, by student and exercise."""
        found: dict[str, dict[str, Mark]] = {}
        fields = {GRADES.c.manual_score: "points", GRADES.c.extra_credit: "extra", COMMENTS.c.manual_comment: "comment"}
        for column, field in fields.items():
            query = (
                sql.select(api.SubmittedAssignment.student_id, api.BaseCell.name, column)
                .join_from(column.table, api.BaseCell, column.table.c.cell_id == api.BaseCell.id)
                .join(api.SubmittedNotebook, column.table.c.notebook_id == api.SubmittedNotebook.id)
                .join(api.SubmittedAssignment, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
                .join(api.Assignment, api.SubmittedAssignment.assignment_id == api.Assignment.id)
                .where(api.Assignment.name == lesson, column.is_not(None))
            )
            query = query.where(api.SubmittedAssignment.student_id == student) if student else query
            for who, cell, value in self.db.execute(query):
                theirs, name = found.setdefault(who, {}), cell.removesuffix(check_id(""))
                theirs[name] = replace(theirs.get(name, Mark()), **{field: value})
        ticks = sql.select(TICKS).filter_by(lesson=lesson)
        for row in self.db.execute(ticks.filter_by(student=student) if student else ticks):
            if (mark := found.get(row.student, {}).get(row.exercise)) and mark.points == row.points:
                source = "hand" if row.by_hand else "rubric"
                found[row.student][row.exercise] = replace(mark, ticked=tuple(row.ticked), source=source)
        return found

    def record(self, lesson: str, keys: list[Key], graded: Sequence[tuple[Entry, Entry]]) -> None:
        """Store each (entry before, entry after) in one transaction. Marks stay unless their answer changed."""
        notebook = self.nbgrader.find_notebook(lesson, lesson)
        grade_cells = {cell.name.removesuffix(check_id("")): cell.id for cell in notebook.grade_cells}
        comment_cells = {cell.name: cell.id for cell in notebook.solution_cells}
        sheets = self._submission_ids(notebook, [after for _, after in graded])
        grades, comments, entries = [], [], []
        for before, after in graded:
            assert after.assessment
            sheet, outcomes = sheets[after.student], after.assessment.outcomes
            for key in keys:
                verdict = outcomes[key.name].verdict if key.name in outcomes else None
                waits = verdict is not None and verdict.status == "to_mark"
                score = points(verdict, key) if verdict and not waits else None
                cell = {"cell_id": grade_cells[key.name], "auto_score": score, "needs_manual_grade": waits}
                grades.append({"id": api.new_uuid(), "notebook_id": sheet, **cell})
                comments.append({"id": api.new_uuid(), "notebook_id": sheet, "cell_id": comment_cells[key.name]})
            entries.append(self._without_stale_marks(before, after, sheet, grade_cells, comment_cells))
        upsert = insert(GRADES)
        unmarked = sql.and_(upsert.excluded.needs_manual_grade, GRADES.c.manual_score.is_(None))
        fresh = {"auto_score": upsert.excluded.auto_score, "needs_manual_grade": unmarked}
        if grades:
            self.db.execute(upsert.on_conflict_do_update(["cell_id", "notebook_id"], set_=fresh), grades)
            self.db.execute(insert(COMMENTS).on_conflict_do_nothing(), comments)
        self.save(entries)

    def _submission_ids(self, notebook: api.Notebook, entries: list[Entry]) -> dict[str, str]:
        """Each student's submitted notebook, made if need be."""
        students, handed_in = api.Student.__table__, api.SubmittedAssignment.__table__
        notebooks, assignment = api.SubmittedNotebook.__table__, notebook.assignment_id
        self.db.execute(insert(students).on_conflict_do_nothing(), [{"id": entry.student} for entry in entries])
        upsert = insert(handed_in)
        latest = {"timestamp": sql.func.coalesce(upsert.excluded.timestamp, handed_in.c.timestamp)}
        rows = [
            {"assignment_id": assignment, "student_id": e.student, "timestamp": e.time and e.time.astimezone(UTC)}
            for e in entries
        ]
        self.db.execute(upsert.on_conflict_do_update(["assignment_id", "student_id"], set_=latest), rows)
        theirs = handed_in.c.assignment_id == assignment, handed_in.c.student_id.in_([e.student for e in entries])
        ids = self.db.scalars(sql.select(handed_in.c.id).where(*theirs))
        rows = [{"assignment_id": found, "notebook_id": notebook.id} for found in ids]
        self.db.execute(insert(notebooks).on_conflict_do_nothing(), rows)
        query = sql.select(handed_in.c.student_id, notebooks.c.id).join_from(handed_in, notebooks)
        return {row[0]: row[1] for row in self.db.execute(query.where(*theirs, notebooks.c.notebook_id == notebook.id))}

    def _without_stale_marks(
        self, before: Entry, after: Entry, sheet: str, grade_cells: Mapping[str, str], comment_cells: Mapping[str, str]
    ) -> Entry:
        if not (before.assessment and after.assessment) or before.stamp[:64] == after.digest:
            return after
        old_marks = dict(after.old_marks)
        for name, mark in self.marks(after.lesson, after.student).get(after.student, {}).items():
            was, now = before.assessment.outcomes.get(name), after.assessment.outcomes.get(name)
            if was and now and was.answer.split() != now.answer.split():
                old_marks[name] = mark
                grade = GRADES.update().filter_by(notebook_id=sheet, cell_id=grade_cells[name])
                self.db.execute(grade.values(manual_score=None, extra_credit=None))
                comment = COMMENTS.update().filter_by(notebook_id=sheet, cell_id=comment_cells[name])
                self.db.execute(comment.values(manual_comment=None))
                self.db.execute(TICKS.delete().filter_by(lesson=after.lesson, student=after.student, exercise=name))
        return replace(after, old_marks=old_marks)


def _url(path: Path) -> str:
    return sql.URL.create("sqlite", database=str(path)).render_as_string()


def _create(path: Path) -> None:
    """Under another name first, since nbgrader takes several steps and cannot resume them."""
    # nbgrader runs `alembic`, which is on the PATH only if the environment has been activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    api.Gradebook(_url(draft), COURSE_ID).close()
    draft.replace(path)
