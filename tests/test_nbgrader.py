"""Stock nbgrader on a folder made by `reglab course`, and its agreement with `reglab grade`."""

import contextlib
import csv
import html
import re
import shutil
import sqlite3

import nbformat
import pytest

from classroom import Work, command, graded, hand_in, stock_gradebook
from reglab.authoring.notebooks import checksum
from reglab.checking import evidence
from reglab.checking.key_files import PRACTICE_KEYS, SECRET_KEYS, notebook_keys
from reglab.staff.gradebook import nbgrader_tables
from reglab.staff.sample import sample_notebooks
from worked import LESSONS, ROOT, lesson

# jsonschema would spend two seconds on a grammar that nothing here uses.
QUICKLY = "import sys; sys.modules['rfc3987_syntax'] = None; "
EVERY_LESSON = [name if name.startswith("02") else pytest.param(name, marks=pytest.mark.slow) for name in LESSONS]


def valid(work):
    return nbformat.writes(nbformat.from_dict(work.content)).encode()


def remembering(name):
    """Each function gives back the practice results in turn, and lesson 02's derivation is only begun."""
    work = Work(start=name)
    for key in notebook_keys(PRACTICE_KEYS, name):
        if key.task.kind == "function" and not key.extra:
            results = f"__import__('itertools').cycle({[target.value for target in key.truth.targets]})"
            work.add(key.name, f"def {key.name}(*args, results={results}):\n    return next(results)")
    if name.startswith("02"):
        work.set("moment_derivation", 'moment_derivation = "E[X Y] = E[E[X Y | X]]"')
    for cell in work.cells:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return work


def printed_inputs(key):
    """Each array among a key's inputs as a card would print it, where it is long enough to be no coincidence."""
    lines = (line for index in range(len(key.task.cases)) for line in evidence.inputs(key, index).split("\n"))
    return {line for line in lines if "[" in line and len(line) > 12}


def nbgrader(course, *arguments):
    finished = command(
        "python", "-c", f"{QUICKLY}from nbgrader.apps.nbgraderapp import main; main()", *arguments, cwd=course
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def automatic_scores(course, name, student):
    with stock_gradebook(course) as book:
        return {g.name: g.auto_score for g in book.find_submission_notebook(name, name, student).grades}


@pytest.mark.parametrize("name", EVERY_LESSON)
def test_stock_nbgrader_scores_as_we_do_and_keeps_the_secret(tmp_path, runner, name):
    course, ours = tmp_path / "course", tmp_path / "ours"
    assert command("reglab", "course", course, name).returncode == 0
    shutil.copytree(course, ours)
    work = {
        "worked": valid(Work(start=name)),
        "blank": valid(Work("student", name)),
        "remembering": valid(remembering(name)),
    }
    mixed = nbformat.reads(next(sample_notebooks(ROOT, name, 1, seed=1)), 4)
    # One function is sure to fail, so that some card prints its inputs.
    failing = next(key.name for key in notebook_keys(PRACTICE_KEYS, name) if printed_inputs(key) and not key.extra)
    next(cell for cell in mixed.cells if cell.id == failing).source = f"def {failing}(*args):\n    return 0.123"
    work["mixed"] = nbformat.writes(mixed).encode()
    hand_in(course / "submitted", {f"{student}/{name}/{name}.ipynb": content for student, content in work.items()})
    nbgrader(course, "autograde", name)
    graded(course / "submitted", ours, runner)
    scores = {student: automatic_scores(course, name, student) for student in work}
    assert scores == {student: automatic_scores(ours, name, student) for student in work}
    assert not name.startswith("02") or scores["remembering"]["moment_derivation-check"] == 0.5
    for key in notebook_keys(PRACTICE_KEYS, name):
        if key.truth and not key.extra:
            assert (scores["worked"][f"{key.name}-check"], scores["blank"][f"{key.name}-check"]) == (key.points, 0)
            assert key.task.kind != "function" or scores["remembering"][f"{key.name}-check"] == 0

    nbgrader(course, "generate_feedback", name)
    public = "".join(path.read_text() for part in ("release", "feedback") for path in (course / part).rglob("*.*"))
    assert (course / "secret" / "seed").read_text().strip() not in public
    practice = {key.name: key for key in notebook_keys(PRACTICE_KEYS, name)}
    secret = [
        key for key in notebook_keys(course / SECRET_KEYS, name) if key.task.cases != practice[key.name].task.cases
    ]
    assert secret
    shown = html.unescape(public)
    assert any(printed_inputs(key) & set(re.findall(r"\w+ = [^<\n]+", shown)) for key in practice.values())
    hidden = set().union(*map(printed_inputs, secret)) - set().union(*map(printed_inputs, practice.values()))
    assert hidden and not [text for text in hidden if len(text) > 30 and text in shown]
    for folder in (course, ours):
        nbgrader(folder, "export")
        with (folder / "grades.csv").open() as file:
            exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
        assert exported["worked"] == sum(
            e.record.points for e in lesson(name).exercises if not (e.kind.by_hand or e.extra)
        )


def test_validate_and_nbgraders_own_release(tmp_path):
    name = lesson("02").name
    assert command("reglab", "course", tmp_path, "02").returncode == 0
    source, release = (tmp_path / step / name / f"{name}.ipynb" for step in ("source", "release"))
    assert "Success" in nbgrader(tmp_path, "validate", source)
    said, exercises = nbgrader(tmp_path, "validate", release), [e for e in lesson(name).exercises if not e.extra]
    assert f"VALIDATION FAILED ON {len(exercises)} CELL" in said and "You did not provide a response" in said
    ours = [cell.source.split() for cell in nbformat.read(release, 4).cells]
    nbgrader(tmp_path, "generate_assignment", name, "--force")
    assert [cell.source.split() for cell in nbformat.read(release, 4).cells] == ours
    assert (release.parent / "keys" / name / "origin_slope.json").exists()


def test_what_is_written_without_nbgrader_is_as_nbgrader_has_it():
    from nbgrader.utils import compute_checksum

    cells = [cell for cell in Work("source").cells if "nbgrader" in cell["metadata"]]
    assert [checksum(cell) for cell in cells] == [compute_checksum(nbformat.from_dict(cell)) for cell in cells]


def test_an_empty_gradebook_has_the_tables_and_the_version_that_nbgrader_gives_it(tmp_path):
    def contents(path):
        with contextlib.closing(sqlite3.connect(path)) as db:
            tables = {" ".join(sql.split()) for (sql,) in db.execute("SELECT sql FROM sqlite_master") if sql}
            return tables, db.execute("SELECT * FROM alembic_version").fetchall()

    script = f"{QUICKLY}from nbgrader.api import Gradebook; Gradebook('sqlite:///theirs.db').close()"
    assert command("python", "-c", script, cwd=tmp_path).returncode == 0
    nbgrader_tables.create(tmp_path / "ours.db")
    assert contents(tmp_path / "ours.db") == contents(tmp_path / "theirs.db")
