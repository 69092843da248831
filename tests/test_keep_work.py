"""Work survives Binder: real JupyterLab, on a server whose folder is wiped between visits."""

import json
import shutil
from contextlib import contextmanager
from urllib.request import urlopen

import nbformat
from playwright.sync_api import expect

from browser import PANEL, PATIENCE, Notebook, chromium, jupyterlab, needs_browser
from reglab.files import course_root

expect.set_options(timeout=PATIENCE * 1000)

LESSON = "02_one_estimator_three_ways.ipynb"
SLOPE = "def origin_slope(x, y):\n    return x @ y / (x @ x)  # </script> θ"
WRITTEN = "A far point has <b>more</b> leverage."
ON_BINDER = {"BINDER_REQUEST": "v2/gh/OWNER/REPO/HEAD"}


def wipe(folder):
    for path in folder.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copy(course_root() / "notebooks" / LESSON, folder)


@contextmanager
def server_with_extension(tmp_path, env):
    (folder := tmp_path / "home").mkdir()
    wipe(folder)
    enabled = {"ServerApp": {"jpserver_extensions": {"reglab.keep_work": True}}}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(enabled))
    with jupyterlab(folder, {"JUPYTER_CONFIG_DIR": str(tmp_path), **env}) as server:
        yield server


def place_of(notebook, cell_id):
    return notebook.page.evaluate(f"id => {PANEL}.model.sharedModel.cells.findIndex(cell => cell.id === id)", cell_id)


def add_below(notebook, source):
    notebook.command("notebook:insert-cell-below")
    notebook.type_into(notebook.page.evaluate(f"{PANEL}.content.activeCellIndex"), source)


def stored(page):
    kept = page.evaluate("key => JSON.parse(localStorage[key] ?? '{}')", "reglab:" + LESSON.removesuffix(".ipynb"))
    return sorted(cell["source"] for cell in kept.values())


@needs_browser
def test_work_comes_back_after_a_wipe_and_downloads_without_a_server(tmp_path):
    with chromium() as page:
        page.on("dialog", lambda dialog: dialog.accept())
        restore = page.get_by_role("button", name="Restore my work")
        with server_with_extension(tmp_path, ON_BINDER) as server:
            notebook = Notebook.open(page, server, LESSON)
            expect(page.get_by_text("Your answers are kept in this browser")).to_be_visible()
            assert stored(page) == []
            expect(restore).to_be_hidden()

            notebook.type_into("def origin_slope", SLOPE)
            for source in "first = 1", "second = 2", "deleted = 3":
                add_below(notebook, source)
            notebook.command("notebook:delete-cell")
            notebook.type_into("hubble_age = ", "hubble_age = 1")
            notebook.cell(written := place_of(notebook, "wild_point_explained")).dblclick()
            notebook.type_into(written, WRITTEN)
            work = sorted([SLOPE, WRITTEN, "first = 1", "second = 2", "hubble_age = 1"])
            assert stored(page) == work
            expect(restore).to_be_hidden()
            expected = notebook.sources()

            # The offer comes before any cell is run, and the blank copy erases nothing.
            wipe(tmp_path / "home")
            notebook = Notebook.open(page, server, LESSON)
            expect(restore).to_be_visible()
            assert SLOPE not in notebook.sources()
            assert stored(page) == work

            # An answer typed before the offer is taken stays, and the earlier one goes below it, not to be run.
            notebook.type_into("hubble_age = ", "hubble_age = 2")
            restore.click()
            expect(restore).to_be_hidden()
            expected.insert(age := expected.index("hubble_age = 1"), "hubble_age = 2")
            assert notebook.sources() == expected

        page.locator(".jp-Dialog").wait_for()  # JupyterLab has noticed that the server is gone.
        with page.expect_download() as download:
            page.get_by_role("button", name="Download notebook").click()
        assert download.value.suggested_filename == LESSON
        saved = nbformat.read(download.value.path(), 4)
        nbformat.validate(saved)
        assert [cell.source for cell in saved.cells] == expected
        assert saved.cells[age].metadata.nbgrader.grade_id == "hubble_age"
        assert saved.cells[age + 1].cell_type == "raw"


@needs_browser
def test_earlier_work_can_be_forgotten_and_full_storage_is_reported(tmp_path):
    with chromium() as page, server_with_extension(tmp_path, ON_BINDER) as server:
        page.on("dialog", lambda dialog: dialog.accept())
        Notebook.open(page, server, LESSON).type_into("def origin_slope", SLOPE)
        wipe(tmp_path / "home")
        notebook = Notebook.open(page, server, LESSON)
        notebook.type_into("hubble_age = ", "hubble_age = 2")
        page.get_by_role("button", name="Forget it").click()
        assert stored(page) == ["hubble_age = 2"]

        page.evaluate("""() => {
            for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage[size] = "x".repeat(size) } catch {}
        }""")
        notebook.type_into("def origin_slope", SLOPE)
        expect(page.get_by_text("This browser cannot keep your answers")).to_be_visible()
        assert stored(page) == ["hubble_age = 2"]


def test_nothing_is_added_to_the_page_away_from_binder(tmp_path):
    with server_with_extension(tmp_path, {}) as server, urlopen(f"{server.url}lab?token={server.token}") as response:
        page = response.read().decode()
    assert "jupyter-config-data" in page
    assert "reglab-keep" not in page
