"""Work survives Binder: real JupyterLab, on a server whose folder is wiped between visits."""

import json
import shutil
from contextlib import contextmanager
from urllib.request import urlopen

import nbformat
import pytest
from playwright.sync_api import expect

from browser import PANEL, PATIENCE, Notebook, chromium, jupyterlab, needs_browser
from reglab.files import course_root
from reglab.keep_work import blank_cells

expect.set_options(timeout=PATIENCE * 1000)

LESSON = "02_one_estimator_three_ways.ipynb"
KEY = "reglab:" + LESSON.removesuffix(".ipynb")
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


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = tmp_path_factory.mktemp("binder")
    with chromium() as page, server_with_extension(root, ON_BINDER) as server:
        page.on("dialog", lambda dialog: dialog.accept())
        yield page, server, root / "home"


@pytest.fixture
def binder(shared):
    """A page with empty storage, a server and its folder, which holds a fresh lesson."""
    page, server, home = shared
    page.goto(f"{server.url}api")
    page.evaluate("localStorage.clear()")
    wipe(home)
    return shared


def visit(page, server, name=LESSON):
    notebook = Notebook.open(page, server, name)
    expect(page.get_by_text("Your answers are kept in this browser")).to_be_visible()
    return notebook


def restore(page):
    page.get_by_role("button", name="Restore my work").click()
    expect(page.get_by_role("button", name="Restore my work")).to_be_hidden()


def with_answer(content, exercise, source):
    cells = [{**cell, "source": source} if cell["id"] == exercise else cell for cell in content["cells"]]
    return {**content, "cells": cells}


def place_of(notebook, cell_id):
    return notebook.page.evaluate(f"id => {PANEL}.model.sharedModel.cells.findIndex(cell => cell.id === id)", cell_id)


def add_below(notebook, source):
    notebook.command("notebook:insert-cell-below")
    notebook.type_into(notebook.page.evaluate(f"{PANEL}.content.activeCellIndex"), source)


def stored(page, key=KEY):
    kept = page.evaluate("key => JSON.parse(localStorage[key] ?? '{}')", key)
    return sorted(cell["source"] for cell in kept.values())


@needs_browser
def test_work_and_an_added_import_come_back_after_a_wipe_and_download_without_a_server(binder):
    page, server, home = binder
    notebook = visit(page, server)
    assert stored(page) == []

    set_up = notebook.sources()[notebook.index("from reglab import")] + "\nimport math"
    notebook.type_into("from reglab import", set_up)
    notebook.type_into("def origin_slope", SLOPE)
    for source in "first = 1", "second = 2", "deleted = 3":
        add_below(notebook, source)
    notebook.command("notebook:delete-cell")
    notebook.type_into("hubble_age = ", "hubble_age = 1")
    notebook.cell(written := place_of(notebook, "wild_point_explained")).dblclick()
    notebook.type_into(written, WRITTEN)
    work = sorted([set_up, SLOPE, WRITTEN, "first = 1", "second = 2", "hubble_age = 1"])
    assert stored(page) == work
    expect(page.get_by_role("button", name="Restore my work")).to_be_hidden()
    expected = notebook.sources()

    # The offer comes before any cell is run, and the blank copy erases nothing.
    wipe(home)
    notebook = visit(page, server)
    assert SLOPE not in notebook.sources()
    assert stored(page) == work

    # An answer typed before the offer is taken stays, and the earlier one goes below it, not to be run.
    notebook.type_into("hubble_age = ", "hubble_age = 2")
    restore(page)
    expected.insert(age := expected.index("hubble_age = 1"), "hubble_age = 2")
    assert notebook.sources() == expected

    page.context.set_offline(True)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download notebook").click()
    page.context.set_offline(False)
    assert download.value.suggested_filename == LESSON
    saved = nbformat.read(download.value.path(), 4)
    nbformat.validate(saved)
    assert [cell.source for cell in saved.cells] == expected
    assert saved.cells[age].metadata.nbgrader.grade_id == "hubble_age"
    assert saved.cells[age + 1].cell_type == "raw"


