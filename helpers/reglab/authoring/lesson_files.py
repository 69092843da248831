"""Read a lesson's solution file, match it with its records, and report each fault with its file and line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from reglab.authoring.faults import all_faults, noted_in
from reglab.authoring.lesson import BEGIN, END, Exercise, Lesson, Passage
from reglab.authoring.record_files import Records, read_records
from reglab.errors import Refusal, nearest

CELL_OPTIONS = {
    "exercise": str, "passage": str, "solution": str, "uses": list, "reveals": list,
    "extra": bool, "stretch": bool, "halfway": bool,
}  # fmt: skip
JUPYTEXT_OPTIONS = ("cell_marker", "lines_to_next_cell", "lines_to_end_of_cell_marker", "title", "tags")
KNOWN_OPTIONS = {*CELL_OPTIONS, *JUPYTEXT_OPTIONS}


@dataclass(frozen=True)
class _Cell:
    cell_type: str
    source: str
    options: dict[str, Any]
    line: int


def lesson_names(root: Path, wanted: list[str] | None = None) -> list[str]:
    """All the lessons under `root` in order, or those whose names start as asked ("02" will do)."""
    names = sorted(path.stem for path in (root / "solutions").glob("[!._]*.py"))
    starts = tuple(start.zfill(2) for start in wanted or [])
    for start in starts:
        if not any(name.startswith(start) for name in names):
            raise Refusal(f"No lesson is called {start!r}. The lessons are: {', '.join(names)}.")
    return [name for name in names if not starts or name.startswith(starts)]


def read_lesson(root: Path, name: str) -> Lesson:
    """Read solutions/NAME.py and autograde_tests/NAME.py under `root`, or refuse with every fault in them."""
    with all_faults() as faults:
        return read_sound_parts(root, name, faults)


def read_sound_parts(root: Path, name: str, faults: list[str]) -> Lesson:
    """The lesson without its faulty cells, whose faults are added to `faults`."""
    file = f"solutions/{name}.py"
    records = read_records(root, name, faults)
    cells, about = _cells(root, file)
    if not (title := re.match(r"# (.+)", cells[0].source)):
        faults.append(f"{file}:{cells[0].line}: a lesson starts with its '# Title'")
    items: list[Passage | Exercise] = []
    # What faulty cells and records name is taken to be there, so that a fault is not reported again by its effects.
    excused, after_a_fault = set(records.failed), False
    for cell in cells:
        here, options, known_faults = f"{file}:{cell.line}", cell.options, len(faults)
        faults += [f"{here}: {fault}" for fault in _option_faults(options, items, records, excused)]
        with noted_in(faults):
            if _has_solution(cell, file) != ("exercise" in options) and options.keys() <= KNOWN_OPTIONS:
                raise Refusal(f'{here}: a cell needs both exercise="NAME" and solution markers, or neither')
        is_faulty = len(faults) > known_faults or ("exercise" in options and records.has_failed(options["exercise"]))
        if not is_faulty and not (after_a_fault and "solution" in options):
            with noted_in(faults):
                _add_cell(cell, here, name, items, records)
        if after_a_fault := is_faulty or len(faults) > known_faults:
            excused |= set(re.findall(r"\w+", str([value for option, value in options.items() if option != "uses"])))
            items.append(Passage(cell.cell_type, cell.source))
    accounted_for = excused | {item.name for item in items if isinstance(item, Exercise)}
    for orphan in (record for record in records.sound if record not in accounted_for):
        faults.append(f"{records.where[orphan]}: record {orphan!r} has no exercise in {file}")
    return Lesson(name, title[1] if title else "", about, numbered(items))


def numbered(items: list[Passage | Exercise]) -> list[Passage | Exercise]:
    """Give the exercises their positions, in order, with the extra ones last."""
    exercises = sorted((item for item in items if isinstance(item, Exercise)), key=lambda exercise: exercise.extra)
    positions = {exercise.name: position for position, exercise in enumerate(exercises, 1)}
    return [replace(item, position=positions[item.name]) if isinstance(item, Exercise) else item for item in items]


def _cells(root: Path, file: str) -> tuple[list[_Cell], dict[str, Any]]:
    """The cells of a solution file, and its header's lesson entry."""
    # Slow to load, and grading an assignment that is set has no use for them.
    import jupytext
    import yaml

    text = (root / file).read_text(encoding="utf-8-sig", errors="replace")
    try:
        notebook = jupytext.reads(text, fmt="py:percent")
    except yaml.MarkedYAMLError as error:
        raise Refusal(
            f"{file}:1: the header is not YAML ({error.problem}). Put any text with a colon in quotes"
        ) from None
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith("# %%")]
    if not starts or len(starts) != len(notebook.cells):
        raise Refusal(f"{file}:1: every cell must start with a '# %%' line")
    cells = [_Cell(c.cell_type, c.source, c.metadata, line) for c, line in zip(notebook.cells, starts, strict=True)]
    return cells, dict(notebook.metadata.get("lesson") or {})


