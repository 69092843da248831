"""The frame in real JupyterLab."""

import matplotlib
import nbformat
import pytest
from playwright.sync_api import expect

from browser import PANEL, PATIENCE, Notebook, chromium, jupyterlab, needs_browser
from reglab.explore.frame import Slider
from reglab.explore.markup import html, source
from reglab.explore.style import PAGE_DPI, course_style

expect.set_options(timeout=PATIENCE * 1000)
pytestmark = needs_browser

CELLS = [
    "from reglab import explore",
    "def slope(x, y):\n    return x @ y / (x @ x)",
    "explore.one_wild_point(slope)",
    "explore.hubble_diagram()",
]
WATCH_REQUESTS = f"""() => {{
    window.requests = [];
    {PANEL}.sessionContext.session.kernel.anyMessage.connect((_, {{msg, direction}}) => {{
        if (direction === "send" && msg.content.data?.content?.keys) requests.push(msg.content.data.content);
    }});
}}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(content, folder / "figure.ipynb")
    with jupyterlab(folder) as server, chromium() as page:
        page.on("dialog", lambda dialog: dialog.accept())
        yield Notebook.open(page, server, "figure.ipynb"), server, folder


@pytest.fixture
def notebook(lab):
    notebook = lab[0]
    notebook.type_into(1, CELLS[1])
    notebook.page.mouse.move(0, 0)
    notebook.page.evaluate(WATCH_REQUESTS)
    notebook.run_all()
    return notebook


def test_a_figure_asks_for_nothing_until_it_is_turned_to_and_then_works_by_keyboard(notebook):
    cell, page = notebook.cell(2), notebook.page
    expect(cell.locator(".reglab-still")).to_be_hidden()
    before = cell.get_by_role("img", name="is read correctly").screenshot()
    assert page.evaluate("requests") == []
    slider = cell.get_by_role("slider", name="Misread by")
    slider.focus()
    assert {"29_2", "31_2"} <= set(page.evaluate("requests[0].keys"))
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", "1500")
    assert cell.get_by_role("img", name="1500 km/s too high").screenshot() != before
    cell.get_by_role("radiogroup", name="Which nebula").get_by_role("radio", checked=True).press("ArrowUp")
    expect(cell.locator(".reglab-live [aria-live=polite]")).to_contain_text("NGC 5055")
    expect(cell.locator("canvas")).to_have_js_property("width", 760)
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.matches('.jp-Cell')")
    assert not notebook.tracebacks()


def test_pictures_go_when_the_students_function_changes(notebook):
    cell = notebook.cell(2)
    notebook.run(notebook.type_into(1, "def slope(x, y): ..."))
    expect(cell.get_by_role("status")).to_contain_text("Your slope, or something that it uses, has changed")
    expect(cell.get_by_role("slider")).to_be_disabled()
    notebook.run(2)
    expect(cell).to_contain_text("your slope, which returned nothing")


def test_labels_can_be_read_in_a_window_700_pixels_wide(notebook):
    notebook.page.set_viewport_size({"width": 700, "height": 900})
    notebook.page.wait_for_function(f"{PANEL}.node.offsetWidth < 700")
    widths = [notebook.cell(index).get_by_role("img").bounding_box()["width"] for index in (2, 3)]
    sign = notebook.cell(3).locator(".reglab-frame").evaluate("frame => getComputedStyle(frame, '::after').content")
    notebook.page.set_viewport_size({"width": 1280, "height": 900})
    with course_style():
        tick_pixels = matplotlib.rcParams["xtick.labelsize"] * PAGE_DPI / 72
    assert tick_pixels * min(widths) / 760 >= 9
    assert "Scroll sideways" in sign


@pytest.mark.parametrize("how", ["session.kernel.restart()", "shutdown()"])
def test_a_figure_says_when_its_kernel_has_gone(notebook, how):
    cell, page = notebook.cell(2), notebook.page
    page.evaluate(f"{PANEL}.sessionContext.{how}")
    cell.locator(".reglab-live").dispatch_event("pointermove")
    expect(cell.get_by_role("status")).to_contain_text("Python has restarted or stopped")
    expect(cell.get_by_role("slider")).to_be_disabled()
    if how == "shutdown()":
        page.evaluate(f"{PANEL}.sessionContext.changeKernel({{name: 'python3'}}).then(() => null)")
    notebook.wait_for_kernel()


def test_a_saved_notebook_shows_the_still_picture(notebook, lab):
    _, server, folder = lab
    notebook.command("docmanager:save")
    (folder / "later.ipynb").write_bytes((folder / "figure.ipynb").read_bytes())
    cell = Notebook.open(notebook.page, server, "later.ipynb").cell(2)
    expect(cell.get_by_role("img", name="is read correctly")).to_be_visible()
    expect(cell.get_by_text("Error displaying widget")).to_be_attached()
    expect(cell.get_by_text("Error displaying widget")).to_be_hidden()


# Drags a viewer across 1,000 values, while a link that lags behind brings it pictures of 100 kB.
DRAG = """async () => {
    const source = new ImageData(2, 2), root = document.querySelector(".reglab-live"), seen = {asked: 0, stored: 0};
    let wanted = [];
    const viewer = new Viewer(root, ({keys}) => wanted = [...keys], "Slow.");
    const deliver = async () => {
        const key = wanted.shift();
        if (key) viewer.receive(key, {source, bytes: 1e5, x: 0, y: 0, caption: key});
        await createImageBitmap(source);
    };
    for (let place = 1; place <= 1000; place++) {
        root.querySelector("input").value = place;
        root.querySelector("input").dispatchEvent(new Event("input", {bubbles: true}));
        seen.asked = Math.max(seen.asked, wanted.length);
        if (place % 2) await deliver();
        seen.stored = Math.max(seen.stored, viewer.store.size);
    }
    seen.next = wanted[0];
    while (root.ariaBusy) await deliver();
    return {...seen, caption: root.querySelector("img").alt};
}"""


def test_in_a_long_drag_the_latest_position_wins_and_the_store_is_bounded(lab):
    page = lab[0].page.context.browser.new_page()
    page.set_content(html("viewer", "a", [Slider("At", 0, 1000, step=1, start=0)], "", "", 1))
    page.add_script_tag(content=source("viewer.js"))
    seen = page.evaluate(DRAG)
    assert seen["next"] == seen["caption"] == "1000"
    assert seen["asked"] <= 16
    assert seen["stored"] == 160
