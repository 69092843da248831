"""`reglab handout`: what a class gets, and what it must never get. The slow tests need a package index."""

import importlib
import inspect
import itertools
import json
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import AUTOMATIC, LESSON, WRITTEN, graded, hand_in
from reglab import explore, problems
from reglab.authoring.build import KEYS
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from reglab.checking.key_files import PRACTICE_KEYS, find_key, key_paths, notebook_keys, read_key
from reglab.checking.kinds import kind_of
from reglab.errors import Refusal
from reglab.files import HANDOUT_MANIFEST as MANIFEST
from reglab.staff.assignments.material import Material
from reglab.staff.handout.links import launch_links
from reglab.staff.handout.write import Request
from reglab.staff.handout.write import write_handout as write
from worked import LESSONS, ROOT, lesson, worked

UV = [sys.executable, "-m", "uv"]
URL = "https://github.com/OWNER/REPO"
SINGLE_ANSWERS = ("number", "choice", "groups", "proof", "reasons")


def run(*command, cwd, status=0, **variables):
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def git(folder, *arguments):
    return run("git", "-c", "user.name=Sample", "-c", "user.email=sample@example.org", *arguments, cwd=folder)


def commit(folder):
    for arguments in ["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "--message=Sample"]:
        git(folder, *arguments)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def squeezed(text):
    """Words and equals signs alone, so that text is found whether it is in JSON, code or Markdown."""
    return re.sub(r"\\n|[^\w=]", "", text)


def leaks(text):
    """The exercises after lesson 00 whose worked answer, or explanation of a single answer, is in this text."""
    text, found = squeezed(text), set()
    for name in LESSONS[1:]:
        secrets = [(exercise.name, exercise.worked) for exercise in lesson(name).exercises]
        secrets += [(e.name, e.reasoning) for e in lesson(name).exercises if e.reasoning]
        keys = notebook_keys(PRACTICE_KEYS, name)
        # A derivation has the moral of the letter exercise that it replaced, which names none of the letters.
        morals = {key.truth.why for key in keys if key.task.kind == "derivation"}
        for key in keys:
            if key.task.kind in SINGLE_ANSWERS:
                told = [key.truth.why, *(label.explanation for label in key.truth.labels.values())]
                secrets += [(key.name, words) for words in told if len(words) > 60 and words not in morals]
                secrets += [(key.name, repr(t.value)) for t in key.truth.targets if len(repr(t.value)) > 12]
        found |= {exercise for exercise, secret in secrets if squeezed(secret) in text}
    return found


def text_of(folder):
    return "\n".join(content.decode(errors="replace") for content in files_in(folder).values())


def work(path):
    """Fill the handed-out notebook in with the worked answers."""
    notebook = nbformat.read(path, 4)
    answers = {exercise.name: exercise.worked for exercise in lesson("02").exercises}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return nbformat.writes(notebook).encode()


@pytest.fixture(scope="module")
def write_handout(runner):
    return lambda folder, wanted=(), **options: write(
        folder, Request(list(wanted), **options), Material(None), None, runner
    )


@pytest.fixture(scope="module")
def original(tmp_path_factory, write_handout):
    folder = tmp_path_factory.mktemp("handout")
    write_handout(folder, ["02"], url=URL)
    return folder


@pytest.fixture
def handout(original, tmp_path):
    return shutil.copytree(original, tmp_path / "handout")


def test_a_handout_of_every_lesson_holds_no_answer(tmp_path, write_handout):
    assert list(write_handout(tmp_path).released) == LESSONS
    assert not leaks(text_of(tmp_path))
    assert not [
        name
        for name in files_in(tmp_path)
        if re.search("solutions/|autograde_tests/|reglab/(staff|authoring)|helpers/.*/keys/", name)
    ]
    for key in map(read_key, key_paths(tmp_path / KEYS)):
        assert (key.truth is not None) == (not kind_of(key).single_answer or key.lesson == LESSONS[0]) or kind_of(
            key
        ).by_hand
        assert bool(key.solution) == (key.lesson == LESSONS[0]), key.name
        if key.truth is None:
            assert key.offered == sorted(key.offered) and not key.task.cases
            assert not re.search(r"\([a-h]\) (is|are) (right|wrong|true|false|correct)", " ".join(key.hints))


def test_the_search_for_answers_finds_them_where_they_are():
    solutions = re.sub(r"### (BEGIN|END) SOLUTION", "", (ROOT / "solutions" / f"{LESSON}.py").read_text("utf-8"))
    assert {"origin_slope", "linear_models", WRITTEN} <= leaks(solutions)
    assert {"hubble_age", "linear_models", "likelihood_meaning"} <= leaks(text_of(PRACTICE_KEYS / LESSON))


def shipped_functions():
    for package in (explore, problems):
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            module = importlib.import_module(found.name)
            functions = (value for value in vars(module).values() if inspect.isfunction(value))
            yield from (function for function in functions if function.__module__ == found.name)


def answers(function, key):
    """Whether a function passes an exercise, with its arguments in some order."""
    names = list(key.task.cases[0])
    if len(inspect.signature(function).parameters) != len(names):
        return False
    orders = itertools.islice(itertools.permutations(names), 6)
    sources = (f"lambda {', '.join(names)}: f({', '.join(order)})" for order in orders)
    return any(judge(key, attempt(eval(s, {"f": function}), key.task)).status == "correct" for s in sources)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_no_function_behind_a_figure_or_a_practice_problem_is_an_answer():
    keys = [key for key in map(read_key, key_paths(PRACTICE_KEYS)) if key.task.kind in ("function", "formula")]
    numeric = [f for f in shipped_functions() if re.search("ndarray|float", str(f.__annotations__.get("return")))]
    assert len(numeric) > 20 and answers(worked("02")["origin_slope"], find_key(PRACTICE_KEYS, "origin_slope"))
    assert [(key.name, f.__qualname__) for key in keys for f in numeric if answers(f, key)] == []


def test_links_lead_only_to_lessons_that_are_there(original):
    assert sorted(path.stem for path in (original / "notebooks").glob("[0-9]*.ipynb")) == [LESSONS[0], LESSON]
    assert sorted(path.name for path in (original / KEYS).iterdir()) == [LESSONS[0], LESSON]
    text = text_of(original / "notebooks")
    assert set(re.findall(r"\((\d\d_\w+)\.ipynb", text)) == {LESSONS[0], LESSON}
    assert "lesson 03, on residuals" in text
    assert os.access(original / "binder" / "postBuild", os.X_OK)


def test_the_copy_checks_the_form_only_and_refuses_the_other_commands(handout, tmp_path):
    (tmp_path / "mine.ipynb").write_bytes(work(handout / "notebooks" / f"{LESSON}.ipynb"))
    reglab = [sys.executable, "-c", "from reglab.cli import app; app()"]
    inside = {"cwd": tmp_path, "PYTHONPATH": str(handout / "helpers")}
    said = run(*reglab, "check", "mine.ipynb", **inside)
    assert "origin_slope: Correct" in said and "moment_derivation: Correct" in said
    assert "linear_models: Marked later" in said and "hubble_age: Marked later" in said
    assert "needs the full course" in run(*reglab, "grade", "mine.ipynb", "--course", "class", status=2, **inside)
    assert not (tmp_path / "class").exists()


def test_the_full_product_grades_a_handed_out_notebook(original, tmp_path, runner):
    inbox = hand_in(tmp_path / "in", {"ada": work(original / "notebooks" / f"{LESSON}.ipynb")})
    results = graded(inbox, tmp_path / "class", runner)
    assert (results.points("ada"), results.triage("ada")) == (AUTOMATIC, "")


def test_running_again_adds_lessons_and_touches_only_its_own_files(handout, write_handout):
    commit(handout)
    mine = {"README.md": b"Our class", "notebooks/syllabus.md": b"Week 1"}
    for name, content in {**mine, "obsolete.txt": b""}.items():
        (handout / name).write_bytes(content)
    manifest = json.loads((handout / MANIFEST).read_bytes())
    manifest["files"]["obsolete.txt"] = "e3b0c44298fc1c14"  # SHA-256 of nothing
    (handout / MANIFEST).write_text(json.dumps(manifest))

    handed = write_handout(handout, ["3"])
    assert ([name[:2] for name in handed.released], handed.kept) == (["00", "02", "03"], ["README.md"])
    assert "/gh/OWNER/REPO/" in handed.links.binder
    after = files_in(handout)
    assert mine.items() <= after.items() and "obsolete.txt" not in after
    assert b"(03_residuals.ipynb)" in after[f"notebooks/{LESSON}.ipynb"]
    assert write_handout(handout).released == handed.released


def test_a_notebook_that_was_worked_in_is_neither_lost_nor_passed_over(handout, write_handout):
    path = handout / "notebooks" / f"{LESSON}.ipynb"
    path.write_bytes(work(path))
    before = files_in(handout)
    with pytest.raises(Refusal, match=f"Nothing was written.*{LESSON}"):
        write_handout(handout, ["03"])
    assert files_in(handout) == before


def test_a_manifest_cannot_reach_outside(handout, tmp_path, write_handout):
    (tmp_path / "outside").touch()
    (handout / MANIFEST).write_text(json.dumps({"lessons": [LESSON], "files": {"../outside": "e3b0c44298fc1c14"}}))
    with pytest.raises(Refusal, match="leads out"):
        write_handout(handout)
    assert (tmp_path / "outside").exists()


def test_practice_keys_can_be_taken_back_only_until_they_are_committed(handout, write_handout):
    git(handout, "init")
    for practice in True, False, True:
        write_handout(handout, practice=practice)
        assert (find_key(handout / KEYS, "linear_models").truth is not None) == practice
    commit(handout)
    with pytest.raises(Refusal, match="holds keys that this handout would withhold"):
        write_handout(handout)


@pytest.mark.parametrize(
    "answers", [f"solutions/{LESSON}.py", f"old/autograde_tests/{LESSON}.py", "secret/keys/a.json"]
)
def test_a_place_that_holds_or_held_answers_is_refused(answers, tmp_path, write_handout):
    (tmp_path / answers).parent.mkdir(parents=True)
    (tmp_path / answers).write_text("answers")
    with pytest.raises(Refusal, match="gives answers away"):
        write_handout(tmp_path, ["00"])
    commit(tmp_path)
    with pytest.raises(Refusal, match="git work tree"):
        write_handout(tmp_path / "class", ["00"])
    (tmp_path / answers).unlink()
    commit(tmp_path)
    with pytest.raises(Refusal, match="git history"):
        write_handout(tmp_path / "class", ["00"])
    assert not (tmp_path / "class").exists()


def test_launch_links_come_only_from_the_addresses_given(original, tmp_path, write_handout):
    readme = (original / "README.md").read_text("utf-8")
    assert "(https://mybinder.org/v2/gh/OWNER/REPO/HEAD?urlpath=lab/tree/notebooks/00_start_here.ipynb)" in readme
    assert "\n/hub/user-redirect/git-pull?repo=https%3A%2F%2Fgithub.com%2FOWNER%2FREPO&" in readme
    assert launch_links(f"{URL}.git", "", "00") == launch_links(URL, "", "00")
    write_handout(tmp_path, ["00"])
    assert "http" not in (tmp_path / "README.md").read_text("utf-8")


@given(st.lists(st.from_regex(r"[a-z][a-z0-9._~-]{0,8}", fullmatch=True), min_size=1, max_size=3))
def test_any_other_host_survives_both_links(parts):
    url = "/".join(["https://git.example.org", *parts])
    links = launch_links(url, "https://hub.example.org/hub", "00")
    assert urlsplit(links.binder).path.split("/")[2:] == ["git", url.replace(":", "%3A").replace("/", "%2F"), "HEAD"]
    page, query = links.hub.split("?")
    assert page == "https://hub.example.org/hub/user-redirect/git-pull"
    assert parse_qs(query) == {"repo": [url], "urlpath": [f"lab/tree/{parts[-1]}/notebooks/00.ipynb"]}


@pytest.mark.parametrize("url", ["git@example.org:a/b", "https://me:word@example.org/a", f"{URL}/tree/main", f"{URL})"])
def test_an_unusable_address_is_refused(url, tmp_path, write_handout):
    with pytest.raises(Refusal, match="--url takes"):
        write_handout(tmp_path, ["00"], url=url)