def _add_cell(cell: _Cell, here: str, lesson: str, items: list[Passage | Exercise], records: Records) -> None:
    """Add a cell to `items`: as a passage, as an exercise that takes in its prompt, or as that exercise's reasoning."""
    options, last = cell.options, items[-1] if items else None
    if "exercise" in options:
        items[-1] = _exercise(cell, here, lesson, items, records)
    elif "solution" in options:
        if not (isinstance(last, Exercise) and last.name == options["solution"]):
            raise Refusal(f"{here}: a solution comes straight after the answer cell of its exercise")
        items[-1] = replace(last, reasoning=cell.source.strip())
    else:
        uses, reveals = tuple(options.get("uses", ())), tuple(options.get("reveals", ()))
        extra, halfway = options.get("extra", False), options.get("halfway", False)
        items.append(Passage(cell.cell_type, cell.source, options.get("passage", ""), uses, reveals, extra, halfway))


def _exercise(cell: _Cell, here: str, lesson: str, above: list[Passage | Exercise], records: Records) -> Exercise:
    options, name, prompt = cell.options, cell.options["exercise"], above[-1] if above else None
    if name not in records.sound or name in (item.name for item in above):
        raise Refusal(f"{here}: exercise {name!r} has no record of its own in autograde_tests/{lesson}.py")
    if not (isinstance(prompt, Passage) and (found := re.match(r"### (.+)\n", prompt.source))):
        raise Refusal(f"{here}: the cell before an answer is its prompt, and starts with '### Title'")
    exercise = Exercise(
        name=name,
        lesson=lesson,
        position=0,
        title=found[1],
        prompt=prompt.source[found.end() :].strip(),
        source=cell.source,
        record=records.sound[name],
        record_file=records.path,
        where=records.where[name],
        uses=tuple(options["uses"]) if "uses" in options else None,
        stretch=options.get("stretch", False),
        second_half=any(isinstance(item, Passage) and item.halfway for item in above),
        extra=options.get("extra", False),
    )
    if exercise.kind.by_hand != (cell.cell_type == "markdown"):
        raise Refusal(f"{here}: written answers go in Markdown cells, and all others in code cells")
    return exercise


def _option_faults(
    options: dict[str, Any], above: list[Passage | Exercise], records: Records, excused: set[str]
) -> Iterator[str]:
    for option, value in options.items():
        if option not in KNOWN_OPTIONS:
            yield f"a cell has no option {option!r}.{nearest(option, CELL_OPTIONS)}"
        elif not isinstance(value, CELL_OPTIONS.get(option, object)):
            example = {str: '"name"', list: '["name"]', bool: "true"}[CELL_OPTIONS[option]]
            yield f"write this option as in {option}={example}"
        elif option == "passage" and value in records.sound:
            yield f"a passage and an exercise cannot share the name {value!r}"
        elif option == "uses" or (option == "reveals" and records.file_was_read):
            names = [item.name for item in above if item.name] if option == "uses" else list(records.sound)
            place = "above it" if option == "uses" else "here"
            for name in (name for name in map(str, options[option]) if name not in {*names, *excused}):
                yield f"this cell {option} {name!r}, which is not {place}.{nearest(name, names)}"


def _has_solution(cell: _Cell, file: str) -> bool:
    """Whether the cell has solution markers, which are refused unless they come in pairs."""
    opened = 0
    for number, line in enumerate(cell.source.split("\n"), cell.line + 1):
        if re.search(r"(begin|end)\W+solution\W*$", line, re.IGNORECASE):
            if (END if opened else BEGIN) not in line:
                raise Refusal(f"{file}:{number}: expected '### {END if opened else BEGIN}' here")
            opened = 0 if opened else number
    if opened:
        raise Refusal(f"{file}:{opened}: this solution marker is never closed")
    return BEGIN in cell.source