@needs_browser
def test_the_newest_version_stays_the_answer_and_an_upload_is_not_lost(binder, tmp_path):
    page, server, home = binder
    notebook = visit(page, server)
    age = notebook.type_into("hubble_age = ", "hubble_age = 'c'")
    notebook.command("docmanager:save")
    older = json.loads((home / LESSON).read_bytes())
    notebook.type_into(age, "hubble_age = 'a'")

    notebook = visit(page, server)
    assert notebook.sources()[age] == "hubble_age = 'c'"
    restore(page)
    assert notebook.sources()[age : age + 2] == ["hubble_age = 'a'", "hubble_age = 'c'"]

    def upload(content):
        (tmp_path / LESSON).write_text(json.dumps(content))
        with page.expect_file_chooser() as chooser:
            page.locator(".jp-id-upload, [data-jp-item-name=uploader]").first.click()
        chooser.value.set_files(tmp_path / LESSON)
        page.get_by_role("button", name="Overwrite").click()

    # An older copy, with one answer that this browser has never seen, is uploaded over the open lesson.
    upload(with_answer(older, "origin_slope", SLOPE))
    restore(page)
    assert notebook.sources()[notebook.index("hubble_age = ")] == "hubble_age = 'a'"
    notebook.command("docmanager:save")  # A dialog about overwriting would stop this.
    saved = json.loads((home / LESSON).read_bytes())
    assert SLOPE in ["".join(cell["source"]) for cell in saved["cells"]]

    # A copy that was carried on elsewhere is newer than what the browser holds.
    saved["metadata"]["reglab_typed"]["hubble_age"] = page.evaluate("Date.now()")
    upload(with_answer(saved, "hubble_age", "hubble_age = 'z'"))
    restore(page)
    age = place_of(notebook, "hubble_age")
    assert notebook.sources()[age] == "hubble_age = 'z'"
    assert "hubble_age = 'a'" in notebook.sources()[age + 1 : age + 4]


@needs_browser
def test_work_kept_by_version_1_comes_back_in_order_in_a_lesson_that_has_changed(binder):
    page, server, _ = binder
    # As version 1 stored it. No cell of today's lesson has any of these ten-digit ids, or is called `retired`.
    old = [
        ("added-import", "import math", "code", "0000000001", 2),
        ("added-helper", "def dot(a, b): return a @ b", "code", "0000000002", 70),
        ("origin_slope", SLOPE, "code", "origin_slope-prompt", 72),
        ("earlier-1700000000000-72", "def origin_slope(x, y): return 0", "raw", "origin_slope", 72),
        ("retired", "retired = 'b a c'", "code", "retired-prompt", 75),
        ("added-note", "print(retired)", "code", "retired-check", 77),
        ("wild_point_explained", WRITTEN, "markdown", "wild_point_explained-prompt", 90),
    ]
    kept = {id: dict(source=source, cell_type=kind, after=after, place=place) for id, source, kind, after, place in old}
    page.evaluate("([key, kept]) => localStorage.setItem(key, JSON.stringify(kept))", [KEY, kept])
    notebook = visit(page, server)
    restore(page)
    places = [notebook.sources().index(source) for _, source, *_ in old]
    assert notebook.index("from reglab import") < places[0] and places == sorted(places)
    assert places[2] == place_of(notebook, "origin_slope-prompt") + 1
    assert "no longer in this notebook" in notebook.sources()[places[4] - 1]


@needs_browser
def test_an_assignment_is_kept_and_the_bar_says_what_is_not(binder):
    page, server, home = binder
    content = with_answer(json.loads((home / LESSON).read_bytes()), "hubble_age", "hubble_age = None")
    content["metadata"]["reglab"]["lesson"] = "hw3"
    (home / "week3/keys/hw3").mkdir(parents=True)
    for path in "week3/hw3.ipynb", "week3/keys/hw3/blank-notebook.json":
        (home / path).write_text(json.dumps(content))

    # A link to Jupyter Notebook's view leads to JupyterLab.
    page.goto(f"{server.url}notebooks/week3/hw3.ipynb?reset&token={server.token}")
    expect(page.get_by_text("Your answers are kept in this browser")).to_be_visible()
    assert "/lab" in page.url and stored(page, "reglab:hw3") == []
    notebook = Notebook(page)
    notebook.type_into("def origin_slope", SLOPE)
    assert stored(page, "reglab:hw3") == [SLOPE]

    notebook.command("notebook:create-new", kernelName="python3")
    expect(page.get_by_text("This file is not kept in this browser")).to_be_visible()


