"""`reglab gradescope`: the zip, its results, and its two scripts. The slow tests need a package index."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from pathlib import Path

import msgspec
import psutil
import pytest

from classroom import AUTOMATIC, LESSON, Work, graded, hand_in
from like_docker import LIKE_DOCKER, needs_root
from reglab.checking.key_files import SECRET_KEYS, notebook_keys
from reglab.checking.verdict import Verdict
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.staff.assignments.commands import opened
from reglab.staff.gradescope import autograder_zip
from reglab.staff.gradescope.run import ASSIGNMENT, Autograder, grade_submission
from worked import lesson

MARKUP = "<script>alert(1)</script>"
PRYING = """
import os, socket, wave
def tried(action):
    try:
        action()
    except (PermissionError, FileNotFoundError):
        return "denied"
    return "allowed"
raise RuntimeError(" ".join(map(tried, [
    lambda: open("mine.txt", "w"),
    lambda: open("{root}/source/assignment.msgpack", "rb"),
    lambda: open("{root}/submission_metadata.json"),
    lambda: open("{root}/results/results.json", "w"),
    lambda: open("{root}/env/pyvenv.cfg", "a"),
    lambda: open(f"/proc/{{os.getppid()}}/environ"),
    socket.socket,
])))
"""
GREEDY = "hoard = []\nwhile True:\n    hoard.append(np.ones(2**20))"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def write_autograder(course, runner):
    def write(*options):
        with opened(course, "2", runner) as (folder, assignment):
            return autograder_zip.write_autograder(folder, assignment, *options)

    return write


@pytest.fixture(scope="module")
def archive(write_autograder):
    with zipfile.ZipFile(write_autograder()[0]) as zipped:
        yield zipped


@pytest.fixture
def results_of(archive, tmp_path, runner):
    def results(files, autograder=None):
        (tmp_path / "submission").mkdir(exist_ok=True)
        autograder = autograder or msgspec.msgpack.decode(archive.read(ASSIGNMENT), type=Autograder)
        folder = hand_in(tmp_path / "submission", {f"./{name}": content for name, content in files.items()})
        return grade_submission(folder, autograder, runner)

    return results


def flawed():
    work = Work().set("linear_models", 'linear_models = "a"').blank("variance_powers")
    return work.set("origin_variance_mle", f"def origin_variance_mle(*given):\n    raise ValueError({MARKUP!r})")


def test_the_zip_has_its_scripts_and_the_secret_keys_but_no_solutions(archive, course):
    for script in "setup.sh", "run_autograder":
        assert archive.getinfo(script).external_attr >> 16 & 0o777 == 0o755
    assert not [name for name in archive.namelist() if "solutions/" in name or "/keys/" in name]
    autograder = msgspec.msgpack.decode(archive.read(ASSIGNMENT), type=Autograder)
    assignment = autograder.assignment
    assert not any(key.solution for key in [*assignment.secret, *assignment.practice]) and not assignment.source
    assert b"Both estimators are linear" not in archive.read(ASSIGNMENT)
    secret = notebook_keys(course / SECRET_KEYS, LESSON)
    assert [key.task for key in assignment.secret] == [key.task for key in secret]
    assert [key.task for key in assignment.practice] != [key.task for key in secret]
    assert autograder.worth(written=False) == AUTOMATIC


def test_scores_are_the_graders_own_and_wait_for_publication(results_of, course, tmp_path, runner):
    results = results_of({"mine.ipynb": flawed(), "copy.ipynb": flawed(), "other.ipynb": Work(start="03")})
    ours = graded(hand_in(tmp_path / "in", {"ada": flawed()}), course, runner)
    assert 0 < results["score"] == ours.points("ada") < AUTOMATIC
    receipt, *tests = results["tests"]
    exercises = [exercise for exercise in lesson("02").exercises if not (exercise.kind.by_hand or exercise.extra)]
    by_name = {exercise.name: test for exercise, test in zip(exercises, tests, strict=True)}
    assert all(test["score"] == float(ours.score("ada", name)["points"]) for name, test in by_name.items())

    assert receipt["visibility"] == "visible" and "score" not in receipt
    assert "will be marked by a person" in receipt["output"]
    assert {test["visibility"] for test in [results, *tests]} == {"after_published"}
    assert by_name["linear_models"]["output"] == "✗ Not right."
    assert by_name["likelihood_meaning"]["output"] == "✓ Correct."
    assert MARKUP in by_name["origin_variance_mle"]["output"]
    assert {test["output_format"] for test in results["tests"]} == {"text"}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "is empty"),
        ({"work.pdf": b"%PDF-1.7"}, "work.pdf: The file is a PDF"),
        ({"work.ipynb": Work().bytes()[:500]}, "cut short"),
        ({"work.ipynb": Work(start="03")}, "another assignment, 03_residuals"),
        ({"a.ipynb": Work(), "b.ipynb": Work().blank("origin_slope")}, "a.ipynb and b.ipynb are different copies"),
        ({f"{number}.ipynb": b"" for number in range(21)}, "more than 20 files"),
    ],
)
def test_a_file_that_cannot_be_graded_is_explained_at_once(files, said, results_of):
    results = results_of(files)
    (test,) = results["tests"]
    assert (results["score"], results["visibility"], test["visibility"]) == (0, "visible", "visible")
    assert said in test["output"] and f"{LESSON}.ipynb" in test["output"]


def with_correct_card(work, name):
    shown = {"text/plain": verdict_text(Verdict("correct"))}
    work.cell(f"{name}-check")["outputs"] = [{"output_type": "display_data", "data": shown, "metadata": {}}]
    return work


def forged():
    work = Work().delete("linear_models").delete("linear_models-check")
    del work.content["metadata"]["reglab"]["exercises"]["linear_models"]
    return work


@pytest.mark.parametrize(
    ("work", "said"),
    [
        (forged(), "gave out no such build"),
        (with_correct_card(Work().set("origin_slope", "def origin_slope(x, y): return 1"), "origin_slope"), "card"),
    ],
)
def test_a_doubtful_grade_has_no_points_until_a_ta_accepts_it(work, said, results_of, write_autograder, tmp_path):
    results = results_of({"mine.ipynb": work})
    receipt, notice, *_ = results["tests"]
    assert results["score"] == 0 and not any("score" in test for test in results["tests"])
    assert (receipt["visibility"], receipt["status"]) == ("visible", "failed") and said in receipt["output"]
    assert notice["visibility"] == "after_published" and notice["name"].startswith("HELD") and said in notice["output"]
    earned, code = re.search(r"earns (\S+) of .* --accept (\w+)", notice["output"]).groups()
    write_autograder(tmp_path / "grader.zip", None, [code])
    later = write_autograder(tmp_path / "grader.zip")[1]
    assert 0 < results_of({"mine.ipynb": work}, later)["score"] == float(earned) < AUTOMATIC
    assert results_of({"mine.ipynb": work.bytes() + b" "}, later)["score"] == 0


def test_a_forged_card_does_not_tell_a_student_whether_a_guess_is_right(results_of):
    works = Work(), Work().set("linear_models", 'linear_models = "a"')
    right, wrong = (results_of({"mine.ipynb": with_correct_card(work, "linear_models")}) for work in works)
    assert (right["score"], wrong["score"]) == (AUTOMATIC, 0)
    at_once = [[test for test in results["tests"] if test["visibility"] == "visible"] for results in (right, wrong)]
    assert at_once[0] == at_once[1] != []


def test_bad_options_are_refused_and_only_an_autograder_is_replaced(write_autograder, tmp_path):
    out = tmp_path / "grader.zip"
    write_autograder(out)
    assert write_autograder(out, "visible")[1].visibility == write_autograder(out)[1].visibility == "visible"
    write_autograder(out, "after_published")
    with pytest.raises(Refusal, match="--accept takes"):
        write_autograder(out, None, ["ada"])
    with pytest.raises(Refusal, match="--visibility takes"):
        write_autograder(out, "soon")
    with zipfile.ZipFile(out, "w") as submissions:
        submissions.writestr("ada.ipynb", "")
    with pytest.raises(Refusal, match="not an autograder"):
        write_autograder(out)


@pytest.fixture(scope="module")
def container(archive):
    """A stand-in for /autograder, after setup.sh."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
        path = [sysconfig.get_path("scripts"), os.environ["PATH"]]
        variables = {"AUTOGRADER_ROOT": str(root), "UV_COMPILE_BYTECODE": "0", "PATH": os.pathsep.join(path)}
        subprocess.run(["bash", root / "source" / "setup.sh"], env=os.environ | variables, check=True)
        yield root


