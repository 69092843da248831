"""Make an assignment's frozen copy, and try it out before anyone is given it."""

import contextlib
import hashlib
import json
import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from reglab.authoring.faults import all_faults, noted_in
from reglab.authoring.keys import PRACTICE_SEED, make_key
from reglab.authoring.lesson import Lesson
from reglab.authoring.lesson_files import lesson_names
from reglab.authoring.lesson_map import contents_for
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.checking import evidence
from reglab.checking.own_numbers import draw_line
from reglab.data import data_sets, table
from reglab.errors import Refusal
from reglab.files import PACKAGE
from reglab.runner.notebook_file import read_notebook
from reglab.runner.run_notebook import run_notebook
from reglab.runner.sandbox import Limits, Runner
from reglab.staff.assignments.assignment import Assignment, Build, WrittenQuestion
from reglab.staff.assignments.builds import released_builds
from reglab.staff.assignments.material import Material
from reglab.staff.assignments.student_files import withheld_notebook

MAX_DATA_MB, MAX_DATA_FILES = 20, 200


def freeze(
    lesson: Lesson, material: Material, seed: int, earlier: list[Build], linked: list[str] | None = None
) -> Assignment:
    """The frozen copy, after the `earlier` builds that were given out. Its links lead to the `linked` lessons."""
    linked = linked or lesson_names(material.ours)
    linked = linked if lesson.about else []
    contents = contents_for(material.ours, lesson, linked)
    source, blank = (notebook(lesson, edition, linked, contents) for edition in ("source", "student"))
    now = blank["metadata"]["reglab"]["exercises"]
    builds = [*(build for build in earlier or released_builds(lesson.name) if build != now), now]
    exercises = sorted(
        (exercise for exercise in lesson.exercises if any(exercise.name in build for build in builds)),
        key=lambda exercise: exercise.position,
    )
    # An instructor's record may read data/ at any time.
    practice, secret = [], []
    with contextlib.chdir(material.own or Path.cwd()), all_faults() as faults:
        for exercise in exercises:
            with noted_in(faults):
                practice.append(make_key(exercise, PRACTICE_SEED))
                secret.append(practice[-1] if seed == PRACTICE_SEED else make_key(exercise, seed))
    text = "\n".join(cell["source"] for cell in source["cells"])
    assignment = Assignment(
        lesson.name,
        lesson.title,
        notebook_bytes(blank),
        notebook_bytes(source),
        {exercise.name: exercise.prompt for exercise in exercises},
        secret,
        practice,
        {e.name: WrittenQuestion(e.worked, dict(getattr(e.record, "rubric", {}))) for e in exercises if e.kind.by_hand},
        package_data(text) | _own_data(lesson.name, text, material.own),
        builds,
        draws={
            key.name: [draw_line(*draw) for draw in exercise.record.placed(key)]  # type: ignore[attr-defined]
            for exercise, key in zip(exercises, secret, strict=True)
            if exercise.shows
        },
    )
    code = sorted(path for part in ("checking", "runner") for path in (PACKAGE / part).rglob("*.py"))
    content = b"".join([msgspec.msgpack.encode(assignment), *map(Path.read_bytes, code)])
    return replace(assignment, version=hashlib.sha256(content).hexdigest())


def package_data(text: str) -> dict[str, bytes]:
    """The files of our data sets that this text reads."""
    called = set(re.findall(r"data\.(\w+)\(", text))
    kinds = [kind for name, kind in vars(data_sets).items() if name.lower() in called and hasattr(kind, "file")]
    return {kind.file: (table.FOLDER / kind.file).read_bytes() for kind in kinds}


def _own_data(name: str, text: str, folder: Path | None) -> dict[str, bytes]:
    """Only files that the notebook names, since a record may read others that students must not have."""
    paths = {p.relative_to(folder / "data").as_posix(): p for p in sorted(folder.glob("data/**/*"))} if folder else {}
    named = {
        f"data/{file}": path
        for file, path in paths.items()
        if path.is_file() and re.search(rf"""["'`/]{re.escape(file)}["'`]""", text)
    }
    if len(named) > MAX_DATA_FILES or sum(path.stat().st_size for path in named.values()) > MAX_DATA_MB * 2**20:
        raise Refusal(f"{name} reads more than {MAX_DATA_MB} MB or {MAX_DATA_FILES} files from data/.")
    return {file: path.read_bytes() for file, path in named.items()}


def try_out(assignment: Assignment, lesson: Lesson, runner: Runner, limits: Limits | None = None) -> None:
    """Run the worked and the blank notebook as a student's would be, and refuse an assignment that is broken."""
    names, plan = [key.name for key in assignment.keys], assignment.run_plan(limits)
    editions = {
        "worked": (notebook(lesson, "worked", []), ("correct", "to_mark")),
        "blank": (withheld_notebook(assignment.blank, names), ("blank",)),
    }
    for edition, (content, fitting) in editions.items():
        broken = f"{assignment.name} is broken, so it was not set or handed out. In its {edition} notebook,"
        with runner.session(limits, assignment.files) as session:
            for cell in (cell["source"] for cell in content["cells"] if cell["cell_type"] == "code"):
                result = session.run(cell)
                if result.stopped:
                    raise Refusal(f"{broken} the cell `{cell.splitlines()[0]}` stops. {result.stopped.message}")
                if failure := result.failure or next(iter(result.excused), None):
                    advice = _advice(failure.kind, edition)
                    raise Refusal(f"{broken} a cell fails at {evidence.failure(failure)}{advice}")
        outcomes = run_notebook(read_notebook(json.dumps(content).encode()), names, plan, runner).outcomes
        for name, verdict in ((name, outcome.verdict) for name, outcome in outcomes.items()):
            if verdict.status not in fitting:
                raise Refusal(
                    f"{broken} {name} is judged {verdict.status}. {verdict.message}\n{verdict.evidence}".strip()
                )


def _advice(error: str, edition: str) -> str:
    if error in ("FileNotFoundError", "PermissionError", "OSError"):
        return '\nPut the file in the course folder\'s data/, and read it as "data/NAME" or with data.read("NAME").'
    return "\nA cell that uses an answer goes under `with once_written:`." if edition == "blank" else ""
