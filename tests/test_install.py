"""The committed project, installed as its users install it. The slow tests need a package index."""

import subprocess
import sys
import tomllib
import zipfile
from urllib.request import urlopen

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reglab.files import course_root
from started import started

ROOT = course_root()
LESSON = "02_one_estimator_three_ways"
UV = [sys.executable, "-m", "uv"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def environment(home, python, *requirements, cwd):
    """The bin/ folder of a new environment that holds only what was asked for."""
    run(*UV, "venv", "--no-project", "--python", python, home / "env", cwd=home)
    run(*UV, "pip", "install", "--python", home / "env", *requirements, cwd=cwd)
    return home / "env" / "bin"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, ".", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    for litter in "notebooks/.ipynb_checkpoints/mine.ipynb", "autograde_tests/__pycache__/record.pyc":
        (clone / litter).parent.mkdir()
        (clone / litter).touch()
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--out-dir", folder, cwd=clone)
    return next(folder.glob("*.whl"))


def test_binder_pins_every_dependency_within_its_range():
    lines = (ROOT / "binder" / "requirements.txt").read_text().splitlines()
    *pinned, last = (line for line in lines if not line.startswith("#"))
    assert last == "."
    pins = dict(line.split("==") for line in pinned)
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pins[canonicalize_name(needed.name)] in needed.specifier


@pytest.mark.slow
def test_the_wheel_holds_one_name_and_no_litter(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    assert {name.split("/")[0] for name in names} == {"reglab"}
    assert f"reglab/course/notebooks/{LESSON}.ipynb" in names
    assert not [name for name in names if "__pycache__" in name or ".ipynb_checkpoints" in name]


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_start_and_course_work_outside_the_checkout(origin, clone, wheel, tmp_path):
    requirement = wheel if origin == "wheel" else f"git+{clone.as_uri()}"
    reglab = environment(tmp_path, sys.executable, requirement, cwd=tmp_path) / "reglab"
    with started([reglab], tmp_path, "--solutions") as (_, api):
        assert api(f"contents/{LESSON}.ipynb")["content"]["metadata"]["reglab"]["lesson"] == LESSON
        assert api(f"contents/worked/{LESSON}.ipynb")["type"] == "notebook"
    run(reglab, "course", "class", cwd=tmp_path)
    assert (tmp_path / "class" / "release" / LESSON / f"{LESSON}.ipynb").exists()
    assert (tmp_path / "class" / "gradebook.db").exists()


@pytest.mark.slow
def test_an_editable_install_uses_the_checkout(clone, tmp_path):
    python = environment(tmp_path, sys.executable, "--no-deps", "--editable", clone, cwd=tmp_path) / "python"
    assert run(python, "-c", "import reglab.files as f; print(f.course_root())", cwd=tmp_path).strip() == str(clone)


@pytest.mark.slow
def test_repo2docker_picks_the_intended_python_and_installs_the_package(clone, tmp_path):
    tools = environment(tmp_path, sys.executable, "jupyter-repo2docker", cwd=tmp_path)
    dockerfile = run(tools / "repo2docker", "--no-build", "--debug", clone, cwd=tmp_path)
    assert "Building conda environment for python=3.12" in dockerfile
    # The "." line installs the package only if the whole repository has been copied by then.
    steps = ["src/ ${REPO_DIR}/", 'pip install --no-cache-dir -r "binder/requirements.txt"', "./binder/postBuild"]
    assert sorted(steps, key=dockerfile.index) == steps


@pytest.mark.slow
def test_an_environment_made_from_binder_alone_runs_a_lesson_and_keeps_work(clone, tmp_path, monkeypatch):
    version = (clone / "binder" / "runtime.txt").read_text().strip().removeprefix("python-")
    tools = environment(tmp_path, version, "-r", "binder/requirements.txt", cwd=clone)
    monkeypatch.setenv("PATH", f"{tools}:/usr/bin:/bin")
    monkeypatch.setenv("BINDER_REQUEST", "v2/gh/OWNER/REPO/HEAD")
    run(clone / "binder" / "postBuild", cwd=clone)

    lesson = clone / "notebooks" / f"{LESSON}.ipynb"
    run("jupyter", "nbconvert", "--execute", "--to=notebook", f"--output-dir={tmp_path}", lesson, cwd=tmp_path)
    outputs = [output for cell in nbformat.read(tmp_path / lesson.name, 4).cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert "Not attempted" in str(outputs)
    assert "data:image/png" in str(outputs)

    with started([tools / "reglab"], tmp_path) as (address, _), urlopen(address) as page:
        assert b"Restore my work" in page.read()