def peak_megabytes(process):
    """The most that the process tree held, with shared pages counted once."""
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.02)
    return peak / 2**20


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
@pytest.mark.parametrize("landlock", [True, pytest.param(False, marks=needs_root)])
def test_the_scripts_grade_a_prying_and_greedy_submission(landlock, container):
    work = Work().add("origin_slope", PRYING.format(root=container)).add("origin_slope", GREEDY)
    hand_in(container, {"submission/mine.ipynb": work})
    (container / "submission_metadata.json").write_text("{}")
    (container / "results").mkdir(exist_ok=True)
    (container / "results" / "results.json").unlink(missing_ok=True)
    command = [*([] if landlock else LIKE_DOCKER), container / "run_autograder"]
    with psutil.Popen(command, env=os.environ | {"AUTOGRADER_ROOT": str(container)}) as process:
        peak = peak_megabytes(process)
    print(f"Peak of the process tree: {peak:.0f} MB")
    assert process.returncode == 0 and 400 < peak < 768

    results = json.loads((container / "results" / "results.json").read_bytes())
    assert results["score"] == sum(test.get("max_score", 0) for test in results["tests"]) == AUTOMATIC
    problems = results["tests"][-1]["output"]
    assert "allowed" + " denied" * 6 in problems and "more than 400 MB" in problems
