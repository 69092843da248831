"""`reglab start` copies the lessons, spares a student's work, and serves the folder."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from reglab.errors import Refusal
from reglab.files import course_root
from reglab.start import FIRST_PAGE, copy_lessons
from started import started

ROOT = course_root()
LESSON = "02_one_estimator_three_ways.ipynb"
NOTEBOOKS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))


def course_with(root, *folders):
    for folder in folders:
        (root / folder).mkdir(parents=True)
        for path in (ROOT / folder).glob("02_*"):
            shutil.copy(path, root / folder)
    return root


def test_a_second_start_adds_only_what_is_missing(tmp_path):
    assert [path.name for path in copy_lessons(ROOT, tmp_path, False)] == NOTEBOOKS
    (tmp_path / LESSON).write_text("my work")
    assert copy_lessons(ROOT, tmp_path, False) == []
    (tmp_path / LESSON).rename(tmp_path / "old.ipynb")
    assert copy_lessons(ROOT, tmp_path, False) == [tmp_path / LESSON]
    assert (tmp_path / "old.ipynb").read_text() == "my work"
    assert (tmp_path / LESSON).read_bytes() == (ROOT / "notebooks" / LESSON).read_bytes()


def test_worked_editions_go_apart_and_are_spared_too(tmp_path):
    root, folder = course_with(tmp_path / "course", "notebooks", "solutions", "autograde_tests"), tmp_path / "work"
    worked = folder / "worked" / LESSON
    assert copy_lessons(root, folder, True) == [folder / LESSON, worked]
    nbformat.validate(nbformat.read(worked, 4))
    assert b"NotImplementedError" not in worked.read_bytes()
    assert b"NotImplementedError" in (folder / LESSON).read_bytes()
    worked.write_text("my notes")
    assert copy_lessons(root, folder, True) == []
    assert worked.read_text() == "my notes"


def test_a_handout_starts_without_the_authoring_tools_but_has_no_solutions(tmp_path):
    root, folder = course_with(tmp_path / "course", "notebooks"), tmp_path / "work"
    with pytest.raises(Refusal, match="without --solutions"):
        copy_lessons(root, folder, True)
    assert not folder.exists()
    script = (
        "import pathlib, sys; sys.modules['reglab.authoring'] = None; from reglab.start import copy_lessons;"
        "copy_lessons(*map(pathlib.Path, sys.argv[1:]), False)"
    )
    subprocess.run([sys.executable, "-c", script, root, folder], check=True)
    assert (folder / LESSON).exists()


def test_a_file_is_refused_as_the_folder(tmp_path):
    (file := tmp_path / LESSON).write_text("my work")
    with pytest.raises(Refusal, match="is a file"):
        copy_lessons(ROOT, file, False)


def test_the_first_page_is_a_lesson():
    assert NOTEBOOKS[0] == FIRST_PAGE


def test_the_server_opens_at_the_first_page_with_this_environments_kernel(tmp_path):
    (stray := tmp_path / "JUPYTER_DATA_DIR/kernels/python3").mkdir(parents=True)
    (stray / "kernel.json").write_text('{"argv": ["another-python"], "display_name": "Stray", "language": "python"}')
    reglab = [sys.executable, "-c", "from reglab.cli import app; app()"]
    with started(reglab, tmp_path, "Zoë's work = 100%") as (address, api):
        assert f"/lab/tree/{FIRST_PAGE}?" in address
        assert LESSON in [entry["name"] for entry in api("contents")["content"]]
        assert api("kernelspecs/python3")["spec"]["display_name"] != "Stray"
    assert (tmp_path / "Zoë's work = 100%" / LESSON).exists()
