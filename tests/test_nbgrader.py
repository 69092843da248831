"""Stock nbgrader on a folder made by `reglab course`, and its agreement with `reglab grade`."""

import csv
import json
import shutil

import nbformat
import pytest

from classroom import Work, command, graded, hand_in
from reglab.checking.key_files import PRACTICE_KEYS, SECRET_KEYS, notebook_keys
from reglab.staff.gradebook import Book
from reglab.staff.sample import sample_notebooks
from worked import LESSONS, ROOT, lesson

EVERY_LESSON = [name if name.startswith("02") else pytest.param(name, marks=pytest.mark.slow) for name in LESSONS]


def valid(work):
    return nbformat.writes(nbformat.from_dict(work.content)).encode()


def remembering(name):
    """Each function gives back the practice results in turn."""
    work = Work(start=name)
    for key in notebook_keys(PRACTICE_KEYS, name):
        if key.task.kind == "function":
            results = f"__import__('itertools').cycle({[target.value for target in key.truth.targets]})"
            work.add(key.name, f"def {key.name}(*args, results={results}):\n    return next(results)")
    for cell in work.cells:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return work


def nbgrader(course, *arguments):
    finished = command("nbgrader", *arguments, cwd=course)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def automatic_scores(course, name, student):
    with Book(course) as book:
        return {g.name: g.auto_score for g in book.nbgrader.find_submission_notebook(name, name, student).grades}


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
    work["mixed"] = next(sample_notebooks(ROOT, name, 1, seed=1))
    hand_in(course / "submitted", {f"{student}/{name}/{name}.ipynb": content for student, content in work.items()})
    nbgrader(course, "autograde", name)
    graded(course / "submitted", ours, runner)
    scores = {student: automatic_scores(course, name, student) for student in work}
    assert scores == {student: automatic_scores(ours, name, student) for student in work}
    for key in notebook_keys(PRACTICE_KEYS, name):
        if key.truth:
            assert (scores["worked"][f"{key.name}-check"], scores["blank"][f"{key.name}-check"]) == (key.points, 0)
            assert key.task.kind != "function" or scores["remembering"][f"{key.name}-check"] == 0

    nbgrader(course, "generate_feedback", name)
    public = "".join(path.read_text() for part in ("release", "feedback") for path in (course / part).rglob("*.*"))
    assert (course / "secret" / "seed").read_text().strip() not in public
    for key in notebook_keys(course / SECRET_KEYS, name):
        numbers = json.dumps(key.task.cases).replace("[", " ").replace("]", " ").replace(",", " ").split()
        practice = (PRACTICE_KEYS / name / f"{key.name}.json").read_text()
        assert not [
            n for n in numbers if len(n) > 15 and n[:11] in public and n[:11] not in practice and n[1] != '"' != n[0]
        ]
    for folder in (course, ours):
        nbgrader(folder, "export")
        with (folder / "grades.csv").open() as file:
            exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
        assert exported["worked"] == sum(e.record.points for e in lesson(name).exercises if not e.kind.by_hand)


def test_validate_and_nbgraders_own_release(tmp_path):
    name = lesson("02").name
    assert command("reglab", "course", tmp_path, "02").returncode == 0
    source, release = (tmp_path / step / name / f"{name}.ipynb" for step in ("source", "release"))
    assert release.read_bytes() == (ROOT / "notebooks" / release.name).read_bytes()
    assert "Success" in nbgrader(tmp_path, "validate", source)
    assert "VALIDATION FAILED ON 10 CELL" in nbgrader(tmp_path, "validate", release)
    ours = [cell.source.split() for cell in nbformat.read(release, 4).cells]
    nbgrader(tmp_path, "generate_assignment", name, "--force")
    assert [cell.source.split() for cell in nbformat.read(release, 4).cells] == ours
