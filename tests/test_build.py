"""`reglab build`: the same bytes every time, and refusals that give a file and a line."""

import json

import nbformat
import pytest

from classroom import LESSON, copy_of_lessons, edit
from reglab.authoring.build import KEYS, build
from reglab.errors import Refusal
from worked import ROOT

SOLUTION, RECORDS = f"solutions/{LESSON}.py", f"autograde_tests/{LESSON}.py"


def generated(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.*") if path.suffix != ".py"}


def test_two_builds_give_the_same_bytes(tmp_path):
    first, second = copy_of_lessons(tmp_path / "a"), copy_of_lessons(tmp_path / "b")
    assert build(first) == build(second) != []
    assert generated(first) == generated(second)


def test_the_committed_notebooks_are_current_and_valid():
    assert build(ROOT, check=True) == []
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        nbformat.validate(json.loads(path.read_bytes()))


@pytest.mark.parametrize(("factor", "stale"), [(1 + 1e-12, False), (1.001, True)])
def test_check_allows_only_for_rounding(tmp_path, factor, stale):
    build(copy_of_lessons(tmp_path))
    path = tmp_path / KEYS / LESSON / "hubble_age.json"
    key = json.loads(path.read_bytes())
    key["truth"]["targets"][0]["value"] *= factor
    path.write_text(json.dumps(key))
    assert bool(build(tmp_path, check=True)) == stale
    assert json.loads(path.read_bytes()) == key


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (SOLUTION, 'exercise="hubble_age"', 'exercise="other_age"', "has no record"),
        (SOLUTION, '# %% exercise="hubble_age"', "# %%  ", "needs both"),
        (SOLUTION, '### BEGIN SOLUTION\nlikelihood_meaning = "c"\n### END SOLUTION', "### BEGIN SOLUTION\n", "never"),
        (SOLUTION, "### BEGIN SOLUTION\nhubble_age", "### begin solution\nhubble_age", "expected"),
        (RECORDS, "SUMS =", 'spare = Written(rubric={"a": 3}, hints=["."])\nSUMS =', "has no exercise"),
        (RECORDS, "SUMS =", "1 / 0\nSUMS =", "ZeroDivisionError"),
    ],
)
def test_refusals_give_the_file_and_line(tmp_path, file, old, new, said):
    path = copy_of_lessons(tmp_path) / file
    line = path.read_text(encoding="utf-8").split(old)[0].count("\n") + 1
    edit(path, old, new)
    with pytest.raises(Refusal, match=f"{file}:{line}: .*{said}"):
        build(tmp_path)
    assert not (tmp_path / "notebooks").exists()