def paste_photograph(notebook):
    """Paste a noisy picture, too large for localStorage, into the written answer, and give that cell's place."""
    notebook.cell(written := place_of(notebook, "wild_point_explained")).dblclick()
    notebook.type_into(written, "My working: ")
    notebook.page.evaluate(
        """async () => {
            const canvas = new OffscreenCanvas(1300, 1300), pixels = new ImageData(1300, 1300);
            pixels.data.forEach((_, at) => (pixels.data[at] = 256 * Math.random()));
            canvas.getContext("2d").putImageData(pixels, 0, 0);
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([await canvas.convertToBlob()], "my photo.png", { type: "image/png" }));
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
    )
    notebook.page.wait_for_function(f"{PANEL}.model.sharedModel.cells[{written}].source.includes('attachment:')")
    return written


@needs_browser
def test_a_pasted_photograph_comes_back_after_a_wipe_and_can_be_forgotten(binder):
    page, server, home = binder
    written = paste_photograph(visit(page, server))
    attached = f"JSON.stringify({PANEL}.model.toJSON().cells[{written}].attachments)"
    pasted = page.evaluate(attached)
    expect(page.get_by_text("Your answers are kept in this browser")).to_be_visible()

    wipe(home)
    notebook = visit(page, server)
    restore(page)
    assert len(pasted) > 6e6 and page.evaluate(attached) == pasted
    notebook.cell(written).scroll_into_view_if_needed()
    expect(notebook.cell(written).locator("img[src^='data:image/png']")).to_have_js_property("naturalWidth", 1300)

    wipe(home)
    visit(page, server)
    page.get_by_role("button", name="Forget it").click()
    count = """() => new Promise(done => (indexedDB.open("reglab").onsuccess = ({ target }) => {
        const counted = target.result.transaction("pictures").objectStore("pictures").count();
        counted.onsuccess = () => done(counted.result);
    }))"""
    assert any(page.evaluate(count) == 0 for _ in range(500))


@needs_browser
def test_a_picture_that_cannot_be_kept_is_reported_and_costs_no_text(binder):
    page, server, _ = binder
    notebook = visit(page, server)
    page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new Error('full') } }")
    paste_photograph(notebook)
    expect(page.get_by_text("but not your pictures")).to_be_visible()
    assert stored(page)[0].startswith("My working: ")


@needs_browser
def test_earlier_work_can_be_forgotten_and_full_storage_is_reported(binder):
    page, server, _ = binder
    kept = {"origin_slope": dict(source=SLOPE, cell_type="code", after="origin_slope-prompt", place=9)}
    page.evaluate("([key, kept]) => localStorage.setItem(key, JSON.stringify(kept))", [KEY, kept])
    notebook = visit(page, server)
    notebook.type_into("hubble_age = ", "hubble_age = 2")
    page.get_by_role("button", name="Forget it").click()
    assert stored(page) == ["hubble_age = 2"]

    page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage[size] = "x".repeat(size) } catch {}
    }""")
    notebook.type_into("def origin_slope", SLOPE)
    expect(page.get_by_text("This browser cannot keep your answers")).to_be_visible()
    assert stored(page) == ["hubble_age = 2"]


def test_the_page_says_that_nothing_is_kept_until_its_script_has_run(tmp_path):
    with server_with_extension(tmp_path, ON_BINDER) as server:
        page = urlopen(f"{server.url}lab?token={server.token}").read().decode()
    assert "jupyter-config-data" in page and "Nothing is being kept" in page.split("<script type=")[0]


def test_a_copy_anywhere_finds_an_installed_lessons_blank_cells(tmp_path):
    assert "NotImplementedError" in blank_cells(tmp_path, LESSON.removesuffix(".ipynb"))["origin_slope"]
    assert blank_cells(tmp_path, "no_such_notebook") == {}


def test_nothing_is_added_to_the_page_away_from_binder(tmp_path):
    with server_with_extension(tmp_path, {}) as server, urlopen(f"{server.url}lab?token={server.token}") as response:
        page = response.read().decode()
    assert "jupyter-config-data" in page
    assert "reglab-keep" not in page
