"""`reglab build`: the same bytes every time, and refusals that give a file and a line."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom import LESSON, copy_of_lessons, edit
from own_course import write_files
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


def faults_of(root):
    with pytest.raises(Refusal) as refusal:
        build(root)
    assert not (root / "notebooks").exists()
    return [line for line in str(refusal.value).split("\n") if line.startswith(("solutions/", "autograde_tests/"))]


SMALL = """# ---
# jupyter:
#   lesson: {summary: s, minutes: 1, needs: [], topics: {}}
# ---

# %% [markdown]
# # Small
"""
ASKED = """
# %% [markdown]
# ### Title
# Give it.

# %% exercise="{0}" uses={1}
### BEGIN SOLUTION
{0} = 1
### END SOLUTION

# %% [markdown] solution="{0}"
# It is one.
"""
NAMES = ["first", "second", "third", "fourth"]


def small_lesson(root, name="01_small", names=NAMES):
    """A lesson in which each exercise uses the one before."""
    asked = [ASKED.format(each, json.dumps(names[:at][-1:])) for at, each in enumerate(names)]
    records = [f'{each} = Number(reference=lambda: 1, mistakes=[], why="{each}", hints=["."])' for each in names]
    files = {
        f"solutions/{name}.py": SMALL + "".join(asked),
        f"autograde_tests/{name}.py": "\n".join(["from reglab.authoring import Number", *records]),
    }
    write_files(root, files)
    return [root / file for file in files]


SLIPS = {
    "no option 'exercize'": (0, 'exercise="{}"', 'exercize="{}"'),
    "as in stretch=true": (0, 'exercise="{}"', 'exercise="{}" stretch="yes"'),
    "never closed": (0, "{} = 1\n### END SOLUTION", "{} = 1"),
    "straight after": (0, 'solution="{}"', 'solution="other"'),
    "keyword argument 'wy'": (1, 'why="{}"', 'wy="{}"'),
    "the reference raised": (1, "{} = Number(reference=lambda: 1", "{} = Number(reference=lambda: 1 / 0"),
}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from(NAMES), st.sampled_from(list(SLIPS)), min_size=1))
def test_each_slip_is_reported_once_whatever_others_there_are(tmp_path_factory, slips):
    root = tmp_path_factory.mktemp("slips")
    files = small_lesson(root)
    for name, said in slips.items():
        file, old, new = SLIPS[said]
        edit(files[file], old.format(name), new.format(name))
    assert sorted(said for fault in faults_of(root) for said in SLIPS if said in fault) == sorted(slips.values())
    assert len(faults_of(root)) == len(slips)


def test_faults_of_headers_records_and_several_lessons_come_together(tmp_path):
    solution, records = small_lesson(tmp_path)
    edit(solution, "topics: {}", "topics: {a: Here, b: There}")
    edit(records, "first = Number(reference=lambda: 1", "one = 1 / 0\nfirst = Number(reference=lambda: one")
    edit(small_lesson(tmp_path, "02_syntax", ["a", "b"])[1], "a = ", "a = = ")
    edit(small_lesson(tmp_path, "03_header", ["c"])[0], "summary: s", "summary: s: t")
    small_lesson(tmp_path, "04_twice", ["third"])
    said = ["01_small.py:2: ZeroDivision", "'Here'", "'There'", "02_syntax.py:2: Syntax", "not YAML", "already has"]
    assert all(words in fault for words, fault in zip(said, faults_of(tmp_path), strict=True))


def test_a_notebook_that_a_merge_has_damaged_is_written_again(tmp_path):
    small_lesson(tmp_path)
    build(tmp_path)
    (tmp_path / "notebooks" / "01_small.ipynb").write_text("<<<<<<< HEAD")
    assert [path.name for path in build(tmp_path)] == ["01_small.ipynb"] and build(tmp_path) == []
