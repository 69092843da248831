"""The container's entry point. With REGLAB_DOCKER set to an engine's command, the built image `reglab` is run too."""

import os
import re
import shlex
import subprocess
import tempfile
import tomllib
from pathlib import Path

import pytest

from classroom import AUTOMATIC, Work, hand_in
from like_docker import like_docker, needs_root
from reglab.errors import Refusal
from reglab.runner.sandbox import Runner, jail
from reglab.runner.sandbox.confine import IN_A_CONTAINER
from reglab.staff import container

ROOT = Path(__file__).parents[1]
OWNER = 50_000
PRYING = """
import os
reached = []
for path in "/work/secret.txt", "/work/course/gradebook.db", "/work/in/ada/mine.ipynb", "/tmp/a", "/dev/shm/a":
    try:
        open(path, "a").close()
        reached.append(path)
    except OSError:
        pass
raise RuntimeError(f"reached {len(reached)} of them")
"""


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        (r"grade .\in.zip --course=.\a\course\ --due 1/2", "grade ./in.zip --course ./a/course/ --due 1/2"),
        (r"grade a=b.zip --column=02=Q:\a --column /10", r"grade a=b.zip --column 02=Q:\a --column /10"),
        ("mark --course c --port 9", "mark --no-browser --ip 0.0.0.0 --port 8888 --course c --port 9"),
        ("", ""),
    ],
)
def test_arguments_are_made_to_work_inside(given, passed, tmp_path):
    assert container.reglab_arguments(given.split(), tmp_path) == passed.split()


@pytest.mark.parametrize(
    "path", ["../course", "/Users/ta/course", r"C:\course", r"..\course", "~/course", "link/course"]
)
def test_a_path_that_would_vanish_with_the_container_is_refused(path, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path.parent)
    for arguments in ["--course", path], [f"--course={path}"]:
        with pytest.raises(Refusal, match=re.escape(f"Give {path} as a path inside")):
            container.reglab_arguments(["grade", "in.zip", *arguments], tmp_path)


def test_it_needs_a_mounted_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(container, "WORK", tmp_path)
    with pytest.raises(Refusal, match="Nothing would be kept"):
        container.main(["course", "course"])


@pytest.mark.parametrize("zone", ["", "Area/City", "Paris"])
def test_it_needs_a_real_time_zone(zone):
    container.require_time_zone("Europe/Paris")
    with pytest.raises(Refusal, match="Give your time zone"):
        container.require_time_zone(zone)


def test_the_refusal_gives_the_manuals_commands():
    commands = [line.strip() for line in IN_A_CONTAINER.splitlines() if line.startswith(" ")]
    assert len(commands) == 2 and set(commands) <= set((ROOT / "docs/laptops.md").read_text().splitlines())


def test_the_image_is_built_from_all_that_the_package_carries():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    carried = {f"!{Path(name).parts[0]}" for name in [*wheel["only-include"], *wheel["force-include"]]}
    assert carried <= set((ROOT / ".dockerignore").read_text().splitlines())


@pytest.mark.slow
@pytest.mark.skipif("REGLAB_DOCKER" not in os.environ, reason="set REGLAB_DOCKER, and build the image")
def test_the_image_grades_confined_and_leaves_the_files_to_their_owner(tmp_path):
    hand_in(tmp_path / "in", {"ada/mine.ipynb": Work().add("origin_slope", PRYING)})
    (tmp_path / "secret.txt").touch()
    for path in tmp_path, *tmp_path.rglob("*"):
        path.chmod(0o777)
        if os.geteuid() == 0:
            os.chown(path, OWNER, OWNER)
    run = [*shlex.split(os.environ["REGLAB_DOCKER"]), "run", "--rm", "-e", "TZ=Asia/Tokyo", "-v", f"{tmp_path}:/work"]
    done = subprocess.run([*run, "reglab", "grade", "in", "--course", "course"], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    results = tmp_path / "course/results"
    assert f",{AUTOMATIC:g}," in (results / "grades.csv").read_text()
    assert "reached 0 of them" in "".join(page.read_text() for page in results.rglob("*.html"))
    assert {path.stat().st_uid for path in tmp_path.rglob("*")} == {tmp_path.stat().st_uid}


@pytest.mark.slow
@needs_root
def test_a_jail_that_is_ready_is_not_filled_again_and_shows_a_child_only_its_own_folder(tmp_path, monkeypatch):
    jail.make_ready(ready := tmp_path.resolve() / "jail")
    monkeypatch.setattr(tempfile, "tempdir", str(ready / "runs"))
    with like_docker(Runner) as runner, runner.session() as session:
        assert not session.run("import os, scipy.stats\nopen('mine', 'w').close()").failure
        assert len(list((ready / "runs").rglob("*"))) < 50
        prying = ["os.listdir('..')", "os.listdir('/runs')", "open('../../home/errors.txt')", "open('/runs/new', 'w')"]
        for result in map(session.run, prying):
            assert (result.failure or result.excused[0]).kind == "PermissionError"
    assert not list((ready / "runs").iterdir())
