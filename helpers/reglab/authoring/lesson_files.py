"""Read a lesson's solution file and its records, and refuse any mismatch with its file and line."""

import ast
import contextlib
import re
import runpy
import traceback
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from reglab.authoring.lesson import BEGIN, END, Exercise, Lesson, Passage
from reglab.authoring.records import Record
from reglab.errors import Refusal, nearest

CELL_OPTIONS = {
    "exercise": str, "passage": str, "solution": str, "uses": list, "reveals": list,
    "extra": bool, "stretch": bool, "halfway": bool,
}  # fmt: skip
JUPYTEXT_OPTIONS = ("cell_marker", "lines_to_next_cell", "lines_to_end_of_cell_marker", "title", "tags")


def lesson_names(root: Path, wanted: list[str] | None = None) -> list[str]:
    """All the lessons under `root` in order, or those whose names start as asked ("02" will do)."""
    names = sorted(path.stem for path in (root / "solutions").glob("[!._]*.py"))
    starts = tuple(start.zfill(2) for start in wanted or [])
    for start in starts:
        if not any(name.startswith(start) for name in names):
            raise Refusal(f"No lesson is called {start!r}. The lessons are: {', '.join(names)}.")
    return [name for name in names if not starts or name.startswith(starts)]


def read_lesson(root: Path, name: str) -> Lesson:
    """Read solutions/NAME.py and autograde_tests/NAME.py under `root`."""
    import jupytext  # Slow to load, and grading an assignment that is set has no use for it.

    file = f"solutions/{name}.py"
    text = (root / file).read_text(encoding="utf-8-sig", errors="replace")
    notebook = jupytext.reads(text, fmt="py:percent")
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith("# %%")]
    if not starts or len(starts) != len(notebook.cells):
        raise Refusal(f"{file}:1: every cell must start with a '# %%' line")
    records = dict(_records(root, name))
    items: list[Passage | Exercise] = []
    for cell, start in zip(notebook.cells, starts, strict=True):
        here, options = f"{file}:{start}", cell.metadata
        _check_options(options, here, items, records)
        if _has_solution(cell.source, file, start) != ("exercise" in options):
            raise Refusal(f'{here}: a cell needs both exercise="NAME" and solution markers, or neither')
        if exercise := options.get("exercise"):
            if exercise not in records or exercise in (item.name for item in items):
                raise Refusal(f"{here}: exercise {exercise!r} has no record of its own in autograde_tests/{name}.py")
            items.append(_exercise(cell, here, name, items, *records[exercise], root))
        elif "solution" in options:
            if not (items and isinstance(last := items[-1], Exercise) and last.name == options["solution"]):
                raise Refusal(f"{here}: a solution comes straight after the answer cell of its exercise")
            items[-1] = replace(last, reasoning=cell.source.strip())
        else:
            lists = tuple(options.get("uses", ())), tuple(options.get("reveals", ()))
            flags = options.get("extra", False), options.get("halfway", False)
            items.append(Passage(cell.cell_type, cell.source, options.get("passage", ""), *lists, *flags))
    for orphan in records.keys() - {item.name for item in items if isinstance(item, Exercise)}:
        raise Refusal(f"{records[orphan][1]}: record {orphan!r} has no exercise in {file}")
    title = re.match(r"# (.+)", notebook.cells[0].source)
    if not title:
        raise Refusal(f"{file}:{starts[0]}: a lesson starts with its '# Title'")
    return Lesson(name, title[1], dict(notebook.metadata.get("lesson", {})), numbered(items))


def numbered(items: list[Passage | Exercise]) -> list[Passage | Exercise]:
    """Give the exercises their positions, in order, with the extra ones last."""
    exercises = sorted((item for item in items if isinstance(item, Exercise)), key=lambda exercise: exercise.extra)
    positions = {exercise.name: position for position, exercise in enumerate(exercises, 1)}
    return [replace(item, position=positions[item.name]) if isinstance(item, Exercise) else item for item in items]


def _exercise(
    cell: Any, here: str, lesson: str, items: list[Passage | Exercise], record: Record, where: str, root: Path
) -> Exercise:
    """Takes the prompt off the end of `items`."""
    prompt, options = items.pop() if items else None, cell.metadata
    if not (isinstance(prompt, Passage) and (found := re.match(r"### (.+)\n", prompt.source))):
        raise Refusal(f"{here}: the cell before an answer is its prompt, and starts with '### Title'")
    exercise = Exercise(
        name=options["exercise"],
        lesson=lesson,
        position=0,
        title=found[1],
        prompt=prompt.source[found.end() :].strip(),
        source=cell.source,
        record=record,
        record_file=root / "autograde_tests" / f"{lesson}.py",
        where=where,
        uses=tuple(options["uses"]) if "uses" in options else None,
        stretch=options.get("stretch", False),
        second_half=any(isinstance(item, Passage) and item.halfway for item in items),
        extra=options.get("extra", False),
    )
    if exercise.kind.by_hand != (cell.cell_type == "markdown"):
        raise Refusal(f"{here}: written answers go in Markdown cells, and all others in code cells")
    return exercise


def _check_options(options: dict[str, Any], here: str, above: list[Passage | Exercise], records: dict) -> None:
    for option, value in options.items():
        if option not in CELL_OPTIONS and option not in JUPYTEXT_OPTIONS:
            raise Refusal(f"{here}: a cell has no option {option!r}.{nearest(option, CELL_OPTIONS)}")
        if not isinstance(value, CELL_OPTIONS.get(option, object)):
            example = {str: '"name"', list: '["name"]', bool: "true"}[CELL_OPTIONS[option]]
            raise Refusal(f"{here}: write this option as in {option}={example}")
    if options.get("passage") in records:
        raise Refusal(f"{here}: a passage and an exercise cannot share the name {options['passage']!r}")
    known = {"uses": ([item.name for item in above if item.name], "above it"), "reveals": (list(records), "here")}
    for option, (names, place) in known.items():
        for name in map(str, options.get(option, ())):
            if name not in names:
                raise Refusal(f"{here}: this cell {option} {name!r}, which is not {place}.{nearest(name, names)}")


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
    path = root.absolute() / file
    if not path.exists():
        return
    try:
        # A record reads its own data as a notebook does, from data/.
        with contextlib.chdir(root):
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
