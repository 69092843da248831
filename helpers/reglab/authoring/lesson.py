"""Read a lesson's solution file and its records, and refuse any mismatch with its file and line."""

import ast
import hashlib
import re
import runpy
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reglab.authoring.records import Record, Written
from reglab.errors import Refusal

BEGIN, END = "BEGIN SOLUTION", "END SOLUTION"


@dataclass(frozen=True)
class Exercise:
    name: str
    lesson: str
    position: int
    title: str
    prompt: str
    source: str
    """The answer cell, markers included."""
    record: Record
    where: str
    """The record's file and line."""

    @property
    def written(self) -> bool:
        return isinstance(self.record, Written)

    @property
    def worked(self) -> str:
        return "\n".join(line for line in self.source.split("\n") if BEGIN not in line and END not in line).strip()


@dataclass(frozen=True)
class Passage:
    """A cell that belongs to no exercise."""

    cell_type: str
    source: str


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: dict[str, Any]
    """From the header: minutes, needs, summary and topics."""
    items: list[Passage | Exercise]

    @property
    def exercises(self) -> list[Exercise]:
        return [item for item in self.items if isinstance(item, Exercise)]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def lesson_names(root: Path, wanted: list[str] | None = None) -> list[str]:
    """All lessons in order, or those whose names start as asked ("02" will do)."""
    names = sorted(path.stem for path in (root / "solutions").glob("[0-9][0-9]_*.py"))
    if not names:
        raise Refusal(f"There are no lessons in {root / 'solutions'}. This command needs the full course.")
    starts = tuple(start.zfill(2) for start in wanted or [])
    for start in starts:
        if not any(name.startswith(start) for name in names):
            raise Refusal(f"No lesson is called {start!r}. The lessons are: {', '.join(names)}.")
    return [name for name in names if not starts or name.startswith(starts)]


def read_lesson(root: Path, name: str) -> Lesson:
    import jupytext  # slow to load, and `reglab check` has no use for it

    text = (root / "solutions" / f"{name}.py").read_text(encoding="utf-8")
    notebook = jupytext.reads(text, fmt="py:percent")
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith("# %%")]
    if len(starts) != len(notebook.cells):
        raise Refusal(f"solutions/{name}.py:1: every cell must start with a '# %%' line")
    records = dict(_records(root, name))
    items: list[Passage | Exercise] = []
    for cell, start in zip(notebook.cells, starts, strict=True):
        here, exercise = f"solutions/{name}.py:{start}", cell.metadata.get("exercise")
        if _has_solution(cell.source, f"solutions/{name}.py", start) != bool(exercise):
            raise Refusal(f'{here}: a cell needs both exercise="NAME" and solution markers, or neither')
        if not exercise:
            items.append(Passage(cell.cell_type, cell.source))
            continue
        if exercise not in records:
            raise Refusal(f"{here}: exercise {exercise!r} has no record of its own in autograde_tests/{name}.py")
        record, where = records.pop(exercise)
        prompt = items.pop() if items else None
        if not (isinstance(prompt, Passage) and (found := re.match(r"### (.+)\n", prompt.source))):
            raise Refusal(f"{here}: the cell before an answer is its prompt, and starts with '### Title'")
        if isinstance(record, Written) != (cell.cell_type == "markdown"):
            raise Refusal(f"{here}: written answers go in Markdown cells, and all others in code cells")
        if isinstance(record, Written) and sum(record.rubric.values()) != record.points:
            raise Refusal(f"{where}: the rubric must add up to {record.points:g} points")
        position = 1 + sum(isinstance(item, Exercise) for item in items)
        body = prompt.source[found.end() :].strip()
        items.append(Exercise(exercise, name, position, found[1], body, cell.source, record, where))
    for orphan, (_, where) in records.items():
        raise Refusal(f"{where}: record {orphan!r} has no exercise in solutions/{name}.py")
    title = re.match(r"# (.+)", notebook.cells[0].source)
    if not title:
        raise Refusal(f"solutions/{name}.py:{starts[0]}: a lesson starts with its '# Title'")
    return Lesson(name, title[1], dict(notebook.metadata.get("lesson", {})), items)


def _has_solution(source: str, file: str, start: int) -> bool:
    opened = 0
    for number, line in enumerate(source.split("\n"), start + 1):
        if re.search(r"(begin|end)\W+solution\W*$", line, re.IGNORECASE):
            if (END if opened else BEGIN) not in line:
                raise Refusal(f"{file}:{number}: expected '### {END if opened else BEGIN}' here")
            opened = 0 if opened else number
    if opened:
        raise Refusal(f"{file}:{opened}: this solution marker is never closed")
    return BEGIN in source


def _records(root: Path, name: str) -> Iterator[tuple[str, tuple[Record, str]]]:
    file = f"autograde_tests/{name}.py"
    path = root / file
    if not path.exists():
        return
    try:
        namespace = runpy.run_path(str(path))
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise Refusal(f"{file}:{line}: {type(error).__name__}: {error}") from error
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            record = namespace[target.id]
            if isinstance(record, Record):
                yield target.id, (record, f"{file}:{node.lineno}")
