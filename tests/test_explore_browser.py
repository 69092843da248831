"""The frame in real JupyterLab."""

import nbformat
from playwright.sync_api import expect

from browser import PATIENCE, Notebook, chromium, jupyterlab, needs_browser

expect.set_options(timeout=PATIENCE * 1000)


@needs_browser
def test_an_explorable_works_by_keyboard_and_leaves_a_picture_behind(tmp_path):
    sources = ["from reglab import explore", "def slope(x, y): ...", "explore.one_wild_point(slope)"]
    content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(content, tmp_path / "figure.ipynb")

    with jupyterlab(tmp_path) as server, chromium() as page:
        notebook = Notebook.open(page, server, "figure.ipynb")
        notebook.run_all()
        cell = notebook.cell("explore.one_wild_point")
        expect(cell).to_contain_text("your slope, which returned nothing")

        notebook.type_into("def slope", "def slope(x, y):\n    return x @ y / (x @ x)")
        notebook.run_all()
        expect(cell.locator(".reglab-still")).to_be_hidden()
        before = cell.get_by_role("img", name="is read correctly").screenshot()
        slider = cell.get_by_role("slider", name="Misread by")
        slider.press("End")
        expect(slider).to_have_attribute("aria-valuetext", "1500")
        assert cell.get_by_role("img", name="1500 km/s too high").screenshot() != before
        cell.get_by_role("radiogroup", name="Which nebula").get_by_role("radio", checked=True).press("ArrowUp")
        expect(cell.locator(".reglab-live [aria-live=polite]")).to_contain_text("NGC 5055")
        expect(cell.locator(".reglab-live canvas")).to_have_js_property("width", 760)
        assert not notebook.tracebacks()

        notebook.command("docmanager:save")
        (tmp_path / "later.ipynb").write_bytes((tmp_path / "figure.ipynb").read_bytes())
        page.on("dialog", lambda dialog: dialog.accept())
        cell = Notebook.open(page, server, "later.ipynb").cell(2)
        expect(cell.get_by_role("img", name="is read correctly")).to_be_visible()
        expect(cell.get_by_text("Error displaying widget")).to_be_attached()
        expect(cell.get_by_text("Error displaying widget")).to_be_hidden()
